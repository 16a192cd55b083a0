"""Reading and writing treebank/word-counts.tsv: one word a line, then its ``event=count`` fields."""

from collections import Counter, defaultdict
from pathlib import Path

from eerecover.training.lexicon import MIN_USES, WordCounts


def write_counts(counts: WordCounts, path: Path) -> None:
    """Write the counts, leaving out the words that are too rare to be judged."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for word, events in sorted(counts.items()):
            uses = sum(count for event, count in events.items() if "/" in event)  # each use has one PHRASE/TAG
            if uses >= MIN_USES:
                print(word, *(f"{event}={count}" for event, count in sorted(events.items())), sep="\t", file=stream)


def read_counts(path: Path) -> WordCounts:
    """Return the counts that ``write_counts`` wrote."""
    counts: WordCounts = defaultdict(Counter)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, *fields = line.split("\t")
        counts[word] = Counter()
        for field in fields:
            event, _, count = field.rpartition("=")
            counts[word][event] = int(count)
    return counts
