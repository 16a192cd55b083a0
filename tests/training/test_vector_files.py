"""Files of word vectors as word2vec writes them."""

import numpy as np
import pytest

from eerecover.errors import InputError
from eerecover.training.vector_files import read_vectors

WORDS = ["</s>", "学生", "老师", "学校"]


def write(path, words):
    rows = np.random.default_rng(0).random((len(words), 3), dtype=np.float32)
    cells = [row.tobytes() if path.suffix == ".bin" else " ".join(map(str, row)).encode() for row in rows]
    path.write_bytes(b"%d 3\n" % len(words) + b"".join(b"%s %s\n" % pair for pair in zip(words, cells, strict=True)))
    return path


@pytest.mark.parametrize("name", ["a.txt", "a.bin"])
def test_a_word_cut_in_a_character_is_left_out(tmp_path, name):
    words = [word.encode() for word in WORDS]
    clean = read_vectors(write(tmp_path / name, words))
    found = read_vectors(write(tmp_path / name, [*words, "学生会".encode()[:-1]]))
    assert list(found.words) == WORDS
    assert np.array_equal(found.matrix, clean.matrix)


def test_another_encoding_is_not_taken_for_cut_words(tmp_path):
    path = write(tmp_path / "a.txt", [word.encode("gb18030") for word in WORDS])
    with pytest.raises(InputError, match="--encoding"):
        read_vectors(path)
    assert list(read_vectors(path, "gb18030").words) == WORDS
