"""Any text as LaTeX that prints it."""

import re

_ESCAPES = {
    **{character: f"\\{character}" for character in "&%$#_{}"},
    **{character: f"{{{character}}}" for character in "[]*"},  # these would be read as arguments after \\
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "`": r"\textasciigrave{}",
}
_CONTROL_CHARACTERS = re.compile(r"[\x00-\x1f\x7f]+")


def latex_text(text: str) -> str:
    r"""Return the text with no command, comment, dash ligature or line break in it.

    >>> print(latex_text("5% \\input--x"))
    5\% \textbackslash{}input-{}-x
    """
    escaped = _CONTROL_CHARACTERS.sub(" ", text).translate(str.maketrans(_ESCAPES))
    return re.sub("-(?=-)", "-{}", escaped)
