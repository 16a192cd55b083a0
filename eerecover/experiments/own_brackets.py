"""How well a model with an encoder does when it may mend the brackets, or must find the words and brackets itself."""

from collections.abc import Iterator, Sequence

from eerecover.doc import Doc
from eerecover.evaluation.alignment import in_characters
from eerecover.evaluation.parseval import read_parse, scored_brackets
from eerecover.evaluation.scores import Counts, Scores
from eerecover.experiments.results import Row, percent
from eerecover.experiments.trials import recover_corpus
from eerecover.io.corpus import GoldDocument
from eerecover.io.reader import UNPARSED, RawSentence
from eerecover.io.writer import unescape
from eerecover.model.model import Model
from eerecover.parser.mending import brackets_of, changes_between
from eerecover.recoverer import Recoverer
from eerecover.trees.node import Node, overt_words


def mending_row(model: Model, test: Sequence[GoldDocument], form: str) -> Row:
    """Return the scores under ``--mend`` for one form of input, and the share of its brackets that were changed."""
    scores, brackets = Scores(), Counts()
    given = changed = 0
    for gold, doc in recover_corpus(model, test, form, mend=True):
        scores.add(gold, doc.tree)
        brackets.add(*scored_brackets(read_parse(gold), read_parse(doc.tree), "collins"))
        if doc.mending:
            changed += max(map(len, changes_between(*doc.mending)))
        given += brackets_of(doc.mending[0] if doc.mending else doc.bare_tree or gold).total()
    typed = scores.metrics["typed"].f
    return {
        "input": form,
        "typed": round(typed, 2),
        "brackets": round(brackets.f, 2),
        "% changed": percent(changed, given),
    }


def raw_text_row(model: Model, test: Sequence[GoldDocument]) -> Row:
    """Return the F of words, tagged words, brackets and empty elements by character offset, given each sentence."""
    scores, words, tags, brackets = Scores(), Counts(), Counts(), Counts()
    for gold, doc in parse_corpus(model, test):
        wanted, found = in_characters(gold), in_characters(doc.tree)
        scores.add(wanted, found)
        brackets.add(*scored_brackets(read_parse(wanted), read_parse(found), "collins"))
        tagged = list(_tagged_words(gold)), list(_tagged_words(doc.tree))
        tags.add(*tagged)
        words.add(*([(start, end) for start, end, _ in side] for side in tagged))
    columns = {"words": words, "tags": tags, "brackets": brackets, **scores.metrics}
    return {name: round(counts.f, 2) for name, counts in columns.items()}


def parse_corpus(model: Model, corpus: Sequence[GoldDocument]) -> Iterator[tuple[Node, Doc]]:
    """Yield each gold tree with what is made of its characters alone."""
    recoverer = Recoverer(model)
    for document in corpus:
        trees = [tree for tree in document.gold if overt_words(tree)]
        texts = (RawSentence(unescape("".join(overt_words(tree))), line=1, start=0) for tree in trees)
        docs = (Doc(UNPARSED, number, text=text) for number, text in enumerate(texts))
        yield from zip(trees, recoverer.annotate(docs), strict=True)


def _tagged_words(tree: Node) -> Iterator[tuple[int, int, str]]:
    """Yield each word's start and end in characters, with its tag."""
    parse, start = read_parse(tree), 0
    for word, tag in zip(parse.words, parse.tags, strict=True):
        end = start + len(unescape(word))
        yield start, end, tag
        start = end
