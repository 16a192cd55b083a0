"""Trees in JSON, JSON Lines and Python's repr."""

import json
import pprint
import random
from pathlib import Path

import nltk
import pytest

from eerecover.errors import InputError
from eerecover.io.containers import json_values
from eerecover.io.convert import to_class_of, to_node
from eerecover.io.files import TreeFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree

FAULTS = Path(__file__).parents[1] / "data" / "faults"
SAMPLES = ["corenlp.json", "hanlp_document.json", "cells_ascii.jsonl", "nltk_repr.txt"]
TREE = "(ROOT (IP (NP (PN 她)) (VP (VV 笑))))"


def records(path):
    return [record for record in TreeFile(path, path).records() if record.tree]


@pytest.fixture
def read(tmp_path):
    def of(content):
        path = tmp_path / "in.json"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return records(path)

    return of


def rows(*values):
    return "".join(json.dumps(value) + "\n" for value in values)


def as_lists(tree, is_grouped=True):
    if isinstance(tree, str):
        return tree
    children = [as_lists(child, is_grouped) for child in tree]
    return [tree.label(), children] if is_grouped else [tree.label(), *children]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "gb18030"])
def test_each_sample_is_one_document_of_the_control_trees(read, name, encoding):
    found = read((FAULTS / name).read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert [record.tree.children for record in found] == [r.tree.children for r in records(FAULTS / "control.mrg")]
    assert [record.starts_document for record in found] == [True, False]


@pytest.mark.parametrize(
    "save",
    [
        lambda trees: json.dumps([str(tree) for tree in trees]),
        lambda trees: json.dumps([as_lists(tree) for tree in trees], indent=1),
        lambda trees: rows(*(as_lists(tree, is_grouped=False) for tree in trees)),
        lambda trees: rows(*({"text": "(AP (x)) a", "pred": str(tree), "n": [1, None]} for tree in trees)),
        lambda trees: json.dumps({"tree": {str(number): str(tree) for number, tree in enumerate(trees)}}),
        lambda trees: pprint.pformat([as_lists(tree) for tree in trees], width=300),
        lambda trees: repr({"con": trees, "ok": True}),
        lambda trees: "\n".join(ascii(nltk.ParentedTree.convert(tree)) for tree in trees),
        lambda trees: "\n".join(repr(nltk.ProbabilisticTree.convert(tree)) for tree in trees),
    ],
)
def test_any_way_of_saving_gives_the_same_trees(read, dev, save):
    odd = read_tree(r"""(IP (NN it's) (PU ") (NN a\b) (NN Tree) (NN None) (NN [1]) (NN 😀))""")
    trees = [*random.Random(0).sample([tree for document in dev for tree in document.parsed], 20), odd]
    assert [record.tree for record in read(save([nltk.Tree.fromstring(write_tree(tree)) for tree in trees]))] == trees


def test_documents_speakers_and_ids(read):
    fields = [{"doc_id": 1, "id": 7, "speaker": "甲"}, {"doc_id": 1}, {"doc_id": 2}]
    found = read(rows(*({"tree": TREE, **row} for row in fields)))
    assert [(r.line, r.starts_document, r.id, r.speaker) for r in found] == [
        (1, True, "7", "甲"),
        (2, False, None, None),
        (3, True, None, None),
    ]
    document = {"sentences": [{"parse": TREE, "binaryParse": TREE}, {"parse": "SENTENCE_SKIPPED_OR_UNPARSABLE"}]}
    for text in (rows(document, {"sentences": []}, document), json.dumps([document] * 2)):
        assert [(r.starts_document, write_tree(r.tree)) for r in read(text)] == [(True, TREE), (False, "(())")] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (rows({"gold": TREE, "pred": TREE}), ":1: both .gold and .pred hold trees"),
        (rows({"t": TREE}, {"u": 1}), ":2: this row has no tree"),
        (rows({"u": 1}, {"t": TREE}), ":1: this row has no tree"),
        (rows({"sentences": [{"parse": TREE}, {}]}), r"sentences\[1\] has no tree"),
        (rows({"tree": TREE}, {"tree": TREE[:-1]}), ":2: in .tree, tree never closes"),
        (rows({"tree": TREE}) + '{"tree": \n}\n', ":3: broken JSON"),
        (rows({"tree": TREE})[:-5], ":1: broken JSON"),
        (rows({"tree": "(NP (NN \ud83d))"}), "is no character"),
        (rows(["NP", [["NN", [""]]]]), "is empty"),
        (rows(["NP", [["NN", [3]]]]), "3 under NN is not a tagged word"),
        (rows({"sentences": [{"tokens": []}]}), "no tree found"),
        ('["A", [' * 5000, "levels deep"),
        ("[Tree('NN', ['\\x4'])]", "broken escape"),
        ("[Tree('NN', [__import__('os')])]", "broken JSON or Python"),
    ],
    ids=lambda value: value[:30],
)
def test_faults_are_named_with_their_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_rows_are_streamed_and_one_value_has_a_limit(monkeypatch):
    monkeypatch.setattr(json_values, "MAX_VALUE_CHARACTERS", 100)
    assert len(list(json_values.json_values(["[1, 2]\n"] * 1000, "in"))) == 1000
    with pytest.raises(InputError, match=r"over 100 characters; .* JSON Lines"):
        list(json_values.json_values(["[", *["1, "] * 1000], "in"))


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_samples_give_trees_or_a_message(read, name):
    text, chance, refused = (FAULTS / name).read_text("utf-8"), random.Random(0), 0
    for _ in range(400):
        at = chance.randrange(len(text))
        try:
            found = read(
                text[:at] + chance.choice(["", *"()[]{}\"',:\\\n 1", "null", "[]"]) + text[at + chance.randrange(4) :]
            )
        except InputError:
            refused += 1
        else:
            assert all(record.tree.label is not None for record in found)
    assert 0 < refused < 400


@pytest.mark.parametrize("is_grouped", [True, False])
def test_nested_lists_come_back_in_their_own_form(dev, is_grouped):
    for tree in dev[0].gold:
        nested = as_lists(nltk.Tree.fromstring(write_tree(tree)), is_grouped)
        assert to_node(nested) == tree
        assert to_class_of(nested, tree) == nested
