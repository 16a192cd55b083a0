"""The processor in a real ``stanza.Pipeline``, behind a small parser that is trained here on GSD tags.

stanza saves that parser itself, so these fail under a torch with which it cannot load its own models.
"""

import importlib
import pickle

import pytest
import requests
import stanza
from huggingface_hub.errors import LocalEntryNotFoundError
from stanza.models.common.doc import Document
from stanza.models.constituency.parse_tree import Tree
from stanza.pipeline.core import PipelineRequirementsException
from stanza.pipeline.processor import ProcessorVariant, register_processor_variant
from stanza.utils.conll import CoNLL

import eerecover
import eerecover.processor
from eerecover.experiments.parsing.stanza_parser import StanzaParser, write_vectors
from eerecover.experiments.parsing.tokens import with_tokens
from eerecover.io.reader import read_tree
from eerecover.syntax.imitation import imitate
from eerecover.trees.node import tokens_of

SENTENCES = [
    "(ROOT (IP (NP (PN 她)) (VP (VV 回来) (AS 了)) (PU 。)))",
    "(ROOT (IP (VP (VV 睡) (AS 了)) (PU -RRB-)))",
]
RETURNED, SLEPT = "她 回来 了 。", "睡 了 )"
TAGS = {")": ")"}


@register_processor_variant("pos", "lookup")
class Lookup(ProcessorVariant):
    OVERRIDE = True

    def __init__(self, config):
        pass

    def process(self, document):
        for word in document.iter_words():
            word.upos = word.xpos = TAGS[word.text]
        return document


@pytest.fixture(scope="module")
def pipeline(tmp_path_factory, grammar):
    folder = tmp_path_factory.mktemp("stanza")
    (folder / "resources.json").write_text('{"zh-hans": {}}')
    trees = [with_tokens(imitate(read_tree(text), "gsd", grammar)) for text in SENTENCES]
    TAGS.update({token.word: token.label for tree in trees for token in tokens_of(tree)})
    write_vectors(None, folder / "vectors.pt")
    StanzaParser(trees, folder / "vectors.pt", folder / "parser.pt", 0, 150)

    def make(processors="tokenize,pos,constituency,eerecover", **options):
        return stanza.Pipeline(
            "zh-hans",
            dir=str(folder),
            download_method=None,
            processors=processors,
            tokenize_pretokenized=True,
            pos_with_lookup=True,
            **{"constituency_model_path": str(folder / "parser.pt")} if "constituency" in processors else {},
            constituency_pretrain_path=str(folder / "vectors.pt"),
            verbose=False,
            **options,
        )

    return make


def results(document):
    return [(s.recovered_constituency and str(s.recovered_constituency), s.empty_elements) for s in document.sentences]


def test_the_parse_is_left_alone(pipeline):
    (sentence,) = pipeline()(SLEPT).sentences
    assert [word.xpos for word in sentence.words] == ["VV", "AS", ")"]
    assert sentence.constituency.leaf_labels() == SLEPT.split()
    assert [(empty.gap, empty.type) for empty in sentence.empty_elements] == [(0, "*pro*")]
    assert sentence.recovered_constituency == eerecover.recover(sentence.constituency)


@pytest.mark.parametrize(
    "copy",
    [
        lambda document: Document.from_serialized(document.to_serialized()),
        lambda document: CoNLL.conll2doc(input_str=f"{document:C}\n"),
        lambda document: pickle.loads(pickle.dumps(document)),
    ],
)
def test_results_survive(pipeline, copy):
    document = pipeline(eerecover_resolve=True)(f"{RETURNED}\n{SLEPT}")
    assert results(copy(document)) == results(document)
    assert document.sentences[0].empty_elements == []
    assert document.sentences[1].empty_elements[0].antecedent == eerecover.Antecedent(0, 0, 1, "她")
    assert ")" in document.sentences[1].recovered_constituency.leaf_labels()


def test_context_crosses_sentences_but_not_documents(pipeline):
    nlp = pipeline(eerecover_resolve=True)
    alone = results(nlp(SLEPT))
    assert results(nlp(f"{RETURNED}\n{SLEPT}"))[1:] != alone
    for documents in (nlp.bulk_process([RETURNED, SLEPT]), list(nlp.stream([RETURNED, SLEPT]))):
        assert results(documents[1]) == alone


def test_options(pipeline):
    nlp = pipeline(eerecover_model="default", eerecover_types="pro", eerecover_pronoun_style="none")
    assert nlp(SLEPT).sentences[0].recovered_constituency.leaf_labels() == ["*pro*", *SLEPT.split()]
    for options in ({"eerecover_min_score": 2}, {"eerecover_colour": "red"}):
        with pytest.raises(ValueError, match=r"probability|no option"):
            pipeline(**options)
    with pytest.raises(eerecover.ModelError):
        pipeline(eerecover_model="absent.npz")


def test_without_a_parser(pipeline):
    with pytest.raises(PipelineRequirementsException):
        pipeline("tokenize,eerecover")
    assert results(pipeline("tokenize,eerecover", eerecover_check_requirements=False)(SLEPT)) == [(None, None)]


def test_alone_it_takes_parsed_documents(pipeline):
    alone = pipeline("eerecover", eerecover_check_requirements=False)
    assert results(alone(pipeline("tokenize,pos,constituency")(SLEPT))) == results(pipeline()(SLEPT))
    with pytest.raises(TypeError, match="parsed Document"):
        alone(SLEPT)


@pytest.mark.parametrize("word", ["\u3000", "\xa0", "New\u3000York", ":)"])
def test_odd_words_survive(pipeline, word):
    document = Document([[{"id": 1, "text": "睡"}, {"id": 2, "text": word}]])
    verb, other = Tree("VV", [Tree("睡")]), Tree("PU", [Tree(word)])
    document.sentences[0].constituency = Tree("ROOT", [Tree("IP", [Tree("VP", [verb]), other])])
    nlp = pipeline(
        "eerecover", eerecover_check_requirements=False, eerecover_pronoun_style="none", eerecover_model="fast"
    )
    reloaded = Document.from_serialized(nlp(document).to_serialized())
    (sentence,) = reloaded.sentences
    assert sentence.recovered_constituency.leaf_labels() == ["*pro*", "睡", word]
    (sentence,) = nlp(reloaded).sentences  # stanza's own reading of the stored parse changes white space
    assert sentence.recovered_constituency.leaf_labels() == ["*pro*", "睡", word]


def test_a_reload_registers_nothing_twice():
    importlib.reload(eerecover.processor)
    assert stanza.pipeline.registry.PIPELINE_NAMES.count("eerecover") == 1


def test_with_the_released_models():
    try:
        stanza.download("zh-hans", processors="tokenize,pos,constituency", verbose=False)
    except (requests.ConnectionError, requests.HTTPError, LocalEntryNotFoundError) as error:
        pytest.skip(f"stanza's zh-hans models cannot be downloaded ({type(error).__name__})")
    nlp = stanza.Pipeline("zh-hans", processors="tokenize,pos,constituency,eerecover", verbose=False)
    assert "*T*" in [empty.type for empty in nlp("我喜欢她养的猫。").sentences[0].empty_elements]
