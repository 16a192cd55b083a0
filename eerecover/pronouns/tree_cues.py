"""What clause structure adds to the words around a gap."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator

from eerecover.doc import Candidate
from eerecover.syntax.constructions import RELATIVES, Construction, find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_EARLIER_SENTENCES = 6  # that are searched for subjects


class _Subjects:
    """A sentence's overt subjects, found when first needed."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._heads: list[int] | None = None

    def heads(self) -> list[int]:
        """Return the positions of the subjects' head words, in order. A clause that modifies a noun is left out."""
        if self._heads is None:
            self._heads = sorted(self._find_heads())
        return self._heads

    def _find_heads(self) -> Iterator[int]:
        sentence = self.sentence
        for clause, label in enumerate(sentence.label):
            if label not in sentence.groups.clause:
                continue
            subject = overt_subject(sentence, clause)
            if subject is None or not sentence.is_entity(subject):
                continue
            if find_setting(sentence, clause).construction not in (*RELATIVES, Construction.DISPOSAL):
                yield sentence.head[subject]


class TreeContext:
    """The last few trees of a document."""

    def __init__(self) -> None:
        self._earlier: deque[_Subjects] = deque(maxlen=_EARLIER_SENTENCES + 1)

    def add(self, sentence: Sentence) -> None:
        """Move on to the next sentence."""
        self._earlier.appendleft(_Subjects(sentence))

    def cues(self, candidate: Candidate) -> list[str]:
        """Return the cues of a gap in the sentence last added. Stored models know them by their exact text."""
        sentence = self._earlier[0].sentence
        role = candidate.role
        verb = sentence.head[predicate_of(sentence, candidate)]
        setting = find_setting(sentence, clause_around(sentence, candidate))
        governor = setting.governor
        kind = setting.name if role == "subject" else role
        subjects = self._subjects(candidate.gap)
        nearest = next(subjects, "none")
        second = next(subjects, "none")
        higher = higher_subject(sentence, setting.top)
        return [
            f"setting={kind}",
            f"verb={role} {sentence.words[verb]}",
            f"verb tag={role} {sentence.tags[verb]}",
            f"governor={kind} {sentence.words[governor] if governor is not None else ''}",
            f"subject={nearest}",
            f"subject,setting={nearest.partition(' ')[0]} {kind}",
            f"second subject={second}",
            f"higher subject={describe_head(sentence, sentence.head[higher]) if higher is not None else ''}",
            *(f"verb class={name}" for name in sentence.grammar.classes.get(sentence.words[verb], ())),
        ]

    def _subjects(self, gap: int) -> Iterator[str]:
        """Yield a description of the last two subjects of each sentence before the gap, nearest first."""
        for distance, subjects in enumerate(self._earlier):
            heads = subjects.heads()
            stop = len(heads) if distance else bisect_left(heads, gap)
            for head in reversed(heads[max(stop - 2, 0) : stop]):
                yield f"{describe_head(subjects.sentence, head)} {min(distance, 2)}"


def predicate_of(sentence: Sentence, candidate: Candidate) -> int:
    """Return the phrase whose head verb lacks the argument."""
    children = sentence.children[candidate.parent]
    is_subject_in_vp = candidate.role == "subject" and sentence.label[candidate.parent] in sentence.groups.verb_phrase
    if is_subject_in_vp and candidate.position < len(children):
        return children[candidate.position]
    return candidate.parent


def clause_around(sentence: Sentence, candidate: Candidate) -> int:
    """Return the clause that a gap is in, or else the gap's parent."""
    if sentence.label[candidate.parent] in sentence.groups.clause:
        return candidate.parent
    return find_frame(sentence, candidate.parent).clause or candidate.parent


def describe_head(sentence: Sentence, head: int) -> str:
    """Return a pronoun's class, or any other word's tag and trait.

    >>> sentence = example("(IP (NP (PN 咱们)) (VP (VV 等) (NP (NN 姐姐))))")
    >>> describe_head(sentence, 0), describe_head(sentence, 2)
    ('我们', 'NN/feminine')
    """
    word = sentence.words[head]
    grammar = sentence.grammar
    return grammar.pronoun_class.get(word) or f"{sentence.tags[head]}/{grammar.persons.trait(word)}"


def higher_subject(sentence: Sentence, node: int) -> int | None:
    """Return the nearest overt subject of a clause around the node."""
    while node != sentence.root:
        node = sentence.parent[node]
        if sentence.label[node] in sentence.groups.clause:
            subject = overt_subject(sentence, node)
            if subject is not None:
                return subject
    return None
