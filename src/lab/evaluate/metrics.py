"""Metrics, each a function of sums, so that resampling never has to score anything again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd


def ratio(totals: np.ndarray) -> np.ndarray:
    """The first total over the second; NaN where the second is zero."""
    with np.errstate(invalid="ignore", divide="ignore"):
        return totals[..., 0] / totals[..., 1]


@dataclass(frozen=True)
class Metric:
    """`tally` gives each item a row of numbers, and `combine` turns their totals into the score.

    With `by_unit`, each unit (a site, say) is scored first and the scores are averaged.
    """

    tally: Callable[[pd.DataFrame], np.ndarray]
    combine: Callable[[np.ndarray], np.ndarray] = ratio
    by_unit: bool = False
    higher_is_better: bool = True

    def unit_tallies(self, predictions: pd.DataFrame) -> np.ndarray:
        """Shape (units, tallies), with the units in sorted order."""
        tallies = pd.DataFrame(np.asarray(self.tally(predictions), dtype=float))
        sums = tallies.groupby(predictions["unit"].to_numpy()).sum().to_numpy()
        return np.column_stack([self.combine(sums), np.ones(len(sums))]) if self.by_unit else sums

    def score(self, totals: np.ndarray) -> np.ndarray:
        return ratio(totals) if self.by_unit else self.combine(totals)


def mean_of(column: str, by_unit: bool = False, higher_is_better: bool = True) -> Metric:
    def tally(items: pd.DataFrame) -> np.ndarray:
        return np.column_stack([items[column], np.ones(len(items))])

    return Metric(tally, by_unit=by_unit, higher_is_better=higher_is_better)
