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

_MIN_PROBABILITY = 0.5  # that an element other than a subject must pass, over its licensed types
_MAX_MOVE_CLAUSES = 2  # that are searched for the antecedent of an object's *, its own included
_MAX_FRONTING_CLAUSES = 3  # the same, for a fronted object's *T*
_MAX_CONJUNCTS = 8  # that are searched for a shared object


class AntecedentRules:
    """The rules that take, for each role, the likeliest element that has the antecedent it needs.

    ``known`` are the elements that the tree came with, and the operators with their traces. An antecedent is a
    node of the sentence, or another empty element.
    """

    def __init__(self, sentence: Sentence, known: Iterable[Prediction]) -> None:
        self._sentence = sentence
        self._empty: dict[tuple[str, int], Prediction] = {}  # by role and parent
        for element in known:
            self._empty[element.candidate.role, element.candidate.parent] = element

    def choose(self, alternatives: Iterable[list[Prediction]]) -> list[Prediction]:
        """Choose among each role's alternatives, and give those chosen their antecedents.

        With nothing to be the trace of, this object can only be a dropped pronoun:

        >>> sentence = example("(IP (NP (PN 我)) (VP (VV 尝) (AS 过)))")
        >>> candidate = place(sentence, "object", "VP", position=2)
        >>> [chosen] = AntecedentRules(sentence, []).choose([[element("*T*", candidate), element("*pro*", candidate)]])
        >>> chosen.type
        '*pro*'
        """
        chosen = []
        # Subjects come first, since an object's antecedent depends on whether its subject is empty.
        for options in sorted(alternatives, key=lambda options: options[0].candidate.role != "subject"):
            possible = [option for option in options if self._is_licensed(option)]
            if not possible:
                continue
            element = possible[0]
            total = sum(option.score for option in possible)
            if element.candidate.role == "subject":  # a clause needs its subject, whichever types are ruled out
                element.score *= sum(option.score for option in options) / (total or 1.0)
            elif total <= _MIN_PROBABILITY:
                continue
            self._empty[element.candidate.role, element.candidate.parent] = element
            chosen.append(element)
        for element in chosen:
            element.coindexed = self._antecedent(element)
            if element.type in (TRACE, SHARED) and isinstance(element.coindexed, int):
                element.subtree = element.subtree._replace(label=self._matching_label(element.label, element.coindexed))
        return chosen

    def _is_licensed(self, element: Prediction) -> bool:
        """Return whether the element has an antecedent, or needs none.

        >>> sentence = example("(VP (SB 被) (VP (VV 录取)))")
        >>> candidate = place(sentence, "object", "VP", "录取", position=1)
        >>> rules = AntecedentRules(sentence, [])
        >>> rules._is_licensed(element("*", candidate)), rules._is_licensed(element("*RNR*", candidate))
        (True, False)
        """
        if element.type == MOVED and element.candidate.role == "object":
            if describes_result(self._sentence, element.candidate.parent):
                return False
            if find_frame(self._sentence, element.candidate.parent).marker in (Marker.PASSIVE, Marker.AGENT):
                return True  # in a fragment, with no subject to link to
        elif element.type not in (TRACE, SHARED, MOVED):
            return element.type != OPERATOR
        return self._antecedent(element) is not None

    def _antecedent(self, element: Prediction) -> Prediction | int | None:
        """Return the element's antecedent by the rule for its role and type, or None."""
        sentence, role, parent = self._sentence, element.candidate.role, element.candidate.parent
        if role == "subject":
            if element.type in (CONTROLLED, MOVED) and sentence.label[parent] in sentence.groups.clause:
                return self._controller(parent, raising=element.type == MOVED)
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
        """Return the subject of a clause, empty or overt."""
        if clause is None:
            return None
        return self._empty.get(("subject", clause)) or overt_subject(self._sentence, clause)

    def _controller(self, clause: int, raising: bool) -> Prediction | int | None:
        """Return the object of the verb that governs the clause or, with none or under raising, its subject.

        >>> for verb in ("劝", "答应"):
        ...     sentence = example(f"(IP (NP (NN 姐姐)) (VP (VV {verb}) (NP (NN 弟弟)) (IP (VP (VV 早起)))))")
        ...     controller = AntecedentRules(sentence, [])._controller(find(sentence, "IP", "早起"), raising=False)
        ...     print(verb, words_of(sentence, controller))
        劝 弟弟
        答应 姐姐
        """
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
        """Return the subject under 被, 由 or 把, perhaps one clause up; in a purpose VP, the first verb's object.

        >>> sentence = example("(IP (NP (NN 篱笆)) (VP (SB 被) (VP (VV 推倒))))")
        >>> words_of(sentence, AntecedentRules(sentence, [])._moved_object(find(sentence, "VP", "推倒")))
        '篱笆'
        """
        sentence = self._sentence
        for _ in range(_MAX_MOVE_CLAUSES):
            frame = find_frame(sentence, phrase)
            setting = None if frame.clause is None else find_setting(sentence, frame.clause)
            after_disposal = setting is not None and setting.construction is Construction.DISPOSAL
            if after_disposal or frame.marker in (Marker.PASSIVE, Marker.AGENT):
                return self._subject(frame.clause)
            shared = None if frame.previous is None else last_complement(sentence, frame.previous)
            if shared is not None:
                return shared
            if setting is None or setting.construction not in (Construction.IN_VERB_PHRASE, Construction.PASSIVE):
                break
            phrase = sentence.parent[setting.top]
            if setting.construction is Construction.PASSIVE:
                return self._subject(find_frame(sentence, phrase).clause)
        return None

    def _fronted_object(self, phrase: int) -> Prediction | int | None:
        """Return a focus, a topic or a quotation, of this clause or of one that governs it.

        >>> sentence = example("(IP (NP (NN 香菜)) (NP (PN 我)) (VP (VV 喜欢)))")
        >>> words_of(sentence, AntecedentRules(sentence, [])._fronted_object(find(sentence, "VP")))
        '香菜'
        """
        sentence = self._sentence
        for _ in range(_MAX_FRONTING_CLAUSES):
            frame = find_frame(sentence, phrase)
            has_inner_agent = frame.fronted is not None and self._is_personal_pronoun(frame.fronted)
            if frame.fronted is not None and not has_inner_agent:
                return frame.fronted
            if frame.clause is None:
                return None
            subject_is_empty = has_inner_agent or ("subject", frame.clause) in self._empty
            topic = fronted_topic(sentence, frame.clause, subject_is_empty)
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
        """Return whether the node is a word such as 我 or 自己. Before a verb, that is its agent and not its object.

        >>> sentence = example("(VP (NP (PN 自己)) (VP (VV 缝)))")
        >>> AntecedentRules(sentence, [])._is_personal_pronoun(find(sentence, "NP"))
        True
        """
        sentence = self._sentence
        word = sentence.head_word(node)
        is_pronoun = word in sentence.grammar.pronoun_class or word == sentence.grammar.persons.reflexive
        return is_pronoun and sentence.end[node] - sentence.start[node] == 1

    def _split_quotation(self, node: int) -> int | None:
        """Return the clause that a parenthetical saying clause interrupts.

        >>> sentence = example("(IP (NP (NN 桥)) (PRN (IP (NP (PN 他)) (VP (VV 说)))) (VP (VV 塌) (AS 了)))")
        >>> words_of(sentence, AntecedentRules(sentence, [])._split_quotation(find(sentence, "IP", "他 说")))
        '桥 他 说 塌 了'
        """
        sentence = self._sentence
        while node != sentence.root:
            node = sentence.parent[node]
            if sentence.label[node] in sentence.groups.clause:
                return node
        return None

    def _shared_complement(self, phrase: int) -> int | None:
        """Return the object of the first later conjunct that has one.

        >>> sentence = example("(VP (VP (VV 洗)) (CC 并) (VP (VV 晾) (NP (NN 床单))))")
        >>> words_of(sentence, AntecedentRules(sentence, [])._shared_complement(find(sentence, "VP", "洗")))
        '床单'
        """
        following = find_frame(self._sentence, phrase).following
        for _ in range(_MAX_CONJUNCTS):
            if following is None:
                break
            shared = last_complement(self._sentence, following)
            if shared is not None:
                return shared
            following = find_frame(self._sentence, following).following
        return None

    def _matching_label(self, label: str, antecedent: int) -> str:
        """Return a trace's label with its antecedent's category. That of a quotation is a clause.

        >>> sentence = example("(CP (IP (VP (VV 走))) (SP 吧))")
        >>> AntecedentRules(sentence, [])._matching_label("NP-OBJ", find(sentence, "CP"))
        'IP-OBJ'
        """
        groups, category = self._sentence.groups, self._sentence.label[antecedent]
        if category in groups.complementiser_phrase:
            category = min(groups.clause)
        return str(parse_label(label)._replace(category=category))
