"""Between a tree's own empty elements and ``Element``s: reading those it came with, and building the output."""

from bisect import bisect_right
from collections.abc import Callable, Collection

from eerecover.kinds import Element
from eerecover.syntax.grammar import ROLES
from eerecover.syntax.sentence import Sentence
from eerecover.tagging.candidates import Candidate, attach, role_of
from eerecover.tagging.sites import attach_learnt
from eerecover.trees.empties import Placement, free_indices, insert
from eerecover.trees.labels import DROPPED_PRONOUN, OPERATOR, Leaf, parse_label, parse_leaf, with_coindex
from eerecover.trees.node import EMPTY_TAG, Node, is_empty, last_leaf, map_nodes, walk


def existing_element(sentence: Sentence, placement: Placement) -> Element:
    """A wordless subtree of the input. It counts as an untyped ``*pro*`` if it holds one."""
    (number, position, *_), subtree = placement
    parent = bisect_right(sentence.number, number) - 1
    if number != sentence.number[parent] and position:  # after the only child of a merged layer
        position = len(sentence.children[parent])
    gap = sentence.gap(parent, position)
    leaves = [parse_leaf(node.word or "") for node in walk(subtree) if is_empty(node)] or [Leaf("")]
    leaf = next((leaf for leaf in leaves if leaf.type == DROPPED_PRONOUN and leaf.pronoun is None), leaves[0])
    under_clause = sentence.label[parent] in sentence.groups.clause
    role = "operator" if leaf.type == OPERATOR else role_of(parse_label(subtree.label), sentence.grammar, under_clause)
    return Element(Candidate(role, parent, position, gap), subtree.label, leaf.type, 1.0, pronoun=leaf.pronoun)


def occupants(existing: Collection[Element]) -> Callable[[Candidate], Element | None]:
    """A look-up of the element that already has a candidate's role, under the same node or in the same gap."""
    by_parent = {(element.candidate.role, element.candidate.parent): element for element in existing}
    by_gap = {(element.candidate.role, element.candidate.gap): element for element in existing}

    def occupant(candidate: Candidate) -> Element | None:
        sister = None if candidate.case == "conjunct" else by_parent.get((candidate.role, candidate.parent))
        return sister or by_gap.get((candidate.role, candidate.gap))

    return occupant


def with_pronoun(subtree: Node, pronoun: str | None) -> Node:
    """Type each untyped ``*pro*`` of a wordless subtree."""

    def change(node: Node) -> Node:
        if is_empty(node) and (leaf := parse_leaf(node.word or "")).type == DROPPED_PRONOUN and leaf.pronoun is None:
            return node._replace(word=str(leaf._replace(pronoun=pronoun)))
        return node

    return map_nodes(subtree, change) if pronoun else subtree


def assemble(
    bare: Node, sentence: Sentence, existing: dict[Element, Placement], new: list[Element]
) -> tuple[Node, dict[int, float]]:
    """The tree with all its empty elements and their indices, and the score of each new leaf by its ``id``."""
    if not existing and not new:
        return bare, {}
    new = sorted(new, key=lambda element: (element.candidate.gap, ROLES.index(element.candidate.role)))
    labels = {element: element.label for element in [*existing, *new]}
    coindices: dict[int, int] = {}
    free = free_indices(sentence.indices, [subtree for _, subtree in existing.values()])
    leaves: dict[Element, Leaf] = {}
    for element in new:
        target, coindex = element.antecedent, None
        if isinstance(target, int):
            number = sentence.doubled.get(target, sentence.number[target])
            coindex = coindices.get(number, sentence.coindex.get(target))
        elif target in labels and not labels[target].startswith(EMPTY_TAG):  # a bare leaf has no label to index
            coindex = parse_label(labels[target]).coindex
        else:
            target = None
        if target is not None and coindex is None:
            coindex = next(free)
            if isinstance(target, int):
                coindices[number] = coindex
            else:
                labels[target] = with_coindex(labels[target], coindex)
        leaves[element] = Leaf(element.type, coindex, element.pronoun)
    placements = []
    scores = {}
    for element, (site, subtree) in existing.items():
        subtree = with_pronoun(subtree, element.pronoun)
        if element.score != 1.0:
            scores[id(last_leaf(subtree))] = element.score
        placements.append(Placement(site, subtree._replace(label=labels[element])))
    for element in new:
        leaf = Node(EMPTY_TAG, (), str(leaves[element]))
        if element.shape is None:
            scores[id(leaf)] = element.score
            placements.append(Placement(attach(sentence, element.candidate), Node(labels[element], (leaf,))))
        else:
            subtree = _ending_in(element.shape, leaf)._replace(label=labels[element])
            scores |= {id(node): element.score for node in walk(subtree) if is_empty(node)}
            placements.append(Placement(attach_learnt(sentence, element.candidate), subtree))
    return insert(bare, placements, coindices), scores


def _ending_in(shape: Node, leaf: Node) -> Node:
    """A copy of the shape with another last leaf."""
    if not shape.children:
        return leaf
    *others, last = shape.children
    return Node(shape.label, (*(map_nodes(other, Node._make) for other in others), _ending_in(last, leaf)))
