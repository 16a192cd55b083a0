"""What the links, speakers and pronouns of a gold document say that each ``*pro*`` refers to."""

from collections.abc import Iterator
from typing import NamedTuple

from eerecover.doc import Candidate
from eerecover.encoder.encoder import Encoder
from eerecover.io.corpus import GoldDocument
from eerecover.pronouns.resolver.mentions import Mentions
from eerecover.pronouns.resolver.problem import NOTHING, Phrase, named_parties
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.training.pronoun_data import labelled_sentences
from eerecover.trees.node import overt_words


class Answer(NamedTuple):
    """What a ``*pro*`` refers to: a party to the conversation, a phrase, both or neither."""

    party: str | None  # ``SPEAKER`` or ``HEARER``
    word: str | None  # the last word of the linked phrase
    speaker: str | None = None  # who said that phrase

    def is_anaphoric(self) -> bool:
        """Return whether the pronoun refers to anything."""
        return self.party is not None or self.word is not None

    def accepts(self, referent: Phrase | str) -> bool:
        """Return whether a referent is right: the party, or a phrase with the same last word.

        A phrase for a party, such as 我, must also have the same speaker, or it would mean someone else.
        """
        if isinstance(referent, Phrase):
            return referent.words.last == self.word and (self.party is None or referent.speaker == self.speaker)
        if self.party:
            return referent == self.party
        return referent == NOTHING and not self.word


def answers(document: GoldDocument, grammar: Grammar, lexicon: Lexicon) -> dict[tuple[int, int], Answer]:
    """Return the answer for each ``*pro*`` that has a class, by its tree and gap."""
    words = [overt_words(tree) for tree in document.gold]
    links = {(link.tree, link.gap): link for link in document.links if 0 <= link.antecedent_tree <= link.tree}
    parties = named_parties(grammar.persons)
    found = {}
    for number, _, gaps in labelled_sentences(document, grammar, lexicon):
        speaker = document.speaker(number)
        for candidate, pronoun in gaps:
            party = parties.get(pronoun) if speaker else None
            link = links.get((number, candidate.gap))
            if link is None:
                answer = Answer(party, None, speaker)
            else:
                word = "".join(words[link.antecedent_tree][link.end - 1 : link.end])  # "" if there is no such word
                answer = Answer(party, word.translate(lexicon.simplification), document.speaker(link.antecedent_tree))
            found[number, candidate.gap] = answer
    return found


def known_gaps(
    document: GoldDocument, grammar: Grammar, lexicon: Lexicon, parsed: bool = False, encoder: Encoder | None = None
) -> Iterator[tuple[Mentions, Candidate, str, Answer]]:
    """Yield each labelled ``*pro*`` with its class and answer, after the mentions up to its sentence.

    The mentions move on with the iteration, so use them before asking for the next gap.
    """
    mentions = Mentions()
    known = answers(document, grammar, lexicon)
    for number, sentence, gaps in labelled_sentences(document, grammar, lexicon, parsed):
        mentions.add(
            sentence, document.speaker(number), states=encoder.read(sentence.text).compact_states() if encoder else None
        )
        for candidate, pronoun in gaps:
            if (number, candidate.gap) in known:
                yield mentions, candidate, pronoun, known[number, candidate.gap]
