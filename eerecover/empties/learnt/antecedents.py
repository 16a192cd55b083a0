"""What an empty element could be co-indexed with, and the features by which a ranker chooses."""

from collections.abc import Iterable, Iterator
from itertools import islice

from eerecover.doc import Prediction
from eerecover.syntax.constructions import overt_subject
from eerecover.syntax.sentence import Sentence
from eerecover.trees.labels import parse_label

_MAX_CLIMB, _MAX_CHOICES = 14, 40


class AntecedentChoices:
    """What each element of a sentence could be co-indexed with, with the features that a ranker weighs."""

    def __init__(self, sentence: Sentence, elements: Iterable[Prediction]) -> None:
        self._sentence = sentence
        self._under: dict[int, list[Prediction]] = {}
        for element in elements:
            # A leaf alone has no label to index. One that came with the input may win, and then no link is made.
            if element.subtree.children or element.is_given:
                self._under.setdefault(element.candidate.parent, []).append(element)

    def __call__(self, element: Prediction) -> Iterator[tuple[Prediction | int | None, list[str]]]:
        sentence, parent = self._sentence, element.candidate.parent
        above, own = sentence.parent[parent], f"{element.type} {element.candidate.role}"
        place = f"{own} {sentence.names[parent]} {sentence.label[above]} {sentence.shape(sentence.before(parent, 1))}"
        governor = f"{own} {sentence.head_word(above).lower()[:4]}"
        yield None, [f"none={own}", f"none,place={place}", f"none,governor={governor}"]
        seen: dict[str, int] = {}
        for choice, relation, path in islice(self._around(element), _MAX_CHOICES):
            if isinstance(choice, int):
                category, name, word = sentence.label[choice], sentence.names[choice], sentence.head_word(choice)
                relation += f" {overt_subject(sentence, sentence.parent[choice]) == choice}"
            else:
                category, name, word = parse_label(choice.label).category, choice.label, choice.type
                relation += f" {choice.candidate.role == 'subject'}"
            what = f"{relation} {category}"
            rank = seen[what] = seen.get(what, -1) + 1
            alike = category == parse_label(element.label).category
            yield (
                choice,
                [
                    f"what={own} {what} {min(rank, 2)}",
                    f"name={own} {relation} {name}",
                    f"alike={own} {relation} {alike} {min(rank, 2)}",
                    f"path={own} {what} {path}",
                    f"word={own} {relation} {word.lower()}",
                    f"place={place} {what} {min(rank, 1)}",
                    f"governor={governor} {what} {min(rank, 1)}",
                ],
            )

    def _around(self, element: Prediction) -> Iterator[tuple[Prediction | int, str, str]]:
        """Outwards: the sisters of the site and of each phrase around it, that phrase, and what follows later verbs."""
        sentence, groups = self._sentence, self._sentence.groups
        _, node, position, *_ = element.candidate
        children, path = sentence.children[node], [sentence.label[node]]
        left, right = children[max(position - 6, 0) : position], children[position : position + 6]
        for _ in range(_MAX_CLIMB):
            route, host = " ".join(path), sentence.label[node]
            yield from ((sister, f"left {host}", route) for sister in left[::-1] if sentence.children[sister])
            yield from ((e, f"left {host}", route) for e in self._under.get(node, [])[:4] if e is not element)
            for sister in filter(sentence.children.__getitem__, right):
                yield sister, f"right {host}", route
                if sentence.label[sister] in groups.verb_phrase:
                    later = sentence.after(sentence.leaves[sentence.head[sister]])
                    yield from ((inner, "later", route) for inner in later[::-1] if sentence.children[inner])
            if node == sentence.root:
                return
            if groups.parenthetical.intersection(path[:-1]) and host in groups.clause:
                yield node, "around", route
            left, right, node = sentence.before(node), sentence.after(node), sentence.parent[node]
            if sentence.label[node] != path[-1]:
                path.append(sentence.label[node])
