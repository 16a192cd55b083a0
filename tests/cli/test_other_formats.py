"""CoNLL-2012, ONF, CoNLL-U and gzip, in and out."""

import gzip
import json
import random
from pathlib import Path

import conllu
import pytest
from stanza.utils.conll import CoNLL
from trees_in_common import BARE, GOLD

from eerecover.errors import InputError
from eerecover.io.files import TreeFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import escape, write_tree
from eerecover.resources import data_dir

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
SAMPLES = ["conll2012.v4_gold_conll", "ontonotes.onf", "stanza.conllu"]


def trees(path):
    return [write_tree(r.tree) for r in TreeFile(Path(path), Path(path)).records() if r.tree is not None]


@pytest.mark.parametrize("name", SAMPLES)
@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("gb18030"),
        lambda text: text.encode("utf-16"),
        lambda text: ("\n\n" + text.replace("\n\n", "\n \n\n").rstrip()).encode(),
    ],
)
def test_samples_as_users_save_them(write, name, save):
    expected = (INPUTS / name).with_suffix(".expected").read_text("utf-8").splitlines()
    data = save((INPUTS / name).read_text("utf-8"))
    assert trees(write("any-name.txt", data)) == trees(write(f"{name}.gz", gzip.compress(data))) == expected


@pytest.mark.parametrize("name", SAMPLES)
def test_damaged_samples_give_trees_or_a_message(write, name):
    text, chance, refused = (INPUTS / name).read_text("utf-8"), random.Random(0), 0
    for _ in range(400):
        at = chance.randrange(len(text))
        path = write(name, text[:at] + chance.choice(["", *"()*#\t\n -.=1", "\n\n"]) + text[at + chance.randrange(4) :])
        try:
            assert all(map(read_tree, trees(path)))
        except InputError as error:
            refused += 1
            assert str(error).startswith(f"{path}:")  # noqa: PT017
    assert 0 < refused < 400


def test_conll_2012_has_documents_and_speakers_but_no_empty_elements(cli, write):
    turn = "talk 0 0 {} VV (TOP(IP(VP*))) - - - {} * -\n\n"
    text = f"#begin document (talk); part 000\n{turn.format('走', 'A')}{turn.format('等', 'B')}#end document\n"
    path = write("talk.v4_gold_conll", text * 2)
    records = [record for record in TreeFile(path, path).records() if record.tree]
    assert [(record.speaker, record.starts_document) for record in records] == [("A", True), ("B", False)] * 2
    assert cli(path).out.count("#begin document") == 2
    assert "no empty elements here" in cli("score", path, path).err


def test_a_folder_keeps_its_layout(cli, write):
    for name in SAMPLES:
        write(f"in/deep/{name}", (INPUTS / name).read_bytes())
    write("in/a.mrg.gz", gzip.compress(BARE.encode()))
    write("in/b.parse", BARE)
    write("in/dependencies.conllu", "1\t走\t走\tVERB\tVV\t_\t0\troot\t_\t_\n")
    write("in/b.onf", (INPUTS / "ontonotes.onf").read_bytes())
    assert cli("in", "-o", "out").status == 0
    names = sorted(path.relative_to("out").as_posix() for path in Path("out").rglob("*.*"))
    assert names == ["a.mrg.gz", "b.parse", "deep/conll2012.mrg", "deep/ontonotes.mrg", "deep/stanza.mrg"]
    assert gzip.decompress(Path("out/a.mrg.gz").read_bytes()) == Path("out/b.parse").read_bytes()


@pytest.mark.parametrize("name", SAMPLES)
def test_trees_never_replace_the_file_that_held_them(cli, write, name):
    path = write("in.txt", (INPUTS / name).read_bytes())
    cli(path, "-o", path, "--format", "mrg").assert_refused("would replace")
    assert path.read_bytes() == (INPUTS / name).read_bytes()


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-9], lambda data: BARE.encode(), lambda data: data[:12] + data[:11:-1]]
)
def test_damaged_gzip(cli, write, damage):
    cli(write("a.mrg.gz", damage(gzip.compress(BARE.encode())))).assert_refused("a.mrg.gz: cannot unpack")


def test_empty_nodes(cli):
    (sentence,) = conllu.parse(cli("-", "--format", "conllu", stdin=GOLD).out)
    assert [(token["id"], token["form"]) for token in sentence if token["xpos"] == "-NONE-"] == [
        ((0, ".", 1), "我"),
        ((1, ".", 1), "*OP*"),
        ((3, ".", 1), "*T*"),
    ]
    assert sentence[5]["misc"] == {"Type": "*T*", "Label": "NP-OBJ", "Score": "1.0", "Antecedent": "0:1:1"}
    assert sentence.metadata["recovered_constituency"] == GOLD.strip()


def test_conllu_is_read_back_by_conllu_by_stanza_and_by_us(cli, write):
    odd = [INPUTS / name for name in ("failed_parse.mrg", "parens.mrg", "odd_roots.mrg", "no_surface_words.parse")]
    inputs = [*sorted((data_dir("treebank") / "dev").glob("*.parsed"))[::5], *odd]
    assert cli(*inputs, "-o", "out.conllu").status == 0
    expected = [json.loads(line) for line in cli(*inputs, "--format", "jsonl").out.splitlines()]
    gaps = [[empty["gap"] for empty in entry["empties"]] for entry in expected]
    theirs = conllu.parse(Path("out.conllu").read_text("utf-8"))
    assert [[token["id"][0] for token in s if isinstance(token["id"], tuple)] for s in theirs] == gaps
    stanzas = CoNLL.conll2doc("out.conllu", ignore_gapping=False).sentences
    assert [[word.id[0] for word in s.empty_words] for s in stanzas] == gaps
    words = [[escape(word) for word in entry["words"]] or ["_"] for entry in expected]
    assert [[escape(word.text) for word in s.words] for s in stanzas] == words
    assert trees("out.conllu") == [entry["tree"] for entry in expected]


