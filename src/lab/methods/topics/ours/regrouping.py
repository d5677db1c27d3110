"""Our detector: repeat the pass until nothing moves, at a threshold that the data sets.

It seeks the topics that maximise the sum, over pairs of threads in one topic, of their cosine less
the threshold, less a fee for each thread after a topic's first. That is correlation clustering,
searched as in the Louvain method (Blondel et al., 2008). A topic's pull on a thread is one dot
product with the topic's sum, so no pair is visited.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import validate_data

from lab.methods.tags import OnVectors
from lab.methods.topics.ours.threshold import own_threshold
from lab.methods.topics.postings import add, empty_postings, meet
from lab.methods.topics.single_pass import sum_by
from lab.methods.topics.vectors import compact
from lab.text.compiled import compiled

FEE = 0.035  # one stray shared term must not make a topic. A large topic hardly feels it
MAX_PASSES = 8
SETTLED = 0.002  # the share of threads that may still move in the last pass


@compiled
def _regroup(
    offsets: np.ndarray, terms: np.ndarray, weights: np.ndarray, sizes: np.ndarray, threshold: float
) -> np.ndarray:
    """Each row is the sum of `sizes[row]` threads. Move each to where it gains most."""
    rows = len(sizes)
    postings = empty_postings(terms, 1)
    labels, members = np.full(rows, -1), np.zeros(rows)
    dots, room = np.zeros(rows), np.empty(rows, np.uint32)
    unused, used = list(range(rows - 1, -1, -1)), 0
    for _ in range(MAX_PASSES):
        moved = 0
        for row in range(rows):
            span, old = slice(offsets[row], offsets[row + 1]), labels[row]
            own, values, price = terms[span], weights[span], threshold * sizes[row]
            met = meet(postings, own, values, dots[:used], room)
            if old >= 0:  # judged as if it had left, though most rows stay in the index
                dots[old] -= (values * values).sum()
                members[old] -= sizes[row]
                if members[old] == 0:
                    unused.append(old)
            best, best_gain = -1, FEE
            for topic in met:
                gain = dots[topic] - price * members[topic]
                if gain > best_gain and members[topic] > 0:
                    best, best_gain = topic, gain
                dots[topic] = 0
            new = labels[row] = best if best >= 0 else unused.pop()
            members[new] += sizes[row]
            if new != old:
                if old >= 0:
                    add(postings, own, -values, old)
                add(postings, own, values, new)
                used, moved = max(used, new + 1), moved + 1
        if moved <= SETTLED * rows:
            break
    return labels


class Regrouping(OnVectors, ClusterMixin, BaseEstimator):
    """Topics without a threshold to tune. `granularity` above 1 gives more and smaller ones.

    `anchored` is for the vectors of `topic_detector`, whose usual level is known. `threshold_` is
    the one used. Topics are numbered by their first thread.
    """

    def __init__(self, granularity: float = 1.0, anchored: bool = False) -> None:
        self.granularity = granularity
        self.anchored = anchored

    def fit(self, X: Any, y: Any = None) -> Self:
        sums = compact(normalize(validate_data(self, X, accept_sparse="csr", dtype=float)))
        self.threshold_ = self.granularity * own_threshold(sums, self.anchored)
        self.labels_ = np.arange(sums.shape[0])
        while True:  # first threads move, then whole topics do
            sizes = np.bincount(self.labels_).astype(float)
            found = _regroup(sums.indptr, sums.indices, sums.data, sizes, self.threshold_)
            found, distinct = pd.factorize(found)
            if len(distinct) == len(sizes):
                return self
            self.labels_, sums = found[self.labels_], compact(sum_by(found, sums))
