"""Fitting a `Model`."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.classification import blending, experts, terms
from lab.methods.classification.experts import Expert
from lab.methods.classification.model import Model, directions
from lab.methods.classification.terms import METHODS
from lab.text.copies import near_duplicate_groups
from lab.text.encoding import Encoding
from lab.text.fields import FIELDS
from lab.text.pretrained import locate

# The usual factors of a class's smallness, and of an encoder's margins; and what an encoder leaves
# of the other experts' usual factors.
SMALLNESS, ENCODER, BESIDE_ENCODER = 2.0, 18.0, 0.2


def pages_of(X: Any) -> list[dict[str, str]]:
    frame = X.filter(FIELDS) if isinstance(X, pd.DataFrame) else pd.DataFrame({"text": list(X)})
    return frame.fillna("").to_dict("records")


def first_readings(pages: list[dict[str, str]], method: str, fields: Any) -> list[list[str]]:
    return [next(iter(terms.readings(page, method, fields)), []) for page in pages]


def _counted(read: list[list[str]], method: str) -> tuple[sparse.csr_array, np.ndarray]:
    rows = [terms.terms_of(texts, method) for texts in read]
    columns, found = pd.factorize(np.concatenate(rows), sort=True)
    if not len(found):
        raise LabError(f"The {method} method finds no word to learn from in these texts.")
    offsets = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    entries = (np.ones(len(columns)), columns.astype(np.int32), offsets)
    counts = sparse.csr_array(entries, (len(rows), len(found) + 1))
    counts.sum_duplicates()
    return counts, found


@dataclass(frozen=True)
class _Lessons:
    """The training pages as numbers. `vectors` are their `directions`, if there is an encoder."""

    method: str
    counts: sparse.csr_array
    terms: np.ndarray
    y: np.ndarray
    vectors: np.ndarray | None

    def experts(self, rows: Any) -> list[Expert]:
        kinds = np.append(self.terms >> terms.KIND_SHIFT, 0)
        return experts.LEARNERS[self.method](self.counts[rows], self.y[rows], kinds)

    def tried(self, held: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """On the `held` pages: the margins of experts fitted to the rest, and the trust in them."""
        counts, content = self.counts[held], np.append(terms.is_content(self.terms), False) * 1.0
        known = content * (self.counts[~held].sum(axis=0) > 0)
        margins = [expert.margins(counts) for expert in self.experts(~held)]
        trusts = [terms.trust(counts @ known, counts @ content)] * len(margins)
        if self.vectors is not None:
            weights = experts.on_vectors(self.vectors[~held], self.y[~held])
            margins.append(self.vectors[held] @ weights)
            trusts.append(np.ones(held.sum()))
        return np.stack(margins, axis=2), np.stack(trusts, axis=1)[:, None]

    def blend(self, groups: np.ndarray, usual: list[float]) -> tuple[np.ndarray, np.ndarray]:
        """Each expert's factor, and, shape (classes, experts), what to add to its margins then."""
        with_words = np.diff(self.counts.indptr) > 0
        folds = [held for held in blending.held_out(self.y, groups) if with_words[~held].any()]
        small, count = blending.smallness(self.y)[:, None], len(usual)
        rows = np.concatenate([np.zeros(0, int), *map(np.flatnonzero, folds)])
        y, shares = self.y[rows], blending.balancing(self.y)[rows]
        if len(set(y)) < 2:
            return np.array(usual), np.zeros((len(small), count))
        margins, trusts = map(np.concatenate, zip(*map(self.tried, folds), strict=True))
        if self.method != "best":  # the others' answers stay as published
            factors = blending.blend(margins * trusts, y, shares, np.array(usual))
            return factors, np.zeros((len(small), count))
        rest = blending.resting(margins, y, shares)
        evidence = np.concatenate([(margins - rest) * trusts, small * trusts], axis=2)
        found = blending.blend(evidence, y, shares, np.r_[usual, [SMALLNESS / count] * count])
        return found[:count], small * found[count:] - rest * found[:count]


def _summed(fitted: list[Expert], factors: np.ndarray, added: np.ndarray) -> dict[str, Any]:
    """Several linear experts as one."""
    total = sum(float(f) * expert.weights for f, expert in zip(factors, fitted, strict=True))
    rows = sparse.csr_array(total)
    parts = {"weights": rows.data, "columns": rows.indices, "offsets": rows.indptr}
    bias = factors @ [expert.bias for expert in fitted] + added.sum(axis=1)
    parts["common"] = factors @ np.array([expert.common for expert in fitted])
    return parts | {"bias": bias, "idf": fitted[0].idf, "sharpness": 1.0}


class TextClassifier(ClassifierMixin, BaseEstimator):
    """Takes texts, or a DataFrame with any of the five fields. `model_` is what gets saved.

    `encoder` is a pretrained model's name on the Hugging Face hub, or its folder.
    """

    def __init__(self, method: str = "best", encoder: str | None = None) -> None:
        self.method = method
        self.encoder = encoder

    @property
    def has_hidden_state(self) -> bool:
        return bool(self.encoder)

    def fit(self, X: Any, y: Any) -> Self:
        require_choice("method", self.method, METHODS)
        if self.encoder and self.method != "best":
            raise LabError(f"An encoder goes with the best method, and not with {self.method}.")
        pages = pages_of(X)
        self.classes_, numbers = np.unique(np.asarray(y), return_inverse=True)
        if len(self.classes_) < 2:
            raise LabError("Training needs two classes or more, not 1 class.")
        fields = [field for field in FIELDS if any(page.get(field) for page in pages)]
        read = first_readings(pages, self.method, fields)
        counts, found = _counted(read, self.method)
        texts, parts, vectors = list(map(terms.joined, read)), dict[str, Any](), None
        if self.encoder:
            encoder = Encoding(*locate(self.encoder, download=True))
            raw = encoder(texts).astype(float)
            parts = {"encoder": encoder, "scaling": np.array([raw.mean(0), raw.std(0) + 1e-6])}
            vectors = directions(raw, parts["scaling"])
        lessons = _Lessons(self.method, counts, found, numbers, vectors)
        usual = [
            factor * (BESIDE_ENCODER if parts else 1.0) for factor in experts.USUAL[self.method]
        ]
        groups = near_duplicate_groups([text[: terms.OPENING] for text in texts])
        factors, added = lessons.blend(groups, usual + [ENCODER] * bool(parts))
        fitted = lessons.experts(slice(None))
        if vectors is not None:
            parts["encoder_weights"] = factors[-1] * experts.on_vectors(vectors, numbers)
            parts["encoder_weights"][-1] += added[:, -1]
        if self.method == "best":
            parts |= _summed(fitted, factors[: len(fitted)], added[:, : len(fitted)])
        else:
            parts = vars(fitted[0]) | {"sharpness": float(factors[0])}
        parts["doubt"] = 1 / (len(set(texts)) + 1)  # a few pages cannot show certainty
        self.model_ = Model(self.method, fields, list(map(str, self.classes_)), found, **parts)
        return self

    def predict_proba(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        self.model_.encode_ahead(pages := pages_of(X))
        return np.array([self.model_.scores(page) for page in pages])

    def decision_function(self, X: Any) -> np.ndarray:
        scores = self.predict_proba(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def predict(self, X: Any) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]
