"""The boundary between a task and a method.

A method gets copies of its inputs, without the gold, so it can spoil nothing for the next one.
What it returns is checked, and whatever cannot be scored honestly is a `LabError` that names the
method and the item. `lab.evaluate.answers` and `lab.evaluate.labels` read the answers.
"""

import reprlib
import traceback
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab.copying import private_copy
from lab.errors import LabError, require_choice
from lab.evaluate.guard import LastCall, guarded
from lab.names import unused_name

MISSING = "missing_answer"  # the column that marks the items for which a method gave no answer
UNKNOWN = "unknown_answer"  # and the one for answers that are none of the gold's labels
# Columns of the predictions that mean the same in every task.
RESERVED = frozenset(["method", "seed", "unit", "gold", "predicted", MISSING, UNKNOWN])
_OUR_TASKS = ("lab.evaluate.tasks.", "lab.tasks.")
_SLIPS = (AttributeError, IndexError, KeyError, TypeError, ValueError)
_method_name: ContextVar[str | None] = ContextVar("method name", default=None)


class AnswerError(LabError):
    """A method's answers cannot be scored."""


@contextmanager
def asking(name: str) -> Iterator[None]:
    """Within this block, every refusal names the method."""
    token = _method_name.set(name)
    try:
        yield
    finally:
        _method_name.reset(token)


def the_method() -> str:
    """The subject of a sentence about the method that is being asked."""
    name = _method_name.get()
    return "The method" if name is None else f"The method {name!r}"


def refusal(problem: str) -> AnswerError:
    """The error for a bad answer. `problem` goes on from "The method"."""
    return AnswerError(f"{the_method()} {problem}")


def shown(value: Any) -> str:
    """A value in a message: short, and on one line."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, pd.DataFrame | pd.Series | np.ndarray):
        return f"a {type(value).__name__} of shape {value.shape}"
    short = reprlib.Repr()
    short.maxstring = short.maxother = 60
    return " ".join(short.repr(value).split())


def ask(method: Callable[..., Any], *inputs: Any) -> Any:
    """Call a function, or an estimator's `fit` or `predict`, on copies of the inputs."""
    if not callable(method):
        raise refusal(f"is {shown(method)}, and this task needs a function.")
    return method(*private_copy(inputs))


def ask_each(method: Callable[[Any], Any], inputs: Iterable[Any], ids: Iterable[Any]) -> list[Any]:
    """One answer for each input. If the method fails, the error says on which item."""
    answers = []
    for given, item in zip(inputs, ids, strict=True):
        try:
            answers.append(ask(method, given))
        except Exception as error:
            error.add_note(f"It was working on the item {shown(item)}.")
            raise
    return answers


def require_learner(method: Any, *steps: str) -> None:
    """Refuse what is no function, unless it has the steps by which the task would fit it."""
    if not all(hasattr(method, step) for step in steps):
        raise refusal(
            f"is {shown(method)}, and this task needs a function, or an estimator with "
            f"{' and '.join(steps)}."
        )


def require_gold(table: pd.DataFrame, column: str) -> None:
    """Refuse a table in which some item has no right answer."""
    require_choice("gold column", column, table)
    lacking = ids_of(table)[table[column].isna()]
    if len(lacking):
        raise LabError(
            f"{len(lacking):,} rows have no {column}, such as {shown(lacking.iloc[0])}; fill "
            "them in or drop them."
        )


def numbered(table: pd.DataFrame) -> pd.DataFrame:
    """The table with an index that tells its rows apart, so that answers can be matched by it."""
    return table if table.index.is_unique else table.reset_index(drop=True)


def ids_of(table: pd.DataFrame) -> pd.Series:
    """What to call each row in a message: its `id`, or else its index. Indexed as the table."""
    if "id" in table:
        return table["id"]
    return pd.Series(table.index.to_flat_index(), table.index)


def page_units(pages: pd.DataFrame) -> pd.Series:
    """Each page is one unit, named by its `id`. Where ids repeat, the markup tells pages apart."""
    if pages["id"].is_unique:
        return pages["id"]
    return pages.groupby(["id", "html"], sort=False, dropna=False).ngroup()


def carried(table: pd.DataFrame, own_columns: Collection[str] = ()) -> pd.DataFrame:
    """A user's columns, fit to stand in the predictions beside ours and the task's `own_columns`.

    One that has such a name gets a trailing underscore, so it is neither lost nor misread.
    """
    ours = RESERVED.union(own_columns)
    taken = ours.union(table.columns)
    return table.rename(columns={name: unused_name(name, taken) for name in ours})


def predictions(task: Any, name: str, method: Any) -> pd.DataFrame:
    """Run one method on any task, and check the table that the task gives."""
    # Our tasks call `ask` themselves, which lets them name the item.
    is_ours = str(getattr(task.predict, "__module__", "")).startswith(_OUR_TASKS)
    last_call = LastCall()
    with asking(name):
        try:
            items = task.predict(method if is_ours else guarded(method, last_call))
        except AnswerError:
            raise
        except Exception as error:
            is_slip = isinstance(error, _SLIPS) and not isinstance(error, LabError)
            if last_call.answered and is_slip:
                raise _unusable(last_call, error) from error
            error.add_note(f"This happened in the method {name!r}.")
            raise
        _require_units(items)
    items = private_copy(items)  # a task may fill the same table again for the next method
    if MISSING not in items and "predicted" in items:
        gold = gold_column(items)  # where that is None too, None is the right answer
        items[MISSING] = items["predicted"].isna() & (items[gold].notna() if gold else True)
    return items


def _unusable(last_call: LastCall, error: Exception) -> AnswerError:
    """The method answered, and then the user's own task failed."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is `predictions`
    in_task = [frame for frame in frames if frame.filename == frames[0].filename][-1]
    inputs = ", ".join(map(shown, last_call.inputs))
    return refusal(
        f"last answered {shown(last_call.answer)} to {inputs}, and then the task failed at line "
        f"{in_task.lineno} of {Path(in_task.filename).name} ({type(error).__name__}: {error})."
    )


def _require_units(items: Any) -> None:
    if not isinstance(items, pd.DataFrame) or "unit" not in items or "method" in items:
        raise LabError(
            "A task's predict must give a DataFrame with a column unit, and none called method."
        )
    if items.empty:
        raise LabError("The task has no item with a right answer, so there is nothing to score.")
    if items["unit"].isna().any():
        item = ids_of(items)[items["unit"].isna()].iloc[0]
        raise LabError(f"The task gives the item {shown(item)} no unit, and every item needs one.")


def gold_column(items: pd.DataFrame) -> str | None:
    """The column of right answers, in predictions that have the answers beside them."""
    if "predicted" not in items:
        return None
    return next((column for column in ("gold", "label") if column in items), None)


def require_same_items(
    items: pd.DataFrame, first: pd.DataFrame, columns: list[str], first_name: str
) -> None:
    """Refuse predictions that differ from the `first` method's in these columns, order aside."""
    if items[columns].equals(first[columns]):
        return
    counts = [table[columns].map(str).value_counts() for table in (items, first)]
    gaps = counts[0].sub(counts[1], fill_value=0)
    if gaps.any():
        item = dict(zip(columns, gaps.index[gaps != 0][0], strict=True))
        raise refusal(
            f"is not scored on the same items as {first_name!r}: it has {len(items):,} rows to "
            f"{len(first):,}, and they differ at {shown(item)}. A task's predict must give the "
            "same rows, with the same gold, for every method."
        )
