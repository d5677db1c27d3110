"""What our estimators tell scikit-learn about their input."""

from sklearn.utils import Tags


class OnVectors:
    """Takes a matrix, which may be sparse."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()  # type: ignore[misc]
        tags.input_tags.sparse = True
        return tags


class OnCounts(OnVectors):
    """Takes a matrix of counts or of weights, none of them negative."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        if tags.classifier_tags:
            tags.classifier_tags.poor_score = True  # on the blobs of scikit-learn's checks
        return tags
