"""How alike threads must be to share a topic, read from the threads themselves."""

import numpy as np
from scipy import sparse

# Chosen on the development halves, and by reading the topics of an unlabelled forum.
SCALE = 0.55
ABOVE_TYPICAL = 2.5
USUAL, FOR_TITLES = 0.0014, 0.014  # the first is times the root of a thread's number of terms
PROBES = 500


def _levels(vectors: sparse.csr_array) -> tuple[float, float, float]:
    """The cosine of two threads on average, at the median, and of a thread with its nearest."""
    count, total = vectors.shape[0], vectors.sum(axis=0)
    mean = (total @ total - vectors.data @ vectors.data) / (count * (count - 1))
    probes, terms = vectors[:: 1 + count // PROBES], vectors.T.tocsr()
    nearest, typical = [], []
    for start in range(0, probes.shape[0], 50):
        cosines = (probes[start : start + 50] @ terms).toarray()
        cosines[cosines > 0.999] = 0  # not the thread itself, nor a copy of it
        nearest += list(cosines.max(axis=1))
        typical += list(np.median(cosines, axis=1))
    return max(mean, 0), float(np.median(typical)), float(np.median(nearest))


def own_threshold(vectors: sparse.csr_array, anchored: bool) -> float:
    """Between two levels that the data shows: of unrelated threads, and of closest neighbours.

    A table of one or two topics does not show the first, nor one of unrelated threads the second.
    So if `anchored`, it stays within a quarter of the usual one for texts of this length.
    """
    if (count := vectors.shape[0]) < 2:
        return 1.0
    mean, typical, near = _levels(vectors)
    small_talk = min(ABOVE_TYPICAL * typical, 0.8 * near)  # all long threads share some
    own = max(SCALE * (mean * near) ** 0.5, small_talk)
    if not anchored:
        return float(own)
    usual = max(FOR_TITLES, USUAL * (vectors.nnz / count) ** 0.5)
    most = 1 + 0.2 * count / (count + 500)  # a large table has more topics of one kind to part
    return float(np.clip(own, 0.75 * usual, most * usual))
