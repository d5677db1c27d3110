"""Any table with a column of right answers. It has no metric but the one that a user gives."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import GroupKFold

from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, ask_about, is_missing
from lab.evaluate.contract import MISSING, ask
from lab.evaluate.labels import as_gold_labels, with_gold_labels
from lab.evaluate.tasks.estimators import is_clustering, reading_fields


@dataclass(frozen=True, eq=False)
class Answers:
    """A function gets one row as a dict, and gives its answer. An estimator is cross-validated,
    unless it clusters.

    Neither sees the columns `gold`, "id" or "group". Rows of one "group" are one unit.
    """

    table: pd.DataFrame
    gold: str = "gold"
    cv: Any = None
    seed: int = 0

    metrics: ClassVar[dict[str, Any]] = {}

    def predict(self, method: Any) -> pd.DataFrame:
        contract.require_gold(self.table, self.gold)
        table = contract.numbered(self.table)
        units = splits.groups_of(table)
        rows, answers = list[int](), list[Any]()
        for train, test in self._splits(method, units):
            rows += test.tolist()
            answers += self._answers(method, table.iloc[train], table.iloc[test])
        answers = _as_the_gold(answers, table[self.gold])
        items = contract.carried(table.drop(columns=self.gold))
        items = items.assign(gold=table[self.gold], unit=units).reset_index(drop=True).iloc[rows]
        items["predicted"] = pd.Series(answers, items.index, dtype=object).infer_objects()
        items[MISSING] = list(map(is_missing, answers))
        return items.sort_index(kind="stable", ignore_index=True)

    def _inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        return rows.drop(columns=[self.gold, "id", "group"], errors="ignore")

    def _splits(self, method: Any, units: np.ndarray) -> list[splits.Split]:
        needs_no_folds = self.cv is None and not hasattr(method, "fit")
        if needs_no_folds or is_clustering(method):  # folds would renumber clusters
            return [(np.arange(0), np.arange(len(units)))]
        cv = self.cv or GroupKFold(min(5, units.max() + 1), shuffle=True, random_state=self.seed)
        return splits.by_splitter(cv, self._inputs(self.table), self.table[self.gold], units)

    def _answers(self, method: Any, train: pd.DataFrame, test: pd.DataFrame) -> list[Any]:
        if not hasattr(method, "fit"):
            rows = self._inputs(test).to_dict("records")
            answers = contract.ask_each(method, rows, contract.ids_of(test))
            return [list(each) if isinstance(each, Iterator) else each for each in answers]
        estimator = reading_fields(clone(method))
        if is_clustering(method):
            answers = ask_about(estimator.fit_predict, self._inputs(test))
        else:
            contract.require_learner(method, "fit", "predict")
            ask(estimator.fit, self._inputs(train), train[self.gold])
            answers = ask_about(estimator.predict, self._inputs(test))
        return aligned(answers, test, trained_on=train.index)["predicted"].tolist()


def _as_the_gold(answers: list[Any], truths: pd.Series) -> list[Any]:
    """Where the gold is one value an item, `array([1.0])` and "1" both answer it as 1 does."""
    if not truths.map(pd.api.types.is_scalar).all():
        return answers
    answers = [a.item() if isinstance(a, np.ndarray) and a.size == 1 else a for a in answers]
    is_text = isinstance(truths.iloc[0], str)
    if all(isinstance(a, str) == is_text for a in answers if not is_missing(a)):
        return answers  # between two texts, the spelling may be what the metric measures
    return with_gold_labels(answers, as_gold_labels(answers, truths.unique().tolist()))
