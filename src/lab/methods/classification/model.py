"""A trained classifier as plain arrays."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from lab.methods.classification import terms
from lab.text.encoding import Encoding
from lab.text.normalise import canonical
from lab.text.segment import Words

Fields = Mapping[str, str]


def directions(vectors: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    """Standardised by `scaling`'s mean and spread, then of unit length, then with a 1 appended."""
    standard = (vectors - scaling[0]) / scaling[1]
    lengths = np.linalg.norm(standard, axis=1, keepdims=True).clip(1e-9)
    return np.column_stack([standard / lengths, np.ones(len(vectors))])


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Row i of the arrays is for `terms[i]`, and one more row stands for all other terms. With
    `offsets` and `columns`, `weights` is in compressed sparse rows, each less `common`.

    With `idf`, counts become unit TF-IDF vectors. A class's margin is then vector · `weights` +
    `bias`; or, with `totals`, vector · `weights` over vector · `totals`. It is multiplied by
    `sharpness` and by the text's `terms.trust`. An `encoder` adds its vector's `directions` ·
    `encoder_weights`. A softmax gives the scores, of which the share `doubt` is spread evenly.
    Without `sharpness` they are not calibrated.
    """

    method: str
    fields: list[str]
    classes: list[str]
    terms: np.ndarray
    weights: np.ndarray
    bias: np.ndarray
    idf: np.ndarray | None = None
    totals: np.ndarray | None = None
    offsets: np.ndarray | None = None
    columns: np.ndarray | None = None
    common: np.ndarray | None = None
    sharpness: float | None = None
    doubt: float = 0.0
    encoder: Encoding | None = None
    scaling: np.ndarray | None = None
    encoder_weights: np.ndarray | None = None

    def __post_init__(self) -> None:
        rows, classes = len(self.terms) + 1, len(self.classes)
        width = 0 if self.scaling is None else self.scaling.shape[-1]
        shapes: dict[str, tuple[int, ...]] = dict.fromkeys(["weights", "totals"], (rows, classes))
        shapes |= {"idf": (rows,), "bias": (classes,), "common": (classes,), "offsets": (rows + 1,)}
        shapes |= {"scaling": (2, width), "encoder_weights": (width + 1, classes)}
        if self.offsets is not None:
            shapes |= dict.fromkeys(["weights", "columns"], (self.offsets[-1],))
        arrays = {name: array for name in shapes if (array := getattr(self, name)) is not None}
        fits = all(a.shape == shapes[name] and np.isfinite(a).all() for name, a in arrays.items())
        fits &= ("offsets" in arrays) == ("columns" in arrays) == ("common" in arrays)
        fits &= bool(self.encoder) == bool(width) == ("encoder_weights" in arrays)
        fits &= 0 <= (self.sharpness or 0) < np.inf and 0 <= self.doubt < 1
        if not (fits and len(self.terms) and self.method in terms.METHODS):
            raise ValueError("The model's parts do not fit together.")

    def __repr__(self) -> str:
        return f"Model({self.method!r}, {len(self.classes)} classes, {len(self.terms):,} terms)"

    def readings(self, page: Fields) -> list[list[str]]:
        return terms.readings(page, self.method, self.fields)

    def encode_ahead(self, pages: Iterable[Fields]) -> None:
        """Fill the encoder's cache for many pages at once, which is faster than one by one."""
        if self.encoder:
            self.encoder([terms.joined(texts) for page in pages for texts in self.readings(page)])

    def _rows(self, found: np.ndarray) -> np.ndarray:
        rows = np.searchsorted(self.terms, found)
        return np.where(
            self.terms[rows.clip(max=len(self.terms) - 1)] == found, rows, len(self.terms)
        )

    def _weights(self, rows: np.ndarray) -> np.ndarray:
        if self.offsets is None or self.columns is None or self.common is None:
            return self.weights[rows].astype(float)
        ends, block = self.offsets[rows + 1], np.zeros((len(rows), len(self.classes)))
        sizes = ends - self.offsets[rows]
        at = np.arange(sizes.sum()) + (ends - sizes.cumsum()).repeat(sizes)
        block[np.arange(len(rows)).repeat(sizes), self.columns[at]] = self.weights[at]
        return block + self.common

    def _vector(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray, np.ndarray, float]:
        """The texts' rows, their counts, their values, and the trust in them."""
        found = terms.terms_of(texts, self.method)
        places = self._rows(found)
        known = places[terms.is_content(found)] < len(self.terms)
        trust = terms.trust(known.sum(), len(known))
        rows, counts = np.unique(places, return_counts=True)
        if self.idf is None:
            return rows, counts, counts.astype(float), trust
        values = (1 + np.log(counts)) * self.idf[rows]
        return rows, counts, values / (np.linalg.norm(values) or 1), trust

    def _margins(self, texts: list[str]) -> tuple[np.ndarray, float]:
        """With how much they count beside the page's other reading; 0 if nothing is known."""
        rows, _, values, trust = self._vector(texts)
        sums = values @ self._weights(rows) + self.bias
        if self.totals is not None:
            totals = values @ self.totals[rows]
            sums = np.divide(sums, totals, out=np.full(len(sums), 0.5), where=totals > 0)
        if self.sharpness is not None:
            sums *= self.sharpness * trust
        if self.encoder and self.scaling is not None and any(map(str.isalpha, "".join(texts))):
            vector = directions(self.encoder([terms.joined(texts)]), self.scaling)[0]
            return sums + vector @ self.encoder_weights, 1 + trust
        return sums, trust

    def scores(self, page: Fields) -> np.ndarray:
        """Each class's probability, were all equally common. All are equal if nothing is known."""
        read = [pair for pair in map(self._margins, self.readings(page)) if pair[1]]
        if not read:
            return np.full(len(self.classes), 1 / len(self.classes))
        margins, shares = zip(*(read[:1] if self.method == "paper" else read), strict=True)
        sums = np.dot(shares, margins) / sum(shares)
        if self.totals is not None and self.sharpness is None:
            return sums
        odds = np.exp(sums - sums.max())
        return (1 - self.doubt) * odds / odds.sum() + self.doubt / len(odds)

    def pulls(self, page: Fields) -> dict[str, np.ndarray]:
        """How far each of the page's words moves each class, against the classes' mean."""
        pulls: dict[str, np.ndarray] = {}
        for texts in self.readings(page):
            rows, counts, values, trust = self._vector(texts)
            weights = self._weights(rows)
            if self.totals is not None:  # a keyword pulls by its positive weight less its negative
                totals = self.totals[rows]
                weights = (weights - totals / 2) / (values @ totals).clip(1e-30)
            each = (weights - weights.mean(axis=1, keepdims=True)) * (values / counts)[:, None]
            for word in (w for text in texts for w in Words()(canonical(text[: terms.OPENING]))):
                own = self._rows(terms.text_terms(word, self.method, False))
                own = own[own < len(self.terms)]
                own = own[self.terms[own] >> terms.KIND_SHIFT != terms.STYLE]
                at = np.searchsorted(rows, own[np.isin(own, rows)])
                pulls[word] = pulls.get(word, 0) + trust * each[at].sum(axis=0)
            if trust and self.method == "paper":
                break
        return pulls

    def deciding_words(self, page: Fields, label: str, top: int = 5) -> list[str]:
        """The words that pull hardest towards `label`."""
        towards = {word: pull[self.classes.index(label)] for word, pull in self.pulls(page).items()}
        return [word for word in sorted(towards, key=lambda w: -towards[w]) if towards[word] > 0][
            :top
        ]
