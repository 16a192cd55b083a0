"""What the links, speakers and pronouns of a gold document say that each ``*pro*`` refers to."""

from collections.abc import Iterator
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.io.corpus import GoldDocument
from eerecover.pronouns.resolver.mentions import NOTHING, Mentions, Phrase, named_parties
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.pronoun_data import labelled_gaps
from eerecover.trees.node import overt_words


class Answer(NamedTuple):
    """``party`` is the speaker or the hearer. ``word`` is the last word of the linked phrase. Either may be None."""

    party: str | None
    word: str | None
    speaker: str | None = None

    def is_anaphoric(self) -> bool:
        return self.party is not None or self.word is not None

    def accepts(self, referent: Phrase | str) -> bool:
        """The party, or a phrase with the same last word. Of a party's pronouns, only those that mean that party."""
        if isinstance(referent, str):
            return referent == (self.party or (None if self.word else NOTHING))
        return referent.words[2] == self.word and (self.party is None or referent.speaker == self.speaker)


def answers(document: GoldDocument, grammar: Grammar, lexicon: Lexicon) -> dict[tuple[int, int], Answer]:
    """By tree and gap, for each ``*pro*`` that has a class."""
    words = [overt_words(tree) for tree in document.gold]
    links = {(link.tree, link.gap): link for link in document.links if 0 <= link.antecedent_tree <= link.tree}
    parties = named_parties(grammar.persons)
    found = {}
    for number, gold in enumerate(document.gold):
        _, gaps = labelled_gaps(gold, None, grammar, lexicon) or (None, [])
        for candidate, pronoun in gaps:
            word, speaker = None, document.speaker(number)
            party = parties.get(pronoun) if speaker else None
            if link := links.get((number, candidate.gap)):
                word = "".join(words[link.antecedent_tree][link.end - 1 : link.end]).translate(lexicon.simplification)
                speaker = document.speaker(link.antecedent_tree)
            found[number, candidate.gap] = Answer(party, word, speaker)
    return found


def known_gaps(
    document: GoldDocument, grammar: Grammar, lexicon: Lexicon, parsed: bool = False
) -> Iterator[tuple[Mentions, Candidate, str, Answer]]:
    """Each labelled ``*pro*`` with its class and answer, while the mentions stand at its sentence."""
    mentions, wanted = Mentions(), answers(document, grammar, lexicon)
    for number, gold in enumerate(document.gold):
        if found := labelled_gaps(gold, document.parsed[number] if parsed else None, grammar, lexicon):
            mentions.add(found[0], document.speaker(number))
            for candidate, pronoun in found[1]:
                if (number, candidate.gap) in wanted:
                    yield mentions, candidate, pronoun, wanted[number, candidate.gap]
