"""A tiny teacher and student, trained end to end on a BERT with random weights."""

import pickle
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
import transformers
from build_encoder import model_around_student
from encoder_building.build import EncoderBuild, Recipe

from eerecover.encoder.bert import LAYERS, FrozenBert
from eerecover.encoder.characters import fold
from eerecover.encoder.inputs import InputTable
from eerecover.encoder.teacher import TeacherNetwork
from eerecover.io.reader import read_tree
from eerecover.io.writer import unescape
from eerecover.model.archive import read_archive
from eerecover.model.load import load_model
from eerecover.model.save import save_model
from eerecover.recoverer import Recoverer
from eerecover.syntax.legality import legality_faults
from eerecover.training.encoding import loop
from eerecover.training.encoding.student import Shape
from eerecover.trees.node import overt_words

RECIPE = Recipe(shape=Shape(width=32, word_width=8, layers=1), teacher_epochs=6, passes=6, tuning_epochs=6)


def text_of(tree, model):
    return fold(unescape("".join(overt_words(tree))), model.lexicon.simplification)


@pytest.fixture(scope="module")
def bert_folder(tmp_path_factory, dev, fast):
    characters = sorted(
        {character for document in dev[:24] for tree in document.gold for character in text_of(tree, fast)}
    )
    vocabulary = {
        token: number for number, token in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *characters])
    }
    config = transformers.BertConfig(
        vocab_size=len(vocabulary),
        hidden_size=32,
        num_hidden_layers=LAYERS,
        num_attention_heads=1,
        intermediate_size=32,
    )
    folder = tmp_path_factory.mktemp("bert")
    torch.manual_seed(0)
    transformers.BertModel(config).save_pretrained(folder)
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def new_build(bert_folder, dev, fast):
    parses = [tree for document in dev[12:24] for tree in document.beam]
    sentences = [text_of(tree, fast) for tree in parses]
    return lambda work: EncoderBuild(work, fast, FrozenBert(bert_folder), dev[:12], sentences, parses[:20], RECIPE)


@pytest.fixture(scope="module")
def build(new_build, tmp_path_factory):
    return new_build(tmp_path_factory.mktemp("work"))


@pytest.fixture(scope="module")
def tiny(build):
    return model_around_student(build)


def test_the_built_model_is_stored_and_parses(tiny, tmp_path, dev):
    save_model(tiny, tmp_path / "tiny.npz")
    lines = [unescape("".join(overt_words(tree))) for tree in dev[0].gold]
    parsed = Recoverer(load_model(tmp_path / "tiny.npz")).parse(lines, lines=True)
    assert parsed == pickle.loads(pickle.dumps(Recoverer(tiny))).parse(lines, lines=True)
    assert ["".join(sentence.words) for sentence in parsed] == lines
    assert [fault for sentence in parsed for fault in legality_faults(read_tree(sentence.tree), tiny.grammar)] == []


def test_training_teaches_the_tags(tiny, dev):
    leaves = [(overt_words(tree), tree) for document in dev[:12] for tree in document.gold]
    stop, right, total = tiny.encoder.labels.tags.index("PU"), 0, 0
    for words, _ in leaves:
        [piece] = tiny.encoder.read(words).pieces
        marks = [position for position, word in enumerate(words) if word in "，。"]
        right += int((piece.tags.argmax(axis=1)[marks] == stop).sum())
        total += len(marks)
    assert right > 0.9 * total > 0


def test_onnx_runtime_agrees_with_torch(build, tiny, dev):
    student, network = build.tuned_student(), tiny.encoder.network
    for tree in dev[0].gold:
        text = text_of(tree, tiny)
        first = last = list(range(len(text) + 2))
        with torch.no_grad():
            states = student(torch.from_numpy(InputTable(student.vocabulary).rows(text))[None])
            *scores, fences = student.heads.words(states, torch.tensor([first]), torch.tensor([last]))
            labels = student.heads.labels(fences[0], torch.tensor([0]), torch.tensor([len(text)]))
            wanted = [student.heads.boundaries(states)[0], *(score[0] for score in scores), labels]
        states, boundaries = network.read_characters(text)
        *scores, fences = network.read_words(states, first, last)
        found = [boundaries, *scores, network.label_spans(fences, [0], [len(text)])]
        for exact, rounded in zip(wanted, found, strict=True):
            assert np.abs(exact.numpy() - rounded).mean() < 0.05  # in log odds
            assert np.corrcoef(exact.numpy().ravel(), rounded.ravel())[0, 1] > 0.98


def test_the_written_teacher_gives_the_trained_ones_states(build, bert_folder, tmp_path):
    build.write_teacher(tmp_path / "teacher.npz")
    network = TeacherNetwork(bert_folder, build.labels, read_archive(tmp_path / "teacher.npz")[1])
    text = build.sentences[0]
    with torch.no_grad():
        wanted = build.teacher(build.bert.lower(build.bert.embed(text)))
    assert np.allclose(network.read_characters(text)[0], wanted.numpy(), atol=0.02)


def test_a_stopped_build_goes_on_to_the_same_weights(build, new_build, tmp_path, monkeypatch):
    wanted = build.teacher.trained_parameters()
    for name in ("frozen", "frozen-gold"):
        shutil.copytree(build.work / name, tmp_path / name)
    save = loop.save_atomically

    def save_and_stop(content, path):
        save(content, path)
        if content["done"] == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop, "_SECONDS_BETWEEN_CHECKPOINTS", -1)
        patch.setattr(loop, "save_atomically", save_and_stop)
        with pytest.raises(KeyboardInterrupt):
            new_build(tmp_path).write_teacher(tmp_path / "teacher.npz")
    found = new_build(tmp_path).teacher.trained_parameters()
    assert all(torch.equal(found[name], weight) for name, weight in wanted.items())


def test_parses_of_other_sentences_are_refused(new_build, tmp_path):
    build = new_build(tmp_path)
    with pytest.raises(SystemExit, match="other sentences"):
        replace(build, sentences=build.sentences[1:]).write_teacher(tmp_path / "teacher.npz")
