"""Made-up corpora in the LDC's layouts, and the experiments that need a parser."""

import json
from pathlib import Path

import pytest
from trees_in_common import GOLD

from eerecover.experiments.parsing.exchange import read_trees, write_trees
from eerecover.experiments.parsing.pieces import cut_tree
from eerecover.experiments.parsing.tokens import with_tokens
from eerecover.io.corpora.ldc import Release
from eerecover.io.corpus import read_corpus
from eerecover.model.load import load_model
from eerecover.resources import data_dir
from eerecover.trees.empties import strip
from eerecover.trees.node import overt_words

CONDITIONS = ["none", "gold-positions", "gold-types", "linear", "structured", "hybrid", "reparsed"]
TWO_CLAUSES = (
    "(ROOT (IP (IP (NP-SBJ (NN 雨)) (VP (VV 停) (AS 了))) (PU ，) (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 走))) (PU 。)))\n"
)
NUMBERS = [1, 40, 41, 81, 899, 900, 901, 1001]
LAYOUTS = {
    "CTB 5": ("ctb5.1/data/bracketed/chtb_{:03}.fid", ["ctb5.1/data/postagged/chtb_{:03}.fid"]),
    "CTB 6": ("data/gb/bracketed/chtb_{:04}.fid", ["data/utf8/raw/chtb_{:04}.fid"]),
    "CTB 9": ("x/data/bracketed/chtb_{:04}.nw", ["x/data/raw/chtb_{:04}.nw", "x/data/segmented/chtb_{:04}.nw"]),
    "renamed folders": ("z/chtb_{:04}.fid", ["a/chtb_{:04}.fid"]),
    "OntoNotes": ("data/files/data/chinese/annotations/nw/xinhua/00/chtb_{:04}.parse", ["data/files/data/chinese/annotations/nw/xinhua/00/chtb_{:04}.onf", "data/files/data/english/annotations/nw/xinhua/00/chtb_{:04}.parse"]),
}  # fmt: skip
PARSE = """(TOP (IP (NP-SBJ (NP (NN 邻居)) (NP (NN 阿姨))) (VP (VV 来) (AS 了)) (PU 。)))
(TOP (IP (NP-SBJ (-NONE- *pro*)) (VP (VV 带) (AS 了) (NP-OBJ (NN 饺子))) (PU 。)))
"""
COREF = """<COREF ID="8" TYPE="IDENT"><COREF ID="9" TYPE="APPOS" SUBTYPE="HEAD">邻居</COREF> 阿姨</COREF> 来 了 。
<COREF ID="8" TYPE="IDENT">*pro*</COREF> 带 了 饺子 。
"""
ONTONOTES = "on/data/files/data/chinese/annotations/bc/talk/00/talk_0001"


def write_release(write, layout="CTB 9", trees=GOLD):
    treed, untreed = LAYOUTS[layout]
    for number in NUMBERS:
        text = f"<DOC>\n<S ID={number}>\n{trees}</S>\n</DOC>\n"
        write("ldc/" + treed.format(number), text.encode("gb18030" if layout in ("CTB 5", "CTB 6") else "utf-8"))
        for name in untreed:
            write("ldc/" + name.format(number), "<S ID=1>\n(喝_VV 茶_NN\n</S>\n")
    write("ldc/docs/readme.txt", "(IP (a broken example\n")


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_and_both_spellings_of_the_split(write, tmp_path, layout):
    write_release(write, layout)
    release, warnings = Release(tmp_path / "ldc"), []

    def part(split, name):
        files = release.part(split, name, warnings.append)
        assert [overt_words(d.gold[0])[0] for d in read_corpus(files)] == ["喝"] * len(files)
        return [int(file.stem[5:]) for file in files]

    assert [part("paper", name) for name in ("train", "dev", "test")] == [[81, 899], [41], [1, 40, 900, 901]]
    assert [part("paper-0900", name) for name in ("train", "test")] == [[81, 899, 900], [1, 40, 901]]
    assert part("tenths", "test") == [899]
    assert "chtb_0082-0325, 0400-0454" in warnings[0]
    assert "chtb_0002-0039, 0902-0931" in warnings[2]


