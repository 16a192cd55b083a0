"""A tree laid out in arrays, with its heads and dependencies."""

from sys import intern
from typing import Any

from eerecover.syntax.dialects import treebank_tag
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.trees.labels import PROPOSED, parse_label
from eerecover.trees.node import ROOT_LABELS, Node

ROOT = "ROOT"
NEAR_SISTERS = 6  # how far rules look sideways, which keeps their work linear under very wide phrases


class Sentence:
    """A tree with no empty elements, as the models see it.

    Parsers' differences are levelled here: there is always one ``ROOT``, words are simplified, tags are the treebank's,
    and a unary chain of one category is a single node, listed in ``doubled``. Nodes are numbered children first, so
    the root is last, and it is its own parent. Words are numbered from the left. The lists go by word or by node.

    >>> sentence = example("(IP (NP (NN 海鸥)) (VP (VV 盘旋)))")
    >>> sentence.label
    ['NN', 'NP', 'VV', 'VP', 'IP', 'ROOT']
    >>> sentence.head_word(sentence.root), sentence.relation
    ('盘旋', ['nsubj', 'root'])
    """

    def __init__(self, tree: Node, grammar: Grammar, lexicon: Lexicon) -> None:
        self.grammar = grammar
        self.groups = grammar.groups
        self.lexicon = lexicon
        # By word.
        self.text: list[str] = []  # as the user wrote them
        self.words: list[str] = []  # as the models see them
        self.tags: list[str] = []
        self.leaves: list[int] = []  # the word's node
        # By node.
        self.label: list[str] = []  # a category or a tag, with no function tags or index
        self.children: list[list[int]] = []
        self.start: list[int] = []  # its first word
        self.end: list[int] = []  # the word after its last
        self.number: list[int] = []  # in the tree as it was given; for a chain, its lowest node
        self.functions: dict[int, tuple[str, ...]] = {}
        self.coindex: dict[int, int] = {}
        self.indices: set[int | None] = set()  # every number in use, gapping's too
        self.doubled: dict[int, int] = {}  # node: the number of its chain's highest node
        # What ``constructions.py`` has found out, by node.
        self.frames: dict[int, Any] = {}
        self.settings: dict[int, Any] = {}
        self.subjects: dict[int, int | None] = {}
        self.phrase_scores: dict[int, float] | None = None  # and what ``encoder/trust.py`` has
        self._lay_out(Node(ROOT, (tree,)))
        self.root = len(self.label) - 1
        self._find_heads()
        self.names = self._describe_nodes()

    def _lay_out(self, tree: Node) -> None:
        """Fill the lists of words and nodes. This is one closure over local names, since it runs for every node."""
        grammar, lexicon = self.grammar, self.lexicon
        text, words, tags, leaves = self.text, self.words, self.tags, self.leaves
        labels, children, starts, ends, numbers = self.label, self.children, self.start, self.end, self.number
        spellings, simplification = grammar.spellings, lexicon.simplification
        settled = grammar.settled_tags
        merged = 0  # nodes of unary chains that have been left out so far

        def visit(phrase: Node) -> int:
            """Add a phrase after all that is under it, and return its node."""
            nonlocal merged
            category, functions, coindex, gapping = parse_label(phrase.label)
            if category in ROOT_LABELS:
                category = ROOT
            start = len(words)
            below = []
            for child in phrase.children:
                tag, _, written = child
                if written is None:
                    below.append(visit(child))  # noqa: F821
                    continue
                word = written.translate(simplification)
                word = spellings.get(word, word)
                if tag in settled:
                    tag = intern(tag)  # one object for all its uses, which later look-ups need not compare
                else:
                    if tag in grammar.suffixes and len(words) > start:
                        # A suffix and its stem are each read as the whole word.
                        word = words[-1] + word
                        words[-1] = word
                    parts = parse_label(tag)
                    self.indices.update((parts.coindex, parts.gapping))
                    tag = treebank_tag(grammar, lexicon, category, parts.category, word)
                node = len(labels)
                starts.append(len(words))
                text.append(written)
                words.append(word)
                tags.append(tag)
                leaves.append(node)
                labels.append(tag)
                children.append([])
                ends.append(len(words))
                numbers.append(node + merged)
                below.append(node)
            node = len(labels)
            if len(below) == 1 and labels[-1] == category and children[-1]:  # a unary chain
                self.doubled[node - 1] = node + merged
                merged += 1
                node -= 1
            else:
                labels.append(category)
                children.append(below)
                starts.append(start)
                ends.append(len(words))
                numbers.append(node + merged)
            if functions:
                self.functions[node] = functions + self.functions.get(node, ())
            if coindex is not None or gapping is not None:
                self.indices.update((coindex, gapping))
                if coindex is not None:
                    self.coindex[node] = coindex
            return node

        visit(tree)
        del visit  # it refers to itself, which would leave the sentence to the garbage collector

    def _find_heads(self) -> None:
        """Find each node's parent and head, and each word's governor and dependency relation."""
        labels, tags = self.label, self.tags
        analyse = self.grammar.analyse_phrase
        by_tag = self.grammar.relation_by_tag
        # By node: ``head`` is a word, and ``position`` the place among the parent's children.
        head = self.head = self.start.copy()
        parent = self.parent = [self.root] * len(labels)
        position = self.position = [0] * len(labels)
        head_child = self.head_child = [-1] * len(labels)
        # By word: the dependency tree.
        governor = self.governor = [-1] * len(tags)
        relation = self.relation = ["root"] * len(tags)
        for node, below in enumerate(self.children):
            if not below:
                continue
            if len(below) == 1:
                child = head_child[node] = below[0]
                parent[child] = node
                head[node] = head[child]
                continue
            chosen, relations = analyse(labels[node], tuple([labels[child] for child in below]))
            head_child[node] = below[chosen]
            word = head[node] = head[below[chosen]]
            for place, child in enumerate(below):
                parent[child] = node
                position[child] = place
                if place != chosen:
                    name = relations[place]
                    dependent = head[child]
                    governor[dependent] = word
                    relation[dependent] = by_tag[name].get(tags[dependent], name) if name in by_tag else name

    def before(self, node: int, limit: int = NEAR_SISTERS) -> list[int]:
        """Return the nearest sisters to the left, in the sentence's order."""
        place = self.position[node]
        if place == 0:
            return []
        first = place - limit if place > limit else 0
        return self.children[self.parent[node]][first:place]

    def after(self, node: int, limit: int = NEAR_SISTERS) -> list[int]:
        """Return the nearest sisters to the right."""
        place = self.position[node] + 1
        return self.children[self.parent[node]][place : place + limit]

    def gap(self, parent: int, position: int) -> int:
        """Return the number of words before a place among a node's children."""
        children = self.children[parent]
        return self.start[children[position]] if position < len(children) else self.end[parent]

    def overlap(self, one: int, other: int) -> bool:
        """Return whether two nodes share a word."""
        return self.start[one] < self.end[other] and self.start[other] < self.end[one]

    def any_in(self, nodes: list[int], group: frozenset[str]) -> bool:
        """Return whether any of the nodes has one of these labels."""
        return not group.isdisjoint(map(self.label.__getitem__, nodes))

    def head_word(self, node: int) -> str:
        """Return the word that heads the node."""
        return self.words[self.head[node]]

    def head_tag(self, node: int) -> str:
        """Return the tag of the word that heads the node."""
        return self.tags[self.head[node]]

    def has_function(self, node: int, functions: frozenset[str]) -> bool:
        """Return whether the node has one of these function tags."""
        return node in self.functions and not functions.isdisjoint(self.functions[node])

    def is_proposed(self, node: int) -> bool:
        """Return whether the node is a phrase that the parse lacked, and that has been added on trial."""
        return PROPOSED in self.functions.get(node, ())

    def has_tagged_subject(self, clause: int) -> bool:
        """Return whether a function tag marks one of the node's children as its subject."""
        subject = self.grammar.functions.subject
        return bool(self.functions) and any(self.has_function(child, subject) for child in self.children[clause])

    def is_entity(self, node: int) -> bool:
        """Return whether the node is a nominal other than a date or time."""
        return self.label[node] in self.groups.nominal and self.tags[self.head[node]] not in self.groups.temporal

    def _describe_nodes(self) -> list[str]:
        """Return each node's name in features: a punctuation mark itself, or a label with the tags of its role."""
        names = self.label.copy()
        lexical = self.grammar.functions.lexical
        for node, functions in self.functions.items():
            roles = [function for function in functions if function not in lexical]
            names[node] = "-".join([names[node], *roles])
        punctuation = self.groups.punctuation
        for node, label in enumerate(self.label):
            if label in punctuation:
                names[node] = self.words[self.start[node]]
        return names

    def shape(self, nodes: list[int]) -> str:
        """Return the nodes' names as one string, such as ``NP ， VP``."""
        return " ".join(map(self.names.__getitem__, nodes))
