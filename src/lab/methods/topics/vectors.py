"""Threads to TF-IDF vectors."""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any, Self
from zlib import crc32

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted

from lab.errors import require_choice
from lab.methods.topics.cleaning import Cleaning, unflooded
from lab.text.dictionary import common_pairs
from lab.text.normalise import canonical
from lab.text.reuse import reusable
from lab.text.segment import Words, character_pairs, nouns

COLUMNS = 2**22
# A rule against words that are frequent everywhere means nothing among a handful of threads.
FEWEST_FREQUENT = 20
ORDINARY, ORDINARY_WORDS = 100, 2000  # the imagined texts beside a table's own, and their length
TELLING = 15  # the weight of a title with about ten uncommon terms. A vaguer one leads less
_ANALYSERS: dict[str, Callable[[str], list[str]]] = {
    "words": Words(),
    "nouns": nouns,
    "pairs": character_pairs,
}


def _columns(terms: Iterable[str]) -> np.ndarray:
    return (np.fromiter(map(crc32, map(str.encode, terms)), np.int64) % COLUMNS).astype(np.int32)


@cache
def _ordinary_spread() -> np.ndarray:
    """By column: how many ordinary texts would have the term."""
    rates, spread = common_pairs(), np.zeros(COLUMNS, np.float32)
    spread[_columns(rates)] = -ORDINARY * np.expm1(-ORDINARY_WORDS * np.array([*rates.values()]))
    numbers = [f"{n:0{width}}" for n in [*range(100), *range(1990, 2050)] for width in (1, 2)]
    # These say nothing either, but are in no dictionary: a particle with its neighbour.
    joints = [pair for a in {p[0] for p in rates} for b in "的了是在和" for pair in (a + b, b + a)]
    spread[_columns([*numbers, *joints, *ENGLISH_STOP_WORDS])] = 0.8 * ORDINARY
    return spread


@reusable()
def _hashed(texts: tuple[str, ...], terms: str, min_reply: int | None) -> np.ndarray:
    kept = texts if min_reply is None else (unflooded(text, min_reply) for text in texts)
    return _columns(_ANALYSERS[terms](canonical("\n".join(kept))))


class ThreadVectors(TransformerMixin, BaseEstimator):
    """Equation 2.11: tf · log(N / n + 0.01), scaled to unit length.

    tf adds the counts in the title, the opening post and the first `max_replies` replies, by their
    weights; `damped` uses log(1 + tf). `terms` are "words" or character "pairs". They are hashed to
    columns, so `partial_fit` can meet new words, as every new topic brings some.

    A small table cannot show which terms are common. `background` counts some ordinary Chinese
    texts into N and n, and fades only the terms that nearly all the table's threads have.
    So that a long text cannot drown its title, the title's own unit vector is added, times what
    their cosine is short of `lead`.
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
    ) -> None:
        self.title_weight = title_weight
        self.comment_weight = comment_weight
        self.cleaning = cleaning
        self.terms = terms
        self.damped = damped
        self.max_replies = max_replies
        self.background = background
        self.lead = lead

    def _frequencies(self, threads: pd.DataFrame) -> sparse.csr_array:
        require_choice("kind of term", self.terms, ("words", "pairs"))
        terms = "nouns" if self.terms == "words" and self.cleaning.nouns else self.terms
        min_reply = self.cleaning.min_reply if self.cleaning.flooding else None
        weights = {"title": self.title_weight, "text": 1.0, "replies": self.comment_weight}
        total = sparse.csr_array((len(threads), COLUMNS))
        for field, weight in weights.items():
            if not weight or field not in threads:
                continue
            rows = [
                _hashed(tuple(cell[: self.max_replies]), terms, min_reply)
                if field == "replies"
                else _hashed((cell,), terms, None)
                for cell in threads[field]
            ]
            offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
            entries = (np.full(offsets[-1], float(weight)), np.concatenate(rows), offsets)
            part = sparse.csr_array(entries, total.shape)
            part.sum_duplicates()
            total = total + part
        return total

    def _learn(self, frequencies: sparse.csr_array, afresh: bool) -> Self:
        if afresh:
            self.threads_, self.spread_ = 0, np.zeros(COLUMNS, dtype=np.int32)
        self.threads_ += frequencies.shape[0]
        np.add.at(self.spread_, frequencies.indices, np.int32(1))  # of one type, or it is slow
        return self

    def _weigh(self, vectors: sparse.csr_array) -> sparse.csr_array:
        spread = np.maximum(self.spread_[vectors.indices], 1)
        tf = np.log1p(vectors.data) if self.damped else vectors.data
        if self.background:
            shares = (spread + _ordinary_spread()[vectors.indices]) / (self.threads_ + ORDINARY)
            tf = tf * (1 - (spread / (self.threads_ + 1)) ** 4)
        else:
            shares = spread / self.threads_
        vectors.data = tf * np.log(1 / shares + 0.01)
        if self.cleaning.frequent:
            vectors.data[spread > max(FEWEST_FREQUENT, self.cleaning.max_share * self.threads_)] = 0
        vectors.eliminate_zeros()
        return vectors

    def _units(self, frequencies: sparse.csr_array, threads: pd.DataFrame) -> sparse.csr_array:
        vectors = normalize(self._weigh(frequencies), copy=False)
        if not (self.lead and self.title_weight):
            return vectors
        titles = self._weigh(self._frequencies(threads.filter(["title"])))
        telling = (np.sqrt((titles * titles).sum(axis=1)) / TELLING).clip(max=1) ** 2
        titles = normalize(titles, copy=False)
        short = (self.lead - (vectors * titles).sum(axis=1)).clip(0)
        titles.data *= (short * telling).repeat(np.diff(titles.indptr))
        return normalize(vectors + titles, copy=False)

    def fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        return self._learn(self._frequencies(X), afresh=True)

    def partial_fit(self, X: pd.DataFrame, y: Any = None) -> Self:
        return self._learn(self._frequencies(X), afresh=not hasattr(self, "threads_"))

    def transform(self, X: pd.DataFrame) -> sparse.csr_array:
        check_is_fitted(self)
        return self._units(self._frequencies(X), X)

    def fit_transform(self, X: pd.DataFrame, y: Any = None) -> sparse.csr_array:
        frequencies = self._frequencies(X)
        return self._learn(frequencies, afresh=True)._units(frequencies, X)


def compact(vectors: Any) -> sparse.csr_array:
    """Without its empty columns, for methods that hold dense arrays as wide as the input."""
    vectors = sparse.csr_array(vectors)
    columns, used = pd.factorize(vectors.indices, sort=True)
    entries = (vectors.data, columns.astype(np.int32), vectors.indptr.astype(np.int32))
    return sparse.csr_array(entries, (vectors.shape[0], max(1, len(used))))
