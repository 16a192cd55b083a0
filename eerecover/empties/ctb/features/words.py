"""What the grammar's word classes and the lexicon say of a word. Words are given by their positions."""

from eerecover.empties.ctb.candidates import MAX_TO_COMPLEMENT
from eerecover.syntax.sentence import Sentence

BRIEF = 5  # a valency cut to this many letters loses its grade: "wants 3" becomes "wants"
_NO_CLASS = ("-",)


def word_classes(sentence: Sentence, position: int | None) -> tuple[str, ...]:
    """Return the names of the grammar's lists that have the word."""
    if position is None:
        return ("none",)
    return sentence.grammar.classes.get(sentence.words[position], _NO_CLASS)


def word_features(sentence: Sentence, name: str, position: int) -> list[str]:
    """Return the word, its tag, its last character and its cluster, as features that start with ``name``."""
    word = sentence.words[position]
    return [
        f"{name}={word}",
        f"{name} tag={sentence.tags[position]}",
        f"{name} end={word[-1:]}",
        f"{name} cluster={sentence.lexicon.cluster.get(word)}",
    ]


def verb_valency(sentence: Sentence, verb: int) -> str:
    """Return the category of the verb's complement or, if it has none, how much it wants an object.

    >>> verb_valency(example("(VP (VV 磨) (NP (NN 刀)))"), 0)
    'NP'
    """
    label, groups = sentence.label, sentence.groups
    node = sentence.leaves[verb]
    if label[sentence.parent[node]] in groups.verb:  # a compound verb
        node = sentence.parent[node]
    if label[node] in groups.objectless:
        return label[node]
    for sister in sentence.after(node, MAX_TO_COMPLEMENT):
        if label[sister] in groups.complement:
            return label[sister]
    if "intransitive" in word_classes(sentence, verb):
        return "intransitive"
    return f"wants {sentence.lexicon.transitivity.get(sentence.words[verb])}"


def noun_verb_fit(sentence: Sentence, noun: int, verb: int) -> list[str]:
    """Return two values that tell whether the noun is more likely to do the verb or to undergo it."""
    lexicon = sentence.lexicon
    noun_word, verb_word = sentence.words[noun], sentence.words[verb]
    tag = sentence.tags[noun]
    agency = tag if tag in sentence.groups.personal else lexicon.agency.get(noun_word)
    is_usual_object = f" {noun_word} " in lexicon.objects.get(verb_word, "")
    return [f"{agency} {lexicon.personal.get(verb_word)}", f"{agency} {is_usual_object}"]
