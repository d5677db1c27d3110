"""Texts to a sparse matrix of dictionary-word counts."""

from functools import cache
from itertools import repeat

import numpy as np
from scipy import sparse

from lab.text.codes import codes_of
from lab.text.compiled import compiled
from lab.text.dictionary import dictionary
from lab.text.matching import best_words, trie
from lab.text.reuse import reusable
from lab.text.segment import cutter


@cache
def _columns(dictionary_name: str) -> dict[str, int]:
    return {word: column for column, word in enumerate(dictionary(dictionary_name))}


@reusable()
def _count_one(text: str, dictionary_name: str, engine: str) -> tuple[np.ndarray, np.ndarray]:
    if engine == "compiled":
        found = best_words(codes_of(text), *trie(dictionary_name))
    else:
        tokens = cutter(engine, dictionary_name)(text)
        found = np.fromiter(map(_columns(dictionary_name).get, tokens, repeat(-1)), np.int32)
    return _tally(np.sort(found))


@compiled
def _tally(ordered: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """`np.unique` with counts and without the -1s, at a tenth of its cost on a short array."""
    columns, counts, last = np.empty_like(ordered), np.zeros_like(ordered), -1
    for column in ordered[ordered >= 0]:
        if last < 0 or columns[last] != column:
            last += 1
            columns[last] = column
        counts[last] += 1
    return columns[: last + 1].copy(), counts[: last + 1].copy()


@reusable(keep=50, on_disk=True)
def count_words(texts: tuple[str, ...], dictionary_name: str, engine: str) -> sparse.csr_array:
    """One row a text, one column a word of `dictionary(dictionary_name)`, in its order."""
    nothing = np.zeros(0, dtype=np.int32)
    # The empty first entry starts the row offsets at 0.
    rows = [(nothing, nothing), *(_count_one(text, dictionary_name, engine) for text in texts)]
    columns, counts = zip(*rows, strict=True)
    offsets = np.cumsum([len(row) for row in columns], dtype=np.int32)
    return sparse.csr_array(
        (np.concatenate(counts, dtype=float), np.concatenate(columns), offsets),
        shape=(len(rows) - 1, len(dictionary(dictionary_name))),
    )
