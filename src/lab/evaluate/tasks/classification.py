"""Classification. Each group of near-duplicates is one unit."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, ask_about, single_values
from lab.evaluate.contract import MISSING, UNKNOWN, ask
from lab.evaluate.duplicates import distinct
from lab.evaluate.labels import as_gold_labels, warn_of_unknown, with_gold_labels
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.tasks.estimators import reading_fields, whole_text
from lab.names import unused_name
from lab.text.fields import FIELDS

NO_ANSWER = "(no answer)"
_OWN_COLUMNS = ("id", "label", "title", "fold", "correct")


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
        contract.require_gold(pages, "label")
        kept = distinct(pages.assign(whole=whole_text(pages)), "whole")
        return cls(kept.drop(columns="whole"), test, folds, train_size, seed)

    @cached_property
    def splits(self) -> list[splits.Split]:
        contract.require_gold(self.pages, "label")
        if self.cv is not None:
            groups = splits.groups_of(self.pages)
            parts = splits.by_splitter(self.cv, self.pages, self.pages["label"], groups)
        elif isinstance(self.test, str):
            parts = splits.marked(self.pages, self.test)
        elif self.test is None:
            parts = splits.folds(self.pages, self.folds, self.seed)
        else:
            parts = splits.holdout(self.pages, self.test, self.seed)
        if self.train_size is None:
            return parts
        return splits.thinned(parts, self.pages["label"], self.train_size, self.seed)

    @cached_property
    def setting_limits(self) -> dict[str, int]:
        """The most that each of the `settings` can be, on this data."""
        whole = replace(self, train_size=None).splits
        return {"train_size": max(len(train) for train, _ in whole)}

    def parts(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The training and test pages of the first split."""
        train, test = self.splits[0]
        return self.pages.iloc[train], self.pages.iloc[test]

    def predict(self, method: Any) -> pd.DataFrame:
        pages, groups = contract.numbered(self.pages), splits.groups_of(self.pages)
        frames = []
        for fold, (train, test) in enumerate(self.splits):
            tested = pages.iloc[test]
            answers = _answers(method, pages.iloc[train], tested)
            # What else the method gave is kept, such as a score, but never in the gold's place.
            further = contract.carried(answers.drop(columns="predicted"), _OWN_COLUMNS)
            items = tested.filter(["id", "label", "title"]).assign(predicted=answers["predicted"])
            frames.append(pd.concat([items, further], axis=1).assign(fold=fold, unit=groups[test]))
        return _marked(pd.concat(frames), pages["label"].unique().tolist()).reset_index(drop=True)


def _answers(method: Any, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    if hasattr(method, "fit"):
        contract.require_learner(method, "fit", "predict")
        estimator = reading_fields(clone(method))
        ask(estimator.fit, train.filter(FIELDS), train["label"].to_numpy())
        answers = ask_about(estimator.predict, test.filter(FIELDS))
    else:
        answers = ask_about(method, train.filter(["label", *FIELDS]), test.filter(FIELDS))
    return aligned(answers, test, trained_on=train.index)


def _marked(items: pd.DataFrame, classes: list[Any]) -> pd.DataFrame:
    """With each answer written as the gold is, and marked as correct, missing or unknown."""
    ids = contract.ids_of(items)
    answers = single_values(items["predicted"], ids, "label")
    if "" not in classes:
        answers = [None if answer == "" else answer for answer in answers]
    labels = as_gold_labels(answers, classes)
    missing = np.array([answer is None for answer in answers])
    known = np.array([label is not None for label in labels])
    unknown = ~known & ~missing
    strays = [row for row in np.flatnonzero(unknown) if isinstance(answers[row], str)]
    if strays and known.any():
        warn_of_unknown("labels", answers[strays[0]], ids.iloc[strays[0]], classes, len(strays))
    predicted = pd.Series(with_gold_labels(answers, labels), items.index, dtype=object)
    return items.assign(
        predicted=predicted.infer_objects(),
        correct=[label == gold for label, gold in zip(labels, items["label"], strict=True)],
        **{MISSING: missing, UNKNOWN: unknown},
    )


def confusion(items: pd.DataFrame) -> pd.DataFrame:
    """Counts, with a row for each true class and a column for each answer.

    Missing answers are counted in a last column, "(no answer)".
    """
    answered = items["predicted"].notna()
    found = {*items["label"], *items["predicted"][answered]}
    classes = sorted(found, key=lambda label: (isinstance(label, str), label))
    answers = items["predicted"].astype(object).where(answered, NO_ANSWER)
    counts = pd.crosstab(items["label"].astype(object).to_numpy(), answers.to_numpy())
    columns = classes if answered.all() else [*classes, NO_ANSWER]
    counts = counts.reindex(index=classes, columns=columns, fill_value=0)
    return counts.rename_axis(index=unused_name("label", columns), columns="predicted")
