"""Fitting a `Model` to labelled pages, and the scikit-learn estimator that does it."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple, Self, TypedDict

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_consistent_length, check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.classification import terms
from lab.methods.classification.blending import Blend, fit_blend
from lab.methods.classification.cross_validation import TrainingSet
from lab.methods.classification.linear import LinearClassifier, fit_ridge
from lab.methods.classification.model import Model, encoder_features
from lab.methods.classification.text_groups import (
    PageTexts,
    TextGroup,
    as_one_text,
    first_text_group,
)
from lab.text.copies import near_duplicate_groups
from lab.text.encoding import TextEmbedder
from lab.text.fields import FIELDS
from lab.text.pretrained import locate

_DEVIATION_EPSILON = 1e-6  # added to a standard deviation, which is a divisor and may be zero


class TextClassifier(ClassifierMixin, BaseEstimator):
    """The classifier of `lab train`, whose scores are calibrated probabilities.

    Its methods take as `X` either texts, or a DataFrame with any of the columns `title`,
    `description`, `keywords`, `text` and `anchors`.

    Parameters
    ----------
    method : {"best", "paper", "keywords", "svm"}, default "best"
        "best" is ours: an SVM plus complement naive Bayes, on characters, their pairs, words and
        parts of speech, with every class counting the same. "paper" is Zhao, Zhao and Miao's naive
        Bayes, "keywords" is Zhang, Li and Lu's keyword weights, and "svm" is an SVM on words.
    encoder : str, optional
        A pretrained model's name on the Hugging Face hub, or its folder. Ridge regression on its
        vectors then joins the method, which must be "best". It needs PyTorch.

    Attributes
    ----------
    classes_ : ndarray of shape (n_classes,)
        The labels, sorted.
    model_ : Model
        The fitted arrays, which are what `lab train` saves.

    Examples
    --------
    >>> from lab.methods.learners import TextClassifier
    >>> titles = ["主队赢得比赛", "球队夺得冠军", "银行下调利率", "股票基金上涨"]
    >>> classifier = TextClassifier().fit(titles, ["sport", "sport", "finance", "finance"])
    >>> classifier.predict(["球队的比赛", "银行的基金"]).tolist()
    ['sport', 'finance']

    If nothing in a text is known, the classes are equally likely.

    >>> classifier.predict_proba(["明天有雨"]).tolist()
    [[0.5, 0.5]]
    """

    def __init__(self, method: str = "best", encoder: str | None = None) -> None:
        self.method = method
        self.encoder = encoder

    @property
    def has_hidden_state(self) -> bool:
        """Whether results depend on an encoder's files, and so may not be taken from the store."""
        return bool(self.encoder)

    def fit(self, X: pd.DataFrame | Iterable[str], y: ArrayLike) -> Self:
        """Learn from pages or texts `X` and their labels `y`, of two classes or more."""
        require_choice("method", self.method, terms.METHODS)
        if self.encoder and self.method != "best":
            raise LabError(f"An encoder goes with the best method, and not with {self.method}.")
        pages = as_pages(X)
        check_consistent_length(pages, y)
        self.classes_, class_numbers = np.unique(np.asarray(y), return_inverse=True)
        if len(self.classes_) < 2:
            raise LabError("Training needs two classes or more, not 1 class.")
        class_names = [str(label) for label in self.classes_]
        self.model_ = _fit_model(pages, class_numbers, class_names, self.method, self.encoder)
        return self

    def predict_proba(self, X: pd.DataFrame | Iterable[str]) -> np.ndarray:
        """Return probabilities of shape (n_pages, n_classes), were all classes equally common."""
        check_is_fitted(self)
        pages = as_pages(X)
        self.model_.encode_ahead(pages)
        return np.array([self.model_.scores(page) for page in pages])

    def decision_function(self, X: pd.DataFrame | Iterable[str]) -> np.ndarray:
        """Return the probabilities or, with two classes, the second's less the first's."""
        probabilities = self.predict_proba(X)
        if len(self.classes_) == 2:
            return probabilities[:, 1] - probabilities[:, 0]
        return probabilities

    def predict(self, X: pd.DataFrame | Iterable[str]) -> np.ndarray:
        """Return each page's likeliest label. A tie goes to the first in `classes_`."""
        likeliest = self.predict_proba(X).argmax(axis=1)
        return self.classes_[likeliest]


def as_pages(X: pd.DataFrame | Iterable[str]) -> list[PageTexts]:
    """Return an estimator's input as one dict for each page. A plain text is the field "text"."""
    table = X.filter(FIELDS) if isinstance(X, pd.DataFrame) else pd.DataFrame({"text": list(X)})
    return table.fillna("").to_dict("records")


class _EncodedPages(NamedTuple):
    """The training pages as a pretrained encoder sees them."""

    encoder: TextEmbedder
    scaling: np.ndarray  # (2, width): the vectors' mean and standard deviation
    features: np.ndarray  # (n_pages, width + 1)


