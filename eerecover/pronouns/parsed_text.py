"""Restoring dropped pronouns in plain text through the parser, so that text and trees have one path and one answer."""

import math
from bisect import bisect_right
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from eerecover.doc import Doc, Prediction
from eerecover.io.batching import PrecedingBatches
from eerecover.io.prose import marked_sentences
from eerecover.io.reader import UNPARSED, RawSentence
from eerecover.pronouns.discourse import HORIZON
from eerecover.pronouns.places import POSSESSIVE, dropped_pronouns, pronoun_role
from eerecover.pronouns.requests import Request, Wanted
from eerecover.pronouns.restorer import BatchPronouns, LinePart, Restorer
from eerecover.records import Antecedent, Pronoun, TextAntecedent
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.marks import MarkedLine

_MIN_SCORE = 0.53  # unless the user names another; chosen on mZPRT's dev part for a precision of 45
_THING_OBJECT_SHARE = 0.5  # of the score that stays: the labels follow English there, and Chinese seldom writes 它
_SET_PHRASE_WORDS = 8  # on each side of a gap, among which a set phrase is looked for
_STOP = "。"  # is read in place of a line that has a speaker or marks, and no text


@dataclass(frozen=True)
class _RawPart(LinePart):
    """A sentence to parse."""

    text: RawSentence | None  # a blank line has none
    given: Sequence[int] = ()  # the offsets of its marks in the line


class ParsingRestorer(Restorer[_RawPart]):
    """Parses lines of plain text, and writes the pronouns that a person would. ``annotate`` runs the pipeline."""

    def __init__(
        self, annotate: Callable[[Sequence[Doc]], None], grammar: Grammar, lexicon: Lexicon, wanted: Wanted
    ) -> None:
        super().__init__(grammar)
        self._annotate = annotate
        self._lexicon = lexicon
        self._wanted = wanted
        self._min_score = _MIN_SCORE if wanted.min_score is None else wanted.min_score
        self._earlier: dict[int, tuple[_RawPart, Doc]] = {}  # by number, the sentences that an antecedent may lie in

    def split(self, requests: Iterable[Request]) -> Iterator[_RawPart]:
        number = 0
        for turn, request in enumerate(requests, 1):
            marked = MarkedLine(request.text, self._grammar, self._lexicon)
            if request.is_blank():
                number = 0
                yield _RawPart(request, marked, number, is_last=True, size=len(request.text), text=None)
                continue
            given = [marked.in_text(offset) for offset in request.given or ()]
            sentences = list(marked_sentences(marked.text, request.line or turn, turn, given, self._min_score))
            done = 0
            for text in sentences or [RawSentence(_STOP, request.line or turn, 0, turn, marks=(0,) * len(given))]:
                own = given[done : done + len(text.marks)]
                is_last = not sentences or text is sentences[-1]
                yield _RawPart(request, marked, number, is_last, text.expected_nodes + len(own), text, own)
                number, done = number + 1, done + len(own)

    def find(
        self, batches: Iterable[list[_RawPart]], preceding: PrecedingBatches | None = None
    ) -> Iterator[BatchPronouns]:
        if preceding:  # only for what the stages remember
            for batch in chain(preceding.opening, preceding.earlier):
                list(self._annotated(batch, is_context=True))
            for batch in preceding.last:
                list(self._annotated(batch))
        for batch in batches:
            yield [self._pronouns_of(part, doc) if doc.text else [] for part, doc in self._annotated(batch)]

    def _annotated(self, batch: list[_RawPart], is_context: bool = False) -> Iterator[tuple[_RawPart, Doc]]:
        """Yield each sentence with its analysis, while ``_earlier`` holds those before it."""
        docs = [Doc(UNPARSED, part.number, part.request.speaker, is_context, part.text) for part in batch]
        self._annotate([doc for doc in docs if doc.text])
        for part, doc in zip(batch, docs, strict=True):
            if self._wanted.resolve:
                self._earlier[doc.number] = part, doc
                if doc.number > HORIZON:  # the first sentence stays
                    self._earlier.pop(doc.number - HORIZON, None)
            yield part, doc

    def _pronouns_of(self, part: _RawPart, doc: Doc) -> list[Pronoun]:
        if part.is_given:
            places = zip(part.given, doc.marked, strict=True)
            return [self._pronoun(gap, offset, gap.pronoun_score or 0.0) for offset, gap in places]
        if not self._grammar.script.search("".join(doc.words)):
            return []
        wanted = self._wanted
        gaps = [gap for gap in writable_gaps(doc) if pronoun_role(gap.candidate) in wanted.roles]
        return [
            self._pronoun(gap, offset_of(gap, doc), score_of(gap, doc))
            for gap in gaps
            if score_of(gap, doc) >= self._min_score
        ]

    def _pronoun(self, gap: Prediction, offset: int, score: float) -> Pronoun:
        referent = self._in_text(gap.referent) if isinstance(gap.referent, Antecedent) else gap.referent
        return Pronoun(offset, str(gap.pronoun), round(score, 4), gap.candidate.role == POSSESSIVE, referent)

    def _in_text(self, antecedent: Antecedent) -> TextAntecedent:
        """Return an antecedent by its line and characters."""
        part, doc = self._earlier[antecedent.sentence]
        assert doc.text is not None
        start = part.marked.in_line(doc.offsets[antecedent.start][0])
        end = part.marked.in_line(doc.offsets[antecedent.end - 1][1] - 1) + 1
        return TextAntecedent(doc.text.line, start, end, part.request.text[start:end])


