"""Standard clustering methods, as baselines for topic detection.

Unlike the detectors, they must be told how many topics there are, or when to stop merging.
"""

import numpy as np
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering, KMeans
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.vectors import ThreadVectors, drop_empty_columns


def k_means(vectors: ThreadVectors, topics: int, seed: int = 0) -> Pipeline:
    """Make a detector that runs k-means, from one start, on the threads' vectors.

    Parameters
    ----------
    vectors
        The step that turns threads into vectors.
    topics
        The number of topics to find.
    seed
        For the choice of the first centroids.

    Returns
    -------
    Pipeline
        Its `fit_predict` takes threads and gives each a topic number.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import ThreadVectors, k_means
    >>> threads = pd.DataFrame({"title": ["小区，水管", "夜市，小吃", "水管，小区"]})
    >>> first, second, third = k_means(ThreadVectors(), topics=2).fit_predict(threads).tolist()
    >>> first == third != second
    True
    """
    clusterer = KMeans(topics, n_init=1, random_state=seed)
    return make_pipeline(vectors, FunctionTransformer(drop_empty_columns), clusterer)


def average_linkage(
    vectors: ThreadVectors, topics: int | None = None, similarity: float = 0.05
) -> Pipeline:
    """Make a detector that keeps merging the two topics whose threads are most alike on average.

    It holds the distance of every pair of threads, so it suits a few thousand threads at most.

    Parameters
    ----------
    vectors
        The step that turns threads into vectors.
    topics
        The number of topics at which to stop.
    similarity
        Without `topics`, merging goes on while the mean cosine of two topics is above this.

    Returns
    -------
    Pipeline
        Its `fit_predict` takes threads and gives each a topic number.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import ThreadVectors, average_linkage
    >>> threads = pd.DataFrame({"title": ["小区，水管", "夜市，小吃", "水管，工人"]})
    >>> first, second, third = average_linkage(ThreadVectors()).fit_predict(threads).tolist()
    >>> first == third != second
    True
    """
    clusterer = AgglomerativeClustering(
        topics,
        metric="precomputed",
        linkage="average",
        distance_threshold=None if topics else 1 - similarity,
    )
    return make_pipeline(vectors, FunctionTransformer(_cosine_distances), clusterer)


def _cosine_distances(unit_vectors: sparse.csr_array) -> np.ndarray:
    """One minus the cosine of each pair of rows, with shape (n_threads, n_threads)."""
    vectors = drop_empty_columns(unit_vectors)
    return 1 - (vectors @ vectors.T).toarray()
