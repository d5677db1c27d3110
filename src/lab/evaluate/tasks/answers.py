"""Any table with a column of right answers. It has no metric but the one that a user gives."""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import GroupKFold

from lab.errors import LabError, require_choice
from lab.evaluate import splits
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
        require_choice("gold column", self.gold, self.table)
        if lacking := self.table[self.gold].isna().sum():
            raise LabError(f"{lacking} rows have no {self.gold}; fill them in or drop them.")
        given = self.table.drop(columns=[self.gold, "id", "group"], errors="ignore")
        truths, units = self.table[self.gold], splits.groups_of(self.table)
        items = self.table.drop(columns=[self.gold, "method", "seed"], errors="ignore")
        items, frames = items.assign(gold=truths, unit=units).reset_index(drop=True), []
        if is_clustering(method):  # folds would renumber clusters
            return items.assign(predicted=reading_fields(clone(method)).fit_predict(given))
        if self.cv is None and not hasattr(method, "fit"):
            parts = [(np.arange(0), np.arange(len(given)))]
        else:
            usual = GroupKFold(min(5, units.max() + 1), shuffle=True, random_state=self.seed)
            parts = splits.by_splitter(self.cv or usual, given, truths, units)
        for train, test in parts:
            if hasattr(method, "fit"):
                fitted = reading_fields(clone(method)).fit(given.iloc[train], truths.iloc[train])
                answers = list(fitted.predict(given.iloc[test]))
            else:
                answers = list(map(method, given.iloc[test].to_dict("records")))
            frames.append(items.iloc[test].assign(predicted=answers))
        return pd.concat(frames).sort_index(kind="stable", ignore_index=True)
