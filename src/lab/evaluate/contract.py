"""What a task uses to ask a method for its answers, and to refuse bad ones.

A method gets copies of its inputs, without the gold, so it can spoil nothing for the next one.
What it returns is checked, and whatever cannot be scored honestly is a `LabError` that names the
method and the item. docs/answers.md gives the rules.

`lab.evaluate.answers` and `lab.evaluate.labels` read the answers, and `lab.evaluate.predictions`
checks the table that a task makes of them.
"""

import reprlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import numpy as np
import pandas as pd

from lab.copying import private_copy
from lab.errors import LabError, require_choice
from lab.names import unused_name

MISSING_COLUMN = "missing_answer"  # the column that marks the items that got no answer
UNKNOWN_COLUMN = "unknown_answer"  # and the one for answers that are none of the gold's labels
DATA_ROW = "data_row"  # the column with each item's position in the task's table
# Columns of the predictions that mean the same in every task.
RESERVED = frozenset(
    ["method", "seed", "unit", "gold", "predicted", MISSING_COLUMN, UNKNOWN_COLUMN, DATA_ROW]
)
GUESSED_BODIES = "guessed bodies"  # in `attrs`: the table's `text` is an extractor's, and no gold
LONGEST_SHOWN = 60  # characters of a value that a message quotes

_method_name: ContextVar[str | None] = ContextVar("method name", default=None)


class AnswerError(LabError):
    """A method's answers cannot be scored."""


@contextmanager
def naming_method(name: str) -> Iterator[None]:
    """Make every refusal within this block name the method, which a task does not know."""
    token = _method_name.set(name)
    try:
        yield
    finally:
        _method_name.reset(token)


def the_method() -> str:
    """Return the subject of a sentence about the method that is being asked."""
    name = _method_name.get()
    return "The method" if name is None else f"The method {name!r}"


def refusal(problem: str) -> AnswerError:
    """Make the error for a bad answer. `problem` is the rest of a sentence about the method.

    >>> with naming_method("mine"):
    ...     print(refusal("gave no answers."))
    The method 'mine' gave no answers.
    """
    return AnswerError(f"{the_method()} {problem}")


def short_repr(value: object) -> str:
    """Write a value for a message: short, and on one line."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return f"a {type(value).__name__} of shape {value.shape}"
    shortener = reprlib.Repr()
    shortener.maxstring = LONGEST_SHOWN
    shortener.maxother = LONGEST_SHOWN
    return " ".join(shortener.repr(value).split())


def ask(method: Callable[..., Any], *inputs: object) -> Any:
    """Call a function, or an estimator's `fit` or `predict`, on copies of the inputs."""
    if not callable(method):
        raise refusal(f"is {short_repr(method)}, and this task needs a function.")
    return method(*private_copy(inputs))


def ask_each(
    method: Callable[[Any], Any], inputs: Iterable[object], ids: Iterable[object]
) -> list[Any]:
    """Return the method's answer to each input. If it fails, the error says on which item."""
    answers = []
    for item, item_id in zip(inputs, ids, strict=True):
        try:
            answers.append(ask(method, item))
        except Exception as error:
            error.add_note(f"It was working on the item {short_repr(item_id)}.")
            raise
    return answers


def require_learner(method: object, *steps: str) -> None:
    """Refuse an estimator that lacks any of the methods that the task calls, such as "fit"."""
    if not all(hasattr(method, step) for step in steps):
        raise refusal(
            f"is {short_repr(method)}, and this task needs a function, or an estimator with "
            f"{' and '.join(steps)}."
        )


def require_gold(table: pd.DataFrame, column: str) -> None:
    """Refuse a table in which some item has no right answer."""
    require_choice("gold column", column, table)
    ids_without_gold = ids_of(table)[table[column].isna()]
    if len(ids_without_gold):
        raise LabError(
            f"{len(ids_without_gold):,} rows have no {column}, such as "
            f"{short_repr(ids_without_gold.iloc[0])}; fill them in or drop them."
        )


def with_unique_index(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with a unique index, so that answers can be matched to its rows."""
    return table if table.index.is_unique else table.reset_index(drop=True)


def ids_of(table: pd.DataFrame) -> pd.Series:
    """Return what to call each row in a message: its `id`, or else its index."""
    if "id" in table:
        return table["id"]
    return pd.Series(table.index.to_flat_index(), table.index)


def with_ids(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with a unique index and a column `id`, which by default is that index."""
    table = with_unique_index(table)
    return table if "id" in table else table.assign(id=ids_of(table))


def page_units(pages: pd.DataFrame) -> pd.Series:
    """Make each page one unit, named by its `id`. Where ids repeat, the markup tells them apart."""
    if pages["id"].is_unique:
        return pages["id"]
    return pages.groupby(["id", "html"], sort=False, dropna=False).ngroup()


def rename_reserved_columns(table: pd.DataFrame, own_columns: Collection[str] = ()) -> pd.DataFrame:
    """Rename a user's columns so that they can be carried into the predictions.

    One that is called as a `RESERVED` column is, or as one of the task's `own_columns`, gets a
    trailing underscore, so that it is neither lost nor misread.

    >>> list(rename_reserved_columns(pd.DataFrame(columns=["price", "unit"])))
    ['price', 'unit_']
    """
    reserved = RESERVED.union(own_columns)
    taken = reserved.union(table.columns)
    return table.rename(columns={name: unused_name(name, taken) for name in reserved})


def gold_column(items: pd.DataFrame) -> str | None:
    """Return the name of the column of right answers, if `items` has it and `predicted`."""
    if "predicted" not in items:
        return None
    for column in ("gold", "label"):
        if column in items:
            return column
    return None
