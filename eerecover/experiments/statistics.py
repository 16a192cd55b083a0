"""What a treebank holds: Kong & Zhou's table 1 and their gaps with several empty elements, and Zhang's table 4."""

from collections import Counter
from collections.abc import Iterator, Sequence

from eerecover.doc import Context, Doc
from eerecover.empties.existing import role_of
from eerecover.empties.layout import lay_out
from eerecover.empties.views import clause_of
from eerecover.io.corpus import GoldDocument
from eerecover.model.model import Model
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import separate, strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.labels import DROPPED_PRONOUN, TRACE
from eerecover.trees.node import Node

Row = dict[str, object]
Tables = dict[str, list[Row]]
_LONG = 30


def percent(part: float, whole: float) -> float:
    return round(100 * part / whole, 2) if whole else 0.0


def treebank_statistics(corpus: Sequence[GoldDocument], model: Model) -> Tables:
    """``model`` finds the clauses."""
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
            {"type": kind, "count": count, "%": percent(count, len(empties))} for kind, count in types.most_common()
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
    """Length and style, measured without function tags so that gold trees and parses compare."""
    totals: Counter[str] = Counter()
    sequences: Counter[tuple[str, ...]] = Counter()
    for tree in trees:
        bare, _ = separate(strip(tree))
        if bare is None:
            continue
        sentence = Sentence(bare, model.grammar, model.lexicon)
        label, groups = sentence.label, sentence.groups
        clauses = [
            node
            for node, category in enumerate(label)
            if category in groups.clause and label[sentence.head_child[node]] in groups.verb_phrase
        ]
        sequences[tuple(sentence.tags)] += 1
        totals.update(
            words=len(sentence.words),
            with_clause=bool(clauses),
            long=len(sentence.words) > _LONG,
            commas=sum(word in model.grammar.commas for word in sentence.words),
            clauses=len(clauses),
            subjectless=sum(overt_subject(sentence, clause) is None for clause in clauses),
        )
    count = sequences.total()
    return {
        "trees": count,
        "with a subject": totals["with_clause"],
        "words": totals["words"],
        f"over {_LONG} words": totals["long"],
        "words a tree": round(totals["words"] / max(count, 1), 2),
        "commas a tree": round(totals["commas"] / max(count, 1), 2),
        "% IPs with no overt subject": percent(totals["subjectless"], totals["clauses"]),
        "% own tag sequence": percent(sum(times == 1 for times in sequences.values()), count),
    }


def _shared_gaps(trees: Sequence[Node], model: Model) -> Iterator[Row]:
    sizes: dict[str, list[int]] = {"sentence": [], "clause": []}
    context = Context()
    for tree in trees:
        doc = Doc(tree)
        lay_out(doc, model.grammar, model.lexicon)
        if not doc.words or not doc.predictions:
            continue
        model.commas.annotate([doc], context)
        model.clauses.annotate([doc], context)
        places = [prediction.candidate for prediction in doc.predictions]
        sizes["sentence"] += Counter(place.gap for place in places).values()
        sizes["clause"] += Counter((place.gap, clause_of(doc, place)) for place in places).values()
    for view, counts in sizes.items():
        several = sum(count > 1 for count in counts)
        yield {"seen by": view, "gaps": len(counts), "with several": several, "%": percent(several, len(counts))}
