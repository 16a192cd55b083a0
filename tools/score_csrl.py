"""Score the resolver on the conversational SRL labels of Xu et al., over CoreNLP's parses of the turns."""

import argparse
import gzip
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from corenlp import add_jars, fetch, parse_into

from eerecover.cli.arguments import add_model
from eerecover.cli.tables import table
from eerecover.doc import Candidate
from eerecover.experiments.resolution import GappedSentence, resolve_document
from eerecover.io.corpus import read_corpus
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.pronouns.resolver.problem import HEARER, SPEAKER, Phrase
from eerecover.syntax.constructions import find_frame, overt_subject
from eerecover.syntax.sentence import Sentence

PARTIES = ("agent", "human")


class Dialogue(NamedTuple):
    """``agents`` has the last token of each predicate's ARG0. The first token is the party that has not spoken yet."""

    tokens: list[str]
    agents: dict[int, int]

    def turns(self) -> list[tuple[int, int]]:
        """The span of each turn's words. Its speaker is the token before it."""
        starts = [position for position, token in enumerate(self.tokens) if token in PARTIES]
        return [(start + 1, end) for start, end in pairwise([*starts, len(self.tokens)]) if end > start + 1]


def read_dialogues(path: Path) -> list[Dialogue]:
    """A line shows its dialogue up to the predicate's turn."""
    dialogues: list[Dialogue] = []
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        for line in stream:
            _, predicate, text, _, roles = line.rstrip("\n").split("|||")
            tokens = text.split(" ")
            if not dialogues or dialogues[-1].tokens[: len(tokens)] != tokens[: len(dialogues[-1].tokens)]:
                dialogues.append(Dialogue([], {}))
            dialogues[-1].tokens.extend(tokens[len(dialogues[-1].tokens) :])
            if agent := [position for position, role in enumerate(roles.split()) if role[2:] == "ARG0"]:
                dialogues[-1].agents[int(predicate)] = agent[-1]
    return dialogues


def gap_before(sentence: Sentence, word: int) -> Candidate | None:
    """The place before a predicate's verb phrase. None if its clause has a subject."""
    node = sentence.leaves[word]
    while sentence.label[sentence.parent[node]] in sentence.groups.verb:  # a compound verb
        node = sentence.parent[node]
    if (clause := find_frame(sentence, node).clause) is not None and overt_subject(sentence, clause) is not None:
        return None
    while sentence.label[sentence.parent[node]] in sentence.groups.verb_phrase:
        if any(sentence.label[sister] in sentence.groups.verb_phrase for sister in sentence.before(node)):
            break
        node = sentence.parent[node]
    return Candidate("subject", sentence.parent[node], sentence.position[node], sentence.start[node])


def score(model: Model, dialogue: Dialogue, sentences: Iterator[Sentence]) -> Counter[str]:
    tokens, document, wanted = dialogue.tokens, [], []
    for (start, end), sentence in zip(dialogue.turns(), sentences, strict=False):
        found = [
            (gap, tokens[agent])
            for predicate, agent in dialogue.agents.items()
            if start <= predicate < end and agent < start and (gap := gap_before(sentence, predicate - start))
        ]
        found.sort(key=lambda pair: pair[0].gap)
        document.append(GappedSentence(sentence, tokens[start - 1], [gap for gap, _ in found]))
        wanted += [(word, tokens[start - 1]) for _, word in found]
    counts = Counter(instances=len(wanted))
    for system, choices in resolve_document(model, None, document, anaphoric=True).items():
        for (word, speaker), choice in zip(wanted, choices, strict=True):
            if isinstance(choice, Phrase):
                counts[system] += document[choice.sentence].sentence.text[choice.end - 1] == word
            else:
                counts[system] += word in PARTIES and choice == (SPEAKER if word == speaker else HEARER)
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="such as test.csrl.gz")
    parser.add_argument("parses", type=Path, help="where the parses are kept; they are made if the file is missing")
    add_jars(parser)
    add_model(parser)
    options = parser.parse_args()
    dialogues, model = read_dialogues(options.labels), load_model(options.model, options.encoder)
    if not options.parses.exists():
        fetch(options.jars)
        turns = [" ".join(d.tokens[start:end]) for d in dialogues for start, end in d.turns()]
        parse_into({options.parses: turns}, options.jars, segment=False)
    sentences = (Sentence(tree, model.grammar, model.lexicon) for tree in read_corpus([options.parses])[0].gold)
    counts = sum((score(model, dialogue, sentences) for dialogue in dialogues), Counter[str]())
    total = counts.pop("instances")
    print(
        table([{"system": name, "instances": total, "accuracy": 100 * right / total} for name, right in counts.items()])
    )


if __name__ == "__main__":
    main()
