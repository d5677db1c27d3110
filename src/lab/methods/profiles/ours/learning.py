"""Learning what each of our method's cues is worth."""

from collections.abc import Collection, Iterator, Sequence
from itertools import chain, compress
from typing import NamedTuple, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.utils.validation import check_is_fitted

from lab.methods.logit import fit_logit
from lab.methods.profiles.fields import FIELDS, Profile
from lab.methods.profiles.ours.details import Passage
from lab.methods.profiles.ours.ranker import profile
from lab.methods.profiles.ours.reading import Reading
from lab.methods.profiles.ours.subject import UNNAMED, subjects
from lab.methods.profiles.ours.values import agree
from lab.methods.profiles.ours.variations import Gold, varied
from lab.pages.page import Page

VARIED = 0.3  # what a variation counts for, beside a real page


class Choice(NamedTuple):
    field: str
    cues: list[list[str]]
    right: list[bool]
    weight: float


class ProfileRanker(BaseEstimator):
    """For each field, a conditional logit over its candidates. `penalty` shrinks the weights."""

    def __init__(self, penalty: float = 0.1, without: Collection[str] = ()) -> None:
        self.penalty = penalty
        self.without = without

    @staticmethod
    def prepare(pages: Sequence[Page], golds: Sequence[Gold]) -> list[Choice]:
        """What one source teaches. A page whose gold has no value at all is about nobody."""
        real = (_choices(page, gold, 1) for page, gold in zip(pages, golds, strict=True))
        made = (_choices(page, gold, VARIED) for page, gold in varied(pages, golds))
        return [each for each in chain(*real, *made) if 0 < sum(each.right) < len(each.right)]

    def fit(self, sources: Sequence[list[Choice]]) -> Self:
        self.weights_ = {
            field: self._fit([choice for choice in chain(*sources) if choice.field == field])
            for field in ("gate", *FIELDS)
        }
        return self

    def _fit(self, choices: list[Choice]) -> dict[str, float]:
        if not choices:
            return {}
        _, cues, rights, stakes = zip(*choices, strict=True)
        counter = CountVectorizer(analyzer=list, dtype=float)
        x, names = counter.fit_transform(chain(*cues)), counter.get_feature_names_out()
        right = np.concatenate(rights)
        group = np.arange(len(cues)).repeat(list(map(len, cues)))
        shown, wanted = np.ones(len(right), bool), right / np.bincount(group, right)[group]
        for _ in range(3):
            shares = (wanted * np.array(stakes)[group])[shown]
            weights = fit_logit(x[shown], np.bincount(group[shown]), shares, self.penalty, 1e-7)
            # The gold does not say which mention of a value states it. Believe the likeliest.
            order = np.lexsort((-(x @ weights).round(2), ~right, group))
            wanted = np.zeros(len(right))
            wanted[order[np.unique(group, return_index=True)[1]]] = 1
            shown = ~right | (wanted > 0)
        # Rounded, so that another machine's arithmetic gives the same model.
        return {cue: w for cue, w in zip(names, weights.round(1).tolist(), strict=True) if w}

    def predict(self, page: Page) -> Profile:
        check_is_fitted(self)
        return profile(page, without=self.without, weights=self.weights_)


def _choices(page: Page, gold: Gold, weight: float) -> Iterator[Choice]:
    reading = Reading(page)
    people = subjects(reading)
    named = (name for name, _, _ in people if name and name.value == gold.get("name"))
    subject = next(named, UNNAMED) if any(gold.values()) else None
    right = [(name and name.value) == (subject and subject.value) for name, _, _ in people]
    cues = [row.cues for row in people]
    # Apart, so that learning to refuse a list of people does not teach what a name looks like.
    yield Choice("gate", cues, right, weight)
    if subject:
        yield Choice("name", cues[1:], right[1:], weight)
        about = Passage(reading, subject, people)
        for field in (field for field in FIELDS[1:] if field in gold):
            rows = about.candidates(field)
            right = [
                agree(field, row.field.value if row.field else "", gold[field]) for row in rows
            ]
            # The gold does not say whether the values on lower rungs are true as well.
            rung = max((row.rung for row in compress(rows, right)), default=0)
            known = [row.rung >= rung or not row.field for row in rows]
            cues = [row.cues for row in compress(rows, known)]
            yield Choice(field, cues, list(compress(right, known)), weight)
