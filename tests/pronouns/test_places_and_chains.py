"""Where the default model writes a pronoun in text, and how it keeps a chain's pronouns alike."""

import re
from itertools import accumulate

import pytest

import eerecover
from eerecover import Speaker, TextAntecedent
from eerecover.io.writer import unescape, write_tree
from eerecover.trees.empties import strip
from eerecover.trees.node import overt_words


def restore(text, model="default", **options):
    return "/".join(map(str, eerecover.load(model).restore_pronouns(text.split("/"), **options)))


def pronouns_of(*trees):
    return [e.pronoun for analysis in eerecover.load().analyze_document(trees) for e in analysis.empties if e.pronoun]


@pytest.fixture(scope="module")
def texts(dev):
    return [[unescape("".join(overt_words(tree))) for tree in document.gold] for document in dev[::3]]


@pytest.mark.parametrize("model", ["default", "fast"])
@pytest.mark.parametrize(
    "text",
    [
        "请把门关上。",
        "好的，谢谢。",
        "不客气 再见",
        "太感谢了！",
        "對不起。",
        "市政府已经做出承诺。",
        "它连接到腹部和下背部。",
    ],
)
def test_nothing_is_missing(text, model):
    assert restore(text, model) == text


@pytest.mark.parametrize(
    "text", ["张教授在离退休不到半年的时候，发表了一篇论文。", "谈判持续了一个月，有望在年底做出决定。"]
)
def test_no_pronoun_stands_beside_an_overt_subject(text):
    assert restore(text) == text


@pytest.mark.parametrize(
    "right",
    [
        "下雨了，[你]记得带伞。",
        "我叫李明。/[我]1990年出生于北京。/[我]毕业于清华大学。",
        "孩子们回来了。/[他们]都饿了。",
    ],
)
def test_restores_what_a_reader_would(right):
    assert restore(re.sub(r"\[.*?\]", "", right)) == right


@pytest.mark.parametrize(
    ("tree", "pronouns"),
    [
        ("(IP (IP (NP (PN 他)) (VP (VV 迷) (AS 了) (NP (NN 路)))) (PU ，) (IP (VP (VV 到) (AS 了) (NP (PN 我们) (NN 村)))) (PU 。))", ["他"]),
        ("(IP (IP (NP (NN 成员)) (VP (VC 是) (NP (NN 成年) (NN 男女)))) (PU ，) (IP (VP (VV 享有) (NP (NN 投票权)))) (PU 。))", ["他们"]),
        ("(IP (NP (NR 李明)) (VP (LCP (IP (VP (VV 退休))) (LC 后)) (PU ，) (VP (VV 从事) (NP (NN 翻译) (NN 工作)))) (PU 。))", ["他"]),
    ],
)  # fmt: skip
def test_a_person_in_a_tree(tree, pronouns):
    assert pronouns_of(tree) == pronouns


def test_an_answer_turns_the_hearer_into_the_speaker():
    assert re.fullmatch(r"\[你\]吃飯了嗎？/(\[我\])?還沒，\[我\]等會兒去。", restore("吃飯了嗎？/還沒，等會兒去。"))


def test_a_condition_and_its_main_clause_have_one_person():
    first, second = pronouns_of("(IP (IP (ADVP (CS 只有)) (IP (VP (VV 多练)))) (ADVP (AD 才)) (VP (VV 进步)) (PU 。))")
    assert first == second


def test_subjects_and_objects_are_those_of_the_parse(texts):
    checked = 0
    for lines in texts:
        in_trees = set()
        for sentence in eerecover.parse(lines):
            for empty in (e for e in sentence.empties if e.type == "*pro*"):
                before = [end for _, end in sentence.offsets[: empty.gap]] or [sentence.offsets[0][0]]
                in_trees.add((sentence.line, before[-1], empty.pronoun))
        for number, restored in enumerate(eerecover.load().restore_pronouns(lines, min_score=0.01), 1):
            found = {(number, p.offset, p.pronoun) for p in restored.pronouns if not p.possessive}
            assert found <= in_trees
            checked += len(found)
    assert checked > 40


