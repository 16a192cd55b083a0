"""Chunks that are recovered apart give what one pass gives."""

import random

import pytest

from eerecover.errors import InputError
from eerecover.io import batching
from eerecover.io.files import find_files
from eerecover.io.reader import parse_skimmed, read_records
from eerecover.io.writer import write_tree
from eerecover.jobs.recovery import ModelReference, RecoveryTask, recover_batches
from eerecover.jobs.stream import RecordBatch, read_batches
from eerecover.options import complete_options
from eerecover.parallel import chunks
from eerecover.trees.empties import strip

QUIET = "(IP (NP (NN 雨)) (VP (VV 停)))"


@pytest.mark.parametrize(("seed", "size"), [(0, batching.MAX_SIZE), (1, batching.MAX_SIZE), (2, 250)])
def test_any_cut_gives_the_same_bytes_and_the_same_probabilities(dev, tmp_path, monkeypatch, seed, size):
    """Long stretches with no pronoun and one speaker test that nothing older than the overlap is remembered."""
    rng, lines, speakers = random.Random(seed), [], []
    trees = [write_tree(strip(tree)) for document in dev for tree in document.gold if len(write_tree(tree)) < 300]
    for length in (5, 70, 560, 1, 330):
        document, names = [], []
        while len(document) < length:
            quiet = rng.random() < 0.3
            stretch = [QUIET] * rng.choice([60, 140]) if quiet else rng.sample(trees, 12)
            document += stretch
            names += ["丙" if quiet else rng.choice("甲乙丙") for _ in stretch]
        lines += ["<DOC>", *document[:length]]
        speakers += names[:length]
    (tmp_path / "a.mrg").write_text("\n".join(lines), encoding="utf-8")
    (tmp_path / "a.speakers").write_text("\n".join(speakers), encoding="utf-8")

    def exactly(form, result, *_):
        return f"{result.number} {result.tree} {[(p.pronoun_score, p.referent) for p in result.predictions]}\n"

    monkeypatch.setattr("eerecover.jobs.recovery.format_doc", exactly)
    monkeypatch.setattr(batching, "MAX_SIZE", size)
    monkeypatch.setattr(chunks, "CHUNK_TREES", 1)
    task = RecoveryTask(ModelReference("default"), complete_options({"resolve": True}), "jsonl")
    files = find_files([tmp_path / "a.mrg"])
    whole = list(recover_batches(task, read_batches(files, speakers=True)))
    cut = list(chunks.cut_chunks(read_batches(files, speakers=True, skim=True), RecordBatch.starts, 2))
    assert sum(chunk.preceding is not None for chunk in cut) >= 8
    assert [output for chunk in cut for output in recover_batches(task, *chunk)] == whole


def test_skimming_reads_what_parsing_reads():
    rng = random.Random(0)
    text = (
        "( (IP (NP (PN 她))\n  (VP (VV 笑)) (PU ()) )\n<S ID=2>\n(IP (NP (NN 猫)) (PU -RRB-)) (IP(VP (VV 走)) )\n(())\n"
    )

    def outcome(text, skim):
        try:
            return list(map(parse_skimmed, read_records([text], "a", skim=skim)))
        except InputError as error:
            return str(error)

    assert len(outcome(text, True)) == 5
    for _ in range(3000):
        at = rng.randrange(len(text))
        changed = text[:at] + "".join(rng.choices("(() )\nA", k=rng.randrange(3))) + text[at + rng.randrange(3) :]
        assert outcome(changed, True) == outcome(changed, False)
