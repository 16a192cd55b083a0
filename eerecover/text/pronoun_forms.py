"""Writing a restored pronoun as its text would: 他們 among traditional characters, and 您 from a polite speaker."""

import re
import tomllib
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from eerecover.records import Pronoun
from eerecover.resources import data_dir
from eerecover.syntax.grammar import Grammar

_EARLIER_LINES_SHARE = 0.5  # of the evidence for a script that each line hands on, so that a document may change script


class PronounForms(NamedTuple):
    """The contents of ``grammars/pronoun_forms.toml``."""

    traditional: dict[str, str]
    simplified_encoding: str
    traditional_encoding: str
    familiar: str
    polite: str
    address: str
    quotes: str


@cache
def pronoun_forms() -> PronounForms:
    """Return the forms that a pronoun may have beside its class."""
    return PronounForms(**tomllib.loads((data_dir("grammars") / "pronoun_forms.toml").read_text(encoding="utf-8")))


class FormChooser:
    """Follows the script of one document, and how each named speaker addresses the hearer."""

    def __init__(self, grammar: Grammar) -> None:
        self._script = grammar.script
        self._forms = pronoun_forms()
        self._traditional_lead = 0.0  # in characters, over simplified ones
        self._polite_speakers: set[str] = set()

    def with_forms(self, pronouns: Sequence[Pronoun], text: str, speaker: str | None) -> list[Pronoun]:
        """Read the document's next line, and return its pronouns with their forms."""
        self._traditional_lead = _EARLIER_LINES_SHARE * self._traditional_lead + self._lead_in(text)
        signs = list(re.finditer(f"(?P<address>{self._forms.address})|[{self._forms.quotes}]", text))
        written = [replace(found, form=self._form_of(found, signs, speaker)) for found in pronouns]
        addresses = [sign["address"] for sign in signs if sign["address"]]
        if speaker and addresses:
            if addresses[-1] == self._forms.polite:
                self._polite_speakers.add(speaker)
            else:
                self._polite_speakers.discard(speaker)
        return written

    def _lead_in(self, text: str) -> int:
        """Return how many more of a text's characters are traditional than simplified."""
        characters = "".join(self._script.findall(text))

        def count_held(encoding: str) -> int:
            return len(characters.encode(encoding, "ignore").decode(encoding))

        return count_held(self._forms.traditional_encoding) - count_held(self._forms.simplified_encoding)

    def _form_of(self, found: Pronoun, signs: list[re.Match[str]], speaker: str | None) -> str | None:
        """Return a pronoun's form, or None for its class. ``signs`` are the line's addresses and quotation marks."""
        forms = self._forms
        if found.pronoun != forms.familiar:
            return forms.traditional.get(found.pronoun) if self._traditional_lead > 0 else None
        after = bisect_left(signs, found.offset, key=re.Match.start)
        # Past a quotation mark, someone else may be speaking.
        addresses = [sign for sign in signs[max(after - 1, 0) : after + 1] if sign["address"]]
        if not addresses:
            return forms.polite if speaker in self._polite_speakers else None
        nearest = min(addresses, key=lambda address: abs(address.start() - found.offset))
        return forms.polite if nearest["address"] == forms.polite else None
