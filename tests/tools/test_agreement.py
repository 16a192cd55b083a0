"""Agreement between two labellings."""

from agreement import measure_agreement

from eerecover.evaluation.scores import METRICS, Counts
from eerecover.io.reader import read_tree


def test_agreement_counts_characters_across_segmentations():
    first = "(IP (NP-1 (NN 旧书)) (VP (SB 被) (VP (VV 卖) (NP (-NONE- *-1)))))"
    counts = measure_agreement([(read_tree(first), read_tree(first.replace("(NN 旧书)", "(JJ 旧) (NN 书)")))])
    assert counts["words"] == counts["tags"] == Counts(3, 4, 2)
    assert counts["brackets"] == Counts(4, 4, 4)
    assert [counts[name] for name in METRICS] == [Counts(1, 1, 1)] * 4
