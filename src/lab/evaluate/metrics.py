"""Metrics, each a function of sums, so that resampling never has to score anything again."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.evaluate import statistics
from lab.evaluate.contract import MISSING, UNKNOWN, ids_of, refusal, shown
from lab.evaluate.labels import only_unknown
from lab.evaluate.statistics import ratio


@dataclass(frozen=True)
class Metric:
    """`tally` gives each item a row of numbers, and `combine` turns their totals into the score.

    With `by_unit`, each unit (a site, say) is scored first and the scores are averaged.
    `is_share` says that the score cannot pass 1, where its values might not show that.
    """

    tally: Callable[[pd.DataFrame], np.ndarray]
    combine: Callable[[np.ndarray], np.ndarray] = ratio
    by_unit: bool = False
    higher_is_better: bool = True
    is_share: bool = False

    @property
    def _kind(self) -> statistics.Kind:
        return "score" if self.higher_is_better else "error"

    def require_scorable(self, name: str, items: pd.DataFrame, chosen: pd.DataFrame) -> None:
        """Refuse one method's `items` if the score of the `chosen` ones would not be true."""
        if UNKNOWN in items and items[UNKNOWN].any() and (items[UNKNOWN] | items[MISSING]).all():
            first = items[items[UNKNOWN]]
            labels = items["label"].unique()
            raise only_unknown("labels", first["predicted"].iloc[0], ids_of(first).iloc[0], labels)
        unscored = ~np.isfinite(np.asarray(self.tally(chosen), dtype=float))
        unscored = unscored.reshape(len(chosen), -1).any(axis=1)
        if unscored.any():
            first = chosen.get("id", chosen["unit"])[unscored].iloc[0]
            raise refusal(
                f"has no {name} (it is NaN or infinite) for {unscored.sum():,} of "
                f"{len(chosen):,} items, such as {shown(first)}. To leave them out would flatter "
                "it: give each an answer, or have the task score a missing one."
            )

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
        bounds = statistics.interval(self.unit_tallies(items), self.score, seed, self._kind)
        return statistics.within_one(*bounds) if self.is_share else bounds

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """How two methods' results on the same units differ."""
        # Tallied together, so that both have a column for every class.
        units = pd.factorize(pd.concat([items["unit"], base["unit"]]), sort=True)[0]
        units[len(items) :] += units.max() + 1
        both = pd.concat([items, base], ignore_index=True).assign(unit=units)
        tallies = self.unit_tallies(both)
        ours, theirs = np.split(tallies, 2)
        gains = (self.score(ours) - self.score(theirs)) * (1 if self.higher_is_better else -1)
        low, high = statistics.paired_interval(ours, theirs, self.score, seed)
        if self.is_share or statistics.looks_like_share(self.score(tallies), self._kind):
            low, high = statistics.within_one(low, high)
        return {
            "difference": float(self.score(ours.sum(axis=0)) - self.score(theirs.sum(axis=0))),
            "difference_low": low,
            "difference_high": high,
            "p": statistics.paired_p(ours, theirs, self.score, seed),
            "wins": int((gains > 1e-12).sum()),
            "losses": int((gains < -1e-12).sum()),
        }


def mean_of(
    column: str, by_unit: bool = False, higher_is_better: bool = True, is_share: bool = False
) -> Metric:
    """The mean of a column of the predictions, in which every item must have a number."""

    def tally(items: pd.DataFrame) -> np.ndarray:
        values = items[column].to_numpy(dtype=float, na_value=np.nan)
        return np.column_stack([values, np.ones(len(items))])

    return Metric(tally, by_unit=by_unit, higher_is_better=higher_is_better, is_share=is_share)