def test_train_finds_the_trees_and_keeps_the_default_pronouns(cli, write):
    write_release(write)
    status, _, err = cli("train", "ldc", "--split", "paper", "-o", "my.npz")
    assert (status, load_model("my.npz").about["trees"], load_model("my.npz").about["pronouns"]) == (0, 2, "default")
    assert "keeping the default pronoun network" in err
    write("ldc/mine.mrg", GOLD)
    assert f"{len(NUMBERS) + 1} trees" in cli("train", "ldc", "-o", "my.npz").err


def test_a_wrong_folder_or_a_missing_part_is_named(cli, write):
    write("notes/a.mrg", GOLD)
    cli("experiment", "reproduce", "--corpus", "notes").assert_refused("notes: no trees of CTB")
    cli("train", "absent", "--split", "paper", "-o", "my.npz").assert_refused("absent: no such folder")
    write("ldc/chtb_0001.nw", GOLD)
    cli("experiment", "taggers", "--corpus", "ldc").assert_refused("train part", "chtb_0081-0325")
    assert cli("experiment", "taggers", "--split", "paper").status == 2


def write_ontonotes(write, parts):
    write(f"{ONTONOTES}.parse", PARSE * len(parts))
    texts = "".join(f'<TEXT PARTNO="{n:03}">\n{part}</TEXT>\n' for n, part in enumerate(parts))
    write(f"{ONTONOTES}.coref", f'<DOC DOCNO="talk">\n{texts}</DOC>\n')


def test_coref_links_a_pronoun_within_its_part(write, tmp_path):
    write_ontonotes(write, [COREF, "邻居 阿姨 来 了 。\n" + COREF.splitlines(True)[1]])
    (document,) = read_corpus(Release(tmp_path / "on").files())
    assert (document.links, document.genre) == ([(1, 0, 0, 0, 2)], "bc")


@pytest.mark.parametrize("base", ["default", "none"])
def test_coref_trains_the_resolver(cli, write, model, fast, base, monkeypatch):
    write_ontonotes(write, [COREF] * 100)
    monkeypatch.setattr("eerecover.training.from_files._MIN_ENCODER_TREES", 10_000)
    assert cli("train", "on", "-o", "my.npz", "--base", base, "-q").status == 0
    start = model if base == "default" else fast
    assert (load_model("my.npz").resolver.ranker.weights["output"] != start.resolver.ranker.weights["output"]).any()
    last = cli("-", "--model", "my.npz", "--resolve", "--format", "jsonl", stdin=PARSE).out.splitlines()[1]
    assert json.loads(last)["empties"][0]["antecedent"]["text"] == "邻居阿姨"


@pytest.mark.parametrize(("old", "new"), [("来 了", "来了"), ("阿姨</COREF>", "阿姨"), ("来", "来</COREF>")])
def test_a_coref_file_that_does_not_fit(cli, write, old, new):
    write_ontonotes(write, [COREF.replace(old, new)])
    cli("train", "on", "-o", "my.npz", "-q").assert_refused("talk_0001.coref:3")


