"""The options of recovery, declared once. The Python API, the command and the stanza processor derive theirs here."""

from collections.abc import Iterable, Sequence
from typing import Annotated, NamedTuple, TypedDict, cast, get_type_hints

from eerecover.trees.labels import MOVED, OPERATOR, TRACE, TYPES

PRONOUN_STYLES = ("tag", "word", "none")


class Option(NamedTuple):
    """An option's default value, and its line in ``--help``."""

    default: object
    help: str
    choices: tuple[str, ...] | None = None


class Options(TypedDict, total=False):
    """The keyword arguments of ``recover``. The command spells ``min_score`` as ``--min-score``."""

    pronoun_style: Annotated[str, Option("tag", "*pro*:我 (default), (PN 我) or *pro*", PRONOUN_STYLES)]
    types: Annotated[
        str | Iterable[str] | None, Option(None, "insert only these, such as pro,PRO (also T, OP, RNR, star)")
    ]
    min_score: Annotated[float, Option(0.0, "leave out elements less probable than P")]
    mend: Annotated[bool, Option(False, "change the parser's brackets where the text speaks against them")]
    redo: Annotated[bool, Option(False, "remove the input's empty elements first")]
    resolve: Annotated[bool, Option(False, "give each anaphoric *pro* its antecedent")]


OPTIONS: dict[str, Option] = {
    name: hint.__metadata__[0] for name, hint in get_type_hints(Options, include_extras=True).items()
}


def complete_options(given: Options, known_types: Sequence[str] = TYPES) -> Options:
    """Return the options checked, with a value for each one, and with ``types`` as a sorted tuple of leaves.

    >>> complete_options({"types": "pro"})["types"], complete_options({})["pronoun_style"]
    (('*pro*',), 'tag')
    """
    for name, value in given.items():
        if name not in OPTIONS:
            raise TypeError(f"{name!r} is no option; choose from {', '.join(OPTIONS)}")
        choices = OPTIONS[name].choices
        if choices and value not in choices:
            raise ValueError(f"{name} is {value!r}; choose from {', '.join(choices)}")
    options = cast(Options, {name: given.get(name, option.default) for name, option in OPTIONS.items()})
    check_min_score(options["min_score"])
    if options["types"] is not None:
        options["types"] = tuple(sorted(parse_types(options["types"], known_types)))
    return options


def check_min_score(score: float) -> float:
    """Return the score if it is a probability, and raise ``ValueError`` if not."""
    if not 0 <= score <= 1:
        raise ValueError(f"the minimum score is {score}; give a probability from 0 to 1")
    return score


def parse_types(names: str | Iterable[str], known: Sequence[str] = TYPES) -> frozenset[str]:
    """Return the leaves for names such as ``pro,T`` or ``["*pro*"]``. An operator and its trace bring each other.

    >>> sorted(parse_types("star, OP"))
    ['*', '*OP*', '*T*']
    """
    if isinstance(names, str):
        names = names.replace(",", " ").replace("，", " ").split()
    leaf_by_name = {"star" if leaf == MOVED else leaf.strip("*"): leaf for leaf in known}
    types = set()
    for name in names:
        if name not in known and name not in leaf_by_name:
            raise ValueError(f"{name!r} is not a type of empty element; choose from {', '.join(leaf_by_name)}")
        types.add(leaf_by_name.get(name, name))
    if not types:
        raise ValueError(f"no type of empty element is named; choose from {', '.join(leaf_by_name)}")
    if TRACE in types or OPERATOR in types:
        types |= {TRACE, OPERATOR}.intersection(known)
    return frozenset(types)
