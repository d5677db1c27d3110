"""Learn what each of our method's cues is worth.

Each labelled page gives several choices, such as which of its ranks is the subject's title. The
weights for one kind of choice are those of a conditional logit: a softmax over its candidates.
"""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from lab.methods.logit import fit_logit
from lab.methods.profiles.fields import FIELDS, Field, Profile
from lab.methods.profiles.ours.candidates import Candidate
from lab.methods.profiles.ours.cleaning import CleanPage
from lab.methods.profiles.ours.details import field_candidates, find_passage
from lab.methods.profiles.ours.ranker import DETAIL_FIELDS, profile
from lab.methods.profiles.ours.subject import UNNAMED, subject_candidates
from lab.methods.profiles.ours.values import agree
from lab.methods.profiles.ours.variations import Gold, varied
from lab.pages.page import Page

VARIATION_WEIGHT = 0.3  # what a variation counts for, where a real page counts for 1
N_ROUNDS = 3  # of fitting the weights, and then choosing anew among the right mentions
TOLERANCE = 1e-7  # of the optimiser
# Scores and weights are rounded, so that another machine's arithmetic gives the same model.
SCORE_DECIMALS = 2
WEIGHT_DECIMALS = 1


class Choice(NamedTuple):
    """One training example: the candidates for one field of one page, and which are right."""

    field: str  # or "gate"
    cues: list[list[str]]  # of each candidate
    is_right: list[bool]  # for each candidate
    sample_weight: float


class ProfileRanker(BaseEstimator):
    """Our profile extractor as a learner: for each field, a conditional logit over its candidates.

    Give it to `lab.compare` with a `Profiles` task, which scores it on sources that it has not
    seen. To fit it yourself, call `prepare` on each source's pages and give the results to `fit`.

    Parameters
    ----------
    penalty
        The strength of the L2 penalty that shrinks the weights.
    without
        Names of `lab.methods.profiles.FACTORS` to switch off when predicting, for an ablation.

    Attributes
    ----------
    weights_
        For each field, a dict from cue to weight. Those under "gate" decide whether a page is about
        a person at all.

    Examples
    --------
    Taught that the title is the rank after 现任 ("is now"), and not the one after 曾任 ("was"):

    >>> from lab.methods.learners import ProfileRanker
    >>> pages = [lab.Page("岑屿，男，曾任教授。现任讲师。")]
    >>> source = ProfileRanker.prepare(pages, [{"name": "岑屿", "title": "讲师"}])
    >>> model = ProfileRanker().fit([source])
    >>> model.predict(lab.Page("卫采薇，女，曾任研究员。现任工程师。"))["title"].value
    '工程师'
    """

    def __init__(self, penalty: float = 0.1, without: Collection[str] = ()) -> None:
        self.penalty = penalty
        self.without = without

    @staticmethod
    def prepare(pages: Sequence[Page], golds: Sequence[Gold]) -> list[Choice]:
        """Turn one source's pages, and variations of them, into training examples for `fit`.

        Each of `golds` maps a page's fields to their right values, with "" where it states none.
        A page whose gold has no value at all is about nobody.
        """
        choices: list[Choice] = []
        for page, gold in zip(pages, golds, strict=True):
            choices += _page_choices(page, gold, 1)
        for page, gold in varied(pages, golds):
            choices += _page_choices(page, gold, VARIATION_WEIGHT)
        # A choice teaches something only if it has both a right and a wrong candidate.
        return [choice for choice in choices if any(choice.is_right) and not all(choice.is_right)]

    def fit(self, sources: Sequence[list[Choice]]) -> Self:
        """Learn `weights_` from what `prepare` gave for each source, and return the model."""
        weights = {}
        for field in ("gate", *FIELDS):
            choices = [choice for choice in chain(*sources) if choice.field == field]
            weights[field] = _fit_cue_weights(choices, self.penalty)
        self.weights_ = weights
        return self

    def predict(self, page: Page) -> Profile:
        """Extract one page's profile, as a dict from the name of each stated field to a `Field`."""
        check_is_fitted(self)
        return profile(page, without=self.without, weights=self.weights_)


