"""Reading a user's forum: a table of threads, and perhaps a table of their replies."""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.jobs.inputs import values
from lab.jobs.inputs.columns import COUNT_COLUMNS, WantedColumns
from lab.jobs.inputs.forum_sheets import forum_sheets
from lab.jobs.inputs.tables import Row, Source, name_of, read_rows

_Parsed = TypeVar("_Parsed")

_THREAD_COLUMNS = ["id", "title", "text", "time", "date", *COUNT_COLUMNS]
_REPLY_PREFIX = "reply_"  # with which a user names a column of the replies' table

log = logging.getLogger("lab")


def read_frame(source: Source, wanted: WantedColumns, at: datetime | None = None) -> pd.DataFrame:
    """Read a whole table, with each row's `id` and `place`, and parse its counts and times.

    A time such as 25分钟前 counts back from `at`.
    """
    rows = _without_totals(read_rows(source, wanted))
    table = pd.DataFrame({"id": row.id, "place": row.place, **row.cells} for row in rows)
    if table.empty:
        raise LabError(f"{name_of(source)} has no rows but totals.")
    table = table.fillna("")  # a workbook's sheets need not all have every column
    if "date" in table:  # a clock time in one column, and its day in another
        days = table.pop("date")
        times = table.get("time", pd.Series("", table.index))
        # Not `str.match`, whose patterns miss full-width digits wherever pyarrow is installed.
        lacks_day = times.map(values.CLOCK_ALONE.match).notna()
        table["time"] = times.mask(lacks_day, days + " " + times)
    if "time" in table:
        day_first = values.day_comes_first(table["time"].tolist())
        parse = partial(values.parse_time, day_first=day_first, at=at)
        table["time"] = pd.Series(_parse_column(table, "time", parse), dtype="datetime64[us]")
    for column in table.columns.intersection(COUNT_COLUMNS):
        table[column] = _parse_column(table, column, values.parse_count)
    return table


def _without_totals(rows: Iterable[Row]) -> Iterator[Row]:
    """Yield the rows, but for any that sums up the others, as a spreadsheet's last often does."""
    for row in rows:
        texts = [text for column, text in row.cells.items() if column not in COUNT_COLUMNS]
        said = [text for text in texts if not values.is_blank_or_placeholder(text)]
        if values.names_a_total(row.id) or (said and all(map(values.names_a_total, said))):
            log.warning("%s is a total, and was passed over.", row.place)
        else:
            yield row


def _parse_column(
    table: pd.DataFrame, column: str, parse: Callable[[str], _Parsed]
) -> list[_Parsed]:
    """Parse each different text of a column once. An error names the first row that has it."""
    parsed: dict[str, _Parsed] = {}
    for place, text in zip(table["place"], table[column], strict=True):
        if text in parsed:
            continue
        try:
            parsed[text] = parse(text)
        except ValueError as error:
            raise LabError(f"{place}: the {column} value {text[:40]!r} {error}.") from None
    return [parsed[text] for text in table[column]]


def find_threads(ids: pd.Series, places: pd.Series, threads: pd.DataFrame) -> np.ndarray:
    """Return the row in `threads` of each id that another table refers to, with shape (n_ids,).

    `places` says where each id stands in that other table, for messages.
    """
    repeated = threads[threads["id"].duplicated()]
    if len(repeated):
        place, thread = repeated.iloc[0][["place", "id"]]
        raise LabError(f"{place} repeats the id {thread!r}, so nothing can refer to it.")
    positions = pd.Index(threads["id"]).get_indexer(ids)
    is_unknown = positions < 0
    if is_unknown.any():
        place = places[is_unknown].iloc[0]
        thread = ids[is_unknown].iloc[0]
        raise LabError(
            f"{place} names the thread {thread!r}, which is not among "
            f"the threads ({is_unknown.sum():,} such rows in all)."
        )
    return positions


def read_threads(
    source: Source,
    replies: Source | None = None,
    columns: Mapping[str, str] | None = None,
    at: datetime | None = None,
    labelled: bool = False,
) -> pd.DataFrame:
    """Read a table of threads in the file's order, with a `label` column too if `labelled`.

    With a table of `replies`, each thread gets its `replies` and `reply_times`, earliest first.
    In `columns`, that table's headings go under `reply_text` and so on. Without one, a workbook's
    own sheets of replies are read.
    """
    thread_headings = {}
    reply_headings = {}
    for column, heading in dict(columns or {}).items():
        if column.startswith(_REPLY_PREFIX):
            reply_headings[column.removeprefix(_REPLY_PREFIX)] = heading
        else:
            thread_headings[column] = heading

    thread_columns = [*_THREAD_COLUMNS, "label"] if labelled else _THREAD_COLUMNS
    sheets = forum_sheets(source)
    wanted = WantedColumns(
        thread_columns, needed=[["title", "text"]], named=thread_headings, sheets=sheets.threads
    )
    threads = read_frame(source, wanted, at)
    for column in ("title", "text"):
        if column not in threads:
            threads[column] = ""

    if replies is not None:
        return _with_replies(threads, _read_replies(replies, reply_headings, at))
    if sheets.replies:
        try:
            return _with_replies(threads, _read_replies(source, reply_headings, at))
        except LabError as error:
            log.warning("The sheet of replies was passed over. %s", error)
    return threads


def _read_replies(source: Source, headings: Mapping[str, str], at: datetime | None) -> pd.DataFrame:
    wanted = WantedColumns(
        ["thread", "text", "time", "date"],
        needed=[["thread"], ["text"], ["time"]],
        named=headings,
        option=f"--column {_REPLY_PREFIX}",
        sheets=forum_sheets(source).replies,
    )
    return read_frame(source, wanted, at).sort_values("time", kind="stable")


def _with_replies(threads: pd.DataFrame, replies: pd.DataFrame) -> pd.DataFrame:
    thread_positions = find_threads(replies["thread"], replies["place"], threads)
    rows_by_position = replies.groupby(thread_positions).indices
    reply_rows = [rows_by_position.get(position, []) for position in range(len(threads))]
    texts = replies["text"].to_numpy()
    times = replies["time"].to_numpy()
    return threads.assign(
        replies=[list(texts[rows]) for rows in reply_rows],
        reply_times=[times[rows] for rows in reply_rows],
    )
