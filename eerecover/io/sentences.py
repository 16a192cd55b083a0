"""Cutting a line of text into sentences."""

import re
from collections.abc import Iterator

# A stop, or a run of them, with the quotation marks and brackets that it closes. A question mark in an address ends no
# sentence. A full point does so only after a Chinese character, and then not in an ellipsis or a name such as 报告.pdf.
_STOP = r"(?:[。｡！？]|[!?](?![0-9A-Za-z=_&%/-])|(?<=[\u3400-\u9fff])[.．](?![.．0-9A-Za-z]))"
_EMOJI = r"[\u200d\u2600-\u27bf\ufe0f\U0001f000-\U0001faff]"  # after a stop, these belong to the sentence before
_END = re.compile(rf"""{_STOP}[。｡！？!?]*(?:[”’」』）)】〕\]]|"(?!\S))*(?:\s*{_EMOJI})*""")
# A stop in a title or a short aside ends nothing: 《谁动了我的奶酪？》, （真的吗？）.
_ASIDE = re.compile(r"《[^《》]{1,60}》|（[^（）]{1,60}）|\([^()]{1,60}\)")
# A longer sentence might give a tree of more nodes than our readers take, so it ends at the last pause that fits.
MAX_SENTENCE = 4000
_UP_TO_LAST_PAUSE = re.compile(r".*[；;]|.*[，,]|.*[、\s]", re.DOTALL)
_CONTINUES = re.compile(r"\s*[，、；：,;:]")


def sentence_spans(line: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each sentence of a line. Together they hold all of it but white space.

    >>> line = "他问：“走吗？”我在读《怎么办？》呢。 好"
    >>> [line[start:end].strip() for start, end in sentence_spans(line)]
    ['他问：“走吗？”', '我在读《怎么办？》呢。', '好']
    """
    without_asides = _ASIDE.sub(lambda aside: "_" * len(aside[0]), line)
    start = 0
    for stop in _END.finditer(without_asides):
        if not _CONTINUES.match(line, stop.end()):
            yield from _within_limit(line, start, stop.end())
            start = stop.end()
    yield from _within_limit(line, start, len(line))


def _within_limit(line: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield a stretch of the line in parts of at most ``MAX_SENTENCE`` characters, but none that is blank."""
    while start < end:
        cut = min(start + MAX_SENTENCE, end)
        pause = _UP_TO_LAST_PAUSE.match(line, start + MAX_SENTENCE // 2, cut) if cut < end else None
        cut = pause.end() if pause else cut
        if line[start:cut].strip():
            yield start, cut
        start = cut
