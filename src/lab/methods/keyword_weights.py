"""Zhang, Li and Lu (2000): classifying pages by a positive and a negative weight for each keyword.

A keyword is a dictionary word, and f(w) is its frequency in a page. Each class has a pool, which
gives every keyword a positive weight p and a negative weight n, both 1 at first. Training goes
through the pages one at a time, and shrinks the weights that spoke for the wrong answer.

The paper's formulas are lost in our copy. These are reconstructed from its prose, which matches
the sleeping-experts algorithm of Cohen and Singer. Equation numbers are the paper's.
"""

from collections.abc import Iterable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import LabError, require_choice
from lab.methods.tags import Matrix, OnCounts
from lab.text.compiled import compiled
from lab.text.counting import count_words
from lab.text.dictionary import DICTIONARIES, dictionary

__all__ = [
    "DICTIONARIES",
    "UPDATES",
    "KeywordCounts",
    "KeywordWeights",
    "keyword_classifier",
    "strongest_keywords",
]

# Three readings of the paper's update rule. The compiled loop takes one by its position here.
UPDATES = ("always", "mistakes", "frequency")
_ON_MISTAKES = UPDATES.index("mistakes")
_BY_FREQUENCY = UPDATES.index("frequency")

# Positions on the last axis of the weights.
_POSITIVE = 0
_NEGATIVE = 1

_NEUTRAL_SCORE = 0.5  # equation 7 where p equals n. It is given to a page without evidence