def test_no_pronoun_goes_inside_a_word(texts):
    for lines in texts:
        boundaries = {(s.line, edge) for s in eerecover.parse(lines) for word in s.offsets for edge in word}
        for number, restored in enumerate(eerecover.load().restore_pronouns(lines, min_score=0.0), 1):
            offsets = [found.offset for found in restored.pronouns]
            assert len(set(offsets)) == len(offsets)
            assert {(number, offset) for offset in offsets} <= boundaries


@pytest.mark.parametrize("model", ["default", "fast"])
def test_roles_divide_the_pronouns(texts, model):
    recoverer, lines = eerecover.load(model), [line for text in texts for line in [*text, ""]]

    def found(roles):
        restored = recoverer.restore_pronouns(lines, roles=roles, min_score=0.05)
        return {(number, pronoun) for number, line in enumerate(restored) for pronoun in line.pronouns}

    subjects, objects, possessives = map(found, ["subject", ["object"], "possessive"])
    assert min(len(subjects), len(objects), len(possessives)) > 0
    assert list(accumulate(map(len, (subjects, objects, possessives))))[-1] == len(found(None))
    assert subjects | objects | possessives == found("subject, object，possessive")
    assert {pronoun.possessive for _, pronoun in possessives} == {True}


@pytest.mark.parametrize("roles", ["subjects", "", ["subject", "topic"]])
def test_an_unknown_role_is_refused(roles):
    with pytest.raises(ValueError, match="choose from subject"):
        restore("走了", roles=roles)


def test_gaps_with_one_antecedent_get_one_pronoun_that_agrees(dev, grammar):
    third_persons = set(grammar.overt_pronouns) - grammar.persons.parties
    repeated = 0
    for document in dev[::2]:
        chains = {}
        trees = [write_tree(strip(tree)) for tree in document.gold]
        for analysis in eerecover.load().analyze_document(trees, resolve=True):
            for empty in (e for e in analysis.empties if e.pronoun in third_persons and e.antecedent):
                repeated += empty.antecedent in chains
                assert chains.setdefault(empty.antecedent, empty.pronoun) == empty.pronoun
                assert grammar.pronoun_class.get(empty.antecedent.text, empty.pronoun) == empty.pronoun
    assert repeated > 5


@pytest.mark.parametrize("name", ["李明", "王建国", "刘志远"])
def test_with_no_evidence_a_person_is_masculine(name):
    assert restore(f"{name}喜欢化妆和跳舞。/*pro*昨天买了一条裙子。", given=True).endswith("[他]昨天买了一条裙子。")


@pytest.mark.parametrize("verb", ["吃了饭", "买了两本书", "回到宿舍", "毕业于师范学院"])
def test_an_abstract_class_needs_a_predicate_that_takes_one(verb):
    *_, last = eerecover.parse(f"桥塌了。{verb}。")
    assert {empty.pronoun for empty in last.empties}.isdisjoint({"event", "existential", "pleonastic"})


def test_a_chain_is_followed_past_pronouns_to_its_name():
    lines = ["周桂兰是一位画家。", "她生于苏州。", "她从小喜欢画画。", "*pro*1987年毕业于美术学院。"]
    (found,) = eerecover.load().restore_pronouns(lines, given=True, resolve=True)[-1].pronouns
    assert (str(found), found.antecedent) == ("[她=周桂兰]", TextAntecedent(1, 0, 3, "周桂兰"))
    assert eerecover.parse("".join(lines).replace("*pro*", ""), resolve=True)[-1].empties[0].antecedent.text == "周桂兰"


def test_in_a_chat_a_pronoun_means_a_speaker():
    _, restored = eerecover.load().restore_pronouns(["我回来了。", "吃饭了吗？"], speakers=["甲", "乙"], resolve=True)
    assert [(found.pronoun, found.antecedent) for found in restored.pronouns] == [("你", Speaker("甲"))]


def test_antecedents_point_at_their_characters_in_a_long_document(texts):
    lines = [line for text in texts for line in text]
    found = [p.antecedent for line in eerecover.load().restore_pronouns(lines, resolve=True) for p in line.pronouns]
    assert len(lines) > 100
    assert sum(antecedent is not None for antecedent in found) > 10
    assert all(lines[a.line - 1][a.start : a.end] == a.text for a in found if a)


def test_a_model_with_no_parser_resolves_no_text():
    with pytest.raises(eerecover.ModelError, match="'default'"):
        restore("走了", "fast", resolve=True)
