"""Zhang, Li and Lu (2000): a positive and a negative weight for each keyword of each class.

The paper's formulas are lost in our copy. These are reconstructed from its prose, which matches
the sleeping-experts algorithm of Cohen and Singer. Equation numbers are the paper's.
"""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, TransformerMixin
from sklearn.pipeline import Pipeline
from sklearn.utils import Tags, check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import LabError, require_choice
from lab.methods.tags import OnCounts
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
UPDATES = ("always", "mistakes", "frequency")


class KeywordCounts(TransformerMixin, BaseEstimator):
    """Equation 6: f(w) = text + a·title + b·description + c·keywords + d·anchors.

    Takes a DataFrame with any of those columns, or plain texts. The output has a column for each
    dictionary word, so there is nothing to fit. Without `frequencies`, f(w) is 0 or 1.
    """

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
        self.a, self.b, self.c, self.d = a, b, c, d
        self.segmenter = segmenter

    def fit(self, X: Any, y: Any = None) -> Self:
        return self

    def transform(self, X: Any) -> sparse.csr_array:
        pages = X if isinstance(X, pd.DataFrame) else pd.DataFrame({"text": list(X)})
        weights = dict(text=1, title=self.a, description=self.b, keywords=self.c, anchors=self.d)  # noqa: C408
        fields = [
            weight
            * count_words(tuple(pages[field].fillna("").tolist()), self.dictionary, self.segmenter)
            for field, weight in weights.items()
            if weight and field in pages
        ]
        if not fields:
            raise LabError(f"Pages need a weighted column among: {', '.join(weights)}.")
        total = sum(fields[1:], fields[0])
        return total if self.frequencies else total.sign()

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        return np.array(list(dictionary(self.dictionary)), dtype=object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        return tags


@compiled
def _train(
    offsets: np.ndarray,
    words: np.ndarray,
    counts: np.ndarray,
    labels: np.ndarray,
    order: np.ndarray,
    weights: np.ndarray,
    beta: float,
    theta: float,
    other_classes: bool,
    update: int,
) -> None:
    """Update `weights[pool, word] = (p, n)` in place, one page at a time."""
    for pool in range(len(weights)):
        p, n = weights[pool, :, 0], weights[pool, :, 1]
        for page in order:
            own = labels[page] == pool
            if not (own or other_classes):
                continue
            entries = range(offsets[page], offsets[page + 1])
            if update == 1:  # only on mistakes, by equation 7
                positive = total = 0.0
                for i in entries:
                    positive += counts[i] * p[words[i]]
                    total += counts[i] * (p[words[i]] + n[words[i]])
                if (positive > theta * total) == own:
                    continue
            wrong = n if own else p
            before = after = 0.0
            for i in entries:  # equations 8 to 11
                word = words[i]
                before += p[word] + n[word]
                wrong[word] *= beta ** counts[i] if update == 2 else beta
                after += p[word] + n[word]
            if after > 0:  # long corpora can drive every weight of a page to zero
                for i in entries:  # equation 12
                    p[words[i]] = p[words[i]] / after * before
                    n[words[i]] = n[words[i]] / after * before


class KeywordWeights(OnCounts, ClassifierMixin, BaseEstimator):
    """The online learner, on a matrix of keyword frequencies with shape (pages, words).

    A page of the class multiplies its keywords' negative weights by `beta`; with `other_classes`,
    any other page does so to their positive weights. `update` says when: "always", on "mistakes"
    against `theta`, or always but by beta to the power of the "frequency".

    Order matters, so `fit` shuffles by `random_state` unless told not to; `partial_fit` keeps the
    order given. `weights_` has shape (classes, words, 2): positive, then negative.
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

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._start(X, y, classes=None)
        rows = np.arange(len(y))
        shuffled = check_random_state(self.random_state).permutation(rows)
        return self._learn(X, y, shuffled if self.shuffle else rows)

    def partial_fit(self, X: Any, y: Any, classes: Any = None) -> Self:
        if hasattr(self, "classes_"):
            X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float, reset=False)
        elif classes is None:
            raise LabError("The first call of partial_fit needs classes, a list of all labels.")
        else:
            X, y = self._start(X, y, classes)
        return self._learn(X, y, np.arange(len(y)))

    def _start(self, X: Any, y: Any, classes: Any) -> tuple[Any, np.ndarray]:
        X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float)
        check_classification_targets(y)
        self.classes_ = np.unique(y if classes is None else classes)
        self.weights_ = np.ones((len(self.classes_), X.shape[1], 2))
        return X, y

    def _learn(self, X: Any, y: np.ndarray, order: np.ndarray) -> Self:
        require_choice("update rule", self.update, UPDATES)
        if not (0 < self.beta < 1 and 0 < self.theta < 1):
            raise LabError("beta and theta must lie between 0 and 1, both excluded.")
        check_non_negative(X, "KeywordWeights")
        labels = pd.Index(self.classes_).get_indexer(y)
        if (labels < 0).any():
            raise LabError(f"The label {y[labels < 0][0]!r} is not among the classes.")
        X = sparse.csr_array(X)
        if not (X.has_canonical_format and X.data.all()):
            X = X.copy()
            X.sum_duplicates()
            X.eliminate_zeros()
        rule = (self.beta, self.theta, bool(self.other_classes), UPDATES.index(self.update))
        _train(X.indptr, X.indices, X.data, labels, order, self.weights_, *rule)
        return self

    def class_scores(self, X: Any) -> np.ndarray:
        """Equation 7 for each page and class: y = Σ f·p / Σ f·(p + n), or 0.5 without evidence."""
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        positive, negative = X @ self.weights_[..., 0].T, X @ self.weights_[..., 1].T
        total = positive + negative
        return np.divide(positive, total, out=np.full(total.shape, 0.5), where=total > 0)

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self.class_scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        """The class of largest y; a tie goes to the first in `classes_`."""
        best = self.class_scores(X).argmax(axis=1)
        return self.classes_[best]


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
    """The paper's whole classifier: `KeywordCounts`, then `KeywordWeights`."""
    counts = KeywordCounts(dictionary, frequencies, a, b, c, d, segmenter)
    learner = KeywordWeights(beta, theta, other_classes, update, shuffle, random_state)
    return Pipeline([("counts", counts), ("learner", learner)])


def strongest_keywords(model: Pipeline, top: int = 10) -> pd.DataFrame:
    """For each class, the words whose positive weight most exceeds their negative one."""
    words, learner = model[0].get_feature_names_out(), model[-1]
    rows = [
        (label, rank, words[word], *pool[word])
        for label, pool in zip(learner.classes_, learner.weights_, strict=True)
        for rank, word in enumerate(np.argsort(pool[:, 1] - pool[:, 0], kind="stable")[:top], 1)
        if pool[word, 0] > pool[word, 1]  # a word that no page had is no keyword
    ]
    return pd.DataFrame(rows, columns=["label", "rank", "keyword", "positive", "negative"])
