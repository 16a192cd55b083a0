"""What the pronoun network is shown of a gap, its sentence and the sentences before it."""

from bisect import bisect_right
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from eerecover.syntax.constructions import find_frame, find_setting, overt_subject
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate

WINDOW = 2  # words on each side of the gap
REMEMBERED_SENTENCES = 6
_REACH = 40  # words on each side that stand for a very long sentence


class Gap(NamedTuple):
    """The network's input. The vectors of ``words`` are concatenated, and those of each bag averaged."""

    words: list[str]
    bags: tuple[list[str], list[str]]
    cues: list[str]


class _Mentions:
    """A sentence's overt subjects and pronouns, found when first needed."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self._subjects: list[int] | None = None

    def subjects(self) -> list[int]:
        """Head words of the subjects of clauses that modify no noun, in order."""
        if self._subjects is None:
            sentence = self.sentence
            clauses = [node for node, label in enumerate(sentence.label) if label in sentence.groups.clause]
            self._subjects = sorted(
                sentence.head[subject]
                for clause in clauses
                if (subject := overt_subject(sentence, clause)) is not None
                and sentence.is_entity(subject)
                and find_setting(sentence, clause).kind not in ("relative", "bare relative", "disposal")
            )
        return self._subjects


class Context:
    """The last few sentences of a document. It holds overt words only, so no decision depends on an earlier one."""

    def __init__(self) -> None:
        self._earlier: deque[_Mentions] = deque(maxlen=REMEMBERED_SENTENCES + 1)

    def add(self, sentence: Sentence) -> None:
        """Move on to the next sentence."""
        self._earlier.appendleft(_Mentions(sentence))

    def describe(self, candidate: Candidate) -> Gap:
        """A gap of the sentence last added."""
        sentence = self._earlier[0].sentence
        words, gap, role = sentence.words, candidate.gap, candidate.role
        children = sentence.children[candidate.parent]
        inside = role == "subject" and sentence.label[candidate.parent] in sentence.groups.verb_phrase
        predicate = children[candidate.position] if inside and candidate.position < len(children) else candidate.parent
        verb, end = sentence.head[predicate], sentence.end[predicate]
        clause = candidate.parent
        if sentence.label[clause] not in sentence.groups.clause:
            clause = find_frame(sentence, clause).clause or clause
        kind, top, governor = find_setting(sentence, clause)
        kind = kind if role == "subject" else role
        subjects = self._subjects(gap)
        nearest, second = next(subjects, ("", "none")), next(subjects, ("", "none"))
        higher = self._higher_subject(sentence, top)
        closing = (
            "".join(words[end : end + 2])
            if end < len(words) and sentence.tags[end] not in sentence.groups.punctuation
            else "".join(words[end : end + 1])
        )
        recent = list(self._pronouns(gap))
        later = list(
            dict.fromkeys(word for word in words[gap : gap + _REACH] if word in sentence.grammar.pronoun_class)
        )
        # The first character of a pronoun tells its person and gender.
        persons = "".join(sorted({sentence.grammar.pronoun_class[word][0] for word in recent + later}))
        cues = [
            f"setting={kind}",
            f"verb={role} {words[verb]}",
            f"verb tag={role} {sentence.tags[verb]}",
            f"first={role} {''.join(words[gap : gap + 1])}",
            f"closing={closing}",
            f"ending={words[-1]}",
            f"opens={gap == 0} {len(self._earlier) == 1}",
            f"governor={kind} {words[governor] if governor is not None else ''}",
            f"subject={nearest[1]}",
            f"subject,setting={nearest[1].partition(' ')[0]} {kind}",
            f"second subject={second[1]}",
            f"higher subject={self._mention(sentence, higher) if higher is not None else ''} {kind}",
            f"persons={persons} {nearest[1].partition(' ')[0]}",
            f"persons,ending={persons} {words[-1]}",
            f"last pronoun={recent[0] if recent else ''}",
            f"quoted={'“' in words[max(gap - _REACH, 0) : gap]}",
            *(f"verb class={name}" for name in sentence.grammar.classes.get(words[verb], ())),
            *(f"pronoun={pronoun}" for pronoun in dict.fromkeys(recent)),
            *(f"later={word}" for word in later),
        ]
        window = [words[i] if 0 <= i < len(words) else "" for i in range(gap - WINDOW, gap + WINDOW)]
        history = [word for earlier in list(self._earlier)[1:4] for word in earlier.sentence.words[:_REACH]]
        return Gap([*window, words[verb], nearest[0]], (words[max(gap - _REACH, 0) : gap + _REACH], history), cues)

    def _subjects(self, gap: int) -> Iterator[tuple[str, str]]:
        """Earlier subjects, nearest first: each one's head word and description."""
        for distance, mentions in enumerate(self._earlier):
            heads = mentions.subjects()
            stop = len(heads) if distance else bisect_right(heads, gap - 1)
            for head in reversed(heads[max(stop - 2, 0) : stop]):
                yield mentions.sentence.words[head], f"{self._mention(mentions.sentence, head)} {min(distance, 2)}"

    def _pronouns(self, gap: int) -> Iterator[str]:
        """The classes of earlier overt pronouns, nearest first."""
        for distance, mentions in enumerate(self._earlier):
            classes, words = mentions.sentence.grammar.pronoun_class, mentions.sentence.words
            stop = len(words) if distance else gap
            yield from [classes[word] for word in reversed(words[max(stop - 2 * _REACH, 0) : stop]) if word in classes]

    @staticmethod
    def _mention(sentence: Sentence, head: int) -> str:
        word = sentence.words[head]
        grammar = sentence.grammar
        if word in grammar.pronoun_class:
            return grammar.pronoun_class[word]
        return "/".join((sentence.tags[head], *grammar.classes.get(word, ())[-1:]))

    @staticmethod
    def _higher_subject(sentence: Sentence, node: int) -> int | None:
        """The head of the nearest overt subject of a clause around the node."""
        while node != sentence.root:
            node = sentence.parent[node]
            if (
                sentence.label[node] in sentence.groups.clause
                and (subject := overt_subject(sentence, node)) is not None
            ):
                return sentence.head[subject]
        return None
