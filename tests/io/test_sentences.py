"""Where a line is cut into sentences."""

import pytest

from eerecover.io.sentences import MAX_SENTENCE, sentence_spans


@pytest.mark.parametrize(
    "cut",
    [
        "下雨了。|快收衣服！|来得及吗？",
        "真的吗？！|没有句号",
        "他说：“走吧。”|我们就走了。",
        "“走吗？”，他问。",
        "我在读《怎么办？》这本书。",
        "他赢了（真的吗？）比赛。",
        "好吧.|明天见!|行吗?|行",
        "打开报告.pdf，圆周率是3.14。",
        "见http://a.cn/?b=1这页。",
        "等等...还有一件事。",
        "太好了！😀👍|明天见",
    ],
)
def test_sentences(cut):
    line = cut.replace("|", "")
    assert "|".join(line[start:end] for start, end in sentence_spans(line)) == cut


def test_a_sentence_past_the_limit_ends_at_a_comma():
    line = "雾很大，" * MAX_SENTENCE
    spans = list(sentence_spans(line))
    assert "".join(line[start:end] for start, end in spans) == line
    assert all(end - start <= MAX_SENTENCE and line[end - 1] == "，" for start, end in spans)
