"""All the features of a candidate, by its role."""

from eerecover.doc import Candidate, Doc
from eerecover.empties.ctb.features.encoder import EncoderFeatures
from eerecover.empties.ctb.features.objects import object_features
from eerecover.empties.ctb.features.relatives import relative_features
from eerecover.empties.ctb.features.subjects import subject_features
from eerecover.empties.ctb.features.words import word_features

_MAX_SUBJECT_SIZE = 3  # in words


class ConstructionFeatures:
    """The features of one sentence's candidates.

    ``keeps_layers`` says that the parser has lately kept the unary CP that an operator leaves behind, so that a single
    CP is evidence for an appositive. Layers are evidence only to the operator or adjunct that would fill them:
    otherwise the layers added by one run would change the next.
    """

    def __init__(self, doc: Doc, keeps_layers: bool) -> None:
        self._doc = doc
        self._sentence = doc.sentence
        self._keeps_layers = keeps_layers
        self._relatives: dict[int, list[str]] = {}  # by binder
        self._encoder = EncoderFeatures(doc.sentence, doc.evidence, keeps_layers) if doc.evidence else None

    def __call__(self, candidate: Candidate) -> list[str]:
        """Return the features of the relative clause that the candidate is in, if any, and then its own."""
        sentence, role, binder = self._sentence, candidate.role, candidate.binder
        if role == "subject":
            features = subject_features(self._doc, candidate)
        elif role == "object":
            features = object_features(sentence, candidate)
        elif role == "topic":
            features = self._topic(candidate)
        elif role == "measure":
            features = [f"sisters={sentence.shape(sentence.after(candidate.parent, 2))}"]
        else:
            features = self._layers(candidate)
        if self._encoder:
            features += self._encoder(candidate)
        if binder is None:
            return features
        if binder not in self._relatives:
            self._relatives[binder] = relative_features(sentence, binder)
        return self._relatives[binder] + features

    def _topic(self, candidate: Candidate) -> list[str]:
        """Return the features of the subject after a topic's place, which is often a part of that topic."""
        sentence = self._sentence
        subject = sentence.children[candidate.parent][candidate.position]
        size = min(sentence.end[subject] - sentence.start[subject], _MAX_SUBJECT_SIZE)
        return [*word_features(sentence, "subject", sentence.head[subject]), f"subject size={size}"]

    def _layers(self, candidate: Candidate) -> list[str]:
        """Return the features that tell whether the tree has the unary layer that an operator or an adjunct leaves."""
        sentence = self._sentence
        children = sentence.children[candidate.parent]
        doubled = candidate.parent in sentence.doubled
        if candidate.role == "operator":
            edge = sentence.label[children[-1]]
        else:
            edge = str(sentence.label[children[0]] in sentence.groups.verb)
        return [f"layer={doubled}", f"layers={doubled} {doubled or self._keeps_layers} {edge}"]
