"""Standard clusterings. Both must be told how many topics there are."""

from typing import Any

import numpy as np
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.vectors import ThreadVectors, compact


def _distances(vectors: Any) -> np.ndarray:
    return 1 - (vectors @ vectors.T).toarray()


def k_means(vectors: ThreadVectors, topics: int, seed: int = 0) -> Pipeline:
    means = KMeans(topics, n_init=1, random_state=seed)
    return make_pipeline(vectors, FunctionTransformer(compact), means)


def average_linkage(vectors: ThreadVectors, topics: int) -> Pipeline:
    """Holds every pair's distance, so it suits a few thousand threads at most."""
    linkage = AgglomerativeClustering(topics, metric="precomputed", linkage="average")
    return make_pipeline(vectors, FunctionTransformer(_distances), linkage)
