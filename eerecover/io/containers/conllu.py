"""CoNLL-U with each sentence's tree in a comment, as stanza writes it."""

import re
from collections.abc import Iterator

from eerecover.errors import InputError, NoTreesError
from eerecover.io.containers.blocks import Block, Lines, blocks_of, read_one_tree
from eerecover.io.reader import Record
from eerecover.trees.node import FAILED_PARSE, overt_words

# The comments that hold a tree. The first that has the sentence's words is read.
RECOVERED = "recovered_constituency"
CONSTITUENCY = "constituency"
NEW_DOCUMENT = ("newdoc", "newdoc id")

_FIELDS = 10
_MAX_LOOSE_COMMENTS = 1000  # that are held for a sentence after a blank line
_TOKEN = re.compile(r"[0-9]{1,9}(?:[-.][0-9]{1,9})?(?:\t[^\t]*){9}")
_TAB_AS_WORD = re.compile(r"\A([0-9]+)\t\t\t(\t\t)?(?=(?(2)(?:[^\t]+\t){6}|(?:[^\t]+\t){7})[^\t]+\Z)")  # and its lemma
# Trees and rows spell these differently: brackets, which a tree escapes, and spaces, which may be underscores.
_RESPELT = re.compile(r"-[LR][RSC]B-|[()\[\]{}_\s]")
_UNPARSED = f'this sentence has no "# {CONSTITUENCY} =" comment; parse it for constituents'


def comment_parts(line: str) -> tuple[str, str]:
    """Return the key and the value of a comment.

    >>> comment_parts("# sent_id = 3"), comment_parts("# newdoc")
    (('sent_id', '3'), ('newdoc', ''))
    """
    key, _, value = line[1:].partition("=")
    return " ".join(key.split()), value.strip()


def read_conllu(lines: Lines, name: str) -> Iterator[Record]:
    """Yield a record for each sentence, with its lines. If one sentence has a tree, all must."""
    any_parsed = False
    first_unparsed = None  # the line of the first sentence with no tree
    document = ""
    for block in _sentence_blocks(lines, name):
        if _awaits_words(block):  # the comments that end the file
            if first_unparsed is None:
                _check_not_cut_short(block, name)
            break
        block = [(number, _tidy_row(text)) for number, text in block]
        comments, forms = _comments_and_forms(block, name)
        trees = [comments[key] for key in (RECOVERED, CONSTITUENCY) if key in comments]
        if trees:
            any_parsed = True
        elif first_unparsed is None:
            first_unparsed = block[0][0]
        if any_parsed and first_unparsed is not None:
            raise InputError(f"{name}:{first_unparsed}: {_UNPARSED}")
        if not trees:
            continue
        values = {key: value for key, (_, value) in comments.items()}
        previous_document = document
        document = values.get("doc_id", document)  # as stanza marks documents
        starts_document = document != previous_document or any(key in values for key in NEW_DOCUMENT)
        yield _tree_with_words(trees, forms, name)._replace(
            markup="#begin document\n" if starts_document else "",
            starts_document=starts_document,
            id=values.get("sent_id"),
            speaker=values.get("speaker") or None,
            rows=tuple(text for _, text in block),
        )
    if first_unparsed is not None:  # a file of dependencies alone is no fault in a folder
        raise NoTreesError(f"{name}:{first_unparsed}: {_UNPARSED}")


def _sentence_blocks(lines: Lines, name: str) -> Iterator[Block]:
    """Yield each sentence's lines, with any comments that a blank line parts from it, and then any comments left."""
    pending: Block = []
    for block in blocks_of(lines, name):
        pending += block
        if not _awaits_words(pending):
            yield pending
            pending = []
    if pending:
        yield pending


def _awaits_words(block: Block) -> bool:
    """Return whether the lines are only comments, and few enough to be held for the next sentence."""
    return len(block) < _MAX_LOOSE_COMMENTS and all(text[0] == "#" for _, text in block)


def _check_not_cut_short(comments: Block, name: str) -> None:
    """Refuse a tree among the comments that end a file."""
    if any(comment_parts(text)[0] in (RECOVERED, CONSTITUENCY) for _, text in comments):
        raise InputError(f"{name}:{comments[0][0]}: these comments have no words under them; the file may be cut short")


def _comments_and_forms(block: Block, name: str) -> tuple[dict[str, tuple[int, str]], list[str]]:
    """Return the line and the value of each comment by its key, and the form of each word."""
    comments = {}
    forms = []
    for number, text in block:
        if text[0] == "#":
            key, value = comment_parts(text)
            comments[key] = (number, value)
        elif not _TOKEN.fullmatch(text):
            raise InputError(f"{name}:{number}: not a line of CoNLL-U; it needs an id and nine fields, after tabs")
        elif text.partition("\t")[0].isdecimal():
            forms.append(text.split("\t")[1])
    return comments, forms


def _tree_with_words(trees: list[tuple[int, str]], forms: list[str], name: str) -> Record:
    """Return the first of the trees that has the sentence's words."""
    for line, text in trees:
        record = read_one_tree(text, name, line)
        difference = _difference(overt_words(record.tree or FAILED_PARSE), forms)
        if difference is None:
            return record
    raise InputError(f"{name}:{line}: {difference}; parse it again")


def _tidy_row(text: str) -> str:
    """Return a line of CoNLL-U without white space round it. A word that is a tab, as in stanza, becomes a space."""
    text = text.lstrip(" ")
    if text[0] == "#":
        return text
    text = _TAB_AS_WORD.sub(lambda row: row[1] + ("\t \t \t" if row[2] else "\t \t"), text)
    return text.rstrip(" \t") if text.count("\t") >= _FIELDS else text


def _difference(words: list[str], forms: list[str]) -> str | None:
    """Return how the words of a tree differ from those of its rows, if they do. A failed parse fits any rows."""
    if words and len(words) != len(forms):
        return f"the tree has {len(words)} words and the sentence {len(forms)}"
    for number, (word, form) in enumerate(zip(words, forms, strict=False), 1):
        if _RESPELT.sub("", word) != _RESPELT.sub("", form):
            return f'word {number} is "{word[:30]}" in the tree and "{form[:30]}" in the sentence'
    return None
