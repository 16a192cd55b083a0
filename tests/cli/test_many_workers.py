"""``--jobs``, ``--scheduler``, and folders in which a file is bad or finished."""

import os
import random
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from distributed import LocalCluster, WorkerPlugin
from trees_in_common import BARE

from eerecover.resources import data_dir
from eerecover.trees.node import overt_words


@pytest.fixture
def folder(write):
    files = sorted((data_dir("treebank") / "dev").glob("*.parsed"))
    write("in/long.mrg", b"".join(file.read_bytes() for file in files))
    for file in files[:5]:
        write(f"in/short/{file.stem}.mrg", file.read_bytes())
    write("in/notes.txt", "no trees")


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


@pytest.mark.parametrize("form", ["mrg", "html"])
def test_jobs_change_no_byte(cli, folder, form):
    one = cli("in", "-o", "one", "--format", form)
    command = [sys.executable, "-m", "eerecover", "in", "-o", "three", "--format", form, "--jobs", "3"]
    assert subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stderr == one.err
    assert contents("three") == contents("one") != {}


@pytest.mark.parametrize(
    "command",
    [
        ["pronouns", "--speakers", "--resolve", "--min-score", "0.1"],
        ["pronouns", "--speakers", "--model", "fast"],
        ["parse", "--speakers", "--resolve"],
    ],
)
def test_jobs_change_no_byte_of_what_text_gives(cli, write, dev, monkeypatch, command):
    monkeypatch.setattr("eerecover.parallel.chunks.CHUNK_TREES", 100)
    sentences = sorted(("".join(overt_words(tree)) for document in dev for tree in document.gold), key=len)[:300]
    random.Random(0).shuffle(sentences)
    turns = [f"{'甲乙'[number % 2]}：{text if number % 50 else ''}\n" for number, text in enumerate(sentences)]
    files = [write("long.txt", "".join(turns)), write("empty.txt", ""), write("short.txt", "\n".join(turns[:5]))]
    one = cli(*command, *files, "--format", "jsonl")
    assert one.out.count("\n") >= 290
    assert cli(*command, *files, "--format", "jsonl", "--jobs", 2) == one


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_bad_file_is_reported_and_a_rerun_skips_the_rest(cli, write, jobs):
    for name in "ac":
        write(f"in/{name}.mrg", BARE)
    write("in/b.mrg", BARE * 70 + "(IP (VP")
    status, _, err = cli("in", "-o", "out", "--jobs", jobs, "--quiet")
    assert (status, sorted(map(str, contents("out")))) == (1, ["a.mrg", "c.mrg"])
    assert "b.mrg:71" in err.splitlines()[0]
    assert "1 file failed" in err.splitlines()[1]
    write("in/b.mrg", BARE)
    write("out/c.mrg", "cut short")
    finished = Path("out/a.mrg").stat().st_ino
    assert "2 trees in 2 files (utf-8), 1 finished file skipped" in cli("in", "-o", "out", "--skip-finished").err
    assert Path("out/a.mrg").stat().st_ino == finished
    assert cli("in", "-o", "out", "--skip-finished")[0::2] == (
        0,
        "0 trees in 0 files, 3 finished files skipped: added 0 empty elements\n",
    )


def test_a_rerun_leaves_out_an_inner_out_and_notices_new_speakers(cli, write):
    write("in/a.mrg", BARE)
    cli("in", "-o", "in/out")
    assert "0 trees in 0 files, 1 finished" in cli("in", "-o", "in/out", "--skip-finished").err
    os.utime(write("in/a.speakers", "甲\n"), (2**31, 2**31))
    assert "1 tree in 1 file (utf-8)" in cli("in", "-o", "in/out", "--skip-finished").err


def test_a_file_in_place_is_never_taken_for_finished(cli, write):
    write("in/a.mrg", BARE)
    cli("in", "-o", "in", "--skip-finished")
    assert "-NONE-" in Path("in/a.mrg").read_text("utf-8")


@pytest.mark.skipif(not hasattr(signal, "SIGKILL"), reason="no SIGKILL here")
def test_dask_loses_no_tree_when_a_worker_is_killed(cli, write, folder, tmp_path):
    mark = tmp_path / "killed"

    class DieOnce(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if start == "executing" and not mark.exists():
                mark.touch()
                os.kill(os.getpid(), signal.SIGKILL)

    cli("in", "-o", "here")
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50
        ) as cluster,
        cluster.get_client() as client,
    ):
        client.register_plugin(DieOnce())
        assert cli("in", "-o", "there", "--scheduler", cluster.scheduler_address).status == 0
        address = cluster.scheduler_address
        text = write("text.txt", "吃饭了吗？\n\n" * 40)
        for command in ("parse", "pronouns"):
            assert cli(command, text, "--scheduler", address) == cli(command, text)
    assert mark.exists()
    assert contents("there") == contents("here")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("eerecover.parallel.cluster._CONNECTING_SECONDS", 0.3)
        cli("in", "-o", "nowhere", "--scheduler", address).assert_refused(address, "no Dask scheduler")


def test_a_cluster_that_loses_its_last_worker_ends_with_a_message(cli, write, monkeypatch):
    class Die(WorkerPlugin):
        def transition(self, key, start, finish, **_):
            if finish == "executing":
                os._exit(1)

    monkeypatch.setattr("eerecover.parallel.cluster._SECONDS_WITHOUT_WORKERS", 1)
    write("a.mrg", BARE)
    write("out.mrg", "as it was")
    with LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0", silence_logs=50) as cluster:
        address = cluster.scheduler_address
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--host", "127.0.0.1"]
        worker = subprocess.Popen([*command, "--no-nanny", "--no-dashboard"], stderr=subprocess.DEVNULL)
        try:
            with cluster.get_client() as client:
                client.wait_for_workers(1, timeout=120)
                client.register_plugin(Die())
            cli("a.mrg", "-o", "out.mrg", "--scheduler", address).assert_refused(address, "has had no workers")
        finally:
            worker.kill()
            worker.wait()
    assert Path("out.mrg").read_text() == "as it was"
