"""Classification. Each group of near-duplicates is one unit."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.errors import LabError
from lab.evaluate import splits
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.tasks.estimators import reading_fields, whole_text
from lab.methods.classification.terms import FIELDS


def _class_tallies(items: pd.DataFrame) -> np.ndarray:
    members = pd.get_dummies(items["label"]).to_numpy()
    return np.hstack([members & items[["correct"]].to_numpy(), members])


def _macro_recall(totals: np.ndarray) -> np.ndarray:
    right, pages = np.split(totals, 2, axis=-1)
    return (right / np.where(pages > 0, pages, 1)).sum(axis=-1) / (pages > 0).sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Classification:
    """Cross-validated in `folds`, unless `test` holds pages back: a number, a share, or the value
    that marks them in a column `split`. At most `train_size` pages are trained on.

    A method is a scikit-learn classifier, or a function from (training pages, test pages) to the
    test pages' labels. Either gets a DataFrame of the fields. A scikit-learn `cv` replaces `folds`.
    """

    pages: pd.DataFrame
    test: float | str | None = None
    folds: int = 5
    train_size: int | None = None
    seed: int = 0
    cv: Any = None

    settings: ClassVar = ("train_size",)
    metrics: ClassVar = {
        "accuracy": mean_of("correct"),
        "macro_recall": Metric(_class_tallies, _macro_recall),
        "recall": mean_of("correct"),  # accuracy's name when the items are one class's
    }

    @classmethod
    def without_copies(
        cls,
        pages: pd.DataFrame,
        test: float | str | None = None,
        folds: int = 5,
        train_size: int | None = None,
        seed: int = 0,
    ) -> Self:
        """Drop exact copies first, and keep near-copies on one side of every split."""
        if unlabelled := pages["label"].isna().sum():
            raise LabError(f"{unlabelled} pages have no label; fill them in or drop them.")
        kept = distinct(pages.assign(whole=whole_text(pages)), "whole")
        return cls(kept.drop(columns="whole"), test, folds, train_size, seed)

    @cached_property
    def splits(self) -> list[splits.Split]:
        if self.cv is not None:
            groups = splits.groups_of(self.pages)
            parts = splits.by_splitter(self.cv, self.pages, self.pages["label"], groups)
        elif isinstance(self.test, str):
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
        fitted = reading_fields(clone(method)).fit(train.filter(FIELDS), train["label"].to_numpy())
        return fitted.predict(test.filter(FIELDS))

    def predict(self, method: Any) -> pd.DataFrame:
        frames = []
        groups = splits.groups_of(self.pages)
        for fold, (train, test) in enumerate(self.splits):
            answers = self._answers(method, self.pages.iloc[train], self.pages.iloc[test])
            items = self.pages.filter(["id", "label", "title"]).iloc[test]
            given = answers if isinstance(answers, pd.DataFrame) else {"predicted": answers}
            columns = {name: list(values) for name, values in given.items()}
            frames.append(items.assign(**columns, fold=fold, unit=groups[test]))
        items = pd.concat(frames, ignore_index=True)
        return items.assign(correct=items["predicted"].astype(str) == items["label"].astype(str))


def confusion(items: pd.DataFrame) -> pd.DataFrame:
    """Counts, with a row for each true class and a column for each answer."""
    classes = sorted({*items["label"], *items["predicted"]})
    counts = pd.crosstab(items["label"], items["predicted"])
    return counts.reindex(index=classes, columns=classes, fill_value=0)
