"""Draw the passages of real text for the treebank, and print where they are. No text is printed.

Documents are split into parts first, and each gives at most one passage. Lines count from 0, and the last is included.
"""

import argparse
import json
import random
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import rjieba

from eerecover.resources import data_dir
from eerecover.text.standoff import read_source

# Each genre's sources, with their shares of its words.
GENRES = {
    "news": {"ntrex": 1},
    "report": {"gov_work_reports": 1},
    "encyclopedia": {"drcd": 4, "cmrc2018_train": 2, "cmrc2018_dev_trial": 1},
    "fiction": {"cmrc2017": 3, "luxun": 3, "cmrc2019": 3, "cft": 1},
    "forum": {"dureader_demo": 3, "medical_qa": 2},
    "technical": {"lctt": 1},
    "speech": {"audreyt_transcripts": 11, "cped": 4, "kdconv": 2, "crosswoz": 2, "ud_hk": 1},
}
# The parts in the order of drawing, with each one's share of the documents, and its words in each genre.
DOCUMENT_SHARES = {"test": 0.2, "dev": 0.1, "train": 0.7}
WORDS_PER_GENRE = {"test": 1700, "dev": 800, "train": 9150}
# In these sources an id is the name of an article or a question, this separator, and a number.
ID_SEPARATORS = {"drcd": "-", "dureader_demo": "/"}
# Every document of this source repeats a licence notice and set phrases, so only its passages are kept apart.
FORMULAIC_SOURCE = "gov_work_reports"

MIN_SENTENCES, MAX_SENTENCES = 8, 25
SHORT_DOCUMENT = 16  # a document of up to this many sentences is taken whole
MIN_REPEAT_LENGTH = 10  # shorter sentences recur by nature
MIN_CHINESE_SHARE = 0.6  # below this, a passage is mostly code, figures or tables
MAX_SENTENCE_LENGTH = 400  # beyond this, a sentence is a list or a table that lost its line breaks

SENTENCE = re.compile(r"""(?=\S).*?(?:[。！？!?]+(?:[”’」』）)]|"(?!\S))*|$)""")
CHINESE = re.compile("[\u4e00-\u9fff]")
# Cloze blanks, slots, markup, web addresses, brackets that lost their content, and invisible or private characters.
PLACEHOLDER = re.compile(
    r"XXX|\[BLANK|___|#C[XP]|<[a-z/]+>|http|[（(][，；、 ]*[）)]|[\x00-\x08\u200b-\u200f\ufeff\ufffd\ue000-\uf8ff]"
)


class Document(NamedTuple):
    """One record of a source."""

    source: str
    id: str
    lines: list[str]


class Excerpt(NamedTuple):
    """Consecutive lines of a document."""

    document: Document
    first: int
    last: int

    @property
    def lines(self) -> list[str]:
        return self.document.lines[self.first : self.last + 1]


def sentence_keys(lines: Iterable[str]) -> set[str]:
    """Return the longer sentences without punctuation or spaces, so that copies compare equal."""
    sentences = (sentence for line in lines for sentence in SENTENCE.findall(line))
    return {re.sub(r"\W", "", sentence) for sentence in sentences if len(sentence) >= MIN_REPEAT_LENGTH}


def count_words(lines: Iterable[str]) -> int:
    """Return the number of words that jieba finds, punctuation included."""
    return sum(not word.isspace() for line in lines for word in rjieba.cut(line))


def part_of(document: Document, seed: int) -> str:
    """Return the document's part. Paragraphs of one article, and answers to one question, stay together."""
    name = document.id
    if document.source in ID_SEPARATORS:
        name = name.partition(ID_SEPARATORS[document.source])[0]
    generator = random.Random(f"{seed} {document.source} {name}")
    return generator.choices(list(DOCUMENT_SHARES), list(DOCUMENT_SHARES.values()))[0]


