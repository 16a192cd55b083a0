"""Inputs, outputs, exit statuses and messages."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from eerecover.resources import DEFAULT_MODEL

TREE = "(ROOT (IP (NP (PN 她)) (VP (VV 養) (NP (NN 貓)))))\n"
DROPPED = "(ROOT (IP (VP (VV 吃) (AS 了) (NP (NN 饭))) (PU 。)))\n"
COMMAND = [sys.executable, "-m", "eerecover"]
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and pipes")


def listing(folder="."):
    return sorted(path.relative_to(folder).as_posix() for path in Path(folder).rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("options", "names"), [((), ["a.mrg", "sub/b.fid"]), (("--format", "jsonl"), ["a.jsonl", "sub/b.jsonl"])]
)
def test_a_folder_is_mirrored(cli, write, options, names):
    for name, text in {
        "a.mrg": TREE,
        "sub/b.fid": TREE,
        ".hidden.mrg": "(",
        "notes.txt": "Parsed on Monday.\n",
    }.items():
        write(f"in/{name}", text)
    status, _, err = cli("in", "-o", "out", *options)
    assert (status, listing("out")) == (0, names)
    assert "notes.txt: no trees" in err


def test_inputs_are_joined_in_order_with_a_line_each(cli, write):
    write("b.mrg", TREE.strip())
    write("empty.mrg", "")
    write("a.mrg", DROPPED.encode("utf-16"))
    assert cli("strip", "b.mrg", "empty.mrg", "a.mrg", "-", stdin=TREE)[:2] == (0, TREE + DROPPED + TREE)


def test_two_inputs_do_not_overwrite_one_output(cli, write):
    cli(write("a/x.mrg", TREE), write("b/x.mrg", TREE), "-o", "out/").assert_refused("x.mrg")
    assert not Path("out").exists()


@pytest.mark.parametrize("encoding", ["big5", "utf-16-le", "gbk"])
def test_a_named_encoding(cli, write, encoding):
    status, out, err = cli(write("in.mrg", TREE.encode(encoding)), "--encoding", encoding)
    assert (status, out) == (0, TREE)
    assert f"({encoding})" in err


@pytest.mark.parametrize("command", [("in.mrg", "-o", ""), ("train", "in.mrg", "-o", "in.mrg")], ids=["empty", "model"])
def test_a_slip_in_out_does_not_replace_the_input(cli, write, command):
    path = write("in.mrg", text := DROPPED + DROPPED.replace("(IP ", "(IP (NP-SBJ (-NONE- *pro*)) "))
    cli(*command)
    assert path.read_bytes() == text.encode()


@posix
def test_dev_stdout_is_written_to_and_not_replaced(write):
    log = write("log", "earlier\n")
    with log.open("ab") as stream:
        subprocess.run([*COMMAND, "strip", write("in.mrg", TREE), "-q", "-o", "/dev/stdout"], stdout=stream, check=True)
    assert log.read_text("utf-8") == "earlier\n" + TREE


@pytest.mark.parametrize("command", ["score in in", "train in -o my.npz"])
def test_every_command_passes_over_a_folders_notes(cli, write, command):
    write("in/a.mrg", DROPPED.replace("(IP ", "(IP (NP-SBJ (-NONE- *pro*)) "))
    write("in/README.txt", "Parsed on Monday.\n")
    assert cli(*command.split()).status == 0


def test_out_may_be_in(cli, write):
    path = write("in.mrg", DROPPED * 600)
    assert cli(path, "-o", path).status == 0
    assert (path.read_text("utf-8").count("*pro*"), listing()) == (600, ["in.mrg"])


@pytest.mark.parametrize("output", ["in.mrg", "old.mrg", "new.mrg"])
def test_a_late_failure_leaves_every_file_as_it_was(cli, write, output):
    files = {write("in.mrg", text := DROPPED * 1200 + "(ROOT (IP\n"): text, write("old.mrg", TREE): TREE}
    cli("strip", "in.mrg", "-o", output).assert_refused("in.mrg:1201:")
    assert {path: path.read_text("utf-8") for path in Path.cwd().iterdir()} == files


def test_an_interrupt_leaves_out_as_it_was(cli, write, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr("eerecover.jobs.recovery.format_doc", interrupt)
    path = write("in.mrg", DROPPED)
    assert cli(path, "-o", path) == (130, "", "")
    assert (path.read_text("utf-8"), listing()) == (DROPPED, ["in.mrg"])


@posix
def test_a_new_out_follows_the_umask_and_an_old_one_keeps_its_mode_and_link(cli, write):
    write("old.mrg", "").chmod(0o604)
    Path("link.mrg").symlink_to("old.mrg")
    previous = os.umask(0o027)
    try:
        for name in ("new.mrg", "link.mrg"):
            cli("strip", "-", "-o", name, stdin=TREE)
    finally:
        os.umask(previous)
    assert [Path(name).stat().st_mode & 0o777 for name in ("new.mrg", "old.mrg")] == [0o640, 0o604]
    assert Path("old.mrg").read_text("utf-8") == TREE


BAD_INPUTS = {
    "unclosed": (TREE + TREE[:-2] + "\n" + TREE, "in.mrg:2: tree never closes"),
    "overclosed": (TREE + TREE.strip() + ")\n", "in.mrg:2:"),
    "prose": ("今天下雨了。\n", "in.mrg:1: no bracketed tree"),
    "undecodable": (b"(ROOT (NN a))\n(ROOT (NN \xff\xff))\n", "in.mrg:2: not text"),
    "binary": (bytes(range(256)), "--encoding"),
    "missing": (None, "in.mrg: no such file"),
    "deep": ("(IP " * 200_000 + "(VV 走)" + ")" * 200_000, "in.mrg:1: tree is more than"),
    "wide": ("(IP" + " (VV 走)" * 500_000 + ")", "in.mrg:1: tree has more than"),
}


@pytest.mark.parametrize(
    "command",
    ["recover in.mrg -o out", "strip in.mrg -o out", "clauses in.mrg", "score in.mrg in.mrg", "train in.mrg -o out"],
)
@pytest.mark.parametrize("kind", BAD_INPUTS)
def test_bad_input_gets_one_message_and_no_output(cli, write, command, kind):
    content, message = BAD_INPUTS[kind]
    if content is not None:
        write("in.mrg", content)
    cli(*command.split()).assert_refused(message)
    assert set(listing()) <= {"in.mrg"}


@pytest.mark.parametrize("arguments", ["- -o nowhere/out.mrg", "- --model nowhere.npz", "- --model .", "empty"])
def test_unusable_paths(cli, arguments):
    Path("empty").mkdir()
    cli(*arguments.split(), stdin=TREE).assert_refused(arguments.split()[-1])


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: TREE.encode(),
        lambda data: data[: len(data) // 2],
        lambda data: data[:5000] + bytes(64) + data[5064:],
    ],
    ids=["empty", "text", "cut short", "overwritten"],
)
def test_a_damaged_model(cli, write, damage):
    write("my.npz", damage(DEFAULT_MODEL.read_bytes()))
    cli("-", "--model", "my.npz", "-o", "out.mrg", stdin=TREE).assert_refused("my.npz: damaged")
    assert listing() == ["my.npz"]


@pytest.mark.parametrize(
    "arguments",
    [
        "",
        "strip",
        "score a",
        "train a",
        "- --what",
        "- --format xml",
        "- --pronoun-style x",
        "- --types pro,x",
        "- --types ,",
        "- --min-score 80",
        "- --min-score nan",
        "- --encoding x",
        "- --encoding base64",
    ],
)
def test_bad_usage(cli, arguments):
    status, out, err = cli(*arguments.split())
    assert (status, out) == (2, "")
    assert err.startswith("usage: eerecover")


@pytest.mark.parametrize(
    "arguments",
    ["--version", "--help", *(f"{name} --help" for name in ("recover", "strip", "clauses", "score", "train"))],
)
def test_help(cli, arguments):
    status, out, err = cli(*arguments.split())
    assert (status, err) == (0, "")
    assert "eerecover" in out


@posix
def test_a_closed_pipe_ends_quietly(write):
    with subprocess.Popen(
        [*COMMAND, write("in.mrg", TREE * 5000)], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert process.stdout.readline() == TREE.encode()
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


def test_output_is_utf8_in_any_locale(write):
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    result = subprocess.run(
        [*COMMAND, write("树.mrg", TREE), "-"],
        input=TREE.encode(),
        capture_output=True,
        env=os.environ | locale,
        check=False,
    )
    assert (result.returncode, result.stdout) == (0, TREE.encode() * 2)
