"""Whatever the parser did, every recovered tree is legal, and a second run leaves it alone."""

import random
import re
from pathlib import Path

import pytest
from disturbed_trees import disturb
from stored_models import FOLDER, read_rows

import eerecover
from eerecover.io.reader import read_tree
from eerecover.io.writer import write_tree
from eerecover.syntax.grammar import load_grammar
from eerecover.syntax.legality import legality_faults
from eerecover.trees.empties import strip

CHINESE_MODELS = ["default", "fast", FOLDER / "format-1.npz", FOLDER / "format-2-linear.npz"]
# Each parse, and its words with the elements that are right.
PARSES = {
    "1998年 3月": (
        "(IP (VP (NP (NT 1998年) (NT 3月)) (PU ，) (VP (VV 任) (NP (NN 县长)))) (PU 。))",
        "*pro* 1998年 3月 ， 任 县长 。",
    ),
    "an adjunct before a comma": (
        "(IP (NP (NR 李明)) (VP (LCP (IP (VP (VV 退休))) (LC 后)) (PU ，) (VP (VV 从事) (NP (NN 翻译) (NN 工作)))) (PU 。))",
        "李明 *pro* 退休 后 ， 从事 翻译 工作 。",
    ),
    "把 with 得": (
        "(IP (NP (PN 他)) (VP (BA 把) (IP (NP (PN 我)) (VP (VV 气) (DER 得) (VP (VV 发抖))))) (PU 。))",
        "他 把 我 气 得 发抖 。",
    ),
    "被 with 得": (
        "(IP (NP (NN 小狗)) (VP (LB 被) (IP (NP (NN 雷声)) (VP (VV 吓) (DER 得) (VP (ADVP (AD 直)) (VP (VV 叫)))))) (PU 。))",
        "小狗 被 雷声 吓 得 直 叫 。",
    ),
    "被 with no agent": (
        "(IP (NP (NN 钱包)) (VP (LB 被) (IP (VP (VV 偷) (AS 了)))) (PU 。))",
        "钱包 被 *OP* 偷 了 *T*-1 。",
    ),
    "把 with its noun lost": (
        "(IP (NP (PN 她)) (VP (VP (BA 把) (IP (VP (VV 存) (AS 了) (NP (DNP (QP (CD 十) (CLP (M 年))) (DEG 的)) (NP (NN 钱)))))) (VP (ADVP (AD 都)) (VP (VV 捐) (AS 了)))) (PU 。))",
        "她 把 存 了 十 年 的 钱 都 捐 了 。",
    ),
    "被 with an overt object": (
        "(IP (NP (NR 张三)) (VP (LB 被) (IP (NP (NN 土匪)) (VP (VRD (VV 打) (VV 死)) (AS 了) (NP (NN 父亲))))) (PU 。))",
        "张三 被 土匪 打 死 了 父亲 。",
    ),
    "被 with a loser": (
        "(IP (NP (NN 司机)) (VP (SB 被) (VP (VV 吊销) (AS 了) (NP (NN 驾照)))) (PU 。))",
        "司机 被 吊销 了 *-1 驾照 。",
    ),
    "被 with a goal": (
        "(IP (NP (NN 伤员)) (VP (SB 被) (VP (VV 送往) (NP (NN 医院)))) (PU 。))",
        "伤员 被 送往 *-1 医院 。",
    ),
    "才 under the clause": (
        "(IP (IP (ADVP (CS 只有)) (IP (VP (VV 多练)))) (ADVP (AD 才)) (VP (VV 进步)) (PU 。))",
        "只有 *pro* 多练 *pro* 才 进步 。",
    ),
    "a bare verb before a noun that can take a clause": (
        "(IP (NP (CP (IP (VP (VV 泄漏))) (DEC 的)) (NP (NN 信息))) (VP (VV 涉及) (NP (NN 客户))) (PU 。))",
        "*OP* *pro* 泄漏 *T*-1 的 信息 涉及 客户 。",
    ),
    "a relative clause after 把": (
        "(IP (NP (PN 他)) (VP (BA 把) (IP (NP (CP (IP (VP (VV 生锈))) (DEC 的)) (NP (NN 刀))) (VP (VV 扔) (AS 了)))) (PU 。))",
        "他 把 *OP* *T*-1 生锈 的 刀 扔 了 *-2 。",
    ),
}


def tokens(tree):
    return " ".join(re.findall(r"([^ ()]+)\)", tree))


