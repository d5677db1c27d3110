"""The items of the task `Answers`: the rows of any table."""

from dataclasses import replace

import pandas as pd

from lab.evaluate.items.base import Card, Exported, Fold, Items, as_text, text_lines
from lab.evaluate.tasks.answers import Answers

MAX_CHOICES = 50  # with more values than this, the gold is no set of classes


class AnswerItems(Items):
    """Each row of the table is an item."""

    class_column = "gold"
    task: Answers

    def read_data(self) -> pd.DataFrame:
        return self.task.table

    def input_of(self, data_row: int) -> object:
        """Return the row as a dict, or its only value."""
        (row,) = self.task.inputs(self.data.iloc[[data_row]]).to_dict("records") or [{}]
        return next(iter(row.values())) if len(row) == 1 else row

    def card(self, data_row: int) -> Card:
        inputs = self.task.inputs(self.data.iloc[[data_row]]).astype(object).iloc[0]
        return Card(data_row, "", text_lines(*(f"{k}: {as_text(v)}" for k, v in inputs.items())))

    @property
    def gold_columns(self) -> list[str]:
        return [self.task.gold] if self.task else []

    def choices(self, column: str) -> list[str]:
        values = super().choices(column)
        return values if len(values) <= MAX_CHOICES else []

    def with_data(self, data: pd.DataFrame) -> Answers:
        if self.task.cv is not None:  # it speaks of the rows by their positions
            return replace(self.task, table=data)
        return replace(self.task, table=data[data[self.task.gold].notna()])

    def exported(self) -> Exported:
        inputs = pd.concat([self.data["id"], self.task.inputs(self.data)], axis=1)
        labelled = inputs.join(self.data[self.task.gold])
        folds = [Fold(labelled.iloc[train], inputs.iloc[test]) for train, test in self.task.folds()]
        return Exported(folds, f"the row's {self.task.gold}")
