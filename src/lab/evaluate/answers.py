"""Reading a method's answers to many items at once, in whichever form it gives them.

The danger is to match an answer to the wrong item, which would give a wrong score and no error.
So wherever the order could be read in two ways, the answers are refused. `asked` is the table of
items that the method was asked about. docs/answers.md gives the rules.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lab.evaluate.contract import ask, ids_of, refusal, short_repr

ANSWER_COLUMNS = ("predicted", "label")  # where a table has its answers: the first that it has
RANKING_DECIMALS = 9  # scores that agree this far differ only by noise in the arithmetic, and tie
TINY_SCORE = 1e-3  # scores that are all smaller are scaled up, or rounding would tie them
_HOW_TO_ORDER = "Give a list in the items' order, or keep the index of the table that it was given."


def is_missing(answer: object) -> bool:
    """Whether an answer is None, NaN or the like."""
    return pd.api.types.is_scalar(answer) and bool(pd.isna(answer))


def _describe_items(asked: pd.DataFrame) -> str:
    return f"the {len(asked):,} items that begin with {short_repr(ids_of(asked).iloc[0])}"


def ask_about_rows(method: Callable[..., Any], *inputs: object) -> Any:
    """Call a method that answers for each row of its last input, as `contract.ask` does.

    If the method sorts those rows in place, a plain list of answers could be in either order, and
    is refused.
    """
    copies: list[Any] = []

    def keep_copies_and_call(*arguments: object) -> Any:
        copies.extend(arguments)
        return method(*arguments)

    # What cannot be called is passed as it is, for `ask` to refuse.
    answers = ask(keep_copies_and_call if callable(method) else method, *inputs)
    asked = inputs[-1]
    if not isinstance(asked, pd.DataFrame) or not isinstance(answers, list | np.ndarray):
        return answers
    if _is_order_unclear(answers, before=asked.index, after=copies[-1].index):
        raise refusal(
            f"reordered {_describe_items(asked)} in place, so it is unclear which answer is "
            "whose. Give a Series with their index."
        )
    return answers


def _is_order_unclear(answers: list[Any] | np.ndarray, before: pd.Index, after: pd.Index) -> bool:
    """Whether the method reordered its rows, so that the two orders give them different answers."""
    has_same_rows = len(answers) == len(before) == len(after) and after.isin(before).all()
    if not has_same_rows or before.equals(after):
        return False
    reordered = [answers[position] for position in before.get_indexer(after)]
    return list(map(repr, reordered)) != list(map(repr, answers))


def aligned(
    answers: Any,
    asked: pd.DataFrame,
    *,
    columns: Sequence[str] = ANSWER_COLUMNS,
    trained_on: pd.Index | None = None,
) -> pd.DataFrame:
    """Match a method's answers to the rows that it was asked about.

    A list or an array is taken in order. A Series, a dict or a table is matched by its index, and
    an item that it leaves out has a missing answer. Anything unclear is a `LabError`.

    Parameters
    ----------
    answers
        What the method returned.
    asked
        The items, with the index that the method saw.
    columns
        Where to look for the answers in a table that has several columns.
    trained_on
        The index of the training rows. A Series picked from their labels is taken in order.

    Returns
    -------
    DataFrame
        It has the index of `asked`, the answers in `predicted`, and any further columns that the
        method gave.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import aligned
    >>> asked = pd.DataFrame({"title": ["主队获胜", "股市上涨", "明日有雨"]}, index=[7, 8, 9])
    >>> aligned({8: "finance", 7: "sport"}, asked)
      predicted
    7     sport
    8   finance
    9       NaN
    """
    if isinstance(answers, Mapping):
        answers = _dict_as_pandas(answers, columns)
    if isinstance(answers, pd.Series):
        answers = answers.to_frame("predicted")
    if not isinstance(answers, pd.DataFrame):
        table = pd.DataFrame({"predicted": _sequence_as_series(answers, asked)})
        return _match_in_order(table, asked)
    table = _match_by_index(answers, asked, trained_on)
    column = _answer_column(table, columns)
    _require_same_order(table.drop(columns=column), asked)
    return table.rename(columns={column: "predicted"})


def _dict_as_pandas(answers: Mapping[Any, Any], columns: Sequence[str]) -> pd.Series | pd.DataFrame:
    """Read a dict as a table's columns if it has a column of answers, and otherwise by item."""
    if any(pd.api.types.is_list_like(answers.get(column)) for column in columns):
        return pd.DataFrame(answers)
    return pd.Series(list(answers.values()), list(answers), dtype=object)


def _sequence_as_series(answers: Any, asked: pd.DataFrame) -> pd.Series:
    """Read an array or any iterable as a column. A single value, a text or a set is refused."""
    if hasattr(answers, "__array__"):
        answers = np.asarray(answers)
        if answers.ndim == 2 and answers.shape[1] == 1:
            answers = answers[:, 0]
        if answers.ndim == 1:
            return pd.Series(answers)
        is_single_value = answers.ndim == 0
    else:
        is_single_value = not isinstance(answers, Iterable)
    if is_single_value or isinstance(answers, str | bytes | AbstractSet):
        raise refusal(
            f"gave {short_repr(answers)} for {_describe_items(asked)}, and must give one answer "
            "for each."
        )
    return pd.Series(list(answers), dtype=object)


