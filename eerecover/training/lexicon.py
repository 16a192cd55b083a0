"""Counting how words behave in trees, and turning the counts into a lexicon."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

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
MIN_USES = 3  # of a word, before the lexicon judges it
_MIN_STARTS = 30  # of sentences, before a word counts as one that often starts them
_MIN_TAG_USES = 2  # of a tag, for one word under one phrase
_MIN_CLAUSES = 2  # after a verb, before the lexicon names the kind that it takes
_MIN_CLAUSE_SHARE = 0.15  # of that verb's uses
_CLAUSE_EVENTS = ("subjectless", "clause", "object+clause")
# A share is graded by how many of these thresholds it passes.
_TRANSITIVITY = (0.1, 0.25, 0.5, 0.75)  # Yang & Xue call a verb transitive above 3/4 and intransitive below 1/4
_SATURATION = (0.05, 0.15, 0.3)
_AGENCY = (0.1, 0.3, 0.55)
_PERSONAL = (0.2, 0.5)


def count_words(sentences: Iterable[Sentence]) -> WordCounts:
    """Return how often each word takes part in each event. ``treebank/README.md`` lists the events."""
    counts: WordCounts = defaultdict(Counter)
    for sentence in sentences:
        for word, event in _events(sentence):
            counts[sentence.words[word]][event] += 1
    return counts


def _events(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """Yield each event of the sentence, after the position of its word."""
    label, groups = sentence.label, sentence.groups
    yield 0, "starts"
    for word, leaf in enumerate(sentence.leaves):
        yield word, f"{label[sentence.parent[leaf]]}/{label[leaf]}"
    for verb in find_predicates(sentence):
        if label[verb] in groups.objectless:
            continue
        use = _use(sentence, verb)
        if use is not None:
            yield sentence.head[verb], use
            yield from _participants(sentence, verb, use)
    yield from _modified_nouns(sentence)


def _modified_nouns(sentence: Sentence) -> Iterator[tuple[int, str]]:
    """Yield each noun after a clause with 的, and whether that clause has both its subject and its object."""
    label, groups = sentence.label, sentence.groups
    for clause, category in enumerate(label):
        predicate = sentence.head_child[clause]
        if category not in groups.clause or label[predicate] not in groups.verb_phrase:
            continue
        setting = find_setting(sentence, clause)
        if setting.construction is not Construction.RELATIVE or setting.governor is None:
            continue
        if sentence.head_tag(clause) not in groups.objectless:
            is_whole = overt_subject(sentence, clause) is not None and last_complement(sentence, predicate) is not None
            yield setting.governor, "whole" if is_whole else "lacking"


def _participants(sentence: Sentence, verb: int, use: str) -> Iterator[tuple[int, str]]:
    """Yield the events of a verb's object and subject, and what those tell of the verb."""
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
    """Return what the verb takes, or None inside a relative clause, where its object may be the gap."""
    label, groups = sentence.label, sentence.groups
    sisters = sentence.after(verb)
    has_object = any(label[sister] in groups.noun_phrase for sister in sisters)
    for sister in sisters:
        if label[sister] in groups.clause:
            if has_object:
                return "object+clause"
            return "subjectless" if overt_subject(sentence, sister) is None else "clause"
    if has_object:
        return "object"
    frame = find_frame(sentence, sentence.parent[verb])
    construction = None if frame.clause is None else find_setting(sentence, frame.clause).construction
    if frame.marker or construction in AFTER_MARKER:
        return "moved"
    return None if construction in RELATIVES else "alone"


def extend_lexicon(base: Lexicon, counts: WordCounts, grammar: Grammar) -> Lexicon:
    """Return ``base`` with entries for the words that it lacks and the counts can judge."""
    new = Lexicon()
    for word, events in counts.items():
        _add_habits(new, word, events)
        _add_tags(new, word, events, grammar)
    tables = ("transitivity", "complement", "saturation", "agency", "personal", "objects", "starter", "tags")
    return msgspec.structs.replace(base, **{table: getattr(new, table) | getattr(base, table) for table in tables})


def _add_habits(lexicon: Lexicon, word: str, events: Counter[str]) -> None:
    """Enter the word in each table of habits for which it has enough events."""
    clauses = sum(events[event] for event in _CLAUSE_EVENTS)
    with_complement = events["object"] + events["moved"] + clauses
    for table, hits, misses, thresholds in (
        (lexicon.transitivity, with_complement, events["alone"], _TRANSITIVITY),
        (lexicon.saturation, events["whole"], events["lacking"], _SATURATION),
        (lexicon.agency, events["agent"], events["patient"], _AGENCY),
        (lexicon.personal, events["personal"], events["impersonal"], _PERSONAL),
    ):
        if hits + misses >= MIN_USES:
            share = hits / (hits + misses)
            table[word] = str(sum(share > threshold for threshold in thresholds))
    verb_uses = with_complement + events["alone"]
    if verb_uses >= MIN_USES and clauses >= max(_MIN_CLAUSES, _MIN_CLAUSE_SHARE * verb_uses):
        lexicon.complement[word] = max(_CLAUSE_EVENTS, key=lambda event: events[event])
    objects = sorted(event.removeprefix(">") for event in events if event.startswith(">"))
    if objects:
        lexicon.objects[word] = f" {' '.join(objects)} "
    if events["starts"] >= _MIN_STARTS:
        lexicon.starter[word] = "1"


def _add_tags(lexicon: Lexicon, word: str, events: Counter[str], grammar: Grammar) -> None:
    """Enter the word's commonest tag under each phrase, unless the grammar would guess that anyway."""
    seen = set()
    for event, count in events.most_common():
        phrase, _, tag = event.partition("/")
        if tag and phrase not in seen and count >= _MIN_TAG_USES:
            seen.add(phrase)
            if tag != grammar.default_tags.get(phrase) and tag not in grammar.groups.punctuation:
                lexicon.tags[f"{phrase} {word}"] = tag


def learn_words(base: Lexicon, corpus: Iterable[GoldDocument], grammar: Grammar) -> Lexicon:
    """Return ``base``, extended by a treebank's own words."""
    trees = (separate(tree)[0] for document in corpus for tree in document.gold)
    return extend_lexicon(base, count_words(Sentence(tree, grammar, base) for tree in trees if tree), grammar)
