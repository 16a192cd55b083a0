"""What an empty element could be co-indexed with, and the features by which a ranker chooses."""

from collections.abc import Iterable, Iterator
from itertools import islice

from eerecover.doc import Prediction
from eerecover.empties.learnt.features.facts import STEM
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import NEAR_SISTERS, Sentence
from eerecover.trees.labels import parse_label

_MAX_CLIMB = 14  # phrases above an element that are searched
_MAX_CHOICES = 40  # for one element
_MAX_EMPTY_CHOICES = 4  # under one phrase


class AntecedentChoices:
    """What each element of a sentence could be co-indexed with, with the features that a ranker weighs."""

    def __init__(self, sentence: Sentence, elements: Iterable[Prediction]) -> None:
        self._sentence = sentence
        self._under: dict[int, list[Prediction]] = {}  # by parent
        for element in elements:
            # A leaf alone has no label to index. One that came with the input may win, and then no link is made.
            if element.subtree.children or element.is_given:
                self._under.setdefault(element.candidate.parent, []).append(element)

    def __call__(self, element: Prediction) -> Iterator[tuple[Prediction | int | None, list[str]]]:
        """Yield None, for no antecedent, and then each node or element that could be one, all with their features.

        >>> sentence = example("(S (NP (NNS nets)) (VP (VBD were) (VP (VBN mended))))", english)
        >>> trace = element("*", place(sentence, "object", "VP", "mended", position=1))
        >>> for choice, features in AntecedentChoices(sentence, [])(trace):
        ...     print(words_of(sentence, choice), "|", features[0])
        None | none=* object
        nets | what=* object left S True NP 0
        """
        sentence, parent = self._sentence, element.candidate.parent
        above = sentence.parent[parent]
        own = f"{element.type} {element.candidate.role}"
        own_category = parse_label(element.label).category
        place = f"{own} {sentence.names[parent]} {sentence.label[above]} {sentence.shape(sentence.before(parent, 1))}"
        governor = f"{own} {sentence.head_word(above).lower()[:STEM]}"
        yield None, [f"none={own}", f"none,place={place}", f"none,governor={governor}"]
        seen: dict[str, int] = {}
        for choice, side, path in islice(self._around(element), _MAX_CHOICES):
            if isinstance(choice, int):
                category = sentence.label[choice]
                name = sentence.names[choice]
                word = sentence.head_word(choice)
                is_subject = overt_subject(sentence, sentence.parent[choice]) == choice
            else:
                category = parse_label(choice.label).category
                name = choice.label
                word = choice.type
                is_subject = choice.candidate.role == "subject"
            relation = f"{side} {is_subject}"
            what = f"{relation} {category}"
            rank = seen.get(what, 0)  # how many like it are nearer
            seen[what] = rank + 1
            features = [
                # What the choice is, and where it stands as seen from the element.
                f"what={own} {what} {min(rank, 2)}",
                f"name={own} {relation} {name}",
                f"alike={own} {relation} {category == own_category} {min(rank, 2)}",
                f"path={own} {what} {path}",
                f"word={own} {relation} {word.lower()}",
                # The same with the element's surroundings, which tell subject control from object control.
                f"place={place} {what} {min(rank, 1)}",
                f"governor={governor} {what} {min(rank, 1)}",
            ]
            yield choice, features

    def _around(self, element: Prediction) -> Iterator[tuple[Prediction | int, str, str]]:
        """Yield the choices from the element outwards, each with its side and the path up to it.

        They are the sisters of the site and of each phrase around it, the complements of later verbs, and a clause that
        the element's parenthetical interrupts.

        >>> sentence = example("(VP (VP (VB wash)) (CC and) (VP (VB dry) (NP (NNS cups))))", english)
        >>> shared = element("*RNR*", place(sentence, "object", "VP", "wash", position=1))
        >>> [(words_of(sentence, node), side) for node, side, _ in AntecedentChoices(sentence, [])._around(shared)]
        [('dry cups', 'right VP'), ('cups', 'later')]
        """
        sentence, groups, children = self._sentence, self._sentence.groups, self._sentence.children
        node, position = element.candidate.parent, element.candidate.position
        left = children[node][max(position - NEAR_SISTERS, 0) : position]
        right = children[node][position : position + NEAR_SISTERS]
        labels = [sentence.label[node]]
        for _ in range(_MAX_CLIMB):
            path = " ".join(labels)
            category = sentence.label[node]
            for sister in reversed(left):
                if children[sister]:
                    yield sister, f"left {category}", path
            for other in self._under.get(node, [])[:_MAX_EMPTY_CHOICES]:
                if other is not element:
                    yield other, f"left {category}", path
            for sister in right:
                if not children[sister]:
                    continue
                yield sister, f"right {category}", path
                if sentence.label[sister] in groups.verb_phrase:
                    verb = sentence.leaves[sentence.head[sister]]
                    for complement in reversed(sentence.after(verb)):
                        if children[complement]:
                            yield complement, "later", path
            if node == sentence.root:
                return
            if category in groups.clause and not groups.parenthetical.isdisjoint(labels[:-1]):
                yield node, "around", path
            left, right = sentence.before(node), sentence.after(node)
            node = sentence.parent[node]
            if sentence.label[node] != labels[-1]:
                labels.append(sentence.label[node])
