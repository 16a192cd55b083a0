"""No run replaces a file among its inputs or reads its own output, and what a run leaves out is named."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from trees_in_common import BARE, GOLD

from eerecover.resources import DEFAULT_MODEL

FAULTS = Path(__file__).parents[1] / "data" / "faults"
CONLLU = (FAULTS.parent / "inputs" / "stanza.conllu").read_bytes()
OTHER = "(ROOT (IP (NP (NN 雨)) (VP (VV 停))))\n"
COMMAND = [sys.executable, "-m", "eerecover"]
pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and signals")


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(params=["attributes", "hidden files"])
def receipts(request, monkeypatch):
    """Both ways to keep a receipt."""
    if request.param == "hidden files":
        monkeypatch.setattr("eerecover.io.receipts._set_attribute", lambda *_: False)


@pytest.mark.parametrize(
    "command",
    [
        "d -o d --format conllu",
        "d -o d/news",
        "d -o d/a.mrg",
        "d -o d/notes.md",
        "d -o d/.hidden/x.mrg",
        "d -o hard.conllu",
        "d -o elsewhere/x.mrg",
        "d/a.mrg -o d/a.speakers",
        "d/a.mrg -o soft.txt",
        "d/a.mrg d/news/a.mrg -o d/a.mrg",
        "d/a.mrg --model my.npz -o my.npz",
        "strip d -o d/news",
        "strip d/a.mrg -o d/a.parsed",
        "clauses d/a.mrg -o d/a.mrg",
        "pronouns chat.txt -o chat.txt",
        "pronouns d/a.mrg -o soft.txt",
        "pronouns chat.txt --model my.npz -o my.npz",
        "score d d -o d/page.html",
        "score d/a.mrg d/a.mrg --against d/page.html -o d/page.html",
        "train d -o d/notes.md",
        "train d/a.mrg -o d/a.parsed",
        "train d/a.mrg --vectors chat.txt -o chat.txt",
        "experiment sweeps --train d -o d/plot.png",
    ],
)
def test_no_file_among_the_inputs_is_replaced(cli, write, command):
    if "sweeps" in command:
        pytest.importorskip("matplotlib")
    for name in ("d/a.mrg", "d/a.parsed", "d/.hidden/x.mrg", "d/page.html", "d/plot.png", "d/notes.md"):
        write(name, GOLD)
    write("d/news/a.mrg", OTHER), write("elsewhere/x.mrg", OTHER), write("d/a.speakers", "甲\n")
    write("chat.txt", "吃饭了吗？\n"), write("my.npz", DEFAULT_MODEL.read_bytes())
    Path("hard.conllu").hardlink_to(write("d/a.conllu", (FAULTS / "gold-deps.conllu").read_bytes()))
    Path("soft.txt").symlink_to("d/a.mrg")
    Path("d/linked").symlink_to("../elsewhere")
    before = snapshot()
    cli(*command.split()).assert_refused("would replace")
    assert snapshot() == before


@pytest.mark.parametrize(
    "line",
    [
        "- -o q.conllu --format text < q.conllu",
        "- -o q.conllu --format mrg < q.conllu",
        "pronouns - -o d/a.mrg < d/a.mrg",
        "strip d/a.mrg >> d/a.mrg",
        "strip d -o /dev/stdout >> d/a.mrg",
        "score d d >> d/a.mrg",
    ],
)
def test_redirections_are_inputs_and_outputs_too(cli, write, line):
    write("q.conllu", CONLLU), write("d/a.mrg", GOLD)
    before = snapshot()
    done = subprocess.run(["sh", "-c", f'"$@" {line}', "sh", *COMMAND], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stderr.count("\n"), snapshot()) == (1, 1, before)


def test_standard_output_in_the_input_folder_is_not_read(cli, write):
    write("i/a.mrg", OTHER * 1000)
    with Path("i/z.mrg").open("wb") as stream:
        subprocess.run([*COMMAND, "strip", "i", "-q"], stdout=stream, check=True)
    assert Path("i/z.mrg").read_text("utf-8") == OTHER * 1000


@pytest.mark.parametrize("output", ["i/all.mrg", "i/out", "i --format text", "i --format conllu", "i/all.html"])
def test_a_rerun_does_not_read_the_earlier_output(cli, write, receipts, output):
    write("i/a.mrg", BARE), write("i/b.mrg", OTHER)
    results = []
    for _ in range(3):
        status, _, err = cli("i", "-o", *output.split())
        assert (status, "2 trees in 2 files" in err, ".eerecover" in err) == (0, True, False)
        results.append(snapshot())
    assert results[0] == results[1] == results[2]


@pytest.mark.parametrize("command", ["score i i -o i/page.html", "train i -o i/my.npz"])
def test_other_commands_may_replace_their_own_earlier_output(cli, write, command):
    write("i/a.trees2", GOLD)
    assert [cli(*command.split()).status for _ in range(2)] == [0, 0]


def test_an_output_that_was_edited_or_made_from_other_inputs_is_kept(cli, write, receipts):
    write("i/a.mrg", BARE), write("x.mrg", OTHER)
    cli("i", "-o", "i/all.mrg")
    write("i/all.mrg", GOLD + GOLD)
    cli("i", "-o", "i/all.mrg").assert_refused("would replace")
    cli("x.mrg", "-o", "i/all.mrg", "--skip-finished")
    cli("i", "-o", "i/all.mrg").assert_refused("would replace")


def test_a_folder_rewritten_in_place_stays_an_input(cli, write):
    write("i/a.mrg", BARE)
    Path("i/b.mrg").symlink_to("a.mrg")
    for _ in range(2):
        assert "1 tree in 1 file (utf-8), 1 left out" in cli("i", "-o", "i").err
    assert Path("i/b.mrg").is_symlink()


def test_an_experiment_keeps_its_work_out_of_its_input(cli, write):
    write("d/a.mrg", GOLD), write("w/none/train.mrg", GOLD)
    start = ("experiment", "parsing-export", "--test", "d")
    cli(*start, "--train", "d", "--work", "d/work").assert_refused("--work")
    cli(*start, "--train", "w/none/train.mrg", "--work", "w").assert_refused("would replace")


@pytest.mark.parametrize("command", ["in -o out", "strip in", "score in in", "train in -o my.npz"])
def test_what_a_folder_run_leaves_out_is_named(cli, write, command):
    for name in ("in/a.mrg", "in/b.txt.out", "far/c.mrg", "in/d.bak", "in/.e.mrg"):
        write(name, GOLD)
    write("in/notes.txt", "Parsed on Monday.\n")
    for name, target in {"linked": "../far", "loop": ".", "up": "..", "gone.mrg": "nowhere", "knot": "knot"}.items():
        Path("in", name).symlink_to(target)
    os.mkfifo("in/pipe.mrg")
    status, out, err = cli(*command.split())
    assert status == 0
    assert "3 trees" in err or "trees:3|" in out
    for name in ("d.bak", ".e.mrg", "notes.txt", "loop", "up", "gone.mrg", "knot", "pipe.mrg"):
        assert f"in/{name}" in err
    assert ", 8 left out" in err or command.startswith(("score", "train"))


def test_an_unreadable_subfolder_is_named(cli, write, monkeypatch):
    def iterdir(path, original=Path.iterdir):  # a mode would not stop root
        if path.name == "locked":
            raise PermissionError
        return original(path)

    write("in/a.mrg", BARE), write("in/locked/b.mrg", BARE)
    monkeypatch.setattr(Path, "iterdir", iterdir)
    assert "1 left out (cannot be read): in/locked\n" in cli("strip", "in").err


@pytest.mark.parametrize("seed", range(10))
def test_any_links_between_folders_give_each_tree_once(cli, write, tmp_path, seed):
    chance, folders = random.Random(seed), ["in", "in/a", "in/a/b", "in/c", "far", "far/d"]
    trees = [OTHER.replace("雨", f"雨{number}") for number in range(len(folders))]
    for folder, tree in zip(folders, trees, strict=True):
        write(f"{folder}/x.mrg", tree)
    Path("in/c/far").symlink_to(tmp_path / "far")
    for number in range(6):
        Path(chance.choice(folders), f"{number}").symlink_to(tmp_path / chance.choice([*folders, "."]))
    assert sorted(cli("strip", "in").out.splitlines(True)) == trees


def test_corenlps_own_folder(cli, write):
    write("in/a.txt", "雨停。\n) 一个笑脸\n"), write("in/a.txt.out", f"Sentence #1 (2 tokens):\n雨停\n\n{OTHER}")
    status, out, err = cli("in", "--format", "text")
    assert (status, out) == (0, "雨 停\n")
    assert "1 left out (the text of a parser's output): in/a.txt\n" in err


@pytest.mark.parametrize("change", ["input", "speakers", "model", "option", "encoding", "release", "output"])
def test_only_what_the_same_run_made_is_finished(cli, write, receipts, monkeypatch, change):
    source, model = write("in/a.mrg", BARE), write("my.npz", DEFAULT_MODEL.read_bytes())
    command = ["in", "-o", "out", "--model", "my.npz", "--types", "pro,T", "--skip-finished"]
    assert "1 tree in" in cli(*command).err
    source.touch()
    assert "1 finished file skipped" in cli(*command).err
    if change == "input":
        os.utime(write(source, OTHER), (0, 0))
    elif change == "speakers":
        os.utime(write("in/a.speakers", "甲\n"), (0, 0))
    elif change == "model":
        write(model, model.read_bytes() + b"\0")
    elif change == "release":
        monkeypatch.setattr("eerecover.jobs.recipes.__version__", "99")
    elif change == "output":
        write("out/a.mrg", "")
    else:
        command += ["--min-score", "0.9"] if change == "option" else ["--encoding", "utf-8"]
    assert "1 tree in" in cli(*command).err
    assert "1 finished file skipped" in cli(*command).err


@pytest.mark.parametrize("command", ["a.mrg", "out", "strip a.mrg", "pronouns a.mrg", "train a.mrg"])
def test_a_read_only_output_is_refused(cli, write, command):
    write("a.mrg", GOLD), write("out", BARE).chmod(0o444)
    cli(*command.split(), "-o", "out").assert_refused("out: this file is read-only")
    assert Path("out").read_text("utf-8") == BARE


@pytest.mark.parametrize(("name", "ignored"), [("SIGHUP", False), ("SIGTERM", False), ("SIGHUP", True)])
def test_a_signal_leaves_no_temporary_file_unless_it_is_ignored(cli, write, monkeypatch, name, ignored):
    number, source = getattr(signal, name), write("in.mrg", OTHER)

    def send(*_):
        assert len(list(Path().glob(".*.tmp"))) == 1
        signal.raise_signal(number)

    monkeypatch.setattr("eerecover.cli.console.Console.warn", send)
    write(source, OTHER + "(())\n")
    previous = signal.signal(number, signal.SIG_IGN if ignored else lambda *_: None)
    try:
        assert cli("strip", source, "-o", "out.mrg").status == (0 if ignored else 128 + number)
    finally:
        signal.signal(number, previous)
    assert sorted(map(str, snapshot())) == ["in.mrg", "out.mrg"][: 1 + ignored]


@pytest.mark.parametrize(
    ("command", "name"), [("d/a.mrg -o d --format conllu", "d/a.conllu"), ("clauses d/a.mrg -o link/", "d/a.txt")]
)
def test_a_named_files_own_folder_is_guarded_as_an_output_folder(cli, write, receipts, command, name):
    write("d/a.mrg", BARE)
    Path("link").symlink_to("d")
    kept = write(name, CONLLU)
    cli(*command.split()).assert_refused("lies among the inputs")
    assert kept.read_bytes() == CONLLU
    kept.unlink()
    assert cli(*command.split()).status == 0
    write("d/b.mrg", OTHER)
    assert cli(*command.replace("d/a.mrg", "d/a.mrg d/b.mrg").split()).status == 0


@pytest.mark.parametrize(("command", "text"), [("recover", "(ROOT (NP (NN 螃蟹)))\n"), ("pronouns", "审计\n")])
def test_an_encoding_that_is_a_guess_is_warned_of(cli, write, command, text):
    write("short.txt", text.encode("gb18030"))
    assert "short.txt: read as" in cli(command, "short.txt").err
    named = cli(command, "short.txt", "--encoding", "gb18030")
    assert "warning" not in named.err
    assert named.out == text
