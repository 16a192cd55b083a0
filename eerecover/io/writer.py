"""Trees as bracketed text."""

from eerecover.trees.limits import MAX_RECOVERED_CHARACTERS
from eerecover.trees.node import FAILED_PARSE, Node


def escape(text: str) -> str:
    """Spell ASCII parentheses as treebanks do."""
    return text.replace("(", "-LRB-").replace(")", "-RRB-")


def unescape(word: str) -> str:
    """Return a treebank's word as it stood in the text."""
    return word.replace("-LRB-", "(").replace("-RRB-", ")")


def write_tree(tree: Node, indented: bool = False) -> str:
    """Return the tree on one line, or with one phrase a line unless that is too long to be read back.

    >>> write_tree(Node("NP", (Node("NN", word="猫"), Node("PU", word=")"))))
    '(NP (NN 猫) (PU -RRB-))'
    """
    if tree == FAILED_PARSE:
        return "(())"
    if indented:
        text = _indent(tree, "\n  ", is_root=True)
        if len(text) <= MAX_RECOVERED_CHARACTERS:
            return text
    return _on_one_line(tree)


def _on_one_line(node: Node) -> str:
    parts: list[str] = []
    _add_brackets((node,), parts)
    return "".join(parts)[1:]


def _add_brackets(nodes: tuple[Node, ...], parts: list[str]) -> None:
    """Add the text of the nodes to ``parts``, each after a space."""
    for label, children, word in nodes:
        if word is None:
            parts.append(" (" + label)
            _add_brackets(children, parts)
            parts.append(")")
        elif "(" in word or ")" in word or "\n" in word or label in "()":
            parts.append(f" ({escape(label)} {escape(word)})".replace("\n", " "))
        else:
            parts.append(f" ({label} {word})")


def _indent(node: Node, margin: str, is_root: bool = False) -> str:
    """Return the node with each child after ``margin``. A phrase of words alone stays on one line."""
    has_phrases = any(child.children for child in node.children)
    if not node.children or not (is_root or has_phrases):
        return _on_one_line(node)
    parts = [_indent(child, margin + "  ") for child in node.children]
    # Line-based tools know an unlabelled root by "( (".
    opening = " " if is_root and not node.label and "\n" in parts[0] else margin
    return f"({node.label}{opening}{margin.join(parts)})"
