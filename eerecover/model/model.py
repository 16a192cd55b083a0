"""The trained stages of the pipeline, together."""

from dataclasses import dataclass, field
from typing import Any

from eerecover.clauses.stages import ClauseStage, CommaStage
from eerecover.empties.stage import EmptyElementStage
from eerecover.encoder.encoder import Encoder
from eerecover.errors import ModelError
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.stages import PronounStage, ResolverStage
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon


@dataclass(frozen=True)
class Model:
    """Everything that recovery needs. A language with no dropped pronouns lacks the last two stages."""

    grammar: Grammar
    lexicon: Lexicon
    commas: CommaStage
    clauses: ClauseStage
    empties: EmptyElementStage
    pronouns: PronounStage | None = None
    resolver: ResolverStage | ChainStage | None = None  # the second, if it reads the encoder
    encoder: Encoder | None = None  # the comma and empty-element stages were trained with its evidence, if it has one
    about: dict[str, Any] = field(default_factory=dict)  # how it was trained

    @property
    def uses_torch(self) -> bool:
        """Whether it is the model ``bert``."""
        return self.pronouns is not None and self.pronouns.bert is not None

    def require_pronouns(self) -> PronounStage:
        """Return the pronoun stage, for work that cannot do without it."""
        if self.pronouns is None:
            raise ModelError("this model's language has no dropped pronouns; use 'default' or another Chinese model")
        return self.pronouns

    def require_encoder(self, job: str) -> Encoder:
        """Return the encoder, for a ``job`` that cannot do without it."""
        if self.encoder is None:
            raise ModelError(f"this model has no encoder, so it cannot {job}; use the model 'default' or 'bert'")
        return self.encoder
