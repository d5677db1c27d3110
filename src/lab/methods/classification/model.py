"""A trained classifier as plain arrays, and how it scores a page. It needs only NumPy."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from lab.methods.classification import terms
from lab.methods.classification.text_groups import PageTexts, TextGroup, as_one_text, text_groups
from lab.text.encoding import TextEmbedder
from lab.text.normalise import canonical
from lab.text.segment import Words

# Floors under two divisors, which may be zero.
_MIN_VECTOR_LENGTH = 1e-9
_MIN_TOTAL_WEIGHT = 1e-30

_NEUTRAL_KEYWORD_SCORE = 0.5  # without evidence, positive and negative weights are equal


def encoder_features(vectors: np.ndarray, scaling: np.ndarray) -> np.ndarray:
    """Standardise an encoder's vectors, scale each to unit length, and append a 1 for the bias.

    `vectors` has shape (n_texts, width), and the result (n_texts, width + 1). `scaling` has shape
    (2, width): each dimension's mean, and then its standard deviation.
    """
    mean, deviation = scaling
    standardised = (vectors - mean) / deviation
    lengths = np.linalg.norm(standardised, axis=1, keepdims=True).clip(_MIN_VECTOR_LENGTH)
    return np.column_stack([standardised / lengths, np.ones(len(vectors))])


class _TermVector(NamedTuple):
    """A text group as a sparse vector. The three arrays have an entry for each distinct row."""

    rows: np.ndarray  # the model's rows for the group's terms, in ascending order
    counts: np.ndarray
    values: np.ndarray  # TF-IDF if the model has `idf`, and otherwise the counts
    coverage: float  # see `terms.coverage`


class _GroupScore(NamedTuple):
    """What one text group says of its page."""

    margins: np.ndarray  # shape (n_classes,)
    weight: float  # beside the page's other groups. It is 0 if nothing in the group is known


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """A trained classifier of any of the four methods.

    A text's terms are counted into a vector. A class's margin is vector · `weights` + `bias`, and
    is multiplied by `sharpness` and by the text's `terms.coverage`. An encoder adds margins of its
    own. A softmax then turns the margins into probabilities.

    The attributes' names are the keys of a model file, so they cannot change. Below, n_rows is
    n_terms + 1: row i is for `terms[i]`, and the last row stands for all unknown terms.

    Attributes
    ----------
    method : str
        One of `terms.METHODS`.
    fields : list of str
        The fields of a page that the model learnt from.
    classes : list of str
        The labels, in the order of the scores.
    terms : array of shape (n_terms,)
        The terms seen in training, in ascending order.
    weights : array of shape (n_rows, n_classes), or (n_stored,) if it is sparse
        Each term's weight for each class.
    bias : array of shape (n_classes,)
        Added to the margins of every text.
    idf : array of shape (n_rows,), optional
        Inverse document frequencies. With them, the vector is TF-IDF of unit length.
    totals : array of shape (n_rows, n_classes), optional
        For "keywords", each positive weight plus its negative one. `weights` has the positive ones,
        and a margin is divided by vector · `totals`, as in that paper's equation 7.
    offsets, columns : arrays of shape (n_rows + 1,) and (n_stored,), optional
        With these, `weights` is in compressed sparse rows: they are SciPy's `indptr` and `indices`.
    common : array of shape (n_classes,), optional
        The part of a class's weight that all terms share, which sparse `weights` leave out.
    sharpness : float, optional
        The softmax's inverse temperature. A file of format version 1 has none, and its scores are
        not calibrated.
    doubt : float
        The share of the probability that is spread evenly over the classes.
    encoder : TextEmbedder, optional
        A pretrained encoder, which turns a text into a vector of `width` numbers.
    scaling : array of shape (2, width), optional
        The mean and standard deviation of the training pages' vectors.
    encoder_weights : array of shape (width + 1, n_classes), optional
        The weights of the `encoder_features`. The last row is a bias.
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
    encoder: TextEmbedder | None = None
    scaling: np.ndarray | None = None
    encoder_weights: np.ndarray | None = None

    def __post_init__(self) -> None:
        # The parts may come from a damaged file.
        if not (self._has_valid_arrays() and self._has_matching_parts() and self._is_in_range()):
            raise ValueError("The model's parts do not fit together.")

    def __repr__(self) -> str:
        return f"Model({self.method!r}, {len(self.classes)} classes, {len(self.terms):,} terms)"

    @property
    def is_calibrated(self) -> bool:
        """Whether the scores are probabilities. Those of a file of format version 1 are not."""
        return self.sharpness is not None

    def text_groups(self, page: PageTexts) -> list[TextGroup]:
        """Return the groups of the page's texts that this model scores. An empty page has none."""
        return text_groups(page, self.method, self.fields)

    def encode_ahead(self, pages: Iterable[PageTexts]) -> None:
        """Fill the encoder's cache for many pages at once, which is faster than one by one."""
        if self.encoder:
            self.encoder([as_one_text(group) for page in pages for group in self.text_groups(page)])

    def scores(self, page: PageTexts) -> np.ndarray:
        """Return each class's probability, taking the classes to be equally common.

        The result has shape (n_classes,). All are equal if nothing in the page is known.
        """
        n_classes = len(self.classes)
        group_scores = [self._score_group(group) for group in self.text_groups(page)]
        informative = [score for score in group_scores if score.weight]
        if not informative:
            return np.full(n_classes, 1 / n_classes)
        if self.method == "paper":
            informative = informative[:1]  # the later groups are only fallbacks

        group_margins, group_weights = zip(*informative, strict=True)
        margins = np.dot(group_weights, group_margins) / sum(group_weights)
        if self.totals is not None and not self.is_calibrated:
            return margins  # uncalibrated keyword scores lie between 0 and 1 as they are
        odds = np.exp(margins - margins.max())
        return (1 - self.doubt) * odds / odds.sum() + self.doubt / n_classes

    def deciding_words(self, page: PageTexts, label: str, top: int = 5) -> list[str]:
        """Return up to `top` of the page's words that speak for `label`, the strongest first."""
        support = {
            word: contributions[self.classes.index(label)]
            for word, contributions in self._word_contributions(page).items()
        }
        strongest_first = sorted(support, key=lambda word: -support[word])
        supporting = [word for word in strongest_first if support[word] > 0]
        return supporting[:top]

    # Scoring one text group

    def _score_group(self, group: TextGroup) -> _GroupScore:
        vector = self._vectorise(group)
        margins = self._term_margins(vector)
        if self.encoder and self.scaling is not None and _has_letter(group):
            features = encoder_features(self.encoder([as_one_text(group)]), self.scaling)[0]
            # An encoder knows every text, so it adds a coverage of 1 to that of the terms.
            return _GroupScore(margins + features @ self.encoder_weights, 1 + vector.coverage)
        return _GroupScore(margins, vector.coverage)

    def _vectorise(self, group: TextGroup) -> _TermVector:
        group_terms = terms.group_terms(group, self.method)
        term_rows = self._rows_of(group_terms)
        content_rows = term_rows[terms.is_content(group_terms)]
        is_known = content_rows < self._unknown_row
        coverage = float(terms.coverage(is_known.sum(), len(content_rows)))

        rows, counts = np.unique(term_rows, return_counts=True)
        if self.idf is None:
            return _TermVector(rows, counts, counts.astype(float), coverage)
        tf_idf = (1 + np.log(counts)) * self.idf[rows]
        length = np.linalg.norm(tf_idf) or 1
        return _TermVector(rows, counts, tf_idf / length, coverage)

    def _term_margins(self, vector: _TermVector) -> np.ndarray:
        """Return each class's margin from the terms alone, with shape (n_classes,)."""
        margins = vector.values @ self._dense_weights(vector.rows) + self.bias
        if self.totals is not None:  # only the method "keywords" has these
            totals = vector.values @ self.totals[vector.rows]
            neutral = np.full(len(margins), _NEUTRAL_KEYWORD_SCORE)
            margins = np.divide(margins, totals, out=neutral, where=totals > 0)
        if self.sharpness is not None:
            margins *= self.sharpness * vector.coverage
        return margins

    @property
    def _unknown_row(self) -> int:
        return len(self.terms)

    def _rows_of(self, text_terms: np.ndarray) -> np.ndarray:
        """Return each term's row in the model's arrays, or `_unknown_row`."""
        rows = np.searchsorted(self.terms, text_terms)
        is_known = self.terms[rows.clip(max=len(self.terms) - 1)] == text_terms
        return np.where(is_known, rows, self._unknown_row)

    def _dense_weights(self, rows: np.ndarray) -> np.ndarray:
        """Return the weights of some rows, with shape (len(rows), n_classes)."""
        if self.offsets is None or self.columns is None or self.common is None:
            return self.weights[rows].astype(float)

        # Join range(start, end) of all the rows without a loop: number their entries from 0, and
        # shift each row's numbers so that they end where the row ends in `weights`.
        ends = self.offsets[rows + 1]
        sizes = ends - self.offsets[rows]
        shifts = ends - sizes.cumsum()
        entries = np.arange(sizes.sum()) + shifts.repeat(sizes)

        dense = np.zeros((len(rows), len(self.classes)))
        dense_rows = np.arange(len(rows)).repeat(sizes)
        dense[dense_rows, self.columns[entries]] = self.weights[entries]
        return dense + self.common

    # Explaining a score

    def _word_contributions(self, page: PageTexts) -> dict[str, np.ndarray]:
        """Return how far each of the page's words moves each class, against the classes' mean."""
        contributions: dict[str, np.ndarray] = {}
        for group in self.text_groups(page):
            vector = self._vectorise(group)
            by_term = self._term_contributions(vector)
            for word in _words_in(group):
                rows = self._rows_of_word(word)
                positions = np.searchsorted(vector.rows, rows[np.isin(rows, vector.rows)])
                contribution = vector.coverage * by_term[positions].sum(axis=0)
                contributions[word] = contributions.get(word, 0) + contribution
            if self.method == "paper" and vector.coverage:
                break  # as in `scores`, the later groups are only fallbacks
        return contributions

    def _term_contributions(self, vector: _TermVector) -> np.ndarray:
        """Return how far one occurrence of each term moves each class, against the classes' mean.

        The result has shape (len(vector.rows), n_classes).
        """
        weights = self._dense_weights(vector.rows)
        if self.totals is not None:
            # A keyword counts by its positive weight less its negative one, here as (p - n) / 2.
            totals = self.totals[vector.rows]
            weights = (weights - totals / 2) / (vector.values @ totals).clip(_MIN_TOTAL_WEIGHT)
        centred = weights - weights.mean(axis=1, keepdims=True)
        value_per_occurrence = vector.values / vector.counts
        return centred * value_per_occurrence[:, None]

    def _rows_of_word(self, word: str) -> np.ndarray:
        """Return the rows of the known terms in a word, other than its part of speech."""
        rows = self._rows_of(terms.text_terms(word, self.method, is_whole_text=False))
        known_rows = rows[rows < self._unknown_row]
        return known_rows[terms.kind_of(self.terms[known_rows]) != terms.STYLE]

    # Checking the parts

    @property
    def _encoder_width(self) -> int:
        return 0 if self.scaling is None else self.scaling.shape[-1]

    def _expected_shapes(self) -> dict[str, tuple[int, ...]]:
        n_rows = len(self.terms) + 1
        n_classes = len(self.classes)
        shapes = {
            "weights": (n_rows, n_classes),
            "totals": (n_rows, n_classes),
            "idf": (n_rows,),
            "bias": (n_classes,),
            "common": (n_classes,),
            "offsets": (n_rows + 1,),
            "scaling": (2, self._encoder_width),
            "encoder_weights": (self._encoder_width + 1, n_classes),
        }
        if self.offsets is not None:
            n_stored = self.offsets[-1]
            shapes["weights"] = (n_stored,)
            shapes["columns"] = (n_stored,)
        return shapes

    def _has_valid_arrays(self) -> bool:
        """Whether each array that is present has the right shape, and only finite numbers."""
        for name, shape in self._expected_shapes().items():
            array = getattr(self, name)
            if array is None:
                continue
            if array.shape != shape or not np.isfinite(array).all():
                return False
        return True

    def _has_matching_parts(self) -> bool:
        """Whether the parts that only work together are all present, or all absent."""
        if self.offsets is None:
            sparse_parts_match = self.common is None
        else:
            sparse_parts_match = self.columns is not None and self.common is not None
        has_scaling = self._encoder_width > 0
        has_encoder_weights = self.encoder_weights is not None
        return sparse_parts_match and bool(self.encoder) == has_scaling == has_encoder_weights

    def _is_in_range(self) -> bool:
        """Whether the method is known, there are terms, and the calibration is in range."""
        return (
            self.method in terms.METHODS
            and len(self.terms) > 0
            and 0 <= (self.sharpness or 0) < np.inf
            and 0 <= self.doubt < 1
        )


def _has_letter(group: TextGroup) -> bool:
    """Whether the texts have a letter of any script, Chinese characters included."""
    return any(map(str.isalpha, "".join(group)))


def _words_in(group: TextGroup) -> list[str]:
    """Return the words at the start of each text, each as often as it occurs."""
    words = []
    for text in group:
        words += Words()(canonical(text[: terms.MAX_CHARACTERS]))
    return words
