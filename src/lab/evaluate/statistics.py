"""Seeded intervals and paired tests over independent units, such as pages or sites.

Results come as *tallies*, an array of shape (n_units, n_tallies) whose rows can be added up. For
accuracy, a unit's row is (right answers, answers). A `Score` turns a sum of rows into a score, so
a resample costs only a matrix product. A *share* is a score on a scale from 0 to 1.

docs/statistics.md gives the rules, and how often the intervals cover the truth.
"""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

RESAMPLES = 4000
ALPHA = 0.05  # the level of the tests; intervals cover 1 - ALPHA

# How much of one more unit a resample gets, on average. See `bootstrap_bounds`.
EXTRA_UNIT_FOR_SHARE = 0.5  # as in Jeffreys' interval
# Chosen on the real sites' scores; see tests/evaluate/test_intervals.py.
EXTRA_UNIT_OTHERWISE = 0.25

# Differences finer than these are rounding noise.
TALLY_DECIMALS = 11
SCORE_DECIMALS = 9
SCORE_TOLERANCE = 1e-9

# What is measured, which decides how far an interval may reach.
#   score       higher is better. It is taken for a share if every unit scores from 0 to 1
#   error       lower is better. It is taken for a share if every unit scores 0 or 1
#   amount      it has no upper limit, as a speed-up or a distance has none, so it is never a share
#   difference  between two methods' scores, so it may be negative
Kind = Literal["score", "error", "amount", "difference"]
# From totals of shape (..., n_tallies) to scores of shape (...).
Score = Callable[[np.ndarray], np.ndarray]


def ratio(totals: np.ndarray) -> np.ndarray:
    """Divide the first total by the second. Zero over zero is NaN, without a warning."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return totals[..., 0] / totals[..., 1]


def _distinct_rows(tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct rows, and how many units have each.

    Units with equal tallies are interchangeable, so 10,000 right-or-wrong pages are two rows.
    """
    rounded = tallies.round(TALLY_DECIMALS) + 0.0  # adding zero turns -0.0 into 0.0
    return np.unique(rounded, axis=0, return_counts=True)


def interval(
    tallies: np.ndarray, score: Score, seed: int = 0, kind: Kind = "score"
) -> tuple[float, float]:
    """Return a 95% bootstrap interval of the score, or NaNs if there are fewer than two units."""
    n_units = len(tallies)
    if n_units < 2:
        return np.nan, np.nan
    rows, counts = _distinct_rows(tallies)
    rng = np.random.default_rng(seed)
    draws = rng.multinomial(n_units, counts / n_units, RESAMPLES)  # (RESAMPLES, n_distinct_rows)
    with np.errstate(invalid="ignore", divide="ignore"):
        resampled = score(draws.astype(float) @ rows)
        unit_scores = score(rows)
    n_nonempty_units = int(tallies.any(axis=1).sum())
    return bootstrap_bounds(resampled, unit_scores, n_nonempty_units, seed, kind)


def looks_like_share(scores: np.ndarray, kind: Kind) -> bool:
    """Whether these scores are on a scale from 0 to 1."""
    scores = scores[np.isfinite(scores)].round(SCORE_DECIMALS)
    if len(scores) == 0 or scores.min() < 0 or scores.max() > 1:
        return False
    if kind == "error":
        # An error may lie between 0 and 1 and be no share, unless each unit is just right or wrong.
        return bool(np.isin(scores, (0, 1)).all())
    return kind == "score"


def clip_to_one(low: float, high: float) -> tuple[float, float]:
    """Cut an interval off at -1 and 1, which neither a share nor a difference of two can pass."""
    return float(np.clip(low, -1, 1)), float(np.clip(high, -1, 1))


def bootstrap_bounds(
    resampled: np.ndarray, unit_scores: np.ndarray, n_units: int, seed: int, kind: Kind
) -> tuple[float, float]:
    """Return percentiles of the resampled scores, allowing for a unit that the sample missed.

    This is our own widening of the percentile bootstrap, since a few sites often miss the rare one
    on which a method fails. Each resampled score s becomes (1 - w) s + w x. Here x is the score of
    one imagined unit, a low one for the lower bound and a high one for the upper, and w is a random
    weight from Beta(extra unit, `n_units`), so it shrinks as the sample grows.

    `unit_scores`, the units' own scores, decide x. If they lie between 0 and 1, they are taken for
    shares, and x is 0 or 1. Otherwise x lies as far from the centre as the furthest of them, and
    the percentiles are widened for small samples.
    """
    if n_units < 2 or np.isnan(resampled).all():
        return np.nan, np.nan
    centre = np.nanmedian(resampled)
    unit_scores = unit_scores[np.isfinite(unit_scores)].round(SCORE_DECIMALS)
    if looks_like_share(unit_scores, kind):
        extra_unit = EXTRA_UNIT_FOR_SHARE
        lowest, highest = 0.0, 1.0
        tail = ALPHA / 2
    else:
        extra_unit = EXTRA_UNIT_OTHERWISE
        reach = abs(unit_scores - centre).max(initial=0)
        lowest, highest = centre - reach, centre + reach
        tail = _expanded_tail(n_units)

    extra_weights = np.random.default_rng(seed).beta(extra_unit, n_units, len(resampled))
    low = float(np.nanquantile(resampled + extra_weights * (lowest - resampled), tail))
    high = float(np.nanquantile(resampled + extra_weights * (highest - resampled), 1 - tail))

    # No bound passes a limit of the scale, as far as the resamples show one.
    if kind != "difference" and np.nanmin(resampled) >= 0:
        low = max(low, 0)
        if kind == "score" and np.nanmax(resampled) <= 1:
            high = min(high, 1)
    return low, high


