"""Parses made worse on purpose: brackets and tags disturbed as a poor parser might."""

from eerecover.trees.node import Node

PHRASES = ["IP", "IP", "VP", "VP", "CP", "NP", "PP", "ADVP", "FRAG"]
TAGS = ["VV", "VV", "NN", "AD", "P", "BA", "LB", "SB", "DEC", "DER", "PU", "PN", "VA", "CC"]


def disturb(node, chance, rate=0.06, phrases=PHRASES, tags=TAGS):
    """Return the tree with about ``rate`` of its nodes relabelled, dissolved or regrouped. The words stay."""
    if node.word is not None:
        return node._replace(label=chance.choice(tags)) if chance.random() < rate else node
    children = []
    for child in node.children:
        child = disturb(child, chance, rate, phrases, tags)
        if child.children and chance.random() < rate:
            children += child.children
        elif child.children and chance.random() < rate:
            children.append(child._replace(label=chance.choice(phrases)))
        else:
            children.append(child)
    if children and chance.random() < rate:
        start = chance.randrange(len(children))
        end = chance.randint(start + 1, len(children))
        children[start:end] = [Node(chance.choice(phrases), tuple(children[start:end]))]
    return Node(node.label, tuple(children))
