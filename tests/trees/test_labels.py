"""Labels and empty leaves, split into parts and put together again."""

import pytest

from eerecover.trees.labels import parse_label, parse_leaf


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("", ("", (), None, None)),
        ("IP=9", ("IP", (), None, 9)),
        ("NP=2", ("NP", (), None, 2)),
        ("NP-SBJ-1=3", ("NP", ("SBJ",), 1, 3)),
        ("NP-PN-SBJ-12", ("NP", ("PN", "SBJ"), 12, None)),
        ("-LRB-", ("-LRB-", (), None, None)),
        ("-NONE-", ("-NONE-", (), None, None)),
    ],
)
def test_labels(text, parts):
    assert parse_label(text) == parts
    assert str(parse_label(text)) == text


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("*", ("*", None, None)),
        ("*-2", ("*", 2, None)),
        ("*pro*:event", ("*pro*", None, "event")),
        ("*pro*-1:我", ("*pro*", 1, "我")),
    ],
)
def test_leaves(text, parts):
    assert parse_leaf(text) == parts
    assert str(parse_leaf(text)) == text
