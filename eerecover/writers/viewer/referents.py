"""The words that each empty element stands for, as far as its tree shows them."""

from eerecover.trees.labels import OPERATOR, parse_label, parse_leaf
from eerecover.trees.node import Node
from eerecover.writers.viewer.layout import Box, antecedents_by_index, lay_out, word_spans

_NOUN_PHRASE = "NP"
_CLAUSES = ("IP", "S")
_PREDICATE = "VP"


def referents(tree: Node) -> list[tuple[int, int] | int | None]:
    """Return for each empty leaf the span of its words, or the number of the empty leaf that its chain ends at.

    An operator and its trace stand for the noun that their clause modifies or, in a passive, for the subject.

    >>> relative = "(CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP (-NONE- *T*-1)) (VP (VV 跑))) (DEC 的)))"
    >>> referents(read_tree(f"(NP {relative} (NP (NN 猫)))"))
    [(2, 3), (2, 3)]
    """
    boxes = lay_out(tree, ())
    spans, indexed = word_spans(boxes), antecedents_by_index(boxes)
    parents = {child: box for box in boxes for child in box.children}
    numbers = {box: number for number, box in enumerate(b for b in boxes if b.wordless and not b.children)}

    def follow(leaf: Box) -> tuple[int, int] | int | None:
        passed = {leaf}
        while True:
            parts = parse_leaf(leaf.node.word or "")
            target = _modified(leaf, parents) if parts.type == OPERATOR else indexed.get(parts.coindex)
            if target in spans:
                return spans[target]
            while target and target.children:
                target = target.children[-1]
            if target not in numbers or target in passed:
                return numbers[leaf] if len(passed) > 1 and parts.type != OPERATOR else None
            leaf = target
            passed.add(leaf)

    return list(map(follow, numbers))


def _category(box: Box) -> str:
    return parse_label(box.node.label).category


def _modified(operator: Box, parents: dict[Box, Box]) -> Box | None:
    """Return the head of the noun phrase that an operator's clause is in, or the subject of the predicate."""
    child = operator
    while (parent := parents.get(child)) is not None:
        if _category(parent) == _NOUN_PHRASE and not parent.wordless:
            place = parent.children.index(child)
            return _last_noun(parent.children[place + 1 :]) or _last_noun(parent.children[:place][:1])
        if _category(parent) in _CLAUSES:
            is_predicate = _category(child) == _PREDICATE
            return _last_noun(parent.children[: parent.children.index(child)]) if is_predicate else None
        child = parent
    return None


def _last_noun(boxes: list[Box]) -> Box | None:
    return next((box for box in reversed(boxes) if _category(box).startswith("N")), None)
