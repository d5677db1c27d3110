"""Finding near-copies among texts."""

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lab.store import stored
from lab.text.codes import codes_of

SHINGLE = 5
SKETCH = 64
SIMILAR = 0.5
BOILERPLATE = 300  # a shingle in more texts than this says nothing, and would make pairs quadratic


def _sketch(text: str) -> np.ndarray:
    """The smallest hashes of the text's character shingles: a consistent sample of them."""
    codes = codes_of(text.ljust(SHINGLE))
    hashes = np.zeros(len(codes) - SHINGLE + 1, dtype=np.uint64)
    for offset in range(SHINGLE):
        hashes = (hashes + codes[offset : offset + len(hashes)]) * np.uint64(0x9E3779B97F4A7C15)
    hashes.sort()
    return hashes[np.append(True, hashes[1:] != hashes[:-1])][:SKETCH].copy()


@stored
def near_duplicate_groups(texts: list[str]) -> np.ndarray:
    """A group number for each text. Texts are joined where their sketches' Jaccard is 0.5."""
    sketches = [_sketch(text) for text in texts]
    sizes = np.array([len(sketch) for sketch in sketches])
    _, columns, spread = np.unique(
        np.concatenate(sketches), return_inverse=True, return_counts=True
    )
    rows = np.repeat(np.arange(len(texts)), sizes)
    telling = (spread[columns] > 1) & (spread[columns] <= BOILERPLATE)
    holds = sparse.csr_array(
        (np.ones(telling.sum()), (rows[telling], columns[telling])), (len(texts), len(spread))
    )
    common = (holds @ holds.T).tocoo()
    common.data = common.data >= SIMILAR * (sizes[common.row] + sizes[common.col] - common.data)
    common.eliminate_zeros()
    return connected_components(common, directed=False)[1]
