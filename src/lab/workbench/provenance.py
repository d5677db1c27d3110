"""Which comparison each table was made from, so that a run can keep the answers behind it.

While an experiment runs, `Result.table` puts a note in its table's `attrs`, and `lab.stack` hands
those on. pandas copies `attrs` with every step, so a note holds only a number, by which its result
is found here.
"""

from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import pandas as pd

from lab.data.runs import BEHIND

if TYPE_CHECKING:  # slow to import, and a paper need not compare anything
    from lab.evaluate.comparison import Comparison

MAX_NOTED_TABLES = 500  # a notebook keeps a table soon after making it, so older ones may go

_numbers = count()
_results: "dict[int, Comparison] | None" = None  # None while no experiment is running


class Behind(NamedTuple):
    """A comparison, and how a table was made from it. `part` names it among stacked tables."""

    result: "Comparison"
    metric: str
    where: str | None = None
    by: str | None = None
    part: str = ""


def start_noting() -> None:
    global _results
    _results = {}


def note(table: pd.DataFrame, behind: Behind) -> None:
    """Mark a table as made from this comparison, if an experiment is running."""
    if _results is None:
        return
    number = next(_numbers)
    _results[number] = behind.result
    _results.pop(number - MAX_NOTED_TABLES, None)
    table.attrs[BEHIND] = [behind._asdict() | {"result": number}]


def behind(table: pd.DataFrame) -> list[Behind]:
    """Return the comparisons that a table was made from, as far as they are known."""
    notes: list[dict[str, Any]] = table.attrs.get(BEHIND, [])
    results = _results or {}
    return [
        Behind(
            results[entry["result"]], entry["metric"], entry["where"], entry["by"], entry["part"]
        )
        for entry in notes
        if entry["result"] in results
    ]
