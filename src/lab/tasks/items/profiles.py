"""The items of the task `Profiles`: the fields of pages."""

from dataclasses import replace

import numpy as np
import pandas as pd

from lab.evaluate.items.base import (
    Card,
    Evidence,
    Exported,
    Fold,
    Items,
    Mark,
    Row,
    Tone,
    as_text,
)
from lab.language import say
from lab.methods.profiles import FIELDS
from lab.pages.page import Page
from lab.tasks.items.markup import page_card, with_decoded_html
from lab.tasks.profiles import Profiles

_FIELDS_OF_FEW_VALUES = ("gender", "title", "supervisor_role", "degree")
YEAR_LENGTH = 4


class ProfileItems(Items):
    """Each field of a page is an item. A card is the page, with all its fields."""

    context = ("field",)
    class_column = "field"
    task: Profiles

    def read_data(self) -> pd.DataFrame:
        return self.task.pages

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        return predictions["outcome"].replace(["right", "absent"], "").to_numpy()

    def card(self, data_row: int) -> Card:
        return page_card(data_row, Page(self.data["html"][data_row]))

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        name = as_text(self.data.iloc[card.data_row].get("name"))
        near = _biography_line(card.lines, name)
        marks = []
        for answer in answers:
            outcome = answer["outcome"]
            if outcome in ("right", "wrong", "spurious"):
                tone: Tone = "right" if outcome == "right" else "wrong"
                marks += _marks_of_value(
                    card.lines, near, answer["field"], answer["predicted"], tone
                )
            if outcome in ("wrong", "missing"):
                marks += _marks_of_value(card.lines, near, answer["field"], answer["gold"], "lost")
        key = say(
            "Each value is marked where the page has it: blue if it is right, orange if it "
            "is wrong, and underlined if it was missed."
        )
        return Evidence(marks, key=key)

    @property
    def gold_columns(self) -> list[str]:
        return [field for field in FIELDS if field in self.data]

    def choices(self, column: str) -> list[str]:
        return super().choices(column) if column in _FIELDS_OF_FEW_VALUES else []

    def with_data(self, data: pd.DataFrame) -> Profiles:
        return replace(self.task, pages=data)

    def exported(self) -> Exported:
        columns = ["id", "html", *self.gold_columns]
        labelled = with_decoded_html(self.data[columns])
        inputs = labelled[["id", "html"]]
        extra = [with_decoded_html(pages.filter(columns)) for pages in self.task.extra]
        folds = [Fold(pd.concat(extra) if extra else None, inputs)]
        if "source" in self.data and self.data["source"].nunique() > 1:
            folds = [
                Fold(pd.concat([labelled.iloc[train], *extra]), inputs.iloc[test])
                for train, test in self.task.splits_by_source()
            ]
        fields = ", ".join(self.gold_columns)
        answer = f"a JSON object with any of the keys {fields}; or give each a column of its own"
        return Exported(folds, answer)


def _biography_line(lines: list[str], name: str) -> int:
    """Guess where a page tells of its person: in the longest line that names them."""
    numbers = range(len(lines))
    return max(numbers, key=lambda number: (name in lines[number], len(lines[number])), default=0)


def _marks_of_value(
    lines: list[str], near: int, field: str, value: object, tone: Tone
) -> list[Mark]:
    """Find a value in the line nearest to `near`, since a menu may have the same word."""
    texts = [as_text(value)]
    if field == "birth":  # which may be in normal form, such as 1962-03, so its year must do
        texts.append(texts[0][:YEAR_LENGTH])
    for text in filter(None, texts):
        having = [number for number, line in enumerate(lines) if text in line]
        if having:
            number = min(having, key=lambda number: abs(number - near))
            start = lines[number].index(text)
            return [Mark(number, start, start + len(text), tone)]
    return []
