"""The self-contained page. Its entries are lines of JSON, so it is written as a stream and drawn a few at a time."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from string import Template

from eerecover.trees.inventory import list_empties
from eerecover.trees.node import Node, overt_words

CLOSING = "</script>\n</body>\n</html>\n"


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def opening() -> str:
    """Return the page up to its first entry. ``CLOSING`` follows the last."""
    return Template(_asset("page.html")).substitute(style=_asset("tree.css"), script=_asset("page.js"))


def entry(place: str, trees: Iterable[Node], pictures: Mapping[str, str], errors: Iterable[str] = ()) -> str:
    """Return one sentence's entry. ``pictures`` go by their caption. The filter by type looks at all of ``trees``."""
    trees = list(trees)
    types = sorted({empty.leaf.type for tree in trees for empty in list_empties(tree)})
    words = overt_words(trees[0])
    record = {"place": place, "words": words, "types": types, "pictures": pictures, "errors": list(errors)}
    # Only "</script" or "<!--" could end or derail the element that holds the entries.
    return json.dumps(record, ensure_ascii=False).replace("</", "<\\/").replace("<!", "\\u003c!") + "\n"


def for_notebook(picture: str) -> str:
    """Return a picture as HTML with its style and no script, since notebooks do not always run one."""
    return f"<div style='overflow-x:auto'><style>{_asset('tree.css')}</style>{picture}</div>"
