"""What a treebank holds: Kong & Zhou's table 1 and their gaps with several empty elements, and Zhang's table 4."""

from collections import Counter
from collections.abc import Iterator, Sequence

from eerecover.doc import Context, Doc
from eerecover.empties.existing import role_of
from eerecover.empties.layout import lay_out
from eerecover.empties.views import clause_of
from eerecover.experiments.results import Row, Tables, percent
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import separate, strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import DROPPED_PRONOUN, TRACE
from eerecover.trees.node import Node

_LONG_SENTENCE = 30  # words


def treebank_statistics(corpus: Sequence[GoldDocument], model: Model) -> Tables:
    """Return the corpus's size by genre, and its counts of types and pronouns. ``model`` finds the clauses."""
    trees = [tree for document in corpus for tree in document.gold]
    empties = [empty for tree in trees for empty in list_empties(tree)]
    types = Counter(empty.leaf.type for empty in empties)
    pronouns = Counter(empty.leaf.pronoun for empty in empties if empty.leaf.pronoun)
    roles = Counter((empty.leaf.type, role_of(empty.wrapper, model.grammar)) for empty in empties)
    genres: dict[str, list[Node]] = {}
    for document in corpus:
        genres.setdefault(document.genre, []).extend(document.gold)
    return {
        "size": [{"genre": name, **profile(part, model)} for name, part in [*sorted(genres.items()), ("all", trees)]],
        "types (Kong & Zhou, table 1)": [
            {"type": name, "count": count, "%": percent(count, len(empties))} for name, count in types.most_common()
        ],
        "rare cases": [
            {"case": "adjunct traces", "count": roles[TRACE, "adjunct"]},
            {"case": "dropped objects", "count": roles[DROPPED_PRONOUN, "object"]},
        ],
        "gaps with several empty elements": list(_shared_gaps(trees, model)),
        "pronouns (Zhang et al., table 4)": [
            {"pronoun": pronoun, "count": count, "%": percent(count, pronouns.total())}
            for pronoun, count in pronouns.most_common()
        ],
    }


def profile(trees: Sequence[Node], model: Model) -> Row:
    """Return the trees' length and style, measured without function tags so that gold trees and parses compare."""
    totals: Counter[str] = Counter()
    tag_sequences: Counter[tuple[str, ...]] = Counter()
    for tree in trees:
        bare, _ = separate(strip(tree))
        if bare is None:
            continue
        sentence = Sentence(bare, model.grammar, model.lexicon)
        clauses = _clauses_with_verb_phrase(sentence)
        tag_sequences[tuple(sentence.tags)] += 1
        totals.update(
            words=len(sentence.words),
            with_clause=bool(clauses),
            long=len(sentence.words) > _LONG_SENTENCE,
            commas=sum(word in model.grammar.commas for word in sentence.words),
            clauses=len(clauses),
            subjectless=sum(overt_subject(sentence, clause) is None for clause in clauses),
        )
    count = tag_sequences.total()
    return {
        "trees": count,
        "with a subject": totals["with_clause"],
        "words": totals["words"],
        f"over {_LONG_SENTENCE} words": totals["long"],
        "words a tree": round(totals["words"] / max(count, 1), 2),
        "commas a tree": round(totals["commas"] / max(count, 1), 2),
        "% IPs with no overt subject": percent(totals["subjectless"], totals["clauses"]),
        "% own tag sequence": percent(sum(times == 1 for times in tag_sequences.values()), count),
    }


def _clauses_with_verb_phrase(sentence: Sentence) -> list[int]:
    groups = sentence.groups
    return [
        node
        for node, category in enumerate(sentence.label)
        if category in groups.clause and sentence.label[sentence.head_child[node]] in groups.verb_phrase
    ]


def _shared_gaps(trees: Sequence[Node], model: Model) -> Iterator[Row]:
    """Yield how many gaps hold several empty elements, in a whole sentence and in a single clause."""
    sizes: dict[str, list[int]] = {"sentence": [], "clause": []}
    context = Context()
    for tree in trees:
        doc = Doc(tree)
        lay_out(doc, model.grammar, model.lexicon)
        if not doc.words or not doc.predictions:
            continue
        model.commas.annotate([doc], context)
        model.clauses.annotate([doc], context)
        candidates = [prediction.candidate for prediction in doc.predictions]
        sizes["sentence"] += Counter(candidate.gap for candidate in candidates).values()
        sizes["clause"] += Counter((candidate.gap, clause_of(doc, candidate)) for candidate in candidates).values()
    for view, counts in sizes.items():
        several = sum(count > 1 for count in counts)
        yield {"seen by": view, "gaps": len(counts), "with several": several, "%": percent(several, len(counts))}
