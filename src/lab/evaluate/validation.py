"""How far a classifier can be trusted: overall, class by class, and score by score.

This is what a user is told after training a classifier on their own pages, which may be very few.
"""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.stats import binomtest
from sklearn.base import BaseEstimator

from lab.evaluate.comparison import Comparison
from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.estimators import with_scores
from lab.evaluate.trials import Variant, run_trials
from lab.parallel import Workers

MIN_RELIABLE_PAGES = 30  # pages, under which a share is uncertain by more than 0.15 either way
MIN_MEDIAN_CLASS_SIZE = 5  # for the accuracy to get an interval, unless the folds are fewer
MIN_PAGES_FOR_RECALL_INTERVAL = 10  # of one class
SIGNIFICANCE = 0.05  # of the test of whether a classifier does better than guessing
N_BANDS = 10  # of equal width, into which the scores from 0 to 1 are divided


def _share_correct(correct: pd.Series, by: pd.Series, name: str, min_pages: int) -> pd.DataFrame:
    """Return each group's number of `pages`, and the share of them that is correct, as `name`.

    A group of at least `min_pages` also gets Wilson's interval, in `low` and `high`.
    """
    table = correct.groupby(by).agg(pages="size", correct="sum")
    intervals = []
    for n_pages, n_correct in table.to_numpy().tolist():
        if n_pages >= min_pages:
            intervals.append(binomtest(n_correct, n_pages).proportion_ci(method="wilson"))
        else:
            intervals.append((np.nan, np.nan))
    table[name] = table.pop("correct") / table["pages"]
    return table.join(pd.DataFrame(intervals, table.index, ["low", "high"]))


def reliability(items: pd.DataFrame) -> pd.DataFrame:
    """Return the mean `score`, and the `accuracy`, in each tenth of the scores' range.

    If the scores are true probabilities, the two agree.
    """
    items = items.dropna(subset="score")
    bands = (items["score"] * N_BANDS).astype(int).clip(upper=N_BANDS - 1)
    table = _share_correct(items["correct"], bands, "accuracy", min_pages=1)
    table.insert(0, "score", items["score"].groupby(bands).mean())
    return table.reset_index(drop=True)


def beats_guessing(items: pd.DataFrame) -> bool:
    """Whether more answers are right than if the same answers were dealt to the pages at random."""
    true_shares = items["label"].value_counts(normalize=True)
    answered_shares = items["predicted"].value_counts() / len(items)
    by_chance = min(1.0, true_shares.mul(answered_shares, fill_value=0).sum())
    test = binomtest(int(items["correct"].sum()), len(items), by_chance, alternative="greater")
    return bool(test.pvalue < SIGNIFICANCE)


def cross_validate(estimator: BaseEstimator, task: Classification) -> pd.DataFrame:
    """Cross-validate one of our classifiers. The result has one row, or none if pages are too few.

    The row has the accuracy, and two tables as lists of records: each class's recall in `classes`,
    and `reliability`. Near-copies count as one page. A class of one page cannot be both learnt and
    tested, so it is not scored. The interval is left out unless there are `MIN_RELIABLE_PAGES`
    pages, and the median class has one for each fold.
    """
    class_sizes = task.pages.groupby("label")["group"].nunique()
    testable_sizes = class_sizes[class_sizes > 1]
    most_are_testable = 2 * testable_sizes.sum() > class_sizes.sum()
    if len(testable_sizes) < 2 or not most_are_testable:
        return pd.DataFrame()
    median_size = testable_sizes.median()
    has_enough_pages = testable_sizes.sum() >= MIN_RELIABLE_PAGES
    has_large_classes = median_size >= min(task.folds, MIN_MEDIAN_CLASS_SIZE)

    # A fold that took pages from only some small classes would leave just those at a loss.
    task = replace(task, folds=min(task.folds, int(median_size)))
    if any(task.pages["label"][train].nunique() < 2 for train, _ in task.splits):
        return pd.DataFrame()
    variants = [Variant(estimator.method, with_scores(estimator))]
    items, seconds, _ = run_trials(variants, task, seeds=[None], reuse=True, workers=Workers())
    items = items[items["label"].isin(testable_sizes.index)]

    summary = Comparison(items, task.metrics, seconds).table()
    if not (has_enough_pages and has_large_classes):
        summary[["low", "high"]] = np.nan
    classes = _share_correct(
        items["correct"], items["label"], "recall", MIN_PAGES_FOR_RECALL_INTERVAL
    ).reset_index()
    return summary.assign(
        macro_recall=classes["recall"].mean(),
        pages=len(items),
        folds=len(task.splits),
        classes=[classes.to_dict("records")],
        reliability=[reliability(items).to_dict("records")],
        beats_guessing=beats_guessing(items),
    )