# The encoder reads these two otherwise, and is right too.
ALSO_RIGHT = {"1998年 3月": "1998年 3月 ， *pro* 任 县长 。", "被 with no agent": "钱包 被 偷 了 *-1 。"}
MISREAD = {
    "把 with its noun lost": "the encoder takes the relative clause's object gap for a subject's",
}


@pytest.mark.parametrize("name", PARSES)
def test_elements_stand_only_where_they_can(name, fast):
    parse, right = PARSES[name]
    assert tokens(eerecover.Recoverer(fast).recover(parse, pronoun_style="none")) == right


@pytest.mark.parametrize("name", PARSES)
def test_the_same_with_the_encoder(name, request):
    if name in MISREAD:
        request.applymarker(pytest.mark.xfail(reason=MISREAD[name]))
    parse, right = PARSES[name]
    assert tokens(eerecover.recover(parse, pronoun_style="none")) in (right, ALSO_RIGHT.get(name))


def test_a_trace_passes_over_an_agent_inside_the_verb_phrase():
    parse = "(IP (NP (NN 家务)) (VP (ADVP (AD 都)) (VP (VV 得) (VP (NP (PN 自己)) (VP (VV 来) (VP (VV 干)))))) (PU 。))"
    assert [(e.type, e.antecedent.text) for e in eerecover.analyze(parse).empties] == [("*T*", "家务")]


def test_a_clause_that_the_parser_joined_as_a_verb_phrase_gains_an_ip(fast):
    first, second = "(VP (ADVP (AD 万一)) (VP (VV 迟到)))", "(VP (ADVP (AD 还)) (VP (VV 能) (VP (VV 改签))))"
    analysis = eerecover.Recoverer(fast).analyze(
        f"(CP (IP (VP {first} (PU ，) {second})) (SP 吧) (PU ？))", pronoun_style="none"
    )
    subject = "(NP-SBJ (-NONE- *pro*))"
    assert analysis.tree == f"(CP (IP {subject} (VP {first} (PU ，) (IP {subject} {second}))) (SP 吧) (PU ？))"
    assert 0.5 < analysis.empties[1].score < 1


def test_a_layer_that_was_added_changes_no_second_run():
    once = eerecover.recover((Path(__file__).parents[1] / "data" / "faults" / "second-run.mrg").read_text("utf-8"))
    assert eerecover.recover(once) == once


def check_documents(model, documents, grammar, **options):
    recoverer, elements = eerecover.load(model), 0
    for trees in documents:
        once = recoverer.recover_document(map(write_tree, trees), **options)
        assert [(tree, fault) for tree in once for fault in legality_faults(read_tree(tree), grammar)] == []
        assert recoverer.recover_document(once, **options) == once
        elements += "".join(once).count("-NONE-")
    assert elements > 5


@pytest.mark.parametrize("model", CHINESE_MODELS, ids=lambda model: Path(model).stem)
@pytest.mark.parametrize("rate", [0, 0.05, 0.2])
def test_disturbed_parses_come_out_legal_and_stay_so(model, rate, dev, grammar):
    chance = random.Random(0)
    check_documents(model, [[disturb(tree, chance, rate) for tree in document.parsed] for document in dev], grammar)


def test_disturbed_trees_with_function_tags_get_no_second_subject(dev, grammar):
    chance, recoverer = random.Random(1), eerecover.load()
    for document in dev:
        trees = [disturb(strip(tree, keep_function_tags=True), chance, 0.1) for tree in document.gold]
        for given, found in zip(trees, recoverer.recover_document(map(write_tree, trees)), strict=True):
            assert legality_faults(read_tree(found), grammar) == legality_faults(given, grammar), found


@pytest.mark.parametrize("options", [{}, {"types": "0,PRO"}])
@pytest.mark.filterwarnings("ignore::eerecover.EERecoverWarning")
def test_a_learnt_inventory_gives_legal_trees_too(options):
    chance, labels = random.Random(2), (["S", "SBAR", "VP", "NP", "PP"], ["VBD", "VBN", "NN", "IN", "TO"])
    trees = [read_tree(tree) for document in read_rows(FOLDER / "english.jsonl") for tree in document["trees"]]
    documents = [[disturb(tree, chance, 0.1, *labels) for tree in trees] for _ in range(8)]
    check_documents(FOLDER / "format-2-masc.npz", documents, load_grammar("english"), **options)
