"""Count, by kind, where gold trees disagree with CoreNLP's beam parser, which learnt CTB's conventions.

Each .mrg file has one tree a line, and beside it the .beam file that 'corenlp.py --beam treebank' writes.
"""

import argparse
import re
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from pathlib import Path

from corenlp import add_jars, fetch, parse_into
from nltk import Tree
from tabulate import tabulate

from eerecover.io.corpus import BEAM_SUFFIX

# Parses have no function tags, so any of these before a VP is taken for its subject.
SUBJECTS = ("NP", "QP", "DP", "LCP", "IP")


@dataclass
class Constituent:
    """A phrase or a word, with its span in overt words. An empty element has a span of no length."""

    category: str
    functions: list[str]
    start: int
    end: int
    word: str = ""
    children: list["Constituent"] = field(default_factory=list)
    parent: "Constituent | None" = field(default=None, repr=False, compare=False)

    def walk(self) -> Iterator["Constituent"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def overt_words(self) -> list["Constituent"]:
        return [phrase for phrase in self.walk() if phrase.word and phrase.end > phrase.start]

    def parent_category(self) -> str:
        return self.parent.category if self.parent else ""


def to_constituent(tree: Tree, start: int = 0) -> Constituent:
    """Return the tree with its spans, counting words from start."""
    if tree.label() == "-NONE-":
        return Constituent("-NONE-", [], start, start, tree[0])
    category, *functions = tree.label().split("-")
    if isinstance(tree[0], str):
        return Constituent(category, functions, start, start + 1, tree[0])
    phrase = Constituent(category, functions, start, start)
    for subtree in tree:
        child = to_constituent(subtree, phrase.end)
        child.parent = phrase
        phrase.children.append(child)
        phrase.end = child.end
    return phrase


def read_trees(path: Path) -> list[Constituent]:
    return [to_constituent(Tree.fromstring(line)) for line in path.read_text(encoding="utf-8").splitlines()]


def empty_subject(clause: Constituent) -> str:
    """Return the type of a gold clause's empty subject, or "" if it has none."""
    for child in clause.children:
        if "SBJ" in child.functions and child.start == child.end:
            return re.split("[-:]", child.children[0].word)[0]
    return ""


def parsed_conjunct(parse: Constituent, start: int) -> str | None:
    """Return "VP" if a conjoined VP starts at this word, "IP" if a clause with no subject does, and otherwise None."""
    phrase = next(phrase for phrase in parse.walk() if phrase.start == start)
    if phrase.category == phrase.parent_category() == "VP":
        return "VP"
    while phrase.category == "IP":
        categories = [child.category for child in phrase.children]
        if "VP" in categories:
            has_subject = any(category in SUBJECTS for category in categories[: categories.index("VP")])
            return None if has_subject else "IP"
        phrase = phrase.children[0]
    return None


# Each comparison yields a kind of case, and whether the parser disagrees about it. It passes over the cases in which
# the parser has neither reading: those are parse errors, and say nothing of conventions.
Cases = Iterator[tuple[str, bool]]


def compare_conjuncts(phrase: Constituent, parse: Constituent) -> Cases:
    for before, comma, after in zip(phrase.children, phrase.children[1:], phrase.children[2:], strict=False):
        if comma.word != "，" or before.category != after.category:
            continue
        if after.category == "VP" and (parsed := parsed_conjunct(parse, after.start)):
            yield "conjoined VP; parser: IP", parsed == "IP"
        elif empty_subject(after) == "*pro*" and (parsed := parsed_conjunct(parse, after.start)):
            yield "conjoined IP with *pro*; parser: VP", parsed == "VP"


def compare_complement(phrase: Constituent, parse: Constituent) -> Cases:
    if [child.category for child in phrase.children] not in (["VV", "VP"], ["VV", "IP"]) or phrase.category != "VP":
        return
    verb, complement = phrase.children
    parsed_verb = parse.overt_words()[verb.start]
    sisters = parsed_verb.parent.children if parsed_verb.parent else []
    parsed = next((sister.category for sister in sisters if sister.start == verb.end), None)
    if empty_subject(complement) == "*":
        yield "raising verb; parser: adverb", parsed_verb.category == "AD"
    elif parsed in ("VP", "IP") and complement.category == "VP":
        yield "verb with a VP; parser: IP", parsed == "IP"
    elif parsed in ("VP", "IP") and empty_subject(complement) == "*PRO*":
        yield "control verb with an IP; parser: VP", parsed == "VP"


def compare_adjunct(phrase: Constituent, parse: Constituent) -> Cases:
    """Compare the attachment of the adjunct that opens the VP of a clause with no overt subject."""
    if phrase.category != "VP" or not phrase.parent or not empty_subject(phrase.parent):
        return
    adjunct = phrase.children[0]
    if adjunct.category not in ("ADVP", "PP", "NP", "LCP", "DP", "QP") or phrase.children[-1].category != "VP":
        return
    parsed = next((other for other in parse.walk() if (other.start, other.end) == (adjunct.start, adjunct.end)), None)
    if parsed and parsed.parent_category() in ("VP", "IP"):
        name = "adverb or PP" if adjunct.category in ("ADVP", "PP") else "nominal adjunct"
        yield f"{name} after an empty subject, in the VP; parser: in the IP", parsed.parent_category() == "IP"


def compare_particle(phrase: Constituent, parse: Constituent) -> Cases:
    if phrase.category == "SP" and (parsed := parse.overt_words()[phrase.start]).category == "SP":
        name = "final 了" if phrase.word == "了" else "other final particle"
        yield f"{name}; parser: under another phrase", parsed.parent_category() != phrase.parent_category()


def compare_tags(gold: Constituent, parse: Constituent) -> Cases:
    for ours, theirs in zip(gold.overt_words(), parse.overt_words(), strict=True):
        yield "tag; parser: another", ours.category != theirs.category


def compare_trees(gold: Constituent, parse: Constituent) -> Cases:
    yield from compare_tags(gold, parse)
    for phrase in gold.walk():
        for compare in (compare_conjuncts, compare_complement, compare_adjunct, compare_particle):
            yield from compare(phrase, parse)


def compare_empty_subjects(gold: Constituent) -> Cases:
    """Yield whether each empty subject is *PRO* or *pro*. Parses have neither, so compare two gold corpora by these."""
    for clause in gold.walk():
        subject = empty_subject(clause)
        if subject in ("*PRO*", "*pro*") and "SBJ" in clause.functions:
            yield "empty subject of a subject clause; is *PRO*", subject == "*PRO*"
        elif subject in ("*PRO*", "*pro*") and clause.parent_category() in ("PP", "LCP"):
            yield "empty subject under a preposition or localiser; is *PRO*", subject == "*PRO*"


def character_spans(words: Iterable[str]) -> list[tuple[int, int]]:
    return list(pairwise(accumulate(map(len, words), initial=0)))


def compare_words(trees: list[Constituent], jars: Path) -> Cases:
    """Run CoreNLP's segmenter on the trees' text, and yield whether it misses each gold word."""
    sentences = [[word.word for word in tree.overt_words()] for tree in trees]
    fetch(jars)
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder) / "segmented.mrg"
        parse_into({output: ["".join(words) for words in sentences]}, jars, segment=True)
        parses = read_trees(output)
    for words, parse in zip(sentences, parses, strict=True):
        theirs = set(character_spans(word.word for word in parse.overt_words()))
        for span in character_spans(words):
            yield "word; segmenter: divided otherwise", span not in theirs


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("trees", nargs="+", type=Path, help=".mrg files")
    parser.add_argument("--words", action="store_true", help="also compare with CoreNLP's segmenter, which needs Java")
    add_jars(parser)
    options = parser.parse_args()
    counts: Counter[tuple[str, bool]] = Counter()
    trees = []
    for path in options.trees:
        beam = path.with_suffix(BEAM_SUFFIX)
        if not beam.is_file():
            parser.error(f"{beam} is missing; write it with 'corenlp.py --beam treebank {path}'")
        for gold, parse in zip(read_trees(path), read_trees(beam), strict=True):
            counts.update(compare_trees(gold, parse))
            counts.update(compare_empty_subjects(gold))
            trees.append(gold)
    if options.words:
        counts.update(compare_words(trees, options.jars))
    rows = []
    for kind in sorted({kind for kind, _ in counts}):
        cases = counts[kind, True] + counts[kind, False]
        rows.append((kind, cases, counts[kind, True], 100 * counts[kind, True] / cases))
    print(f"{len(trees)} trees")
    print(tabulate(rows, headers=("case; what is counted", "cases", "counted", "%"), floatfmt=".0f"))


if __name__ == "__main__":
    main()
