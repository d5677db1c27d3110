"""The tables of a comparison: scores, intervals and paired tests, made from the predictions."""

import logging
import re
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

import numpy as np
import pandas as pd

from lab.data.runs import BEHIND
from lab.errors import LabError, require_choice
from lab.evaluate import statistics
from lab.evaluate.contract import MISSING_COLUMN, naming_method
from lab.evaluate.items.base import Items
from lab.evaluate.items.scores import counts_of_wins
from lab.evaluate.metrics import Metric
from lab.evaluate.scorers import Scorer
from lab.evaluate.trials import Trial
from lab.names import unused_name
from lab.renaming import with_known_columns

log = logging.getLogger("lab")

MISSING_COUNT = "missing_answers"
# The columns that compare a method with the baseline, in their order in a table.
_PAIRED = ("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses")
_UNIT_COUNTS = ("wins", "losses", "paired_units")
# What a table's columns may be called, besides its metrics and whatever the user names.
TABLE_COLUMNS = frozenset(
    {"method", "low", "high", *_PAIRED, "paired_units", MISSING_COUNT}
    | {"seconds", "sd_over_seeds", "better"}
)


@dataclass(frozen=True, repr=False)
class Comparison:
    """Several methods' results on one task, and the tables that can be made from them.

    Attributes
    ----------
    predictions
        A row for each method and item, for error analysis.
    metrics
        By name. A table shows the first, unless another is asked for.
    seconds
        How long each method took, by its name, in the order of the methods.
    baseline
        The name of the method that the others are tested against, if there is one.
    seed
        For the intervals and the tests.
    task
        The name of the task's class.
    settings
        For an ablation, a row for each method. In tables it takes the place of the method's name.
    sample
        Whether the data was the bundled sample.
    source
        The data behind the predictions, as far as it is known.
    trials
        What was run, unless the comparison was loaded from a file.
    """

    predictions: pd.DataFrame
    metrics: Mapping[str, Metric | Scorer]
    seconds: dict[str, float]
    baseline: str | None = None
    seed: int = 0
    task: str = ""
    settings: pd.DataFrame | None = None
    sample: bool = False
    source: Items = field(default_factory=Items)
    trials: Sequence[Trial] = ()

    @property
    def named_settings(self) -> pd.DataFrame:
        """The settings under their headings in a table, where `p` is `p_`, as it is no p-value."""
        if self.settings is None:
            return pd.DataFrame()
        reserved = TABLE_COLUMNS.union(self.metrics)
        taken = reserved.union(self.settings)
        return self.settings.rename(columns={name: unused_name(name, taken) for name in reserved})

    def heading_of(self, by: str) -> str:
        """Return what the column `by` is called in a table that is broken down by it."""
        return unused_name(by, {*TABLE_COLUMNS, *self.metrics, *self.named_settings})

    def of(self, method: str) -> pd.DataFrame:
        """Return the predictions of the method with this name: a row for each item."""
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
        published: Mapping[str, float] | None = None,
    ) -> pd.DataFrame:
        """Return each method's score and 95% interval, and its paired difference from the baseline.

        Parameters
        ----------
        metric
            The name of one of `metrics`. By default, the first.
        baseline
            The method to test against, in place of the comparison's own. False tests nothing.
        where
            A pandas query that picks the items to score, by the predictions' or the data's columns.
        by
            A column of either, to break the table down by.
        also
            Further metrics, or "seconds", to show without an interval.
        published
            A paper's figure for each method, by name, to show in a column `paper`. A method that
            was not run gets a row with that figure alone.

        Returns
        -------
        DataFrame
            A row for each method. `wins` and `losses` count units. If `where` leaves the methods
            different units, a difference is over those that both have, and `paired_units` counts
            them. Unanswered items are scored as wrong, and `missing_answers` counts any.
        """
        metric = metric or next(iter(self.metrics))
        also = (also,) if isinstance(also, str) else also
        baseline = self._baseline_name(baseline)
        require_choice("metric", metric, self.metrics)
        for name in also:
            require_choice("metric", name, [*self.metrics, "seconds"])
        require_choice("baseline", baseline, [*self.seconds, None])

        items = self.with_columns(where, by)[self.chosen(where)]
        for name in self.metrics.keys() & {metric, *also}:
            self.require_scorable(name, items)
        if MISSING_COLUMN in items and not items[MISSING_COLUMN].any():
            items = items.drop(columns=MISSING_COLUMN)  # so that no table has a column of zeros

        if by is None:
            table = self._table_of(items, metric, baseline, also)
            if published:
                table = beside_published(table, published)
        elif published:
            raise LabError("published= has one figure for each method, so it cannot go with by=.")
        else:
            self._require_column(by)
            groups = items.groupby(by, sort=False, dropna=False)
            tables = {key: self._table_of(group, metric, baseline, also) for key, group in groups}
            table = stack(tables, self.heading_of(by))
        self._made(table, metric, where, by)
        return with_known_columns(table)

    def _made(self, table: pd.DataFrame, metric: str, where: str | None, by: str | None) -> None:
        """Called with each table that is made, for a subclass to take note of."""

    def scores(self, metric: str, by: str) -> pd.DataFrame:
        """Return scores alone: a row for each value of the column `by`, and a column a method."""
        require_choice("metric", metric, self.metrics)
        self._require_column(by)
        predictions = self.with_columns(by=by)
        self.require_scorable(metric, self.predictions)
        groups = predictions.groupby([by, "method"], sort=False, dropna=False)
        points = {
            (value, method): self._point(metric, method, items) for (value, method), items in groups
        }
        wide = pd.Series(points).unstack().reindex(predictions[by].unique())
        # Naming the columns' axis tells a display that the headings are values, and not ours.
        wide = wide[list(self.seconds)].rename_axis(columns="method")
        return wide.reset_index(names=unused_name(by, self.seconds))

    def require_scorable(self, metric: str, chosen: pd.DataFrame) -> None:
        """Raise a `LabError` that names any method whose score on the `chosen` rows is untrue."""
        for method, items in chosen.groupby("method", sort=False):
            with naming_method(method):
                self.metrics[metric].require_scorable(metric, self.of(method), items)

    def _baseline_name(self, requested: str | Literal[False] | None) -> str | None:
        if requested is None:
            return self.baseline
        if requested is False:
            return None
        return str(requested)

    def with_columns(self, where: str | None = None, by: Hashable = None) -> pd.DataFrame:
        """Return the predictions, with any column of the data that `where` or `by` names."""
        further = self.source.further_columns(self.predictions)
        named = [name for name in further if name == by or str(name) in (where or "")]
        return self.source.joined(self.predictions, named)

    def chosen(self, where: str | None) -> pd.Series:
        """Tell which of the predictions meet the condition. Some must."""
        if not where:
            return pd.Series(True, self.predictions.index)
        self._warn_if_ambiguous(re.findall(r"\w+", where))
        hint = "It must be true or false of each item, by values written out and by its columns."
        try:
            mask = self.with_columns(where).eval(where, local_dict={}, global_dict={})
        except (NameError, SyntaxError, TypeError, ValueError, AttributeError) as error:
            columns = ", ".join(map(str, self._column_names()))
            message = f"where={where!r} cannot be read ({error}). {hint} They are: {columns}."
            raise LabError(message) from error
        if not isinstance(mask, pd.Series) or pd.api.types.infer_dtype(mask) != "boolean":
            raise LabError(f"where={where!r} is no condition. {hint}")
        mask = mask.astype("boolean").fillna(False).astype(bool)
        if not mask.any():
            raise LabError(f"No item is left to score where {where}.")
        return mask

    def _column_names(self) -> list[Hashable]:
        return [*self.predictions, *self.source.further_columns(self.predictions)]

    def _require_column(self, name: str) -> None:
        if isinstance(name, list):
            raise LabError("by= takes one column. For two, add one to your data that joins them.")
        require_choice("column", name, self._column_names())
        self._warn_if_ambiguous([name])

    def _warn_if_ambiguous(self, names: list[str]) -> None:
        """Say so if a name means a column of ours, while the user's data has one so called."""
        further = self.source.further_columns(self.predictions)
        for name in set(names) - {"method", "gold"}:
            renamed = f"{name}_"
            is_shared = name in self.source.data and name in self.predictions
            if is_shared and (renamed in further or renamed in self.predictions):
                log.warning("%s is a column of lab's. Your own is called %s.", name, renamed)

    def _table_of(
        self, items: pd.DataFrame, metric: str, baseline: str | None, also: tuple[str, ...]
    ) -> pd.DataFrame:
        """Make the table of these rows of the predictions."""
        by_method = dict(iter(items.groupby("method", sort=False)))
        rows = [self._row_of(method, by_method, metric, baseline, also) for method in by_method]
        table = _with_holm(pd.DataFrame(rows))
        if "seed" in items:
            table["sd_over_seeds"] = [
                self._sd_over_seeds(metric, method, by_method[method]) for method in by_method
            ]
        if self.settings is not None:
            settings = self.named_settings.loc[table.pop("method")]
            table = settings.reset_index(drop=True).join(table)
        if not self.metrics[metric].higher_is_better:
            table["better"] = "lower"  # a column, as pandas drops attrs in a merge
        table.attrs["sample"] = self.sample
        return table

    def _row_of(
        self,
        method: str,
        by_method: Mapping[str, pd.DataFrame],
        metric_name: str,
        baseline: str | None,
        also: tuple[str, ...],
    ) -> dict[str, str | float]:
        """Make one method's row of a table, given every method's items."""
        metric = self.metrics[metric_name]
        items = by_method[method]
        low, high = metric.interval(items, self.seed)
        row: dict[str, str | float] = {
            "method": method,
            metric_name: metric.point(items),
            "low": low,
            "high": high,
        }
        if baseline is not None:
            row.update(dict.fromkeys(_PAIRED, np.nan))  # the baseline's row has the columns too
            if method != baseline:
                base = by_method.get(baseline, items[:0])  # `where` may have left it no items
                row.update(versus_on_shared_units(metric, items, base, self.seed))
        for name in also:
            row[name] = self._point(name, method, items)
        if MISSING_COLUMN in items:
            row[MISSING_COUNT] = int(items[MISSING_COLUMN].sum())
        return row

    def _point(self, name: str, method: str, items: pd.DataFrame) -> float:
        """Return a method's figure for a metric, or for "seconds"."""
        if name == "seconds":
            return self.seconds[method]
        return self.metrics[name].point(items)

    def _sd_over_seeds(self, metric: str, method: str, items: pd.DataFrame) -> float:
        return items.groupby("seed").apply(partial(self._point, metric, method)).std()


