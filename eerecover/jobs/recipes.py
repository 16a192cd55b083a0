"""An output's recipe: a digest of all that it depends on, by which ``--skip-finished`` tells that it is up to date."""

from collections.abc import Sequence
from pathlib import Path

from eerecover._version import __version__
from eerecover.io.files import SPEAKER_SIDECARS, TreeFile, visible_files
from eerecover.io.output import is_stream
from eerecover.io.receipts import digest, file_digest, read_receipt
from eerecover.jobs.guard import identity
from eerecover.jobs.recovery import RecoveryTask
from eerecover.resources import SHIPPED_MODELS


def model_files(model: str, encoder: str | None = None) -> list[Path]:
    """Return the files that ``--model`` and ``--encoder`` stand for."""
    files = SHIPPED_MODELS.get(model, [Path(model)])
    if encoder and Path(encoder).is_dir():
        return files + [encoder / path for path in visible_files(Path(encoder))]
    return files


def settings_digest(task: RecoveryTask) -> str:
    """Return a digest of the task's options and format, and of the bytes of its model."""
    files = [file_digest(path) for path in model_files(task.model.name, task.model.encoder) if path.is_file()]
    return digest(task.options, task.format, task.prose, task.model.encoder, files)


def recipe_of(files: Sequence[TreeFile], settings: str) -> str:
    """Return a digest of all that the output of these files depends on, or "" if one cannot be read twice.

    ``settings`` stands for the model and the options. Call it before the files are read.
    """
    parts: list[object] = [__version__, settings]
    for file in files:
        if file.path is None or identity(file.path) is None:
            return ""
        paths = [file.path, *map(file.beside, SPEAKER_SIDECARS)]
        try:
            contents = [file_digest(path) if path else None for path in paths]
        except OSError:  # reading it in earnest will report this
            return ""
        parts += [file.name, str(file.relative), file.encoding, contents]
    return digest(*parts)


def is_finished(target: Path | None, recipe: str) -> bool:
    """Return whether the target is still what a run with this recipe wrote."""
    if target is None or not recipe or is_stream(target):
        return False
    receipt = read_receipt(target)
    return receipt is not None and receipt.recipe == recipe
