"""Single-pass topic detection, reconstructed from the abstract and outline of Wen (2009).

A topic is kept as the sum of its threads' unit vectors. The sum points the same way as the
centroid, so it has the same cosine with any thread.
"""

from typing import Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import validate_data

from lab.errors import LabError
from lab.methods.tags import Matrix, OnVectors
from lab.methods.topics.postings import add_to_topic, dot_with_topics, empty_postings
from lab.methods.topics.vectors import drop_empty_columns, sum_by_label
from lab.text.compiled import compiled


class SinglePass(OnVectors, ClusterMixin, BaseEstimator):
    """Cluster vectors in one pass: each in turn joins the nearest topic, or starts a new one.

    The nearest topic is the one whose centroid has the highest cosine with the vector. A tie goes
    to the older topic.

    Parameters
    ----------
    threshold
        A thread joins the nearest topic only if their cosine is above this. From 0 to 1.

    Attributes
    ----------
    labels_
        The topic of each thread of the latest batch. Topics are numbered from 0 as they start.
    sums_
        The sum of each topic's unit vectors, with shape (n_topics, n_terms). Nothing else is
        remembered of earlier batches.

    Examples
    --------
    >>> from lab.methods.topics import SinglePass
    >>> model = SinglePass(threshold=0.5)
    >>> model.fit_predict([[1, 0, 0], [1, 1, 0], [0, 0, 1]]).tolist()
    [0, 0, 1]

    A later batch joins the topics that there are.

    >>> model.partial_fit([[0, 1, 3]]).labels_.tolist()
    [1]
    """

    def __init__(self, threshold: float = 0.1) -> None:
        self.threshold = threshold

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Forget any earlier topics, and cluster vectors of shape (n_threads, n_terms)."""
        if hasattr(self, "sums_"):
            del self.sums_
        return self.partial_fit(X)

    def partial_fit(self, X: Matrix, y: object = None) -> Self:
        """Cluster a further batch of vectors, which may join the topics of earlier batches."""
        if not 0 <= self.threshold <= 1:
            raise LabError(f"threshold must lie between 0 and 1, not {self.threshold}.")
        is_first_batch = not hasattr(self, "sums_")
        X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=is_first_batch)
        vectors = sparse.csr_array(normalize(X))

        old_sums = vectors[:0] if is_first_batch else self.sums_
        n_old_topics = old_sums.shape[0]
        sums_and_vectors = sparse.vstack([old_sums, vectors], format="csr")
        rows = drop_empty_columns(sums_and_vectors)
        self.labels_ = _assign_topics(
            rows.indptr, rows.indices, rows.data, n_old_topics, float(self.threshold)
        )

        row_topics = np.append(np.arange(n_old_topics), self.labels_)
        self.sums_: sparse.csr_array = sum_by_label(row_topics, sums_and_vectors)
        return self


@compiled
def _assign_topics(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, n_old_topics: int, threshold: float
) -> np.ndarray:
    """Give each new thread its topic, in one pass over the rows of a CSR matrix.

    The first `n_old_topics` rows are the sums of earlier topics, and each becomes a topic again.
    The rest are the new threads' unit vectors.
    """
    n_rows = len(indptr) - 1
    postings = empty_postings(indices)
    labels = np.empty(n_rows, np.int64)
    # These are indexed by topic. There cannot be more topics than rows.
    squared_norms = np.zeros(n_rows)
    dots = np.zeros(n_rows)
    buffer = np.empty(n_rows, np.uint32)
    n_topics = 0

    for row in range(n_rows):
        terms = indices[indptr[row] : indptr[row + 1]]
        weights = data[indptr[row] : indptr[row + 1]]

        best_topic = n_topics  # a new topic, unless an old one is near
        best_cosine = threshold
        best_dot = 0.0
        if row >= n_old_topics:
            for topic in dot_with_topics(postings, terms, weights, dots[:n_topics], buffer):
                if dots[topic] == 0:
                    continue
                cosine = dots[topic] / np.sqrt(squared_norms[topic])
                # The older topic wins a tie with another topic, but not one with the threshold.
                wins_tie = cosine == best_cosine and topic < best_topic < n_topics
                if cosine > best_cosine or wins_tie:
                    best_topic = topic
                    best_cosine = cosine
                    best_dot = dots[topic]
                dots[topic] = 0

        add_to_topic(postings, terms, weights, best_topic)
        # |s + x|² = |s|² + 2 s·x + |x|²
        squared_norms[best_topic] += 2 * best_dot + (weights**2).sum()
        labels[row] = best_topic
        n_topics = max(n_topics, best_topic + 1)
    return labels[n_old_topics:]
