"""The hierarchy of clauses."""


def test_hierarchy_is_innermost_first(annotate):
    doc = annotate(
        "(IP (NP (PN 我)) (VP (VV 知道) (IP (NP (PN 他)) (VP (VV 读) (NP (CP (IP (NP (PN 你)) (VP (VV 写))) (DEC 的)) (NP (NN 诗)))))))"
    )
    clauses = [clause for clause in doc.clauses.innermost_first if clause.arguments]
    assert [(clause.start, clause.end, clause.level) for clause in clauses] == [(4, 6, 0), (2, 8, 1), (0, 8, 2)]
    assert [clause.subclauses for clause in clauses] == [[], clauses[:1], clauses[1:2]]
