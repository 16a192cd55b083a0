"""What clause structure adds to the words around a gap."""

from bisect import bisect_left
from collections import deque
from collections.abc import Iterator

from eerecover.doc import Candidate
from eerecover.syntax.constructions import RELATIVES, Construction, find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence

_REMEMBERED_SENTENCES = 6


class _Subjects:
    """A sentence's overt subjects, found when first needed."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._heads: list[int] | None = None

    def heads(self) -> list[int]:
        """Head words of the subjects of clauses that modify no noun, in order."""
        if self._heads is None:
            sentence = self.sentence
            clauses = [node for node, label in enumerate(sentence.label) if label in sentence.groups.clause]
            self._heads = sorted(
                sentence.head[subject]
                for clause in clauses
                if (subject := overt_subject(sentence, clause)) is not None
                and sentence.is_entity(subject)
                and find_setting(sentence, clause).construction not in (*RELATIVES, Construction.DISPOSAL)
            )
        return self._heads


class TreeContext:
    """The last few trees of a document."""

    def __init__(self) -> None:
        self._earlier: deque[_Subjects] = deque(maxlen=_REMEMBERED_SENTENCES + 1)

    def add(self, sentence: Sentence) -> None:
        """Move on to the next sentence."""
        self._earlier.appendleft(_Subjects(sentence))

    def cues(self, candidate: Candidate) -> list[str]:
        """Of a gap in the sentence last added."""
        sentence, role = self._earlier[0].sentence, candidate.role
        verb = sentence.head[predicate_of(sentence, candidate)]
        setting = find_setting(sentence, clause_around(sentence, candidate))
        top, governor = setting.top, setting.governor
        kind = setting.name if role == "subject" else role
        subjects = self._subjects(candidate.gap)
        nearest, second = next(subjects, "none"), next(subjects, "none")
        higher = higher_subject(sentence, top)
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
        """Earlier subjects, nearest first."""
        for distance, subjects in enumerate(self._earlier):
            heads = subjects.heads()
            stop = len(heads) if distance else bisect_left(heads, gap)
            for head in reversed(heads[max(stop - 2, 0) : stop]):
                yield f"{describe_head(subjects.sentence, head)} {min(distance, 2)}"


def predicate_of(sentence: Sentence, candidate: Candidate) -> int:
    """The phrase whose head verb lacks the argument."""
    children = sentence.children[candidate.parent]
    inside = candidate.role == "subject" and sentence.label[candidate.parent] in sentence.groups.verb_phrase
    return children[candidate.position] if inside and candidate.position < len(children) else candidate.parent


def clause_around(sentence: Sentence, candidate: Candidate) -> int:
    if sentence.label[candidate.parent] in sentence.groups.clause:
        return candidate.parent
    return find_frame(sentence, candidate.parent).clause or candidate.parent


def describe_head(sentence: Sentence, head: int) -> str:
    """A pronoun by its class, and any other word by its tag and trait."""
    word, grammar = sentence.words[head], sentence.grammar
    return grammar.pronoun_class.get(word) or f"{sentence.tags[head]}/{grammar.persons.trait(word)}"


def higher_subject(sentence: Sentence, node: int) -> int | None:
    """The nearest overt subject of a clause around the node."""
    while node != sentence.root:
        node = sentence.parent[node]
        if sentence.label[node] in sentence.groups.clause and (subject := overt_subject(sentence, node)) is not None:
            return subject
    return None
