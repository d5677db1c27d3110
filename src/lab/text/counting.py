"""Counting a dictionary's words in texts, into a sparse matrix."""

from functools import cache
from itertools import repeat

import numpy as np
from scipy import sparse

from lab.text.codes import code_points
from lab.text.compiled import compiled
from lab.text.dictionary import dictionary
from lab.text.matching import NO_WORD, build_trie, likeliest_words
from lab.text.reuse import reusable
from lab.text.segment import word_cutter


@reusable(keep=50, on_disk=True)
def count_words(texts: tuple[str, ...], dictionary_name: str, engine: str) -> sparse.csr_array:
    """Return how often each word of a dictionary occurs in each text, in shape (n_texts, n_words).

    The columns are in the order of `dictionary(dictionary_name)`. `engine` is the segmenter:
    "compiled" for that of `lab.text.matching`, or "rjieba" or "jieba".
    """
    # An empty first entry starts the rows' offsets at 0, and lets there be no texts.
    columns = [np.zeros(0, dtype=np.int32)]
    counts = [np.zeros(0, dtype=np.int32)]
    for text in texts:
        text_columns, text_counts = _count_in_text(text, dictionary_name, engine)
        columns.append(text_columns)
        counts.append(text_counts)

    offsets = np.cumsum([len(row) for row in columns], dtype=np.int32)
    return sparse.csr_array(
        (np.concatenate(counts, dtype=float), np.concatenate(columns), offsets),
        shape=(len(texts), len(dictionary(dictionary_name))),
    )


@reusable()
def _count_in_text(text: str, dictionary_name: str, engine: str) -> tuple[np.ndarray, np.ndarray]:
    """Return the columns of the text's distinct words in ascending order, and their counts."""
    if engine == "compiled":
        columns = likeliest_words(code_points(text), *build_trie(dictionary_name))
    else:
        tokens = word_cutter(engine, dictionary_name)(text)
        column_of = _column_numbers(dictionary_name)
        columns = np.fromiter(map(column_of.get, tokens, repeat(NO_WORD)), np.int32)
    return _unique_with_counts(np.sort(columns))


@cache
def _column_numbers(dictionary_name: str) -> dict[str, int]:
    return {word: column for column, word in enumerate(dictionary(dictionary_name))}


@compiled
def _unique_with_counts(sorted_columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct columns other than `NO_WORD`, and their counts.

    On a short array this takes a tenth of the time of `np.unique`.
    """
    columns = np.empty_like(sorted_columns)
    counts = np.zeros_like(sorted_columns)
    n_distinct = 0
    for column in sorted_columns[sorted_columns != NO_WORD]:
        if n_distinct == 0 or columns[n_distinct - 1] != column:
            columns[n_distinct] = column
            n_distinct += 1
        counts[n_distinct - 1] += 1
    return columns[:n_distinct].copy(), counts[:n_distinct].copy()
