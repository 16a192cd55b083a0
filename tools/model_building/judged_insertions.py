"""Training the head that tells whether a reader would accept an insertion."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from eerecover.learn.linear import BinaryModel, constant_model
from eerecover.model.model import Model
from eerecover.pronouns.chains import ChainStage
from eerecover.pronouns.parsed_text import offset_of
from eerecover.pronouns.places import POSSESSIVE, dropped_pronouns
from eerecover.recoverer import Recoverer
from eerecover.resources import data_dir
from eerecover.text.standoff import read_source
from eerecover.text.turns import Passage, Turn, checksum
from eerecover.training.fit_linear import Dataset, fit_binary
from eerecover.training.parsed_documents import unparsed_docs
from eerecover.training.progress import Progress

JUDGEMENTS = data_dir("treebank") / "insertions" / "judgements.tsv"
_STRENGTH = 0.03  # scikit-learn's C; chosen by cross-validation over the documents

Judgements = dict[tuple[int, int], dict[str, str]]  # the rows of one document, by line and offset


def read_judged(text: Path, path: Path = JUDGEMENTS) -> list[tuple[Passage, Judgements]]:
    """Return each judged document, up to its last judged line, with its judgements."""
    by_source: dict[str, dict[str, Judgements]] = defaultdict(lambda: defaultdict(dict))
    with path.open(encoding="utf-8", newline="") as stream:
        for row in csv.DictReader(stream, delimiter="\t"):
            by_source[row["source"]][row["id"]][int(row["line"]), int(row["offset"])] = row
    judged = []
    for source, by_id in by_source.items():
        for name, passage in read_source(text, source):
            if rows := by_id.get(name):
                if {row["sha256"] for row in rows.values()} != {checksum(turn.text for turn in passage.turns)}:
                    raise SystemExit(f"{source} {name}: the text has changed since it was judged")
                last_line, _ = max(rows)
                judged.append((Passage(source, [Turn(turn.text) for turn in passage.turns[: last_line + 1]]), rows))
    return judged


def with_acceptability(model: Model, judged: list[tuple[Passage, Judgements]], progress: Progress) -> Model:
    """Return the model with a head that is trained on its own insertions at the judged places."""
    data = Dataset()
    for passage, rows in progress(judged, "judged documents"):
        for features, is_accepted in judged_instances(model, passage, rows):
            data.add(features, is_accepted)
    return _with_head(model, fit_binary(data, _STRENGTH))


def judged_instances(model: Model, passage: Passage, rows: Judgements) -> Iterator[tuple[list[str], bool]]:
    """Yield the features of each insertion at a judged place, and whether it is the pronoun that was accepted there."""
    for doc in Recoverer(_with_head(model, constant_model(True))).annotate(unparsed_docs(passage)):
        assert doc.text is not None
        for gap in dropped_pronouns(doc):
            row = rows.get((doc.text.line - 1, offset_of(gap, doc)))
            ending = model.grammar.persons.possessive if gap.candidate.role == POSSESSIVE else ""
            if row and gap.insertion_features and row["pronoun"].endswith("的") == bool(ending):
                accepted = row["pronoun"] if row["verdict"] == "ok" else row["right"]
                yield gap.insertion_features, f"{gap.pronoun}{ending}" == accepted


def _with_head(model: Model, head: BinaryModel) -> Model:
    assert isinstance(model.resolver, ChainStage)
    return replace(model, resolver=replace(model.resolver, acceptability=head))
