"""A score for each item, under a metric that was made to score many at once."""

import warnings
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab.evaluate.metrics import TIE_TOLERANCE, Metric
from lab.evaluate.probing import ScoreFunction, ignores_names_or_scale
from lab.evaluate.scorers import Scorer, columns_of

MAX_PAIRS_FOR_A_TABLE = 2000  # of a truth and an answer; each costs a call of the user's function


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
    nothing of one item, so then an answer is simply set against the gold. Even that means nothing
    for a cluster's number or under a correlation, and then the scores are NaN.
    """
    truths, answers, _ = columns_of(items)
    if (scores := _scores_if_a_mean(metric, items)) is not None:
        best = _each_alone(metric.function, truths, truths)
        if np.isfinite(best).all():
            return scores, best
    if ignores_names_or_scale(metric.function, truths, answers):
        return np.full(len(items), np.nan), np.full(len(items), np.nan)

    are_numbers = truths.dtype.kind in "iuf" and answers.dtype.kind in "iuf"
    are_quantities = are_numbers and (not metric.higher_is_better or (answers % 1 != 0).any())
    if are_quantities:
        distances = np.abs(truths.astype(float) - answers)
        return -distances if metric.higher_is_better else distances, np.zeros(len(items))
    is_right = np.array(list(map(np.array_equal, truths, answers)), dtype=float)
    if metric.higher_is_better:
        return is_right, np.ones(len(items))
    return 1 - is_right, np.zeros(len(items))


def _scores_if_a_mean(metric: Scorer, items: pd.DataFrame) -> np.ndarray | None:
    """Return what the function gives each item alone, if its score is the mean of those."""
    truths, answers, _ = columns_of(items)
    scores = _each_alone(metric.function, truths, answers)
    return scores if np.isclose(scores.mean(), metric.point(items)) else None


def counts_of_wins(metric: Scorer, items: pd.DataFrame, base: pd.DataFrame) -> dict[str, float]:
    """Count the units won and lost, if the metric is a mean over items; or else give nothing."""
    n_pairs = len(set(zip(*(map(repr, column) for column in columns_of(items)[:2]), strict=True)))
    if n_pairs > MAX_PAIRS_FOR_A_TABLE:
        return {}
    means = []
    for rows in (items, base):
        scores = _scores_if_a_mean(metric, rows)
        if scores is None:
            return {}
        means.append(pd.Series(scores).groupby(rows["unit"].to_numpy()).mean())
    gains = means[0] - means[1] if metric.higher_is_better else means[1] - means[0]
    return {"wins": (gains > TIE_TOLERANCE).sum(), "losses": (gains < -TIE_TOLERANCE).sum()}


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
