"""Standard clusterings. They must be told how many topics there are, or a similarity."""

from typing import Any

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.vectors import ThreadVectors, compact


def _distances(vectors: Any) -> np.ndarray:
    narrow = compact(vectors)
    return 1 - (narrow @ narrow.T).toarray()


def k_means(vectors: ThreadVectors, topics: int, seed: int = 0) -> Pipeline:
    means = KMeans(topics, n_init=1, random_state=seed)
    return make_pipeline(vectors, FunctionTransformer(compact), means)


def average_linkage(
    vectors: ThreadVectors, topics: int | None = None, similarity: float = 0.05
) -> Pipeline:
    """Without `topics`, merges while the mean cosine is above `similarity`.

    Holds every pair's distance, so it suits a few thousand threads at most.
    """
    linkage = AgglomerativeClustering(
        topics,
        metric="precomputed",
        linkage="average",
        distance_threshold=None if topics else 1 - similarity,
    )
    return make_pipeline(vectors, FunctionTransformer(_distances), linkage)
