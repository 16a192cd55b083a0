"""word2vec vectors from unlabelled text (Zhang et al. 4.1), and clusters of them. Needs the ``train`` extra."""

import zlib
from collections.abc import Sequence

from gensim.models import Word2Vec
from sklearn.cluster import KMeans

from eerecover.pronouns.vectors import WordVectors
from eerecover.training.vector_files import unit_vectors

DIMENSIONS = 64
WORDS = 40_000
CLUSTERS = 300


def train_vectors(corpus: Sequence[list[str]], seed: int) -> WordVectors:
    """Train skip-gram vectors of unit length. One thread, so that the result repeats."""
    model = Word2Vec(
        corpus,
        vector_size=DIMENSIONS,
        sg=1,
        window=3,
        min_count=3,
        max_final_vocab=WORDS,
        workers=1,
        seed=seed,
        hashfxn=lambda word: zlib.crc32(word.encode()),
    )
    return unit_vectors(model.wv)


def cluster_words(vectors: WordVectors, seed: int) -> dict[str, str]:
    """Return each word's k-means cluster."""
    clusters = KMeans(min(CLUSTERS, len(vectors.words)), n_init=1, random_state=seed).fit_predict(vectors.matrix[1:])
    return {word: str(cluster) for word, cluster in zip(vectors.words, clusters, strict=True)}
