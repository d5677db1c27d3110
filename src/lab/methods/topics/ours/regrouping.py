"""Our clustering step, which repeats the single pass until hardly anything moves.

It seeks the topics that maximise

    the sum, over the pairs of threads in one topic, of (their cosine - the threshold),
    less a cost for each thread after a topic's first.

That is correlation clustering, searched as in the Louvain method (Blondel et al., 2008): first
single threads move between topics, and then whole topics do. What a thread gains by joining a
topic takes one dot product with the sum of the topic's vectors, so no pair is visited.
"""

from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import validate_data

from lab.methods.tags import Matrix, OnVectors
from lab.methods.topics.ours.threshold import estimate_threshold
from lab.methods.topics.postings import add_to_topic, dot_with_topics, empty_postings
from lab.methods.topics.vectors import distinct_rows, drop_empty_columns, sum_by_label
from lab.text.compiled import compiled

# Joining a topic must gain more than this, so that one stray shared term does not make a topic.
# A large topic hardly feels it.
JOIN_COST = 0.035
MAX_PASSES = 8  # over the threads, or over the topics of one level
SETTLED_SHARE = 0.002  # the passes end once no more than this share of the rows has moved
NO_TOPIC = -1


class Regrouping(OnVectors, ClusterMixin, BaseEstimator):
    """Cluster vectors into topics, at a threshold that is read from the vectors themselves.

    Parameters
    ----------
    granularity
        Multiplies the threshold. Above 1, it gives more and smaller topics.
    anchored
        Whether to keep the threshold near the usual one for the vectors of `topic_detector`. Use
        it only with those vectors.

    Attributes
    ----------
    labels_
        Each thread's topic. Topics are numbered from 0, in the order of their first threads.
    threshold_
        The threshold that was used.

    Examples
    --------
    >>> from lab.methods.topics import Regrouping
    >>> vectors = [[2, 1, 0, 0], [0, 0, 2, 1], [1, 2, 0, 0], [0, 0, 1, 2]]
    >>> Regrouping().fit_predict(vectors).tolist()
    [0, 1, 0, 1]
    >>> Regrouping(granularity=4).fit_predict(vectors).tolist()
    [0, 1, 2, 3]
    """

    def __init__(self, granularity: float = 1.0, anchored: bool = False) -> None:
        self.granularity = granularity
        self.anchored = anchored

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Cluster vectors of shape (n_threads, n_terms)."""
        X = validate_data(self, X, accept_sparse="csr", dtype=float)
        # Copies would gain from any stray term many times over, and so outweigh JOIN_COST.
        vectors, copy_of = distinct_rows(drop_empty_columns(normalize(X)))
        self.threshold_ = self.granularity * estimate_threshold(vectors, self.anchored)
        self.labels_ = _regroup(vectors, self.threshold_)[copy_of]
        return self


def _regroup(vectors: sparse.csr_array, threshold: float) -> np.ndarray:
    """Give each vector a topic. Each begins as its own, and each level groups those of the last."""
    labels = np.arange(vectors.shape[0])
    sums = vectors  # shape (n_topics, n_terms)
    while True:
        sizes = np.bincount(labels).astype(float)
        groups = _group_rows(sums.indptr, sums.indices, sums.data, sizes, threshold)
        groups, distinct_groups = pd.factorize(groups)
        if len(distinct_groups) == len(sizes):  # no two topics merged
            return labels
        labels = groups[labels]
        sums = drop_empty_columns(sum_by_label(groups, sums))


@compiled
def _group_rows(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, sizes: np.ndarray, threshold: float
) -> np.ndarray:
    """Give each row of a CSR matrix a topic, by moving each in turn to where it gains most.

    A row is the sum of the unit vectors of `sizes[row]` threads, which move together.
    """
    n_rows = len(sizes)
    postings = empty_postings(indices)
    labels = np.full(n_rows, NO_TOPIC)
    # These are indexed by topic. There cannot be more topics than rows.
    topic_sizes = np.zeros(n_rows)
    dots = np.zeros(n_rows)
    buffer = np.empty(n_rows, np.uint32)
    empty_topics = list(range(n_rows - 1, -1, -1))  # a stack, with topic 0 on top
    n_topics = 0  # one more than the highest number that any topic has had

    for _ in range(MAX_PASSES):
        n_moved = 0
        for row in range(n_rows):
            terms = indices[indptr[row] : indptr[row + 1]]
            weights = data[indptr[row] : indptr[row + 1]]
            candidates = dot_with_topics(postings, terms, weights, dots[:n_topics], buffer)

            # The row is judged as if it had left its topic. Most rows go back to the same one,
            # so the index is changed only after a move.
            old_topic = labels[row]
            if old_topic != NO_TOPIC:
                dots[old_topic] -= (weights * weights).sum()
                topic_sizes[old_topic] -= sizes[row]
                if topic_sizes[old_topic] == 0:
                    empty_topics.append(old_topic)

            cost_per_member = threshold * sizes[row]
            new_topic = NO_TOPIC
            best_gain = JOIN_COST
            for topic in candidates:
                gain = dots[topic] - cost_per_member * topic_sizes[topic]
                if gain > best_gain and topic_sizes[topic] > 0:
                    new_topic = topic
                    best_gain = gain
                dots[topic] = 0
            if new_topic == NO_TOPIC:
                new_topic = empty_topics.pop()

            labels[row] = new_topic
            topic_sizes[new_topic] += sizes[row]
            if new_topic != old_topic:
                if old_topic != NO_TOPIC:
                    add_to_topic(postings, terms, -weights, old_topic)
                add_to_topic(postings, terms, weights, new_topic)
                n_topics = max(n_topics, new_topic + 1)
                n_moved += 1
        if n_moved <= SETTLED_SHARE * n_rows:
            break
    return labels
