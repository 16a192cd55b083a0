"""Where the data that ships with the package lies."""

from pathlib import Path

_PACKAGE = Path(__file__).parent
DEFAULT_MODEL = _PACKAGE / "models" / "default.npz"
FAST_MODEL = _PACKAGE / "models" / "fast.npz"
TEACHER_MODEL = _PACKAGE / "models" / "teacher.npz"  # BERT's adapters and heads, as the encoder
BERT_MODEL = _PACKAGE / "models" / "bert.npz"  # and those for pronouns
SHIPPED_MODELS = {"default": [DEFAULT_MODEL], "fast": [FAST_MODEL], "bert": [DEFAULT_MODEL, TEACHER_MODEL, BERT_MODEL]}


def data_dir(name: str) -> Path:
    """Return the folder ``grammars`` or ``treebank``: inside an installed package, or beside it in a checkout."""
    inside = _PACKAGE / name
    return inside if inside.is_dir() else _PACKAGE.parent / name
