"""A trained classifier as plain arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from lab.methods.classification import terms
from lab.text.normalise import canonical
from lab.text.segment import Words

Fields = Mapping[str, str]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Row i of the arrays is for `terms[i]`, and one more row stands for all other terms.

    With `idf`, counts become unit TF-IDF vectors. A class's score is then vector · `weights` +
    `bias`, through a softmax; or, with `totals`, vector · `weights` over vector · `totals`.
    """

    method: str
    fields: list[str]
    classes: list[str]
    terms: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    idf: np.ndarray | None = None
    totals: np.ndarray | None = None

    def __post_init__(self) -> None:
        shape = (len(self.terms) + 1, len(self.classes))
        shapes = {"weights": shape, "totals": shape, "idf": shape[:1], "bias": shape[1:]}
        arrays = {name: array for name in shapes if (array := getattr(self, name)) is not None}
        fits = all(a.shape == shapes[name] and np.isfinite(a).all() for name, a in arrays.items())
        if not (fits and len(self.terms) and self.method in terms.METHODS):
            raise ValueError("The model's parts do not fit together.")

    def __repr__(self) -> str:
        return f"Model({self.method!r}, {len(self.classes)} classes, {len(self.terms):,} terms)"

    def _rows(self, found: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self.terms, found)
        return np.where(
            self.terms[rows.clip(max=len(self.terms) - 1)] == found, rows, len(self.terms)
        )

    def _vector(self, page: Fields) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The page's rows, their counts and their values."""
        found = terms.page_terms(page, self.method, self.fields)
        rows, counts = np.unique(self._rows(found), return_counts=True)
        if self.idf is None:
            return rows, counts, counts.astype(float)
        values = (1 + np.log(counts)) * self.idf[rows]
        return rows, counts, values / (np.linalg.norm(values) or 1)

    def scores(self, page: Fields) -> np.ndarray:
        """One for each class, from 0 to 1. Higher is surer, but they are not calibrated."""
        rows, _, values = self._vector(page)
        sums = values @ self.weights[rows] + self.bias
        if self.totals is not None:
            totals = values @ self.totals[rows]
            return np.divide(sums, totals, out=np.full(len(sums), 0.5), where=totals > 0)
        shares = np.exp(sums - sums.max())
        return shares / shares.sum()

    def pulls(self, page: Fields) -> dict[str, np.ndarray]:
        """How far each of the page's words moves each class, against the classes' mean."""
        rows, counts, values = self._vector(page)
        weights = self.weights[rows].astype(float)
        if self.totals is not None:  # a keyword pulls by its positive weight less its negative
            totals = self.totals[rows]
            weights = (weights - totals / 2) / (values @ totals).clip(1e-30)
        each = (weights - weights.mean(axis=1, keepdims=True)) * (values / counts)[:, None]
        pulls: dict[str, np.ndarray] = {}
        for text in terms.texts_read(page, self.method, self.fields):
            for word in Words()(canonical(text[: terms.OPENING])):
                own = self._rows(terms.text_terms(word, self.method, False))
                at = np.searchsorted(rows, own[np.isin(own, rows)])
                pulls[word] = pulls.get(word, 0) + each[at].sum(axis=0)
        return pulls

    def deciding_words(self, page: Fields, label: str, top: int = 5) -> list[str]:
        """The words that pull hardest towards `label`."""
        towards = {word: pull[self.classes.index(label)] for word, pull in self.pulls(page).items()}
        return [word for word in sorted(towards, key=lambda w: -towards[w]) if towards[word] > 0][
            :top
        ]
