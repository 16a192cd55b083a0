"""Trees inside other formats: CoNLL-2012 columns, OntoNotes' ``.onf`` reports, and comments of CoNLL-U."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from eerecover.errors import InputError, NoTreesError
from eerecover.io.reader import Record, read_records
from eerecover.io.writer import escape
from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS, MAX_TREE_CHARACTERS
from eerecover.trees.node import FAILED_PARSE, overt_words

Lines = Iterable[tuple[int, str]]
Block = list[tuple[int, str]]
Reader = Callable[[Lines, str], Iterator[Record]]

# The comments of CoNLL-U that hold a tree. The first that has the sentence's words is read.
RECOVERED, CONSTITUENCY = "recovered_constituency", "constituency"
_TOKEN = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?(?:\t[^\t]*){9}")
_TAB_AS_WORD = re.compile(r"\A([0-9]+)\t\t\t(\t\t)?(?=(?(2)(?:[^\t]+\t){6}|(?:[^\t]+\t){7})[^\t]+\Z)")  # and its lemma
_PARSE_BIT = re.compile(r"(?:\([^\s()*]*)*\*\)*")
_SPEAKER_COLUMN = 9
_MAX_SENTENCE_CHARACTERS = 5 * MAX_RECOVERED_CHARACTERS  # CoNLL-U has two trees, the text and the rows
# Trees and rows spell these differently: brackets, which a tree escapes, and spaces, which may be underscores.
_RESPELT = re.compile(r"-[LR][RSC]B-|[()\[\]{}_\s]")
_BROKEN_AT_HYPHEN = re.compile(r"(?<=[A-Za-z]-)\n *(?=[A-Za-z])")
_UNPARSED = f'this sentence has no "# {CONSTITUENCY} =" comment; parse it for constituents'
NEW_DOCUMENT = ("newdoc", "newdoc id")


def _blocks(lines: Lines, name: str) -> Iterator[Block]:
    """The runs of lines between blank ones."""
    for filled, run in groupby(lines, lambda line: bool(line[1].strip())):
        if filled:
            block, size = [], 0
            for line in run:
                block.append(line)
                if (size := size + len(line[1])) > _MAX_SENTENCE_CHARACTERS:
                    raise InputError(f"{name}:{block[0][0]}: this sentence never ends; put a blank line after each")
            yield block


def _tree(text: str, name: str, line: int) -> Record:
    try:
        record, *rest = read_records([text], name, line)
    except NoTreesError:
        rest = []
    if len(rest) != 1 or record.markup.strip() or rest[0].markup.strip():
        raise InputError(f"{name}:{line}: this is not one bracketed tree; check its brackets and tags")
    return record


def _in_order(records: Iterable[Record], name: str) -> Iterator[Record]:
    """With a line break between trees, and the closing record."""
    line = 0
    for record in records:
        if line:
            yield record._replace(markup="\n" + record.markup)
        else:
            yield record._replace(starts_document=True)
        line = record.line
    if not line:
        raise NoTreesError(f"{name}:1: no tree found; give a file that has parses")
    yield Record("\n", None, line)


def _conll_2012(lines: Lines, name: str) -> Iterator[Record]:
    markup = ""
    for block in _blocks(lines, name):
        for comment, run in groupby(block, lambda line: line[1].startswith(("#begin document", "#end document"))):
            if comment:
                markup += "".join(f"{text.rstrip()}\n" for _, text in run if text.startswith("#begin"))
            elif rows := [(number, re.split(r"[ \t]+", text.strip(" \t"))) for number, text in run if text[0] != "#"]:
                record = _tree(" ".join(_column_text(row, f"{name}:{n}") for n, row in rows), name, rows[0][0])
                speaker = "".join(rows[0][1][_SPEAKER_COLUMN:][:1]).strip("-") or None
                yield record._replace(markup=markup, source=None, starts_document=bool(markup), speaker=speaker)
                markup = ""


def _column_text(row: list[str], place: str) -> str:
    if len(row) < 6 or not _PARSE_BIT.fullmatch(row[5]):
        raise InputError(
            f"{place}: not a row of CoNLL-2012; it needs a word, a tag and a parse bit such as (NP*) in columns 4 to 6"
        )
    opening, closing = row[5].split("*")
    return f"{opening.replace('(', ' (')} ({escape(row[4])} {escape(row[3])}){closing}".lstrip()


def _onf(lines: Lines, name: str) -> Iterator[Record]:
    speaker, blocks = None, _blocks(lines, name)
    for block in blocks:
        (number, heading), body = block[0], [text for _, text in block[2:]]
        if heading.rstrip() == "Speaker information:":
            names = (text.partition("name:")[2].strip() for text in body)
            speaker = next(filter(None, names), None)
        elif heading.rstrip() == "Tree:":
            record = _tree(_onf_tree(block[2:], blocks), name, number + 2)
            yield record._replace(starts_document=False, speaker=speaker)
            speaker = None


def _onf_tree(block: Block, later: Iterator[Block]) -> str:
    """Return the text of a tree. OntoNotes wraps it at 120 columns, which leaves blank lines in a deep one."""
    parts, unclosed, size = [], 0, 0
    while block:
        parts.append("\n".join(text.removeprefix("    ") for _, text in block))
        unclosed += parts[-1].count("(") - parts[-1].count(")")
        size += len(parts[-1])
        block = next(later, []) if unclosed > 0 and size <= MAX_RECOVERED_CHARACTERS else []
        if block and not block[0][1][0].isspace():  # the next heading
            break
    return _BROKEN_AT_HYPHEN.sub("", "\n".join(parts))


def comment_parts(line: str) -> tuple[str, str]:
    """
    >>> comment_parts("# sent_id = 3"), comment_parts("# newdoc")
    (('sent_id', '3'), ('newdoc', ''))
    """
    key, _, value = line[1:].partition("=")
    return " ".join(key.split()), value.strip()


def _conllu(lines: Lines, name: str) -> Iterator[Record]:
    pending: Block = []  # comments that a blank line parts from their sentence
    record, unparsed, document = None, 0, ""
    for block in _blocks(lines, name):
        pending += block
        if all(text[0] == "#" for _, text in block) and len(pending) < 1000:
            continue
        block, pending = [(number, _tidy_row(text)) for number, text in pending], []
        comments, forms = {}, []
        for number, text in block:
            if text[0] == "#":
                key, value = comment_parts(text)
                comments[key] = (number, value)
            elif not _TOKEN.fullmatch(text):
                raise InputError(f"{name}:{number}: not a line of CoNLL-U; it needs an id and nine fields, after tabs")
            elif text.partition("\t")[0].isdecimal():
                forms.append(text.split("\t")[1])
        trees = [comments[key] for key in (RECOVERED, CONSTITUENCY) if key in comments]
        unparsed = unparsed or (0 if trees else block[0][0])
        if unparsed and (trees or record):
            raise InputError(f"{name}:{unparsed}: {_UNPARSED}")
        if not trees:
            continue
        for line, text in trees:
            record = _tree(text, name, line)
            difference = _difference(overt_words(record.tree or FAILED_PARSE), forms)
            if difference is None:
                break
        else:
            raise InputError(f"{name}:{line}: {difference}; parse it again")
        previous, document = document, comments.get("doc_id", (0, document))[1]  # as stanza marks documents
        starts = document != previous or any(key in comments for key in NEW_DOCUMENT)
        yield record._replace(
            markup="#begin document\n" * starts,
            starts_document=starts,
            id=comments.get("sent_id", (0, None))[1],
            speaker=comments.get("speaker", (0, None))[1] or None,
            rows=tuple(text for _, text in block),
        )
    if unparsed:  # a file of dependencies alone is no fault in a folder
        raise NoTreesError(f"{name}:{unparsed}: {_UNPARSED}")
    if any(comment_parts(text)[0] in (RECOVERED, CONSTITUENCY) for _, text in pending):
        raise InputError(f"{name}:{pending[0][0]}: these comments have no words under them; the file may be cut short")


def _tidy_row(text: str) -> str:
    """Return a line of CoNLL-U without white space round it. A word that is a tab, as in stanza, becomes a space."""
    text = text.lstrip(" ")
    if text[0] == "#":
        return text
    text = _TAB_AS_WORD.sub(lambda row: row[1] + ("\t \t \t" if row[2] else "\t \t"), text)
    return text.rstrip(" \t") if text.count("\t") > 9 else text


def _difference(words: list[str], forms: list[str]) -> str | None:
    """Return how the words of a tree differ from those of its rows, if they do. A failed parse fits any rows."""
    if words and len(words) != len(forms):
        return f"the tree has {len(words)} words and the sentence {len(forms)}"
    for number, (word, form) in enumerate(zip(words, forms, strict=False), 1):
        if _RESPELT.sub("", word) != _RESPELT.sub("", form):
            return f'word {number} is "{word[:30]}" in the tree and "{form[:30]}" in the sentence'
    return None


# Up to the first row, which must hold no bracketed tree, as a row of some other table may.
_OPENING = r"\ufeff?(?:[ \t]*+(?:#[^\n]*+)?\n)*+(?![^\n]{0,5000}?\([A-Z_]++ [^\s()*]++\)\))"
_ONF_HEADING = r"(?:Plain sentence|Treebanked sentence|Tree):"
_UNDECIDED = re.compile(rf"(?:[ \t]*+(?:#[^\n]*+|-++|{_ONF_HEADING})?[ \t]*+\n)*+[^\n]*+")
# A damaged file is CoNLL-U too, or its trees would be read twice: a tree's comment over a row, or over the other one.
_TREE_COMMENT = rf"[ \t]*+\#[ ]*+(?:{RECOVERED}|{CONSTITUENCY})[ ]*+=[^\n]*+\n"
_DAMAGED_CONLLU = re.compile(
    rf"""(?:[^\n]*+\n)*?(?:
        {_TREE_COMMENT}(?:[ \t]*+\#[^\n]*+\n){{0,100}}+[ \t]*+[0-9][-.0-9]*+[ \t,;]
      | (?=[ \t]*+\#[ ]*+{CONSTITUENCY}){_TREE_COMMENT}(?:\#[^\n]*+\n){{0,10}}?[ \t]*+\#[ ]*+{RECOVERED}
    )""",
    re.VERBOSE,
)
_READERS: list[tuple[re.Pattern[str], Reader]] = [
    (_DAMAGED_CONLLU, _conllu),
    (re.compile(_OPENING + r"[0-9]++(?:[-.][0-9]++)?(?:\t[^\t\n]*+){9}(?:\n|\Z)"), _conllu),
    (
        re.compile(_OPENING + r"[ \t]*+[^\s(<]\S*+[ \t]++[0-9]++[ \t]++[0-9]++(?:[ \t]++[^ \t\n]++){2}[ \t]++[(*]"),
        _conll_2012,
    ),
    (re.compile(rf"\ufeff?[-\s]*+{_ONF_HEADING}[ \t]*+\n---"), _onf),
]


def read_opening(pieces: Iterator[str]) -> str:
    """Return enough of the text for ``read_container``: up to its first line that is no comment, rule or heading."""
    opening = ""
    for piece in pieces:
        opening += piece
        if not _UNDECIDED.fullmatch(opening) or len(opening) > MAX_TREE_CHARACTERS:
            break
    return opening


def read_container(opening: str, lines: Lines, name: str) -> Iterator[Record] | None:
    """The records of a text that opens so, or None if it is plain bracketed trees."""
    reader = next((reader for pattern, reader in _READERS if pattern.match(opening)), None)
    return reader and _in_order(reader(lines, name), name)
