"""A file that is no sound model is a ``ModelError``, and a fault in our own code is not."""

import pickle
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from stored_models import FOLDER, read_file, write_file

import eerecover
from eerecover import ModelError
from eerecover.model.archive import read_archive, write_archive
from eerecover.model.load import load_model
from eerecover.model.schema import FORMAT_VERSION


@pytest.mark.parametrize(
    "damage",
    [lambda data: b"", lambda data: data[: len(data) // 2], lambda data: data[:999] + bytes(99) + data[1098:]],
    ids=["empty", "cut short", "overwritten"],
)
def test_damaged_bytes(damage, tmp_path):
    (tmp_path / "bad.npz").write_bytes(damage((FOLDER / "format-3.npz").read_bytes()))
    with pytest.raises(ModelError, match=r"bad\.npz: damaged.*eerecover train"):
        load_model(tmp_path / "bad.npz")


def test_no_flipped_bit_before_an_array_changes_its_weights(tmp_path):
    path, weights = tmp_path / "model.npz", np.linspace(1, 2, 20_000, dtype=np.float16)
    write_archive(path, b"{}", {"weights": weights})
    sound = path.read_bytes()
    start = sound.rindex(b"\x93NUMPY")
    for bit in range(start * 8, (start + 72) * 8):
        flipped = bytearray(sound)
        flipped[bit // 8] ^= 1 << bit % 8
        path.write_bytes(flipped)
        with pytest.raises(ModelError, match="damaged"):
            read_archive(path)


def test_a_wrong_method_of_compression(tmp_path):
    content = bytearray((FOLDER / "format-3.npz").read_bytes())
    content[content.rindex(b"PK\x01\x02") + 10] = zipfile.ZIP_LZMA  # the method, in the last entry of the directory
    (tmp_path / "bad.npz").write_bytes(content)
    with pytest.raises(ModelError, match=r"damaged.*packed"):
        load_model(tmp_path / "bad.npz")


def test_a_header_that_is_nested_too_deeply(tmp_path):
    write_archive(tmp_path / "bad.npz", b'{"about":' + b"[" * 200_000, {})
    with pytest.raises(ModelError, match=r"damaged.*nested"):
        load_model(tmp_path / "bad.npz")


def test_a_path_through_a_file_is_not_called_damage():
    with pytest.raises(ModelError, match="cannot read the model"):
        load_model(FOLDER / "format-3.npz" / "model.npz")


def spoil_kind(classifier):
    classifier["labels"][0] = "NP ("


IN_ANY_FORMAT = {
    "newer": (lambda header, arrays: header.update(format=FORMAT_VERSION + 1), "newer release.*upgrade"),
    "misspelt key": (lambda header, arrays: header.update(lexikon={}), "damaged.*lexikon"),
    "no heads": (lambda header, arrays: header["grammar"].pop("heads"), "damaged.*heads"),
    "characters": (lambda header, arrays: header["lexicon"].update(characters={"貓貓": "猫"}), "damaged.*characters"),
    "lexicon": (lambda header, arrays: header["lexicon"].update(transitivity={"看": 3}), "damaged.*transitivity"),
    "pattern": (lambda header, arrays: header["grammar"]["constructions"].update(script=f"a{{{10**20}}}"), "damaged"),
    "no array": (lambda header, arrays: arrays.pop("vectors"), "damaged.*lacks the array 'vectors'"),
    "short": (lambda header, arrays: arrays.update(commas=arrays["commas"][1:]), "damaged"),
    "two axes": (lambda header, arrays: arrays.update(commas=arrays["commas"][:, None]), "damaged"),
    "turned": (lambda header, arrays: arrays.update({"pronouns.cues": arrays["pronouns.cues"].T}), "damaged"),
    "nan weight": (lambda header, arrays: arrays["commas"].fill(np.nan), "damaged.*commas"),
    "text weights": (lambda header, arrays: arrays.update(commas=np.array(["a"])), "damaged.*commas"),
}
IN_ONE_FORMAT = [
    ("format-2", lambda header: header.pop("tagger"), "missing required field `tagger`"),
    ("format-2", lambda header: header["classifiers"].pop("detector.bare"), "no detector for 'bare'"),
    ("format-2", lambda header: header["classifiers"]["commas"].update(bias=float("nan")), "damaged"),
    ("format-3", lambda header: header["stages"].pop(0), "needs one stage 'commas', and has 0"),
    ("format-3", lambda header: header["stages"][0].update(stage="colons"), "colons"),
    ("format-3", lambda header: header["stages"][0]["classifier"].update(bias=float("nan")), "damaged"),
    ("format-3", lambda header: header["stages"][2].update(view="round"), "round"),
    ("format-2", lambda header: spoil_kind(header["classifiers"]["kinds.subject"]), "no kind"),
    ("format-3", lambda header: spoil_kind(header["stages"][2]["inventory"]["kinds"]["subject"]), "no kind"),
    ("format-3-english", lambda header: header["stages"][2]["inventory"]["patterns"].append("x"), "patterns"),
]


@pytest.mark.parametrize("name", ["format-2", "format-3"])
@pytest.mark.parametrize("fault", IN_ANY_FORMAT)
def test_unusable_contents_are_refused_on_loading(name, fault, tmp_path):
    (damage, message), (header, arrays) = IN_ANY_FORMAT[fault], read_file(name)
    damage(header, arrays)
    with pytest.raises(ModelError, match=message):
        load_model(write_file(tmp_path / "bad.npz", header, arrays))


@pytest.mark.parametrize(("name", "damage", "message"), IN_ONE_FORMAT)
def test_a_missing_or_wrong_part_is_named(name, damage, message, tmp_path):
    header, arrays = read_file(name)
    damage(header)
    with pytest.raises(ModelError, match=message):
        load_model(write_file(tmp_path / "bad.npz", header, arrays))


@pytest.mark.parametrize("name", ["format-2", "format-3", "format-3-english"])
@pytest.mark.filterwarnings("ignore::eerecover.EERecoverWarning")
def test_any_change_to_a_header_gives_a_message_or_a_working_model(name, tmp_path):
    chance, refused = random.Random(0), 0
    trees = [
        "(IP (VP (VV 喜欢) (NP (CP (IP (VP (VV 养))) (DEC 的)))) (PU ，) (_ 猫))",
        "(S (NP (PRP It)) (VP (VBD was) (VP (VBN lost))))",
    ]
    for _ in range(60):
        header, arrays = read_file(name)
        holder, key = header, chance.choice(list(header))
        while isinstance(holder[key], dict | list) and holder[key] and chance.random() < 0.85:
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([None, "", "(", -1, 1e300, [], {}])
        try:
            recoverer = eerecover.load(write_file(tmp_path / "changed.npz", header, arrays))
        except ModelError:
            refused += 1
        else:
            assert all(
                0 <= empty.score <= 1 for a in recoverer.analyze_document(trees, resolve=True) for empty in a.empties
            )
    assert refused > 30


def test_a_bug_of_ours_is_not_called_damage(monkeypatch):
    monkeypatch.setattr("eerecover.model.load.Scanner", lambda *_: {}["oops"])
    with pytest.raises(KeyError, match="oops"):
        load_model(FOLDER / "format-3.npz")


def test_integer_arrays_are_kept_as_they_are(tmp_path):
    header, arrays = read_file("format-3-english")
    path = write_file(tmp_path / "model.npz", header, arrays | {"quantised": np.array([-128, 127], np.int8)})
    assert read_archive(path)[1]["quantised"].dtype == np.int8
    assert load_model(path).about == header["about"]


class Marker:
    """Unpickling this makes a file."""

    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize(
    "write",
    [lambda path, marker: path.write_bytes(pickle.dumps(marker)), lambda path, marker: np.savez(path, header=[marker])],
    ids=["pickle", "object array"],
)
def test_pickled_model_is_refused_unread(write, tmp_path):
    write(tmp_path / "bad.npz", Marker(tmp_path / "unpickled"))
    with pytest.raises(ModelError, match="not an eerecover model"):
        load_model(tmp_path / "bad.npz")
    assert not (tmp_path / "unpickled").exists()
