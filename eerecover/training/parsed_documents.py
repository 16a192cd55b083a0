"""Documents as a model with an encoder meets them: parsed, with the encoder's states and the cues of their trees."""

from collections.abc import Iterator
from dataclasses import replace

from eerecover.doc import Doc
from eerecover.io.prose import marked_sentences
from eerecover.io.reader import UNPARSED
from eerecover.model.model import Model
from eerecover.pronouns.discourse import Encoded
from eerecover.pronouns.places import POSSESSIVE, add_marked_places, dropped_pronouns, marked_gaps, pronoun_role
from eerecover.pronouns.tree_cues import TreeContext
from eerecover.recoverer import Recoverer
from eerecover.text.turns import Mark, Passage
from eerecover.training.pronoun_data import LabelledDocument, LabelledLine, PronounLabel

_FINAL_PARTICLE = "SP"


def unparsed_docs(passage: Passage) -> Iterator[Doc]:
    """Yield a ``Doc`` for each sentence of a labelled text, with a mark at each label."""
    sentences = (
        (sentence, turn.speaker)
        for line, turn in enumerate(passage.turns, 1)
        for sentence in marked_sentences(turn.text, line, line, sorted(mark.offset for mark in turn.marks))
    )
    for number, (sentence, speaker) in enumerate(sentences):
        yield Doc(UNPARSED, number, speaker, text=sentence)


def from_parsed_text(passage: Passage, model: Model) -> LabelledDocument:
    """Return a passage as the model parses it. Each mark is a label, and so is each other ``*pro*``, with no class."""
    marks = iter(passage.marks_in_order())
    context, lines = TreeContext(), []
    for doc in Recoverer(replace(model, pronouns=None, resolver=None)).annotate(unparsed_docs(passage)):
        assert doc.text is not None
        assert doc.evidence is not None
        own = [next(marks) for _ in doc.text.marks]
        add_marked_places(doc, [_role(doc, gap, mark) for gap, mark in zip(marked_gaps(doc), own, strict=True)])
        classes = {prediction: mark.pronoun for prediction, mark in zip(doc.marked, own, strict=True)}
        context.add(doc.sentence)
        labels = [
            PronounLabel(
                gap.candidate.gap, classes.get(gap, ""), pronoun_role(gap.candidate), context.cues(gap.candidate)
            )
            for gap in dropped_pronouns(doc)
        ]
        encoded = Encoded(doc.evidence.compact_states(), doc.text.turn)
        lines.append(LabelledLine(doc.sentence.words, doc.speaker, labels, encoded))
    return LabelledDocument(lines)


def with_states(document: LabelledDocument, model: Model) -> LabelledDocument:
    """Return a document that has words already, with the encoder's states of those words."""
    encoder = model.require_encoder("read")
    lines = []
    for line in document.lines:
        words = [word for word in line.words if word.strip()]
        if words:
            spaces = [position for position, word in enumerate(line.words) if not word.strip()]
            labels = [
                label._replace(position=label.position - sum(space < label.position for space in spaces))
                for label in line.labels
            ]
            lines.append(LabelledLine(words, line.speaker, labels, Encoded(encoder.read(words).compact_states())))
    return document._replace(lines=lines)


def _role(doc: Doc, gap: int, mark: Mark) -> str:
    """Return a mark's role. It is an object if nothing follows it in its clause, or if the tree has only one there."""
    sentence = doc.sentence
    if mark.possessive:
        return POSSESSIVE
    ends = sentence.groups.punctuation | {_FINAL_PARTICLE}
    if gap == len(sentence.words) or mark.offset < doc.offsets[gap][0] or sentence.tags[gap] in ends:
        return "object" if gap and sentence.tags[gap - 1] not in ends else "subject"
    in_tree = {pronoun_role(p.candidate) for p in dropped_pronouns(doc) if p.candidate.gap == gap}
    return "object" if in_tree == {"object"} else "subject"
