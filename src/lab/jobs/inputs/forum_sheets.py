"""Telling which sheets of a forum's workbook hold its threads, and which their replies."""

from itertools import islice
from pathlib import Path
from typing import NamedTuple

from lab.jobs.inputs.columns import LONGEST_HEADING, WantedColumns
from lab.jobs.inputs.grids import HEAD_ROWS
from lab.jobs.inputs.headings import SURE, fit, is_of_a_reply
from lab.jobs.inputs.tables import Source, is_workbook
from lab.jobs.inputs.workbooks import read_sheets, sheet_names

_EITHER_KIND = WantedColumns(["id", "thread", "title", "text", "time"], needed=[])


class ForumSheets(NamedTuple):
    """The names of the sheets of each kind. Both lists are empty unless there are both kinds."""

    threads: list[str]
    replies: list[str]


def forum_sheets(source: Source) -> ForumSheets:
    """Sort a workbook's sheets by their names and headings. Any other table has none."""
    if not is_workbook(source) or len(sheet_names(Path(source))) < 2:
        return ForumSheets([], [])

    headers = {}
    for name, grid in read_sheets(Path(source)):
        rows = [[cell[:LONGEST_HEADING] for cell in cells] for _, cells in islice(grid, HEAD_ROWS)]
        header = max(rows, key=_EITHER_KIND.likeness, default=[])
        headers[name] = header
    has_titles = any(_names(header, "title") for header in headers.values())
    replies = [name for name in headers if _holds_replies(name, headers[name], has_titles)]
    threads = [name for name in headers if name not in replies]
    if not any(_names(headers[name], "title") or _names(headers[name], "text") for name in threads):
        return ForumSheets([], [])
    return ForumSheets(threads, replies) if replies else ForumSheets([], [])


def _holds_replies(name: str, header: list[str], book_has_titles: bool) -> bool:
    """Whether a sheet is called one of replies, has their own headings, or refers to threads."""
    reply_headings = [heading for heading in header if is_of_a_reply(heading)]
    if _names(reply_headings, "id"):
        return True
    if _names(header, "title"):  # replies may repeat their thread's title
        return is_of_a_reply(name) and _names(header, "thread")
    has_reply_text = any(fit("text", heading) == SURE for heading in reply_headings)
    refers_to_threads = book_has_titles and _names(header, "thread")
    return is_of_a_reply(name) or has_reply_text or refers_to_threads


def _names(headings: list[str], column: str) -> bool:
    return any(fit(column, heading) for heading in headings)
