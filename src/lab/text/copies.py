"""Finding near-copies among texts, by MinHash.

A shingle is a run of a few characters. A text's sketch is the smallest of its shingles' hashes.
That is a consistent sample: texts that share most of their shingles share most of their sketches.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lab.store import stored
from lab.text.codes import code_points

SHINGLE_LENGTH = 5  # characters
SKETCH_SIZE = 64  # hashes, at most
MIN_JACCARD = 0.5  # of the sketches of two near-copies
# A shingle in more texts than this is boilerplate. It says nothing, and the pairs of texts that
# share it would grow quadratically.
MAX_TEXTS_WITH_SHINGLE = 300

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio: Fibonacci hashing


@stored
def near_duplicate_groups(texts: list[str]) -> np.ndarray:
    """Return a group number for each text, which its near-copies, and theirs, share.

    >>> near_duplicate_groups(["the hosts won the cup", "rates fall", "the hosts won the cup!"])
    array([0, 1, 0], dtype=int32)
    """
    sketches = [_sketch(text) for text in texts]
    sizes = np.array([len(sketch) for sketch in sketches])

    pairs = _count_shared_hashes(sketches, sizes)
    intersection = pairs.data
    union = sizes[pairs.row] + sizes[pairs.col] - intersection
    pairs.data = intersection >= MIN_JACCARD * union
    pairs.eliminate_zeros()  # what is left is the graph of near-copies

    _, groups = connected_components(pairs, directed=False)
    return groups


def _sketch(text: str) -> np.ndarray:
    """Return the smallest distinct hashes of the text's shingles, in ascending order."""
    codes = code_points(text.ljust(SHINGLE_LENGTH))  # padded, so that every text has a shingle
    n_shingles = len(codes) - SHINGLE_LENGTH + 1
    hashes = np.zeros(n_shingles, dtype=np.uint64)
    for offset in range(SHINGLE_LENGTH):
        hashes = (hashes + codes[offset : offset + n_shingles]) * _HASH_MULTIPLIER

    hashes.sort()
    is_first_of_its_value = np.append(True, hashes[1:] != hashes[:-1])
    distinct = hashes[is_first_of_its_value]
    return distinct[:SKETCH_SIZE].copy()  # a view would keep all the hashes in memory


def _count_shared_hashes(sketches: list[np.ndarray], sizes: np.ndarray) -> sparse.coo_array:
    """Return how many hashes each two sketches share, with shape (n_texts, n_texts).

    `sizes` are the sketches' lengths. Boilerplate is not counted, nor is a hash of only one text.
    """
    # There is an entry for each hash of each sketch. Its row is the text, and its column the hash.
    rows = np.repeat(np.arange(len(sketches)), sizes)
    hashes, columns, n_texts_with_hash = np.unique(
        np.concatenate(sketches), return_inverse=True, return_counts=True
    )
    n_texts = n_texts_with_hash[columns]
    is_counted = (n_texts > 1) & (n_texts <= MAX_TEXTS_WITH_SHINGLE)

    incidence = sparse.csr_array(
        (np.ones(is_counted.sum()), (rows[is_counted], columns[is_counted])),
        shape=(len(sketches), len(hashes)),
    )
    return (incidence @ incidence.T).tocoo()
