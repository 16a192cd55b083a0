"""``clauses``."""

import json

from trees_in_common import BARE


def test_clauses(cli):
    trees = (
        BARE
        + "(ROOT (IP (IP (NP (NN 雨)) (VP (VV 停) (AS 了))) (PU ，) (IP (NP (PN 我们)) (VP (VV 出发))) (PU 。)))\n(())\n"
    )
    status, out, _ = cli("clauses", "-", stdin=trees)
    assert status == 0
    for part in (
        "<stdin>:1: 喝 他 泡 的 茶",
        "predicate 泡, arguments: [他]",
        "<C1>",
        "comma after 停了: end of sentence",
    ):
        assert part in out
    drawing = cli("-", "--format", "pretty", stdin=BARE).out.strip("\n")
    assert "*pro*" in drawing
    assert out.startswith(f"<stdin>:1: 喝 他 泡 的 茶\n{drawing}\n  clause C1")
    nested, joined, failed = map(json.loads, cli("clauses", "-", "--json", stdin=trees).out.splitlines())
    assert [clause["predicates"][0]["verb"]["text"] for clause in nested["clauses"]] == ["泡", "喝"]
    assert [(comma["position"], comma["ends_sentence"]) for comma in joined["commas"]] == [(3, True)]
    assert failed == {"words": [], "commas": [], "clauses": []}
