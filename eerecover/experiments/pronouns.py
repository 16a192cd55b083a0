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
from eerecover.experiments.results import Row, Tables, percent
from eerecover.experiments.windows import TASKS, GapInstances, Split, narrow
from eerecover.learn.arithmetic import Rows
from eerecover.learn.linear import Array
from eerecover.training.fit_nrm import Setup, fit_perceptron
from eerecover.training.progress import Progress

NRM = "NRM"
_SYSTEMS = ("SVM sparse linear", "SVM sparse sigmoid", "SVM dense linear", "SVM dense sigmoid", "maximum entropy", NRM)
_TITLES = {
    "position": "positions (table 6, DPI): accuracy with one random empty gap for each filled; P, R, F on all gaps",
    "pronoun": "pronouns (table 6, DPG)",
}
_KERNEL_INSTANCES = 4000  # to train on, since a kernel's cost grows with the square of this
_SCORED_AT_ONCE = 4096
_HASHED_FEATURES = 2**17
_MIN_PROBABILITY = 1e-30  # so that its logarithm is finite

Scorer = Callable[[GapInstances], Array]  # gives a score for each instance and class


def compare_pronoun_models(split: Split, setups: Mapping[str, Setup], seed: int, progress: Progress) -> Tables:
    """Train each system to find positions and to choose pronouns, and return its scores on the test part."""
    tables: Tables = {"gaps": []}
    for part in ("train", "dev", "test"):
        answers = split.all_gaps[part].answers
        tables["gaps"].append({"part": part, "gaps": len(answers), "with a pronoun": int(np.count_nonzero(answers))})
    for task in TASKS:
        tables[_TITLES[task]] = _compare_on_task(task, split, setups[task], seed, progress)
    return tables


def _compare_on_task(task: str, split: Split, setup: Setup, seed: int, progress: Progress) -> list[Row]:
    test = split.instances(task, "test")
    rows: dict[str, Row] = {}
    outcomes = {}  # by system, 1 or 0 for each instance
    for system in progress(_SYSTEMS, task):
        training = split.instances(task, "train", _KERNEL_INSTANCES if system.endswith("sigmoid") else None)
        score = partial(_score_in_batches, fit_system(system, split, training, setup, seed))
        outcomes[system] = (score(test).argmax(axis=1) == test.answers).astype(float)
        accuracy = percent(outcomes[system].sum(), len(test.answers))
        rows[system] = {"system": system, "trained on": len(training.answers), "accuracy": accuracy}
        if task == "position":
            rows[system] |= _scores_on_all_gaps(split, score)
    for system, row in rows.items():
        row["p"] = None if system == NRM else round(paired_p(outcomes[system], outcomes[NRM]), 4)
    return list(rows.values())


def fit_system(system: str, split: Split, training: GapInstances, setup: Setup, seed: int) -> Scorer:
    """Train the system of this name, and return its scoring function."""
    embed = split.embedder(setup.dimensions, setup.window)
    classes = int(training.answers.max()) + 1
    if system == NRM:
        network = fit_perceptron(embed, training.windows, training.answers, classes, setup, seed)
        return lambda instances: np.log(network.probabilities(embed(instances.windows)).clip(_MIN_PROBABILITY))

    def features(instances: GapInstances) -> Any:
        if "dense" in system:
            return embed(instances.windows)
        if "sparse" in system:
            return _bag_of_words(narrow(instances.windows, setup.window), len(split.word_numbers))
        hasher = FeatureHasher(_HASHED_FEATURES, input_type="string", alternate_sign=False)
        return hasher.transform(split.cues(instances))

    training_features = features(training)

    def with_kernel(matrix: Any) -> Any:
        if system.endswith("sigmoid"):  # with LIBSVM's default parameters, as the paper has it
            return sigmoid_kernel(matrix, training_features, coef0=0)
        return matrix

    estimator = _new_estimator(system, seed).fit(with_kernel(training_features), training.answers)

    def score(instances: GapInstances) -> Array:
        decisions = estimator.decision_function(with_kernel(features(instances)))
        if decisions.ndim == 1:  # with two classes, only the second has a score
            decisions = np.column_stack([-decisions, decisions])
        scores = np.full((len(decisions), classes), -np.inf, np.float32)
        scores[:, estimator.classes_] = decisions
        return scores

    return score


def _new_estimator(system: str, seed: int) -> Any:
    if system.endswith("sigmoid"):
        return SVC(kernel="precomputed")
    if system.endswith("linear"):
        return LinearSVC(C=0.1, random_state=seed)
    return LogisticRegression(C=0.3, max_iter=500)


def _bag_of_words(windows: Rows, vocabulary_size: int) -> Any:
    """Return a sparse row for each window, with a 1 for each word that is in it."""
    count, width = windows.shape
    rows = np.repeat(np.arange(count, dtype=np.int32), width)
    columns = windows.ravel().astype(np.int32)
    return csr_matrix((np.ones(windows.size), (rows, columns)), shape=(count, vocabulary_size)).minimum(1)


def _score_in_batches(score: Scorer, instances: GapInstances) -> Array:
    rows = np.arange(len(instances.answers))
    batches = (rows[start : start + _SCORED_AT_ONCE] for start in range(0, len(rows), _SCORED_AT_ONCE))
    return np.vstack([score(instances.select(batch)) for batch in batches])


def _scores_on_all_gaps(split: Split, score: Scorer) -> Row:
    """Return P, R and F at the threshold that is best on the dev part, since training saw too few empty gaps."""

    def margins(instances: GapInstances) -> Array:
        scores = score(instances)
        return scores[:, 1] - scores[:, 0]

    dev = split.all_gaps["dev"]
    precision, recall, thresholds = precision_recall_curve(dev.answers > 0, margins(dev))
    f_scores = 2 * precision * recall / (precision + recall).clip(1e-9)
    threshold = thresholds[np.argmax(f_scores[:-1])]  # the curve's last point has no threshold
    test = split.all_gaps["test"]
    counts = Counts()
    counts.add(np.flatnonzero(test.answers).tolist(), np.flatnonzero(margins(test) >= threshold).tolist())
    return {"P": round(counts.precision, 2), "R": round(counts.recall, 2), "F": round(counts.f, 2)}
