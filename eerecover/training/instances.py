"""Training sentences: a gold tree's answers, projected by word position onto the tree that a parser would give."""

import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.clauses.commas import ends_sentence
from eerecover.clauses.srl import argument_candidates, find_predicates, is_argument
from eerecover.doc import Candidate
from eerecover.empties.existing import role_of
from eerecover.empties.layout import unary_cp_nodes
from eerecover.encoder.encoder import Encoder
from eerecover.encoder.evidence import Evidence
from eerecover.io.corpus import PARSERS, GoldDocument
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.imitation import imitate
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.training.inventories import inventory_trainer
from eerecover.training.progress import Progress, no_progress
from eerecover.training.second_opinions import mended_parse, own_parse
from eerecover.trees.empties import separate
from eerecover.trees.inventory import EmptyLeaf
from eerecover.trees.node import Node, overt_words

# How much each form of a tree weighs in training. "parsed" and "beam" are real parsers' trees.
MIXTURE = {"plain": 0.35, "merged": 0.3, "functions": 0.15, "gsd": 0.1, "untagged": 0.1, "parsed": 0.5, "beam": 0.5}
# With an encoder there are two more: a parser's tree once it is mended, and the encoder's own parse.
_ENCODER_MIXTURE = {"mended": 0.5, "own": 0.3}
# Up to this many trees, each is used in every form. In a larger treebank, each is used in one.
_SMALL_TREEBANK = 10_000
# How often a tree is learnt as if earlier ones had shown that the parser keeps unary CPs. Where it does keep them, they
# may not have come yet. Where it does not, the file may mix two parsers' output.
_LAYERS_SEEN, _LAYERS_SEEN_BY_MISTAKE = 0.7, 0.015


class Answers(NamedTuple):
    """What a gold tree says, by word position."""

    empties: list[EmptyLeaf]
    sentence_ends: set[int]
    arguments: set[tuple[int, int]]  # the head words of a predicate and of one of its arguments


class Instance(NamedTuple):
    """A tree with no empty elements, and the answers for it."""

    tree: Node
    answers: Answers
    weight: float
    keeps_layers: bool
    document: int
    evidence: Evidence | None = None


def read_answers(gold: Node, grammar: Grammar, lexicon: Lexicon) -> Answers | None:
    """Return a gold tree's empty elements, sentence ends and arguments, or None if it has no words."""
    bare, _ = separate(gold)
    if bare is None:
        return None
    sentence = Sentence(bare, grammar, lexicon)
    return Answers(
        inventory_trainer(grammar).gold_elements(gold),
        {i for i, word in enumerate(sentence.words) if word in grammar.commas and ends_sentence(sentence, i)},
        {
            (sentence.head[predicate], sentence.head[node])
            for predicate in find_predicates(sentence)
            for node, _ in argument_candidates(sentence, predicate)
            if is_argument(sentence, node)
        },
    )


def make_instances(
    corpus: Sequence[GoldDocument],
    grammar: Grammar,
    lexicon: Lexicon,
    seed: int,
    wanted: Iterable[str] = MIXTURE,
    encoders: Sequence[Encoder] = (),
    progress: Progress = no_progress,
) -> Iterator[Instance]:
    """Yield each gold tree in the parsers' dialects, and its real parses.

    Each of ``encoders`` has not seen one fold of the documents: those whose number leaves its own as the remainder.
    """
    rng = random.Random(seed)
    wanted = [form for form in wanted if grammar.forms is None or form in (*grammar.forms, *PARSERS)]
    small = sum(len(document.gold) for document in corpus) <= _SMALL_TREEBANK
    for number, document in enumerate(progress(corpus, "documents")):
        for position, gold in enumerate(document.gold):
            answers = read_answers(gold, grammar, lexicon)
            if answers is None:
                continue
            forms = {form: MIXTURE[form] for form in wanted if form not in PARSERS or document.parses(form)}
            if not small:
                forms = dict.fromkeys(rng.choices(list(forms), list(forms.values())), 1.0)
            trees = {
                form: document.parses(form)[position] if form in PARSERS else imitate(gold, form, grammar)
                for form in forms
            }
            evidence = None
            if encoders:
                encoder = encoders[number % len(encoders)]
                own = own_parse(overt_words(gold), encoder)
                evidence, trees["own"] = own.evidence, own.tree
                parse = trees.get(PARSERS[position % len(PARSERS)])
                if evidence and parse and overt_words(parse):
                    trees["mended"] = mended_parse(parse, evidence, encoder, lexicon)
            for form, whole in trees.items():
                tree, _ = separate(whole)
                if tree is not None:
                    merges_layers = form in ("merged", *PARSERS, *_ENCODER_MIXTURE)
                    shown = rng.random() < (_LAYERS_SEEN_BY_MISTAKE if merges_layers else _LAYERS_SEEN)
                    yield Instance(tree, answers, (forms | _ENCODER_MIXTURE)[form], shown, number, evidence)


def keeps_layers(instance: Instance, sentence: Sentence) -> bool:
    """Return whether to learn this tree as one from a parser that keeps unary CPs."""
    return instance.keeps_layers or bool(unary_cp_nodes(sentence))


def project(sentence: Sentence, candidates: list[Candidate], empties: list[EmptyLeaf]) -> dict[Candidate, EmptyLeaf]:
    """Give each gold element the candidate of its role in its gap. Of several, that under the most similar phrase."""
    by_gap: dict[tuple[int, str], list[Candidate]] = {}
    for candidate in candidates:
        by_gap.setdefault((candidate.gap, candidate.role), []).append(candidate)
    pairs = [
        (abs(sentence.start[c.parent] - empty.host[0]) + abs(sentence.end[c.parent] - empty.host[1]), number, c)
        for number, empty in enumerate(empties)
        for c in by_gap.get((empty.gap, role_of(empty.wrapper, sentence.grammar)), ())
    ]
    found: dict[Candidate, EmptyLeaf] = {}
    placed = set()
    for _, number, candidate in sorted(pairs, key=lambda pair: pair[:2]):
        if number not in placed and candidate not in found:
            placed.add(number)
            found[candidate] = empties[number]
    return found
