"""Concept spaces, from Wen (2009), section 2.3, which describes them without formulas.

A concept is one dimension that stands for terms that occur together. Two threads on one topic
may share no term, and still be near each other in a concept space.
"""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.preprocessing import normalize
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from lab.errors import LabError, require_choice
from lab.methods.tags import Matrix, OnCounts

SPACES = ("LSI", "PLSI", "concept indexing")
MIN_THREADS_PER_CONCEPT = 3  # a small table gets fewer concepts than were asked for
PLSI_TOLERANCE = 5e-3  # the relative gain at which NMF stops


class ConceptSpace(OnCounts, TransformerMixin, BaseEstimator):
    """Turn term vectors into unit vectors over a few concepts.

    Parameters
    ----------
    space
        "LSI" is a truncated SVD. "PLSI" is NMF under the Kullback-Leibler loss, which has the same
        optimum (Gaussier and Goutte, 2005). "concept indexing" projects onto k-means centroids.
    concepts
        The most dimensions to keep. There are fewer if the threads or the terms are few.
    random_state
        The seed of the SVD, NMF or k-means.

    Attributes
    ----------
    terms_
        The columns that are used: those of the terms that two or more threads have.
    model_
        The fitted SVD, NMF or k-means.

    Examples
    --------
    The first two threads share no term, but the third shows that their terms belong together.

    >>> from lab.methods.topics import ConceptSpace
    >>> water = [[1, 0, 0, 0], [0, 1, 0, 0], [1, 1, 0, 0]]
    >>> market = [[0, 0, 1, 1]] * 3
    >>> vectors = ConceptSpace("LSI", concepts=2).fit_transform(water + market)
    >>> float((vectors[0] @ vectors[1]).round(6))
    1.0
    """

    def __init__(self, space: str = "LSI", concepts: int = 100, random_state: int = 0) -> None:
        self.space = space
        self.concepts = concepts
        self.random_state = random_state

    def fit(self, X: Matrix, y: object = None) -> Self:
        """Learn the concepts from term vectors of shape (n_threads, n_terms)."""
        self.fit_transform(X)
        return self

    def fit_transform(self, X: Matrix, y: object = None) -> np.ndarray:
        """Learn the concepts, and give unit vectors of shape (n_threads, n_concepts)."""
        require_choice("concept space", self.space, SPACES)
        vectors = validate_data(
            self, X, accept_sparse="csr", ensure_min_samples=2, ensure_min_features=2
        )
        check_non_negative(vectors, "ConceptSpace")

        terms, document_frequency = np.unique(vectors.nonzero()[1], return_counts=True)
        self.terms_ = terms[document_frequency > 1]  # a term of one thread relates it to no other
        if len(self.terms_) < 2:
            raise LabError("A concept space needs more threads: these share fewer than two words.")

        max_concepts = min(vectors.shape[0] // MIN_THREADS_PER_CONCEPT, len(self.terms_) - 1)
        self.model_ = self._make_model(max(1, min(self.concepts, max_concepts)))
        if self.space == "PLSI":  # its transform would solve the whole problem a second time
            return normalize(self.model_.fit_transform(vectors[:, self.terms_]))
        self.model_.fit(vectors[:, self.terms_])
        return self.transform(vectors)

    def transform(self, X: Matrix) -> np.ndarray:
        """Give unit vectors of shape (n_threads, n_concepts), over the concepts learnt."""
        check_is_fitted(self)
        vectors = validate_data(self, X, accept_sparse="csr", reset=False)[:, self.terms_]
        if self.space == "concept indexing":
            centroids = normalize(self.model_.cluster_centers_)
            return normalize(vectors @ centroids.T)
        return normalize(self.model_.transform(vectors))

    def _make_model(self, n_concepts: int) -> TruncatedSVD | NMF | KMeans:
        if self.space == "LSI":
            return TruncatedSVD(n_concepts, random_state=self.random_state)
        if self.space == "PLSI":
            return NMF(
                n_concepts,
                solver="mu",
                beta_loss="kullback-leibler",
                tol=PLSI_TOLERANCE,
                random_state=self.random_state,
            )
        return KMeans(n_concepts, n_init=1, random_state=self.random_state)
