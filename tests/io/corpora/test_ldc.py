"""What a release of CTB or OntoNotes holds besides the trees that are read."""

from trees_in_common import GOLD

from eerecover.io.corpora.ldc import Release


def test_each_file_is_read_or_has_a_reason(tmp_path):
    reasons = {
        "bracketed/chtb_0001.nw": None,
        "raw/chtb_0001.nw": "another form of a document that is read",
        "raw/chtb_0002.nw": "no trees",
        "chinese/annotations/cnn_0003.parse": None,
        "chinese/annotations/cnn_0003.coref": None,
        "chinese/annotations/cnn_0003.onf": "another form of a document that is read",
        "chinese/annotations/cnn_0003.prop": "not named as the release's trees",
        "english/annotations/wsj_0004.parse": "documentation or another language",
        ".chtb_0005.nw": "hidden",
    }
    for name in reasons:
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text("下雨了。\n" if name.startswith("raw") else GOLD, encoding="utf-8")
    release = Release(tmp_path)
    assert [file.stem for file in release.files()] == ["cnn_0003", "chtb_0001"]
    assert release.left_out == {tmp_path / name: reason for name, reason in reasons.items() if reason}
