"""A tree for LaTeX's ``forest`` package."""

from collections.abc import Iterator

from eerecover.io.writer import unescape
from eerecover.trees.node import Node, is_empty
from eerecover.writers.latex import latex_text


def as_forest(tree: Node) -> str:
    r"""Return a ``forest`` environment, with the words in one row and the empty elements in italics.

    >>> print(as_forest(read_tree("(VP (VV 喝) (NP (-NONE- *pro*)))")))
    \begin{forest} for tree={s sep=2mm, l sep=3mm, inner sep=1pt}, where n children=0{tier=word}{}
    [{VP}
      [{VV} [{喝}]]
      [{NP}
        [{-NONE-} [{\textit{{*}pro{*}}}]]]]
    \end{forest}
    """
    if not tree.label and len(tree.children) == 1:
        tree = tree.children[0]
    opening = r"\begin{forest} for tree={s sep=2mm, l sep=3mm, inner sep=1pt}, where n children=0{tier=word}{}"
    return opening + "".join(_parts(tree, "\n")) + "\n\\end{forest}"


def _parts(node: Node, margin: str) -> Iterator[str]:
    """Yield the brackets of a subtree. Braces keep a comma or an equals sign from being read as an option."""
    yield f"{margin}[{{{latex_text(node.label)}}}"
    if node.word is not None:
        word = latex_text(unescape(node.word))
        yield f" [{{\\textit{{{word}}}}}]" if is_empty(node) else f" [{{{word}}}]"
    for child in node.children:
        yield from _parts(child, margin + "  ")
    yield "]"
