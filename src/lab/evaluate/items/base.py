"""`Items`, which reads a task's data for everything that comes after the score."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from pkgutil import resolve_name
from typing import Any, ClassVar, Literal, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN, gold_column, with_ids
from lab.evaluate.trials import Trial

NO_ANSWER = "no answer"
WRONG = "wrong"
LONGEST_TEXT = 3000  # characters of an item that a card shows, unless all of it is needed

Row: TypeAlias = Mapping[Hashable, Any]  # of the data, or of the predictions
# How a piece of text bears on an answer: it is right, it is wrong, or it was wrongly left out.
Tone: TypeAlias = Literal["right", "wrong", "lost", ""]


class Mark(NamedTuple):
    """A span of one line of a card."""

    line: int
    start: int
    end: int
    tone: Tone


class Listing(NamedTuple):
    """A short list beside a card's text, such as a page's path."""

    heading: str
    entries: Sequence[tuple[str, Tone]]


class Evidence(NamedTuple):
    """What a card shows of one method's answer. `key` says in words what the marks mean."""

    marks: Sequence[Mark] = ()
    listings: Sequence[Listing] = ()
    key: str = ""


@dataclass
class Card:
    """One row of the data as a person reads it, with each method's predictions for it."""

    data_row: int
    heading: str
    lines: list[str]
    answers: dict[str, list[Row]] = field(default_factory=dict)  # by method


class Fold(NamedTuple):
    """Items to answer, without their gold, and those that may be learnt from for that."""

    train: pd.DataFrame | None
    test: pd.DataFrame


class Exported(NamedTuple):
    """A task's items as tables. `answer` says in words what an answer is."""

    folds: Sequence[Fold]
    answer: str
    shared: Mapping[str, pd.DataFrame] = {}  # by name: what every fold needs


