"""A method is a scikit-learn classifier. Each group of near-duplicates is one unit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.splits import Split, groups_of

TEXT_FIELDS = ["title", "description", "keywords", "text", "anchors"]


def _class_tallies(items: pd.DataFrame) -> np.ndarray:
    members = pd.get_dummies(items["label"]).to_numpy()
    return np.hstack([members & items[["correct"]].to_numpy(), members])


def _macro_recall(totals: np.ndarray) -> np.ndarray:
    right, pages = np.split(totals, 2, axis=-1)
    return (right / np.where(pages > 0, pages, 1)).sum(axis=-1) / (pages > 0).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Classification:
    """The classifier gets the texts of one `column` or, without one, a DataFrame of all fields."""

    pages: pd.DataFrame
    splits: list[Split]
    column: str | None = None

    @property
    def metrics(self) -> dict[str, Metric]:
        return {
            "accuracy": mean_of("correct"),
            "macro_recall": Metric(_class_tallies, _macro_recall),
            "recall": mean_of("correct"),  # accuracy's name when the items are one class's
        }

    def predict(self, method: Any) -> pd.DataFrame:
        inputs = self.pages[self.column] if self.column else self.pages.filter(TEXT_FIELDS)
        labels = self.pages["label"].to_numpy()
        answers = [
            clone(method).fit(inputs.iloc[train], labels[train]).predict(inputs.iloc[test])
            for train, test in self.splits
        ]
        rows = np.concatenate([test for _, test in self.splits])
        items = self.pages.filter(["id", "label", "title"]).iloc[rows].reset_index(drop=True)
        predicted = np.concatenate(answers)
        return items.assign(
            predicted=predicted, correct=predicted == labels[rows], unit=groups_of(self.pages)[rows]
        )


def confusion(items: pd.DataFrame) -> pd.DataFrame:
    """Counts, with a row for each true class and a column for each answer."""
    classes = sorted({*items["label"], *items["predicted"]})
    counts = pd.crosstab(items["label"], items["predicted"])
    return counts.reindex(index=classes, columns=classes, fill_value=0)
