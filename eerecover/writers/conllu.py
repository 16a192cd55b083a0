"""CoNLL-U with each empty element as an empty node, such as ``3.1``.

Empty nodes belong to UD's enhanced graph, which must reach every node, in every sentence of a file or in none. So a
word with no ``DEPS`` gets its basic dependency there, and an empty node is attached to the head of its phrase.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from eerecover.io.containers import CONSTITUENCY, NEW_DOCUMENT, RECOVERED, comment_parts
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.records import Antecedent, Empty, Speaker
from eerecover.syntax.grammar import Grammar
from eerecover.trees.empties import separate
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import parse_label
from eerecover.trees.node import EMPTY_TAG, Node, tokens_of

# What ``processor.py`` stores beside the tree. It would be out of date once the tree is recovered again.
EMPTIES = "empty_elements"
_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# UD's relation for a function tag. Any other empty element is a "dep", an unspecified dependent.
_RELATIONS = {"SBJ": "nsubj", "OBJ": "obj"}


class _Row(NamedTuple):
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


def format_conllu(record: Record, name: str, tree: Node, empties: Sequence[Empty], grammar: Grammar) -> str:
    """Return a sentence's lines. One that came in CoNLL-U keeps its own; any other gets ``name`` as its id."""
    lines = record.rows or list(_new_lines(record, name))
    comments = [line for line in lines if line[0] == "#" and comment_parts(line)[0] not in (RECOVERED, EMPTIES)]
    if record.starts_document and not any(comment_parts(line)[0] in NEW_DOCUMENT for line in comments):
        comments.insert(0, _comment("newdoc id", name))
    comments.append(_comment(RECOVERED, write_tree(tree)))
    rows = [_with_enhanced(_Row(*line.split("\t")[:10])) for line in lines if line[0] != "#"]
    words = [row for row in rows if row.id.isdecimal()]
    hosts = [found.host for found in list_empties(tree)]
    heads = {host: _head_of(words, *host) for host in set(hosts)}
    nodes = defaultdict[int, list[_Row]](list)
    for empty, host in zip(empties, hosts, strict=True):
        nodes[empty.gap].append(_empty_node(empty, heads[host], grammar))
    return "\n".join([*comments, *map("\t".join, _with_nodes(rows, nodes))]) + "\n\n"


def _comment(key: str, value: str) -> str:
    return f"# {key} = {_BREAKS.sub(' ', value)}"


def _field(text: str) -> str:
    """Return text as a field may hold it: with single spaces, and none at its ends."""
    return " ".join(text.split()) or "_"


def _form(word: str) -> str:
    """Return a word with its brackets as they were written, not as treebanks spell them."""
    for spelling, bracket in _BRACKETS.items():
        word = word.replace(spelling, bracket)
    return _field(word)


def _new_lines(record: Record, name: str) -> Iterator[str]:
    """Yield the lines for a bracketed tree. A sentence needs a word, so a failed parse gets a placeholder."""
    bare = record.tree and separate(record.tree)[0]
    leaves = tokens_of(bare) if bare else [Node("_", (), "_")]
    forms = [_form(leaf.word or "") for leaf in leaves]
    yield _comment("sent_id", name)
    if record.id:
        yield _comment("source_id", record.id)
    if record.speaker:
        yield _comment("speaker", record.speaker)
    yield _comment("text", " ".join(forms))
    if bare:
        yield _comment(CONSTITUENCY, write_tree(bare))
    for number, (form, leaf) in enumerate(zip(forms, leaves, strict=True), 1):
        yield "\t".join(_Row(str(number), form, xpos=_field(parse_label(leaf.label).category)))


def _with_enhanced(row: _Row) -> _Row:
    """Return the row with its basic dependency as its enhanced one, if it has only the first."""
    if row.deps == "_" and "_" not in (row.head, row.deprel):
        return row._replace(deps=f"{row.head}:{row.deprel}")
    return row


def _head_of(words: Sequence[_Row], start: int, end: int) -> str | None:
    """Return the id of the word that heads a phrase by the sentence's own dependencies, or None if it has none.

    Where they disagree with the tree, several words have their head outside. The one with most dependents inside wins.
    """
    phrase = [word for word in words[start:end] or words if word.deps != "_"]
    inside = {word.id for word in phrase}
    dependents = Counter(word.head for word in phrase)
    head = max(phrase, key=lambda w: (w.head not in inside, w.upos != "PUNCT", dependents[w.id]), default=None)
    return head.id if head else None


