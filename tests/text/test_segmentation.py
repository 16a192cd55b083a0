"""From a line to its words."""

import random

from eerecover.text.segmentation import locate, segment


def test_a_space_divides_words_or_clauses(model):
    def words(text):
        return segment(text, model.grammar, model.lexicon)[0].words

    assert words("我 喜欢 养 猫") == ["我", "喜欢", "养", "猫"]
    assert words("別著急 我們馬上出發") == ["别着急", " ", "我们", "马上", "出发"]


def test_a_traditional_character_with_two_readings(model):
    assert segment("他看著著名的專著", model.grammar, model.lexicon)[0].words == ["他", "看着", "著名", "的", "专著"]


def test_no_word_crosses_a_cut(model):
    rng = random.Random(0)
    for _ in range(200):
        text = "".join(rng.choices("我们喜欢北京大学。！“”😀ab1", k=rng.randrange(1, 300)))
        cuts = rng.choices(range(len(text) + 1), k=4)
        pieces = segment(text, model.grammar, model.lexicon, cuts)
        assert "".join(word for piece in pieces for word in piece.words) == text
        assert [pieces[number].offsets[position] for number, position in (locate(pieces, c) for c in cuts)] == cuts
