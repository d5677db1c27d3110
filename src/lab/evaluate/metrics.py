"""Metrics, each a function of sums, so that resampling never has to score anything again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.evaluate import statistics
from lab.evaluate.statistics import ratio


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

    def point(self, items: pd.DataFrame) -> float:
        return float(self.score(self.unit_tallies(items).sum(axis=0)))

    def interval(self, items: pd.DataFrame, seed: int) -> tuple[float, float]:
        kind: statistics.Kind = "score" if self.higher_is_better else "error"
        return statistics.interval(self.unit_tallies(items), self.score, seed, kind)

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """How two methods' results on the same units differ."""
        # Tallied together, so that both have a column for every class.
        units = pd.factorize(pd.concat([items["unit"], base["unit"]]), sort=True)[0]
        units[len(items) :] += units.max() + 1
        both = pd.concat([items, base], ignore_index=True).assign(unit=units)
        ours, theirs = np.split(self.unit_tallies(both), 2)
        gains = (self.score(ours) - self.score(theirs)) * (1 if self.higher_is_better else -1)
        low, high = statistics.paired_interval(ours, theirs, self.score, seed)
        return {
            "difference": float(self.score(ours.sum(axis=0)) - self.score(theirs.sum(axis=0))),
            "difference_low": low,
            "difference_high": high,
            "p": statistics.paired_p(ours, theirs, self.score, seed),
            "wins": int((gains > 1e-12).sum()),
            "losses": int((gains < -1e-12).sum()),
        }


def mean_of(column: str, by_unit: bool = False, higher_is_better: bool = True) -> Metric:
    def tally(items: pd.DataFrame) -> np.ndarray:
        return np.column_stack([items[column], np.ones(len(items))])

    return Metric(tally, by_unit=by_unit, higher_is_better=higher_is_better)
