"""The task of giving each page its class. Each group of near-copies is one unit."""

from collections.abc import Collection, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.errors import LabError
from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, ask_about_rows, single_values
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, UNKNOWN_COLUMN, ask
from lab.evaluate.duplicates import distinct
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.labels import match_labels, warn_of_unknown, with_matched_labels
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.protocols import CrossValidation, Method
from lab.evaluate.tasks.estimators import accepting_tables, whole_text
from lab.names import unused_name
from lab.text.fields import FIELDS

NO_ANSWER = "(no answer)"
USERS_GROUP = "group_"  # a table's own `group`, once near-copies have been added to the groups
_TASK_COLUMNS = ("id", "label", "title", "fold", "correct")  # of the predictions


def _class_tallies(items: pd.DataFrame) -> np.ndarray:
    """Mark each item's class if it was answered correctly, and then its class in any case.

    The shape is (n_items, 2 * n_classes).
    """
    is_in_class = pd.get_dummies(items["label"]).to_numpy()
    is_correct = items[["correct"]].to_numpy()
    return np.hstack([is_in_class & is_correct, is_in_class])


def _macro_recall(totals: np.ndarray) -> np.ndarray:
    """Return the mean recall of the classes that occur, from sums of `_class_tallies`."""
    n_correct, n_pages = np.split(totals, 2, axis=-1)
    occurs = n_pages > 0
    recalls = n_correct / np.where(occurs, n_pages, 1)
    return recalls.sum(axis=-1) / occurs.sum(axis=-1)


