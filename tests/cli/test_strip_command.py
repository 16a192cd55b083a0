"""``strip``."""

from pathlib import Path

import pytest
from trees_in_common import BARE, GOLD

INPUTS = Path(__file__).parents[1] / "data" / "inputs"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("", "(ROOT (IP (VP (VV 喝) (NP (CP (CP (IP (NP (PN 他)) (VP (VV 泡))) (DEC 的))) (NP (NN 茶))))))\n"),
        ("--collapse", BARE),
        ("--collapse --keep-function-tags", BARE.replace("(NP (CP", "(NP-OBJ (CP").replace("(NP (PN", "(NP-SBJ (PN")),
    ],
    ids=["plain", "collapse", "tags"],
)
def test_strip(cli, options, expected):
    assert cli("strip", "-", *options.split(), stdin=f"<S ID=1>\n{GOLD}</S>\n")[:2] == (
        0,
        f"<S ID=1>\n{expected}</S>\n",
    )


def test_a_tree_with_no_words_keeps_its_slot_when_stripped(cli):
    stripped = cli("strip", INPUTS / "no_surface_words.parse").out
    assert cli("-", "--format", "text", stdin=stripped).out == "她 笑\n\n我 走\n"
