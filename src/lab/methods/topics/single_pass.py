"""Wen (2009): single-pass detection, reconstructed from the thesis's abstract and outline."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import validate_data

from lab.errors import LabError
from lab.methods.tags import OnVectors
from lab.methods.topics.postings import add, empty_postings, meet
from lab.methods.topics.vectors import compact
from lab.text.compiled import compiled


@compiled
def _one_pass(
    offsets: np.ndarray, terms: np.ndarray, weights: np.ndarray, known: int, threshold: float
) -> np.ndarray:
    """The first `known` rows are the sums of earlier topics; the rest are new threads."""
    rows = len(offsets) - 1
    postings = empty_postings(terms, 1)
    labels, squares = np.empty(rows, np.int64), np.zeros(rows)
    dots, room, count = np.zeros(rows), np.empty(rows, np.uint32), 0
    for row in range(rows):
        span = slice(offsets[row], offsets[row + 1])
        best, best_cosine, best_dot = count, threshold, 0.0  # a new topic, unless one is near
        if row >= known:
            for topic in meet(postings, terms[span], weights[span], dots[:count], room):
                if not dots[topic]:
                    continue
                cosine = dots[topic] / np.sqrt(squares[topic])
                if cosine > best_cosine or (cosine == best_cosine and topic < best < count):
                    best, best_cosine, best_dot = topic, cosine, dots[topic]
                dots[topic] = 0
        add(postings, terms[span], weights[span], best)
        squares[best] += 2 * best_dot + (weights[span] ** 2).sum()  # |s + x|² from |s|²
        labels[row], count = best, max(count, best + 1)
    return labels[known:]


def sum_by(labels: np.ndarray, vectors: sparse.csr_array) -> sparse.csr_array:
    """One row a label: the sum of its vectors."""
    # Not a product, whose cost grows with the width: hashed terms have millions of columns.
    rows, shape = labels.repeat(np.diff(vectors.indptr)), (labels.max() + 1, vectors.shape[1])
    return sparse.csr_array((vectors.data, (rows, vectors.indices)), shape)


class SinglePass(OnVectors, ClusterMixin, BaseEstimator):
    """Each thread in turn joins the topic with the nearest centroid if their cosine is above
    `threshold`, and starts a new topic if not. A tie goes to the older topic.

    `labels_` covers the latest batch. `sums_`, shape (topics, terms), is all that is remembered.
    """

    def __init__(self, threshold: float = 0.1) -> None:
        self.threshold = threshold

    def fit(self, X: Any, y: Any = None) -> Self:
        self.__dict__.pop("sums_", None)
        return self.partial_fit(X)

    def partial_fit(self, X: Any, y: Any = None) -> Self:
        if not 0 <= self.threshold <= 1:
            raise LabError(f"threshold must lie between 0 and 1, not {self.threshold}.")
        X = validate_data(
            self, X, accept_sparse="csr", dtype=float, reset=not hasattr(self, "sums_")
        )
        vectors = sparse.csr_array(normalize(X))
        sums = getattr(self, "sums_", vectors[:0])
        both = sparse.vstack([sums, vectors], format="csr")
        rows, known = compact(both), sums.shape[0]
        self.labels_ = _one_pass(rows.indptr, rows.indices, rows.data, known, float(self.threshold))
        self.sums_ = sum_by(np.append(np.arange(known), self.labels_), both)
        return self