def _match_in_order(table: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    if len(table) != len(asked):
        raise refusal(
            f"gave {len(table):,} answers for {_describe_items(asked)}. It must give one for each, "
            "and None where it has no answer."
        )
    return table.set_axis(asked.index)


def _match_by_index(
    table: pd.DataFrame, asked: pd.DataFrame, trained_on: pd.Index | None
) -> pd.DataFrame:
    """Give the answers the index of `asked`, by working out what their own index means."""
    keys = table.index
    if keys.equals(asked.index):
        return table
    has_one_for_each = len(keys) == len(asked)
    are_keys_of_items = keys.isin(asked.index).all()

    # It is pandas' default index, which names no item.
    if keys.equals(pd.RangeIndex(len(keys))):
        if has_one_for_each and are_keys_of_items:
            raise refusal(
                f"numbered its answers from 0, and {_describe_items(asked)} have those numbers in "
                f"another order, so it is unclear which answer is whose. {_HOW_TO_ORDER}"
            )
        return _match_in_order(table, asked)

    # It names the items, or some of them, in any order, as after sort_values() or dropna().
    if keys.is_unique and are_keys_of_items:
        return table.astype(object).reindex(asked.index)

    # It gives the items' positions in another order, as after pd.Series(a_list).sort_values().
    if keys.is_unique and has_one_for_each and keys.isin(range(len(asked))).all():
        return _match_in_order(table.sort_index(), asked)

    # It is left over from picking from another Series, as in labels.iloc[nearest]. An index of the
    # items would name none of them twice.
    are_training_rows = trained_on is not None and keys.isin(trained_on).all()
    are_repeated_integers = keys.has_duplicates and keys.dtype.kind in "iu"
    if are_training_rows or are_repeated_integers:
        return _match_in_order(table, asked)

    bad_key = keys[~keys.isin(asked.index) | keys.duplicated()][0]
    raise refusal(
        f"gave an answer for {short_repr(bad_key)}, which is not one row in the index of "
        f"{_describe_items(asked)}. {_HOW_TO_ORDER}"
    )


def _answer_column(table: pd.DataFrame, columns: Sequence[str]) -> Hashable:
    """Return the name of the answers' column: "predicted", one of `columns`, or the only one."""
    if table.columns.has_duplicates:
        raise refusal(f"gave a table with two columns of one name: {short_repr(list(table))}.")
    for column in ("predicted", *columns):
        if column in table:
            return column
    if table.shape[1] != 1:
        raise refusal(
            f"gave a table with the columns {short_repr(list(table))}. Call the answers predicted."
        )
    return table.columns[0]


def _require_same_order(table: pd.DataFrame, asked: pd.DataFrame) -> None:
    """Refuse a table whose titles or texts are those of `asked`, but in another order.

    Sorting or merging may renumber a table's rows, and only the texts give that away.
    """
    for column in table.columns.intersection(asked.columns).intersection(["title", "text"]):
        returned = table[column].map(str).tolist()
        expected = asked[column].map(str).tolist()
        if returned != expected and sorted(returned) == sorted(expected):
            raise refusal(
                f"gave a table whose rows, by their {column}, are in another order than "
                f"{_describe_items(asked)}. {_HOW_TO_ORDER}"
            )


def single_values(answers: pd.Series, ids: Iterable[object], kind: str) -> list[Any]:
    """Return each answer as one value, or None if it is missing. A list of one is unwrapped.

    `kind` says what an answer should be, as in "label", for the message that refuses a longer list.
    """
    values = []
    for answer, item_id in zip(answers.tolist(), ids, strict=True):
        if isinstance(answer, list | np.ndarray) and len(answer) == 1:
            answer = answer[0]
        if not (pd.api.types.is_scalar(answer) or isinstance(answer, tuple)):
            raise refusal(
                f"answered {short_repr(answer)} for the item {short_repr(item_id)}, "
                f"and must give one {kind}."
            )
        values.append(None if is_missing(answer) else answer)
    return values


def ranking_scores(answers: Any, asked: pd.DataFrame) -> np.ndarray:
    """Return a score for each row, scaled and rounded so that only noise in the arithmetic ties.

    A missing score has no place in a ranking, so it is refused. An infinite one ranks at an end.
    """
    column = aligned(answers, asked, columns=["score"])["predicted"]
    if column.dtype.kind not in "biuf" or column.hasnans:
        column = _checked_numbers(column, ids_of(asked))
    scores = column.to_numpy(dtype=float)
    largest = np.abs(scores[np.isfinite(scores)]).max(initial=0)
    if 0 < largest < TINY_SCORE:  # as products of probabilities are
        scores = scores / largest
    return scores.round(RANKING_DECIMALS)


def _checked_numbers(answers: pd.Series, ids: pd.Series) -> pd.Series:
    """Return each answer as one number, and refuse any that is not."""
    numbers = pd.Series(single_values(answers, ids, "number"), dtype=object)
    for value, item_id in zip(numbers, ids, strict=True):
        if not isinstance(value, Real | np.bool_):
            problem = "gave no score" if value is None else f"answered {short_repr(value)}"
            raise refusal(f"{problem} for the item {short_repr(item_id)}, which needs a number.")
    return numbers
