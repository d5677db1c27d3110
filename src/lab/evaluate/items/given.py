"""Answers that were made elsewhere, as a table of ids and answers, in the place of a method."""

import json
from ast import literal_eval
from collections.abc import Collection, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import pandas as pd

from lab.data.loading import table_by_id
from lab.errors import LabError
from lab.evaluate.answers import is_missing
from lab.evaluate.contract import refusal, short_repr
from lab.evaluate.labels import match_labels

_MARKS_OF_A_COMMAND = frozenset(["error", "topic_rank"])  # columns of our commands' outputs
_NEVER_ANSWERS = ("id", "url", "site", "page", "title", "date")


@dataclass(frozen=True, eq=False)
class GivenAnswers:
    """A table with an `id` in each row. Its index says where each row is, for messages."""

    table: pd.DataFrame

    @classmethod
    def read(cls, source: pd.DataFrame | str | Path) -> Self:
        return cls(table_by_id(source, ["answer"]))

    def rows_for(self, asked: Iterable[Hashable], known: Collection[Hashable]) -> pd.DataFrame:
        """Return the row of each id that is `asked`, in that order.

        `known` are all the ids of the task's data. The table may answer any of those, but no other.
        """
        asked = list(asked)
        require_unique_ids(known)
        ids = pd.Index(match_labels(self.table["id"], known), dtype=object)
        self._require_known(ids, example=asked[0])
        is_first = ~ids.duplicated()
        self._require_consistent(ids, is_first)

        positions = ids[is_first].get_indexer(pd.Index(asked, dtype=object))
        missing = [item for item, position in zip(asked, positions, strict=True) if position < 0]
        if missing:
            raise refusal(
                f"has no row for {len(set(missing)):,} of the {len(set(asked)):,} items that are "
                f"tested, such as the id {short_repr(missing[0])}. lab.export_items lists them. "
                "To score an item as unanswered, give it a row with an empty answer."
            )
        return self.table[is_first].iloc[positions]

    def answers_for(
        self, asked: Iterable[Hashable], known: Collection[Hashable], other_name: str = ""
    ) -> list[Any]:
        """Return the answer to each id, or None where it is empty. See `rows_for`.

        If the table has no column `answer`, it may have one of the `other_name`, such as `label`.
        """
        column = self._answer_column(other_name)
        return list(map(none_if_empty, self.rows_for(asked, known)[column]))

    def _answer_column(self, other_name: str) -> Hashable:
        """Find the answers. The gold may have the `other_name` too, so there must be no doubt."""
        if "answer" in self.table:
            return "answer"
        columns = {str(column).lower(): column for column in self.table}
        is_from_a_command = not _MARKS_OF_A_COMMAND.isdisjoint(columns)
        has_no_rival = columns.keys() <= {*_NEVER_ANSWERS, other_name.lower()}
        if other_name.lower() in columns and (is_from_a_command or has_no_rival):
            return columns[other_name.lower()]
        raise refusal(f"has the columns {short_repr(list(self.table))}, and none called answer.")

    def _require_known(self, ids: pd.Index, example: Hashable) -> None:
        unknown = self.table["id"][ids.isna()]
        if len(unknown):
            raise refusal(
                f"answers for {len(unknown):,} ids that the task does not have, such as "
                f"{short_repr(unknown.iloc[0])} ({unknown.index[0]}). The task's ids are like "
                f"{short_repr(example)}."
            )

    def _require_consistent(self, ids: pd.Index, is_first: Any) -> None:
        """Refuse an id that has two different rows. A row that is merely repeated does no harm."""
        if is_first.all():
            return
        contents = self.table.drop(columns="id").map(repr)
        is_copy = contents.assign(id=ids).duplicated().to_numpy()
        conflicting = self.table["id"][~is_first & ~is_copy]
        if len(conflicting):
            raise refusal(
                f"has two different rows for the id {short_repr(conflicting.iloc[0])} "
                f"({conflicting.index[0]})."
            )


def require_unique_ids(ids: Collection[Hashable]) -> None:
    """Refuse a task's ids if a file could not name one item by them."""
    index = pd.Index(list(ids), dtype=object)
    if index.hasnans:
        raise LabError("Some rows of the data have no id, so a file cannot name them.")
    if not index.is_unique:
        repeated = short_repr(index[index.duplicated()][0])
        raise LabError(
            f"The id {repeated} is repeated in the data, so a file cannot name one item by it. "
            "Give each row an id of its own."
        )


def none_if_empty(cell: Any) -> Any:
    """Return a cell of a table, or None if it holds nothing."""
    is_empty = is_missing(cell) or (isinstance(cell, str) and not cell.strip())
    return None if is_empty else cell


def as_number(cell: Any) -> Any:
    """Return a text that spells a number as that number, and anything else as it is."""
    try:
        return float(cell) if isinstance(cell, str) else cell
    except ValueError:
        return cell


def as_list(cell: Any) -> list[Any]:
    """Return a cell as a list. A text may spell one as JSON or Python does, or have one a line.

    >>> as_list("['a', 'b']"), as_list("a\\nb"), as_list(None)
    (['a', 'b'], ['a', 'b'], [])
    """
    if cell is None:
        return []
    if not isinstance(cell, str):
        return list(cell) if pd.api.types.is_list_like(cell) else [cell]
    value = as_literal(cell)
    return value if isinstance(value, list) else cell.splitlines()


def as_literal(text: str) -> Any:
    """Return the list or the dict that a text spells, as JSON or Python does; or else the text."""
    for parse in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return parse(text)
    return text