class KeywordCounts(TransformerMixin, BaseEstimator):
    """Count each page's keywords by equation 6.

    f(w) = text + a·title + b·description + c·keywords + d·anchors, where each name stands for the
    count of w in that field. The input is a DataFrame with any of those columns, or plain texts.
    The output has a column for each dictionary word, so there is nothing to fit.

    Parameters
    ----------
    dictionary : {"paper", "2", "2-3", "2-4", "2-5", "characters", "jieba"}, default "paper"
        Which words are keywords. "paper" has jieba's commonest words of each length, in the
        paper's numbers, and "2" to "2-5" have its words of those lengths. "characters" has single
        characters, and "jieba" has all of jieba's Chinese words.
    frequencies : bool, default True
        If false, f(w) is 1 for a keyword that occurs, however often.
    a, b, c, d : float, default 1.0
        The weights of the title, the description, the keywords and the link text.
    segmenter : {"compiled", "rjieba", "jieba"}, default "compiled"
        What finds the words. "compiled" is our copy of jieba's dictionary search, and the fastest.

    Examples
    --------
    足球 (football) is twice in the text, and once in a title that counts three times.

    >>> import pandas as pd
    >>> from lab.methods.keyword_weights import KeywordCounts
    >>> counter = KeywordCounts(a=3)
    >>> counts = counter.transform(pd.DataFrame({"title": ["足球"], "text": ["足球，足球"]}))
    >>> counter.get_feature_names_out()[counts.indices].tolist(), counts.data.tolist()
    (['足球'], [5.0])
    """

    counts_words = True  # so the view of items may ask which words a classifier counts most

    def __init__(
        self,
        dictionary: str = "paper",
        frequencies: bool = True,
        a: float = 1.0,
        b: float = 1.0,
        c: float = 1.0,
        d: float = 1.0,
        segmenter: str = "compiled",
    ) -> None:
        self.dictionary = dictionary
        self.frequencies = frequencies
        self.a = a
        self.b = b
        self.c = c
        self.d = d
        self.segmenter = segmenter

    def fit(self, X: pd.DataFrame | Iterable[str], y: ArrayLike | None = None) -> Self:
        """Do nothing, as the dictionary is fixed."""
        return self

    def transform(self, X: pd.DataFrame | Iterable[str]) -> sparse.csr_array:
        """Return f(w) for pages or texts, in a sparse matrix of shape (n_pages, n_words)."""
        pages = X if isinstance(X, pd.DataFrame) else pd.DataFrame({"text": list(X)})
        field_weights = {
            "text": 1,
            "title": self.a,
            "description": self.b,
            "keywords": self.c,
            "anchors": self.d,
        }
        weighted_counts = []
        for field, weight in field_weights.items():
            if weight and field in pages:
                texts = tuple(pages[field].fillna("").tolist())
                weighted_counts.append(weight * count_words(texts, self.dictionary, self.segmenter))
        if not weighted_counts:
            raise LabError(f"Pages need a weighted column among: {', '.join(field_weights)}.")

        total = sum(weighted_counts[1:], start=weighted_counts[0])
        return total if self.frequencies else total.sign()

    def get_feature_names_out(self, input_features: ArrayLike | None = None) -> np.ndarray:
        """Return the keywords, in the order of the output's columns."""
        return np.array(list(dictionary(self.dictionary)), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@compiled
def _train(
    offsets: np.ndarray,
    words: np.ndarray,
    frequencies: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    beta: float,
    theta: float,
    other_classes: bool,
    update: int,
) -> None:
    """Update each class's pool by equations 8 to 13, taking the pages in the given `order`.

    `offsets`, `words` and `frequencies` are the `indptr`, `indices` and `data` of the pages' sparse
    matrix. `labels` has each page's class as a number, and `update` is a position in `UPDATES`.
    `weights` has shape (n_classes, n_words, 2), and is changed in place. Every word is in it from
    the start, so equation 13, which adds a page's keywords to the pool, needs no code.
    """
    for label in range(len(weights)):
        p = weights[label, :, _POSITIVE]
        n = weights[label, :, _NEGATIVE]
        for page in order:
            is_in_class = labels[page] == label
            if not (is_in_class or other_classes):
                continue
            entries = range(offsets[page], offsets[page + 1])  # one for each of its keywords

            # Equation 7: the pool takes the page for its own if positive / total is above theta.
            if update == _ON_MISTAKES:
                positive = 0.0
                total = 0.0
                for entry in entries:
                    word = words[entry]
                    positive += frequencies[entry] * p[word]
                    total += frequencies[entry] * (p[word] + n[word])
                is_accepted = positive > theta * total
                if is_accepted == is_in_class:
                    continue

            # Equations 8 to 11: shrink the weights that speak for the wrong answer.
            wrong_weights = n if is_in_class else p
            sum_before = 0.0
            sum_after = 0.0
            for entry in entries:
                word = words[entry]
                factor = beta ** frequencies[entry] if update == _BY_FREQUENCY else beta
                sum_before += p[word] + n[word]
                wrong_weights[word] *= factor
                sum_after += p[word] + n[word]

            # Equation 12: rescale the page's keywords, so that their sum is what it was before.
            if sum_after > 0:  # long corpora can drive every weight of a page to zero
                for entry in entries:
                    word = words[entry]
                    p[word] = p[word] / sum_after * sum_before
                    n[word] = n[word] / sum_after * sum_before


class KeywordWeights(OnCounts, ClassifierMixin, BaseEstimator):
    """The paper's online learner, on a matrix of keyword frequencies of shape (n_pages, n_words).

    A page multiplies its keywords' negative weights in its own class's pool by `beta`, and their
    positive weights in the other pools. Its keywords' weights are then rescaled to their old sum.

    Parameters
    ----------
    beta : float, default 0.5
        The factor by which a weight shrinks, between 0 and 1.
    theta : float, default 0.5
        The score above which a pool takes a page for its own, between 0 and 1. It matters only
        when `update` is "mistakes".
    other_classes : bool, default True
        Whether a pool learns from the pages of other classes too, or only from its own.
    update : {"always", "mistakes", "frequency"}, default "always"
        A pool is updated on every page; or only on a page that it gets wrong; or on every page,
        but by `beta` to the power of the keyword's frequency.
    shuffle : bool, default True
        Whether `fit` shuffles the pages, whose order matters. `partial_fit` never does.
    random_state : int or None, default 0
        The seed of the shuffle.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    weights_ : ndarray of shape (n_classes, n_words, 2)
        Each keyword's positive weight, and then its negative one.

    Examples
    --------
    There are two pages, with one keyword each. In the pool of "a", the first page halves its
    keyword's negative weight. Rescaling (1, 1/2) to a sum of 2 then gives (4/3, 2/3).

    >>> from lab.methods.keyword_weights import KeywordWeights
    >>> learner = KeywordWeights().fit([[1, 0], [0, 1]], ["a", "b"])
    >>> learner.weights_[0].round(2).tolist()
    [[1.33, 0.67], [0.67, 1.33]]
    >>> learner.class_scores([[1, 0]]).round(2).tolist()
    [[0.67, 0.33]]
    """

    def __init__(
        self,
        beta: float = 0.5,
        theta: float = 0.5,
        other_classes: bool = True,
        update: str = "always",
        shuffle: bool = True,
        random_state: int | None = 0,
    ) -> None:
        self.beta = beta
        self.theta = theta
        self.other_classes = other_classes
        self.update = update
        self.shuffle = shuffle
        self.random_state = random_state

    def fit(self, X: Matrix, y: ArrayLike) -> Self:
        """Learn new weights in one pass over the frequencies `X` and their labels `y`."""
        frequencies, labels = validate_data(self, X, y, accept_sparse="csr", dtype=float)
        self._start_pools(frequencies.shape[1], labels, classes=labels)
        in_order = np.arange(len(labels))
        shuffled = check_random_state(self.random_state).permutation(in_order)
        self._learn(frequencies, labels, shuffled if self.shuffle else in_order)
        return self

    def partial_fit(self, X: Matrix, y: ArrayLike, classes: ArrayLike | None = None) -> Self:
        """Go on learning from more pages, in the order given.

        The first call needs `classes`, a list of all the labels that will ever be seen.
        """
        if hasattr(self, "classes_"):
            frequencies, labels = validate_data(
                self, X, y, accept_sparse="csr", dtype=float, reset=False
            )
        elif classes is None:
            raise LabError("The first call of partial_fit needs classes, a list of all labels.")
        else:
            frequencies, labels = validate_data(self, X, y, accept_sparse="csr", dtype=float)
            self._start_pools(frequencies.shape[1], labels, classes)
        self._learn(frequencies, labels, order=np.arange(len(labels)))
        return self

    def class_scores(self, X: Matrix) -> np.ndarray:
        """Return equation 7, y = Σ f·p / Σ f·(p + n), with shape (n_pages, n_classes).

        A page without evidence, such as one with no keyword, scores 0.5.
        """
        check_is_fitted(self)
        frequencies = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        positive = frequencies @ self.weights_[..., _POSITIVE].T
        negative = frequencies @ self.weights_[..., _NEGATIVE].T
        total = positive + negative
        return np.divide(positive, total, out=np.full(total.shape, _NEUTRAL_SCORE), where=total > 0)

    def decision_function(self, X: Matrix) -> np.ndarray:
        """Return the `class_scores` or, with two classes, the second's less the first's."""
        scores = self.class_scores(X)
        if len(self.classes_) == 2:
            return scores[:, 1] - scores[:, 0]
        return scores

    def predict(self, X: Matrix) -> np.ndarray:
        """Return each page's label of highest score. A tie goes to the first in `classes_`."""
        highest = self.class_scores(X).argmax(axis=1)
        return self.classes_[highest]

    def _start_pools(self, n_words: int, labels: np.ndarray, classes: ArrayLike) -> None:
        """Check that `labels` can be classes, and give each of `classes` a pool of weights of 1."""
        check_classification_targets(labels)
        self.classes_ = np.unique(classes)
        self.weights_ = np.ones((len(self.classes_), n_words, 2))

    def _learn(
        self, frequencies: np.ndarray | sparse.csr_array, labels: np.ndarray, order: np.ndarray
    ) -> None:
        """Check the parameters and the pages, and update the pools with the pages in `order`."""
        require_choice("update rule", self.update, UPDATES)
        if not (0 < self.beta < 1 and 0 < self.theta < 1):
            raise LabError("beta and theta must lie between 0 and 1, both excluded.")
        check_non_negative(frequencies, "KeywordWeights")
        class_numbers = pd.Index(self.classes_).get_indexer(labels)
        unknown_labels = labels[class_numbers < 0]
        if len(unknown_labels):
            raise LabError(f"The label {unknown_labels[0]!r} is not among the classes.")

        pages = _one_entry_per_keyword(frequencies)
        _train(
            pages.indptr,
            pages.indices,
            pages.data,
            class_numbers,
            order,
            self.weights_,
            self.beta,
            self.theta,
            bool(self.other_classes),
            UPDATES.index(self.update),
        )


def _one_entry_per_keyword(frequencies: np.ndarray | sparse.csr_array) -> sparse.csr_array:
    """Return the matrix in sparse rows without repeated entries or stored zeros.

    `_train` takes each entry for a keyword of the page. The caller's matrix is not changed.
    """
    pages = sparse.csr_array(frequencies)
    if pages.has_canonical_format and pages.data.all():
        return pages
    pages = pages.copy()
    pages.sum_duplicates()
    pages.eliminate_zeros()
    return pages


def keyword_classifier(
    *,
    beta: float = 0.5,
    theta: float = 0.5,
    other_classes: bool = True,
    update: str = "always",
    shuffle: bool = True,
    random_state: int | None = 0,
    dictionary: str = "paper",
    frequencies: bool = True,
    a: float = 1.0,
    b: float = 1.0,
    c: float = 1.0,
    d: float = 1.0,
    segmenter: str = "compiled",
) -> Pipeline:
    """Make the paper's whole classifier: `KeywordCounts`, and then `KeywordWeights`.

    Parameters
    ----------
    beta : float, default 0.5
        The factor by which a weight shrinks, between 0 and 1.
    theta : float, default 0.5
        The score above which a class takes a page for its own. Only "mistakes" uses it.
    other_classes : bool, default True
        Whether a class learns from the pages of other classes too.
    update : {"always", "mistakes", "frequency"}, default "always"
        Update on every page; or only on mistakes; or by `beta` to the power of the frequency.
    shuffle : bool, default True
        Whether the training pages are shuffled.
    random_state : int or None, default 0
        The seed of the shuffle.
    dictionary : {"paper", "2", "2-3", "2-4", "2-5", "characters", "jieba"}, default "paper"
        Which words are keywords. `KeywordCounts` describes each.
    frequencies : bool, default True
        Whether a keyword counts as often as it occurs, or only once.
    a, b, c, d : float, default 1.0
        The weights of the title, the description, the keywords and the link text. The body's is 1.
    segmenter : {"compiled", "rjieba", "jieba"}, default "compiled"
        What finds the words. "compiled" is the fastest.

    Returns
    -------
    Pipeline
        An unfitted classifier with the steps "counts" and "learner". It takes texts, or a DataFrame
        with any of the columns `text`, `title`, `description`, `keywords` and `anchors`.

    Examples
    --------
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> model = keyword_classifier().fit(["球队赢得比赛", "医生治疗病人"], ["sport", "health"])
    >>> model.predict(["今晚的比赛", "去看医生"]).tolist()
    ['sport', 'health']
    """
    counts = KeywordCounts(dictionary, frequencies, a, b, c, d, segmenter)
    learner = KeywordWeights(beta, theta, other_classes, update, shuffle, random_state)
    return Pipeline([("counts", counts), ("learner", learner)])


def strongest_keywords(model: Pipeline, top: int = 10) -> pd.DataFrame:
    """List, for each class, the keywords whose positive weight most exceeds their negative one.

    Parameters
    ----------
    model : Pipeline
        A fitted `keyword_classifier`.
    top : int, default 10
        How many keywords to list for each class, at most.

    Returns
    -------
    DataFrame
        A row for each class and keyword, with the columns `label`, `rank` (from 1), `keyword`,
        `positive` and `negative`. The last two are the keyword's weights.

    Examples
    --------
    >>> from lab.methods.keyword_weights import keyword_classifier, strongest_keywords
    >>> model = keyword_classifier().fit(["足球", "医生"], ["sport", "health"])
    >>> strongest_keywords(model).round(2)
        label  rank keyword  positive  negative
    0  health     1      医生      1.33      0.67
    1   sport     1      足球      1.33      0.67
    """
    keywords = model[0].get_feature_names_out()
    learner = model[-1]
    rows = []
    for label, pool in zip(learner.classes_, learner.weights_, strict=True):
        positive = pool[:, _POSITIVE]
        negative = pool[:, _NEGATIVE]
        strongest_first = np.argsort(negative - positive, kind="stable")
        for rank, word in enumerate(strongest_first[:top], 1):
            if positive[word] > negative[word]:  # a word that no page had is no keyword
                rows.append((label, rank, keywords[word], positive[word], negative[word]))
    return pd.DataFrame(rows, columns=["label", "rank", "keyword", "positive", "negative"])
