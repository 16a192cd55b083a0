"""The facts about a sentence's phrases from which the features are built."""

from eerecover.empties.learnt.candidates import overt_operator
from eerecover.syntax.constructions import MAX_CLIMB, MAX_SISTERS, overt_subject
from eerecover.syntax.sentence import Sentence

STEM = 4  # letters that stand for a word's lemma
HIGHER = "higher"  # the valency of a VP whose verb is in a lower VP
_MAX_TO_VERB = 8  # first children of a phrase among which its verb is sought
_MAX_SCOPE = 200  # nodes of a binder's clause that are searched for its likeliest gap
_NO_CLASS = ("-",)


class PhraseFacts:
    """Short descriptions of one sentence's nodes. Words are in lower case."""

    def __init__(self, sentence: Sentence) -> None:
        self.sentence = sentence
        self.words = [word.lower() for word in sentence.words]
        self._verb_tags = sentence.groups.verb | sentence.groups.preposition  # "to" is tagged as a preposition is
        self._scopes: dict[int, list[str]] = {}

    def head(self, node: int) -> str:
        """Return the node's head word."""
        return self.words[self.sentence.head[node]]

    def classes(self, node: int) -> tuple[str, ...]:
        """Return the names of the grammar's lists that have the node's head word."""
        return self.sentence.grammar.classes.get(self.head(node), _NO_CLASS)

    def above(self, node: int) -> str:
        """Return the labels of the node's parent and of its left sister."""
        sentence = self.sentence
        return f"{sentence.label[sentence.parent[node]]} {sentence.shape(sentence.before(node, 1))}"

    def finiteness(self, node: int) -> str:
        """Return the tag of the first verb of a clause or a VP, which shows whether it is finite."""
        sentence, groups, label = self.sentence, self.sentence.groups, self.sentence.label
        for _ in range(MAX_CLIMB):
            for child in sentence.children[node][:_MAX_TO_VERB]:
                if not sentence.children[child] and label[child] in self._verb_tags:
                    return label[child]
            node = sentence.head_child[node]
            if node < 0 or (label[node] not in groups.verb_phrase and label[node] not in groups.clause):
                break
        return "none"

    def state(self, clause: int) -> str:
        """Return whether a clause lacks its subject, and how finite it is.

        >>> sentence = example("(S (VP (TO to) (VP (VB row))))", english)
        >>> PhraseFacts(sentence).state(find(sentence, "S"))
        'True TO'
        """
        return f"{overt_subject(self.sentence, clause) is None} {self.finiteness(clause)}"

    def auxiliary(self, phrase: int) -> tuple[int | None, int]:
        """Return the nearest verb that takes this VP, and the highest VP of the chain.

        >>> sentence = example("(VP (MD may) (VP (VB be) (VP (VBN sold))))", english)
        >>> [words_of(sentence, node) for node in PhraseFacts(sentence).auxiliary(find(sentence, "VP", "sold"))]
        ['be', 'may be sold']
        """
        sentence = self.sentence
        auxiliary = None
        for _ in range(MAX_CLIMB):
            if auxiliary is None:
                for sister in reversed(sentence.before(phrase)):
                    if not sentence.children[sister] and sentence.label[sister] in self._verb_tags:
                        auxiliary = sister
                        break
            if sentence.label[sentence.parent[phrase]] not in sentence.groups.verb_phrase:
                break
            phrase = sentence.parent[phrase]
        return auxiliary, phrase

    def valency(self, phrase: int) -> str:
        """Return the complements after the head of a VP or, if it has none, how much it wants one."""
        sentence, label = self.sentence, self.sentence.label
        head = sentence.head_child[phrase]
        complements = [label[sister] for sister in sentence.after(head) if label[sister] in sentence.groups.complement]
        if complements:
            return " ".join(complements[:2])
        if sentence.children[head]:
            return HIGHER
        classes = sentence.grammar.classes.get(self.head(phrase))
        if classes is not None:
            return f"wants {classes[0]}"
        return f"wants {sentence.lexicon.transitivity.get(sentence.head_word(phrase))}"

    def governor(self, node: int) -> tuple[int, int]:
        """Return the top of the coordination that a phrase is in, and the node that takes that."""
        sentence, label = self.sentence, self.sentence.label
        for _ in range(MAX_CLIMB):
            parent = sentence.parent[node]
            if label[parent] != label[node] or label[sentence.head_child[parent]] != label[node]:
                break
            node = parent
        head = sentence.head_child[sentence.parent[node]]
        if head == node and sentence.position[node] > 0:  # as under "that" or "whether"
            return node, sentence.before(node, 1)[0]
        return node, head

    def scope(self, binder: int) -> list[str]:
        """Return features for what the clause under a binder seems to lack.

        >>> sentence = example("(SBAR (S (NP (PRP we)) (VP (VBD slept) (PP (IN in)))))", english)
        >>> PhraseFacts(sentence).scope(find(sentence, "SBAR"))[0]
        'scope=stranded'
        """
        if binder not in self._scopes:
            self._scopes[binder] = [f"scope={name}" for name in sorted(self._search_scope(binder))]
        return self._scopes[binder]

    def _search_scope(self, binder: int) -> set[str]:
        """Return the stranded prepositions, subjectless clauses and verbs' valencies under a binder."""
        sentence, groups = self.sentence, self.sentence.groups
        found = set()
        pending = [sentence.head_child[binder]]
        for _ in range(_MAX_SCOPE):
            if not pending:
                break
            node = pending.pop()
            category, children = sentence.label[node], sentence.children[node]
            if category in groups.prepositional_phrase and len(children) == 1:
                found.add("stranded")
            elif category in groups.clause and children and overt_subject(sentence, node) is None:
                if sentence.label[sentence.head_child[node]] in groups.verb_phrase:
                    found.add(f"no subject {self.finiteness(node)} {sentence.parent[node] == binder}")
            elif category in groups.verb_phrase and children:
                valency = self.valency(node)
                if valency != HIGHER:
                    found.add(f"verb {valency}")
            # What a clause with its own operator lacks belongs to that operator.
            if category not in groups.complementiser_phrase or overt_operator(sentence, node) is None:
                pending += children[:MAX_SISTERS]
        return found
