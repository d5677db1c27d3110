"""Finding a grid's header, and reading the rows below it under our column names.

Above its header a table may have rows of titles. Below it there may be a second header, as in
another language. A "place" says where a row is, for messages: "news.csv, line 3".
"""

import logging
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from lab.errors import LabError
from lab.jobs.inputs.columns import LONGEST_HEADING, WantedColumns
from lab.jobs.inputs.grids import HEAD_ROWS, KNOWN_HEADER, Grid
from lab.jobs.inputs.headings import SURE, fit
from lab.names import unused_name

PlacedRows = Iterator[tuple[str, dict[str, str]]]  # each row's place, and its cells by column

_WIDTH_ROWS = 10  # early rows that tell how wide the table is
_EXTRA_ROWS_IF_ONE_COLUMN = 2  # that may be the header, since a title is then as wide as a row
_MIN_LIKENESS_FURTHER_DOWN = 2 * SURE  # two sure headings
_MAX_SECOND_HEADERS = 2

log = logging.getLogger("lab")


@dataclass(frozen=True)
class _Header:
    """A table's header, and the rows around it that hold no data.

    Attributes
    ----------
    headings
        One for each column. If the table has no header, they are "column 1" and so on.
    n_titles
        The number of rows above it.
    rows
        The header's own row and any second headers. Empty if the table has no header.
    """

    headings: list[str]
    n_titles: int
    rows: list[list[str]]


def rows_below_header(
    grid: Grid,
    wanted: WantedColumns,
    table_name: str,
    row_word: str,
    separator: str = "",
    keep_empty: bool = False,
) -> PlacedRows:
    """Yield the place and the wanted cells of each row of data, and log which columns were taken.

    A place is made of `table_name` and `row_word`, which is "line", "row" or "record".
    `separator` is given only for delimited text, in which it may have split a cell by mistake.
    """
    filled_rows = (row for row in grid if keep_empty or any(map(str.strip, row[1])))
    head = list(islice(filled_rows, HEAD_ROWS))
    if not head:
        return
    numbers = [number for number, _ in head]
    is_header_known = numbers[0] == KNOWN_HEADER
    header = _find_header([cells for _, cells in head], wanted, is_header_known)
    if is_header_known:
        header_place = table_name
    else:
        header_place = f"{table_name}, {row_word} {numbers[header.n_titles]}"

    first_rows = head[header.n_titles + len(header.rows) :]
    sample = [cells for _, cells in first_rows if cells not in header.rows]
    positions = wanted.choose(header.headings, sample, header_place)
    _log_columns(header, positions, header_place)
    if wanted.keeps_others:
        positions |= _other_positions(header.headings, positions, wanted)

    width = len(header.headings)
    for number, cells in chain(first_rows, filled_rows):
        if cells in header.rows:  # files joined end to end repeat their header
            continue
        place = f"{table_name}, {row_word} {number}"
        if separator and width == 1:
            cells = [separator.join(cells).rstrip(separator)]
        elif separator and any(map(str.strip, cells[width:])):
            raise LabError(
                f"{place} has {len(cells)} cells, but the header has {width}; "
                "put text that holds the separator in quotation marks."
            )
        yield place, {column: _first_filled(cells, at) for column, at in positions.items()}


def _other_positions(
    headings: list[str], chosen: dict[str, list[int]], wanted: WantedColumns
) -> dict[str, list[int]]:
    """Return the columns that were not chosen, each under a name that is none of ours."""
    taken = set(chain.from_iterable(chosen.values()))
    others: dict[str, list[int]] = {}
    for position, heading in enumerate(headings):
        if position not in taken:
            name = heading.strip() or f"column {position + 1}"
            others[unused_name(name, {*wanted.columns, *others})] = [position]
    return others


def _first_filled(cells: list[str], positions: list[int]) -> str:
    """Return the first of the cells at these positions that is not empty, or else ""."""
    for position in positions:
        if position < len(cells) and cells[position]:
            return cells[position]
    return ""


def _find_header(rows: list[list[str]], wanted: WantedColumns, is_header_known: bool) -> _Header:
    """Find the header among a table's first rows, unless it is known to be the first."""
    index = 0 if is_header_known else _header_index(rows, wanted)
    headings = rows[index]
    if wanted.by_position and not is_header_known and not wanted.likeness(headings):
        width = max(map(len, rows))
        return _Header([f"column {n}" for n in range(1, width + 1)], n_titles=index, rows=[])

    header_rows = [headings]
    for cells in rows[index + 1 : index + 1 + _MAX_SECOND_HEADERS]:
        if not _is_second_header(cells, headings, wanted):
            break
        header_rows.append(cells)
    return _Header(headings, n_titles=index, rows=header_rows)


def _header_index(rows: list[list[str]], wanted: WantedColumns) -> int:
    """Return the row most like a header, or else the first that is not as narrow as a title."""
    # A title that was merged across cells repeats one text, so distinct texts are counted.
    n_texts = [len(set(cells) - {""}) for cells in rows[:_WIDTH_ROWS]]
    first_wide = next(index for index, count in enumerate(n_texts) if count > max(n_texts) / 2)

    # The header is usually that row, or the next, under a line such as "单位：… 日期：…". A user
    # who gives positions may have no header at all, and then the next row is surely data.
    last_near = first_wide if wanted.by_position else first_wide + 1
    if max(n_texts) == 1:
        last_near += _EXTRA_ROWS_IF_ONE_COLUMN
    likeness = [wanted.likeness(cells) for cells in rows]
    # Further down among rows as wide, one word such as 标题 is more likely someone's text.
    candidates = [
        index
        for index in range(len(rows))
        if index <= last_near or likeness[index] >= _MIN_LIKENESS_FURTHER_DOWN
    ]
    return max(candidates, key=lambda index: (likeness[index], index == first_wide))


def _is_second_header(cells: list[str], headings: list[str], wanted: WantedColumns) -> bool:
    """Whether a row names half of the header's columns again, and at least one of them surely."""
    fits = []  # for each column that the header names, how well the row names it too
    for column in wanted.columns:
        positions = [at for at, heading in enumerate(headings) if fit(column, heading)]
        if positions:
            below = [cells[at][:LONGEST_HEADING] for at in positions if at < len(cells)]
            fits.append(max((fit(column, cell) for cell in below), default=0))
    return SURE in fits and fits.count(0) <= len(fits) / 2


def _log_columns(header: _Header, positions: dict[str, list[int]], place: str) -> None:
    """Say which heading was taken for which column. It is a warning unless that was obvious."""
    remarks = []
    for column, taken in positions.items():
        headings = " or ".join(repr(header.headings[position]) for position in taken)
        remarks.append(f"{column} is {headings}")
    n_passed_over = header.n_titles + len(header.rows[1:])
    if n_passed_over:
        rows = "row" if n_passed_over == 1 else "rows"
        remarks.append(f"after {n_passed_over} more {rows} of titles")

    has_our_names = all(header.headings[taken[0]] == column for column, taken in positions.items())
    level = logging.INFO if has_our_names and not n_passed_over else logging.WARNING
    if not remarks:
        return
    subject = place if header.rows else f"{place} is data, not a header"
    log.log(level, "%s: %s.", subject, ", ".join(remarks))
