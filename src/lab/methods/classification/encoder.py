"""A pretrained encoder as a scikit-learn transformer."""

from collections.abc import Iterable
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from lab.methods.classification.text_groups import as_one_text, first_text_group
from lab.methods.classification.training import as_pages
from lab.text.encoding import TextEmbedder
from lab.text.fields import FIELDS
from lab.text.pretrained import locate


class Encoder(TransformerMixin, BaseEstimator):
    """Turn texts, or pages' titles and texts, into a pretrained model's vectors.

    A vector is the mean of the last hidden states of the text's first 128 tokens, unless the
    model's own settings pool them in another way. Nothing is learnt. It needs PyTorch, which comes
    with `pip install ".[encoder]"`.

    Parameters
    ----------
    name : str
        The model's name on the Hugging Face hub, perhaps with `@revision`, or its folder.

    Attributes
    ----------
    encoding_ : TextEmbedder
        The function from texts to vectors, which keeps each vector on disk.

    Examples
    --------
    >>> from lab.methods.learners import Encoder
    >>> encoder = Encoder("google-bert/bert-base-chinese")
    >>> encoder.name
    'google-bert/bert-base-chinese'

    Nothing is loaded or downloaded until it is fitted.

    >>> encoder.fit_transform(["球队夺得冠军", "银行下调利率"]).shape  # doctest: +SKIP
    (2, 768)
    """

    has_hidden_state = True  # it reads files, so its results are never taken from the store

    def __init__(self, name: str) -> None:
        self.name = name

    def fit(self, X: pd.DataFrame | Iterable[str], y: ArrayLike | None = None) -> Self:
        """Find the model's files, and download them if need be. `X` and `y` are ignored."""
        self.encoding_ = TextEmbedder(*locate(self.name, download=True))
        return self

    def transform(self, X: pd.DataFrame | Iterable[str]) -> np.ndarray:
        """Return vectors of shape (n_pages, width) for texts, or for a DataFrame of pages."""
        check_is_fitted(self)
        groups = [first_text_group(page, "best", FIELDS) for page in as_pages(X)]
        return self.encoding_([as_one_text(group) for group in groups])
