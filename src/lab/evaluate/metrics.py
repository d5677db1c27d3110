"""The tasks' metrics. Each is a function of sums, so resampling never scores an item again.

`lab.evaluate.statistics` explains tallies. For a metric that is a user's own function of truths
and answers, `lab.evaluate.scorers.Scorer` offers the same methods as `Metric`.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from lab.evaluate import statistics
from lab.evaluate.contract import MISSING_COLUMN, UNKNOWN_COLUMN, ids_of, refusal, short_repr
from lab.evaluate.labels import only_unknown_error
from lab.evaluate.statistics import ratio

TIE_TOLERANCE = 1e-12  # a unit on which two methods are this close is neither a win nor a loss


@dataclass(frozen=True)
class Metric:
    """A score that is worked out from sums over the items, for a task's `metrics`.

    For the plain mean of a column, use `mean_of`.

    Parameters
    ----------
    tally
        A function from the predictions to an array of shape (n_items, n_tallies): the numbers
        that each item adds to the totals.
    combine
        A function from totals of shape (..., n_tallies) to scores of shape (...). By default it
        divides the first total by the second.
    by_unit
        Whether to score each unit (a site, say) first, and then average the units' scores.
    higher_is_better
        False for an error or a loss.
    is_share
        True if the score cannot pass 1, where its values might not show that.

    Examples
    --------
    Precision is the number of right finds over the number of finds.

    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Metric
    >>> precision = Metric(lambda items: items[["right", "found"]].to_numpy())
    >>> items = pd.DataFrame({"right": [1, 2], "found": [1, 4], "unit": ["page 1", "page 2"]})
    >>> precision.point(items)
    0.6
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
        """Raise a `LabError` if one method's score would not be true.

        `items` are all of its predictions, and `chosen` are those to be scored. `name` is what to
        call this metric in the message.
        """
        _require_some_known_label(items)
        tallies = np.asarray(self.tally(chosen), dtype=float).reshape(len(chosen), -1)
        unscored = ~np.isfinite(tallies).all(axis=1)
        if unscored.any():
            first = chosen.get("id", chosen["unit"])[unscored].iloc[0]
            raise refusal(
                f"has no {name} (it is NaN or infinite) for {unscored.sum():,} of "
                f"{len(chosen):,} items, such as {short_repr(first)}. To leave them out would "
                "flatter it: give each an answer, or have the task score a missing one."
            )

    def unit_tallies(self, predictions: pd.DataFrame) -> np.ndarray:
        """Add up the tallies of each unit. The shape is (n_units, n_tallies), in sorted order.

        With `by_unit`, a unit's row is (its score, 1), so that the totals give the mean score.
        """
        tallies = pd.DataFrame(np.asarray(self.tally(predictions), dtype=float))
        sums = tallies.groupby(predictions["unit"].to_numpy()).sum().to_numpy()
        if self.by_unit:
            return np.column_stack([self.combine(sums), np.ones(len(sums))])
        return sums

    def score(self, totals: np.ndarray) -> np.ndarray:
        """Turn sums of rows of `unit_tallies`, of shape (..., n_tallies), into scores."""
        return ratio(totals) if self.by_unit else self.combine(totals)

    def point(self, items: pd.DataFrame) -> float:
        """Return the score of one method's predictions."""
        return float(self.score(self.unit_tallies(items).sum(axis=0)))

    def interval(self, items: pd.DataFrame, seed: int) -> tuple[float, float]:
        """Return the 95% bootstrap interval of the score of one method's predictions."""
        low, high = statistics.interval(self.unit_tallies(items), self.score, seed, self._kind)
        if self.is_share:
            return statistics.clip_to_one(low, high)
        return low, high

    def versus(self, items: pd.DataFrame, base: pd.DataFrame, seed: int) -> dict[str, float]:
        """Compare a method's predictions with the baseline's, `base`, on the same units.

        The result has the difference, its interval, the p-value, and the units won and lost, under
        the names of their columns in a table.
        """
        both = self._tallies_of_both(items, base)
        tallies, base_tallies = np.split(both, 2)
        difference = self.score(tallies.sum(axis=0)) - self.score(base_tallies.sum(axis=0))

        low, high = statistics.paired_interval(tallies, base_tallies, self.score, seed)
        if self.is_share or statistics.looks_like_share(self.score(both), self._kind):
            low, high = statistics.clip_to_one(low, high)

        unit_gains = self.score(tallies) - self.score(base_tallies)
        if not self.higher_is_better:
            unit_gains = -unit_gains
        return {
            "difference": float(difference),
            "difference_low": low,
            "difference_high": high,
            "p": statistics.paired_p(tallies, base_tallies, self.score, seed),
            "wins": int((unit_gains > TIE_TOLERANCE).sum()),
            "losses": int((unit_gains < -TIE_TOLERANCE).sum()),
        }

    def unit_scores(self, items: pd.DataFrame, base: pd.DataFrame) -> pd.DataFrame:
        """Return each unit's `score` and `baseline_score`, by which `versus` counts wins."""
        scores, base_scores = np.split(self.score(self._tallies_of_both(items, base)), 2)
        _, units = pd.factorize(items["unit"], sort=True)
        return pd.DataFrame({"score": scores, "baseline_score": base_scores}, units)

    def _tallies_of_both(self, items: pd.DataFrame, base: pd.DataFrame) -> np.ndarray:
        """Return the unit tallies of `items` above those of `base`: (2 * n_units, n_tallies).

        They are tallied together, so that both have a column for every class.
        """
        units, _ = pd.factorize(pd.concat([items["unit"], base["unit"]]), sort=True)
        units[len(items) :] += units.max() + 1  # the baseline's units are numbered after the others
        return self.unit_tallies(pd.concat([items, base], ignore_index=True).assign(unit=units))


def _require_some_known_label(items: pd.DataFrame) -> None:
    """Refuse a method whose every answer is a label that the gold never uses."""
    if UNKNOWN_COLUMN not in items or not items[UNKNOWN_COLUMN].any():
        return
    if (items[UNKNOWN_COLUMN] | items[MISSING_COLUMN]).all():
        unknown = items[items[UNKNOWN_COLUMN]]
        answer = unknown["predicted"].iloc[0]
        raise only_unknown_error("labels", answer, ids_of(unknown).iloc[0], items["label"].unique())


def mean_of(
    column: str, by_unit: bool = False, higher_is_better: bool = True, is_share: bool = False
) -> Metric:
    """Make a metric that is the mean of a column of the predictions.

    Parameters
    ----------
    column
        The column's name. Every item must have a number there, or True or False.
    by_unit
        Whether to take each unit's mean first, so that a large site counts as much as a small one.
    higher_is_better
        False for an error or a loss.
    is_share
        True if the mean cannot pass 1, as for a rate of errors. Its interval then cannot either.

    Returns
    -------
    Metric
        For a task's `metrics`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import mean_of
    >>> items = pd.DataFrame({"right": [1, 1, 1, 0], "unit": ["large", "large", "large", "small"]})
    >>> mean_of("right").point(items)
    0.75
    >>> mean_of("right", by_unit=True).point(items)
    0.5
    """

    def tally(items: pd.DataFrame) -> np.ndarray:
        values = items[column].to_numpy(dtype=float, na_value=np.nan)
        return np.column_stack([values, np.ones(len(items))])

    return Metric(tally, by_unit=by_unit, higher_is_better=higher_is_better, is_share=is_share)
