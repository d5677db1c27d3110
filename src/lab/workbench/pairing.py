"""The paired test between two runs: each method's answers in one, against its own in the other."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np
import pandas as pd

from lab.data.runs import KeptAnswers, Run
from lab.errors import LabError
from lab.evaluate import statistics
from lab.evaluate.comparison import Comparison, versus_on_shared_units
from lab.evaluate.contract import gold_column
from lab.evaluate.items.base import as_text
from lab.evaluate.items.scores import item_scores
from lab.evaluate.metrics import Metric
from lab.evaluate.scorers import Scorer
from lab.workbench.kept_answers import read_answers

COLUMNS = [
    *("table", "part", "method", "metric", "before", "after"),
    *("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses"),
]
_NAMING_COLUMNS = ["unit", "id", "field", "level"]


class Paired(NamedTuple):
    """A row of `COLUMNS` for each method whose scores moved, and why any table has no test."""

    tests: pd.DataFrame
    untested: dict[str, str]


class _Scored(NamedTuple):
    """The rows of a result that a table scores, by part and method."""

    result: Comparison
    rows: dict[tuple[str, str], pd.DataFrame]


class Pairing:
    """Tests other runs against one run, `before`, whose answers are read only once."""

    def __init__(self, before: Run) -> None:
        self._before = before
        self._scored_before = cache(lambda position: _scored(before, before.answers[position]))

    def test(self, after: Run) -> Paired:
        """Test each method in each table that both runs have. Holm's correction is by table."""
        rows = []
        untested = {}
        later = {(kept.table, kept.part): kept for kept in after.answers}
        for position, kept in enumerate(self._before.answers):
            other = later.get((kept.table, kept.part))
            if other is None:
                continue
            try:
                if (kept.metric, kept.by) != (other.metric, other.by):
                    raise LabError("the two runs score it in different ways")
                tests = _tests(self._scored_before(position), _scored(after, other), kept.metric)
                rows += [{"table": kept.table} | test for test in tests]
            except LabError as error:
                untested[f"{kept.table} {kept.part}".strip()] = str(error)

        return Paired(with_holm_by_table(pd.DataFrame(rows, columns=COLUMNS)), untested)


def with_holm_by_table(tests: pd.DataFrame) -> pd.DataFrame:
    """Correct the tests of each `table` as one family, and make the counts whole numbers."""
    by_table = tests["p"].astype(float).groupby(tests["table"])
    p_holm = by_table.transform(lambda p: statistics.holm(p.to_numpy()))
    return tests.assign(p_holm=p_holm).astype({"wins": "Int64", "losses": "Int64"})


def _scored(run: Run, kept: KeptAnswers) -> _Scored:
    result = read_answers(run, kept)
    chosen = result.predictions[result.chosen(kept.where)]
    groups = chosen[kept.by].map(as_text) if kept.by else pd.Series("", chosen.index)
    rows = {
        (", ".join(filter(None, [kept.part, group])), method): items
        for (group, method), items in chosen.groupby([groups, chosen["method"]], sort=False)
    }
    return _Scored(result, rows)


def _tests(before: _Scored, after: _Scored, metric_name: str) -> Iterator[dict[str, object]]:
    """Test each method that both have, unless each item has the same score in both."""
    metric = before.result.metrics[metric_name]
    shared = [key for key in before.rows if key in after.rows]
    pairs = {key: (_in_order(before.rows[key]), _in_order(after.rows[key])) for key in shared}
    if not pairs:
        raise LabError("no method has the same name in both")
    if not all(_names(old).equals(_names(new)) for old, new in pairs.values()):
        raise LabError("the two runs scored different items, or against different gold")

    for (part, method), (old, new) in pairs.items():
        old_score = metric.point(old)
        new_score = metric.point(new)
        is_same_score = abs(new_score - old_score) <= statistics.SCORE_TOLERANCE
        if is_same_score and _score_alike(metric, old, new):
            continue
        yield {
            "part": part,
            "method": method,
            "metric": metric_name,
            "before": old_score,
            "after": new_score,
            **versus_on_shared_units(metric, new, old, before.result.seed),
        }


def _score_alike(metric: Metric | Scorer, old: pd.DataFrame, new: pd.DataFrame) -> bool:
    old_scores = item_scores(metric, old).scores
    return np.allclose(old_scores, item_scores(metric, new).scores, equal_nan=True)


def _names(items: pd.DataFrame) -> pd.DataFrame:
    """Return what says which item each row is, and what its right answer is."""
    columns = [*_NAMING_COLUMNS, gold_column(items), "parent", "gold_digest"]
    return items.filter(columns).astype(str).fillna("").reset_index(drop=True)


def _in_order(items: pd.DataFrame) -> pd.DataFrame:
    """Sort the items, since another seed puts them in other folds."""
    names = _names(items)
    return items.iloc[names.sort_values(list(names), kind="stable").index]
