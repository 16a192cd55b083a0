"""Scoring the output of ``eerecover pronouns`` against text with inline labels."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import zip_longest
from typing import Any, NamedTuple

import msgspec

from eerecover._version import __version__
from eerecover.errors import InputError
from eerecover.evaluation.scores import Counts
from eerecover.io.lines import TextFile
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.text.inline import DOCUMENT_MARK, read_turn
from eerecover.text.marks import MarkedLine
from eerecover.text.turns import Mark

_QUOTED_CHARACTERS = 8  # on each side of an error


class ScoredLine(NamedTuple):
    """A line without its white space, and the offset and class of each overt pronoun in it."""

    place: str
    text: str
    pronouns: list[tuple[int, str]]


class _RestoredRow(msgspec.Struct):
    """A line of ``pronouns --format jsonl``."""

    text: str
    pronouns: list["_RestoredPronoun"]
    speaker: str | None = None


class _RestoredPronoun(msgspec.Struct):
    offset: int
    pronoun: str


class TextReport:
    """One system's scores, added up line by line."""

    def __init__(self) -> None:
        self.metrics = {"position": Counts(), "pronouns": Counts()}
        self._lines = 0

    def add(self, gold: ScoredLine, test: ScoredLine) -> list[tuple[str, str]]:
        """Score one line, and return the cause and the wording of each error."""
        self._lines += 1
        self.metrics["position"].add((offset for offset, _ in gold.pronouns), (offset for offset, _ in test.pronouns))
        self.metrics["pronouns"].add(gold.pronouns, test.pronouns)
        offsets = sorted({offset for offset, _ in {*gold.pronouns} ^ {*test.pronouns}})
        return [_tell(gold, test, offset) for offset in offsets]

    def as_dict(self) -> dict[str, Any]:
        """Return the report as ``score --json`` has it."""
        result: dict[str, Any] = {
            name: {**counts.as_dict(), "signature": f"match:{name}|lines:{self._lines}|version:{__version__}"}
            for name, counts in self.metrics.items()
        }
        if compared := self.metrics["position"].right:
            accuracy = round(100 * self.metrics["pronouns"].right / compared, 2)
            result["pronouns"] |= {"accuracy": accuracy, "compared": compared}
        return result | {"lines": self._lines}


def _tell(gold: ScoredLine, test: ScoredLine, offset: int) -> tuple[str, str]:
    before = gold.text[max(offset - _QUOTED_CHARACTERS, 0) : offset]
    after = gold.text[offset : offset + _QUOTED_CHARACTERS]
    wanted, found = ("".join(f"[{name}]" for at, name in side.pronouns if at == offset) for side in (gold, test))
    if wanted and found:
        return "wrong pronoun", f"gold has {before}{wanted}{after}, test has {found}"
    return ("missing", f"gold has {before}{wanted}{after}") if wanted else ("extra", f"test has {before}{found}{after}")


class LineAligner:
    """Reads labelled text and the outputs for it side by side."""

    def __init__(self, grammar: Grammar, lexicon: Lexicon) -> None:
        self._grammar = grammar
        self._lexicon = lexicon

    def aligned(self, gold: Sequence[TextFile], systems: Sequence[Sequence[TextFile]]) -> Iterator[list[ScoredLine]]:
        """Yield each gold line that has text, followed by each system's."""
        sides = [self._lines(files) for files in (gold, *systems)]
        for lines in zip_longest(*sides):
            if None in lines:
                line, _ = next(filter(None, lines))
                raise InputError(f"{line.place}: this line has no partner; each side needs the same lines in order")
            (wanted, _), *found = lines
            yield [wanted, *(_as_line_of(wanted, line, has_speaker) for line, has_speaker in found)]

    def _lines(self, files: Sequence[TextFile]) -> Iterator[tuple[ScoredLine, bool]]:
        """Yield each line that has text, and whether a speaker's name has been taken off it."""
        for file in files:
            for number, line in file.lines():
                text, marks, has_speaker = self._read(line)
                pronouns = [
                    (len("".join(text[: mark.offset].split())), mark.pronoun)
                    for mark in marks
                    if mark.pronoun in self._grammar.overt_pronouns
                ]
                if text.strip() not in ("", DOCUMENT_MARK):
                    yield ScoredLine(f"{file.name}:{number}", "".join(text.split()), pronouns), has_speaker

    def _read(self, line: str) -> tuple[str, Sequence[Mark], bool]:
        """Return the text and pronouns of a line in any of the three forms: JSON, inline labels, square brackets."""
        try:
            row = self._row_decoder.decode(line)
        except msgspec.DecodeError:
            turn = read_turn(line, self._grammar, self._lexicon)
            marked = MarkedLine(turn.text, self._grammar, self._lexicon)
            labels = [mark._replace(offset=marked.in_text(mark.offset)) for mark in turn.marks]
            return marked.text, [*labels, *map(Mark, marked.marks, marked.pronouns)], False
        return row.text, [Mark(found.offset, found.pronoun) for found in row.pronouns], row.speaker is not None

    @cached_property
    def _row_decoder(self) -> msgspec.json.Decoder[_RestoredRow]:
        return msgspec.json.Decoder(_RestoredRow)


def _as_line_of(gold: ScoredLine, test: ScoredLine, has_speaker: bool) -> ScoredLine:
    """Return a system's line with the offsets of the gold one, which may open with the speaker's name."""
    if not (gold.text.endswith(test.text) if has_speaker else gold.text == test.text):
        raise InputError(
            f"{test.place}: this is not the text of {gold.place}; "
            "give pronouns the labelled text as eerecover strip --labels writes it"
        )
    shift = len(gold.text) - len(test.text)
    return ScoredLine(test.place, gold.text, [(offset + shift, name) for offset, name in test.pronouns])
