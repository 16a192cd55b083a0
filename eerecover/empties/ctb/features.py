"""Features from what the guidelines' grammar predicts: the construction around a candidate, and its words' habits.

A stored model knows features by name, so a template that changes its meaning must take a new name.
"""

from eerecover.doc import Candidate, Doc
from eerecover.syntax.constructions import (
    RELATIVES,
    Construction,
    find_frame,
    find_setting,
    fronted_topic,
    last_complement,
    overt_subject,
)

_NO_CLASS = ("-",)


class ConstructionFeatures:
    """The features of one sentence's candidates.

    ``keeps_layers`` says that the parser has lately kept the unary CP that an operator leaves behind, so that a single
    CP is evidence for an appositive. Layers are evidence only to the operator or adjunct that would fill them:
    otherwise the layers added by one run would change the next.
    """

    def __init__(self, doc: Doc, keeps_layers: bool) -> None:
        self._sentence = doc.sentence
        self._commas = doc.commas
        self._arguments = doc.clauses.arguments
        self._keeps_layers = keeps_layers
        self._relatives: dict[int, list[str]] = {}

    def __call__(self, candidate: Candidate) -> list[str]:
        sentence, role, parent = self._sentence, candidate.role, candidate.parent
        features = [] if candidate.binder is None else self._relative(candidate.binder).copy()
        if role == "subject":
            features += self._subject(candidate)
        elif role == "object":
            features += self._object(candidate)
        elif role == "topic":
            subject = sentence.children[parent][candidate.position]
            features += self._word("subject", sentence.head[subject])
            features.append(f"subject size={min(sentence.end[subject] - sentence.start[subject], 3)}")
        elif role == "measure":
            features.append(f"sisters={sentence.shape(sentence.after(parent, 2))}")
        else:
            doubled = parent in sentence.doubled
            first, last = sentence.children[parent][0], sentence.children[parent][-1]
            edge = sentence.label[last] if role == "operator" else sentence.label[first] in sentence.groups.verb
            features += [f"layer={doubled}", f"layers={doubled} {doubled or self._keeps_layers} {edge}"]
        return features

    def _classes(self, word: int | None) -> tuple[str, ...]:
        if word is None:
            return ("none",)
        return self._sentence.grammar.classes.get(self._sentence.words[word], _NO_CLASS)

    def _word(self, name: str, position: int) -> list[str]:
        sentence = self._sentence
        word = sentence.words[position]
        return [
            f"{name}={word}",
            f"{name} tag={sentence.tags[position]}",
            f"{name} end={word[-1:]}",
            f"{name} cluster={sentence.lexicon.cluster.get(word)}",
        ]

    def _valency(self, verb: int) -> str:
        """What follows the verb or, if nothing does, how much it wants an object."""
        sentence = self._sentence
        label, groups = sentence.label, sentence.groups
        node = sentence.leaves[verb]
        if label[sentence.parent[node]] in groups.verb:
            node = sentence.parent[node]
        if label[node] in groups.objectless:
            return label[node]
        for sister in sentence.after(node, 8):
            if label[sister] in groups.complement:
                return label[sister]
        if "intransitive" in self._classes(verb):
            return "intransitive"
        return f"wants {sentence.lexicon.transitivity.get(sentence.words[verb])}"

    def _fit(self, noun: int, verb: int) -> list[str]:
        """Whether the noun is more likely to do the verb or to undergo it."""
        sentence = self._sentence
        lexicon, noun_word, verb_word = sentence.lexicon, sentence.words[noun], sentence.words[verb]
        agency = (
            lexicon.agency.get(noun_word)
            if sentence.tags[noun] not in sentence.groups.personal
            else sentence.tags[noun]
        )
        return [
            f"{agency} {lexicon.personal.get(verb_word)}",
            f"{agency} {f' {noun_word} ' in lexicon.objects.get(verb_word, '')}",
        ]

    def _relative(self, phrase: int) -> list[str]:
        """What the clause under an operator lacks, against what its noun could be."""
        if phrase in self._relatives:
            return self._relatives[phrase]
        sentence = self._sentence
        clause = phrase if sentence.label[phrase] in sentence.groups.clause else sentence.head_child[phrase]
        setting = find_setting(sentence, clause)
        kind, noun = setting.name, setting.governor
        while sentence.label[sentence.head_child[clause]] in sentence.groups.clause:
            clause = sentence.head_child[clause]
        verb = sentence.head[clause]
        has_subject = overt_subject(sentence, clause) is not None
        marker = find_frame(sentence, sentence.parent[sentence.leaves[verb]]).marker
        valency = self._valency(verb)
        lacks = f"{has_subject} {marker} {valency}"
        features = [
            f"relative={kind} {sentence.names[phrase]}",
            f"lacks={lacks}",
            f"relative marker={marker}",
            f"kind,lacks={kind} {lacks} {noun is None}",
            f"relative verb={sentence.words[verb]} {has_subject}",
            f"relative first={sentence.words[sentence.start[clause]]}",
            f"relative size={min((sentence.end[phrase] - sentence.start[phrase]) // 3, 4)} {has_subject}",
        ]
        for name in self._classes(noun):
            features += [f"noun class={name}", f"noun class,lacks={name} {has_subject} {valency[:5]}"]
        if noun is not None:
            saturation = sentence.lexicon.saturation.get(sentence.words[noun])
            features += [*self._word("noun", noun), f"saturation={saturation} {has_subject} {valency[:5]}"]
            features += [f"noun fit={fit} {has_subject} {valency[:5]}" for fit in self._fit(noun, verb)]
        self._relatives[phrase] = features
        return features

    def _subject(self, candidate: Candidate) -> list[str]:
        sentence = self._sentence
        label, groups, words = sentence.label, sentence.groups, sentence.words
        parent, gap = candidate.parent, candidate.gap
        node = sentence.children[parent][candidate.position]
        conjunct = label[parent] in groups.verb_phrase
        predicate = node if conjunct else sentence.head_child[parent]
        subject = None if conjunct else overt_subject(sentence, parent)
        verb = sentence.head[predicate]
        comma = self._commas.get(gap - 1)
        case = candidate.case
        features = [
            f"case={case}",
            f"left={case} {sentence.shape(sentence.before(node, 2))}",
            f"previous={case} {words[gap - 1] if gap and sentence.tags[gap - 1] in groups.punctuation else ''}",
            f"comma={case} {None if comma is None else int(comma * 4)}",
            f"first={case} {words[gap]}",
            f"first tag={case} {sentence.tags[gap]}",
            f"verb={case} {words[verb]}",
            f"verb tag={case} {sentence.tags[verb]}",
            f"size={case} {min((sentence.end[predicate] - gap) // 2, 5)}",
            f"marker={case} {find_frame(sentence, sentence.parent[sentence.leaves[verb]]).marker}",
        ]
        features += [f"verb class={case} {name}" for name in self._classes(verb)]
        if case == "early":
            features.append(f"skipped={sentence.shape([node, *sentence.after(node, 2)])}")
            features += [f"skipped class={name}" for name in self._classes(sentence.head[node])]
        elif subject is not None:
            features += self._word("subject", sentence.head[subject])
            features += [
                f"argument={subject in self._arguments} {label[subject]}",
                f"subject,valency={sentence.head_tag(subject)} {self._valency(verb)}",
            ]
            features += [
                f"subject fit={fit} {self._valency(verb)[:5]}" for fit in self._fit(sentence.head[subject], verb)
            ]
            features += [f"subject class={name}" for name in self._classes(sentence.head[subject])]
        elif left := sentence.before(node, 1):
            features.append(f"left word={case} {sentence.head_word(left[0])}")
            features += [f"left class={name}" for name in self._classes(sentence.head[left[0]])]
        earlier = [sister for sister in sentence.before(node if conjunct else parent, 3) if sentence.children[sister]]
        if earlier and (conjunct or label[sentence.parent[parent]] in groups.clause):
            features += self._after_conjunct(case, earlier[-1], verb)
        if not conjunct:
            features += self._governed(case, parent)
        return features

    def _after_conjunct(self, case: str, earlier: int, verb: int) -> list[str]:
        """Whether a predicate carries on from the one before it, which makes it a VP with no subject of its own."""
        sentence = self._sentence
        return [
            f"earlier={case} {sentence.label[earlier]} {sentence.label[sentence.children[earlier][0]]}",
            f"earlier verb={case} {sentence.head_word(earlier)}",
            f"earlier tags={case} {sentence.head_tag(earlier)} {sentence.tags[verb]}",
            f"earlier valency={case} {self._valency(sentence.head[earlier])[:5]} {self._valency(verb)[:5]}",
            f"earlier first={case} {sentence.words[sentence.start[earlier]]}",
        ]

    def _governed(self, case: str, clause: int) -> list[str]:
        """What governs the clause, which decides between ``*pro*``, ``*PRO*`` and a trace."""
        sentence = self._sentence
        setting = find_setting(sentence, clause)
        kind, top, governor = setting.name, setting.top, setting.governor
        features = [
            f"setting={kind}",
            f"case,setting={case} {kind} {top == clause} {sentence.start[top] == sentence.start[clause]}",
            f"clause={sentence.names[clause]} {sentence.shape(sentence.after(clause, 2))}",
        ]
        if governor is not None and setting.construction not in RELATIVES:
            word = sentence.words[governor]
            features += [
                f"governor={kind[:2]} {word}",
                f"governor cluster={kind[:2]} {sentence.lexicon.cluster.get(word)}",
                f"complement={kind} {sentence.lexicon.complement.get(word)}",
            ]
            features += [f"governor class={kind} {name}" for name in self._classes(governor)]
        return features

    def _object(self, candidate: Candidate) -> list[str]:
        sentence = self._sentence
        phrase = candidate.parent
        verb = sentence.head[phrase]
        frame = find_frame(sentence, phrase)
        rest = sentence.shape(sentence.children[phrase][candidate.position :][:2])
        filled = self._valency(verb)
        kind, subject, topic = "fragment", None, None
        if frame.clause is not None:
            kind = find_setting(sentence, frame.clause).name
            subject, topic = overt_subject(sentence, frame.clause), fronted_topic(sentence, frame.clause)
        licence = frame.marker or (
            kind if kind in (Construction.DISPOSAL, Construction.PASSIVE) or candidate.binder is not None else "free"
        )
        fronted = None if frame.fronted is None else sentence.names[frame.fronted]
        subject_tag = None if subject is None else sentence.head_tag(subject)
        topic_label = None if topic is None else sentence.names[topic]
        features = [
            *self._word("verb", verb),
            f"licence={licence}",
            f"next={''.join(sentence.words[candidate.gap : candidate.gap + 1])}",
            f"valency={filled}",
            f"licence,rest={licence} {rest} {sentence.label[sentence.children[phrase][candidate.position - 1]]}",
            f"licence,valency={licence} {filled}",
            f"licence,verb={licence} {sentence.words[verb]}",
            f"licence,subject={licence} {subject is None} {filled[:5]}",
            f"setting={kind} {candidate.binder is None}",
            f"subject={subject_tag} {filled}",
            f"fronted={fronted} {filled[:5]}",
            f"topic={topic_label} {subject is None} {filled[:5]}",
            f"conjunct={licence} {frame.previous is None} {frame.following is None} {filled[:5]}",
        ]
        for name in self._classes(verb):
            features += [
                f"verb class={name} {licence} {filled[:2]}",
                f"verb class,topic={name} {topic_label} {kind} {rest}",
            ]
        if subject is not None and candidate.binder is None:
            features += [f"subject fit={fit} {filled[:5]}" for fit in self._fit(sentence.head[subject], verb)]
        for name, filler in (("fronted", frame.fronted), ("topic", topic)):
            if filler is not None:
                features += [*self._word(name, sentence.head[filler]), f"{name},valency={filled}"]
                features += [f"{name} fit={fit}" for fit in self._fit(sentence.head[filler], verb)]
                features.append(f"{name} first={sentence.words[sentence.start[filler]]}")
        if frame.following is not None:
            between = sentence.shape(sentence.before(frame.following, 1))
            shared = last_complement(sentence, frame.following) is not None
            features += [f"following={between} {shared} {rest}", f"following,valency={between} {shared} {filled}"]
        if frame.previous is not None:
            between = sentence.shape(sentence.after(frame.previous, 1))
            shared = last_complement(sentence, frame.previous) is not None
            features.append(f"preceding={between} {shared} {filled} {sentence.names[phrase]}")
        return features
