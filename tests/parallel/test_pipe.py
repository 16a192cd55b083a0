"""``Recoverer.pipe``, and the forms that a document may have in Python."""

import gc
import itertools
import json
from pathlib import Path

import nltk
import pytest
from threadpoolctl import threadpool_info
from trees_in_common import BARE

import eerecover
from eerecover.io.writer import write_tree
from eerecover.learn.threads import one_blas_thread
from eerecover.parallel import chunks
from eerecover.recoverer import Recoverer

FAULTS = Path(__file__).parents[1] / "data" / "faults"


@pytest.fixture(scope="module")
def recoverer(fast):
    return Recoverer(fast)


@pytest.mark.parametrize("name", ["fast", "default"])
def test_jobs_give_what_one_pass_gives(dev, monkeypatch, name):
    monkeypatch.setattr(chunks, "CHUNK_TREES", 100)
    trees = [nltk.Tree.fromstring(write_tree(tree)) for document in dev for tree in document.parsed][:330]
    speakers = ["甲乙"[number % 2] for number in range(len(trees))]
    recoverer = eerecover.load(name)
    whole = recoverer.analyze_document(trees, speakers=speakers, resolve=True)
    piped = list(recoverer.pipe(iter(trees), speakers=iter(speakers), jobs=2, resolve=True))
    assert piped == whole
    assert [analysis.index for analysis in piped] == list(range(len(trees)))
    assert piped[-1].svg() == whole[-1].svg()


@pytest.mark.parametrize("jobs", [1, 2])
def test_an_endless_stream_is_answered(recoverer, monkeypatch, jobs):
    monkeypatch.setattr(chunks, "CHUNK_TREES", 100)
    analyses = recoverer.pipe(itertools.repeat(BARE), jobs=jobs)
    assert "*pro*" in next(analyses).tree
    analyses.close()


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize("bad", [BARE[:-3], None, float("nan"), "", ["我"]])
def test_a_bad_value_is_named_by_its_index_or_skipped(recoverer, bad, jobs):
    analyses = recoverer.pipe([BARE, BARE, bad, BARE], jobs=jobs)
    assert [next(analyses).index, next(analyses).index] == [0, 1]
    with pytest.raises(eerecover.InputError, match=r"trees\[2\]: "):
        next(analyses)
    with pytest.warns(eerecover.EERecoverWarning, match=r"skipped trees\[2\]: "):
        kept = list(recoverer.pipe([BARE, BARE, bad, BARE], jobs=jobs, on_error="skip"))
    assert [analysis.index for analysis in kept] == [0, 1, 3]


@pytest.mark.parametrize("options", [{"jobs": 0}, {"on_error": "ignore"}, {"min_score": 2}, {"speakers": "甲"}])
def test_a_bad_option_is_refused_at_once(recoverer, options):
    with pytest.raises(ValueError, match=r"jobs|on_error|score|speakers"):
        recoverer.pipe([BARE], **options)


def test_progress_is_shown_only_if_asked(recoverer, capsys):
    assert len(list(recoverer.pipe([BARE] * 3))) == 3
    assert capsys.readouterr().err == ""
    assert len(list(recoverer.pipe([BARE] * 3, progress=True))) == 3
    assert "3/3" in capsys.readouterr().err


def test_a_hanlp_document_and_its_nested_lists(recoverer):
    document = json.loads((FAULTS / "hanlp_document.json").read_text("utf-8"))
    control = recoverer.analyze_document((FAULTS / "control.mrg").read_text("utf-8").splitlines())
    assert [analysis.empties for analysis in recoverer.pipe(document)] == [analysis.empties for analysis in control]
    assert recoverer.recover_document(document)[0] == recoverer.recover(document["con"][0])
    assert ["-NONE-", ["*PRO*-1"]] in recoverer.recover(document["con"][0])[1][0][1][1][1][1][1][0][1]


def test_the_limit_on_threads_ends_with_its_last_user():
    before = threadpool_info()
    first, second = one_blas_thread(), one_blas_thread()
    first.__enter__(), second.__enter__(), first.__exit__(None, None, None)
    assert 1 in [pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"]
    second.__exit__(None, None, None)
    assert threadpool_info() == before


@pytest.mark.parametrize(("own", "while_reading"), [(700, 50_000), (0, 0), (90_000, 90_000)])
def test_the_collector_is_as_the_user_set_it_between_answers(fast, own, while_reading):
    seen = []

    def trees():
        seen.append(gc.get_threshold()[0])
        yield "(IP (VP (VV 走)))"

    before = gc.get_threshold()
    gc.set_threshold(own)
    try:
        seen += [gc.get_threshold()[0] for _ in eerecover.Recoverer(fast).pipe(trees())]
        assert (seen, gc.get_threshold()) == ([while_reading, own], (own, *before[1:]))
    finally:
        gc.set_threshold(*before)
