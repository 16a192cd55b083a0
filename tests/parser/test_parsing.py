"""Raw text in, legal trees of the user's own characters out."""

import pickle
import random

import pytest

import eerecover
from eerecover.encoder.encoder import MAX_PIECE
from eerecover.io.reader import read_tree
from eerecover.io.sentences import MAX_SENTENCE
from eerecover.io.writer import unescape
from eerecover.syntax.legality import legality_faults
from eerecover.trees.labels import parse_label
from eerecover.trees.node import overt_words, walk

BITS = [
    *"我你的了被把是在，。！？；：、“”《》（）()[]…— \t\u3000\u200b-*'\"",
    "喜欢",
    "燈塔",
    "修理",
    "Wi-Fi",
    "3.5%",
    "😀",
    "👩‍👩‍👧",
    "é",
    "𠮷",
    "*pro*",
    "-NONE-",
    "http://a.cn/?b=1",
]
CLAUSES = ["渡轮因为大雾停航了", "乘客只好在码头等着", "有人开始抱怨天气", "售票员给大家倒了热水"]


def assert_whole_and_legal(line, sentences, grammar):
    assert "".join(word for sentence in sentences for word in sentence.words) == "".join(line.split())
    for sentence in sentences:
        tree = read_tree(sentence.tree)
        assert tree.label == "ROOT"
        assert (
            list(map(unescape, overt_words(tree)))
            == list(sentence.words)
            == [line[start:end] for start, end in sentence.offsets]
        )
        assert legality_faults(tree, grammar) == []
        assert "proposed" not in sentence.tree


def test_two_sentences_with_their_elements():
    first, second = eerecover.parse("我常去邻居的院子。喜欢她养的猫。")
    assert first.words == ("我", "常", "去", "邻居", "的", "院子", "。")
    assert [(empty.gap, empty.type, empty.pronoun) for empty in second.empties] == [
        (0, "*pro*", "我"),
        (1, "*OP*", None),
        (3, "*T*", None),
    ]
    assert (second.line, second.offsets[0]) == (1, (9, 11))
    assert isinstance(second, eerecover.Analysis)


@pytest.mark.filterwarnings("ignore::eerecover.EERecoverWarning")
@pytest.mark.parametrize("options", [{}, {"lines": True}, {"segmented": True}])
def test_any_line_keeps_its_characters_and_is_legal(options, grammar):
    chance = random.Random(0)
    for _ in range(60):
        line = "".join(chance.choices(BITS, k=chance.choice([1, 3, 12, 30, 150])))
        sentences = eerecover.parse(line, **options)
        assert_whole_and_legal(line, sentences, grammar)
        if options:
            assert len(sentences) == bool(line.strip())
        if "segmented" in options:
            assert [word for sentence in sentences for word in sentence.words] == line.split()


def test_traditional_characters_get_the_same_tree():
    [simplified], [traditional] = eerecover.parse("这是妈妈买的书。"), eerecover.parse("這是媽媽買的書。")
    assert traditional.tree == simplified.tree.translate(str.maketrans("这妈买书", "這媽買書"))


@pytest.mark.parametrize("word", ["iPhone", "3,500.50", "https://example.com/a?b=1", "👩‍👩‍👧", "C++", "café"])
def test_what_a_reader_sees_as_one_thing_is_not_divided(word):
    [sentence] = eerecover.parse(f"我看到 {word} 了")
    assert word in sentence.words


@pytest.mark.parametrize("pause", [" ", "😀"])
def test_a_space_or_an_emoji_parts_clauses_as_a_comma_does(pause):
    [sentence] = eerecover.parse(f"外面下雨了{pause}我们明天再去公园")
    clauses = ["".join(overt_words(node)) for node in walk(read_tree(sentence.tree)) if node.label == "IP"]
    assert {"外面下雨了", "我们明天再去公园"} <= set(clauses)


def test_a_long_sentence_is_cut_at_commas_and_joined(grammar):
    line = "，".join(CLAUSES * 20) + "。"
    [sentence] = eerecover.parse(line)
    assert len(line) > 3 * MAX_PIECE
    assert_whole_and_legal(line, [sentence], grammar)
    parts = ["".join(overt_words(node)) for node in read_tree(sentence.tree).children[0].children]
    assert {clause for part in parts for clause in part.strip("。").split("，")} == {*CLAUSES, ""}


@pytest.mark.parametrize(
    "line",
    ["想" * 900, "".join(CLAUSES) * 15, "（" * 500, "a" * 5000 + "的"],
    ids=["deep", "no comma", "marks", "one word"],
)
@pytest.mark.filterwarnings("ignore::eerecover.EERecoverWarning")
def test_a_long_line_with_no_comma_can_be_read_back(line, grammar):
    assert_whole_and_legal(line, eerecover.parse(line), grammar)


def test_the_encoders_work_grows_no_faster_than_the_line(model, monkeypatch):
    lengths, read = [], model.encoder.network.read_characters
    monkeypatch.setattr(model.encoder.network, "read_characters", lambda text: lengths.append(len(text)) or read(text))
    line = "，".join(CLAUSES * 120)
    sentences = eerecover.Recoverer(model).parse(line)
    assert max(lengths) <= MAX_PIECE
    assert len(line) <= sum(lengths) < 7 * len(line)
    assert len(sentences) == 2
    assert sentences[0].offsets[-1][1] <= MAX_SENTENCE


def test_a_blank_line_starts_a_document():
    together, apart = (eerecover.parse(f"我姐姐是飞行员。{gap}去年结婚了。")[1] for gap in ("\n", "\n\n"))
    assert (together.line, apart.line) == (2, 3)
    assert together.empties[0].pronoun == "她"
    assert apart.tree == eerecover.parse("去年结婚了。")[0].tree


def test_a_recoverer_that_has_parsed_still_pickles():
    recoverer = eerecover.load()
    parsed = recoverer.parse(CLAUSES)
    assert pickle.loads(pickle.dumps(recoverer)).parse(CLAUSES) == parsed


def test_a_model_with_no_encoder_names_one_that_has(fast):
    with pytest.raises(eerecover.ModelError, match=r"cannot parse; use the model 'default'"):
        eerecover.Recoverer(fast).parse("走吧。")
    with pytest.raises(eerecover.ModelError, match=r"cannot mend; use the model 'default'"):
        eerecover.Recoverer(fast).recover("(IP (VP (VV 走)))", mend=True)


def test_each_clause_has_a_predicate_and_a_subject(dev, grammar):
    lines = ["".join(overt_words(tree)) for document in dev[::2] for tree in document.gold]
    clauses = [
        [parse_label(child.label) for child in node.children]
        for sentence in eerecover.parse(lines, lines=True)
        for node in walk(read_tree(sentence.tree))
        if parse_label(node.label).category == "IP" and overt_words(node)
    ]
    assert len(clauses) > 500
    for children in clauses:
        categories = {child.category for child in children}
        assert categories & {"VP", "IP", "CP"}
        assert "VP" not in categories or any("SBJ" in child.functions for child in children)
