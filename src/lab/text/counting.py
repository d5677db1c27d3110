"""Texts to a sparse matrix of dictionary-word counts."""

from functools import cache
from itertools import repeat

import numpy as np
from scipy import sparse

from lab.text.dictionary import dictionary
from lab.text.reuse import reusable
from lab.text.segment import cutter


@cache
def _columns(dictionary_name: str) -> dict[str, int]:
    return {word: column for column, word in enumerate(dictionary(dictionary_name))}


@reusable()
def _count_one(text: str, dictionary_name: str, engine: str) -> tuple[np.ndarray, np.ndarray]:
    # With no longer word in the dictionary, segmenting would only return the characters.
    tokens = text if dictionary_name == "characters" else cutter(engine, dictionary_name)(text)
    lookup = map(_columns(dictionary_name).get, tokens, repeat(-1))
    found = np.fromiter(lookup, dtype=np.int32, count=len(tokens))
    columns, counts = np.unique(found[found >= 0], return_counts=True)
    return columns, counts.astype(np.int32)


@reusable(keep=10)
def count_words(texts: tuple[str, ...], dictionary_name: str, engine: str) -> sparse.csr_array:
    """One row a text, one column a word of `dictionary(dictionary_name)`, in its order."""
    nothing = np.zeros(0, dtype=np.int32)
    # The empty first entry starts the row offsets at 0.
    rows = [(nothing, nothing), *(_count_one(text, dictionary_name, engine) for text in texts)]
    columns, counts = zip(*rows, strict=True)
    offsets = np.cumsum([len(row) for row in columns], dtype=np.int32)
    return sparse.csr_array(
        (np.concatenate(counts, dtype=float), np.concatenate(columns), offsets),
        shape=(len(rows) - 1, len(_columns(dictionary_name))),
    )
