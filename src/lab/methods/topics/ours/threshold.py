"""Estimating, from the threads themselves, the cosine that two threads of one topic should pass.

The threshold lies between two levels that the data shows: the cosine of unrelated threads, and
that of a thread with its nearest neighbour.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

# These four were chosen on the development halves, and by reading an unlabelled forum's topics.
GEOMETRIC_MEAN_FACTOR = 0.55  # times the geometric mean of the mean and the nearest cosine
MEDIAN_FACTOR = 2.5  # times the median cosine, which gives a floor for the threshold
USUAL_PER_ROOT_TERM = 0.0014  # times the root of a thread's number of terms: the usual threshold
USUAL_FOR_TITLES = 0.014  # the usual threshold is never lower, however short the texts

MAX_FLOOR_SHARE = 0.8  # of the nearest cosine. The floor is never higher than this
# An anchored threshold may be this share below the usual one, or this share above it. The latter
# is approached as the table grows, since a large table has more topics of one kind to part.
MAX_FALL = 0.25
MAX_RISE = 0.2
HALF_RISE_THREADS = 500  # a table of this size is allowed half of MAX_RISE

MAX_PROBES = 500  # threads that are compared with all the others, to estimate the medians
PROBES_PER_BATCH = 50  # bounds the dense array of their cosines
COPY_COSINE = 0.999  # above this, a neighbour is the thread itself or a copy of it


class CosineLevels(NamedTuple):
    """How alike the threads of a table are."""

    mean: float  # over all pairs of threads
    median: float  # of a thread with the others, for the median thread
    nearest: float  # of a thread with its nearest neighbour, for the median thread


def estimate_threshold(vectors: sparse.csr_array, anchored: bool) -> float:
    """Estimate the threshold for unit vectors of shape (n_threads, n_terms).

    A table of one or two topics does not show the level of unrelated threads, nor does one of
    unrelated threads show that of true neighbours. So if `anchored`, the estimate is kept near the
    usual threshold for texts of this length.
    """
    n_threads = vectors.shape[0]
    if n_threads < 2:
        return 1.0

    levels = _cosine_levels(vectors)
    between_levels = GEOMETRIC_MEAN_FACTOR * (levels.mean * levels.nearest) ** 0.5
    # All long threads share some small talk, and the threshold must be above that.
    floor = min(MEDIAN_FACTOR * levels.median, MAX_FLOOR_SHARE * levels.nearest)
    threshold = max(between_levels, floor)
    if not anchored:
        return float(threshold)

    terms_per_thread = vectors.nnz / n_threads
    usual = max(USUAL_FOR_TITLES, USUAL_PER_ROOT_TERM * terms_per_thread**0.5)
    rise = MAX_RISE * n_threads / (n_threads + HALF_RISE_THREADS)
    return float(np.clip(threshold, (1 - MAX_FALL) * usual, (1 + rise) * usual))


def _cosine_levels(vectors: sparse.csr_array) -> CosineLevels:
    n_threads = vectors.shape[0]
    # The squared length of the vectors' sum adds up the cosines of all ordered pairs, including
    # each thread's with itself.
    total = vectors.sum(axis=0)
    sum_over_pairs = total @ total - vectors.data @ vectors.data
    mean = sum_over_pairs / (n_threads * (n_threads - 1))

    step = 1 + n_threads // MAX_PROBES
    probes = vectors[::step]
    transposed = vectors.T.tocsr()
    nearest: list[float] = []
    medians: list[float] = []
    for start in range(0, probes.shape[0], PROBES_PER_BATCH):
        batch = probes[start : start + PROBES_PER_BATCH]
        cosines = (batch @ transposed).toarray()  # shape (n_batch, n_threads)
        cosines[cosines > COPY_COSINE] = 0
        nearest.extend(cosines.max(axis=1))
        medians.extend(np.median(cosines, axis=1))
    return CosineLevels(max(mean, 0), float(np.median(medians)), float(np.median(nearest)))
