"""Mixins that tell scikit-learn what input our estimators take, by its estimator tags."""

from typing import TypeAlias

from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.utils import Tags

Matrix: TypeAlias = ArrayLike | sparse.sparray | sparse.spmatrix  # dense or sparse


class OnVectors:
    """For an estimator that takes a matrix, which may be sparse."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        return tags


class OnCounts(OnVectors):
    """For an estimator that takes a matrix of counts or of weights, none of them negative."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        if tags.classifier_tags:
            # scikit-learn's checks score a classifier on Gaussian blobs, which are no counts.
            tags.classifier_tags.poor_score = True
        return tags
