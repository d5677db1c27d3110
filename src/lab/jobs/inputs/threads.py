"""A user's forum: a table of threads, and perhaps a table of their replies."""

from collections.abc import Callable, Mapping
from datetime import datetime
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.jobs.inputs import values
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.tables import Source, read_rows

THREAD_COLUMNS = ["id", "title", "text", "time", "date", "clicks", "comments", "pictures"]
REPLY_PREFIX = "reply_"


def read_frame(source: Source, shape: Shape, at: datetime | None = None) -> pd.DataFrame:
    """The whole table, with `id` and `place`, and its counts and times parsed, as of `at`."""
    table = pd.DataFrame(
        {"id": r.id, "place": r.place, **r.cells} for r in read_rows(source, shape)
    )
    table = table.fillna("")  # a workbook's sheets need not all have every column
    if "date" in table:  # a clock time in one column, and its day in another
        days, times = table.pop("date"), table.get("time", pd.Series("", table.index))
        table["time"] = times.mask(times.str.match(values.CLOCK_ALONE), days + " " + times)
    if "time" in table:
        day_first = values.day_comes_first(table["time"].tolist())
        parse = partial(values.parse_time, day_first=day_first, at=at)
        table["time"] = pd.Series(_parsed(table, "time", parse), dtype="datetime64[us]")
    for column in table.columns.intersection(["clicks", "comments", "pictures"]):
        table[column] = _parsed(table, column, values.parse_count)
    return table


def _parsed(table: pd.DataFrame, column: str, parse: Callable[[str], Any]) -> list[Any]:
    known = {}
    for place, text in zip(table["place"], table[column], strict=True):
        try:
            if text not in known:
                known[text] = parse(text)
        except ValueError as error:
            raise LabError(f"{place}: the {column} value {text[:40]!r} {error}.") from None
    return [known[text] for text in table[column]]


def positions_of(ids: pd.Series, places: pd.Series, threads: pd.DataFrame) -> np.ndarray:
    """The row in `threads` of each id that another table refers to."""
    repeated = threads[threads["id"].duplicated()]
    if len(repeated):
        place, thread = repeated.iloc[0][["place", "id"]]
        raise LabError(f"{place} repeats the id {thread!r}, so nothing can refer to it.")
    positions = pd.Index(threads["id"]).get_indexer(ids)
    if (lost := positions < 0).any():
        raise LabError(
            f"{places[lost].iloc[0]} names the thread {ids[lost].iloc[0]!r}, which is not among "
            f"the threads ({lost.sum():,} such rows in all)."
        )
    return positions


def read_threads(
    source: Source,
    replies: Source | None = None,
    columns: Mapping[str, str] | None = None,
    at: datetime | None = None,
    labelled: bool = False,
) -> pd.DataFrame:
    """In the file's order. In `columns`, the replies' headings go under `reply_text` and so on."""
    named = dict(columns or {})
    of_replies = {
        k.removeprefix(REPLY_PREFIX): named.pop(k)
        for k in list(named)
        if k.startswith(REPLY_PREFIX)
    }
    threads = read_frame(
        source, Shape(THREAD_COLUMNS + ["label"] * labelled, [["title", "text"]], named), at
    )
    threads = threads.assign(
        **{column: "" for column in ("title", "text") if column not in threads}
    )
    if replies is None:
        return threads
    shape = Shape(
        ["thread", "text", "time", "date"],
        [["thread"], ["text"], ["time"]],
        of_replies,
        option=f"--column {REPLY_PREFIX}",
    )
    posts = read_frame(replies, shape, at).sort_values("time", kind="stable")
    members = posts.groupby(positions_of(posts["thread"], posts["place"], threads)).indices
    rows = [members.get(position, []) for position in range(len(threads))]
    texts, times = posts["text"].to_numpy(), posts["time"].to_numpy()
    return threads.assign(
        replies=[list(texts[r]) for r in rows], reply_times=[times[r] for r in rows]
    )
