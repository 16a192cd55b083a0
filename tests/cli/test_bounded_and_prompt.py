"""Memory is bounded, a pipe is answered as it arrives, and what is written can be read again."""

import gzip
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from trees_in_common import BARE

import eerecover
from eerecover.io import batching
from eerecover.pipeline import run_pipeline
from eerecover.resources import data_dir

DATA = Path(__file__).parents[1] / "data"
CHAT = ["吃饭了吗？", "吃了，刚到家。", "", "昨天去了医院，医生说没事。", "他揉了揉眼睛。", "明天还来吗？"]
PARSES = sorted((data_dir("treebank") / "dev").glob("*.parsed"))[::6]


@pytest.mark.parametrize("seed", range(20))
def test_batches_are_bounded_and_a_documents_cuts_are_its_own(seed):
    chance = random.Random(seed)
    documents = [
        [(document, number, chance.choice([1, 1, 50, 7000, 30_000])) for number in range(chance.randrange(1, 30))]
        for document in range(8)
    ]

    def cut(items):
        return list(batching.bounded_batches(items, 8, lambda item: item[2], lambda item: item[1] == 0))

    together = cut([item for document in documents for item in document])
    assert [item for batch in together for item in batch] == [item for document in documents for item in document]
    assert all(len(batch) == 1 or sum(item[2] for item in batch) <= 2 * batching.MAX_SIZE for batch in together)
    alone = [batch[0] for document in documents for batch in cut(document)[1:]]
    assert [batch[0] for batch in together if batch[0][1]] == alone


@pytest.mark.parametrize("way", ["command", "api"])
def test_wide_trees_are_recovered_one_at_a_time(cli, monkeypatch, way):
    with gzip.open(DATA / "faults" / "60-wide-trees.mrg.gz", "rt", encoding="utf-8") as stream:
        trees = [stream.readline() for _ in range(3)]
    lengths = []

    def run_and_count(model, docs, context):
        lengths.append(len(docs))
        run_pipeline(model, docs, context)

    monkeypatch.setattr("eerecover.recoverer.run_pipeline", run_and_count)
    out = eerecover.recover_document(trees) if way == "api" else cli("-", stdin="".join(trees)).out.splitlines()
    assert (len(out), max(lengths)) == (3, 1)


@pytest.mark.parametrize("form", ["mrg", "text"])
def test_the_size_of_batches_changes_no_answer(cli, monkeypatch, form):
    usual = cli(*PARSES, "--format", form)
    assert cli(*PARSES, "--format", form, "--line-buffered") == usual
    monkeypatch.setattr(batching, "MAX_SIZE", 300)
    assert cli(*PARSES, "--format", form) == usual


def test_running_out_of_memory_is_a_message(cli, monkeypatch):
    def fail(*_, context):
        raise MemoryError

    monkeypatch.setattr("eerecover.recoverer.run_pipeline", fail)
    cli("-", "-o", "out.mrg", stdin=BARE).assert_refused("out of memory")
    assert list(Path().iterdir()) == []


@pytest.mark.parametrize("path", sorted((DATA / "inputs").iterdir()), ids=lambda path: path.name)
def test_line_buffering_changes_no_byte(cli, path):
    assert cli(path, "--line-buffered")[:2] == cli(path)[:2]


def test_line_buffering_keeps_what_shares_a_line_with_a_tree(cli, write):
    tree = BARE.strip()
    path = write("a.mrg", f"{tree} {tree}\n<S>{tree}</S>\n{tree}\t好 (对)\n\n{tree}\r\n{tree}")
    write("a.speakers", "甲\n乙\n" * 3)
    for options in ((), ("--format", "conllu", "--resolve")):
        assert cli(path, *options, "--line-buffered") == cli(path, *options)


@pytest.mark.parametrize(
    ("command", "questions"),
    [
        ("-", [BARE, f"<S>{BARE.strip()}</S>\n", "(())\n", BARE]),
        ("- --format text", [BARE, BARE.replace(" (VP", "\n (VP")]),
        ("pronouns -", [f"{line}\n" for line in ["ok", *CHAT]]),
    ],
    ids=["mrg", "text", "pronouns"],
)
def test_a_pipe_that_stays_open_is_answered(cli, command, questions):
    arguments = [sys.executable, "-m", "eerecover", *command.split(), "--line-buffered", "--quiet"]
    answers = []
    with (
        subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as process,
        ThreadPoolExecutor(1) as reader,
    ):
        try:
            for question in questions:
                print(question, end="", file=process.stdin, flush=True)
                answers.append(reader.submit(process.stdout.readline).result(timeout=120))  # only against a hang
        finally:
            process.stdin.close()
        assert (process.stdout.read(), process.wait()) == ("", 0)
    assert "".join(answers) == cli(*command.split(), stdin="".join(questions)).out


def test_line_buffering_takes_one_process(cli):
    assert cli("-", "--line-buffered", "--jobs", "2").status == 2


@pytest.mark.parametrize("command", ["recover", "strip"])
def test_a_deep_tree_is_not_indented_past_the_limit(cli, command):
    tree = "(ROOT\n (IP-X " + "(VP " * 190 + "(VV 吃) " + "(NP (NN 饭)) " * 5000 + ")" * 192 + "\n"
    status, out, _ = cli(command, "-", stdin=tree)
    assert (status, out != tree, cli(command, "-", stdin=out)[:2]) == (0, True, (0, out))


def test_a_line_that_would_grow_too_long_to_read_back_is_refused(cli, monkeypatch):
    monkeypatch.setattr("eerecover.jobs.plain_text.MAX_LINE", 6)
    cli("pronouns", "-", stdin="\n吃饭了吗？").assert_refused("<stdin>:2:", "read back")
