"""A model of every format version still opens and works. The files in data/models are never remade."""

from pathlib import Path

import pytest

import eerecover
from eerecover.learn.archive import FORMAT_VERSION

MODELS = Path(__file__).parent / "data" / "models"
RELATIVE = "(ROOT (IP (VP (VV 喜欢) (NP (CP (IP (NP (PN 她)) (VP (VV 养))) (DEC 的)) (NP (NN 猫))))))"
CHAT = ["(IP (NP (PN 我)) (VP (VV 来)) (PU 。))", "(IP (VP (ADVP (AD 别)) (VP (VV 动))) (PU ！))"]


@pytest.mark.parametrize("version", range(1, FORMAT_VERSION + 1))
def test_every_part_of_a_stored_model_works(version):
    recoverer = eerecover.load(MODELS / f"format-{version}.npz")
    assert [(e.gap, e.type) for e in recoverer.analyze(RELATIVE).empties] == [(0, "*pro*"), (1, "*OP*"), (3, "*T*")]
    empty = recoverer.analyze_document(CHAT, speakers=["甲", "乙"], resolve=True)[1].empties[0]
    assert (empty.pronoun, empty.antecedent) == ("你", eerecover.Speaker("甲"))
    assert [(p.offset, p.pronoun) for p in recoverer.restore_pronouns("别动！")[0].pronouns] == [(0, "你")]


def test_a_stored_model_with_a_learnt_inventory_works():
    tree = "(S (NP (PRP I)) (VP (VBD said) (SBAR (S (NP (DT the) (NN map)) (VP (VBD was) (VP (VBN lost)))))))"
    empties = eerecover.load(MODELS / "format-2-english.npz").analyze(tree).empties
    assert [(e.gap, e.type, e.antecedent and e.antecedent.start) for e in empties] == [(2, "0", None), (6, "*", 2)]
