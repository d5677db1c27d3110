"""The linear classifiers that a `Model` is made of."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.linear_model import Ridge
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from lab.methods.classification.blending import balancing
from lab.methods.classification.terms import STYLE
from lab.methods.title_bayes import FeatureWords, TitleBayes

# Our method's settings, chosen on the titles' dev.txt and on the second set of headlines.
KIND_WEIGHTS = (1.0, 1.0, 1.2)  # characters, words, style
SVM_C, BAYES_ALPHA, RIDGE_ALPHA = 0.5, 0.1, 1.0
HEADLINE_TERMS = 200  # of about 60 characters
NEGLIGIBLE = 0.01  # of a margin of 1. With many classes, most weights are


@dataclass(frozen=True)
class Expert:
    """Its arrays are as in `Model`, but `weights` may be sparse."""

    weights: Any
    bias: np.ndarray
    idf: np.ndarray | None = None
    totals: np.ndarray | None = None
    common: np.ndarray | None = None

    def margins(self, counts: sparse.csr_array) -> np.ndarray:
        vectors = counts if self.idf is None else _vectors(counts, self.idf)
        sums = vectors.astype(self.weights.dtype) @ self.weights
        sums = (sums.toarray() if sparse.issparse(sums) else sums) + self.bias
        if self.common is not None:
            sums += np.outer(vectors.sum(axis=1), self.common)
        return sums if self.totals is None else sums / (vectors @ self.totals).clip(1e-300)


def _idf(counts: sparse.csr_array) -> np.ndarray:
    return TfidfTransformer().fit(counts).idf_ * (counts.sum(axis=0) > 0)


def _vectors(counts: sparse.csr_array, idf: np.ndarray) -> sparse.csr_array:
    values = (1 + np.log(counts.data)) * idf[counts.indices]
    return normalize(sparse.csr_array((values, counts.indices, counts.indptr), counts.shape))


def _machines(
    machine: LinearSVC, vectors: Any, y: np.ndarray, shares: Any, least: float
) -> list[Any]:
    """Weights and biases. One class at a time, so that no dense array of them all is made."""
    columns, biases, classes = [], [], int(y.max()) + 1
    for label in range(classes == 2, classes):
        weights = machine.fit(vectors, y == label, shares).coef_.astype(np.float32)
        columns.append(sparse.csr_array(weights * (abs(weights) >= least)))
        biases.append(np.ravel(machine.intercept_)[0])
    if classes == 2:
        columns, biases = [-columns[0], *columns], [-biases[0], *biases]
    return [sparse.vstack(columns).T, np.array(biases)]


def best(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> list[Expert]:
    """An SVM and complement naive Bayes, which err differently. Each class counts the same."""
    idf, shares = _idf(counts) * np.array(KIND_WEIGHTS)[kinds], balancing(y)
    # Among long texts, style only gives every short one to the class that happens to have a few.
    if np.quantile(counts.sum(axis=1), 0.9) > HEADLINE_TERMS:
        idf[kinds == STYLE] = 0
    vectors = _vectors(counts, idf)
    # An intercept that suits long texts would outweigh the few terms of a title.
    machine = LinearSVC(C=SVM_C, fit_intercept=False, random_state=0)
    weights, bias = _machines(machine, vectors, y, shares, NEGLIGIBLE)
    # Less a constant for the term and one for the class, a weight is 0 if the class lacks it.
    own = (vectors.T @ sparse.csr_array((shares, (np.arange(len(y)), y)))).tocoo()
    common = np.log(own.sum() - own.sum(axis=0) + BAYES_ALPHA * np.count_nonzero(idf))
    own.data = -np.log1p(-own.data / (own.sum(axis=1)[own.row] + BAYES_ALPHA))
    bayes = own.astype(np.float32).tocsc()
    return [
        Expert(weights, bias, idf, common=0 * bias),
        Expert(bayes, 0 * bias, idf, common=common - common.mean()),
    ]


def svm(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> list[Expert]:
    idf = _idf(counts)
    weights, bias = _machines(LinearSVC(random_state=0), _vectors(counts, idf), y, None, 0)
    return [Expert(weights.toarray(), bias, idf)]


def paper(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> list[Expert]:
    """Zhao, Zhao and Miao's."""
    seen = np.flatnonzero(counts.sum(axis=0))
    kept = seen[FeatureWords().fit(counts[:, seen], y).get_support(indices=True)]
    bayes = TitleBayes().fit(counts[:, kept], y)
    weights = np.zeros((counts.shape[1], len(bayes.classes_)), np.float32)
    weights[kept] = bayes.log_likelihood_.T
    return [Expert(weights, bayes.log_prior_)]


def keywords(counts: sparse.csr_array, y: np.ndarray, kinds: np.ndarray) -> list[Expert]:
    """Zhang, Li and Lu's."""
    from lab.methods.keyword_weights import KeywordWeights  # compiled, and slow to import

    pools = KeywordWeights().fit(counts, y).weights_
    return [Expert(pools[..., 0].T, np.zeros(len(pools)), totals=pools.sum(axis=2).T)]


def on_vectors(directions: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Least squares on an encoder's vectors. With few labels it beats logistic regression."""
    fitted = Ridge(RIDGE_ALPHA).fit(directions[:, :-1], np.eye(y.max() + 1)[y], balancing(y))
    return np.vstack([fitted.coef_.T, fitted.intercept_])


LEARNERS = {"best": best, "paper": paper, "keywords": keywords, "svm": svm}
# What to multiply each one's margins by, until cross-validation shows otherwise.
USUAL = {"best": [6.0, 1.3], "paper": [1.0], "keywords": [12.0], "svm": [6.0]}
