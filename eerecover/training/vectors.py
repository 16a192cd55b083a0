"""word2vec vectors from unlabelled text (Zhang et al. 4.1), and clusters of them. Needs the ``rebuild`` extra."""

import zlib
from collections.abc import Iterable

import numpy as np
import rjieba
from gensim.models import Word2Vec
from sklearn.cluster import KMeans

from eerecover.pronouns.nrm import WordVectors

DIMENSIONS = 64
WORDS = 40_000
CLUSTERS = 300


def train_vectors(sentences: Iterable[str], seed: int) -> WordVectors:
    """Segment with jieba and train skip-gram vectors of unit length. One thread, so that the result repeats."""
    shared: dict[str, str] = {}  # one string for each word keeps the corpus small in memory
    corpus = [[shared.setdefault(word, word) for word in rjieba.cut(text) if word.strip()] for text in sentences]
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
    matrix = model.wv.vectors - model.wv.vectors.mean(axis=0)
    matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
    # Rounded as the model file rounds them.
    rounded = np.vstack([np.zeros(DIMENSIONS), matrix]).astype(np.float16).astype(np.float32)
    return WordVectors(list(model.wv.index_to_key), rounded)


def cluster_words(vectors: WordVectors, seed: int) -> dict[str, str]:
    """Each word's k-means cluster."""
    clusters = KMeans(min(CLUSTERS, len(vectors.words)), n_init=1, random_state=seed).fit_predict(vectors.matrix[1:])
    return {word: str(cluster) for word, cluster in zip(vectors.words, clusters, strict=True)}
