"""How each of the two inventories is trained: what its gold elements and kinds are, and what else it learns."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Protocol

from eerecover.doc import Candidate, Doc, Prediction
from eerecover.empties.ctb.inventory import CtbInventory
from eerecover.empties.ctb.linker import kind_name
from eerecover.empties.existing import role_of
from eerecover.empties.inventory import Inventory
from eerecover.empties.layout import lay_out
from eerecover.empties.learnt.antecedents import AntecedentChoices
from eerecover.empties.learnt.candidates import CandidatePatterns
from eerecover.empties.learnt.inventory import LearntInventory
from eerecover.io.corpus import GoldDocument
from eerecover.io.writer import write_tree
from eerecover.learn.linear import LinearModel
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.grammar_schema import ROLES
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.training.fit_linear import Dataset, fit_binary, fit_multiclass
from eerecover.trees.inventory import EmptyLeaf, list_empties
from eerecover.trees.labels import Label, parse_label, parse_leaf
from eerecover.trees.node import EMPTY_TAG, Node, is_empty, map_nodes, overt_words, tokens_of

GoldElements = Mapping[Candidate, EmptyLeaf]
# In a correct tree every clause has a subject. The tagger doubts that because of CoreNLP's false clauses, and CoreNLP
# keeps no unary layers. So in trees that keep them, a clause gets its subject from this probability up.
_MIN_SUBJECT_PROBABILITY = 0.15


class InventoryTrainer(Protocol):
    """Collects one inventory's training instances, and fits it."""

    strength: float  # scikit-learn's C, for the detectors too

    def untrained(self, corpus: Sequence[GoldDocument], lexicon: Lexicon) -> Inventory:
        """Return an inventory that gives candidates and features, but has no classifiers yet."""

    def gold_elements(self, gold: Node) -> list[EmptyLeaf]:
        """Return what the tagger is to find in a gold tree: one element for each candidate that is filled."""

    def add(
        self, sentence: Sentence, gold: GoldElements, features: Mapping[Candidate, list[str]], weight: float
    ) -> None:
        """Learn from one sentence, whose filled candidates have these gold elements and features."""

    def fit(self) -> Inventory:
        """Return the trained inventory."""


def inventory_trainer(grammar: Grammar) -> InventoryTrainer:
    """Return the trainer for the grammar's inventory. This is where training chooses between the two."""
    return LearntTrainer(grammar) if grammar.tables.inventory else CtbTrainer(grammar)


class CtbTrainer:
    """CTB's places and links are rules, so only the kinds are learnt."""

    strength = 0.3

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self.kinds: dict[str, Dataset] = {role: Dataset() for role in ROLES}

    def untrained(self, corpus: Sequence[GoldDocument], lexicon: Lexicon) -> Inventory:
        return CtbInventory()

    def gold_elements(self, gold: Node) -> list[EmptyLeaf]:
        return list_empties(gold)

    def add(
        self, sentence: Sentence, gold: GoldElements, features: Mapping[Candidate, list[str]], weight: float
    ) -> None:
        for candidate, found in features.items():
            if candidate.role != "operator":  # its trace decides an operator's wrapper
                empty = gold[candidate]
                kind = kind_name(_wrapper_name(empty.wrapper, self._grammar), empty.leaf.type)
                self.kinds[candidate.role].add(found, kind, weight)

    def fit(self) -> Inventory:
        return CtbInventory(_fit_kinds(self.kinds, self.strength), _MIN_SUBJECT_PROBABILITY)


