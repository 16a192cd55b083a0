"""A made-up English treebank: a few constructions, with words drawn at random."""

import random

WORDS = {
    "thing": ["kettle", "ladder", "parcel", "violin", "lantern", "basket", "map"],
    "who": ["she", "he", "they", "we", "you"],
    "did": ["mended", "painted", "carried", "lost", "borrowed", "sold"],
    "do": ["mend", "paint", "carry", "borrow", "sell"],
    "tried": ["tried", "wanted", "hoped"],
}
PATTERNS = [
    "( (S (NP-SBJ (PRP {who})) (VP (VBD {did}) (NP (DT the) (NN {thing}))) (. .)))",
    "( (S (NP-SBJ-1 (DT The) (NN {thing})) (VP (VBD was) (VP (VBN {did}) (NP (-NONE- *-1)))) (. .)))",
    "( (S (NP-SBJ-1 (PRP {who})) (VP (VBD {tried}) (S (NP-SBJ (-NONE- *PRO*-1)) (VP (TO to) (VP (VB {do}) (NP (DT a) (NN {thing})))))) (. .)))",
    "( (S (NP-SBJ (PRP I)) (VP (VBD said) (SBAR (-NONE- 0) (S (NP-SBJ (PRP {who})) (VP (VBD {did}) (NP (PRP it)))))) (. .)))",
    "( (S (NP-SBJ (PRP I)) (VP (VBD saw) (NP (NP (DT the) (NN {thing})) (SBAR (WHNP-1 (-NONE- 0)) (S (NP-SBJ (PRP {who})) (VP (VBD {did}) (NP (-NONE- *T*-1))))))) (. .)))",
    "( (SBARQ (WHNP-1 (WP What)) (SQ (VBD did) (NP-SBJ (PRP {who})) (VP (VB {do}) (NP (-NONE- *T*-1)))) (. ?)))",
    "( (S (NP-SBJ (NP (PRP It)) (SBAR (-NONE- *EXP*-1))) (VP (VBZ is) (ADJP-PRD (JJ odd)) (SBAR-1 (IN that) (S (NP-SBJ (PRP {who})) (VP (VBD {did}) (NP (PRP it)))))) (. .)))",
    "( (S (NP-SBJ (DT The) (NN {thing})) (VP (VBZ costs) (NP ($ $) (CD 9) (-NONE- *U*))) (. .)))",
    "( (S (S-TPC-1 (NP-SBJ (PRP {who})) (VP (VBD {did}) (NP (PRP it)))) (, ,) (NP-SBJ (PRP I)) (VP (VBD said) (SBAR (-NONE- 0) (S (-NONE- *T*-1)))) (. .)))",
    "( (CODE (SYM <turn>)))",
]


def english_trees(rounds, seed):
    chance = random.Random(seed)
    return "".join(
        pattern.format(**{slot: chance.choice(words) for slot, words in WORDS.items()}) + "\n"
        for pattern in PATTERNS * rounds
    )
