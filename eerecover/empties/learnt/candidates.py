"""Candidates for a grammar whose inventory comes from the data: wherever the treebank had a like empty element."""

from collections import Counter
from collections.abc import Iterable

from eerecover.doc import Candidate
from eerecover.syntax.sentence import NEAR_SISTERS, Sentence
from eerecover.trees.empties import Site

_MIN_USES = 3  # of a role under one category
_EDGE = "|"  # the neighbour of a phrase's first and last children


def _child_labels(sentence: Sentence, parent: int) -> list[str]:
    """Return the labels of a node's children, between two edges.

    >>> sentence = example("(VP (VBD rang) (NP (NNS bells)))", english)
    >>> _child_labels(sentence, find(sentence, "VP"))
    ['|', 'VBD', 'NP', '|']
    """
    return [_EDGE, *[sentence.label[child] for child in sentence.children[parent]], _EDGE]


class CandidatePatterns:
    """The neighbours between which a treebank has had each role's empty elements.

    A role may be filled between two children of a phrase if it was seen after the one and before the other. Each of
    ``patterns`` is a role, a category, ``<`` or ``>`` and the neighbour's category: "object VP < VBN" is an object in a
    VP with a VBN on its left. A case is a role with a category, such as "object VP", and has a detector of its own.
    """

    def __init__(self, patterns: Iterable[str]) -> None:
        self.patterns = sorted(set(patterns))
        self._roles: dict[tuple[str, ...], list[str]] = {}
        for role, *context in map(str.split, self.patterns):
            self._roles.setdefault(tuple(context), []).append(role)
        self.cases = list(dict.fromkeys(" ".join(pattern.split()[:2]) for pattern in self.patterns))

    @classmethod
    def learn(cls, examples: Iterable[tuple[Sentence, Candidate]]) -> "CandidatePatterns":
        """Return the patterns of these gold places, leaving out the rare cases.

        >>> sentence = example("(VP (VBD was) (VP (VBN mended)))", english)
        >>> gold = place(sentence, "object", "VP", "mended", position=1)
        >>> CandidatePatterns.learn([(sentence, gold)] * 3).patterns
        ['object VP < VBN', 'object VP > |']
        """
        uses: Counter[str] = Counter()
        patterns = set()
        for sentence, candidate in examples:
            case = f"{candidate.role} {sentence.label[candidate.parent]}"
            labels = _child_labels(sentence, candidate.parent)
            uses[case] += 1
            patterns.add((case, f"< {labels[candidate.position]}"))
            patterns.add((case, f"> {labels[candidate.position + 1]}"))
        return cls(f"{case} {side}" for case, side in patterns if uses[case] >= _MIN_USES)

    def candidates(self, sentence: Sentence) -> list[Candidate]:
        """Return every place that fits the patterns, those of inner phrases first.

        >>> sentence = example("(S (NP (NNS nets)) (VP (VBD were) (VP (VBN mended))))", english)
        >>> show(sentence, CandidatePatterns(["object VP < VBN", "object VP > |"]).candidates(sentence))
        nets were mended [object VP]
        """
        found = []
        binders = _binders(sentence)
        for parent, children in enumerate(sentence.children):
            if not children:
                continue
            category = sentence.label[parent]
            labels = _child_labels(sentence, parent)
            for position in range(len(children) + 1):
                fit_right = self._roles.get((category, ">", labels[position + 1]), ())
                for role in self._roles.get((category, "<", labels[position]), ()):
                    if role in fit_right:
                        gap = sentence.gap(parent, position)
                        found.append(Candidate(role, parent, position, gap, binders[parent], f"{role} {category}"))
        return found


def overt_operator(sentence: Sentence, phrase: int) -> int | None:
    """Return the wh-phrase that opens a phrase, or None.

    >>> sentence = example("(SBAR (WHNP (WP who)) (S (VP (VBD knocked))))", english)
    >>> words_of(sentence, overt_operator(sentence, find(sentence, "SBAR")))
    'who'
    """
    for child in sentence.children[phrase][:NEAR_SISTERS]:
        if sentence.label[child] in sentence.grammar.binders:
            return child
    return None


def _binders(sentence: Sentence) -> list[int | None]:
    """Return for each node the nearest phrase around it that has an operator or could have an empty one.

    >>> sentence = example("(NP (NP (NNS nets)) (SBAR (S (NP (PRP we)) (VP (VBD mended)))))", english)
    >>> words_of(sentence, _binders(sentence)[find(sentence, "VP")])
    'we mended'
    """
    label, groups = sentence.label, sentence.groups
    binders: list[int | None] = [None] * len(label)
    for node in range(sentence.root - 1, -1, -1):  # parents first
        parent = sentence.parent[node]
        binders[node] = None if label[node] in sentence.grammar.binders else binders[parent]
        if label[node] in groups.complementiser_phrase and sentence.children[node]:
            # A verb's own complement lets a trace through to the clause above.
            bare = label[sentence.children[node][0]] in groups.clause and label[parent] not in groups.verb_phrase
            if bare or overt_operator(sentence, node) is not None:
                binders[node] = node
    return binders


def site_of(sentence: Sentence, candidate: Candidate) -> Site:
    """Return the candidate's site in the user's tree.

    A unary chain of one category is what an element at its edge left behind, so that goes into the outer node.

    >>> sentence = example("(NP (NP (DT a) (NN rumour)))", english)
    >>> phrase = find(sentence, "NP")
    >>> site = site_of(sentence, place(sentence, "adjunct", "NP", position=2))
    >>> site.parent == sentence.doubled[phrase], site.position
    (True, 1)
    """
    parent, position = candidate.parent, candidate.position
    if parent in sentence.doubled and candidate.role != "subject" and position in (0, len(sentence.children[parent])):
        return Site(sentence.doubled[parent], min(position, 1))
    return Site(sentence.number[parent], position)
