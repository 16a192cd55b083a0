"""Where a pronoun may be written, as far as the words tell with no tree. A model with no parser keeps to this."""

from collections.abc import Sequence
from itertools import accumulate, takewhile

from eerecover.pronouns.places import POSSESSIVE
from eerecover.records import Pronoun
from eerecover.syntax.grammar import Grammar


def within_constraints(
    found: Sequence[tuple[int, Pronoun]], words: Sequence[str], roles: frozenset[str], grammar: Grammar
) -> list[Pronoun]:
    """Return those of a sentence's pronouns that may be written. Each comes with the number of words before it.

    Between two pauses, only the likeliest subject stays.
    """
    persons = grammar.persons
    text, offsets = "".join(words), list(accumulate(map(len, words), initial=0))
    clauses = list(accumulate((word in persons.clause_ends for word in words), initial=0))
    kept = []
    has_subject: set[int] = set()
    for gap, pronoun in sorted(found, key=lambda pair: -pair[1].score):
        role = _role(pronoun, words[gap : gap + 1], gap == 0 or clauses[gap] > clauses[gap - 1], grammar)
        if persons.constrains_words:
            if persons.is_in_set_phrase(text, offsets[gap]) or not _fits(role, words, gap, grammar):
                continue
            if role == "subject":
                if clauses[gap] in has_subject:
                    continue
                has_subject.add(clauses[gap])
        if role in roles:
            kept.append(pronoun)
    return sorted(kept, key=lambda pronoun: pronoun.offset)


def _role(pronoun: Pronoun, following: Sequence[str], starts_clause: bool, grammar: Grammar) -> str:
    """Return a pronoun's role. It is an object if at most a particle follows it in its clause."""
    if pronoun.possessive:
        return POSSESSIVE
    ends_clause = (grammar.persons.clause_ends | grammar.persons.particles).issuperset(following)
    return "object" if ends_clause and not starts_clause else "subject"


def _fits(role: str, words: Sequence[str], gap: int, grammar: Grammar) -> bool:
    """Return whether a gap has no pronoun beside it, is not inside a longer word, and suits the role."""
    persons = grammar.persons
    before, after = words[gap - 1] if gap else "", "".join(words[gap : gap + 1])
    if before in grammar.pronoun_class or after in grammar.pronoun_class or before in persons.prefixes:
        return False
    if role == "object":  # after 把 or 被, the verb's object has come already
        clause = takewhile(lambda word: word not in persons.clause_ends, reversed(words[:gap]))
        return not any(grammar.is_marker(word[0], "", "") for word in clause)
    if role != POSSESSIVE:
        return True
    return before != persons.possessive and persons.is_possessed(after) is not None
