"""A pretrained encoder as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lab.methods.classification.terms import joined
from lab.methods.classification.training import first_readings, pages_of
from lab.text.encoding import Encoding
from lab.text.fields import FIELDS
from lab.text.pretrained import locate


class Encoder(TransformerMixin, BaseEstimator):
    """Texts, or pages' titles and texts, to vectors. Nothing is learnt.

    `name` is a model's name on the Hugging Face hub, or its folder.
    """

    has_hidden_state = True  # it reads files, so its results are never taken from the store

    def __init__(self, name: str) -> None:
        self.name = name

    def fit(self, X: Any, y: Any = None) -> Self:
        self.encoding_ = Encoding(*locate(self.name, download=True))
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        return self.encoding_(list(map(joined, first_readings(pages_of(X), "best", FIELDS))))