def _empty_node(empty: Empty, head: str | None, grammar: Grammar) -> _Row:
    """Return the row of an empty element, still without an id."""
    misc = {"Type": empty.type, "Label": empty.label, "Score": empty.score, "Pronoun": empty.pronoun}
    if isinstance(found := empty.antecedent, Antecedent):
        misc["Antecedent"] = f"{found.sentence}:{found.start}:{found.end}"
    elif isinstance(found, Speaker):
        misc["Speaker"] = found.speaker
    fields = "|".join(f"{key}={_plain(str(value))}" for key, value in misc.items() if value not in (None, ""))
    relation = next((_RELATIONS[tag] for tag in parse_label(empty.label).functions if tag in _RELATIONS), "dep")
    overt = empty.pronoun in grammar.overt_pronouns
    return _Row(
        id="",
        form=_field((empty.pronoun or "") if overt else empty.type),
        upos="PRON" if overt else "X",
        xpos=EMPTY_TAG,
        deps=f"{head}:{relation}" if head else "_",
        misc=_field(fields),
    )


def _plain(value: str) -> str:
    """Escape a value of ``MISC``, which parts its fields at "|" and their values at "="."""
    return value.replace("%", "%25").replace("|", "%7C").replace("=", "%3D")


def _with_nodes(rows: Sequence[_Row], nodes: dict[int, list[_Row]]) -> list[_Row]:
    """Return the rows with the new empty nodes of each gap. All are numbered afresh, and ``DEPS`` follows them."""
    # By the word that they follow. A range, such as 4-5, comes after the empty nodes before word 4.
    tokens, given, gap = defaultdict[int, list[_Row]](list), defaultdict[int, list[_Row]](list), 0
    for row in rows:
        if "." in row.id:
            given[gap].append(row)
        else:
            tokens[gap + 1].append(row)
            if row.id.isdecimal():
                gap += 1
    heads = {head for row in rows for head, _ in row.edges}
    merged, new_ids = [], {}
    for position in range(gap + 2):
        merged += tokens[position]
        for number, node in enumerate(_merge_nodes(given[position], nodes.get(position, []), heads), 1):
            identifier = f"{position}.{number}"
            if node.id not in ("", identifier):
                new_ids[node.id] = identifier
            merged.append(node._replace(id=identifier))
    return [_with_new_heads(row, new_ids) for row in merged]


def _merge_nodes(given: Sequence[_Row], found: Sequence[_Row], heads: set[str]) -> list[_Row]:
    """Return the empty nodes of one gap: the input's own, then those that were found.

    An earlier run's node gives way to one of its type. If there is none, it stays only if something depends on it.
    """
    others, nodes = list(given), []
    for node in found:
        earlier = next((row for row in others if _element_type(row) == _element_type(node)), None)
        if earlier:
            others.remove(earlier)
        nodes.append(_succeed(earlier, node) if earlier else node)
    return [row for row in others if _element_type(row) is None or row.id in heads] + nodes


def _element_type(row: _Row) -> str | None:
    """Return the type of an empty node that eerecover wrote, and None for any other."""
    return row.attribute("Type") if row.xpos == EMPTY_TAG else None


def _succeed(earlier: _Row, node: _Row) -> _Row:
    """Return the node with the id and ``DEPS`` of the one that it replaces, and its score if none was computed."""
    score = earlier.attribute("Score") or "1.0"
    misc = "|".join(f"Score={score}" if field == "Score=1.0" else field for field in node.misc.split("|"))
    return node._replace(id=earlier.id, deps=node.deps if earlier.deps == "_" else earlier.deps, misc=misc)


def _with_new_heads(row: _Row, new_ids: dict[str, str]) -> _Row:
    """Return the row with the renumbered nodes in its ``DEPS``, which is sorted by head."""
    if not any(head in new_ids for head, _ in row.edges):
        return row
    edges = [(new_ids.get(head, head), relation) for head, relation in row.edges]
    edges.sort(key=lambda edge: [int(number) for number in re.findall("[0-9]{1,9}", edge[0])])
    return row._replace(deps="|".join(map(":".join, edges)))
