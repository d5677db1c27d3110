"""Reading a method's answers to many items at once, in whichever form it gives them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from lab.evaluate.contract import ask, ids_of, refusal, shown

ANSWER_COLUMNS = ("predicted", "label")  # where a table has its answers: the first that it has
_BY_POSITION = "Give a list in the items' order, or keep the index of the table that it was given."


def is_missing(answer: Any) -> bool:
    """Whether an answer is None, NaN or the like."""
    return pd.api.types.is_scalar(answer) and bool(pd.isna(answer))


def ask_about(method: Callable[..., Any], *inputs: Any) -> Any:
    """As `contract.ask`, for a method that answers for each row of its last input.

    If the method sorts those rows in place, a plain list of answers could be in either order.
    """
    given: list[Any] = []

    def watched(*copies: Any) -> Any:
        given.extend(copies)
        return method(*copies)

    answers = ask(watched if callable(method) else method, *inputs)
    if not (isinstance(inputs[-1], pd.DataFrame) and isinstance(answers, list | np.ndarray)):
        return answers
    before, after = inputs[-1].index, given[-1].index
    if len(answers) == len(before) == len(after) and after.isin(before).all():
        moved = (answers[position] for position in before.get_indexer(after))
        if not before.equals(after) and list(map(repr, moved)) != list(map(repr, answers)):
            raise refusal(
                f"reordered {_described(inputs[-1])} in place, so it is unclear which answer is "
                "whose. Give a Series with their index."
            )
    return answers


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
    A table with the index of `asked`, the answers in `predicted`, and any further columns that
    the method gave.
    """
    if isinstance(answers, Mapping):
        answers = _dict_as_pandas(answers, columns)
    if isinstance(answers, pd.Series):
        answers = answers.to_frame("predicted")
    if not isinstance(answers, pd.DataFrame):
        return _in_order(pd.DataFrame({"predicted": _as_column(answers, asked)}), asked)
    table = _by_index(answers, asked, trained_on)
    column = _answer_column(table, columns)
    _require_same_order(table.drop(columns=column), asked)
    return table.rename(columns={column: "predicted"})


def _dict_as_pandas(answers: Mapping[Any, Any], columns: Sequence[str]) -> pd.Series | pd.DataFrame:
    if any(pd.api.types.is_list_like(answers.get(column)) for column in columns):
        return pd.DataFrame(answers)
    return pd.Series(list(answers.values()), list(answers), dtype=object)


def _as_column(answers: Any, asked: pd.DataFrame) -> pd.Series:
    is_array = hasattr(answers, "__array__")
    if is_array:
        answers = np.asarray(answers)
        if answers.ndim == 2 and answers.shape[1] == 1:
            answers = answers[:, 0]
        if answers.ndim == 1:
            return pd.Series(answers)
    is_lone = answers.ndim == 0 if is_array else not isinstance(answers, Iterable)
    if is_lone or isinstance(answers, str | bytes | AbstractSet):
        raise refusal(
            f"gave {shown(answers)} for {_described(asked)}, and must give one answer for each."
        )
    return pd.Series(list(answers), dtype=object)


def _described(asked: pd.DataFrame) -> str:
    return f"the {len(asked):,} items that begin with {shown(ids_of(asked).iloc[0])}"


def _in_order(table: pd.DataFrame, asked: pd.DataFrame) -> pd.DataFrame:
    if len(table) != len(asked):
        raise refusal(
            f"gave {len(table):,} answers for {_described(asked)}. It must give one for each, "
            "and None where it has no answer."
        )
    return table.set_axis(asked.index)


def _by_index(
    table: pd.DataFrame, asked: pd.DataFrame, trained_on: pd.Index | None
) -> pd.DataFrame:
    keys = table.index
    if keys.equals(asked.index):
        return table
    if keys.equals(pd.RangeIndex(len(keys))):  # pandas' default, which names no item
        if len(keys) == len(asked) and keys.isin(asked.index).all():
            raise refusal(
                f"numbered its answers from 0, and {_described(asked)} have those numbers in "
                f"another order, so it is unclear which answer is whose. {_BY_POSITION}"
            )
        return _in_order(table, asked)
    if keys.is_unique and keys.isin(asked.index).all():
        return table.astype(object).reindex(asked.index)
    if keys.is_unique and len(keys) == len(asked) and keys.isin(range(len(asked))).all():
        return _in_order(table.sort_index(), asked)
    # Picking from another Series, as in labels.iloc[nearest], leaves that one's index behind.
    from_training = trained_on is not None and keys.isin(trained_on).all()
    if from_training or (keys.has_duplicates and keys.dtype.kind in "iu"):
        return _in_order(table, asked)
    stray = keys[~keys.isin(asked.index) | keys.duplicated()][0]
    raise refusal(
        f"gave an answer for {shown(stray)}, which is not one row in the index of "
        f"{_described(asked)}. {_BY_POSITION}"
    )


def _answer_column(table: pd.DataFrame, columns: Sequence[str]) -> Any:
    if table.columns.has_duplicates:
        raise refusal(f"gave a table with two columns of one name: {shown(list(table))}.")
    for column in ("predicted", *columns):
        if column in table:
            return column
    if table.shape[1] != 1:
        raise refusal(
            f"gave a table with the columns {shown(list(table))}. Call the answers predicted."
        )
    return table.columns[0]


def _require_same_order(table: pd.DataFrame, asked: pd.DataFrame) -> None:
    """Sorting or merging may renumber a table's rows. The texts that it carries give that away."""
    for column in table.columns.intersection(asked.columns).intersection(["title", "text"]):
        returned, given = (part[column].map(str).tolist() for part in (table, asked))
        if returned != given and sorted(returned) == sorted(given):
            raise refusal(
                f"gave a table whose rows, by their {column}, are in another order than "
                f"{_described(asked)}. {_BY_POSITION}"
            )


def single_values(answers: pd.Series, ids: Iterable[Any], kind: str) -> list[Any]:
    """Each answer as one value, or None. `kind` says what it should be, as in "label"."""
    values = []
    for answer, item in zip(answers.tolist(), ids, strict=True):
        if isinstance(answer, list | np.ndarray) and len(answer) == 1:
            answer = answer[0]
        if not (pd.api.types.is_scalar(answer) or isinstance(answer, tuple)):
            raise refusal(
                f"answered {shown(answer)} for the item {shown(item)}, and must give one {kind}."
            )
        values.append(None if is_missing(answer) else answer)
    return values


def ranking_scores(answers: Any, asked: pd.DataFrame) -> np.ndarray:
    """One number for each row, scaled and rounded so that only noise in the arithmetic ties.

    A missing score has no place in a ranking, so it is refused. An infinite one ranks at an end.
    """
    column = aligned(answers, asked, columns=["score"])["predicted"]
    if column.dtype.kind not in "biuf" or column.hasnans:
        column = pd.Series(single_values(column, ids_of(asked), "number"), dtype=object)
        for value, item in zip(column, ids_of(asked), strict=True):
            if not isinstance(value, Real | np.bool_):
                answered = "gave no score" if value is None else f"answered {shown(value)}"
                raise refusal(f"{answered} for the item {shown(item)}, which needs a number.")
    scores = column.to_numpy(dtype=float)
    largest = np.abs(scores[np.isfinite(scores)]).max(initial=0)
    if 0 < largest < 1e-3:  # as products of probabilities are
        scores = scores / largest
    return scores.round(9)