def _expanded_tail(n_units: int) -> float:
    """Return the probability to leave in each tail, by Hesterberg's expanded percentile interval.

    It is less than ALPHA / 2, because the plain bootstrap is too narrow on few units.
    """
    t_quantile = special.stdtrit(n_units - 1, ALPHA / 2)
    return special.ndtr(np.sqrt(n_units / (n_units - 1)) * t_quantile)


def column_means(values: pd.DataFrame, name: str, value: str, seed: int = 0) -> pd.DataFrame:
    """Return the mean of each column of `values`, whose rows are independent, with its interval.

    The result has a row for each column. Its own columns are `name`, `value`, "low" and "high".
    """
    rows = []
    for heading, column in values.items():
        tallies = np.c_[column, np.ones(len(column))]
        low, high = interval(tallies, ratio, seed)
        rows.append((heading, column.mean(), low, high))
    return pd.DataFrame(rows, columns=[name, value, "low", "high"])


def paired_interval(
    a: np.ndarray, b: np.ndarray, score: Score, seed: int = 0
) -> tuple[float, float]:
    """Return the interval of score(a) - score(b), for two methods' tallies of the same units."""
    n_tallies = a.shape[1]

    def difference(totals: np.ndarray) -> np.ndarray:
        return score(totals[:, :n_tallies]) - score(totals[:, n_tallies:])

    return interval(np.hstack([a, b]), difference, seed, "difference")


def paired_p(a: np.ndarray, b: np.ndarray, score: Score, seed: int = 0) -> float:
    """Return the two-sided p-value of a randomisation test on two methods' tallies.

    If the methods are equally good, their results on any unit can be swapped. That is not
    quite so if they divide by different counts, as two precisions do: the swaps then also detect
    that one method gives fewer answers. There the paired resamples must show the difference too.
    """
    total_a = a.sum(axis=0)
    total_b = b.sum(axis=0)
    unit_differences, counts = _distinct_rows(b - a)
    rng = np.random.default_rng(seed)
    n_swapped = rng.binomial(counts, 0.5, (RESAMPLES, len(counts)))
    moved = n_swapped.astype(float) @ unit_differences  # from b to a: (RESAMPLES, n_tallies)
    observed = float(score(total_a) - score(total_b))
    p = randomisation_p(observed, score(total_a + moved) - score(total_b - moved))
    if np.array_equal(a[:, -1], b[:, -1]):
        return p

    rows, counts = _distinct_rows(np.hstack([a, b]))
    draws = rng.multinomial(len(a), counts / len(a), RESAMPLES)
    totals_a, totals_b = np.split(draws.astype(float) @ rows, 2, axis=1)
    return float(np.fmax(p, bootstrap_p(observed, score(totals_a) - score(totals_b), len(a))))


def randomisation_p(observed: float, shuffled: np.ndarray) -> float:
    """Return the share of differences that are as far from 0 as the observed one, itself included.

    >>> randomisation_p(0.5, np.array([0.1, -0.2, -0.5]))
    0.5
    """
    if np.isnan(observed):
        return np.nan
    # Negated, so that a NaN counts as extreme, which can only raise the p-value.
    as_extreme = ~(abs(shuffled) < abs(observed) - SCORE_TOLERANCE)
    return float((1 + as_extreme.sum()) / (1 + len(shuffled)))


def bootstrap_p(observed: float, resampled: np.ndarray, n_units: int) -> float:
    """Return the two-sided p-value of a t-test of a difference, from its paired resamples."""
    if n_units < 2 or np.isnan(observed) or np.isnan(resampled).all():
        return np.nan
    if abs(observed) < SCORE_TOLERANCE:
        return 1.0
    standard_error = np.nanstd(resampled) * np.sqrt(n_units / (n_units - 1))
    p = 2 * special.stdtr(n_units - 1, -abs(observed) / standard_error) if standard_error else 0
    # No less than a randomisation test could give on so many units and resamples.
    return float(max(p, 0.5 ** (n_units - 1), 1 / (1 + len(resampled))))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Apply Holm's step-down correction. Missing values are not tests, and stay missing.

    >>> holm(np.array([0.04, np.nan, 0.01])).tolist()
    [0.04, nan, 0.02]
    """
    p = np.asarray(p_values, dtype=float)
    n_tests = np.count_nonzero(~np.isnan(p))
    smallest_first = np.argsort(p)[:n_tests]  # NaNs sort last
    multiplied = p[smallest_first] * np.arange(n_tests, 0, -1)
    adjusted = np.full(len(p), np.nan)
    adjusted[smallest_first] = np.maximum.accumulate(multiplied).clip(max=1)
    return adjusted