def test_reproduce_and_parsing_share_their_work(cli, write):
    write_release(write, trees=GOLD + TWO_CLAUSES)
    options = ["--corpus", "ldc", "--seeds", "2", "--epochs", "6", "--json"]
    status, out, err = cli("experiment", "reproduce", *options)
    assert status == 0, err
    assert "--corpus" not in err
    tables = {title.split(":")[0]: rows for title, rows in json.loads(out).items()}
    assert [tables["table 1"][0][key] for key in ("type", "count", "paper count")] == ["*T*", 2, 4486]
    assert [tables[f"table {n}"][-1]["paper F"] for n in (2, 4, 5, 7)] == [86.77, 68.3, 74.6, 85.45]
    assert [tables["table 6"][-1][key] for key in ("gold", "paper gold", "paper hybrid")] == [16, 1352, 65.7]
    assert all(row["F"] > 0 for row in tables["table 2"])
    written = {path: path.stat().st_mtime_ns for path in Path("eerecover-work").rglob("*.mrg")}
    found = json.loads(cli("experiment", "parsing", *options).out)
    assert [found[name]["f"] for name in CONDITIONS[:3]] == [row["F"] for row in tables["table 2"]]
    assert all(len(found[name]["runs"]) == 2 and found[name]["spread"] >= 0 for name in CONDITIONS)
    assert written == {path: path.stat().st_mtime_ns for path in written}


def test_reproduce_says_when_the_data_is_not_the_papers(cli, write):
    trees = write("a.mrg", GOLD + TWO_CLAUSES)
    status, _, err = cli("experiment", "reproduce", "--train", trees, "--test", trees, "--seeds", "1", "--epochs", "1")
    assert status == 0
    assert "the published figures are of CTB 6.0" in err


def test_another_parser(cli, write, grammar):
    """One that knows the gold trees, but fails on the first sentence without empty elements."""
    train = sorted((data_dir("treebank") / "train").glob("*.mrg"))[::60]
    options = ["--train", *train, "--test", write("test.mrg", GOLD + GOLD + TWO_CLAUSES), "--work", "w", "--json"]
    gold = read_trees(Path("test.mrg"))
    cli("experiment", "parsing-score", *options).assert_refused("parsed.mrg")
    assert [
        row["condition"] for row in json.loads(cli("experiment", "parsing-export", *options).out)["files"]
    ] == CONDITIONS[:3]
    assert Path("w/gold-types/input.txt").read_text("utf-8").startswith("EEpro 喝 EEOP 他 泡 EET 的 茶\n")
    assert Path("w/gold-positions/input.tags").read_text("utf-8").startswith("EE VV EE PN VV EE DEC NN\n")
    plain = [with_tokens(strip(tree)) for tree in gold]
    write_trees(Path("w/none/parsed.mrg"), plain[1:])
    cli("experiment", "parsing-export", *options).assert_refused("2 trees for the 3 lines")
    write_trees(Path("w/none/parsed.mrg"), plain[::-1])
    cli("experiment", "parsing-export", *options).assert_refused("parsed.mrg:1", "input.txt:1")
    write("w/none/parsed.mrg", "(())\n" + "".join(cli("strip", "test.mrg").out.splitlines(True)[1:]))
    cli("experiment", "parsing-export", *options)
    # Nothing is recovered from the failed parse, so nothing comes from the gold tree.
    assert Path("w/hybrid/input.txt").read_text("utf-8").splitlines()[:2] == [
        "喝 他 泡 的 茶",
        "EE 喝 EE 他 泡 EE 的 茶",
    ]
    write_trees(Path("w/hybrid/parsed.mrg"), [plain[0], *map(with_tokens, gold[1:])])
    write_trees(Path("w/reparsed/parsed.mrg"), [*plain[:2], *cut_tree(plain[2], {3}, grammar)])
    status, out, err = cli("experiment", "parsing-score", *options)
    found = json.loads(out)
    assert (status, found["none"]["precision"], found["hybrid"]["f"], found["reparsed"]["f"]) == (0, 100, 100, 100)
    assert found["none"]["recall"] < 70
    assert found["recovery"]["typed"]["hybrid"]["recall"] < found["recovery"]["typed"]["hybrid, reparsed"]["recall"]
    assert found["commas"]["end of sentence"]["f"] == 100
    assert "gold-positions, gold-types, linear, structured" in err
    cli("experiment", "parsing-score", *options, "--seed", "1").assert_refused("other trees")