def is_prose(lines: list[str]) -> bool:
    """Return whether the lines are mostly Chinese characters, with no placeholder and no flattened table."""
    if any(len(sentence) > MAX_SENTENCE_LENGTH for line in lines for sentence in SENTENCE.findall(line)):
        return False
    text = "".join("".join(lines).split())
    return len(CHINESE.findall(text)) > MIN_CHINESE_SHARE * len(text) and not PLACEHOLDER.search(text)


def possible_passages(document: Document, generator: random.Random) -> Iterator[Excerpt]:
    """Yield a short document whole, or else runs of lines of a fit length, in random order."""
    counts = [len(SENTENCE.findall(line)) for line in document.lines]
    if sum(counts) <= SHORT_DOCUMENT:
        yield Excerpt(document, 0, len(counts) - 1)
        return
    wanted = generator.randint(MIN_SENTENCES, SHORT_DOCUMENT)
    for first in generator.sample(range(len(counts)), len(counts)):
        last = first
        while sum(counts[first : last + 1]) < wanted and last + 1 < len(counts):
            last += 1
        if MIN_SENTENCES <= sum(counts[first : last + 1]) <= MAX_SENTENCES:
            yield Excerpt(document, first, last)


class Draw:
    """A seeded draw, which remembers the sentences that later passages must not repeat."""

    def __init__(self, folder: Path, seed: int) -> None:
        self.generator = random.Random(seed)
        self.used_sentences: set[str] = set()
        self.unused: dict[tuple[str, str], list[Document]] = {}
        labelled = documents_with_pronoun_labels()
        sources = {source for shares in GENRES.values() for source in shares} | {source for source, _ in labelled}
        for source in sorted(sources):
            for name, content in read_source(folder, source):
                document = Document(source, name, [turn.text for turn in content.turns])
                if (source, name) in labelled:
                    self.used_sentences |= sentence_keys(document.lines)
                else:
                    self.unused.setdefault((part_of(document, seed), source), []).append(document)
        for documents in self.unused.values():
            self.generator.shuffle(documents)

    def passages(self, part: str, genre: str) -> Iterator[Excerpt]:
        """Yield a genre's passages, each from the source that is furthest below its share."""
        shares = dict(GENRES[genre])
        words: Counter[str] = Counter()
        while words.total() < WORDS_PER_GENRE[part]:
            if not shares:
                raise SystemExit(f"too few {genre} documents for the {part} part; try another seed")
            source = min(shares, key=lambda name: words[name] / shares[name])
            passage = self.next_passage(part, source)
            if passage is None:
                del shares[source]
            else:
                words[source] += count_words(passage.lines)
                yield passage

    def next_passage(self, part: str, source: str) -> Excerpt | None:
        """Return a passage of the next document that has a fit one, or None when the source is used up."""
        documents = self.unused.get((part, source), [])
        while documents:
            document = documents.pop()
            is_kept_apart = part != "train" and source != FORMULAIC_SOURCE
            held_out = sentence_keys(document.lines) if is_kept_apart else set()
            if held_out & self.used_sentences:
                continue
            for passage in possible_passages(document, self.generator):
                sentences = sentence_keys(passage.lines)
                if is_prose(passage.lines) and not sentences & self.used_sentences:
                    self.used_sentences |= sentences | held_out
                    return passage
        return None


def documents_with_pronoun_labels() -> set[tuple[str, str]]:
    """Return the source and id of each document that treebank/pronouns labels."""
    files = (data_dir("treebank") / "pronouns").glob("*.jsonl")
    records = (json.loads(line) for file in files for line in file.read_text(encoding="utf-8").splitlines())
    return {(record["source"], record["id"]) for record in records}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="the folder of SOURCE.jsonl.gz files")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    draw = Draw(arguments.text, arguments.seed)
    print("part", "genre", "source", "id", "first", "last", sep="\t")
    for part in DOCUMENT_SHARES:
        for genre in GENRES:
            for document, first, last in draw.passages(part, genre):
                print(part, genre, document.source, document.id, first, last, sep="\t")


if __name__ == "__main__":
    main()
