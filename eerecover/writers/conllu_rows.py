"""The rows of a CoNLL-U sentence, and how new empty nodes are merged into them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from eerecover.trees.node import EMPTY_TAG


class ConlluRow(NamedTuple):
    """The line of a word, a multiword token or an empty node."""

    id: str
    form: str
    lemma: str = "_"
    upos: str = "_"
    xpos: str = "_"
    feats: str = "_"
    head: str = "_"
    deprel: str = "_"
    deps: str = "_"
    misc: str = "_"

    @property
    def edges(self) -> list[tuple[str, str]]:
        """Return each head in ``DEPS``, with its relation."""
        return [edge.partition(":")[::2] for edge in self.deps.split("|")]

    def attribute(self, name: str) -> str | None:
        """Return a value of ``MISC``."""
        return dict(field.partition("=")[::2] for field in self.misc.split("|")).get(name)


def with_empty_nodes(rows: Sequence[ConlluRow], nodes: dict[int, list[ConlluRow]]) -> list[ConlluRow]:
    """Return the rows with the new empty nodes of each gap. All are numbered afresh, and ``DEPS`` follows them."""
    # Both are by the gap before them. So a range, such as 4-5, comes after the empty nodes before word 4.
    tokens: dict[int, list[ConlluRow]] = defaultdict(list)
    given: dict[int, list[ConlluRow]] = defaultdict(list)
    gap = 0
    for row in rows:
        if "." in row.id:
            given[gap].append(row)
        else:
            tokens[gap].append(row)
            if row.id.isdecimal():
                gap += 1
    heads = {head for row in rows for head, _ in row.edges}
    merged = []
    new_ids = {}
    for position in range(gap + 1):
        for number, node in enumerate(_merge_nodes(given[position], nodes.get(position, []), heads), 1):
            identifier = f"{position}.{number}"
            if node.id not in ("", identifier):
                new_ids[node.id] = identifier
            merged.append(node._replace(id=identifier))
        merged += tokens[position]
    return [_with_new_heads(row, new_ids) for row in merged]


def _merge_nodes(given: Sequence[ConlluRow], found: Sequence[ConlluRow], heads: set[str]) -> list[ConlluRow]:
    """Return the empty nodes of one gap: the input's own, then those that were found.

    An earlier run's node gives way to one of its type. If there is none, it stays only if something depends on it.
    """
    others = list(given)
    nodes = []
    for node in found:
        earlier = next((row for row in others if _element_type(row) == _element_type(node)), None)
        if earlier:
            others.remove(earlier)
            node = _in_place_of(earlier, node)
        nodes.append(node)
    return [row for row in others if _element_type(row) is None or row.id in heads] + nodes


def _element_type(row: ConlluRow) -> str | None:
    """Return the type of an empty node that eerecover wrote, and None for any other."""
    return row.attribute("Type") if row.xpos == EMPTY_TAG else None


def _in_place_of(earlier: ConlluRow, node: ConlluRow) -> ConlluRow:
    """Return the node with the id and ``DEPS`` of the one that it replaces, and its score if none was computed."""
    score = earlier.attribute("Score") or "1.0"
    misc = "|".join(f"Score={score}" if field == "Score=1.0" else field for field in node.misc.split("|"))
    return node._replace(id=earlier.id, deps=node.deps if earlier.deps == "_" else earlier.deps, misc=misc)


def _with_new_heads(row: ConlluRow, new_ids: dict[str, str]) -> ConlluRow:
    """Return the row with the renumbered nodes in its ``DEPS``, which is sorted by head."""
    if not any(head in new_ids for head, _ in row.edges):
        return row
    edges = [(new_ids.get(head, head), relation) for head, relation in row.edges]
    edges.sort(key=lambda edge: [int(number) for number in re.findall("[0-9]{1,9}", edge[0])])
    return row._replace(deps="|".join(map(":".join, edges)))
