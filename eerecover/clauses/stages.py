"""The two stages that find a sentence's clauses (Kong & Zhou 5.1 and 5.2)."""

from collections.abc import Sequence
from dataclasses import dataclass

from eerecover.clauses.commas import comma_features
from eerecover.clauses.srl import argument_candidates, find_predicates
from eerecover.doc import Context, Doc
from eerecover.learn.linear import BinaryModel
from eerecover.syntax.clause_hierarchy import ClauseHierarchy
from eerecover.syntax.sentence import Sentence


@dataclass(frozen=True)
class CommaStage:
    """Sets ``Doc.commas``: for each comma, the probability that it ends a sentence."""

    classifier: BinaryModel

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        probability = self.classifier.probability
        for doc in docs:
            commas = comma_features(doc.sentence, doc.evidence)
            doc.commas = {comma: probability(features) for comma, features in commas}


@dataclass(frozen=True)
class ClauseStage:
    """Sets ``Doc.clauses``, from the commas and the arguments of each predicate."""

    classifier: BinaryModel  # whether a phrase is an argument of a predicate

    def annotate(self, docs: Sequence[Doc], context: Context) -> None:
        for doc in docs:
            sentence = doc.sentence
            sentence_ends = [comma for comma, probability in doc.commas.items() if probability > 0.5]
            arguments = {predicate: self._arguments(sentence, predicate) for predicate in find_predicates(sentence)}
            doc.clauses = ClauseHierarchy(sentence, sentence_ends, arguments)

    def _arguments(self, sentence: Sentence, predicate: int) -> list[int]:
        probability = self.classifier.probability
        return [node for node, features in argument_candidates(sentence, predicate) if probability(features) > 0.5]
