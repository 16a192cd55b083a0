"""A stanza processor. Importing this registers it as ``eerecover``, to follow ``constituency``.

Each sentence gains ``recovered_constituency`` and ``empty_elements``. Both live in its comments, the only place that
stanza's serialisation and CoNLL-U keep.
"""

import json
from dataclasses import asdict
from typing import Any, cast

try:
    from stanza.models.common.doc import Document, Sentence
    from stanza.models.constituency.parse_tree import Tree
    from stanza.pipeline.processor import Processor, register_processor
    from stanza.pipeline.registry import PIPELINE_NAMES
except ModuleNotFoundError as error:
    error.add_note("Install eerecover with its stanza extra: in its folder, pip install '.[stanza]'")
    raise

from eerecover.io.containers.conllu import CONSTITUENCY, RECOVERED, comment_parts
from eerecover.io.convert import to_class_of, to_node
from eerecover.io.reader import read_tree
from eerecover.io.writer import escape, write_tree
from eerecover.options import OPTIONS, Options
from eerecover.records import Antecedent, Empty, Speaker
from eerecover.recoverer import load
from eerecover.trees.node import Node, map_nodes
from eerecover.writers.conllu import EMPTIES

__all__: list[str] = []

_NAME = "eerecover"
_STANZAS_OWN_KEYS = {"lang", "mode", "model_path", "check_requirements"}


class _RecoveryProcessor(Processor):  # type: ignore[misc]
    """The processor. It is no ``UDProcessor``, whose bulk call would merge documents."""

    REQUIRES_DEFAULT = frozenset({"constituency"})
    PROVIDES_DEFAULT = frozenset({_NAME})

    def __init__(self, config: dict[str, Any], pipeline: Any, device: Any) -> None:
        super().__init__(config, pipeline, device)
        known = ["model", "encoder", *OPTIONS]
        unknown = set(config) - _STANZAS_OWN_KEYS - set(known)
        if unknown:
            choices = ", ".join(f"{_NAME}_{name}" for name in known)
            raise ValueError(f"{_NAME}_{min(unknown)} is no option; choose from {choices}")
        self._options = cast(Options, {name: config[name] for name in OPTIONS if name in config})
        self._recoverer = load(config.get("model", "default"), encoder=config.get("encoder"))
        self._recoverer.complete_options(self._options)  # so that a bad value is refused now

    def mark_inactive(self) -> None:
        """Do nothing. stanza calls this when a requirement is missing."""

    def process(self, document: Document) -> Document:
        """Give each parsed sentence of the document its recovered tree and its empty elements."""
        if not isinstance(document, Document):
            raise TypeError(f"{_NAME} reads parses; pass a parsed Document, or put tokenize,pos,constituency before it")
        sentences = document.sentences
        # A sentence with no parse keeps its place, so that an antecedent's number is that of its sentence.
        trees = [_parse_of(sentence) for sentence in sentences]
        speakers = [sentence.speaker or None for sentence in sentences]
        analyses = self._recoverer.analyze_document(trees, speakers=speakers, **self._options)
        for sentence, analysis in zip(sentences, analyses, strict=True):
            if sentence.constituency is None:
                sentence.remove_comment(RECOVERED)
                sentence.remove_comment(EMPTIES)
            else:
                sentence.recovered_constituency = analysis.tree
                sentence.empty_elements = analysis.empties
        return document


def _parse_of(sentence: Sentence) -> Any:
    """Return the parse. stanza changes white space in a word when it reads its own comment back, so we read that."""
    if sentence.constituency is None:
        return "(())"
    comment = dict(map(comment_parts, sentence.comments)).get(CONSTITUENCY)
    if comment and any(character.isspace() for word in sentence.words for character in word.text):
        return to_class_of(sentence.constituency, read_tree(comment))
    return sentence.constituency


def _get_tree(sentence: Sentence) -> Any:
    text = sentence.get_comment(RECOVERED)
    if not text:
        return None
    # A comment has -LRB- for a parenthesis. Words and tags get back the spelling that they have in the parse.
    # The parse may be no tree of ours: stanza loses a word that is a space when it reads its own comment back.
    leaves = list(sentence.constituency.yield_preterminals()) if sentence.constituency is not None else []
    words = {escape(leaf.children[0].label): leaf.children[0].label for leaf in leaves}
    tags = {escape(leaf.label): leaf.label for leaf in leaves}

    def respell(node: Node) -> Node:
        word = None if node.word is None else words.get(node.word, node.word)
        return Node(tags.get(node.label, node.label), node.children, word)

    return to_class_of(Tree("ROOT"), map_nodes(read_tree(text), respell))


def _set_tree(sentence: Sentence, tree: Any) -> None:
    sentence.set_comment(RECOVERED, " ".join(write_tree(to_node(tree)).splitlines()))


def _get_empties(sentence: Sentence) -> list[Empty] | None:
    text = sentence.get_comment(EMPTIES)
    return [_empty_from_json(**fields) for fields in json.loads(text)] if text else None


def _empty_from_json(antecedent: dict[str, Any] | None, **fields: Any) -> Empty:
    if not antecedent:
        return Empty(antecedent=None, **fields)
    if "speaker" in antecedent:
        return Empty(antecedent=Speaker(**antecedent), **fields)
    return Empty(antecedent=Antecedent(**antecedent), **fields)


def _set_empties(sentence: Sentence, empties: list[Empty]) -> None:
    sentence.set_comment(EMPTIES, json.dumps([asdict(empty) for empty in empties], ensure_ascii=False))


if _NAME not in PIPELINE_NAMES:  # registered twice, as after a reload, it would run twice
    register_processor(_NAME)(_RecoveryProcessor)
    Sentence.add_property(RECOVERED, getter=_get_tree, setter=_set_tree)
    Sentence.add_property(EMPTIES, getter=_get_empties, setter=_set_empties)
