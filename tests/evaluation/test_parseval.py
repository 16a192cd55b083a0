"""Brackets against the C program evalb. ``tools/build_evalb.sh`` builds it."""

import os
import random
import subprocess
from pathlib import Path

import pytest

from eerecover.evaluation.parseval import read_parse, scored_brackets
from eerecover.evaluation.scores import Counts
from eerecover.io.reader import read_tree

FOLDER = Path(os.environ.get("EVALB", Path(__file__).parents[2] / "build" / "evalb"))
PHRASES = ("NP", "NP-SBJ", "NP-1", "VP", "VP=2", "CP", "IP", "ADVP", "PRT")
TAGS = ("NN", "VV", "AD", "PU", "PU", ",", ".", ":", "``", "''")


def random_phrase(leaves, chance):
    """With unary chains and empty elements."""
    cuts = sorted(chance.sample(range(1, len(leaves)), min(chance.randint(1, 2), len(leaves) - 1)))
    parts = [leaves[start:end] for start, end in zip([0, *cuts], [*cuts, len(leaves)], strict=True)]
    children = [part[0] if len(part) == 1 and chance.random() < 0.6 else random_phrase(part, chance) for part in parts]
    if chance.random() < 0.2:
        children.insert(chance.randint(0, len(children)), "(NP-SBJ (-NONE- *pro*))")
    return f"({chance.choice(PHRASES)} {' '.join(children)})"


@pytest.mark.skipif(not (FOLDER / "evalb").is_file(), reason=f"no evalb in {FOLDER}; run tools/build_evalb.sh")
@pytest.mark.parametrize(("custom", "setting"), [("collins", ""), ("deleted", "DELETE_LABEL PU\n")])
def test_brackets_equal_evalbs(tmp_path, custom, setting):
    chance, pairs, ours = random.Random(0), [], []
    for _ in range(500):
        leaves = [f"({tag} w{n})" for n, tag in enumerate(["NN", *chance.choices(TAGS, k=chance.randrange(15))])]
        chance.shuffle(leaves)
        pairs.append([f"({chance.choice(('ROOT', 'TOP'))} {random_phrase(leaves, chance)})" for _ in range(2)])
        counts = Counts()
        counts.add(*scored_brackets(*(read_parse(read_tree(tree)) for tree in pairs[-1]), custom))
        ours.append([counts.right, counts.gold, counts.test])
    for name, trees in zip(("gold", "test"), zip(*pairs, strict=True), strict=True):
        (tmp_path / name).write_text("\n".join(trees) + "\n")
    (tmp_path / "our.prm").write_text((FOLDER / "COLLINS.prm").read_text() + "\nDELETE_LABEL ROOT\n" + setting)
    out = subprocess.check_output([FOLDER / "evalb", "-p", "our.prm", "gold", "test"], cwd=tmp_path, text=True)
    rows = [row for row in map(str.split, out.splitlines()) if len(row) == 12 and row[0].isdigit()]
    assert [list(map(int, row[5:8])) for row in rows] == ours
    assert sum(right for right, _, _ in ours) > 300
