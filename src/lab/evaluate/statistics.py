"""Seeded intervals and paired tests over independent units."""

from collections.abc import Callable
from typing import Literal

import numpy as np
import pandas as pd
from scipy import special

RESAMPLES = 4000
ALPHA = 0.05
# A score or an error may prove to be a share. An amount, such as a speed-up, never is one.
Kind = Literal["score", "error", "amount", "difference"]
Score = Callable[[np.ndarray], np.ndarray]


def ratio(totals: np.ndarray) -> np.ndarray:
    """The first total over the second; NaN where the second is zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return totals[..., 0] / totals[..., 1]


def _distinct(tallies: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Units with equal tallies are interchangeable, so 10,000 right-or-wrong pages are two rows."""
    return np.unique(tallies.round(11) + 0.0, axis=0, return_counts=True)  # not by rounding noise


def interval(
    tallies: np.ndarray, score: Score, seed: int = 0, kind: Kind = "score"
) -> tuple[float, float]:
    """A 95% bootstrap interval, as `bounds` makes it."""
    units = len(tallies)
    if units < 2:
        return np.nan, np.nan
    rows, counts = _distinct(tallies)
    draws = np.random.default_rng(seed).multinomial(units, counts / units, RESAMPLES)
    with np.errstate(invalid="ignore", divide="ignore"):
        scores, alone = score(draws.astype(float) @ rows), score(rows)
    return bounds(scores, alone, int(tallies.any(axis=1).sum()), seed, kind)


def looks_like_share(scores: np.ndarray, kind: Kind) -> bool:
    """Whether these scores are on a scale from 0 to 1."""
    scores = scores[np.isfinite(scores)].round(9)
    if len(scores) == 0 or scores.min() < 0 or scores.max() > 1:
        return False
    # An error may lie between 0 and 1 and be no share, unless each unit is just right or wrong.
    return kind == "score" or (kind == "error" and bool(np.isin(scores, (0, 1)).all()))


def within_one(low: float, high: float) -> tuple[float, float]:
    """An interval of a share, or of a difference of two, which cannot pass 1 on either side."""
    return float(np.clip(low, -1, 1)), float(np.clip(high, -1, 1))


def bounds(
    scores: np.ndarray, alone: np.ndarray, units: int, seed: int, kind: Kind
) -> tuple[float, float]:
    """Percentiles of resampled `scores`, allowing for a kind of unit that the sample missed.

    A few sites often miss the rare one on which a method fails. So each resample gets a random
    part of one more unit. For a share, that is half a unit at 0 or at 1, as in Jeffreys' interval.
    Otherwise it is a quarter of one as far out, on either side, as any unit's score `alone`, and
    the percentiles are widened for small samples (Hesterberg's expansion).
    """
    if units < 2 or np.isnan(scores).all():
        return np.nan, np.nan
    centre, alone = np.nanmedian(scores), alone[np.isfinite(alone)].round(9)
    if looks_like_share(alone, kind):
        weight, tail, ends = 0.5, ALPHA / 2, (0.0, 1.0)
    else:
        reach = abs(alone - centre).max(initial=0)
        tail = special.ndtr(np.sqrt(units / (units - 1)) * special.stdtrit(units - 1, ALPHA / 2))
        weight, ends = 0.25, (centre - reach, centre + reach)
    parts = np.random.default_rng(seed).beta(weight, units, len(scores))
    low, high = (
        float(np.nanquantile(scores + parts * (end - scores), share))
        for end, share in zip(ends, (tail, 1 - tail), strict=True)
    )
    if kind != "difference" and np.nanmin(scores) >= 0:  # no bound passes the scale's own limit
        return max(low, 0), min(high, 1 if kind == "score" and np.nanmax(scores) <= 1 else np.inf)
    return low, high


def means(values: pd.DataFrame, name: str, value: str, seed: int = 0) -> pd.DataFrame:
    """A row for each column of `values`, whose rows are independent: its mean and interval."""
    rows = [
        (key, column.mean(), *interval(np.c_[column, np.ones(len(column))], ratio, seed))
        for key, column in values.items()
    ]
    return pd.DataFrame(rows, columns=[name, value, "low", "high"])


def paired_interval(
    a: np.ndarray, b: np.ndarray, score: Score, seed: int = 0
) -> tuple[float, float]:
    """The interval of score(a) - score(b), resampling both by the same units."""
    width = a.shape[1]
    both = np.hstack([a, b])
    return interval(both, lambda t: score(t[:, :width]) - score(t[:, width:]), seed, "difference")


def paired_p(a: np.ndarray, b: np.ndarray, score: Score, seed: int = 0) -> float:
    """Two-sided randomisation test: if the methods are equal, a unit's results can be swapped."""
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    gaps, counts = _distinct(b - a)
    swaps = np.random.default_rng(seed).binomial(counts, 0.5, (RESAMPLES, len(counts)))
    moved = swaps.astype(float) @ gaps
    observed = float(score(total_a) - score(total_b))
    return p_value(observed, score(total_a + moved) - score(total_b - moved))


def p_value(observed: float, shuffled: np.ndarray) -> float:
    as_far = ~(abs(shuffled) < abs(observed) - 1e-9)
    return np.nan if np.isnan(observed) else float((1 + as_far.sum()) / (1 + len(shuffled)))


def bootstrap_p(observed: float, resampled: np.ndarray, units: int) -> float:
    """Two-sided t-test of a difference, by the spread of its paired resamples."""
    if units < 2 or np.isnan(observed) or np.isnan(resampled).all():
        return np.nan
    if abs(observed) < 1e-9:
        return 1.0
    error = np.nanstd(resampled) * np.sqrt(units / (units - 1))
    p = 2 * special.stdtr(units - 1, -abs(observed) / error) if error else 0
    # No less than a randomisation test could give on so many units and resamples.
    return float(max(p, 0.5 ** (units - 1), 1 / (1 + len(resampled))))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's step-down correction. Missing values are not tests, and stay missing."""
    p = np.asarray(p_values, dtype=float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = np.full(len(p), np.nan)
    adjusted[order] = np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return adjusted
