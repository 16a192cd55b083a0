"""Training stanza's constituency parser with no Java and no download. Needs the ``stanza`` extra.

stanza's own loop starts CoreNLP to score each epoch, and its reader deletes some tokens. This uses the parts below
both, which are not public, so the extra pins stanza's minor version.
"""

import logging
import random
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import torch
from stanza.models import constituency_parser
from stanza.models.common.foundation_cache import FoundationCache
from stanza.models.common.pretrain import Pretrain, PretrainedWordVocab
from stanza.models.constituency import parser_training
from stanza.models.constituency.parse_tree import Tree

from eerecover.errors import ModelError
from eerecover.io.convert import to_class_of, to_node
from eerecover.io.output import open_atomically
from eerecover.pronouns.vectors import WordVectors
from eerecover.training.progress import Progress, no_progress
from eerecover.trees.node import FAILED_PARSE, Node

# A small network with a high rate: stanza's defaults need days on a processor.
_ARGUMENTS = """
--shorthand xx_eerecover --no_retag --no_multistage --no_checkpoint --no_check_valid_states --optim adamw
--hidden_size 96 --num_lstm_layers 1 --delta_embedding_dim 32 --learning_weight_decay 0
--word_dropout 0.1 --predict_dropout 0.1 --lstm_input_dropout 0.1
"""
_LEARNING_RATE = 0.006
_WARM_UP_STEPS = 5
_MAX_GRADIENT_NORM = 100.0
_MIN_BATCH_SIZE = 3
_MAX_BATCH_SIZE = 12
_MIN_STEPS_AN_EPOCH = 20  # a small treebank gets smaller batches, to come near this
_VECTOR_SCALE = 4
_PARSED_AT_ONCE = 200
_SAVED_EVERY = 100  # batches


def write_vectors(vectors: WordVectors | None, path: Path) -> None:
    """Write the parser's file of word vectors. It needs one even if there are none."""
    logging.getLogger("stanza").setLevel(logging.ERROR)
    vocabulary = PretrainedWordVocab(list(vectors.words) if vectors else ["_"], lower=True)
    matrix = torch.zeros(len(vocabulary), vectors.matrix.shape[1] if vectors else 2)
    if vectors:
        matrix[-len(vectors.words) :] = _VECTOR_SCALE * torch.from_numpy(vectors.matrix[1:])
    Pretrain(vocab=vocabulary, emb=matrix).save(str(path))


class StanzaParser:
    """stanza's parser, which is trained as it is made, on a GPU if there is one.

    The trees come from ``with_tokens``. ``path`` keeps its state, to resume from.
    """

    def __init__(
        self, trees: Iterable[Node], vectors: Path, path: Path, seed: int, epochs: int, progress: Progress = no_progress
    ) -> None:
        logging.getLogger("stanza").setLevel(logging.ERROR)
        parser_training.tlogger.setLevel(logging.ERROR)
        device = "cuda" if torch.cuda.is_available() else "cpu"
        arguments = ["--wordvec_pretrain_file", str(vectors), "--device", device, "--seed", str(seed)]
        self._options = constituency_parser.parse_args([*_ARGUMENTS.split(), *arguments])
        # The parser cannot learn a root directly over a word.
        training = [to_class_of(Tree("ROOT"), tree) for tree in trees if tree.children[0].children]
        torch.manual_seed(seed)
        self._trainer, sequences, _, _ = parser_training.build_trainer(
            self._options, training, training[:1], [], FoundationCache(), None
        )
        self.model = self._trainer.model
        items = parser_training.compose_train_data(training, sequences)
        self._train(_make_batches(items, epochs, seed), path, seed, progress)

    def _train(self, batches: Sequence[Any], path: Path, seed: int, progress: Progress) -> None:
        model = self.model
        optimiser = self._trainer.optimizer
        done = self._resume(path)
        device = self._trainer.device
        answers = {move: torch.tensor([number], device=device) for number, move in enumerate(model.transitions)}
        loss = torch.nn.CrossEntropyLoss(reduction="sum")
        model.train()
        for step in progress(range(done, len(batches)), f"batches of {path.stem}"):
            # Seeded by step, so that a resumed run is the same as an unbroken one. stanza draws from ``random`` too.
            torch.manual_seed(seed + (step << 32))
            random.seed(f"{seed} {step}")
            for group in optimiser.param_groups:
                group["lr"] = _learning_rate(step, len(batches))
            optimiser.zero_grad()
            outcome = parser_training.train_model_one_batch(
                0, step, model, batches[step], answers, lambda scores: scores, loss, None, self._options
            )
            if not outcome.nans:
                torch.nn.utils.clip_grad_norm_(model.parameters(), _MAX_GRADIENT_NORM)
                optimiser.step()
            if (step + 1) % _SAVED_EVERY == 0 or step + 1 == len(batches):
                self._trainer.batches_trained = step + 1
                with open_atomically(path, "wb") as stream:
                    self._trainer.save(stream)

    def _resume(self, path: Path) -> int:
        """Load the saved state, if there is one, and return the number of batches that it has been trained on."""
        if not path.is_file():
            return 0
        try:
            state = torch.load(path, self._trainer.device, weights_only=True)
            self.model.load_state_dict(state["params"]["model"], strict=False)  # the vectors are not in it
            self._trainer.optimizer.load_state_dict(state["optimizer_state_dict"])
            return int(state["batches_trained"])
        except Exception as error:  # torch names no class for a damaged file
            raise ModelError(
                f"{path}: this parser's saved state is damaged; remove the file to train it again"
            ) from error

    def parse(self, sentences: Sequence[Sequence[Node]]) -> list[Node]:
        """Return a tree for each list of tagged words."""
        model = self.model.eval()
        flat_trees = []
        for number, tokens in enumerate(sentences):
            tree = to_class_of(Tree("ROOT"), Node("ROOT", tuple(tokens)))
            # The parser reads only the tagged words, and leaves a sentence on which it gets stuck out of its results.
            # So the root's label tells which sentence a result is of.
            tree.label = str(number)
            flat_trees.append(tree)
        flat_trees.sort(key=len)
        parses = [FAILED_PARSE] * len(sentences)
        for start in range(0, len(flat_trees), _PARSED_AT_ONCE):
            batch = iter(flat_trees[start : start + _PARSED_AT_ONCE])
            results = model.parse_sentences_no_grad(batch, model.build_batch_from_trees, _PARSED_AT_ONCE, model.predict)
            for result in results:
                parses[int(result.gold.label)] = to_node(result.predictions[0].tree)
        return parses


def _make_batches(items: Sequence[Any], epochs: int, seed: int) -> list[Sequence[Any]]:
    """Return the batches of all the epochs. The trees of one take their steps together, so they are of like length."""
    rng = random.Random(seed)
    size = min(max(len(items) // _MIN_STEPS_AN_EPOCH, _MIN_BATCH_SIZE), _MAX_BATCH_SIZE)
    starts = range(0, len(items), size)
    batches: list[Sequence[Any]] = []
    for _ in range(epochs):
        by_rough_length = sorted(items, key=lambda item: len(item.gold_sequence) * rng.uniform(0.8, 1.2))
        batches += [by_rough_length[start : start + size] for start in rng.sample(starts, len(starts))]
    return batches


def _learning_rate(step: int, steps: int) -> float:
    """Return a rate that rises over the first steps, and falls to 0 over the second half."""
    return _LEARNING_RATE * min((step + 1) / _WARM_UP_STEPS, 1.0, 2 * (1 - step / steps))
