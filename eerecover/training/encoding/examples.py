"""Trees as the encoder's training examples: their text, with the right answer for each head."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from eerecover.empties.existing import role_of
from eerecover.encoder.characters import fold
from eerecover.encoder.schema import CHAIN, SENTENCE_END, Labels, gap_kind
from eerecover.io.writer import unescape
from eerecover.parser.spans import Constituent, build_phrases, spans_of
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.legality import dangling_indices
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import ROOT
from eerecover.training.instances import read_answers
from eerecover.trees.empties import strip
from eerecover.trees.labels import parse_label
from eerecover.trees.node import Node, overt_words, tokens_of, walk

_MIN_LABEL_COUNT = 2
_FRAGMENT_SHARE = 0.2  # of trees that also give one of their phrases as a fragment
_STOPLESS_SHARE = 0.1  # of trees that are learnt without their final stop
_FRAGMENT_CATEGORIES = ("NP", "PP", "LCP", "IP")
_MIN_FRAGMENT_WORDS = 3


class Example(NamedTuple):
    """One sentence. A parser's tree has no function tags and no empty elements, so its ``gaps`` are None."""

    words: list[str]  # folded
    tags: list[str]
    spans: list[Constituent]
    gaps: list[tuple[int, str]] | None  # the number of words before it, and its kind

    @property
    def text(self) -> str:
        return "".join(self.words)


def parsed_example(tree: Node, lexicon: Lexicon) -> Example:
    """Return the example for a tree under its root, with no word on its empty elements."""
    bare = strip(tree, keep_function_tags=True, collapse=True)
    leaves = tokens_of(bare)
    words = [fold(unescape(leaf.word or ""), lexicon.simplification) for leaf in leaves]
    return Example(words, [leaf.label for leaf in leaves], spans_of(bare.children), None)


def gold_example(tree: Node, grammar: Grammar, lexicon: Lexicon) -> Example:
    """Return the example for a gold tree. The layers that its empty elements bring are left for recovery to add."""
    answers = read_answers(tree, grammar, lexicon)
    assert answers is not None, "the treebank's validator allows no tree without words"
    gaps = [(empty.gap, gap_kind(role_of(empty.wrapper, grammar), empty.leaf.type)) for empty in answers.empties]
    gaps += [(comma + 1, SENTENCE_END) for comma in sorted(answers.sentence_ends)]
    return parsed_example(tree, lexicon)._replace(gaps=gaps)


def with_fragments(trees: Iterable[Node], seed: int) -> Iterator[Node]:
    """Yield the trees, some without their final stop, and some of their phrases alone, as headings and notes are."""
    generator = random.Random(seed)
    for tree in trees:
        [top] = tree.children
        if top.children[-1].word == "。" and len(top.children) > 1 and generator.random() < _STOPLESS_SHARE:
            yield tree._replace(children=(top._replace(children=top.children[:-1]),))
        else:
            yield tree
        phrases = [node for child in top.children for node in walk(child) if _can_stand_alone(node)]
        if phrases and generator.random() < _FRAGMENT_SHARE:
            phrase = generator.choice(phrases)
            yield tree._replace(children=(phrase._replace(label=parse_label(phrase.label).category),))


def _can_stand_alone(node: Node) -> bool:
    """Return whether a phrase has the same analysis out of its sentence. A clause needs its overt subject for that."""
    category = parse_label(node.label).category
    if category not in _FRAGMENT_CATEGORIES or len(overt_words(node)) < _MIN_FRAGMENT_WORDS:
        return False
    if category == "IP" and not all(map(overt_words, node.children)):
        return False
    return not any(dangling_indices(node))


def labels_of(examples: Sequence[Example]) -> Labels:
    """Return the tags, the phrase labels and the kinds of gap that the gold examples have, the rarest aside."""
    tags = Counter(tag for example in examples for tag in example.tags)
    phrases = Counter(CHAIN.join(span.chain) for example in examples for span in example.spans)
    gaps = Counter(kind for example in examples for _, kind in example.gaps or ())
    children: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for example in examples:
        leaves = [Node(tag, (), word) for tag, word in zip(example.tags, example.words, strict=True)]
        for node in walk(Node(ROOT, tuple(build_phrases(leaves, example.spans)))):
            if node.children:
                children[parse_label(node.label).category].update(child.label for child in node.children)
    by_parent = {category: _frequent(counts) for category, counts in sorted(children.items())}
    return Labels(_frequent(tags), _frequent(phrases), _frequent(gaps), by_parent)


def _frequent(counts: Counter[str]) -> tuple[str, ...]:
    return tuple(sorted(name for name, count in counts.items() if count >= _MIN_LABEL_COUNT))
