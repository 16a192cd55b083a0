"""The antecedents of empty elements, by the guidelines' rules."""

from collections.abc import Iterable

from eerecover.doc import Prediction
from eerecover.empties.ctb.constraints import describes_result
from eerecover.syntax.constructions import (
    Construction,
    Marker,
    find_frame,
    find_setting,
    fronted_topic,
    last_complement,
    overt_subject,
    shared_measure,
)
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import CONTROLLED, MOVED, OPERATOR, SHARED, TRACE, parse_label


class AntecedentRules:
    """Takes for each role the likeliest element that has the antecedent it needs.

    ``known`` are the elements that the tree came with, and the operators with their traces.
    """

    def __init__(self, sentence: Sentence, known: Iterable[Prediction]) -> None:
        self._sentence = sentence
        self._empty: dict[tuple[str, int], Prediction] = {}
        for element in known:
            self._empty[element.candidate.role, element.candidate.parent] = element

    def choose(self, alternatives: Iterable[list[Prediction]]) -> list[Prediction]:
        """Choose among each role's alternatives, and give those chosen their antecedents."""
        chosen = []
        # Subjects come first, since an object's antecedent depends on whether its subject is empty.
        for options in sorted(alternatives, key=lambda options: options[0].candidate.role != "subject"):
            possible = [option for option in options if self._is_licensed(option)]
            if not possible:
                continue
            element, total = possible[0], sum(option.score for option in possible)
            if element.candidate.role == "subject":  # a clause needs its subject, whichever types are ruled out
                element.score *= sum(option.score for option in options) / (total or 1.0)
            elif total <= 0.5:
                continue
            self._empty[element.candidate.role, element.candidate.parent] = element
            chosen.append(element)
        for element in chosen:
            element.coindexed = self._antecedent(element)
            if element.type in (TRACE, SHARED) and isinstance(element.coindexed, int):
                element.subtree = element.subtree._replace(label=self._matching_label(element.label, element.coindexed))
        return chosen

    def _is_licensed(self, element: Prediction) -> bool:
        if element.type == MOVED and element.candidate.role == "object":
            if describes_result(self._sentence, element.candidate.parent):
                return False
            if find_frame(self._sentence, element.candidate.parent).marker in (Marker.PASSIVE, Marker.AGENT):
                return True  # in a fragment, with no subject to link to
        elif element.type not in (TRACE, SHARED, MOVED):
            return element.type != OPERATOR
        return self._antecedent(element) is not None

    def _antecedent(self, element: Prediction) -> Prediction | int | None:
        sentence, role, parent = self._sentence, element.candidate.role, element.candidate.parent
        if role == "subject":
            if element.type in (CONTROLLED, MOVED) and sentence.label[parent] in sentence.groups.clause:
                return self._controller(parent, element.type == MOVED)
        elif role == "measure":
            return shared_measure(sentence, parent) if element.type == SHARED else None
        elif role == "object":
            if element.type == SHARED:
                return self._shared_complement(parent)
            if element.type == MOVED:
                return self._moved_object(parent)
            if element.type == TRACE and element.candidate.binder is None:
                return self._fronted_object(parent)
        return None

    def _subject(self, clause: int | None) -> Prediction | int | None:
        if clause is None:
            return None
        return self._empty.get(("subject", clause)) or overt_subject(self._sentence, clause)

    def _controller(self, clause: int, raising: bool) -> Prediction | int | None:
        """The object of the governing verb if it has one, or else its subject."""
        sentence = self._sentence
        construction, top, governor, _ = find_setting(sentence, clause)
        if (
            governor is None
            or construction is not Construction.IN_VERB_PHRASE
            or sentence.tags[governor] in sentence.groups.objectless
        ):
            return None
        phrase = sentence.parent[top]
        if not raising:
            objects = [
                node for node in sentence.before(top) if sentence.start[node] > governor and sentence.is_entity(node)
            ]
            if objects and sentence.words[governor] not in sentence.grammar.promise_verbs:
                return objects[-1]
            if ("object", phrase) in self._empty:
                return self._empty["object", phrase]
        return self._subject(find_frame(sentence, phrase).clause)

    def _moved_object(self, phrase: int) -> Prediction | int | None:
        """The subject under 被, 由 or 把, perhaps one clause up; in a purpose VP, the first verb's object."""
        sentence = self._sentence
        for _ in range(2):
            frame = find_frame(sentence, phrase)
            setting = None if frame.clause is None else find_setting(sentence, frame.clause)
            if frame.marker in (Marker.PASSIVE, Marker.AGENT) or (
                setting and setting.construction is Construction.DISPOSAL
            ):
                return self._subject(frame.clause)
            if frame.previous is not None and (shared := last_complement(sentence, frame.previous)) is not None:
                return shared
            if setting is None or setting.construction not in (Construction.IN_VERB_PHRASE, Construction.PASSIVE):
                break
            phrase = sentence.parent[setting.top]
            if setting.construction is Construction.PASSIVE:
                return self._subject(find_frame(sentence, phrase).clause)
        return None

    def _fronted_object(self, phrase: int) -> Prediction | int | None:
        """A focus, a topic or a quotation, of this clause or of one that governs it."""
        sentence = self._sentence
        for _ in range(3):
            frame = find_frame(sentence, phrase)
            has_inner_agent = frame.fronted is not None and self._is_personal_pronoun(frame.fronted)
            if frame.fronted is not None and not has_inner_agent:
                return frame.fronted
            if frame.clause is None:
                return None
            topic = fronted_topic(sentence, frame.clause, has_inner_agent or ("subject", frame.clause) in self._empty)
            if topic is not None and has_inner_agent and self._is_personal_pronoun(topic):
                return None
            if topic is not None:
                return topic
            construction, top, _, detail = find_setting(sentence, frame.clause)
            if construction is Construction.IN_OTHER_PHRASE and detail in sentence.groups.parenthetical:
                return self._split_quotation(top)
            if construction is not Construction.IN_VERB_PHRASE:
                break
            phrase = sentence.parent[top]
        return None

    def _is_personal_pronoun(self, node: int) -> bool:
        """Return whether the node is a word such as 我 or 自己. Before a verb, that is its agent and not its object."""
        sentence = self._sentence
        word = sentence.head_word(node)
        is_pronoun = word in sentence.grammar.pronoun_class or word == sentence.grammar.persons.reflexive
        return is_pronoun and sentence.end[node] - sentence.start[node] == 1

    def _split_quotation(self, node: int) -> int | None:
        """The clause that a parenthetical saying clause interrupts."""
        sentence = self._sentence
        while node != sentence.root:
            node = sentence.parent[node]
            if sentence.label[node] in sentence.groups.clause:
                return node
        return None

    def _shared_complement(self, phrase: int) -> int | None:
        following = find_frame(self._sentence, phrase).following
        for _ in range(8):
            if following is None:
                break
            if (shared := last_complement(self._sentence, following)) is not None:
                return shared
            following = find_frame(self._sentence, following).following
        return None

    def _matching_label(self, label: str, antecedent: int) -> str:
        """A trace has its antecedent's category; that of a quotation is a clause."""
        groups, category = self._sentence.groups, self._sentence.label[antecedent]
        if category in groups.complementiser_phrase:
            category = min(groups.clause)
        return str(parse_label(label)._replace(category=category))