@dataclass(frozen=True, eq=False)
class Classification:
    """The task of giving each page its class, scored by accuracy and by macro recall.

    A method is a scikit-learn classifier, or a function from the training pages and the test pages
    to the test pages' labels. Either gets a DataFrame of the text fields, such as `title`. Unless
    the pages are known to be distinct, make the task with `Classification.without_copies`.

    Parameters
    ----------
    pages
        A table with `label` and some text fields. Pages that share a value in a column `group`
        are one unit, and are never on both sides of a split.
    test
        The pages to hold back: a number, a share below 1, or the value that marks them in a
        column `split`. By default, all the pages are cross-validated.
    folds
        The number of folds in that cross-validation.
    train_size
        The most pages to train on. By default, all that a split leaves.
    seed
        For the splits, and for the draw of `train_size` pages.
    cv
        The splits, as in scikit-learn, in place of `test` and `folds`.
    left_out
        The ids of any pages that were dropped from `pages`. A file of answers may have them.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Classification
    >>> titles = ["球队获胜", "主帅下课", "股市上涨", "银行降息"]
    >>> pages = pd.DataFrame({"title": titles, "label": ["sport", "sport", "finance", "finance"]})
    >>> def by_keyword(train, test):
    ...     return ["sport" if "球" in title else "finance" for title in test["title"]]
    >>> result = lab.compare({"keyword": by_keyword}, Classification(pages, folds=2))
    >>> result.table()["accuracy"].tolist()
    [0.75]
    """

    pages: pd.DataFrame
    test: float | str | None = None
    folds: int = 5
    train_size: int | None = None
    seed: int = 0
    cv: CrossValidation | None = None
    left_out: Collection[Hashable] = ()

    items_class: ClassVar = "lab.evaluate.items.classification:ClassificationItems"
    settings: ClassVar = ("train_size",)  # the fields that an ablation may change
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
        """Make the task without exact copies, and with near-copies on one side of every split.

        Pages are compared by their title and text together. The parameters are the class's.
        """
        contract.require_gold(pages, "label")
        pages = contract.with_ids(pages)
        if "group" in pages and USERS_GROUP not in pages:
            pages = pages.assign(**{USERS_GROUP: pages["group"]})
        whole = unused_name("whole", pages)
        kept = distinct(pages.assign(**{whole: whole_text(pages)}), whole).drop(columns=whole)
        copies = pages["id"][~pages["id"].isin(kept["id"])].unique().tolist()
        return cls(kept, test, folds, train_size, seed, left_out=copies)

    @cached_property
    def splits(self) -> list[splits.Split]:
        """For each fold, the positions in `pages` of the training pages and of the test pages."""
        contract.require_gold(self.pages, "label")
        if self.cv is not None:
            groups = splits.groups_of(self.pages)
            full_splits = splits.by_splitter(self.cv, self.pages, self.pages["label"], groups)
        elif isinstance(self.test, str):
            full_splits = splits.by_mark(self.pages, self.test)
        elif self.test is None:
            full_splits = splits.folds(self.pages, self.folds, self.seed)
        else:
            full_splits = splits.holdout(self.pages, self.test, self.seed)
        if not all(len(train) for train, _ in full_splits):
            raise LabError("No page is left to train on: are all the pages of one group?")
        if self.train_size is None:
            return full_splits
        return splits.limit_training(full_splits, self.pages["label"], self.train_size, self.seed)

    @cached_property
    def setting_limits(self) -> dict[str, int]:
        """The most that each of the `settings` can be, on this data."""
        full_splits = replace(self, train_size=None).splits
        return {"train_size": max(len(train) for train, _ in full_splits)}

    def parts(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the training pages and the test pages of the first split."""
        train, test = self.splits[0]
        return self.pages.iloc[train], self.pages.iloc[test]

    def predict(self, method: Method) -> pd.DataFrame:
        """Return a row for each page tested, with `label`, `predicted`, `correct` and `fold`."""
        pages = contract.with_ids(self.pages)
        groups = splits.groups_of(self.pages)
        if isinstance(method, GivenAnswers):
            method = self._looking_up(method, pages)
        items_by_fold = []
        for fold, (train, test) in enumerate(self.splits):
            test_pages = pages.iloc[test]
            answers = _ask_for_labels(method, pages.iloc[train], test_pages)
            items = test_pages.filter(["id", "label", "title"])
            items = items.assign(predicted=answers["predicted"])
            # What else the method gave is kept, such as a score, but never in the gold's place.
            extra_columns = contract.rename_reserved_columns(
                answers.drop(columns="predicted"), _TASK_COLUMNS
            )
            items = pd.concat([items, extra_columns], axis=1)
            items_by_fold.append(items.assign(fold=fold, unit=groups[test], **{DATA_ROW: test}))
        classes = pages["label"].unique().tolist()
        return _mark_answers(pd.concat(items_by_fold), classes).reset_index(drop=True)

    def _looking_up(self, given: GivenAnswers, pages: pd.DataFrame) -> Method:
        """Return a method that answers from the table, which must have every fold's pages."""
        ids = pages["id"].iloc[np.unique(np.concatenate([test for _, test in self.splits]))]
        answers = given.answers_for(ids, [*pages["id"], *self.left_out], "label")
        by_index = pd.Series(answers, ids.index, dtype=object)
        return lambda train, test: by_index.loc[test.index].tolist()


def _ask_for_labels(method: Method, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    """Run the method on one split, and return its answers as `aligned` gives them."""
    if hasattr(method, "fit"):
        contract.require_learner(method, "fit", "predict")
        estimator = accepting_tables(clone(method))
        ask(estimator.fit, train.filter(FIELDS), train["label"].to_numpy())
        answers = ask_about_rows(estimator.predict, test.filter(FIELDS))
    else:
        answers = ask_about_rows(method, train.filter(["label", *FIELDS]), test.filter(FIELDS))
    return aligned(answers, test, trained_on=train.index)


def _mark_answers(items: pd.DataFrame, classes: list[Hashable]) -> pd.DataFrame:
    """Write each answer as the gold is written, and mark it as correct, missing or unknown."""
    ids = contract.ids_of(items)
    answers = single_values(items["predicted"], ids, "label")
    if "" not in classes:
        answers = [None if answer == "" else answer for answer in answers]
    labels = match_labels(answers, classes)
    is_missing = np.array([answer is None for answer in answers])
    is_known = np.array([label is not None for label in labels])
    is_unknown = ~is_known & ~is_missing

    # Only texts are warned of, since numbers may be probabilities for a user's metric. If no answer
    # is known, the metric refuses them instead.
    unknown_texts = [row for row in np.flatnonzero(is_unknown) if isinstance(answers[row], str)]
    if unknown_texts and is_known.any():
        first = unknown_texts[0]
        warn_of_unknown("labels", answers[first], ids.iloc[first], classes, len(unknown_texts))

    predicted = pd.Series(with_matched_labels(answers, labels), items.index, dtype=object)
    return items.assign(
        predicted=predicted.infer_objects(),
        correct=[label == gold for label, gold in zip(labels, items["label"], strict=True)],
        **{MISSING_COLUMN: is_missing, UNKNOWN_COLUMN: is_unknown},
    )


def confusion(items: pd.DataFrame) -> pd.DataFrame:
    """Count how often each class was given each answer.

    Parameters
    ----------
    items
        One method's predictions, with `label` and `predicted`, as `result.of(method)` gives them.

    Returns
    -------
    DataFrame
        A row for each true class and a column for each answer, both sorted. Any missing answers
        are counted in a last column, "(no answer)".

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import confusion
    >>> truths = ["finance", "sport", "sport", "sport"]
    >>> answers = ["finance", "sport", "finance", None]
    >>> confusion(pd.DataFrame({"label": truths, "predicted": answers}))
    predicted  finance  sport  (no answer)
    label
    finance          1      0            0
    sport            1      1            1
    """
    is_answered = items["predicted"].notna()
    labels = {*items["label"], *items["predicted"][is_answered]}
    classes = sorted(labels, key=lambda label: (isinstance(label, str), label))  # numbers first
    answers = items["predicted"].astype(object).where(is_answered, NO_ANSWER)
    counts = pd.crosstab(items["label"].astype(object).to_numpy(), answers.to_numpy())
    columns = classes if is_answered.all() else [*classes, NO_ANSWER]
    counts = counts.reindex(index=classes, columns=columns, fill_value=0)
    return counts.rename_axis(index=unused_name("label", columns), columns="predicted")
