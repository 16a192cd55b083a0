"""Features of a learnt inventory's candidate: the phrase around it, the verbs above it, and the path to its binder.

A stored model knows features by name, so a template that changes its meaning must take a new name.
"""

from eerecover.doc import Candidate
from eerecover.empties.learnt.candidates import overt_operator
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence

_STEM = 4  # letters that stand for a word's lemma
_MAX_CLIMB = 12
_MAX_SCOPE = 200  # nodes of a binder's clause that are searched for its likeliest gap


class PhraseFeatures:
    """The features of one sentence's candidates."""

    def __init__(self, sentence: Sentence) -> None:
        self._sentence = sentence
        self._words = [word.lower() for word in sentence.words]
        self._scopes: dict[int, list[str]] = {}

    def __call__(self, candidate: Candidate) -> list[str]:
        sentence, parent = self._sentence, candidate.parent
        category, groups = sentence.label[parent], sentence.groups
        children, position = sentence.children[parent], candidate.position
        left, right = children[max(position - 3, 0) : position], children[position : position + 3]
        near = f"{sentence.shape(left[-1:])}_{sentence.shape(right[:1])}"
        rule, above = f"{category} {sentence.shape(left)}_{sentence.shape(right)}", self._above(parent)
        words = ["", *self._words[max(candidate.gap - 1, 0) : candidate.gap]][-1], self._word_at(candidate.gap)
        features = [
            f"phrase={sentence.names[parent]} {parent in sentence.doubled}",
            f"near={category} {near}",
            f"near,layer={category} {near} {parent in sentence.doubled} {self._label(sentence.parent[parent])}",
            f"rule={rule}",
            f"rule,above={rule} {self._label(sentence.parent[parent])}",
            f"right={category} {sentence.shape(right)}",
            f"above={category} {above}",
            f"above,near={category} {above} {near}",
            f"before={category} {words[0]}",
            f"after={category} {words[1]}",
            f"head={category} {self._head(parent)}",
            f"head,near={self._head(parent)[:_STEM]} {near}",
            *(f"head class={category} {name} {near}" for name in self._classes(parent)),
        ]
        if category in groups.verb_phrase:
            specific = self._verb_phrase(parent, near, right)
        elif category in groups.clause:
            specific = self._clause(parent, near)
        elif category in groups.complementiser_phrase:
            specific = self._complementiser_phrase(parent, near)
        else:
            specific = self._other_phrase(parent, near)
        return features + specific + self._bound(candidate, near, right)

    def _label(self, node: int) -> str:
        return self._sentence.label[node]

    def _word_at(self, position: int) -> str:
        return self._words[position] if position < len(self._words) else ""

    def _head(self, node: int) -> str:
        return self._words[self._sentence.head[node]]

    def _classes(self, node: int) -> tuple[str, ...]:
        return self._sentence.grammar.classes.get(self._head(node), ("-",))

    def _above(self, node: int) -> str:
        sentence = self._sentence
        return f"{self._label(sentence.parent[node])} {sentence.shape(sentence.before(node, 1))}"

    def _first_verb(self, node: int) -> int | None:
        """The leaf that shows whether a clause or a VP is finite."""
        sentence, groups = self._sentence, self._sentence.groups
        for _ in range(_MAX_CLIMB):
            for child in sentence.children[node][:8]:
                if not sentence.children[child] and sentence.label[child] in groups.verb | groups.preposition:
                    return child
            node = sentence.head_child[node]
            if node < 0 or sentence.label[node] not in groups.verb_phrase | groups.clause:
                break
        return None

    def _finiteness(self, node: int) -> str:
        verb = self._first_verb(node)
        return "none" if verb is None else self._label(verb)

    def _state(self, clause: int) -> str:
        """Whether a clause lacks its subject, and how finite it is."""
        return f"{overt_subject(self._sentence, clause) is None} {self._finiteness(clause)}"

    def _auxiliary(self, phrase: int) -> tuple[int | None, int]:
        """The nearest verb that takes this VP, and the highest VP of the chain."""
        sentence, groups = self._sentence, self._sentence.groups
        found = None
        for _ in range(_MAX_CLIMB):
            if found is None:
                verbs = (s for s in sentence.before(phrase)[::-1] if not sentence.children[s])
                found = next((s for s in verbs if sentence.label[s] in groups.verb | groups.preposition), None)
            if sentence.label[sentence.parent[phrase]] not in groups.verb_phrase:
                break
            phrase = sentence.parent[phrase]
        return found, phrase

    def _valency(self, phrase: int) -> str:
        """What follows the head of a VP or, if no complement does, how much it wants one."""
        sentence = self._sentence
        head = sentence.head_child[phrase]
        complements = [self._label(s) for s in sentence.after(head) if self._label(s) in sentence.groups.complement]
        if complements or sentence.children[head]:
            return " ".join(complements[:2]) or "higher"
        word = sentence.head_word(phrase)
        return f"wants {sentence.grammar.classes.get(word.lower(), [sentence.lexicon.transitivity.get(word)])[0]}"

    def _verb_phrase(self, phrase: int, near: str, right: list[int]) -> list[str]:
        sentence = self._sentence
        auxiliary, top = self._auxiliary(phrase)
        clause, verb, tag = sentence.parent[top], self._head(phrase), sentence.head_tag(phrase)
        helper = "none" if auxiliary is None else self._head(auxiliary)
        kinds = (f"in {self._label(clause)}",) if auxiliary is None else self._classes(auxiliary)
        valency, following = self._valency(phrase), sentence.shape(right[:1])
        place = f"{sentence.names[clause]} {self._above(clause)}"
        fronted = sentence.shape(sentence.before(top, 4))
        features = [
            f"auxiliary={helper} {near}",
            f"valency={valency} {near}",
            f"verb,next={verb} {following} {self._head(right[0]) if right else ''}",
            f"tag,next={tag} {following} {self._head(right[0]) if right else ''}",
            f"verb,valency={verb[:_STEM]} {valency}",
            f"place={place} {near}",
            f"fronted={self._label(clause)} {fronted} {valency}",
            f"conjunct={sentence.shape(sentence.after(phrase, 2))} {near}",
            f"conjunct,valency={sentence.shape(sentence.after(phrase, 2))} {valency}",
            *(f"class,place={name} {place} {following}" for name in self._classes(phrase)),
            *(f"class,fronted={name} {self._label(clause)} {fronted} {following}" for name in self._classes(phrase)),
        ]
        if right and sentence.label[right[0]] in sentence.groups.clause:
            inner = self._state(right[0])
            features += [f"inner={inner} {tag} {kinds[0]}", f"inner,verb={inner} {verb}"]
        for kind in kinds:
            features += [
                f"voice={kind} {tag}",
                f"voice,left={kind} {near.partition('_')[0]}",
                f"voice,near={kind} {near}",
                f"voice,verb={kind} {verb}",
                f"voice,valency={kind} {tag} {valency}",
            ]
        return features

    def _governor(self, node: int) -> tuple[int, int]:
        """The top of the coordination that a phrase is in, and the node that takes that."""
        sentence = self._sentence
        for _ in range(_MAX_CLIMB):
            parent = sentence.parent[node]
            if self._label(parent) != self._label(node) or self._label(sentence.head_child[parent]) != self._label(
                node
            ):
                break
            node = parent
        parent = sentence.parent[node]
        head = sentence.head_child[parent]
        return node, next(iter(sentence.before(node, 1)), head) if head == node else head

    def _clause(self, clause: int, near: str) -> list[str]:
        sentence = self._sentence
        top, governor = self._governor(clause)
        state = self._state(clause)
        above, word, parent = self._above(top), self._head(governor), sentence.parent[top]
        auxiliary, _ = self._auxiliary(parent)
        voice = f"{sentence.head_tag(governor)} {None if auxiliary is None else self._classes(auxiliary)[0]}"
        return [
            f"state={state}",
            f"state,near={state} {near}",
            f"state,above={state} {above}",
            f"state,higher={state} {above} {self._above(parent)}",
            f"state,next={state} {self._label(parent)} {sentence.shape(sentence.after(top, 2))}",
            f"state,first={state} {self._words[sentence.start[clause]]}",
            f"state,voice={state} {above} {voice}",
            f"governor={word} {self._label(parent)}",
            f"governor stem={word[:_STEM]}",
            f"voice={voice} {above}",
            *(f"governor class alone={name}" for name in self._classes(governor)),
            f"governor,state={word[:_STEM]} {above} {state}",
            *(f"governor class={name} {above} {state}" for name in self._classes(governor)),
        ]

    def _complementiser_phrase(self, phrase: int, near: str) -> list[str]:
        sentence = self._sentence
        top, governor = self._governor(phrase)
        clause, above = sentence.head_child[phrase], self._above(top)
        state = self._state(clause) if sentence.children[clause] else ""
        features = [f"state={state} {near}", f"state,above={state} {above} {near}"]
        if sentence.children[phrase][0] == clause:
            previous = self._words[max(sentence.start[top] - 1, 0)]
            features += [f"governor={self._head(governor)}", f"previous={previous}"]
            features += [f"governor class={name} {above}" for name in self._classes(governor)]
            features += [f"{name} {self._label(sentence.parent[top])}" for name in self._scope(phrase)]
        return features

    def _other_phrase(self, phrase: int, near: str) -> list[str]:
        """An element here is often the trace of something that comes later in the clause."""
        sentence = self._sentence
        category, sisters = self._label(phrase), sentence.after(phrase, 3)
        features = [f"sisters={category} {near} {self._label(sentence.parent[phrase])} {sentence.shape(sisters)}"]
        start, end = sentence.start[phrase], sentence.end[phrase]
        edge = near.rpartition("_")[2]
        features.append(f"first={category} {self._words[start]} {edge}")
        features += [f"tag={tag} {edge}" for tag in dict.fromkeys(sentence.tags[start : min(end, start + 4)])]
        verb = next((s for s in sisters if self._label(s) in sentence.groups.verb_phrase), None)
        rest = sisters if verb is None else sentence.after(sentence.leaves[sentence.head[verb]], 4)
        rest = [node for node in rest if sentence.children[node]]
        later, last = sentence.shape(rest), sentence.shape(rest[-1:])
        opener = self._words[sentence.start[rest[-1]]] if rest else ""
        for name in self._classes(phrase):
            features += [
                f"later={name} {later}",
                f"later,last={name} {last} {len(rest) > 1} {edge}",
                f"later,verb={name} {verb and self._classes(verb)[0]} {later}",
                f"later,opener={name} {last} {opener}",
                f"later,predicate={name} {self._head(rest[0]) if len(rest) > 1 else ''}",
            ]
        return features

    def _scope(self, binder: int) -> list[str]:
        """What the clause under a binder seems to lack."""
        if binder not in self._scopes:
            sentence, groups = self._sentence, self._sentence.groups
            found, pending = set(), [sentence.head_child[binder]]
            for _ in range(_MAX_SCOPE):
                if not pending:
                    break
                node = pending.pop()
                category, children = self._label(node), sentence.children[node]
                if category in groups.prepositional_phrase and len(children) == 1:
                    found.add("stranded")
                elif category in groups.clause and children and overt_subject(sentence, node) is None:
                    if self._label(sentence.head_child[node]) in groups.verb_phrase:
                        found.add(f"no subject {self._finiteness(node)} {sentence.parent[node] == binder}")
                elif category in groups.verb_phrase and children and (valency := self._valency(node)) != "higher":
                    found.add(f"verb {valency}")
                if category not in groups.complementiser_phrase or overt_operator(sentence, node) is None:
                    pending += children[:12]
            self._scopes[binder] = [f"scope={name}" for name in sorted(found)]
        return self._scopes[binder]

    def _bound(self, candidate: Candidate, near: str, right: list[int]) -> list[str]:
        sentence, binder, parent = self._sentence, candidate.binder, candidate.parent
        groups, category = sentence.groups, self._label(parent)
        state = self._valency(parent) if category in groups.verb_phrase else near
        if category in groups.clause:
            state = self._state(parent)
        if binder is None or binder == parent:
            return [f"free={category} {state}"]
        operator = overt_operator(sentence, binder)
        _, governor = self._governor(binder)
        if operator is None:
            kind, word = (
                f"empty {self._classes(governor)[0]} {self._label(sentence.parent[binder])}",
                self._head(governor),
            )
        else:
            kind, word = self._label(operator), self._head(operator)
        path, subjectless, node = [category], "", parent
        for _ in range(_MAX_CLIMB):
            if (node := sentence.parent[node]) == binder:
                break
            if self._label(node) != path[-1]:
                path.append(self._label(node))
            if self._label(node) in groups.clause and self._label(sentence.head_child[node]) in groups.verb_phrase:
                subjectless = self._finiteness(node) if overt_subject(sentence, node) is None else ""
        route, side = " ".join(path), f"{kind} {subjectless}"
        return [
            f"binder={kind} {category}",
            f"binder word={kind} {word} {category}",
            f"binder word,state={word} {subjectless} {state}",
            f"binder,path={side} {route}",
            f"binder,state={side} {state}",
            f"binder,state,depth={side} {state} {min(len(path), 4)}",
            f"binder,children={kind} {category} {sentence.shape(sentence.children[parent][:5])} {near}",
            f"binder,role={kind} {category} {not right} {self._classes(parent)[0]}",
            f"binder,near={side} {near}",
            f"binder,head={side} {self._head(parent)[:_STEM]} {sentence.shape(right[:1])}",
            f"binder,end={side} {category} {not right} {state == 'higher'} {candidate.gap == sentence.end[binder]}",
            f"binder,above={side} {self._above(parent)} {category}",
            *(f"{name} {kind} {category} {state[:5]}" for name in self._scope(binder)),
        ]