def _fit_cue_weights(choices: list[Choice], penalty: float) -> dict[str, float]:
    """Fit the conditional logit for one field, and return the weights that are not zero.

    A page may mention the right value several times, and the gold does not say which mention states
    it. So the first round shares the target among them. Each later round keeps only the one that
    the weights so far score highest, as in hard EM.
    """
    if not choices:
        return {}
    # x has shape (n_candidates, n_cues), with the candidates of all the choices one after another.
    vectorizer = CountVectorizer(analyzer=list, dtype=float)
    x = vectorizer.fit_transform(chain.from_iterable(choice.cues for choice in choices))

    # Each of these has shape (n_candidates,).
    is_right = np.concatenate([choice.is_right for choice in choices])
    choice_id = np.arange(len(choices)).repeat([len(choice.cues) for choice in choices])
    sample_weight = np.array([choice.sample_weight for choice in choices])[choice_id]
    target = is_right / np.bincount(choice_id, is_right)[choice_id]
    is_used = np.ones(len(is_right), bool)

    for _ in range(N_ROUNDS):
        sizes = np.bincount(choice_id[is_used])
        weighted_target = (target * sample_weight)[is_used]
        weights = fit_logit(x[is_used], sizes, weighted_target, penalty, TOLERANCE)
        target = np.zeros(len(is_right))
        target[_best_right_candidates(x @ weights, is_right, choice_id)] = 1
        is_used = ~is_right | (target > 0)

    cues = vectorizer.get_feature_names_out()
    rounded = weights.round(WEIGHT_DECIMALS).tolist()
    return {cue: weight for cue, weight in zip(cues, rounded, strict=True) if weight}


def _best_right_candidates(
    scores: np.ndarray, is_right: np.ndarray, choice_id: np.ndarray
) -> np.ndarray:
    """The row of each choice's best right candidate, in an array of shape (n_choices,)."""
    # Sort by choice, then with the right candidates first, and then by falling score.
    order = np.lexsort((-scores.round(SCORE_DECIMALS), ~is_right, choice_id))
    _, first_rows = np.unique(choice_id, return_index=True)
    return order[first_rows]


def _page_choices(page: Page, gold: Gold, sample_weight: float) -> Iterator[Choice]:
    """Yield the choices that our method faces on a page, if it chooses the subject rightly."""
    clean = CleanPage(page)
    subjects = subject_candidates(clean)
    subject = _gold_subject(subjects, gold)
    cues = [candidate.cues for candidate in subjects]
    is_right = [_is_same_subject(candidate.field, subject) for candidate in subjects]

    # The gate and the name are learnt apart, so that learning to refuse a list of people does not
    # teach what a name looks like. The name is chosen without the first candidate, who is nobody.
    yield Choice("gate", cues, is_right, sample_weight)
    if subject is None:
        return
    yield Choice("name", cues[1:], is_right[1:], sample_weight)

    passage = find_passage(clean, subject, subjects)
    for field in DETAIL_FIELDS:
        if field in gold:
            yield _field_choice(field, field_candidates(passage, field), gold[field], sample_weight)


def _gold_subject(subjects: list[Candidate], gold: Gold) -> Field | None:
    """The first mention of the gold's name, or else `UNNAMED`; None if the page is about nobody."""
    if not any(gold.values()):
        return None
    for candidate in subjects:
        if candidate.field and candidate.field.value == gold.get("name"):
            return candidate.field
    return UNNAMED


def _is_same_subject(first: Field | None, second: Field | None) -> bool:
    if first is None or second is None:
        return first is second
    return first.value == second.value


def _field_choice(
    field: str, candidates: list[Candidate], gold_value: str, sample_weight: float
) -> Choice:
    """The choice among a field's candidates, less those of lower priority than the right one.

    The gold does not say whether those are true as well: a doctor may also hold a master's degree.
    """
    values = [candidate.field.value if candidate.field else "" for candidate in candidates]
    is_right = [agree(field, value, gold_value) for value in values]
    priority = max((right.priority for right in compress(candidates, is_right)), default=0)
    is_kept = [candidate.priority >= priority or not candidate.field for candidate in candidates]
    cues = [candidate.cues for candidate in compress(candidates, is_kept)]
    return Choice(field, cues, list(compress(is_right, is_kept)), sample_weight)
