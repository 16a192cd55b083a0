"""``eerecover check``."""

import pytest
from english_trees import english_trees
from trees_in_common import GOLD

from eerecover.resources import data_dir

PRO = "(NP-SBJ (-NONE- *pro*))"
ILLEGAL = {
    "an empty subject stands under VP": f"(IP (VP (VP (VV 来)) (PU ，) {PRO} (VP (VV 走))))",
    "one IP has 2 subjects": f"(IP (NP-SBJ (PN 他)) {PRO} (VP (VV 走)))",
    "an empty subject stands straight after 把": f"(IP (VP (BA 把) (IP {PRO} (VP (VV 存)))))",
    "an empty subject stands straight after 將": f"(IP (VP (PP (_ 將) (IP (IP {PRO} (VP (_ 存)))))))",
    "an empty subject stands straight after 被": f"(VP (LB 被) (CP (WHNP-1 (-NONE- *OP*)) (IP {PRO} (VP (VV 偷) (NP (-NONE- *T*-1))))))",
    "the operator WHNP has no trace": "(CP (WHNP (-NONE- *OP*)) (IP (VP (VV 走))))",
    "index 2 is on an empty element but on no phrase": "(VP (VV 看) (NP-OBJ (-NONE- *T*-2)))",
    "index 1 is on a phrase that nothing refers to": "(IP (NP-SBJ-1 (PN 他)) (VP (VV 走)))",
}


@pytest.mark.parametrize("fault", ILLEGAL)
def test_each_fault_is_reported_with_its_file_and_line(cli, write, fault):
    write("a.mrg", f"{GOLD}\n{ILLEGAL[fault]}\n")
    done = cli("check", "a.mrg")
    done.assert_refused("1 of 2 trees")
    (line,) = done.out.splitlines()
    assert line.startswith(f"a.mrg:3: {fault}")


def test_legal_trees_pass(cli):
    legal = [
        f"(VP (BA 把) (IP (NP-SBJ (CP-APP (IP {PRO} (VP (VV 搬家))) (DEC 的)) (NP (NN 事))) (VP (VV 忘))))",
        "(VP (BA 把) (IP (IP-SBJ (NP-SBJ (-NONE- *PRO*)) (VP (VV 种树))) (VP (VV 当作) (NP (NN 大事)))))",
        "(IP (IP (NP-SBJ-1 (PN 他)) (VP (VV 走))) (IP (NP-SBJ=1 (PN 她))))",
        "(())",
    ]
    assert cli("check", "-", stdin="\n".join(legal)) == (0, "", "4 trees: all legal\n")


def test_our_own_trees_pass(cli):
    assert cli("check", data_dir("treebank") / "dev").status == 0


def test_english_trees_are_checked_by_their_own_grammar(cli):
    assert cli("check", "-", stdin=english_trees(1, 0)).status == 0
    done = cli("check", "-", stdin="(SBAR (WHNP (-NONE- 0)) (S (VP (VBD left))))")
    assert done.out == "<stdin>:1: the operator WHNP has no trace\n"


def test_no_trees_is_no_pass(cli, write):
    write("notes/a.txt", "nothing here\n")
    cli("check", "notes").assert_refused("no bracketed tree")