def versus_on_shared_units(
    metric: Metric | Scorer, items: pd.DataFrame, base: pd.DataFrame, seed: int
) -> dict[str, float]:
    """Compare a method with the baseline on the units that both have, and count them if not all."""
    shared_items = items[items["unit"].isin(base["unit"])]
    shared_base = base[base["unit"].isin(items["unit"])]
    paired = metric.versus(shared_items, shared_base, seed) if len(shared_items) else {}
    if paired and isinstance(metric, Scorer):
        paired |= counts_of_wins(metric, shared_items, shared_base)
    if len(shared_items) < len(items) or len(shared_base) < len(base):
        paired["paired_units"] = shared_items["unit"].nunique()
    return paired


def _with_holm(table: pd.DataFrame) -> pd.DataFrame:
    """Correct a table's tests as one family, in `p_holm`, and make its counts whole numbers."""
    headings_are_values = table.columns.name is not None  # a method or a class may be called p
    if "p" not in table or headings_are_values:
        return table
    table = table.astype({name: "Int64" for name in _UNIT_COUNTS if name in table})
    return table.assign(p_holm=statistics.holm(table["p"].to_numpy()))


def beside_published(table: pd.DataFrame, published: Mapping[str, float]) -> pd.DataFrame:
    """Put a paper's figure for each method before ours, and add a row for any that was not run."""
    if "method" not in table:
        raise LabError("published= goes with a comparison, and not with an ablation.")
    not_run = [str(name) for name in published if str(name) not in set(table["method"])]
    for name in not_run:
        for method in table["method"][table["method"].str.lower() == name.lower()]:
            raise LabError(f"published= has {name!r}, and the method is called {method!r}.")
    score = table.iloc[:, 1]
    if score.between(0, 1).all() and min(published.values()) > 1:
        log.warning("The published figures are above 1, and ours are not. Are they percentages?")
    beside = table.reindex(range(len(table) + len(not_run)))
    beside["method"] = [*table["method"], *not_run]
    figures = {str(name): figure for name, figure in published.items()}
    beside.insert(1, unused_name("paper", table), beside["method"].map(figures).astype(float))
    return beside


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
    if behind := [
        note | {"part": ", ".join(filter(None, [str(key), note["part"]]))}
        for key, table in tables.items()
        for note in table.attrs.get(BEHIND, [])
    ]:
        joined.attrs[BEHIND] = behind
    return with_known_columns(_with_holm(joined))
