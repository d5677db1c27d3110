"""How far a classifier can be trusted: overall, class by class, and score by score."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from lab.evaluate.comparison import Comparison
from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.estimators import with_scores
from lab.evaluate.trials import Variant, run_trials
from lab.parallel import Workers

FEW = 30  # pages, under which a share is uncertain by more than 0.15 either way
BANDS = 10


def _shares(right: pd.Series, by: Any, name: str, fewest: int) -> pd.DataFrame:
    """For each group: its pages, the share that are right and, from `fewest`, Wilson's interval."""
    table = right.groupby(by).agg(pages="size", right="sum")
    bounds = [
        binomtest(k, n).proportion_ci(method="wilson") if n >= fewest else (np.nan, np.nan)
        for n, k in table.to_numpy().tolist()
    ]
    table[name] = table.pop("right") / table["pages"]
    return table.join(pd.DataFrame(bounds, table.index, ["low", "high"]))


def reliability(items: pd.DataFrame) -> pd.DataFrame:
    """For each tenth of the scores' range: the mean `score`, and the `accuracy` there."""
    items = items.dropna(subset="score")
    bands = (items["score"] * BANDS).astype(int).clip(upper=BANDS - 1)
    table = _shares(items["correct"], bands, "accuracy", 1)
    table.insert(0, "score", items["score"].groupby(bands).mean())
    return table.reset_index(drop=True)


def cross_validated(estimator: Any, task: Classification) -> pd.DataFrame:
    """One row, or none if the pages are too few. Its `classes` and `reliability` hold tables.

    A class of one page cannot be both learnt and tested, so it is not scored. The interval is
    left out unless there are `FEW` pages, and the usual class has one for each fold.
    """
    pages = task.pages
    sizes = pages.groupby("label")["group"].nunique()
    testable = sizes[sizes > 1]
    if len(testable) < 2 or 2 * testable.sum() <= sizes.sum():
        return pd.DataFrame()
    enough = testable.sum() >= FEW and testable.median() >= min(task.folds, 5)
    # A fold that took pages from only some small classes would leave just those at a loss.
    task = replace(task, folds=min(task.folds, int(testable.median())))
    if any(pages["label"][rows].nunique() < 2 for rows, _ in task.splits):
        return pd.DataFrame()
    variants = [Variant(estimator.method, with_scores(estimator))]
    items, seconds = run_trials(variants, task, [None], True, Workers())
    items = items[items["label"].isin(testable.index)]
    score = Comparison(items, task.metrics, seconds).table()
    if not enough:
        score[["low", "high"]] = np.nan
    classes = _shares(items["correct"], items["label"], "recall", 10).reset_index()
    tables = {"classes": classes, "reliability": reliability(items)}
    score = score.assign(
        macro_recall=classes["recall"].mean(), pages=len(items), folds=len(task.splits)
    )
    return score.assign(**{name: [table.to_dict("records")] for name, table in tables.items()})
