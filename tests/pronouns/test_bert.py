"""The model ``bert``. Most of these need the encoder, which the model hub serves."""

import json
import sys
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from model_building.fit_bert import fit_pronouns, untrained_weights
from model_building.teaching import PronounTeacher

import eerecover
from eerecover.cli.main import main
from eerecover.encoder.bert import ENCODER, REVISION
from eerecover.model.archive import read_archive
from eerecover.model.load import load_model
from eerecover.pronouns.bert.encoder import TokenSpan, WordBert
from eerecover.recoverer import Recoverer
from eerecover.resources import BERT_MODEL
from eerecover.text.turns import Mark, Passage, Turn
from eerecover.training.pronoun_data import from_text


@pytest.fixture(scope="module")
def snapshot():
    """The folder of the hub's cache that holds the pinned encoder."""
    try:
        return Path(hf_hub_download(ENCODER, "model.safetensors", revision=REVISION)).parent
    except LocalEntryNotFoundError:
        pytest.skip("the encoder is not in the cache, and the model hub cannot be reached")


@pytest.fixture(scope="module")
def bert(snapshot):
    return load_model("bert")


def pronouns(bert, lines, **options):
    return [[(p.offset, p.pronoun) for p in r.pronouns] for r in Recoverer(bert).restore_pronouns(lines, **options)]


def test_finds_and_types(bert):
    assert pronouns(bert, ["吃饭了吗？", "", "😀 ok"]) == [[(0, "你")], [], []]


@pytest.mark.parametrize(("subject", "pronoun"), [("我姐姐", "她"), ("我哥哥", "他")])
def test_gender_comes_from_the_line_before(bert, subject, pronoun):
    lines = [f"{subject}是一名飞行员。", "*pro*1987年毕业于航空学院。"]
    assert pronouns(bert, lines, given=True) == [[], [(0, pronoun)]]


def test_types_a_tree(bert):
    tree = "(IP (VP (ADVP (AD 别)) (VP (VV 碰) (NP (NN 烙铁)))) (PU ！))"
    assert "*pro*:你" in Recoverer(bert).recover(tree)


def test_a_line_longer_than_the_encoders_window(bert):
    (found,) = pronouns(bert, ["*pro*别碰烙铁[MASK]，" * 70 + "*pro**pro*"], given=True)
    assert [offset for offset, _ in found] == [*range(0, 771, 11), 770]


def test_windows_hold_each_target_once(bert):
    span = TokenSpan(list(range(1000, 3000)), [0, 0, *range(5, 2000, 7)])
    windows = list(bert.pronouns.bert.encoder.windows(span))
    assert [window.tokens[target] for window in windows for target in window.targets] == [
        1000 + s for s in span.targets
    ]
    assert max(len(window.tokens) for window in windows) <= 512


def test_training_gives_weights_like_those_that_ship(bert, tmp_path):
    encoder = WordBert(ENCODER)
    passage = Passage("a", [Turn("别碰烙铁！", None, (Mark(0, "你"),))])
    documents = [from_text(passage, bert.grammar, bert.lexicon)] * 4
    first = untrained_weights(encoder, bert.grammar.pronouns)
    weights = fit_pronouns(encoder, first, documents, bert.grammar, 2, tmp_path / "checkpoint.pt", seed=0)
    assert {name: array.shape for name, array in weights.items()} == {
        n: h.shape for n, h in bert.pronouns.bert.heads.items()
    }
    assert all(array.any() for name, array in weights.items() if name.endswith(".up"))


def test_the_teacher_labels_each_gap_of_a_document(bert):
    turns = [Turn("别碰烙铁！", None, (Mark(0, ""),)), Turn("好"), Turn("我姐姐很忙，还在加班。", None, (Mark(6, ""),))]
    teacher = PronounTeacher(read_archive(BERT_MODEL)[1], list(bert.grammar.pronouns))
    taught = teacher(from_text(Passage("a", turns), bert.grammar, bert.lexicon))
    assert [[label.pronoun for label in line.labels] for line in taught.lines] == [["你"], [], ["她"]]


def test_encoder_from_a_folder(bert, tmp_path, capsys):
    encoder = WordBert(ENCODER)
    for part in (encoder.model, encoder.tokenizer):
        part.save_pretrained(tmp_path / "copy")
    (tmp_path / "a.txt").write_text("吃饭了吗？", encoding="utf-8")
    options = ["--model", "bert", "--encoder", str(tmp_path / "copy"), "--format", "jsonl"]
    assert main(["pronouns", str(tmp_path / "a.txt"), *options]) == 0
    assert [found["pronoun"] for found in json.loads(capsys.readouterr().out)["pronouns"]] == ["你"]


def test_the_pinned_revision_is_loaded_when_the_hubs_main_has_moved(bert, snapshot, tmp_path, monkeypatch):
    repository = tmp_path / snapshot.parents[1].name
    for folder in ("snapshots", "refs"):
        (repository / folder).mkdir(parents=True)
    (repository / "snapshots" / REVISION).symlink_to(snapshot)
    (repository / "refs" / "main").write_text("0" * 40)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert pronouns(load_model("bert"), ["吃饭了吗？"]) == [[(0, "你")]]


def test_a_folder_without_the_encoder_says_what_to_do(tmp_path):
    with pytest.raises(eerecover.ModelError, match=r"cannot load BERT.*--encoder"):
        eerecover.load("bert", encoder=tmp_path)


def test_without_the_extra_the_message_names_it(monkeypatch):
    for module in ("adapted", "encoder"):
        monkeypatch.delitem(sys.modules, f"eerecover.pronouns.bert.{module}", raising=False)
    monkeypatch.setitem(sys.modules, "transformers", None)
    with pytest.raises(eerecover.ModelError, match=r"needs transformers.*\[bert\]"):
        eerecover.load("bert")