class Items:
    """The items of a task. This class suits any task, as it needs nothing but the predictions.

    A task names a subclass in its attribute `items_class`. That is given the task, or None for a
    result that was saved and then loaded without its data.

    Attributes
    ----------
    data
        A row for each value of `data_row`, with an `id` and the user's columns. It may be empty.
    """

    context: ClassVar[tuple[str, ...]] = ()  # columns that tell apart the items of one `id`
    class_column: ClassVar[str] = ""  # by whose values a person may want to pick items
    has_long_answers: ClassVar[bool] = False  # too long for a cell, so that evidence shows them

    def __init__(self, task: Any = None) -> None:
        self.task = task
        self.data = pd.DataFrame()
        if task is not None:
            # A new frame, so that a later change to the user's table cannot shift these rows.
            self.data = with_ids(self.read_data()).reset_index(drop=True)

    def read_data(self) -> pd.DataFrame:
        """Return the table in which `data_row` is a position."""
        return pd.DataFrame()

    def joined(self, predictions: pd.DataFrame, columns: Sequence[Hashable]) -> pd.DataFrame:
        """Return the predictions with any of these columns that only the data has."""
        available = self.further_columns(predictions)
        wanted = {name: available[name] for name in columns if name in available}
        if not wanted:
            return predictions
        values = self.data[list(wanted.values())].iloc[predictions[DATA_ROW]]
        values = values.set_axis(list(wanted), axis=1).set_axis(predictions.index)
        return pd.concat([predictions, values], axis=1)

    def further_columns(self, predictions: pd.DataFrame) -> dict[Hashable, Hashable]:
        """Map each name that `joined` can add to the data's own name for that column."""
        names: dict[Hashable, Hashable] = {}
        for column in self.data:
            is_ours_too = column in ("method", "unit", "seed", "fold", "correct", "predicted")
            name = f"{column}_" if is_ours_too else column
            if name not in predictions:
                names[name] = column
        return names

    def ids(self) -> pd.Series:
        """Return the id by which a file names each row of the data."""
        return self.data["id"]

    # What a table of errors says of each item.

    def inputs(self, predictions: pd.DataFrame) -> list[object]:
        """Return each item's input, as far as it is known."""
        if self.data.empty:
            for column in ("input", "title", "text"):
                if column in predictions:
                    return predictions[column].tolist()
            return [None] * len(predictions)
        positions = predictions[DATA_ROW]
        texts = {position: self.input_of(position) for position in positions.unique()}
        return [texts[position] for position in positions]

    def input_of(self, data_row: int) -> object:
        """Return what a method was given for this row of the data."""
        return "\n".join(self.card(data_row).lines)

    def golds(self, predictions: pd.DataFrame) -> list[object]:
        """Return each item's right answer, as far as it is known."""
        for column in (gold_column(predictions), *self.gold_columns):
            if column in predictions:
                return predictions[column].tolist()
        return [None] * len(predictions)

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        """Return each item's kind of error, or "". The metric found those marked `is_imperfect`."""
        return first_that_holds(
            {NO_ANSWER: unanswered(predictions) & is_imperfect, WRONG: is_imperfect}
        )

    # The view.

    def card(self, data_row: int) -> Card:
        """Return a row of the data as text."""
        raise NotImplementedError

    def evidence(
        self, cards: Sequence[Card], method: str, predictions: pd.DataFrame, trial: Trial | None
    ) -> list[Evidence]:
        """Return, for each card, what shows how the method's answer differs from the gold.

        `predictions` are all of that method's. `trial` is the method and its task, if those may be
        run again.
        """
        return [self.evidence_for(card, card.answers[method]) for card in cards]

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        """Return the evidence on one card, from one method's rows of the predictions."""
        return Evidence()

    # Correcting the gold.

    @property
    def gold_columns(self) -> list[str]:
        """The columns of the data that a person can correct."""
        return []

    def has_gold(self) -> pd.Series:
        """Tell which rows of the data have a right answer."""
        gold = self.data[self.gold_columns]
        return (gold.notna() & gold.ne("")).any(axis=1)

    def gold_lines(self, card: Card) -> list[int] | None:
        """If the gold is some of a card's lines, as a body is, return their numbers."""
        return None

    def choices(self, column: str) -> list[str]:
        """Return the values to suggest for a column of gold: by default, those that it has."""
        return sorted(set(map(as_text, self.data[column])) - {""})

    def with_data(self, data: pd.DataFrame) -> Any:
        """Return the task on this copy of `data`, whose gold has been corrected."""
        raise NotImplementedError

    # Working elsewhere.

    def exported(self) -> Exported:
        """Return the items as tables, for a method that runs on another machine."""
        raise LabError("Only the items of the tasks in lab.evaluate.tasks can be exported.")


def items_class_of(task: object) -> type[Items]:
    """Return the companion class of a task, or of a task's class."""
    name = getattr(task, "items_class", None)
    return resolve_name(name) if name else Items


def items_of(task: object) -> Items:
    """Return a task's items."""
    return items_class_of(task)(task)


def unanswered(predictions: pd.DataFrame) -> np.ndarray:
    """Tell which items got no answer."""
    return np.asarray(predictions.get(MISSING_COLUMN, np.zeros(len(predictions))), dtype=bool)


def first_that_holds(conditions: Mapping[str, Any]) -> np.ndarray:
    """Return, for each item, the name of the first condition that is true of it, or else "".

    >>> first_that_holds({"a": [True, False, False], "b": [True, True, False]}).tolist()
    ['a', 'b', '']
    """
    masks = [np.asarray(mask, dtype=bool) for mask in conditions.values()]
    return np.select(masks, list(conditions), default="")


def as_text(value: object) -> str:
    """Return any cell as text. A list has a line for each entry, and a missing value is empty."""
    if isinstance(value, list | tuple | np.ndarray):
        return "\n".join(map(as_text, value))
    if pd.api.types.is_scalar(value) and pd.isna(value):
        return ""
    if isinstance(value, float) and value.is_integer():  # as a column with gaps holds whole numbers
        return str(int(value))
    return str(value)


def text_lines(*texts: object, longest: int = LONGEST_TEXT) -> list[str]:
    """Return the lines of these texts that are not empty, cut short after `longest` characters."""
    text = "\n".join(map(as_text, texts))
    if len(text) > longest:
        text = text[:longest] + " …"
    return [line for line in text.splitlines() if line.strip()]
