"""Zhao, Zhao and Miao (2008), section 2: feature words, then naive Bayes on the title."""

from typing import Any, Self

import numpy as np
from scipy.special import softmax, xlogy
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.feature_selection import SelectorMixin, chi2
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import require_choice
from lab.methods.tags import OnCounts
from lab.text.reuse import reusable
from lab.text.segment import Words


def _class_counts(X: Any, y: np.ndarray) -> np.ndarray:
    """Shape (classes, words): each word's total in each class."""
    return np.asarray((np.unique(y)[:, None] == y).astype(float) @ X)


@reusable(keep=0, on_disk=True)
def maximum_entropy(X: Any, y: np.ndarray) -> np.ndarray:
    """A word's largest weight in a maximum-entropy model (multinomial logistic regression)."""
    return np.abs(LogisticRegression(max_iter=1000).fit(X, y).coef_).max(axis=0)


def information_gain(X: Any, y: np.ndarray) -> np.ndarray:
    """Mutual information, in nats, between the class and whether the word occurs."""
    sizes = np.unique(y, return_counts=True)[1][:, None]
    present = _class_counts(X > 0, y)
    joint = np.stack([present, sizes - present]) / len(y)
    independent = joint.sum(axis=1, keepdims=True) * sizes / len(y)
    return (xlogy(joint, joint) - xlogy(joint, independent)).sum(axis=(0, 1))


SELECTIONS = {
    "maxent": maximum_entropy,
    "information_gain": information_gain,
    "chi2": lambda X, y: chi2(X, y)[0],
    "none": lambda X, y: np.zeros(X.shape[1]),
}


class FeatureWords(OnCounts, SelectorMixin, BaseEstimator):
    """Keep the `features` words that score highest under `selection`; "none" keeps all."""

    def __init__(self, selection: str = "maxent", features: int = 10_000) -> None:
        self.selection = selection
        self.features = features

    def fit(self, X: Any, y: Any) -> Self:
        require_choice("feature selection", self.selection, SELECTIONS)
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_non_negative(X, "FeatureWords")
        self.scores_ = SELECTIONS[self.selection](X, y)
        return self

    def _get_support_mask(self) -> np.ndarray:
        check_is_fitted(self)
        # Rounded, so that ties go to the earlier word on every machine, not to rounding noise.
        ranks = np.argsort(np.argsort(-self.scores_.round(9), kind="stable"))
        return (ranks < self.features) | (self.selection == "none")


class TitleBayes(OnCounts, ClassifierMixin, BaseEstimator):
    """Multinomial naive Bayes with P(w|C) = (1 + count of w in C) / (|V| + words in C).

    The paper's |V| is the size of the "class" vocabulary; textbooks use the "whole" one.
    `log_likelihood_` has shape (classes, words).
    """

    def __init__(self, vocabulary: str = "class") -> None:
        self.vocabulary = vocabulary

    def fit(self, X: Any, y: Any) -> Self:
        require_choice("vocabulary", self.vocabulary, ("class", "whole"))
        X, y = validate_data(self, X, y, accept_sparse="csr")
        check_classification_targets(y)
        check_non_negative(X, "TitleBayes")
        self.classes_, sizes = np.unique(y, return_counts=True)
        counts = _class_counts(X, y)
        # A class with no feature word at all still needs a denominator.
        own = np.maximum((counts > 0).sum(axis=1, keepdims=True), 1)
        size = own if self.vocabulary == "class" else X.shape[1]
        self.log_likelihood_ = np.log((1 + counts) / (size + counts.sum(axis=1, keepdims=True)))
        self.log_prior_ = np.log(sizes / sizes.sum())
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        return softmax(X @ self.log_likelihood_.T + self.log_prior_, axis=1)

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]


def title_classifier(
    selection: str = "maxent",
    features: int = 10_000,
    vocabulary: str = "class",
    segmenter: str = "rjieba",
) -> Pipeline:
    """The paper's whole classifier, from texts to classes."""
    return Pipeline(
        [
            ("words", CountVectorizer(analyzer=Words(segmenter))),
            ("select", FeatureWords(selection, features)),
            ("bayes", TitleBayes(vocabulary)),
        ]
    )
