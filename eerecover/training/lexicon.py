"""Counting how words behave in trees, and turning the counts into a lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

import msgspec

from eerecover.clauses.srl import find_predicates
from eerecover.io.corpus import GoldDocument
from eerecover.syntax.constructions import (
    AFTER_MARKER,
    RELATIVES,
    Construction,
    find_frame,
    find_setting,
    last_complement,
    overt_subject,
)
from eerecover.syntax.grammar import Grammar
from eerecover.syntax.lexicon import Lexicon
from eerecover.syntax.sentence import Sentence
from eerecover.trees.empties import separate

WordCounts = defaultdict[str, Counter[str]]  # word: event: count
_MIN_USES = 3
_MIN_STARTS = 30


def count_words(sentences: Iterable[Sentence]) -> WordCounts:
    """How often each word takes part in each event. ``treebank/README.md`` lists the events."""
    counts: WordCounts = defaultdict(Counter)
    for sentence in sentences:
        for word, event in _events(sentence):
            counts[sentence.words[word]][event] += 1
    return counts


def _events(sentence: Sentence) -> Iterator[tuple[int, str]]:
    label, groups = sentence.label, sentence.groups
    yield 0, "starts"
    for word, leaf in enumerate(sentence.leaves):
        yield word, f"{label[sentence.parent[leaf]]}/{label[leaf]}"
    for verb in find_predicates(sentence):
        if label[verb] not in groups.objectless and (use := _use(sentence, verb)):
            yield sentence.head[verb], use
            yield from _participants(sentence, verb, use)
    for node, category in enumerate(label):
        if category in groups.clause and label[predicate := sentence.head_child[node]] in groups.verb_phrase:
            construction, _, noun, _ = find_setting(sentence, node)
            if (
                construction is Construction.RELATIVE
                and noun is not None
                and sentence.head_tag(node) not in groups.objectless
            ):
                whole = overt_subject(sentence, node) is not None and last_complement(sentence, predicate) is not None
                yield noun, "whole" if whole else "lacking"


def _participants(sentence: Sentence, verb: int, use: str) -> Iterator[tuple[int, str]]:
    phrase = sentence.parent[verb]
    patient = last_complement(sentence, phrase) if use == "object" else None
    if patient is not None:
        yield sentence.head[patient], "patient"
        if sentence.head_tag(patient) in sentence.groups.noun:
            yield sentence.head[verb], f">{sentence.head_word(patient)}"
    clause = find_frame(sentence, phrase).clause
    subject = None if clause is None or use == "moved" else overt_subject(sentence, clause)
    if subject is not None:
        personal = sentence.head_tag(subject) in sentence.groups.personal
        yield sentence.head[verb], "personal" if personal else "impersonal"
        if use != "alone":
            yield sentence.head[subject], "agent"


def _use(sentence: Sentence, verb: int) -> str | None:
    """What the verb takes. A use inside a relative clause says nothing, since its object may be the gap."""
    label, groups = sentence.label, sentence.groups
    sisters = sentence.after(verb)
    has_object = any(label[sister] in groups.noun_phrase for sister in sisters)
    for sister in sisters:
        if label[sister] in groups.clause:
            return (
                "object+clause"
                if has_object
                else "subjectless"
                if overt_subject(sentence, sister) is None
                else "clause"
            )
    if has_object:
        return "object"
    frame = find_frame(sentence, sentence.parent[verb])
    construction = None if frame.clause is None else find_setting(sentence, frame.clause).construction
    if frame.marker or construction in AFTER_MARKER:
        return "moved"
    return None if construction in RELATIVES else "alone"


def extend_lexicon(base: Lexicon, counts: WordCounts, grammar: Grammar) -> Lexicon:
    """``base`` with entries for the words that it lacks and the counts can judge."""
    new = Lexicon()
    for word, events in counts.items():
        clauses = {name: events[name] for name in ("subjectless", "clause", "object+clause")}
        filled = events["object"] + events["moved"] + sum(clauses.values())
        if (uses := filled + events["alone"]) >= _MIN_USES:
            # Yang & Xue call a verb transitive above 3/4 and intransitive below 1/4.
            new.transitivity[word] = str(sum(filled / uses > step for step in (0.1, 0.25, 0.5, 0.75)))
            if sum(clauses.values()) >= max(2, 0.15 * uses):
                new.complement[word] = max(clauses, key=clauses.__getitem__)
        if (uses := events["whole"] + events["lacking"]) >= _MIN_USES:
            new.saturation[word] = str(sum(events["whole"] / uses > step for step in (0.05, 0.15, 0.3)))
        if (uses := events["agent"] + events["patient"]) >= _MIN_USES:
            new.agency[word] = str(sum(events["agent"] / uses > step for step in (0.1, 0.3, 0.55)))
        if (uses := events["personal"] + events["impersonal"]) >= _MIN_USES:
            new.personal[word] = str(sum(events["personal"] / uses > step for step in (0.2, 0.5)))
        if objects := sorted(event[1:] for event in events if event.startswith(">")):
            new.objects[word] = f" {' '.join(objects)} "
        if events["starts"] >= _MIN_STARTS:
            new.starter[word] = "1"
        seen = set()
        for event, count in events.most_common():
            phrase, _, tag = event.partition("/")
            if tag and phrase not in seen and count >= 2:
                seen.add(phrase)
                if tag != grammar.default_tags.get(phrase) and tag not in grammar.groups.punctuation:
                    new.tags[f"{phrase} {word}"] = tag
    tables = ("transitivity", "complement", "saturation", "agency", "personal", "objects", "starter", "tags")
    return msgspec.structs.replace(base, **{table: getattr(new, table) | getattr(base, table) for table in tables})


def learn_words(base: Lexicon, corpus: Iterable[GoldDocument], grammar: Grammar) -> Lexicon:
    """``base``, extended by a treebank's own words."""
    trees = (separate(tree)[0] for document in corpus for tree in document.gold)
    return extend_lexicon(base, count_words(Sentence(tree, grammar, base) for tree in trees if tree), grammar)


def write_counts(counts: WordCounts, path: Path) -> None:
    """One word a line, with its events. Words too rare to be judged are left out."""
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for word, events in sorted(counts.items()):
            if sum(count for event, count in events.items() if "/" in event) >= _MIN_USES:
                print(word, *(f"{event}={count}" for event, count in sorted(events.items())), sep="\t", file=stream)


def read_counts(path: Path) -> WordCounts:
    counts: WordCounts = defaultdict(Counter)
    for line in path.read_text(encoding="utf-8").splitlines():
        word, *events = line.split("\t")
        counts[word] = Counter({event: int(count) for event, _, count in (item.rpartition("=") for item in events)})
    return counts
