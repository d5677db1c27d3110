"""Classification. Each group of near-duplicates is one unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.pipeline import Pipeline

from lab.errors import LabError
from lab.evaluate import splits
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import Metric, mean_of
from lab.methods.classification.terms import FIELDS


def _class_tallies(items: pd.DataFrame) -> np.ndarray:
    members = pd.get_dummies(items["label"]).to_numpy()
    return np.hstack([members & items[["correct"]].to_numpy(), members])


def _macro_recall(totals: np.ndarray) -> np.ndarray:
    right, pages = np.split(totals, 2, axis=-1)
    return (right / np.where(pages > 0, pages, 1)).sum(axis=-1) / (pages > 0).sum(axis=-1)


def whole_text(pages: pd.DataFrame) -> pd.Series:
    first, *rest = (pages[field].fillna("") for field in ("title", "text") if field in pages)
    return first + "\n" + rest[0] if rest else first


@dataclass(frozen=True, eq=False)
class Classification:
    """Cross-validated in `folds`, unless `test` holds pages back: a number, a share, or the value
    that marks them in a column `split`. At most `train_size` pages are trained on.

    A method is a scikit-learn classifier of texts, or a function from (training pages, test pages)
    to the test pages' labels. A classifier gets the title and text joined; one that starts with a
    `ColumnTransformer`, or has `reads_fields`, gets a DataFrame of the fields instead.
    """

    pages: pd.DataFrame
    test: float | str | None = None
    folds: int = 5
    train_size: int | None = None
    seed: int = 0

    settings: ClassVar = ("train_size",)
    metrics: ClassVar = {
        "accuracy": mean_of("correct"),
        "macro_recall": Metric(_class_tallies, _macro_recall),
        "recall": mean_of("correct"),  # accuracy's name when the items are one class's
    }

    @classmethod
    def without_copies(cls, pages: pd.DataFrame, **options: Any) -> Self:
        """Drop exact copies first, and keep near-copies on one side of every split."""
        if unlabelled := pages["label"].isna().sum():
            raise LabError(f"{unlabelled} pages have no label; fill them in or drop them.")
        kept = distinct(pages.assign(whole=whole_text(pages)), "whole")
        return cls(kept.drop(columns="whole"), **options)

    @cached_property
    def splits(self) -> list[splits.Split]:
        if isinstance(self.test, str):
            parts = splits.marked(self.pages, self.test)
        elif self.test is None:
            parts = splits.folds(self.pages, self.folds, self.seed)
        else:
            parts = splits.holdout(self.pages, self.test, self.seed)
        return (
            parts if self.train_size is None else splits.thinned(parts, self.train_size, self.seed)
        )

    def parts(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The training and test pages of the first split."""
        train, test = self.splits[0]
        return self.pages.iloc[train], self.pages.iloc[test]

    def _answers(self, method: Any, train: pd.DataFrame, test: pd.DataFrame) -> Any:
        if not hasattr(method, "fit"):
            return method(train.filter(["label", *FIELDS]), test.filter(FIELDS))
        first = method[0] if isinstance(method, Pipeline) else method
        by_field = isinstance(first, ColumnTransformer) or hasattr(first, "reads_fields")
        seen, unseen = (
            part.filter(FIELDS) if by_field else whole_text(part) for part in (train, test)
        )
        return clone(method).fit(seen, train["label"].to_numpy()).predict(unseen)

    def predict(self, method: Any) -> pd.DataFrame:
        frames = []
        groups = splits.groups_of(self.pages)
        for fold, (train, test) in enumerate(self.splits):
            answers = self._answers(method, self.pages.iloc[train], self.pages.iloc[test])
            items = self.pages.filter(["id", "label", "title"]).iloc[test]
            frames.append(items.assign(predicted=list(answers), fold=fold, unit=groups[test]))
        items = pd.concat(frames, ignore_index=True)
        return items.assign(correct=items["predicted"].astype(str) == items["label"].astype(str))


def confusion(items: pd.DataFrame) -> pd.DataFrame:
    """Counts, with a row for each true class and a column for each answer."""
    classes = sorted({*items["label"], *items["predicted"]})
    counts = pd.crosstab(items["label"], items["predicted"])
    return counts.reindex(index=classes, columns=classes, fill_value=0)
