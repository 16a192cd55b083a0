"""The user's choices for a run of recovery."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from eerecover.pronouns.styles import PRONOUN_STYLES
from eerecover.trees.labels import MOVED, OPERATOR, TRACE, TYPES


def parse_types(names: str | Iterable[str], known: Sequence[str] = TYPES) -> frozenset[str]:
    """Leaves from names such as ``pro,T`` or ``["*pro*"]``. An operator and its trace are nothing without each other.

    >>> sorted(parse_types("star, OP"))
    ['*', '*OP*', '*T*']
    """
    if isinstance(names, str):
        names = names.replace(",", " ").replace("，", " ").split()
    types, short = set(), {"star" if leaf == MOVED else leaf.strip("*"): leaf for leaf in known}
    for name in names:
        if name not in known and name not in short:
            raise ValueError(f"{name!r} is not a type of empty element; choose from {', '.join(short)}")
        types.add(short.get(name, name))
    if not types:
        raise ValueError(f"no type of empty element is named; choose from {', '.join(short)}")
    return frozenset(types | {TRACE, OPERATOR} if types & {TRACE, OPERATOR} else types)


@dataclass(frozen=True)
class Options:
    """``types`` holds leaves, and None allows all."""

    pronoun_style: str = "tag"
    types: frozenset[str] | None = None
    min_score: float = 0.0
    redo: bool = False
    resolve: bool = False

    def __post_init__(self) -> None:
        if self.pronoun_style not in PRONOUN_STYLES:
            raise ValueError(f"pronoun_style is {self.pronoun_style!r}; choose from {', '.join(PRONOUN_STYLES)}")
        if not 0 <= self.min_score <= 1:
            raise ValueError(f"the least score is {self.min_score}; give a probability from 0 to 1")
