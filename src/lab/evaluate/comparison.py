"""The tables of a comparison: scores, intervals and paired tests."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate import statistics
from lab.evaluate.contract import MISSING, asking
from lab.evaluate.metrics import Metric
from lab.evaluate.scorers import Scorer
from lab.names import unused_name

_PAIRED = ("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses")
MISSING_COUNT = "missing_answers"
# What a table's columns may be called, besides its metrics and whatever the user names.
TABLE_COLUMNS = frozenset(
    {"method", "low", "high", *_PAIRED, "paired_units", MISSING_COUNT}
    | {"seconds", "sd_over_seeds", "better"}
)


@dataclass(frozen=True, repr=False)
class Comparison:
    """`predictions` has every method's result on every item, for error analysis.

    An ablation's `settings` have a row for each method, and take the place of its name in tables.
    """

    predictions: pd.DataFrame
    metrics: Mapping[str, Metric | Scorer]
    seconds: dict[str, float]
    baseline: str | None = None
    seed: int = 0
    task: str = ""
    settings: pd.DataFrame | None = None
    sample: bool = False  # whether the data was the bundled sample

    @property
    def named_settings(self) -> pd.DataFrame:
        """The settings under their headings. One called `p` must not be read as a p-value."""
        if self.settings is None:
            return pd.DataFrame()
        ours = TABLE_COLUMNS.union(self.metrics)
        taken = ours.union(self.settings)
        return self.settings.rename(columns={name: unused_name(name, taken) for name in ours})

    def heading_of(self, by: str) -> str:
        """What the column `by` is called in a table that is broken down by it."""
        return unused_name(by, {*TABLE_COLUMNS, *self.metrics, *self.named_settings})

    def of(self, method: str) -> pd.DataFrame:
        method = str(method)
        require_choice("method", method, self.seconds)
        return self.predictions[self.predictions["method"] == method].reset_index(drop=True)

    def table(
        self,
        metric: str | None = None,
        *,
        baseline: str | Literal[False] | None = None,
        where: str | None = None,
        by: str | None = None,
        also: tuple[str, ...] | str = (),
    ) -> pd.DataFrame:
        """A row a method: its score and 95% interval, and its paired difference from the baseline.

        `where` is a pandas query that picks items; `by` names a column to break the table down
        by; `also` adds further metrics, or "seconds". `wins` and `losses` count units. With
        `baseline=False` nothing is tested. If `where` leaves the methods different units, a
        difference is over those that both have, and `paired_units` counts them. If any method left
        items unanswered, they are scored as wrong, and `missing_answers` counts them.
        """
        metric = metric or next(iter(self.metrics))
        also = (also,) if isinstance(also, str) else also
        if baseline is None or baseline is False:
            baseline = self.baseline if baseline is None else None
        else:
            baseline = str(baseline)
        require_choice("metric", metric, self.metrics)
        for name in also:
            require_choice("metric", name, [*self.metrics, "seconds"])
        require_choice("baseline", baseline, [*self.seconds, None])
        items = self._chosen(where) if where else self.predictions
        if items.empty:
            raise LabError(f"No item is left to score where {where}.")
        for name in self.metrics.keys() & {metric, *also}:
            self.require_scorable(name, items)
        if MISSING in items and not items[MISSING].any():
            items = items.drop(columns=MISSING)  # so that no table has a column of zeros
        if by is None:
            return self._table(items, metric, baseline, also)
        require_choice("column", by, items)
        groups = items.groupby(by, sort=False, dropna=False)
        tables = {key: self._table(group, metric, baseline, also) for key, group in groups}
        return stack(tables, self.heading_of(by))

    def _chosen(self, where: str) -> pd.DataFrame:
        hint = "It must be true or false of each item, by its columns and by values written out."
        try:
            chosen = self.predictions.eval(where, local_dict={}, global_dict={})
        except (NameError, SyntaxError, TypeError, ValueError) as error:
            raise LabError(f"where={where!r} cannot be read ({error}). {hint}") from error
        if not isinstance(chosen, pd.Series) or pd.api.types.infer_dtype(chosen) != "boolean":
            raise LabError(f"where={where!r} is no condition. {hint}")
        return self.predictions[chosen]

    def require_scorable(self, metric: str, chosen: pd.DataFrame) -> None:
        """Refuse, by a method's name, if the metric of the `chosen` items would not be true."""
        for method, own in chosen.groupby("method", sort=False):
            with asking(method):
                self.metrics[metric].require_scorable(metric, self.of(method), own)

    def _table(
        self, items: pd.DataFrame, name: str, baseline: str | None, also: tuple[str, ...]
    ) -> pd.DataFrame:
        metric = self.metrics[name]
        results = dict(iter(items.groupby("method", sort=False)))
        rows = []
        for method, own in results.items():
            low, high = metric.interval(own, self.seed)
            row = {"method": method, name: metric.point(own), "low": low, "high": high}
            if baseline is not None:
                row |= dict.fromkeys(_PAIRED, np.nan)
            if baseline not in (None, method):
                row |= _versus(metric, own, results.get(baseline, own[:0]), self.seed)
            row |= {extra: self._point(extra, method, own) for extra in also}
            if MISSING in own:
                row[MISSING_COUNT] = int(own[MISSING].sum())
            rows.append(row)
        table = _corrected(pd.DataFrame(rows))
        if "seed" in items:
            spread = [
                r.groupby("seed").apply(partial(self._point, name, m)).std()
                for m, r in results.items()
            ]
            table["sd_over_seeds"] = spread
        if self.settings is not None:
            settings = self.named_settings.loc[table.pop("method")]
            table = settings.reset_index(drop=True).join(table)
        if not metric.higher_is_better:  # a column, as pandas drops attrs in a merge
            table["better"] = "lower"
        table.attrs["sample"] = self.sample
        return table

    def _point(self, name: str, method: str, items: pd.DataFrame) -> float:
        return self.seconds[method] if name == "seconds" else self.metrics[name].point(items)

    def scores(self, metric: str, by: str) -> pd.DataFrame:
        """Scores alone: a row for each value of the column `by`, and a column for each method."""
        require_choice("metric", metric, self.metrics)
        require_choice("column", by, self.predictions)
        self.require_scorable(metric, self.predictions)
        groups = self.predictions.groupby([by, "method"], sort=False, dropna=False)
        points = {key: self._point(metric, key[1], group) for key, group in groups}
        wide = pd.Series(points).unstack().reindex(self.predictions[by].unique())
        # Naming the columns' axis tells a display that the headings are values, and not ours.
        wide = wide[list(self.seconds)].rename_axis(columns="method")
        return wide.reset_index(names=unused_name(by, self.seconds))


