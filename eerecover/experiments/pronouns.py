"""Zhang et al.'s table 6: the Neural Recovery Machine against four SVMs and a maximum-entropy model."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import precision_recall_curve
from sklearn.metrics.pairwise import sigmoid_kernel
from sklearn.svm import SVC, LinearSVC

from eerecover.evaluation.scores import Counts
from eerecover.evaluation.significance import paired_p
from eerecover.experiments.statistics import Row, Tables, percent
from eerecover.experiments.windows import TASKS, Instances, Split, narrow
from eerecover.learn.linear import Array
from eerecover.training.fit_nrm import Setup, fit_perceptron
from eerecover.training.train import Progress

_KERNEL_INSTANCES = 4000  # a kernel's cost grows with the square of this
_AT_ONCE = 4096
_NRM = "NRM"
_SYSTEMS = ("SVM sparse linear", "SVM sparse sigmoid", "SVM dense linear", "SVM dense sigmoid", "maximum entropy", _NRM)
Scorer = Callable[[Instances], Array]  # a score for each instance and class


def compare_pronoun_models(split: Split, setups: Mapping[str, Setup], seed: int, progress: Progress) -> Tables:
    tables: Tables = {
        "gaps": [
            {
                "part": part,
                "gaps": len(split.every[part].answers),
                "with a pronoun": int(np.count_nonzero(split.every[part].answers)),
            }
            for part in ("train", "dev", "test")
        ]
    }
    titles = {
        "position": "positions (table 6, DPI): accuracy with one random empty gap for each filled; P, R, F on all gaps",
        "pronoun": "pronouns (table 6, DPG)",
    }
    for task in TASKS:
        test, rows, right = split.instances(task, "test"), {}, {}
        for system in progress(_SYSTEMS, task):
            training = split.instances(task, "train", _KERNEL_INSTANCES if system.endswith("sigmoid") else None)
            score = partial(_in_parts, fit_system(system, split, training, setups[task], seed))
            right[system] = (score(test).argmax(axis=1) == test.answers).astype(float)
            rows[system] = {
                "system": system,
                "trained on": len(training.answers),
                "accuracy": percent(right[system].sum(), len(test.answers)),
            }
            if task == "position":
                rows[system] |= _over_all_gaps(split, score)
        tables[titles[task]] = [
            row | {"p": None if system == _NRM else round(paired_p(right[system], right[_NRM]), 4)}
            for system, row in rows.items()
        ]
    return tables


def fit_system(system: str, split: Split, training: Instances, setup: Setup, seed: int) -> Scorer:
    dense, classes = split.encoder(setup.dimensions, setup.window), int(training.answers.max()) + 1
    if system == _NRM:
        network = fit_perceptron(dense, training.windows, training.answers, classes, setup, seed)
        return lambda instances: np.log(network.probabilities(dense(instances.windows)).clip(1e-30))

    def features(instances: Instances) -> Any:
        if "dense" in system:
            return dense(instances.windows)
        if "sparse" in system:  # one for each word of the vocabulary that is in the window
            words = narrow(instances.windows, setup.window)
            places = (np.arange(words.size, dtype=np.int32) // words.shape[1], words.ravel().astype(np.int32))
            return csr_matrix((np.ones(words.size), places), shape=(len(words), len(split.words))).minimum(1)
        return FeatureHasher(2**17, input_type="string", alternate_sign=False).transform(split.cues(instances))

    seen = features(training)
    if system.endswith("sigmoid"):  # with LIBSVM's default parameters, as the paper has it
        estimator, kernel = SVC(kernel="precomputed"), partial(sigmoid_kernel, Y=seen, coef0=0)
    else:
        estimator = LinearSVC(C=0.1, random_state=seed) if "SVM" in system else LogisticRegression(C=0.3, max_iter=500)
        kernel = None
    estimator.fit(kernel(seen) if kernel else seen, training.answers)

    def score(instances: Instances) -> Array:
        found = estimator.decision_function(kernel(features(instances)) if kernel else features(instances))
        scores = np.full((len(found), classes), -np.inf, np.float32)
        scores[:, estimator.classes_] = np.column_stack([-found, found]) if found.ndim == 1 else found
        return scores

    return score


def _in_parts(score: Scorer, instances: Instances) -> Array:
    rows = np.arange(len(instances.answers))
    return np.vstack([score(instances.select(rows[start : start + _AT_ONCE])) for start in rows[::_AT_ONCE]])


def _over_all_gaps(split: Split, score: Scorer) -> Row:
    """At the threshold that gives the best F on the dev part, since training saw too few empty gaps."""
    dev, test = split.every["dev"], split.every["test"]
    precision, recall, thresholds = precision_recall_curve(dev.answers > 0, np.diff(score(dev))[:, 0])
    least = thresholds[np.argmax((precision * recall / (precision + recall).clip(1e-9))[:-1])]
    counts = Counts()
    counts.add(test.answers.nonzero()[0].tolist(), (np.diff(score(test))[:, 0] >= least).nonzero()[0].tolist())
    return {"P": round(counts.precision, 2), "R": round(counts.recall, 2), "F": round(counts.f, 2)}
