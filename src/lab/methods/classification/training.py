"""Fitting a `Model`."""

from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.naive_bayes import ComplementNB
from sklearn.svm import LinearSVC
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.classification.model import Model
from lab.methods.classification.terms import FIELDS, KIND_SHIFT, METHODS, page_terms
from lab.methods.title_bayes import FeatureWords, TitleBayes

Arrays = dict[str, np.ndarray]
# Our method's settings, chosen by cross-validation on the titles' dev.txt alone.
KIND_WEIGHTS = (1.0, 1.0, 1.2)  # characters, words, style
SVM_C, BAYES_ALPHA, BAYES_SHARE = 0.5, 0.1, 0.35
SHARPNESS = 4.0  # turns margins of about ±1 into scores that use the whole range


def _tf_idf(counts: sparse.csr_array, kind_weights: Any = 1.0) -> tuple[Any, np.ndarray]:
    tf_idf = TfidfTransformer(sublinear_tf=True).fit(counts)
    tf_idf.idf_ = tf_idf.idf_ * kind_weights * (counts.sum(axis=0) > 0)
    return tf_idf.transform(counts), tf_idf.idf_


def _margins(vectors: Any, y: np.ndarray, cost: float) -> tuple[np.ndarray, np.ndarray]:
    svm = LinearSVC(C=cost, random_state=0).fit(vectors, y)
    sides = np.array([-1, 1]) if len(svm.classes_) == 2 else 1
    return svm.coef_.T * sides, svm.intercept_ * sides


def best(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> Arrays:
    """An SVM plus complement naive Bayes. They err differently, and both are linear."""
    vectors, idf = _tf_idf(counts, np.array(KIND_WEIGHTS)[kinds])
    weights, bias = _margins(vectors, y, SVM_C)
    bayes = ComplementNB(alpha=BAYES_ALPHA).fit(vectors, y).feature_log_prob_.T
    bayes -= bayes.mean(axis=1, keepdims=True)
    like_scale = (vectors @ weights).std(axis=1).mean() / (
        (vectors @ bayes).std(axis=1).mean() or 1
    )
    weights = (1 - BAYES_SHARE) * weights + BAYES_SHARE * like_scale * bayes
    return {
        "idf": idf,
        "weights": SHARPNESS * weights,
        "bias": SHARPNESS * (1 - BAYES_SHARE) * bias,
    }


def svm(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> Arrays:
    vectors, idf = _tf_idf(counts)
    weights, bias = _margins(vectors, y, 1.0)
    return {"idf": idf, "weights": SHARPNESS * weights, "bias": SHARPNESS * bias}


def paper(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> Arrays:
    """Zhao, Zhao and Miao's."""
    kept = FeatureWords().fit(counts[:, :-1], y).get_support(indices=True)
    bayes = TitleBayes().fit(counts[:, kept], y)
    weights = np.zeros((counts.shape[1], len(bayes.classes_)))
    weights[kept] = bayes.log_likelihood_.T
    return {"weights": weights, "bias": bayes.log_prior_}


def keywords(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> Arrays:
    """Zhang, Li and Lu's."""
    from lab.methods.keyword_weights import KeywordWeights  # compiled, and slow to import

    pools = KeywordWeights().fit(counts, y).weights_
    return {"weights": pools[..., 0].T, "totals": pools.sum(axis=2).T, "bias": np.zeros(len(pools))}


_LEARNERS = {"best": best, "paper": paper, "keywords": keywords, "svm": svm}


def _pages(X: Any) -> list[dict[str, str]]:
    frame = X.filter(FIELDS) if isinstance(X, pd.DataFrame) else pd.DataFrame({"text": list(X)})
    return frame.fillna("").to_dict("records")


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Takes texts, or a DataFrame with any of the five fields. `model_` is what gets saved."""

    def __init__(self, method: str = "best") -> None:
        self.method = method

    def fit(self, X: Any, y: Any) -> Self:
        require_choice("method", self.method, METHODS)
        pages = _pages(X)
        self.classes_, numbers = np.unique(np.asarray(y), return_inverse=True)
        fields = [field for field in FIELDS if any(page.get(field) for page in pages)]
        rows = [page_terms(page, self.method, fields) for page in pages]
        columns, terms = pd.factorize(np.concatenate(rows), sort=True)
        if not len(terms):
            raise LabError(f"The {self.method} method finds no word to learn from in these texts.")
        offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
        entries = (np.ones(len(columns)), columns.astype(np.int32), offsets)
        counts = sparse.csr_array(entries, (len(rows), len(terms) + 1))
        counts.sum_duplicates()
        arrays = _LEARNERS[self.method](counts, numbers, np.append(terms >> KIND_SHIFT, 0))
        # Keyword weights span hundreds of orders of magnitude; the others halve in size unharmed.
        precision = float if "totals" in arrays else np.float32
        arrays = {name: np.ascontiguousarray(array, precision) for name, array in arrays.items()}
        self.model_ = Model(self.method, fields, list(map(str, self.classes_)), terms, **arrays)
        return self

    def _scores(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return np.array([self.model_.scores(page) for page in _pages(X)])

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self._scores(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        best = self._scores(X).argmax(axis=1)
        return self.classes_[best]
