"""A restored pronoun is written in the text's script, and as politely as its speaker is."""

import random

import pytest

from eerecover.records import Pronoun, TextAntecedent
from eerecover.text.marks import MarkedLine
from eerecover.text.pronoun_forms import FormChooser


def last_written(grammar, pronoun, *turns):
    """The pronoun as it is written at the ``_`` of the last turn. A turn is a text, or a speaker and a text."""
    chooser = FormChooser(grammar)
    for turn in turns:
        speaker, text = turn if isinstance(turn, tuple) else (None, turn)
        found = [Pronoun(text.index("_"), pronoun, 1.0)] if "_" in text else []
        written = chooser.with_forms(found, text.replace("_", ""), speaker)
    return str(written[0])


@pytest.mark.parametrize(
    ("lines", "right"),
    [
        (["_都餓了。"], "[他們]"),
        (["_都饿了。"], "[他们]"),
        (["_都走了。"], "[他们]"),
        (["孩子們回來了。", "_都走了。"], "[他們]"),
        (["_在台北等皇后。"], "[他们]"),
        (["客人來過。", "_在台北等皇后。"], "[他們]"),
        (["_说这本书讲的是“國”字。"], "[他们]"),
        (["_是甲·乙——丙。"], "[他们]"),
        (["孩子們回來了。", "_说这里没东西吃。"], "[他们]"),
    ],
)
def test_the_script(grammar, lines, right):
    assert last_written(grammar, "他们", *lines) == right


@pytest.mark.parametrize(
    ("turns", "right"),
    [
        (["_要茶吗？"], "[你]"),
        (["您好，_要茶吗？"], "[您]"),
        (["_要茶的话，我给您倒。"], "[您]"),
        (["“您先请。”他笑着说：“你坐，_别站着。”"], "[你]"),
        (["“爷爷，您先请。”爷爷说：“_别站着。”"], "[你]"),
        (["您好，你们的迷你蛋糕到了，_要茶吗？"], "[您]"),
        (["您好。", "_要茶吗？"], "[你]"),
        ([("店员", "您好。"), ("店员", "你坐。"), ("店员", "_要茶吗？")], "[你]"),
        ([("店员", "您好。"), ("客人", "你好。"), ("店员", "_要茶吗？")], "[您]"),
        ([("店员", "您好。"), ("客人", "_有茶吗？")], "[你]"),
    ],
)
def test_the_address(grammar, turns, right):
    assert last_written(grammar, "你", *turns) == right


def test_an_antecedent_that_is_the_form_itself_is_not_shown():
    assert str(Pronoun(0, "你", 1.0, antecedent=TextAntecedent(1, 0, 1, "您"), form="您")) == "[您]"


def test_every_form_is_read_back_as_its_class(grammar, fast):
    generator = random.Random(0)
    chooser = FormChooser(grammar)
    seen = set()
    for _ in range(500):
        text = "".join(generator.choices("您你們们來来好，", k=4))
        found = Pronoun(0, generator.choice(sorted(grammar.overt_pronouns)), 1.0, generator.random() < 0.5)
        [written] = chooser.with_forms([found], text, None)
        marked = MarkedLine(f"{written}{text}", grammar, fast.lexicon)
        assert (marked.text, marked.pronouns) == (text, [found.pronoun])
        seen.add(written.form)
    assert seen == {None, "您", "我們", "你們", "他們", "她們", "它們"}