def score_of(gap: Prediction, doc: Doc) -> float:
    """Return the geometric mean of two chances: that a writer would put this pronoun here, and a reader accept it.

    In the first, the pronoun counts twice: a wrong one damages the text, and one in a less usual place does not. It
    stands for the second too where the model cannot tell that.
    """
    is_thing_object = gap.candidate.role == "object" and gap.pronoun in doc.sentence.grammar.persons.things
    written = gap.place_score * (gap.pronoun_score or 0.0) ** 2 * (_THING_OBJECT_SHARE if is_thing_object else 1.0)
    return written if gap.acceptability is None else math.sqrt(written * gap.acceptability)


def offset_of(gap: Prediction, doc: Doc) -> int:
    """Return a gap's offset in its line. Where there is a space, an object goes before it."""
    words = gap.candidate.gap
    if words == len(doc.offsets) or (words and gap.candidate.role == "object"):
        return doc.offsets[words - 1][1]
    return doc.offsets[words][0]


def writable_gaps(doc: Doc) -> list[Prediction]:
    """Return the gaps at which a pronoun would read well, from left to right.

    Of those that would put two pronouns side by side, or one pronoun twice between two pauses, the likeliest stays.
    """
    sentence = doc.sentence
    pauses = [doc.offsets[word][0] for word in range(len(doc.offsets)) if _follows_pause(doc, word)]
    kept = []
    taken: set[object] = set()
    for gap in sorted(dropped_pronouns(doc), key=lambda gap: score_of(gap, doc), reverse=True):
        offset = offset_of(gap, doc)
        uses = {offset, (bisect_right(pauses, offset), gap.pronoun, gap.candidate.role == POSSESSIVE)}
        if taken.isdisjoint(uses) and (
            gap.pronoun in sentence.grammar.overt_pronouns or gap.candidate.role != POSSESSIVE
        ):
            taken |= uses
            if _reads_well(gap, doc):
                kept.append(gap)
    return sorted(kept, key=lambda gap: offset_of(gap, doc))


def _follows_pause(doc: Doc, word: int) -> bool:
    """Return whether a word starts the sentence, or follows a mark or a space that stands for one."""
    sentence = doc.sentence
    if word == 0 or sentence.tags[word - 1] in sentence.groups.punctuation:
        return True
    return doc.offsets[word][0] in doc.pauses


def _reads_well(gap: Prediction, doc: Doc) -> bool:
    """Return whether the gap is in no set phrase, and has nothing beside it that a reader would take for its filler."""
    sentence, words = doc.sentence, gap.candidate.gap
    groups = sentence.groups
    if _is_in_set_phrase(gap, doc):
        return False
    if gap.candidate.role == "object":
        return words == len(sentence.words) or _follows_pause(doc, words) or sentence.tags[words] not in groups.pronoun
    if words == len(sentence.words) or sentence.tags[words] in groups.pronoun | groups.punctuation:
        return False
    return (
        _follows_pause(doc, words) or sentence.tags[words - 1] not in (groups.noun | groups.pronoun) - groups.temporal
    )


def _is_in_set_phrase(gap: Prediction, doc: Doc) -> bool:
    sentence, words = doc.sentence, gap.candidate.gap

    def text_of(positions: range) -> str:
        return "".join(" " * _follows_pause(doc, word) + sentence.words[word] for word in positions)

    before = text_of(range(max(words - _SET_PHRASE_WORDS, 0), words))
    after = text_of(range(words, min(words + _SET_PHRASE_WORDS, len(sentence.words))))
    if gap.candidate.role != "object" and after.startswith(" "):  # it belongs with what follows the pause
        before, after = "", after[1:]
    return sentence.grammar.persons.is_in_set_phrase(before + after, len(before))