class LearntTrainer:
    """Reads off a treebank which empty elements it has, where they stand, and what they are co-indexed with."""

    strength = 2.0  # there are many rare cases

    def __init__(self, grammar: Grammar) -> None:
        self._grammar = grammar
        self._patterns = CandidatePatterns([])
        self._kinds: dict[str, Dataset] = {role: Dataset() for role in ROLES}
        self._links = Dataset()

    def untrained(self, corpus: Sequence[GoldDocument], lexicon: Lexicon) -> Inventory:
        self._patterns = CandidatePatterns.learn(self._filled_places(corpus, lexicon))
        return LearntInventory(self._patterns)

    def _filled_places(self, corpus: Sequence[GoldDocument], lexicon: Lexicon) -> Iterator[tuple[Sentence, Candidate]]:
        """Yield the place of each wordless subtree of the gold trees, with its sentence."""
        for doc in (Doc(tree) for document in corpus for tree in document.gold):
            lay_out(doc, self._grammar, lexicon)
            for element in doc.predictions if doc.words else ():
                role = role_of(parse_label(element.label), self._grammar)
                yield doc.sentence, element.candidate._replace(role=role)

    def gold_elements(self, gold: Node) -> list[EmptyLeaf]:
        """Return one element for each whole wordless subtree, which is its ``node``. Its last leaf names it."""
        leaves, elements, done = list_empties(gold), [], 0
        for subtree in _wordless_subtrees(gold) if overt_words(gold) else ():
            count = len(tokens_of(subtree))
            done += count
            if count:
                elements.append(leaves[done - 1]._replace(node=subtree, wrapper=parse_label(subtree.label)))
        return elements

    def add(
        self, sentence: Sentence, gold: GoldElements, features: Mapping[Candidate, list[str]], weight: float
    ) -> None:
        for candidate, found in features.items():
            self._kinds[candidate.role].add(found, self._kind(gold[candidate].node), weight)
        for found, is_right in _link_instances(sentence, gold):
            self._links.add(found, is_right, weight)

    def _kind(self, subtree: Node) -> str:
        """Return the kind of a wordless subtree: itself in brackets, without indices."""

        def clean(node: Node) -> Node:
            if is_empty(node):
                return Node(EMPTY_TAG, (), parse_leaf(node.word or "").type)
            return node._replace(label=_wrapper_name(parse_label(node.label), self._grammar))

        return write_tree(map_nodes(subtree, clean))

    def fit(self) -> Inventory:
        kinds = _fit_kinds(self._kinds, self.strength)
        return LearntInventory(self._patterns, kinds, fit_binary(self._links, self.strength))


def _fit_kinds(instances: Mapping[str, Dataset], strength: float) -> dict[str, LinearModel]:
    """Return a classifier for each role that the treebank fills."""
    return {role: fit_multiclass(data, strength) for role, data in instances.items() if data.labels}


def _wrapper_name(label: Label, grammar: Grammar) -> str:
    """Return a label as kinds have it: without indices and lexical function tags."""
    functions = tuple(function for function in label.functions if function not in grammar.functions.lexical)
    return str(Label(label.category, functions))


def _wordless_subtrees(phrase: Node) -> Iterator[Node]:
    """Yield the largest subtrees that have no words, from left to right."""
    for child in phrase.children:
        if overt_words(child):
            yield from _wordless_subtrees(child)
        else:
            yield child


def _link_instances(sentence: Sentence, gold: GoldElements) -> Iterator[tuple[list[str], bool]]:
    """Yield the features of each possible antecedent, and whether it is right, for elements that have a right one."""
    elements = {}
    for candidate, empty in gold.items():
        subtree = empty.node._replace(label=str(empty.wrapper._replace(coindex=None)))
        elements[Prediction(candidate, subtree, empty.leaf.type, 1.0)] = empty
    choices = AntecedentChoices(sentence, elements)

    def is_right(choice: Prediction | int | None, empty: EmptyLeaf) -> bool:
        if choice is None:
            return empty.antecedent is None
        if isinstance(choice, int):
            return empty.antecedent == (sentence.start[choice], sentence.end[choice])
        gap = choice.candidate.gap
        return elements[choice].wrapper.coindex is not None and empty.antecedent == (gap, gap)

    for element, empty in elements.items():
        instances = [(features, is_right(choice, empty)) for choice, features in choices(element)]
        if any(right for _, right in instances):
            yield from instances