class _TermParts(TypedDict, total=False):
    """Those of `Model`'s arguments that score terms. Which are given depends on the method."""

    weights: np.ndarray
    bias: np.ndarray
    idf: np.ndarray | None
    totals: np.ndarray | None
    offsets: np.ndarray
    columns: np.ndarray
    common: np.ndarray
    sharpness: float


def _fit_model(
    pages: list[PageTexts], y: np.ndarray, classes: list[str], method: str, encoder_name: str | None
) -> Model:
    """Fit a model to pages, whose classes `y` gives as positions in `classes`."""
    fields = [field for field in FIELDS if any(page.get(field, "").strip() for page in pages)]
    groups = [first_text_group(page, method, fields) for page in pages]
    texts = [as_one_text(group) for group in groups]

    vocabulary, counts = _count_terms(groups, method)
    encoded = _encode_pages(texts, encoder_name) if encoder_name else None
    training_set = TrainingSet(method, vocabulary, counts, y, encoded.features if encoded else None)

    # The blend comes from cross-validation. The classifiers that are kept learn from all pages.
    duplicate_ids = near_duplicate_groups([text[: terms.MAX_CHARACTERS] for text in texts])
    blend = fit_blend(training_set, duplicate_ids)
    classifiers = training_set.fit_classifiers(pages=slice(None))
    if method == "best":
        parts = _summed_parts(classifiers, blend)
    else:
        parts = _calibrated_parts(classifiers[0], blend)

    doubt = 1 / (len(set(texts)) + 1)  # a few pages cannot show certainty
    model = Model(method, fields, classes, vocabulary, doubt=doubt, **parts)
    if encoded:
        return _with_encoder(model, encoded, y, blend)
    return model


def _count_terms(groups: list[TextGroup], method: str) -> tuple[np.ndarray, sparse.csr_array]:
    """Return the distinct terms in ascending order, and each group's counts of them.

    The counts have shape (n_groups, n_terms + 1). The last column, for unknown terms, is empty.
    """
    rows = [terms.group_terms(group, method) for group in groups]
    columns, vocabulary = pd.factorize(np.concatenate(rows), sort=True)
    if len(vocabulary) == 0:
        raise LabError(f"The {method} method finds no word to learn from in these texts.")

    # Each occurrence is entered as a 1, and those of the same term in a row are then added up.
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    counts = sparse.csr_array(
        (np.ones(len(columns)), columns.astype(np.int32), offsets),
        shape=(len(rows), len(vocabulary) + 1),
    )
    counts.sum_duplicates()
    return vocabulary, counts


def _encode_pages(texts: list[str], encoder_name: str) -> _EncodedPages:
    encoder = TextEmbedder(*locate(encoder_name, download=True))
    vectors = encoder(texts).astype(float)
    scaling = np.array([vectors.mean(axis=0), vectors.std(axis=0) + _DEVIATION_EPSILON])
    return _EncodedPages(encoder, scaling, encoder_features(vectors, scaling))


def _summed_parts(classifiers: list[LinearClassifier], blend: Blend) -> _TermParts:
    """Add up sparse classifiers that share their IDF into one, each multiplied by its factor."""
    n_classifiers = len(classifiers)  # the blend may have one more, for an encoder
    factors = blend.factors[:n_classifiers]
    blend_bias = blend.biases[:, :n_classifiers].sum(axis=1)

    scaled_weights = (
        float(factor) * classifier.weights
        for factor, classifier in zip(factors, classifiers, strict=True)
    )
    weights = sparse.csr_array(sum(scaled_weights))
    return _TermParts(
        weights=weights.data,
        columns=weights.indices,
        offsets=weights.indptr,
        common=factors @ np.array([classifier.common for classifier in classifiers]),
        bias=factors @ np.array([classifier.bias for classifier in classifiers]) + blend_bias,
        idf=classifiers[0].idf,
        sharpness=1.0,  # the factors are in the weights already; None would mean "uncalibrated"
    )


def _calibrated_parts(classifier: LinearClassifier, blend: Blend) -> _TermParts:
    """Take a method's only classifier as it is, with its factor as the softmax's sharpness."""
    return _TermParts(
        weights=classifier.weights,
        bias=classifier.bias,
        idf=classifier.idf,
        totals=classifier.totals,
        sharpness=float(blend.factors[0]),
    )


def _with_encoder(model: Model, encoded: _EncodedPages, y: np.ndarray, blend: Blend) -> Model:
    """Return the model with a classifier of the encoder's vectors, the blend's last, added."""
    weights = blend.factors[-1] * fit_ridge(encoded.features, y)
    weights[-1] += blend.biases[:, -1]  # the last row is the bias
    return replace(model, encoder=encoded.encoder, scaling=encoded.scaling, encoder_weights=weights)
