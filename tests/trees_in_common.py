"""A tree with three empty elements, and as a parser would give it."""

GOLD = "(ROOT (IP (NP-SBJ (-NONE- *pro*:我)) (VP (VV 喝) (NP-OBJ (CP (WHNP-1 (-NONE- *OP*)) (CP (IP (NP-SBJ (PN 他)) (VP (VV 泡) (NP-OBJ (-NONE- *T*-1)))) (DEC 的))) (NP (NN 茶))))))\n"
BARE = "(ROOT (IP (VP (VV 喝) (NP (CP (IP (NP (PN 他)) (VP (VV 泡))) (DEC 的)) (NP (NN 茶))))))\n"
