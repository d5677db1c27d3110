"""The task for any table with a column of right answers. The user gives its metric."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.model_selection import GroupKFold

from lab.evaluate import contract, splits
from lab.evaluate.answers import aligned, ask_about_rows, is_missing
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, ask
from lab.evaluate.items.given import GivenAnswers, as_list, as_number
from lab.evaluate.labels import match_labels, with_matched_labels
from lab.evaluate.metrics import Metric
from lab.evaluate.protocols import CrossValidation, Method
from lab.evaluate.tasks.estimators import accepting_tables, is_clustering

N_FOLDS = 5  # unless `cv` is given, or the units are fewer


@dataclass(frozen=True, eq=False)
class Answers:
    """The task of answering each row of any table. It has no metric, so pass one to `lab.compare`.

    A function gets one row as a dict, and returns its answer. An estimator is cross-validated,
    unless it clusters: then it is fitted once, on all rows. Neither sees the gold, or the columns
    `id` and `group`.

    Parameters
    ----------
    table
        A row for each item. Rows that share a value in a column `group` are one unit, and are
        never on both sides of a split.
    gold
        The name of the column of right answers.
    cv
        The splits, as in scikit-learn. By default an estimator gets five folds.
    seed
        For the default folds.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Answers
    >>> task = Answers(pd.DataFrame({"text": ["好", "很好"], "stars": [3, 5]}), gold="stars")
    >>> task.predict(lambda row: 2 + len(row["text"]))[["gold", "predicted"]]
       gold  predicted
    0     3          3
    1     5          4
    """

    table: pd.DataFrame
    gold: str = "gold"
    cv: CrossValidation | None = None
    seed: int = 0

    items_class: ClassVar = "lab.evaluate.items.answers:AnswerItems"
    metrics: ClassVar[dict[str, Metric]] = {}

    def predict(self, method: Method) -> pd.DataFrame:
        """Return the rows tested, in order, with `gold` and the method's answer, `predicted`."""
        contract.require_gold(self.table, self.gold)
        table = contract.with_ids(self.table)
        units = splits.groups_of(table)

        tested_rows: list[int] = []
        answers: list[Any] = []
        for train, test in self._splits(method, units):
            tested_rows += test.tolist()
            if isinstance(method, GivenAnswers):
                answers += self._look_up(method, table, test)
            elif hasattr(method, "fit"):
                answers += self._ask_estimator(method, table.iloc[train], table.iloc[test])
            else:
                answers += self._ask_function(method, table.iloc[test])
        answers = _in_type_of_gold(answers, table[self.gold])

        items = contract.rename_reserved_columns(table.drop(columns=self.gold))
        items = items.assign(gold=table[self.gold], unit=units, **{DATA_ROW: range(len(table))})
        items = items.reset_index(drop=True).iloc[tested_rows]
        items["predicted"] = pd.Series(answers, items.index, dtype=object).infer_objects()
        items[MISSING_COLUMN] = [is_missing(answer) for answer in answers]
        return items.sort_index(kind="stable", ignore_index=True)

    def inputs(self, rows: pd.DataFrame) -> pd.DataFrame:
        """Return the columns that a method may see."""
        return rows.drop(columns=[self.gold, "id", "group"], errors="ignore")

    def _splits(self, method: Method, units: np.ndarray) -> list[splits.Split]:
        needs_no_folds = self.cv is None and not hasattr(method, "fit")
        if needs_no_folds or is_clustering(method):  # folds would renumber clusters
            no_rows = np.arange(0)
            all_rows = np.arange(len(units))
            return [(no_rows, all_rows)]
        return self.folds()

    def folds(self) -> list[splits.Split]:
        """Return the positions of each fold's training and test rows, for a learner."""
        units = splits.groups_of(self.table)
        cv = self.cv
        if not cv:
            n_units = units.max() + 1
            cv = GroupKFold(min(N_FOLDS, n_units), shuffle=True, random_state=self.seed)
        return splits.by_splitter(cv, self.inputs(self.table), self.table[self.gold], units)

    def _look_up(self, given: GivenAnswers, table: pd.DataFrame, test: np.ndarray) -> list[Any]:
        """Take the answers from a file, which holds texts, as the gold's numbers or lists."""
        answers = given.answers_for(table["id"].iloc[test], table["id"], str(self.gold))
        truths = table[self.gold].infer_objects()
        if pd.api.types.is_numeric_dtype(truths):
            return list(map(as_number, answers))
        if truths.map(pd.api.types.is_list_like).all():
            return list(map(as_list, answers))
        return answers

    def _ask_function(self, function: Method, test: pd.DataFrame) -> list[Any]:
        rows = self.inputs(test).to_dict("records")
        answers = contract.ask_each(function, rows, contract.ids_of(test))
        # An iterator could be scored only once.
        return [list(answer) if isinstance(answer, Iterator) else answer for answer in answers]

    def _ask_estimator(
        self, method: BaseEstimator, train: pd.DataFrame, test: pd.DataFrame
    ) -> list[Any]:
        estimator = accepting_tables(clone(method))
        if is_clustering(method):
            answers = ask_about_rows(estimator.fit_predict, self.inputs(test))
        else:
            contract.require_learner(method, "fit", "predict")
            ask(estimator.fit, self.inputs(train), train[self.gold])
            answers = ask_about_rows(estimator.predict, self.inputs(test))
        return aligned(answers, test, trained_on=train.index)["predicted"].tolist()


def _unwrapped(answer: Any) -> Any:
    """Take a single value out of its array."""
    if isinstance(answer, np.ndarray) and answer.size == 1:
        return answer.item()
    return answer


def _in_type_of_gold(answers: list[Any], truths: pd.Series) -> list[Any]:
    """Write the answers as the gold is, if that is one value an item: "1" and array([1]) as 1."""
    if not truths.map(pd.api.types.is_scalar).all():
        return answers
    answers = [_unwrapped(answer) for answer in answers]
    gold_is_text = isinstance(truths.iloc[0], str)
    if all(isinstance(answer, str) == gold_is_text for answer in answers if not is_missing(answer)):
        return answers  # between two texts, the spelling may be what the metric measures
    return with_matched_labels(answers, match_labels(answers, truths.unique().tolist()))