def without_deps(line):
    fields = line.split("\t")
    return fields[:8] + fields[9:]


def test_conllu_keeps_its_own_columns_and_empty_nodes(cli):
    given = (INPUTS / "stanza.conllu").read_text("utf-8")
    out = cli("-", "--format", "conllu", stdin=given).out
    kept = [line for line in out.splitlines() if "-NONE-" not in line and "recovered_" not in line]
    assert list(map(without_deps, kept)) == list(map(without_deps, given.splitlines()))
    assert [line.split("\t")[0] for line in out.split("\n\n")[1].splitlines() if line[0] != "#"] == [
        "0.1",
        "0.2",
        "1-2",
        "1",
        "2",
        "3",
    ]
    again = cli("-", "--format", "conllu", stdin=out).out
    assert [line.split("\t")[:2] for line in again.splitlines()] == [line.split("\t")[:2] for line in out.splitlines()]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("# constituency", "# parse", ":1: this sentence has no"),
        (" (. 。)", "", ":4: the tree has 3 words"),
        ("\tAS\t", " AS ", ":7: not a line"),
    ],
)
def test_bad_conllu(cli, old, new, message):
    cli("-", stdin=(INPUTS / "stanza.conllu").read_text("utf-8").replace(old, new)).assert_refused(message)


def test_documents_stay_apart_in_conllu(cli, write):
    first, second = (INPUTS / "stanza.conllu").read_text("utf-8").partition("\n")[2].strip().split("\n\n")
    write("in/a.conllu", f"{first}\n")
    write("in/b.conllu", f"# doc_id = 1\n{first}\n\n# doc_id = 1\n{second}\n\n# doc_id = 2\n{second}\n")
    cli("in", "-o", "all.conllu", "--resolve")
    assert [len(document) for document in TreeFile(Path("all.conllu"), Path("all")).documents()] == [1, 2, 1]
    assert Path("all.conllu").read_text("utf-8").count("Antecedent=") == 1


def test_a_first_sentence_with_no_parse_is_a_fault_in_a_folder_too(cli, write):
    write("in/a.conllu", (INPUTS / "stanza.conllu").read_text("utf-8").replace("# constituency", "# parse", 1))
    cli("in").assert_refused("a.conllu:1")


def test_a_container_hides_no_trees_of_another_extension(cli, write):
    write("in/a.out", BARE)
    write("in/b.onf", (INPUTS / "ontonotes.onf").read_bytes())
    write("in/b.coref", "(no tree\n")
    assert "2 trees in 2 files" in cli("in").err


@pytest.mark.parametrize("row", ["doc\t0\t1\tnews\tok\t", "1\t" * 9])
def test_a_table_with_a_column_of_trees_is_no_container(cli, row):
    assert cli("strip", "-", "--collapse", stdin=row + GOLD).out == row + BARE


@pytest.mark.parametrize(
    ("inputs", "ids"),
    [(["in"], ["a_x_1.mrg-1", "b_x_1.mrg-1"]), (["in/a", "in/b/x 1.mrg"], ["x_1.mrg-1", "in_b_x_1.mrg-1"])],
)
def test_files_of_one_name_give_distinct_sentence_ids(cli, write, inputs, ids):
    for folder in "ab":
        write(f"in/{folder}/x 1.mrg", f"<S ID=7>\n{BARE}</S>\n")
    sentences = conllu.parse(cli(*inputs, "--format", "conllu").out)
    assert [(s.metadata["sent_id"], s.metadata["source_id"]) for s in sentences] == [(name, "7") for name in ids]


def test_our_jsonl_says_where_each_row_is_from_and_is_read_back(cli, write):
    write("in/a.mrg", f"<DOC>\n{BARE * 70}<DOC>\n{BARE}"), write("in/b.mrg", BARE), write("in/b.speakers", "甲\n")
    assert cli("in", "-o", "all.jsonl", "--model", "fast").status == 0
    rows = [json.loads(line) for line in Path("all.jsonl").read_text("utf-8").splitlines()]
    places = [(Path(row["file"]).name, row["document"], row["sentence"]) for row in rows]
    assert places[-3:] == [("a.mrg", 0, 69), ("a.mrg", 1, 0), ("b.mrg", 0, 0)]
    assert trees("all.jsonl") == [row["tree"] for row in rows]
    documents = list(TreeFile(Path("all.jsonl"), Path("all")).documents())
    assert ([len(document) for document in documents], documents[-1][0].speaker) == ([70, 1, 1], "甲")
    cli("all.jsonl", "-o", "all.jsonl", "--format", "mrg").assert_refused("would replace")


def test_a_folder_of_json_gives_bracketed_trees(cli, write):
    write("in/a.txt", "喝他泡的茶"), write("in/a.txt.json", json.dumps({"sentences": [{"parse": BARE}]}))
    assert cli("in", "-o", "out").status == 0
    assert Path("out/a.txt.mrg").read_text("utf-8") == cli("-", stdin=BARE).out
