"""`lab.compare`: run named methods on one task, and tell real differences from noise."""

import time
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate import statistics
from lab.evaluate.metrics import Metric
from lab.evaluate.tasks import Task, as_task
from lab.parallel import Workers
from lab.progress import progress
from lab.text.reuse import reusing


@dataclass(frozen=True, repr=False)
class Comparison:
    """`predictions` has every method's result on every item, for error analysis.

    An ablation's `settings` have a row for each method, and take the place of its name in tables.
    """

    predictions: pd.DataFrame
    metrics: Mapping[str, Metric]
    seconds: dict[str, float]
    baseline: str | None = None
    seed: int = 0
    task: str = ""
    settings: pd.DataFrame | None = None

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
        table = _corrected(pd.DataFrame(rows))
        if "seed" in items:
            spread = [
                r.groupby("seed").apply(partial(self._point, name, m)).std()
                for m, r in results.items()
            ]
            table["sd_over_seeds"] = spread
        if self.settings is None:
            return table
        return self.settings.loc[table.pop("method")].reset_index(drop=True).join(table)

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


@dataclass(frozen=True)
class Trial:
    name: str
    method: Any
    task: Task
    seed: int | None = None


def _attempt(trials: list[Trial], reuse: bool, number: int) -> tuple[pd.DataFrame, float]:
    trial, started = trials[number], time.perf_counter()
    try:
        with reusing(reuse):
            items = trial.task.predict(trial.method)
    except Exception as error:
        error.add_note(f"This happened in the method {trial.name!r}.")
        raise
    seeded = items if trial.seed is None else items.assign(seed=trial.seed)
    return seeded, time.perf_counter() - started


def run_trials(
    trials: list[Trial], baseline: str | None, seed: int, reuse: bool, workers: Workers
) -> Comparison:
    if not trials:
        raise LabError("There is nothing to compare.")
    # Each worker gets all the trials once, so that it parses and segments their data once.
    outcomes = workers.map(partial(_attempt, trials, reuse), range(len(trials)))
    frames, seconds = [], dict.fromkeys((trial.name for trial in trials), 0.0)
    for trial in progress(trials, "Comparing"):
        items, taken = next(outcomes)
        frames.append(pd.DataFrame({"method": trial.name}, items.index).join(items))
        seconds[trial.name] += taken
    next(outcomes, None)  # lets the workers go
    task = trials[0].task
    return Comparison(
        pd.concat(frames, ignore_index=True),
        task.metrics,
        seconds,
        baseline,
        seed,
        type(task).__name__,
    )


def compare(
    methods: Mapping[str, Any],
    data: Task | pd.DataFrame | str,
    baseline: str | None = None,
    *,
    seed: int = 0,
    reuse: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Comparison:
    """Run each method on `data`: a data set's name, a DataFrame like it, or a task.

    The `baseline` is the first method unless another is named. With `reuse`, each text is parsed
    and segmented once for all methods and later calls. That is faster, but the first method to
    need a text pays for it, so the times no longer compare.
    """
    names = list(map(str, methods))
    require_choice("baseline", baseline, [*names, None])
    task = as_task(data, seed)
    trials = [
        Trial(name, method, task) for name, method in zip(names, methods.values(), strict=True)
    ]
    first = names[0] if len(names) > 1 else None
    return run_trials(trials, baseline or first, seed, reuse, Workers(jobs, scheduler))
