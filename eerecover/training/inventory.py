"""Reading off a treebank which empty elements it has, where they stand, and what they are co-indexed with."""

from collections.abc import Iterable, Iterator, Mapping

from eerecover.assembly import existing_element
from eerecover.binding import Choices
from eerecover.kinds import Antecedent, Element
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate, role_of
from eerecover.tagging.sites import Sites
from eerecover.trees.corpus import Document
from eerecover.trees.empties import separate
from eerecover.trees.inventory import Occurrence, list_empties
from eerecover.trees.labels import Label, parse_label, parse_leaf
from eerecover.trees.node import EMPTY_TAG, Node, is_empty, last_leaf, map_nodes
from eerecover.trees.writer import write_tree


def wordless_subtrees(gold: Node) -> list[Occurrence]:
    """As ``list_empties``, but one for each whole wordless subtree, which is its ``node``. Its last leaf names it."""
    subtrees = {id(last_leaf(subtree)): subtree for _, subtree in separate(gold)[1]}
    return [
        empty._replace(node=subtree, wrapper=parse_label(subtree.label))
        for empty in list_empties(gold)
        if (subtree := subtrees.get(id(empty.node)))
    ]


def wrapper_name(label: Label, grammar: Grammar) -> str:
    """A label as kinds have it: without indices and lexical function tags."""
    functions = tuple(function for function in label.functions if function not in grammar.functions.lexical)
    return str(Label(label.category, functions))


def shape_of(subtree: Node, grammar: Grammar) -> str:
    """The kind of a wordless subtree: itself in brackets, without indices."""

    def clean(node: Node) -> Node:
        if is_empty(node):
            return Node(EMPTY_TAG, (), parse_leaf(node.word or "").type)
        return node._replace(label=wrapper_name(parse_label(node.label), grammar))

    return write_tree(map_nodes(subtree, clean))


def learn_sites(corpus: Iterable[Document], grammar: Grammar, lexicon: Lexicon) -> Sites:
    def examples() -> Iterator[tuple[Sentence, Candidate]]:
        for bare, placements in (separate(tree) for document in corpus for tree in document.gold):
            if bare is not None and placements:
                sentence = Sentence(bare, grammar, lexicon)
                for placement in placements:
                    role = role_of(parse_label(placement.node.label), grammar)
                    yield sentence, existing_element(sentence, placement).candidate._replace(role=role)

    return Sites.learn(examples())


def link_examples(sentence: Sentence, gold: Mapping[Candidate, Occurrence]) -> Iterator[tuple[list[str], bool]]:
    """Each choice of antecedent for each element that has the right one among its choices, and whether it is right."""
    elements = {
        Element(candidate, str(empty.wrapper._replace(coindex=None)), empty.leaf.type, 1.0, shape=empty.node): empty
        for candidate, empty in gold.items()
    }
    choices = Choices(sentence, elements)

    def span(choice: Antecedent) -> tuple[int, int] | None:
        if isinstance(choice, Element):
            return (choice.candidate.gap,) * 2 if elements[choice].wrapper.coindex is not None else (-1, -1)
        return None if choice is None else (sentence.start[choice], sentence.end[choice])

    for element, empty in elements.items():
        examples = [(features, span(choice) == empty.antecedent) for choice, features in choices(element)]
        if any(right for _, right in examples):
            yield from examples
