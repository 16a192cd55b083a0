"""The stages that lay a tree out for the models, with its own empty elements set apart."""

from collections.abc import Sequence
from dataclasses import dataclass

from eerecover.doc import Context, Doc
from eerecover.empties.attach import attach, in_tree_order
from eerecover.empties.existing import existing_element
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import Site, remove_empties, separate
from eerecover.trees.labels import PROPOSED, parse_label
from eerecover.trees.node import Node, overt_words

# For this many trees after a unary CP, the parser is taken to be one that keeps such layers.
LAYER_MEMORY = 30
_LONG_AGO = -LAYER_MEMORY - 1
_NO_WORDS = Node("", (), "")


@dataclass(frozen=True)
class LayoutStage:
    """Sets ``Doc.sentence``, ``bare_tree`` and ``keeps_layers``, and starts ``predictions`` with the input's own."""

    grammar: Grammar
    lexicon: Lexicon

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        habits = context.memory(_ParserHabits)
        for doc in docs:
            if context.options["redo"]:
                doc.tree = remove_empties(doc.tree)
            lay_out(doc, self.grammar, self.lexicon)
            doc.keeps_layers = habits.keeps_layers(doc)


@dataclass(frozen=True)
class NewPhraseStage:
    """Puts the predictions so far into the tree, with the phrases that they bring, and lays it out again."""

    grammar: Grammar
    lexicon: Lexicon

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for doc in docs:
            attach(doc)
            if doc.has_proposals:
                [doc.tree] = without_idle_proposals(doc.tree)
                doc.has_proposals = False
            earlier = doc.predictions
            lay_out(doc, self.grammar, self.lexicon)
            for before, now in zip(earlier, in_tree_order(doc.predictions), strict=True):
                now.score, now.is_given = before.score, before.is_given


def without_idle_proposals(node: Node, is_needed: bool = False) -> list[Node]:
    """Return what stands in a node's place once each proposed phrase has become a plain one or has gone.

    One stays if it has an empty element or an index, or if it is all that a proposed phrase that stays goes around.

    >>> tree = read_tree("(VP (VV 想) (CP-proposed (IP-proposed (NP-SBJ (-NONE- *PRO*)) (VP-proposed (NN 休息)))))")
    >>> write_tree(*without_idle_proposals(tree))
    '(VP (VV 想) (IP (NP-SBJ (-NONE- *PRO*)) (VP (NN 休息))))'
    """
    if node.word is not None:
        return [node]
    label = parse_label(node.label)
    if PROPOSED not in label.functions:
        return [node._replace(children=tuple(kept for c in node.children for kept in without_idle_proposals(c)))]
    overt = [child for child in node.children if overt_words(child)]
    stays = is_needed or len(overt) < len(node.children) or label.coindex is not None
    children = [kept for child in node.children for kept in without_idle_proposals(child, stays and len(overt) == 1)]
    return [Node(str(label._replace(functions=())), tuple(children))] if stays else children


def lay_out(doc: Doc, grammar: Grammar, lexicon: Lexicon) -> None:
    """Take ``doc.tree`` apart into a sentence with no empty elements, and a prediction for each one that it had."""
    doc.bare_tree, wordless = separate(doc.tree)
    doc.sentence = Sentence(doc.bare_tree or _NO_WORDS, grammar, lexicon)
    if doc.bare_tree is None:
        wordless = [(Site(doc.sentence.root, 0), doc.tree)]
    doc.predictions = [existing_element(doc.sentence, site, subtree) for site, subtree in wordless]


def unary_cp_nodes(sentence: Sentence) -> set[int]:
    """Return each CP whose only child is a CP.

    Stripping (CP (WHNP *OP*) (CP ...)) leaves (CP (CP ...)). If a parser keeps this chain, a single CP is evidence
    against a relative clause.

    >>> len(unary_cp_nodes(example("(NP (CP (CP (IP (VP (VV 排队))) (DEC 的))) (NP (NN 人)))")))
    1
    """
    return {node for node in sentence.doubled if sentence.label[node] in sentence.groups.complementiser_phrase}


class _ParserHabits:
    """Remembers when a document last showed that its parser keeps the layer that an operator leaves behind."""

    def __init__(self) -> None:
        self._last_layer = self._last_unfilled_layer = _LONG_AGO

    def keeps_layers(self, doc: Doc) -> tuple[bool, ...]:
        """Return whether the parser keeps layers, or both answers if only ones that hold an operator say so.

        An earlier run may have added those.
        """
        if doc.number == 0:
            self._last_layer = self._last_unfilled_layer = _LONG_AGO
        layers = unary_cp_nodes(doc.sentence)
        if layers:
            self._last_layer = doc.number
            if layers - {prediction.candidate.parent for prediction in doc.predictions}:
                self._last_unfilled_layer = doc.number
        if doc.number - self._last_unfilled_layer <= LAYER_MEMORY:
            return (True,)
        return (True, False) if doc.number - self._last_layer <= LAYER_MEMORY else (False,)
