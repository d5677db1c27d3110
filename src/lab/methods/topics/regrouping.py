"""Our detector: repeat the pass until nothing moves, at a threshold that the data sets.

It seeks the topics that maximise the sum, over pairs of threads in one topic, of their cosine less
the threshold. That is correlation clustering, searched as in the Louvain method (Blondel et al.,
2008). A topic's pull on a thread is one dot product with the topic's sum, so no pair is visited.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import validate_data

from lab.methods.tags import OnVectors
from lab.methods.topics.postings import add, empty_postings, meet
from lab.methods.topics.single_pass import sum_by
from lab.methods.topics.vectors import compact
from lab.text.compiled import compiled

# Chosen on the development halves, and by reading the topics of an unlabelled forum.
SCALE = 0.55
ABOVE_TYPICAL = 2.5
PROBES = 500
MAX_PASSES = 8
SETTLED = 0.002  # the share of threads that may still move in the last pass


def own_threshold(vectors: sparse.csr_array) -> float:
    """Between two levels that the data shows: of unrelated threads, and of closest neighbours."""
    count = vectors.shape[0]
    if count < 2:
        return 1.0
    total = vectors.sum(axis=0)
    background = (total @ total - vectors.data @ vectors.data) / (count * (count - 1))
    probes, terms = vectors[:: 1 + count // PROBES], vectors.T.tocsr()
    nearest, typical = [], []
    for start in range(0, probes.shape[0], 50):
        cosines = (probes[start : start + 50] @ terms).toarray()
        cosines[cosines > 0.999] = 0  # not the thread itself, nor a copy of it
        nearest += list(cosines.max(axis=1))
        typical += list(np.median(cosines, axis=1))
    near = np.median(nearest)
    between = SCALE * np.sqrt(max(background, 0) * near)
    small_talk = min(ABOVE_TYPICAL * np.median(typical), 0.8 * near)  # all long threads share some
    chance = 0.1 / np.sqrt(count)  # among few threads, one stray shared term would make a topic
    return float(max(between, small_talk, chance))


@compiled
def _regroup(
    offsets: np.ndarray, terms: np.ndarray, weights: np.ndarray, sizes: np.ndarray, threshold: float
) -> np.ndarray:
    """Each row is the sum of `sizes[row]` threads. Move each to where it gains most."""
    rows = len(sizes)
    postings = empty_postings(terms, 1)
    labels, members = np.full(rows, -1), np.zeros(rows)
    dots, room = np.full(rows, np.nan), np.empty(rows, np.int32)
    unused = list(range(rows - 1, -1, -1))
    for _ in range(MAX_PASSES):
        moved = 0
        for row in range(rows):
            span, old = slice(offsets[row], offsets[row + 1]), labels[row]
            if old >= 0:
                add(postings, terms[span], -weights[span], old)
                members[old] -= sizes[row]
                if members[old] == 0:
                    unused.append(old)
            best, best_gain = -1, 1e-9
            for topic in meet(postings, terms[span], weights[span], dots, room):
                gain = dots[topic] - threshold * sizes[row] * members[topic]
                if gain > best_gain and members[topic] > 0:
                    best, best_gain = topic, gain
                dots[topic] = np.nan
            labels[row] = best if best >= 0 else unused.pop()
            add(postings, terms[span], weights[span], labels[row])
            members[labels[row]] += sizes[row]
            moved += labels[row] != old
        if moved <= SETTLED * rows:
            break
    return labels


class Regrouping(OnVectors, ClusterMixin, BaseEstimator):
    """Topics without a threshold to tune. `granularity` above 1 gives more and smaller ones.

    `threshold_` is the one used. Topics are numbered by their first thread.
    """

    def __init__(self, granularity: float = 1.0) -> None:
        self.granularity = granularity

    def fit(self, X: Any, y: Any = None) -> Self:
        sums = compact(normalize(validate_data(self, X, accept_sparse="csr", dtype=float)))
        self.threshold_ = self.granularity * own_threshold(sums)
        self.labels_ = np.arange(sums.shape[0])
        while True:  # first threads move, then whole topics do
            sizes = np.bincount(self.labels_).astype(float)
            found = _regroup(sums.indptr, sums.indices, sums.data, sizes, self.threshold_)
            found, distinct = pd.factorize(found)
            if len(distinct) == len(sizes):
                return self
            self.labels_, sums = found[self.labels_], compact(sum_by(found, sums))
