"""Restoring the dropped pronouns of files of plain text and subtitles."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import IO

from eerecover.errors import InputError
from eerecover.io.lines import MAX_LINE, TextFile
from eerecover.io.spoken import SpokenLine, SpokenText
from eerecover.io.subtitles import Insertion
from eerecover.jobs.reporting import Reporter
from eerecover.pronouns.requests import Request, Wanted, marked_request
from eerecover.records import Restored
from eerecover.recoverer import Recoverer
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.trees.labels import DROPPED_PRONOUN


@dataclass(frozen=True)
class TextJob:
    """How the lines of a text are read and written."""

    given: bool  # the positions are marked *pro*
    speakers: bool  # each line opens with a name
    wanted: Wanted
    is_one_of_many: bool  # other files go to the same output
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
    summary = TextSummary()
    spoken = SpokenText(file.lines(), file.name, job.speakers, job.line_buffered)
    insertions: list[Insertion] = []  # into subtitles, which are written whole
    for line, request, restored in reporter.progress(
        _restored_lines(recoverer, spoken, job, file.name, reporter), file.name, "lines"
    ):
        if job.as_json:
            stream.write("" if request.is_blank() else _as_json(line, restored) + "\n")
        elif line.places:
            insertions += _insertions(line, request, restored)
        else:
            stream.write(_as_text(line, restored, file.name) + "\n")
        summary.pronouns += sum(job.as_json or bool(str(found)) for found in restored.pronouns)
        if not request.is_blank():
            summary.lines += 1
            summary.foreign_lines += is_foreign(request.text.split(), recoverer.model.grammar)
        if job.line_buffered:
            stream.flush()
    if spoken.subtitles and not job.as_json:
        stream.write(spoken.subtitles.with_insertions(insertions))
    is_mostly_foreign = summary.foreign_lines > summary.lines / 2 or (spoken.subtitles and not summary.lines)
    for warning in (file.encoding_warning, spoken.warning(), is_mostly_foreign and f"{file.name}: {FOREIGN_ADVICE}"):
        if warning:
            reporter.warn(warning)
    return summary


def _restored_lines(
    recoverer: Recoverer, spoken: SpokenText, job: TextJob, name: str, reporter: Reporter
) -> Iterator[tuple[SpokenLine, Request, Restored]]:
    waiting: deque[SpokenLine] = deque()  # that have been read, and not yet answered

    def requests() -> Iterator[Request]:
        has_warned = False
        for line in spoken:
            if spoken.subtitles and job.is_one_of_many and not job.as_json:
                raise InputError(f"{name}: subtitles cannot share one output with other files; run each file apart")
            if not job.given and DROPPED_PRONOUN in line.text and not has_warned:
                reporter.warn(f"{name}:{line.number}: *pro* is read as text; add --given to type such positions")
                has_warned = True
            waiting.append(line)
            yield (marked_request if job.given else Request)(line.text, line.speaker)._replace(line=line.number)

    for request, restored in recoverer.restore_requests(requests(), job.wanted, job.line_buffered):
        yield waiting.popleft(), request, restored


def _insertions(line: SpokenLine, request: Request, restored: Restored) -> list[Insertion]:
    """Return what changes in one cue: its pronouns go in, and any ``*pro*`` that marked one goes out."""
    places = list(line.places)
    changes = []
    for offset in request.given or ():
        changes += [Insertion(place, "", replaces=1) for place in places[offset : offset + len(DROPPED_PRONOUN)]]
        del places[offset : offset + len(DROPPED_PRONOUN)]
    places.append(places[-1] + 1 if places else line.places[0])
    return [Insertion(places[found.offset], str(found)) for found in restored.pronouns] + changes


def _as_text(line: SpokenLine, restored: Restored, name: str) -> str:
    text = f"{line.prefix}{restored}"
    if len(text) > MAX_LINE:
        raise InputError(
            f"{name}:{line.number}: with its pronouns the line has over {MAX_LINE:,} characters, too many to read "
            "back; put each sentence or paragraph on a line of its own"
        )
    return text


def _as_json(line: SpokenLine, restored: Restored) -> str:
    pronouns = [
        {key: value for key, value in asdict(found).items() if value is not False and value is not None}
        for found in restored.pronouns
    ]
    number = {"line": line.number} if line.places else {}
    speaker = {} if line.speaker is None else {"speaker": line.speaker}
    return json.dumps({**number, **speaker, "text": restored.text, "pronouns": pronouns}, ensure_ascii=False)
