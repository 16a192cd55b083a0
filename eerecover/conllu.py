"""CoNLL-U with each empty element as an empty node, such as ``3.1``."""

import re
from collections.abc import Iterator, Sequence

from eerecover.analysis import Antecedent, Empty, Speaker
from eerecover.syntax.grammar import Grammar
from eerecover.trees.containers import CONSTITUENCY, NEW_DOCUMENT, RECOVERED, comment_parts
from eerecover.trees.empties import separate
from eerecover.trees.labels import parse_label
from eerecover.trees.node import EMPTY_TAG, Node, tokens_of
from eerecover.trees.reader import Record
from eerecover.trees.writer import write_tree

# What ``processor.py`` stores beside the tree. It would be out of date once the tree is recovered again.
EMPTIES = "empty_elements"
_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")


def format_conllu(record: Record, name: str, tree: Node, empties: Sequence[Empty], grammar: Grammar) -> str:
    """A sentence that came in CoNLL-U keeps its lines, but for an earlier run's. Any other gets ``name``."""
    rows = record.rows or list(_new_rows(record, name))
    comments = [row for row in rows if row[0] == "#" and comment_parts(row)[0] not in (RECOVERED, EMPTIES)]
    if record.starts_document and not any(comment_parts(row)[0] in NEW_DOCUMENT for row in comments):
        comments.insert(0, _comment("newdoc id", name))
    # By the word that they follow. A range, such as 4-5, comes after the empty nodes before word 4.
    slots: dict[int, list[str]] = {0: []}
    ranges: list[str] = []
    last, taken = 0, {0: 0}
    for row in (row for row in rows if row[0] != "#"):
        identifier = row.partition("\t")[0]
        if "." in identifier:
            if row.split("\t")[4] != EMPTY_TAG:
                slots[last].append(row)
                taken[last] = int(identifier.partition(".")[2])
        elif "-" in identifier:
            ranges.append(row)
        else:
            last += 1
            slots[last], taken[last], ranges = [*ranges, row], 0, []
    for empty in empties:
        taken[empty.gap] += 1
        slots[empty.gap].append(_empty_row(f"{empty.gap}.{taken[empty.gap]}", empty, grammar))
    lines = [*comments, _comment(RECOVERED, write_tree(tree)), *(row for slot in slots.values() for row in slot)]
    return "\n".join(lines) + "\n\n"


def _comment(key: str, value: str) -> str:
    return f"# {key} = {_BREAKS.sub(' ', value)}"


def _row(*fields: str) -> str:
    return "\t".join(_BREAKS.sub(" ", field) or "_" for field in fields)


def _new_rows(record: Record, name: str) -> Iterator[str]:
    """A sentence needs a word, so a failed parse gets a placeholder."""
    bare = record.tree and separate(record.tree)[0]
    leaves = tokens_of(bare) if bare else [Node("_", (), "_")]
    yield _comment("sent_id", name)
    if record.id:
        yield _comment("source_id", record.id)
    if record.speaker:
        yield _comment("speaker", record.speaker)
    yield _comment("text", " ".join(leaf.word or "" for leaf in leaves))
    if bare:
        yield _comment(CONSTITUENCY, write_tree(bare))
    for number, leaf in enumerate(leaves, 1):
        yield _row(str(number), leaf.word or "", "", "", parse_label(leaf.label).category, *[""] * 5)


def _empty_row(identifier: str, empty: Empty, grammar: Grammar) -> str:
    misc = {"Type": empty.type, "Label": empty.label, "Score": empty.score, "Pronoun": empty.pronoun}
    if isinstance(found := empty.antecedent, Antecedent):
        misc["Antecedent"] = f"{found.sentence}:{found.start}:{found.end}"
    elif isinstance(found, Speaker):
        misc["Speaker"] = found.speaker
    fields = "|".join(f"{key}={_plain(str(value))}" for key, value in misc.items() if value not in (None, ""))
    overt = empty.pronoun in grammar.overt_pronouns
    form = (empty.pronoun or "") if overt else empty.type
    return _row(identifier, form, "", "PRON" if overt else "X", EMPTY_TAG, *[""] * 4, fields)


def _plain(value: str) -> str:
    """MISC parts its fields at "|" and their values at "="."""
    return value.replace("%", "%25").replace("|", "%7C").replace("=", "%3D")
