"""Restoring the dropped pronouns of files of plain text, a line at a time."""

import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import IO

from eerecover.errors import InputError
from eerecover.io.lines import MAX_LINE, TextFile, split_speaker
from eerecover.jobs.reporting import Reporter
from eerecover.pronouns.restoration import Request, marked_request, with_pronouns
from eerecover.records import Restored
from eerecover.recoverer import Recoverer
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.trees.labels import DROPPED_PRONOUN


@dataclass(frozen=True)
class TextJob:
    """How the lines of a text are read and written."""

    given: bool  # the positions are marked *pro*
    speakers: bool  # each line is a name, a tab and the text
    min_score: float
    as_json: bool
    line_buffered: bool


@dataclass
class TextSummary:
    """The counts of one file of text."""

    lines: int = 0  # that are not blank
    foreign_lines: int = 0
    pronouns: int = 0  # that the output shows


def restore_file(
    recoverer: Recoverer, file: TextFile, job: TextJob, stream: IO[str], reporter: Reporter
) -> TextSummary:
    """Write each line of the file with its dropped pronouns, and return the counts."""
    grammar = recoverer.model.grammar
    summary = TextSummary()
    results = recoverer.restore_requests(_read_requests(file, job, reporter), job.min_score, job.line_buffered)
    for number, (request, restored) in enumerate(reporter.progress(results, file.name, "lines"), 1):
        if not job.as_json:
            stream.write(_as_text(request, restored, grammar, f"{file.name}:{number}") + "\n")
            summary.pronouns += sum(found.pronoun in grammar.overt_pronouns for found in restored.pronouns)
        elif not request.is_blank():
            stream.write(_as_json(request, restored) + "\n")
            summary.pronouns += len(restored.pronouns)
        if not request.is_blank():
            summary.lines += 1
            if is_foreign(request.text.split(), grammar):
                summary.foreign_lines += 1
        if job.line_buffered:
            stream.flush()
    if file.encoding_warning:
        reporter.warn(file.encoding_warning)
    if summary.foreign_lines > summary.lines / 2:
        reporter.warn(f"{file.name}: {FOREIGN_ADVICE}")
    return summary


def _read_requests(file: TextFile, job: TextJob, reporter: Reporter) -> Iterator[Request]:
    has_warned = False
    for number, line in file.lines():
        speaker, line = split_speaker(line, f"{file.name}:{number}") if job.speakers else (None, line)
        if job.given:
            yield marked_request(line, speaker)
            continue
        if DROPPED_PRONOUN in line and not has_warned:
            reporter.warn(f"{file.name}:{number}: *pro* is read as text; add --given to type such positions")
            has_warned = True
        yield Request(line, speaker)


def _as_text(request: Request, restored: Restored, grammar: Grammar, place: str) -> str:
    line = with_pronouns(restored, grammar)
    if request.speaker is not None:
        line = f"{request.speaker}\t{line}"
    if len(line) > MAX_LINE:
        raise InputError(
            f"{place}: with its pronouns the line has over {MAX_LINE:,} characters, too many to read back; "
            "put each sentence or paragraph on a line of its own"
        )
    return line


def _as_json(request: Request, restored: Restored) -> str:
    pronouns = [
        {key: value for key, value in asdict(found).items() if value is not False} for found in restored.pronouns
    ]
    speaker = {} if request.speaker is None else {"speaker": request.speaker}
    return json.dumps({**speaker, "text": restored.text, "pronouns": pronouns}, ensure_ascii=False)
