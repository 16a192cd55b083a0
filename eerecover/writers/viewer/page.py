"""The self-contained page. Its entries are lines of JSON, so it is written as a stream and drawn a few at a time."""

from pathlib import Path
from string import Template

CLOSING = "</script>\n</body>\n</html>\n"
_SCRIPTS = ("picture.js", "article.js", "page.js")


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text(encoding="utf-8")


def opening() -> str:
    """Return the page up to its first entry. ``CLOSING`` follows the last."""
    return Template(_asset("page.html")).substitute(style=_asset("page.css"), script="".join(map(_asset, _SCRIPTS)))
