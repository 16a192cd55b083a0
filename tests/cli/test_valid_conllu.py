"""What ``--format conllu`` writes, by UD's own validator."""

import io
import random
import re
from pathlib import Path

import conllu
import pytest
from trees_in_common import BARE, GOLD
from udtools.validator import Validator

from eerecover.io.files import TreeFile
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.resources import data_dir
from eerecover.trees.node import overt_words

INPUTS = Path(__file__).parents[1] / "data" / "inputs"
PARSES = sorted((data_dir("treebank") / "dev").glob("*.parsed"))[::8]
# 喝 他 泡 的 茶
BASIC = ["0:root", "3:nsubj", "5:acl:relcl", "3:mark:rel", "1:obj"]


def complaints(text, level):
    report = io.StringIO()
    validator = Validator(lang="zh", level=level, output=report)
    validator.validate_end(validator.validate_file_handle(io.StringIO(text)))
    return report.getvalue()


def row(identifier, form, head="_", deprel="_", deps="_", upos="X"):
    return f"{identifier}\t{form}\t_\t{upos}\t_\t_\t{head}\t{deprel}\t{deps}\t_"


def sentence(number, tree, rows, text=None):
    text = " ".join(text or overt_words(tree))
    comments = [f"# sent_id = {number}", f"# text = {text}", f"# constituency = {write_tree(tree)}"]
    return "\n".join([*comments, *rows, "", ""])


def with_random_dependencies(number, tree, enhanced, generator):
    """Some words are joined in multiword tokens and, if ``enhanced``, some depend on empty nodes."""
    words = overt_words(tree)
    order = generator.sample(range(1, len(words) + 1), len(words))
    heads = {word: generator.choice(order[:place] or [0]) for place, word in enumerate(order)}
    rows, tokens, token_end = [], [], 0
    for position, word in enumerate(words, 1):
        relation = "dep" if heads[position] else "root"
        deps = f"{heads[position]}:{relation}" if enhanced else "_"
        if enhanced and generator.random() < 0.2:
            rows.append(row(f"{position - 1}.1", "是", deps=deps))
            deps = f"{position - 1}.1:dep"
        if position > token_end:
            token_end = min(position + (generator.random() < 0.2), len(words))
            tokens.append("".join(words[position - 1 : token_end]))
            if token_end > position:
                rows.append(row(f"{position}-{token_end}", tokens[-1], upos="_"))
        rows.append(row(position, word, heads[position], relation, deps))
    return sentence(number, tree, rows, tokens)


def recover(cli, text, *options):
    status, out, _ = cli("-", "--format", "conllu", *options, stdin=text)
    assert status == 0
    return out


def columns(text, *numbers):
    rows = (line.split("\t") for line in text.splitlines() if "\t" in line)
    return [tuple(fields[number] for number in numbers) for fields in rows]


@pytest.fixture
def recovered(cli):
    tree = read_tree(BARE)
    rows = [row(n, word, *BASIC[n - 1].split(":", 1)) for n, word in enumerate(overt_words(tree), 1)]
    return recover(cli, sentence(1, tree, rows))


@pytest.mark.parametrize("enhanced", [False, True])
def test_level_2_is_kept_and_a_second_run_changes_nothing(cli, enhanced):
    generator = random.Random(0)
    trees = [record.tree for path in PARSES for record in TreeFile(path, path).records() if record.tree]
    given = "".join(with_random_dependencies(n, tree, enhanced, generator) for n, tree in enumerate(trees))
    assert complaints(given, 2) == ""
    once = recover(cli, given, "--resolve")
    assert once.count("\t-NONE-\t") > len(trees) / 2
    assert complaints(once, 2) == ""
    kept = "\n".join(line for line in once.splitlines() if "\t-NONE-\t" not in line)
    unchanged = [number for number in range(10) if enhanced or number != 8]
    assert columns(kept, *unchanged) == columns(given, *unchanged)
    assert recover(cli, once, "--resolve") == once
    assert complaints(recover(cli, once, "--redo", "--types", "pro"), 2) == ""


def test_an_empty_node_depends_on_the_head_of_its_phrase(recovered):
    deps = dict(columns(recovered, 0, 8))
    assert [deps.pop(node) for node in ("0.1", "1.1", "3.1")] == ["1:nsubj", "3:dep", "3:obj"]
    assert list(deps.values()) == BASIC


def test_an_earlier_node_stays_while_a_word_depends_on_it(cli, recovered):
    edited = recovered.replace("\t1:obj\t", "\t1:obj|3.1:ref\t")
    again = recover(cli, edited, "--redo", "--types", "pro")
    assert [node for (node,) in columns(again, 0) if "." in node] == ["0.1", "3.1"]
    assert complaints(again, 2) == ""


def test_deps_follow_nodes_that_are_numbered_afresh(cli, recovered):
    edited = recovered.replace("\n1\t", "\n" + row("0.2", "很", deps="0.1:dep") + "\n1\t")
    edited = edited.replace("\t1:obj\t", "\t0.1:obj|0.2:dep\t")
    assert complaints(edited, 2) == ""
    again = recover(cli, edited)
    assert columns(again, 0, 4, 8)[:2] == [("0.1", "_", "0.2:dep"), ("0.2", "-NONE-", "1:nsubj")]
    assert columns(again, 8)[-1] == ("0.1:dep|0.2:obj",)
    assert complaints(again, 2) == ""


def test_nodes_stored_without_deps_get_them(cli, recovered):
    stored = re.sub(r"[^\t\n]+(?=\t[^\t\n]+$)", "_", recovered, flags=re.MULTILINE)
    assert "not connected" in complaints(stored, 2)
    assert recover(cli, stored) == recovered


def test_bracketed_trees_reach_level_1(cli, write):
    odd = [INPUTS / name for name in ("failed_parse.mrg", "parens.mrg", "odd_roots.mrg", "no_surface_words.parse")]
    spaces = write("spaces.mrg", GOLD + "(IP (VP (VV 去) (NP (NR New  York))) (PU \u3000))\n")
    out = cli(*PARSES, *odd, spaces, "--format", "conllu").out
    assert "\tNew York\t" in out
    assert complaints(out, 1) == ""


def test_form_and_text_have_brackets_as_they_are_written(cli):
    tree = "(IP (PU -LRB-) (VP (VV 见) (NP (NN 图-LSB-1-RSB-))) (PU -RRB-))"
    (found,) = conllu.parse(recover(cli, tree))
    assert [token["form"] for token in found if isinstance(token["id"], int)] == ["(", "见", "图[1]", ")"]
    assert found.metadata["text"] == "( 见 图[1] )"
    assert found.metadata["constituency"] == tree
