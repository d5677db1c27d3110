"""`lab.compare`: run named methods on one task, and tell real differences from noise."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate import statistics
from lab.evaluate.metrics import Metric
from lab.progress import progress
from lab.text.reuse import reusing


class Task(Protocol):
    """Data with its gold, and the way that a method is run and scored on it."""

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The first is the headline."""

    def predict(self, method: Any) -> pd.DataFrame:
        """One row an item, in the same order for every method. `unit` names what is resampled."""


@dataclass(frozen=True, repr=False)
class Comparison:
    """`predictions` has every method's result on every item, for error analysis."""

    predictions: pd.DataFrame
    metrics: Mapping[str, Metric]
    seconds: dict[str, float]
    baseline: str | None = None
    seed: int = 0

    def of(self, method: str) -> pd.DataFrame:
        require_choice("method", method, self.seconds)
        return self.predictions[self.predictions["method"] == method].reset_index(drop=True)

    def table(
        self,
        metric: str | None = None,
        *,
        baseline: str | Literal[False] | None = None,
        where: str | None = None,
        by: str | None = None,
        also: tuple[str, ...] = (),
    ) -> pd.DataFrame:
        """A row a method: its score and 95% interval, and its paired difference from the baseline.

        `where` is a pandas query that picks items; `by` names a column to break the table down
        by; `also` adds further metrics, or "seconds". `wins` and `losses` count units. With
        `baseline=False` nothing is tested.
        """
        metric = metric or next(iter(self.metrics))
        baseline = self.baseline if baseline is None else baseline or None
        for name in (metric, *also):
            require_choice("metric", name, [*self.metrics, "seconds"])
        require_choice("baseline", baseline, [*self.seconds, None])
        items = self.predictions.query(where) if where else self.predictions
        if items.empty:
            raise LabError(f"No item is left to score where {where}.")
        if by is None:
            return self._table(items, metric, baseline, also)
        groups = items.groupby(by, sort=False)
        return stack({key: self._table(group, metric, baseline, also) for key, group in groups}, by)

    def _table(
        self, items: pd.DataFrame, name: str, baseline: str | None, also: tuple[str, ...]
    ) -> pd.DataFrame:
        metric = self.metrics[name]
        results = dict(iter(items.groupby("method", sort=False)))
        tallies = {method: metric.unit_tallies(result) for method, result in results.items()}
        rows = []
        for method, own in tallies.items():
            low, high = statistics.share_interval(own, metric.score, self.seed)
            row = {"method": method, name: metric.score(own.sum(axis=0)), "low": low, "high": high}
            if baseline is not None:
                row |= _versus(own, tallies[baseline], metric, self.seed, method == baseline)
            rows.append(
                row | {extra: self._point(extra, method, results[method]) for extra in also}
            )
        return _corrected(pd.DataFrame(rows))

    def _point(self, name: str, method: str, items: pd.DataFrame) -> float:
        if name == "seconds":
            return self.seconds[method]
        metric = self.metrics[name]
        return float(metric.score(metric.unit_tallies(items).sum(axis=0)))

    def scores(self, metric: str, by: str) -> pd.DataFrame:
        """Scores alone: a row for each value of the column `by`, and a column for each method."""
        require_choice("metric", metric, self.metrics)
        groups = self.predictions.groupby([by, "method"], sort=False)
        points = {key: self._point(metric, key[1], group) for key, group in groups}
        wide = pd.Series(points).unstack().reindex(self.predictions[by].unique())
        return wide[list(self.seconds)].rename_axis(by).reset_index()

    def __repr__(self) -> str:
        return self.table(also=("seconds",)).to_string(index=False, float_format="{:.3f}".format)

    def _repr_html_(self) -> str:
        return self.table(also=("seconds",)).to_html(index=False, float_format="{:.3f}".format)


def _versus(
    own: np.ndarray, base: np.ndarray, metric: Metric, seed: int, is_baseline: bool
) -> dict[str, float]:
    names = ("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses")
    if is_baseline:
        return dict.fromkeys(names, np.nan)
    gains = (metric.score(own) - metric.score(base)) * (1 if metric.higher_is_better else -1)
    figures = (
        float(metric.score(own.sum(axis=0)) - metric.score(base.sum(axis=0))),
        *statistics.paired_interval(own, base, metric.score, seed),
        statistics.paired_p(own, base, metric.score, seed),
        np.nan,
        int((gains > 1e-12).sum()),
        int((gains < -1e-12).sum()),
    )
    return dict(zip(names, figures, strict=True))


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    if "p" not in table:
        return table
    counts = table.astype({"wins": "Int64", "losses": "Int64"})
    return counts.assign(p_holm=statistics.holm(table["p"].to_numpy()))


def stack(tables: Mapping[Any, pd.DataFrame], name: str) -> pd.DataFrame:
    """Join tables under a new first column, and correct their tests as one family."""
    return _corrected(
        pd.concat(tables, names=[name, None]).reset_index(name).reset_index(drop=True)
    )


def compare(
    methods: Mapping[str, Any],
    task: Task,
    baseline: str | None = None,
    *,
    seed: int = 0,
    reuse: bool = False,
) -> Comparison:
    """Run each method on the task. `seed` drives the resampling.

    With `reuse`, each text is segmented once for all methods and later calls. That is faster,
    but the first method to need a text pays for it, so the times no longer compare.
    """
    if not methods:
        raise LabError("There are no methods to compare.")
    require_choice("baseline", baseline, [*methods, None])
    results, seconds = {}, {}
    with reusing(reuse):
        for name in progress(methods, "Comparing"):
            started = time.perf_counter()
            results[name] = task.predict(methods[name])
            seconds[name] = time.perf_counter() - started
    predictions = pd.concat(results, names=["method", None]).reset_index("method")
    return Comparison(predictions.reset_index(drop=True), task.metrics, seconds, baseline, seed)
