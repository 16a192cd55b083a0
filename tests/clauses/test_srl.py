"""Predicates and their arguments."""

from eerecover.clauses.srl import argument_candidates, find_predicates, is_argument


def texts(sentence, nodes):
    return ["".join(sentence.words[sentence.start[node] : sentence.end[node]]) for node in nodes]


def test_semantic_roles(lay_out, annotate):
    tree = "(IP (NP-TMP (NT 明天)) (NP-SBJ (PN 他)) (VP (ADVP (AD 也)) (VP (VV 会) (VP (VV 修) (NP-OBJ (NN 钟))))))"
    gold, bare = lay_out(tree), annotate(tree.replace("-TMP", "").replace("-SBJ", "").replace("-OBJ", ""))
    (predicate,) = find_predicates(gold)
    candidates = sorted(node for node, _ in argument_candidates(gold, predicate))
    assert texts(gold, [predicate, *candidates]) == ["修", "明天", "他", "钟"]
    assert [is_argument(gold, node) for node in candidates] == [False, True, True]
    assert texts(bare.sentence, sorted(bare.clauses.arguments)) == ["他", "钟"]
