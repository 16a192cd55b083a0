"""``--vectors``, with and without gensim."""

import sys

import pytest

from eerecover.errors import InputError, ModelError
from eerecover.training import user_vectors


def test_a_python_without_gensim_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr(user_vectors, "_FIRST_PYTHON_WITHOUT_GENSIM", sys.version_info[:2])
    monkeypatch.setitem(sys.modules, "gensim", None)
    with pytest.raises(ModelError, match=r"--vectors needs Python 3\.13 or earlier"):
        user_vectors.read_user_vectors(tmp_path / "a.vec", None)


def test_the_named_encoding_is_for_a_file_that_is_not_utf8(tmp_path):
    pytest.importorskip("gensim")
    path = tmp_path / "a.vec"
    for encoding in ("utf-8", "gb18030"):
        path.write_text("3 2\n吃饭 1 0\n天黑 0 1\n睡觉 1 1\n", encoding)
        assert list(user_vectors.read_user_vectors(path, "gb18030").words) == ["吃饭", "天黑", "睡觉"]
    with pytest.raises(InputError, match="--encoding"):
        user_vectors.read_user_vectors(path, None)
