"""A score for each item, under a metric that was made to score many at once."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab.evaluate.metrics import TIE_TOLERANCE, Metric
from lab.evaluate.probing import ScoreFunction
from lab.evaluate.scorers import Scorer, columns_of


class ItemScores(NamedTuple):
    """Each item's score, and how far it is from the right answer's, in shape (n_items,)."""

    scores: np.ndarray
    shortfalls: np.ndarray

    @property
    def is_imperfect(self) -> np.ndarray:
        return self.shortfalls > TIE_TOLERANCE


def item_scores(metric: Metric | Scorer, items: pd.DataFrame) -> ItemScores:
    """Score each of one method's items alone."""
    if isinstance(metric, Scorer):
        scores, best = _under_own_function(metric, items)
    else:
        scores, best = _under_tallies(metric, items)
    shortfalls = best - scores if metric.higher_is_better else scores - best
    return ItemScores(scores, shortfalls)


def _under_tallies(metric: Metric, items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores and the best possible: 1, or 0 for a loss, unless some item does better."""
    tallies = np.asarray(metric.tally(items), dtype=float).reshape(len(items), -1)
    with np.errstate(invalid="ignore", divide="ignore"):
        scores = np.asarray(metric.combine(tallies), dtype=float)
    counted = scores[np.isfinite(scores)]
    best = counted.max(initial=1) if metric.higher_is_better else counted.min(initial=0)
    # An item that does not count, such as a field that is rightly left empty, loses nothing.
    return np.where(np.isnan(scores), best, scores), np.full(len(items), best)


def _under_own_function(metric: Scorer, items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the scores, and those of the right answers.

    The function itself gives them if its score is their mean, as accuracy is. F1 is not, and says
    nothing of one item, so then an answer is simply set against the gold.
    """
    truths, answers, _ = columns_of(items)
    scores = _each_alone(metric.function, truths, answers)
    if np.isclose(scores.mean(), metric.point(items)):
        best = _each_alone(metric.function, truths, truths)
        if np.isfinite(best).all():
            return scores, best

    are_numbers = truths.dtype.kind in "iuf" and answers.dtype.kind in "iuf"
    are_quantities = are_numbers and (not metric.higher_is_better or (answers % 1 != 0).any())
    if are_quantities:
        distances = np.abs(truths.astype(float) - answers)
        return -distances if metric.higher_is_better else distances, np.zeros(len(items))
    is_right = np.array(list(map(np.array_equal, truths, answers)), dtype=float)
    if metric.higher_is_better:
        return is_right, np.ones(len(items))
    return 1 - is_right, np.zeros(len(items))


def _each_alone(function: ScoreFunction, truths: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """Call the function on each pair of a truth and an answer. All are NaN if it refuses one."""
    score_of_pair: dict[tuple[str, str], float] = {}
    pairs = list(zip(map(repr, truths.tolist()), map(repr, answers.tolist()), strict=True))
    try:
        with warnings.catch_warnings(action="ignore"):
            for row, pair in enumerate(pairs):
                if pair not in score_of_pair:
                    score_of_pair[pair] = float(np.mean(function(truths[[row]], answers[[row]])))
    except (ValueError, TypeError, ArithmeticError, LookupError, AttributeError):
        return np.full(len(pairs), np.nan)
    return np.array([score_of_pair[pair] for pair in pairs], dtype=float)
