"""Where the data that ships with the package lies."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DEFAULT_MODEL = _PACKAGE / "models" / "default.npz"
BERT_MODEL = _PACKAGE / "models" / "bert.npz"


def data_dir(name: str) -> Path:
    """Return the folder ``grammars`` or ``treebank``: inside an installed package, or beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name
