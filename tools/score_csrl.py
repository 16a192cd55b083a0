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
from eerecover.experiments.given_gaps import GappedSentence
from eerecover.experiments.resolution import resolve_document
from eerecover.io.corpus import read_corpus
from eerecover.model.load import load_model
from eerecover.model.model import Model
from eerecover.pronouns.resolver.problem import HEARER, SPEAKER, Phrase
from eerecover.syntax.constructions import find_frame, overt_subject
from eerecover.syntax.sentence import Sentence

PARTIES = ("agent", "human")


class Dialogue(NamedTuple):
    """A conversation's tokens, of which the first is the party that has not spoken yet.

    ``agents`` maps the position of each predicate to that of the last token of its ARG0.
    """

    tokens: list[str]
    agents: dict[int, int]

    def turns(self) -> list[tuple[int, int]]:
        """Return the span of each turn's words. Its speaker is the token before it."""
        starts = [position for position, token in enumerate(self.tokens) if token in PARTIES]
        return [(start + 1, end) for start, end in pairwise([*starts, len(self.tokens)]) if end > start + 1]


def read_dialogues(path: Path) -> list[Dialogue]:
    """Return a file's dialogues. Each line labels one predicate, and shows its dialogue up to that predicate's turn."""
    dialogues: list[Dialogue] = []
    with gzip.open(path, "rt", encoding="utf-8") as stream:
        for line in stream:
            _, predicate, text, _, roles = line.rstrip("\n").split("|||")
            tokens = text.split(" ")
            if not dialogues or not _start_alike(dialogues[-1].tokens, tokens):
                dialogues.append(Dialogue([], {}))
            dialogue = dialogues[-1]
            dialogue.tokens.extend(tokens[len(dialogue.tokens) :])
            agent = [position for position, role in enumerate(roles.split()) if role[len("B-") :] == "ARG0"]
            if agent:
                dialogue.agents[int(predicate)] = agent[-1]
    return dialogues


def _start_alike(one: list[str], other: list[str]) -> bool:
    """Return whether one list of tokens begins with the other."""
    shared = min(len(one), len(other))
    return one[:shared] == other[:shared]


def gap_before(sentence: Sentence, word: int) -> Candidate | None:
    """Return the place before a predicate's verb phrase, or None if its clause has a subject."""
    node = sentence.leaves[word]
    while sentence.label[sentence.parent[node]] in sentence.groups.verb:  # a compound verb
        node = sentence.parent[node]
    clause = find_frame(sentence, node).clause
    if clause is not None and overt_subject(sentence, clause) is not None:
        return None
    while sentence.label[sentence.parent[node]] in sentence.groups.verb_phrase:
        if any(sentence.label[sister] in sentence.groups.verb_phrase for sister in sentence.before(node)):
            break
        node = sentence.parent[node]
    return Candidate("subject", sentence.parent[node], sentence.position[node], sentence.start[node])


def dropped_agents(dialogue: Dialogue, start: int, end: int, sentence: Sentence) -> list[tuple[Candidate, str]]:
    """Return, in order, each gap of a turn whose predicate has its agent in an earlier turn, and the agent's word."""
    found = []
    for predicate, agent in dialogue.agents.items():
        if start <= predicate < end and agent < start:
            gap = gap_before(sentence, predicate - start)
            if gap is not None:
                found.append((gap, dialogue.tokens[agent]))
    return sorted(found, key=lambda pair: pair[0].gap)


def score(model: Model, dialogue: Dialogue, sentences: Iterator[Sentence]) -> Counter[str]:
    """Return the number of a dialogue's instances, and how many each system gets right. It takes a sentence a turn."""
    document = []
    answers = []
    for (start, end), sentence in zip(dialogue.turns(), sentences, strict=False):
        speaker = dialogue.tokens[start - 1]
        found = dropped_agents(dialogue, start, end, sentence)
        document.append(GappedSentence(sentence, speaker, [gap for gap, _ in found]))
        answers += [(word, speaker) for _, word in found]
    counts = Counter(instances=len(answers))
    for system, choices in resolve_document(model, None, document, anaphoric=True).items():
        for (word, speaker), choice in zip(answers, choices, strict=True):
            if isinstance(choice, Phrase):
                is_right = document[choice.sentence].sentence.text[choice.end - 1] == word
            else:
                is_right = word in PARTIES and choice == (SPEAKER if word == speaker else HEARER)
            counts[system] += int(is_right)
    return counts


def main() -> None:
    """Print each system's accuracy."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", type=Path, help="such as test.csrl.gz")
    parser.add_argument("parses", type=Path, help="where the parses are kept; they are made if the file is missing")
    add_jars(parser)
    add_model(parser)
    options = parser.parse_args()
    dialogues = read_dialogues(options.labels)
    model = load_model(options.model, options.encoder)
    if not options.parses.exists():
        fetch(options.jars)
        turns = [" ".join(d.tokens[start:end]) for d in dialogues for start, end in d.turns()]
        parse_into({options.parses: turns}, options.jars, segment=False)
    sentences = (Sentence(tree, model.grammar, model.lexicon) for tree in read_corpus([options.parses])[0].gold)
    counts = sum((score(model, dialogue, sentences) for dialogue in dialogues), Counter[str]())
    total = counts.pop("instances")
    rows = [{"system": name, "instances": total, "accuracy": 100 * right / total} for name, right in counts.items()]
    print(table(rows))


if __name__ == "__main__":
    main()
