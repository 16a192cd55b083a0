"""CoNLL-U with each empty element as an empty node, such as ``3.1``.

Empty nodes belong to UD's enhanced graph, which must reach every node, in every sentence of a file or in none. So a
word with no ``DEPS`` gets its basic dependency there, and an empty node is attached to the head of its phrase.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from eerecover.io.containers.conllu import CONSTITUENCY, NEW_DOCUMENT, RECOVERED, comment_parts
from eerecover.io.reader import Record
from eerecover.io.writer import write_tree
from eerecover.records import Antecedent, Empty, Speaker
from eerecover.syntax.grammar import Grammar
from eerecover.trees.empties import separate
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import parse_label
from eerecover.trees.node import EMPTY_TAG, Node, tokens_of
from eerecover.writers.conllu_rows import ConlluRow, with_empty_nodes

# What ``processor.py`` stores beside the tree. It would be out of date once the tree is recovered again.
EMPTIES = "empty_elements"
_BREAKS = re.compile(r"[\t\n\r\x0b\x0c\x1c-\x1e\x85\u2028\u2029]")
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]", "-LCB-": "{", "-RCB-": "}"}
# UD's relation for a function tag. Any other empty element is a "dep", an unspecified dependent.
_RELATIONS = {"SBJ": "nsubj", "OBJ": "obj"}


def format_conllu(record: Record, name: str, tree: Node, empties: Sequence[Empty], grammar: Grammar) -> str:
    """Return a sentence's lines. One that came in CoNLL-U keeps its own; any other gets ``name`` as its id."""
    lines = record.rows or list(_new_lines(record, name))
    columns = len(ConlluRow._fields)
    rows = [_with_enhanced(ConlluRow(*line.split("\t")[:columns])) for line in lines if line[0] != "#"]
    rows = with_empty_nodes(rows, _empty_nodes_by_gap(rows, tree, empties, grammar))
    comments = _comments(lines, record, name, tree)
    return "\n".join([*comments, *map("\t".join, rows)]) + "\n\n"


def _comments(lines: Sequence[str], record: Record, name: str, tree: Node) -> list[str]:
    """Return the comments among the lines, with the recovered tree in place of what an earlier run wrote."""
    comments = [line for line in lines if line[0] == "#" and comment_parts(line)[0] not in (RECOVERED, EMPTIES)]
    if record.starts_document and not any(comment_parts(line)[0] in NEW_DOCUMENT for line in comments):
        comments.insert(0, _comment("newdoc id", name))
    comments.append(_comment(RECOVERED, write_tree(tree)))
    return comments


def _empty_nodes_by_gap(
    rows: Sequence[ConlluRow], tree: Node, empties: Sequence[Empty], grammar: Grammar
) -> dict[int, list[ConlluRow]]:
    """Return a row for each empty element, attached to the head of the phrase around it."""
    words = [row for row in rows if row.id.isdecimal()]
    hosts = [found.host for found in list_empties(tree)]
    heads = {host: _head_of(words, *host) for host in set(hosts)}
    nodes: dict[int, list[ConlluRow]] = defaultdict(list)
    for empty, host in zip(empties, hosts, strict=True):
        nodes[empty.gap].append(_empty_node(empty, heads[host], grammar))
    return nodes


def _comment(key: str, value: str) -> str:
    """Return a comment, on one line."""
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
    bare = separate(record.tree)[0] if record.tree else None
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
        yield "\t".join(ConlluRow(str(number), form, xpos=_field(parse_label(leaf.label).category)))


def _with_enhanced(row: ConlluRow) -> ConlluRow:
    """Return the row with its basic dependency as its enhanced one, if it has only the first."""
    if row.deps == "_" and "_" not in (row.head, row.deprel):
        return row._replace(deps=f"{row.head}:{row.deprel}")
    return row


def _head_of(words: Sequence[ConlluRow], start: int, end: int) -> str | None:
    """Return the id of the word that heads a phrase by the sentence's own dependencies, or None if it has none.

    Where they disagree with the tree, several words have their head outside. The one with most dependents inside wins.
    """
    phrase = [word for word in words[start:end] or words if word.deps != "_"]
    inside = {word.id for word in phrase}
    dependents = Counter(word.head for word in phrase)
    if not phrase:
        return None
    head = max(phrase, key=lambda word: (word.head not in inside, word.upos != "PUNCT", dependents[word.id]))
    return head.id


def _empty_node(empty: Empty, head: str | None, grammar: Grammar) -> ConlluRow:
    """Return the row of an empty element, still without an id."""
    misc = {"Type": empty.type, "Label": empty.label, "Score": empty.score, "Pronoun": empty.pronoun}
    antecedent = empty.antecedent
    if isinstance(antecedent, Antecedent):
        misc["Antecedent"] = f"{antecedent.sentence}:{antecedent.start}:{antecedent.end}"
    elif isinstance(antecedent, Speaker):
        misc["Speaker"] = antecedent.speaker
    fields = "|".join(f"{key}={_escape(str(value))}" for key, value in misc.items() if value not in (None, ""))
    relation = next((_RELATIONS[tag] for tag in parse_label(empty.label).functions if tag in _RELATIONS), "dep")
    overt = empty.pronoun in grammar.overt_pronouns
    return ConlluRow(
        id="",
        form=_field((empty.pronoun or "") if overt else empty.type),
        upos="PRON" if overt else "X",
        xpos=EMPTY_TAG,
        deps=f"{head}:{relation}" if head else "_",
        misc=_field(fields),
    )


def _escape(value: str) -> str:
    """Escape a value of ``MISC``, which parts its fields at "|" and their values at "="."""
    return value.replace("%", "%25").replace("|", "%7C").replace("=", "%3D")
