"""Threads as sparse TF-IDF vectors, and some operations on such vectors.

A term's document frequency is the number of threads that have it, which is n in equation 2.11 of
Wen (2009). N is the number of all threads.
"""

from itertools import pairwise
from typing import Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from lab.errors import require_choice
from lab.methods.tags import Matrix
from lab.methods.topics.cleaning import Cleaning
from lab.methods.topics.terms import (
    N_BACKGROUND_TEXTS,
    N_COLUMNS,
    background_document_frequency,
    term_columns,
)

IDF_OFFSET = 0.01  # from equation 2.11. It leaves a little weight to a term of every thread
# A term of no more threads than this is never dropped as frequent: that rule means nothing among
# a handful of threads.
MAX_ALWAYS_KEPT_FREQUENCY = 20
# With `background`, a term fades by its share of the table's threads to this power. So only the
# terms of nearly all threads lose much.
FADING_POWER = 4
# The length of the TF-IDF vector of a title with about ten uncommon terms. A vaguer title has a
# shorter one, and gets less of the `lead`.
INFORMATIVE_TITLE_NORM = 15


class ThreadVectors(TransformerMixin, BaseEstimator):
    """Turn threads into TF-IDF vectors by equation 2.11: tf · log(N / n + 0.01), at unit length.

    A term's tf is the weighted sum of its counts in the title, the opening post and the replies.
    Terms are hashed to columns, so `partial_fit` can meet new words. The defaults give the thesis's
    vectors. Our detector's also use "pairs", `damped`, `background` and `lead`.

    Parameters
    ----------
    title_weight
        How much a term of the title counts, where one of the opening post counts 1.
    comment_weight
        How much a term of the replies counts.
    cleaning
        Its rules `nouns`, `frequent` and `flooding` are applied here.
    terms
        "words", or "pairs" of adjacent characters.
    damped
        Whether to use log(1 + tf) in place of tf.
    max_replies
        Only so many of a thread's first replies are read.
    background
        Whether to count some ordinary Chinese texts into N and n, as a small table cannot show
        which terms are common. Of the table's own terms, those that nearly all threads have fade.
    lead
        Keeps a long text from drowning its title. If the cosine of a thread with its title is
        short of `lead`, the title's unit vector is added, times the shortfall.
    count_copies
        Whether each copy of a thread counts into N and n. If not, those of one batch count once.

    Attributes
    ----------
    n_threads_
        N, the number of threads seen.
    document_frequency_
        n, the number of those threads that have the term, for each column.

    Examples
    --------
    The word "water" is in both threads, so it weighs log(2 / 2 + 0.01), and "pipe" weighs
    log(2 / 1 + 0.01), which is 70 times as much.

    >>> import pandas as pd
    >>> from lab.methods.topics import Cleaning, ThreadVectors
    >>> threads = pd.DataFrame({"title": ["water pipe", "water bill"]})
    >>> vectors = ThreadVectors(cleaning=Cleaning(nouns=False)).fit_transform(threads)
    >>> sorted(vectors[[0]].data.round(3).tolist())
    [0.014, 1.0]
    """

    def __init__(
        self,
        title_weight: float = 2.0,
        comment_weight: float = 0.5,
        cleaning: Cleaning = Cleaning(),  # noqa: B008 (it is frozen)
        terms: str = "words",
        damped: bool = False,
        max_replies: int = 100,
        background: bool = False,
        lead: float = 0.0,
        count_copies: bool = True,
    ) -> None:
        self.title_weight = title_weight
        self.comment_weight = comment_weight
        self.cleaning = cleaning
        self.terms = terms
        self.damped = damped
        self.max_replies = max_replies
        self.background = background
        self.lead = lead
        self.count_copies = count_copies

    def fit(self, X: pd.DataFrame, y: object = None) -> Self:
        """Learn N and n from threads, which have any of `title`, `text` and `replies`."""
        self._count_threads(self._term_frequencies(X), reset=True)
        return self

    def partial_fit(self, X: pd.DataFrame, y: object = None) -> Self:
        """Count a further batch of threads into N and n."""
        self._count_threads(self._term_frequencies(X), reset=not hasattr(self, "n_threads_"))
        return self

    def transform(self, X: pd.DataFrame) -> sparse.csr_array:
        """Give the threads' unit vectors, with shape (n_threads, n_columns)."""
        check_is_fitted(self)
        return self._unit_vectors(self._term_frequencies(X), X)

    def fit_transform(self, X: pd.DataFrame, y: object = None) -> sparse.csr_array:
        """Do `fit` and then `transform`, but segment the texts only once."""
        frequencies = self._term_frequencies(X)
        self._count_threads(frequencies, reset=True)
        return self._unit_vectors(frequencies, X)

    def _term_frequencies(self, threads: pd.DataFrame) -> sparse.csr_array:
        """Each term's tf in each thread, with shape (n_threads, n_columns)."""
        require_choice("kind of term", self.terms, ("words", "pairs"))
        field_weights = {"title": self.title_weight, "text": 1.0, "replies": self.comment_weight}
        frequencies = sparse.csr_array((len(threads), N_COLUMNS))
        for field, weight in field_weights.items():
            if weight and field in threads:
                columns = self._term_columns(threads, field)
                frequencies = frequencies + _weighted_counts(columns, weight)
        return frequencies

    def _term_columns(self, threads: pd.DataFrame, field: str) -> list[np.ndarray]:
        """For each thread, the column of each occurrence of a term in one field."""
        term_kind = self.terms
        if term_kind == "words" and self.cleaning.nouns:
            term_kind = "nouns"
        if field != "replies":
            return [term_columns((text,), term_kind, None) for text in threads[field]]
        min_reply = self.cleaning.min_reply if self.cleaning.flooding else None
        return [
            term_columns(tuple(replies[: self.max_replies]), term_kind, min_reply)
            for replies in threads[field]
        ]

    def _count_threads(self, frequencies: sparse.csr_array, reset: bool) -> None:
        """Add the threads to N and to each of their terms' n."""
        if reset:
            self.n_threads_ = 0
            self.document_frequency_ = np.zeros(N_COLUMNS, dtype=np.int32)
        if not self.count_copies:
            frequencies, _ = distinct_rows(frequencies)
        self.n_threads_ += frequencies.shape[0]
        # np.add.at is slow unless the increment has the array's type.
        np.add.at(self.document_frequency_, frequencies.indices, np.int32(1))

    def _unit_vectors(
        self, frequencies: sparse.csr_array, threads: pd.DataFrame
    ) -> sparse.csr_array:
        vectors = normalize(self._to_tf_idf(frequencies), copy=False)
        if self.lead and self.title_weight:
            return self._lean_to_titles(vectors, threads)
        return vectors

    def _to_tf_idf(self, vectors: sparse.csr_array) -> sparse.csr_array:
        """Replace term frequencies by their TF-IDF weights, in place, and return the matrix."""
        # These arrays have one value for each stored entry of the matrix.
        document_frequency = np.maximum(self.document_frequency_[vectors.indices], 1)
        tf = np.log1p(vectors.data) if self.damped else vectors.data
        if self.background:
            in_background = background_document_frequency()[vectors.indices]
            share = (document_frequency + in_background) / (self.n_threads_ + N_BACKGROUND_TEXTS)
            share_of_table = document_frequency / (self.n_threads_ + 1)
            tf = tf * (1 - share_of_table**FADING_POWER)
        else:
            share = document_frequency / self.n_threads_
        vectors.data = tf * np.log(1 / share + IDF_OFFSET)

        if self.cleaning.frequent:
            max_frequency = max(
                MAX_ALWAYS_KEPT_FREQUENCY, self.cleaning.max_share * self.n_threads_
            )
            vectors.data[document_frequency > max_frequency] = 0
        vectors.eliminate_zeros()
        return vectors

    def _lean_to_titles(self, vectors: sparse.csr_array, threads: pd.DataFrame) -> sparse.csr_array:
        """Turn each unit vector towards its title's, by as much as their cosine is below `lead`."""
        titles = self._to_tf_idf(self._term_frequencies(threads.filter(["title"])))
        title_norms = np.sqrt((titles * titles).sum(axis=1))
        informativeness = (title_norms / INFORMATIVE_TITLE_NORM).clip(max=1) ** 2
        titles = normalize(titles, copy=False)

        cosines = (vectors * titles).sum(axis=1)
        shortfall = (self.lead - cosines).clip(min=0)
        terms_per_title = np.diff(titles.indptr)
        titles.data *= (shortfall * informativeness).repeat(terms_per_title)
        return normalize(vectors + titles, copy=False)


