"""Restoring the dropped pronouns of files of plain text and subtitles."""

import json
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import IO, TYPE_CHECKING

from eerecover.errors import InputError
from eerecover.io.batching import PrecedingBatches
from eerecover.io.lines import MAX_LINE, TextFile
from eerecover.io.spoken import SpokenLine, SpokenText
from eerecover.io.subtitles import Insertion
from eerecover.jobs.recovery import ModelReference, recoverer_of
from eerecover.jobs.reporting import Reporter
from eerecover.pronouns.requests import Request, Wanted, marked_request
from eerecover.pronouns.restorer import BatchPronouns, LinePart, document_starts
from eerecover.records import Restored
from eerecover.syntax.language import FOREIGN_ADVICE, is_foreign
from eerecover.trees.labels import DROPPED_PRONOUN

if TYPE_CHECKING:
    from eerecover.parallel.workers import WorkerPool

_Answer = tuple[SpokenLine, Request, Restored]


@dataclass(frozen=True)
class TextJob:
    """How the lines of a text are read and written."""

    model: ModelReference
    given: bool  # the positions are marked *pro*
    speakers: bool  # each line opens with a name
    wanted: Wanted
    as_json: bool
    line_buffered: bool


@dataclass
class TextSummary:
    """The counts of one file of text."""

    lines: int = 0  # that are not blank
    foreign_lines: int = 0
    pronouns: int = 0  # that the output shows


def restore_files(
    files: Sequence[TextFile], job: TextJob, stream: IO[str], reporter: Reporter, pool: "WorkerPool | None" = None
) -> list[TextSummary]:
    """Write each line of the files with its dropped pronouns, and return the counts of each file.

    The files are one stream to the model, so that workers can share many short ones.
    """
    texts = [(file, SpokenText(file.lines(), file.name, job.speakers, job.line_buffered)) for file in files]
    waiting: deque[SpokenLine | None] = deque()  # the lines that are read and not yet answered; None ends a file

    def requests() -> Iterator[Request]:
        for file, spoken in texts:
            for line in _checked_lines(spoken, file.name, job, reporter, shares_output=len(files) > 1):
                waiting.append(line)
                yield (marked_request if job.given else Request)(line.text, line.speaker)._replace(line=line.number)
            waiting.append(None)
            yield Request("")

    restorer = recoverer_of(job.model).restorer(job.wanted)
    answers = restorer.restore(requests(), job.line_buffered, partial(_in_workers, job, pool) if pool else None)

    def next_file() -> Iterator[_Answer]:
        for request, restored in answers:
            if (line := waiting.popleft()) is None:
                return
            yield line, request, restored

    return [_write_file(file, spoken, next_file(), job, stream, reporter) for file, spoken in texts]


def _in_workers(job: TextJob, pool: "WorkerPool", batches: Iterable[list[LinePart]]) -> Iterator[BatchPronouns]:
    from eerecover.parallel.workers import in_pool  # slow to import

    return in_pool(partial(_find_in_worker, job), batches, document_starts, pool)


def _find_in_worker(
    job: TextJob, batches: Iterable[list[LinePart]], preceding: PrecedingBatches | None
) -> Iterator[BatchPronouns]:
    return recoverer_of(job.model).restorer(job.wanted).find(batches, preceding)


def _checked_lines(
    spoken: SpokenText, name: str, job: TextJob, reporter: Reporter, shares_output: bool
) -> Iterator[SpokenLine]:
    has_warned = False
    for line in spoken:
        if spoken.subtitles and shares_output and not job.as_json:
            raise InputError(f"{name}: subtitles cannot share one output with other files; run each file apart")
        if not job.given and DROPPED_PRONOUN in line.text and not has_warned:
            reporter.warn(f"{name}:{line.number}: *pro* is read as text; add --given to type such positions")
            has_warned = True
        yield line


def _write_file(
    file: TextFile, spoken: SpokenText, answers: Iterable[_Answer], job: TextJob, stream: IO[str], reporter: Reporter
) -> TextSummary:
    summary, grammar = TextSummary(), recoverer_of(job.model).model.grammar
    insertions: list[Insertion] = []  # into subtitles, which are written whole
    for line, request, restored in reporter.progress(answers, file.name, "lines"):
        if job.as_json:
            stream.write("" if request.is_blank() else _as_json(line, restored) + "\n")
        elif line.places:
            insertions += _insertions(line, request, restored)
        else:
            stream.write(_as_text(line, restored, file.name) + "\n")
        summary.pronouns += sum(job.as_json or bool(str(found)) for found in restored.pronouns)
        if not request.is_blank():
            summary.lines += 1
            summary.foreign_lines += is_foreign(request.text.split(), grammar)
        if job.line_buffered:
            stream.flush()
    if spoken.subtitles and not job.as_json:
        stream.write(spoken.subtitles.with_insertions(insertions))
    is_mostly_foreign = summary.foreign_lines > summary.lines / 2 or (spoken.subtitles and not summary.lines)
    for warning in (file.encoding_warning, spoken.warning(), is_mostly_foreign and f"{file.name}: {FOREIGN_ADVICE}"):
        if warning:
            reporter.warn(warning)
    return summary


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
