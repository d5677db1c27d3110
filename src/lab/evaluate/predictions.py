"""Running one method on one task, and checking the predictions that the task returns.

The task may be a user's own, so nothing about its table is taken on trust.
"""

import traceback
from pathlib import Path

import pandas as pd

from lab.copying import private_copy
from lab.errors import LabError
from lab.evaluate.contract import (
    MISSING_COLUMN,
    AnswerError,
    gold_column,
    ids_of,
    naming_method,
    refusal,
    short_repr,
)
from lab.evaluate.guard import LastCall, guarded
from lab.evaluate.protocols import Method, Task

_BUILT_IN_TASK_PACKAGES = ("lab.evaluate.tasks.", "lab.tasks.")
# What a task is likely to raise when an answer has a form that it did not expect.
_BAD_ANSWER_ERRORS = (AttributeError, IndexError, KeyError, TypeError, ValueError)


def checked_predictions(task: Task, name: str, method: Method) -> pd.DataFrame:
    """Run the method on the task, and return a row for each item. Any error gives its `name`."""
    last_call = LastCall()
    if not _is_built_in(task):  # ours call `contract.ask` themselves, which lets them name the item
        method = guarded(method, last_call)
    with naming_method(name):
        try:
            items = task.predict(method)
        except AnswerError:
            raise
        except Exception as error:
            if last_call.answered and _may_be_a_bad_answer(error):
                raise _refusal_of_last_answer(last_call, error) from error
            error.add_note(f"This happened in the method {name!r}.")
            raise
        _require_units(items)
    items = private_copy(items)  # a task may fill the same table again for the next method
    if MISSING_COLUMN not in items and "predicted" in items:
        items[MISSING_COLUMN] = _missing_answers(items)
    return items


def _is_built_in(task: Task) -> bool:
    return str(getattr(task.predict, "__module__", "")).startswith(_BUILT_IN_TASK_PACKAGES)


def _may_be_a_bad_answer(error: Exception) -> bool:
    # A LabError is a ValueError too, but it explains itself.
    return isinstance(error, _BAD_ANSWER_ERRORS) and not isinstance(error, LabError)


def _refusal_of_last_answer(last_call: LastCall, error: Exception) -> AnswerError:
    """Make the error for when the method answered, and then the user's own task failed."""
    frames = traceback.extract_tb(error.__traceback__)[1:]  # the first is `checked_predictions`
    task_file = frames[0].filename
    last_in_task = [frame for frame in frames if frame.filename == task_file][-1]
    inputs = ", ".join(map(short_repr, last_call.inputs))
    return refusal(
        f"last answered {short_repr(last_call.answer)} to {inputs}, and then the task failed at "
        f"line {last_in_task.lineno} of {Path(task_file).name} ({type(error).__name__}: {error})."
    )


def _require_units(items: object) -> None:
    """Refuse what a task returned, unless it is a table with some items, each in a unit."""
    if not isinstance(items, pd.DataFrame) or "unit" not in items or "method" in items:
        raise LabError(
            "A task's predict must give a DataFrame with a column unit, and none called method."
        )
    if items.empty:
        raise LabError("The task has no item with a right answer, so there is nothing to score.")
    has_no_unit = items["unit"].isna()
    if has_no_unit.any():
        first = ids_of(items)[has_no_unit].iloc[0]
        raise LabError(
            f"The task gives the item {short_repr(first)} no unit, and every item needs one."
        )


def _missing_answers(items: pd.DataFrame) -> pd.Series:
    """Mark the items without an answer. Where the gold is None too, None is the right answer."""
    is_unanswered = items["predicted"].isna()
    gold = gold_column(items)
    if gold is None:
        return is_unanswered
    return is_unanswered & items[gold].notna()


def require_same_items(
    items: pd.DataFrame, first: pd.DataFrame, columns: list[str], first_name: str
) -> None:
    """Refuse predictions that differ from the `first` method's in these columns, order aside."""
    if items[columns].equals(first[columns]):
        return
    counts = items[columns].map(str).value_counts()
    first_counts = first[columns].map(str).value_counts()
    surplus = counts.sub(first_counts, fill_value=0)
    if surplus.any():
        example = dict(zip(columns, surplus.index[surplus != 0][0], strict=True))
        raise refusal(
            f"is not scored on the same items as {first_name!r}: it has {len(items):,} rows to "
            f"{len(first):,}, and they differ at {short_repr(example)}. A task's predict must "
            "give the same rows, with the same gold, for every method."
        )
