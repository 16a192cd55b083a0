"""Every reader, on seeded damage to its samples: a result that can be read back, or a message that names the file."""

import os
import random
import re
from pathlib import Path

import pytest

DATA = Path(__file__).parents[1] / "data"
ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "12"))
TREE_FILES = [
    *("inputs/sgml_header.fid", "inputs/gapping_labels.mrg", "inputs/conll2012.v4_gold_conll", "inputs/stanza.conllu"),
    *("inputs/ontonotes.onf", "inputs/mixed_wrappers.df", "faults/hanlp_document.json", "faults/corenlp.json"),
    *("faults/cells_ascii.jsonl", "faults/nltk_cnf.mrg", "faults/nltk_repr.txt", "faults/corenlp_binary.txt"),
    *("faults/id-prefix.mrg", "faults/second-run.mrg", "faults/gold-deps.conllu"),
]
TEXT_FILES = ["faults/dialogue.srt", "faults/dialogue.ass", "faults/chat_colon.txt"]
SCRAPS = [*"()[]{}<>\"',:\t\n\r\\ #_-=*|@+0\ufeff\u2028\u3000", "", "\n\n", "null", "-1", "-->", "(-NONE- *T*-9)", "😀"]


def damaged(text, generator):
    """Return the text with a few of its tokens lost, doubled, swapped or replaced."""
    tokens = re.findall(r"\w+|.", text, flags=re.DOTALL)
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(tokens) + 1)
        end = start + generator.choice([0, 1, 1, 2, 8, 40])
        changes = [[generator.choice(SCRAPS)], tokens[start:end] * 2, tokens[start:end][::-1], []]
        tokens[start:end] = generator.choice(changes)
    return "".join(tokens)


def damaged_files(name, write):
    generator = random.Random(name)
    for _ in range(ROUNDS):
        yield write(Path(name).name, damaged((DATA / name).read_text("utf-8"), generator))


def assert_names_the_file(outcome, file):
    [message] = outcome.err.splitlines()
    assert (outcome.status, message.startswith(f"eerecover: {file}")) == (1, True), message


@pytest.mark.parametrize("name", TREE_FILES)
def test_damaged_trees(cli, write, name):
    for file in damaged_files(name, write):
        for output in ("out.mrg", "out.jsonl", "out.conllu"):
            outcome = cli(file, "-o", output, "--model", "fast", "--quiet")
            if outcome.status:
                assert_names_the_file(outcome, file)
            else:
                assert cli("strip", output, "--quiet").status == 0, file.read_text("utf-8")


@pytest.mark.parametrize("name", TEXT_FILES)
@pytest.mark.parametrize("options", [[], ["--speakers"]])
def test_damaged_text(cli, write, name, options):
    for file in damaged_files(name, write):
        outcome = cli("pronouns", file, "--model", "fast", "--quiet", *options)
        if outcome.status:
            assert_names_the_file(outcome, file)
        else:
            without_pronouns = re.sub(r"\[[我你他她它]们?的?\]", "", outcome.out)
            assert (
                without_pronouns.replace("\ufeff", "").split() == file.read_text("utf-8").replace("\ufeff", "").split()
            )


def test_a_phrase_with_no_children_in_python_notation(cli):
    tree = "Tree('IP', [Tree('NP', []), Tree('VP', [Tree('VV', ['走'])])])"
    assert "(NP)" in cli("strip", "-", stdin=tree).err
