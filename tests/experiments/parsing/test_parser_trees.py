"""Trees on their way to a parser and back."""

import pytest
from english_trees import english_trees
from stanza.models.constituency.tree_reader import read_treebank
from trees_in_common import GOLD

from eerecover.experiments.parsing import stanza_parser
from eerecover.experiments.parsing.exchange import write_trees
from eerecover.experiments.parsing.pieces import cut_tokens, cut_tree, join_trees
from eerecover.experiments.parsing.stanza_parser import StanzaParser, write_vectors
from eerecover.experiments.parsing.tokens import with_tokens, without_tokens
from eerecover.io.reader import read_tree
from eerecover.training.instances import read_answers
from eerecover.trees.empties import strip
from eerecover.trees.inventory import list_empties
from eerecover.trees.node import FAILED_PARSE, overt_words, tokens_of

ENGLISH = [read_tree(line) for line in english_trees(1, seed=0).splitlines()]


@pytest.mark.parametrize("typed", [False, True])
def test_stanzas_own_reader_keeps_every_token(dev, tmp_path, typed):
    gold = [*(tree for document in dev for tree in document.gold), *ENGLISH]
    write_trees(tmp_path / "train.mrg", [with_tokens(tree, typed) for tree in gold])
    read = read_treebank(str(tmp_path / "train.mrg"))
    assert [len(tree) for tree in read] == [len(overt_words(tree)) + len(list_empties(tree)) for tree in gold]
    names = {leaf.label for tree in read for leaf in tree.yield_preterminals() if leaf.label.startswith("EE")}
    assert len(names) == (len({e.leaf.type for tree in gold for e in list_empties(tree)}) if typed else 1)


def test_removing_the_tokens_gives_the_stripped_tree(dev):
    for gold in (tree for document in dev for tree in document.gold):
        tree = with_tokens(gold, typed=True)
        assert without_tokens(tree, tokens_of(tree)) == with_tokens(strip(gold))


def test_pieces_join_up_again(dev, grammar, model):
    outcomes = []
    for gold in (tree for document in dev for tree in document.gold):
        tree, ends = with_tokens(strip(gold)), read_answers(gold, grammar, model.lexicon).sentence_ends
        pieces = cut_tree(tree, ends, grammar)
        assert tokens_of(join_trees(pieces, grammar)) == tokens_of(tree)
        if len(pieces) > 1:
            assert [tokens_of(piece) for piece in pieces] == cut_tokens(tokens_of(tree), ends)
            outcomes.append(join_trees(pieces, grammar) == tree)
    assert sum(outcomes) > 0.85 * len(outcomes) > 20
    assert join_trees([tree, FAILED_PARSE], grammar) == FAILED_PARSE


def test_the_parser_is_given_the_tokens_and_resumes_where_it_stopped(tmp_path, monkeypatch):
    tree, vectors = with_tokens(read_tree(GOLD), typed=True), tmp_path / "vectors.pt"
    write_vectors(None, vectors)
    monkeypatch.setattr(stanza_parser, "_SAVED_EVERY", 10)
    taken = []

    def interrupted(steps, _):
        for step in steps:
            taken.append(step)
            if taken == list(range(15)):
                raise KeyboardInterrupt
            yield step

    whole = StanzaParser([tree], vectors, tmp_path / "whole.pt", 0, 20)
    assert {"EEpro", "EEOP", "EET"} <= set(whole.model.tags)
    assert tokens_of(*whole.parse([tokens_of(tree)])) == tokens_of(tree)
    with pytest.raises(KeyboardInterrupt):
        StanzaParser([tree], vectors, tmp_path / "broken.pt", 0, 20, interrupted)
    resumed = StanzaParser([tree], vectors, tmp_path / "broken.pt", 0, 20, interrupted)
    assert taken[15:] == list(range(10, 20))
    assert all(a.equal(b) for a, b in zip(whole.model.parameters(), resumed.model.parameters(), strict=True))
