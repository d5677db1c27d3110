"""Wen (2009), section 2.3: concept spaces, which the thesis describes without formulas."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import LabError, require_choice
from lab.methods.tags import OnCounts

SPACES = ("LSI", "PLSI", "concept indexing")


class ConceptSpace(OnCounts, TransformerMixin, BaseEstimator):
    """Term vectors to unit vectors over a few `concepts`.

    "LSI" is a truncated SVD. "PLSI" is NMF under the Kullback-Leibler loss, which has the same
    optimum (Gaussier and Goutte, 2005). "concept indexing" projects onto k-means centroids.
    """

    def __init__(self, space: str = "LSI", concepts: int = 100, random_state: int = 0) -> None:
        self.space = space
        self.concepts = concepts
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        require_choice("concept space", self.space, SPACES)
        X = validate_data(self, X, accept_sparse="csr", ensure_min_samples=2, ensure_min_features=2)
        check_non_negative(X, "ConceptSpace")
        terms, spread = np.unique(X.nonzero()[1], return_counts=True)
        self.terms_ = terms[spread > 1]  # a term of one thread relates it to no other
        if len(self.terms_) < 2:
            raise LabError("A concept space needs more threads: these share fewer than two words.")
        count = max(1, min(self.concepts, X.shape[0] // 3, len(self.terms_) - 1))
        self.model_ = {
            "LSI": TruncatedSVD(count),
            "PLSI": NMF(count, solver="mu", beta_loss="kullback-leibler", tol=5e-3),
            "concept indexing": KMeans(count, n_init=1),
        }[self.space].set_params(random_state=self.random_state)
        if self.space == "PLSI":  # its transform would solve the whole problem a second time
            return normalize(self.model_.fit_transform(X[:, self.terms_]))
        self.model_.fit(X[:, self.terms_])
        return self.transform(X)

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        X = validate_data(self, X, accept_sparse="csr", reset=False)
        if self.space == "concept indexing":
            return normalize(X[:, self.terms_] @ normalize(self.model_.cluster_centers_).T)
        return normalize(self.model_.transform(X[:, self.terms_]))