def _versus(
    metric: Metric | Scorer, own: pd.DataFrame, base: pd.DataFrame, seed: int
) -> dict[str, float]:
    """On the units that both have."""
    ours, theirs = own[own["unit"].isin(base["unit"])], base[base["unit"].isin(own["unit"])]
    paired = metric.versus(ours, theirs, seed) if len(ours) else {}
    if len(ours) < len(own) or len(theirs) < len(base):
        paired["paired_units"] = ours["unit"].nunique()
    return paired


def _corrected(table: pd.DataFrame) -> pd.DataFrame:
    if "p" not in table or table.columns.name is not None:
        return table
    counts = table.astype(dict.fromkeys(table.filter(["wins", "losses", "paired_units"]), "Int64"))
    return counts.assign(p_holm=statistics.holm(table["p"].to_numpy()))


def stack(tables: Mapping[Any, pd.DataFrame], name: str) -> pd.DataFrame:
    """Join tables under a new first column, and correct their tests as one family.

    Parameters
    ----------
    tables
        The tables, by the value that each gets in the new column.
    name
        The new column's name.

    Returns
    -------
    DataFrame
        All the rows. If they have a column `p`, then `p_holm` is worked out anew over them all.

    Examples
    --------
    >>> import pandas as pd
    >>> tests = {"news": pd.DataFrame({"p": [0.01]}), "forum": pd.DataFrame({"p": [0.04]})}
    >>> lab.stack(tests, "set")
         set     p  p_holm
    0   news  0.01    0.02
    1  forum  0.04    0.04
    """
    joined = pd.concat(tables, names=[name, None])
    joined = joined.rename_axis([unused_name(name, joined), None])
    joined = joined.reset_index(0).reset_index(drop=True)
    if MISSING_COUNT in joined:  # a table lacks it where nothing was missing
        joined[MISSING_COUNT] = joined[MISSING_COUNT].fillna(0).astype(int)
    joined.attrs["sample"] = any(table.attrs.get("sample") for table in tables.values())
    return _corrected(joined)