def _weighted_counts(columns_by_thread: list[np.ndarray], weight: float) -> sparse.csr_array:
    """A matrix with one row a thread, to which each occurrence of a column adds `weight`."""
    indptr = np.cumsum([0, *map(len, columns_by_thread)], dtype=np.int32)
    indices = np.concatenate(columns_by_thread)
    data = np.full(len(indices), float(weight))
    counts = sparse.csr_array((data, indices, indptr), shape=(len(columns_by_thread), N_COLUMNS))
    counts.sum_duplicates()
    return counts


def distinct_rows(vectors: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Return a matrix's different rows, and for each of its rows the number of the same one.

    Empty rows have nothing in common, so each counts as different.
    """
    vectors = vectors.sorted_indices()
    number_by_content: dict[object, int] = {}
    numbers = np.empty(vectors.shape[0], int)
    for row, (start, end) in enumerate(pairwise(vectors.indptr.tolist())):
        content = vectors.indices[start:end].tobytes() + vectors.data[start:end].tobytes()
        numbers[row] = number_by_content.setdefault(content or row, len(number_by_content))
    _, first_rows = np.unique(numbers, return_index=True)
    return vectors[first_rows], numbers


def drop_empty_columns(vectors: Matrix) -> sparse.csr_array:
    """Drop a matrix's empty columns, for methods that hold dense arrays as wide as their input."""
    matrix = sparse.csr_array(vectors)
    indices, used_columns = pd.factorize(matrix.indices, sort=True)
    return sparse.csr_array(
        (matrix.data, indices.astype(np.int32), matrix.indptr.astype(np.int32)),
        shape=(matrix.shape[0], max(1, len(used_columns))),
    )


def sum_by_label(labels: np.ndarray, vectors: sparse.csr_array) -> sparse.csr_array:
    """Sum the rows that have each label, from 0 up. The result has shape (n_labels, n_columns)."""
    # Not a product, whose cost grows with the width: hashed terms have millions of columns.
    # Each entry is moved to its label's row, where SciPy adds up those that coincide.
    entry_labels = labels.repeat(np.diff(vectors.indptr))
    shape = (labels.max() + 1, vectors.shape[1])
    return sparse.csr_array((vectors.data, (entry_labels, vectors.indices)), shape)
