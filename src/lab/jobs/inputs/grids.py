"""Reading delimited text, such as CSV, as a grid.

A "grid" is a table before its header is known: an iterator of rows, each with its number in the
file and its cells as text. `json_records` and `workbooks` make grids of the other kinds of table.
"""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import date
from io import TextIOWrapper
from itertools import islice
from pathlib import Path

from lab.data.outputs import unguarded
from lab.errors import LabError
from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import open_unpacked, reporting_damage
from lab.pages.page import decode_page
from lab.text.decode import detect_encoding

NumberedRow = tuple[int, list[str]]
Grid = Iterator[NumberedRow]

HEAD_ROWS = 60  # in which the header is looked for
KNOWN_HEADER = 0  # the number of a row that is known to be the header; others count from 1

_MAX_LINE_CHARS = 5 * limits.MAX_PAGE_BYTES
_HEAD_LINE_CHARS = 5000  # of each early line, which are used to tell the file's layout
# The encoding is guessed from so many lines that are not ASCII, of at most so many bytes.
_ENCODING_LINES = 60
_ENCODING_LINE_BYTES = 1 << 20
# Bytes that did not decode, or the NULs of UTF-16 that was read as something else.
_MISDECODED = re.compile("[\udc80-\udcff]|\0.\0.\0")
# The separators that are tried. In a tie the earlier one wins.
_CSV_SEPARATORS = ",\t;|，；"
_OTHER_SEPARATORS = "\t,;|，；"
_ASCII_SEPARATOR_WEIGHT = 2  # against full-width ones, which any Chinese text is full of
_TAB_ENDED_CELL = re.compile(r'"((?:[^"]|"")*+)"\t|([^\t]*)\t')  # wholly quoted, or else as it is
_SERIAL_ID = re.compile(r"[!-~]*?(\d{1,30})")  # ASCII that ends in a number, such as "post-17"

csv.field_size_limit(_MAX_LINE_CHARS)


def cell_text(value: object) -> str:
    """Return a value from JSON, a workbook or a DataFrame as the text of a cell.

    >>> [cell_text(value) for value in (7.0, 0.5, float("nan"), None, date(2024, 5, 6))]
    ['7', '0.5', '', '', '2024-05-06']
    """
    if value is None:
        return ""
    if isinstance(value, list):
        return "\n".join(map(cell_text, value))
    if isinstance(value, bytes):  # a page, in a DataFrame
        return decode_page(value)
    if isinstance(value, float):
        if math.isnan(value):
            return ""
        return str(int(value)) if value.is_integer() else str(value)
    text = value.isoformat() if isinstance(value, date) else str(value)
    return text.encode(errors="replace").decode()  # JSON can spell half of a character


def read_lines(path: Path) -> Iterator[str]:
    """Yield a text file's lines with their endings, in whatever encoding it has."""
    encoding = _guess_encoding(path)
    try:
        with (
            reporting_damage(path),
            TextIOWrapper(open_unpacked(path), encoding, "surrogateescape", newline="") as text,
        ):
            lines = iter(lambda: text.readline(_MAX_LINE_CHARS), "")
            for number, line in enumerate(lines, 1):
                if len(line) == _MAX_LINE_CHARS:
                    raise LabError(f"{path}, line {number} is past the limit of 100 MB a line.")
                if _MISDECODED.search(line):
                    raise LabError(f"{path}, line {number} is not {encoding} text; save as UTF-8.")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise LabError(f"{path} is not whole {encoding} text; save it as UTF-8.") from error


def _guess_encoding(path: Path) -> str:
    with reporting_damage(path), open_unpacked(path) as file:
        lines = iter(lambda: file.readline(_ENCODING_LINE_BYTES), b"")
        non_ascii_lines = (line for line in lines if not line.isascii())
        return detect_encoding(b"".join(islice(non_ascii_lines, _ENCODING_LINES)))


def head_lines(path: Path) -> Iterator[str]:
    """Yield the start of each of a file's first lines, without the blank ones."""
    for line in islice(read_lines(path), HEAD_ROWS):
        if line.strip():
            yield line[:_HEAD_LINE_CHARS]


def guess_separator(path: Path, header_likeness: Callable[[list[str]], int]) -> str:
    """Return the separator that makes an early row most like a header.

    If none does, it is the one that gives the greatest share of rows of one width.
    """
    head = list(head_lines(path))

    def score(separator: str) -> tuple[int, float]:
        rows = list(csv.reader(head, delimiter=separator))
        row_scores = [(header_likeness(cells), len(cells)) for cells in rows]
        likeness, width = max(row_scores, default=(0, 0))
        if likeness:
            return likeness, width
        n_rows_by_width = Counter(len(cells) for cells in rows if len(cells) > 1)
        n_alike = max(n_rows_by_width.values(), default=0)
        weight = _ASCII_SEPARATOR_WEIGHT if separator.isascii() else 1
        return 0, weight * n_alike / max(len(rows), 1)

    separators = _CSV_SEPARATORS if ".csv" in path.name.lower() else _OTHER_SEPARATORS
    return max(separators, key=score)


def delimited_rows(path: Path, separator: str) -> Grid:
    """Read a delimited file as a grid.

    Spreadsheets quote tab-separated cells, but in a file typed by hand a quotation mark is only
    text. So a file with tabs is read line by line if its quotation marks do not make sense.
    """
    if separator == "\t" and not _is_well_quoted(path, separator):
        return tab_separated_lines(path)
    return _quoted_rows(path, separator)


def tab_separated_lines(path: Path) -> Grid:
    """Read tab-separated cells, where every line is a row of its own."""
    for number, line in enumerate(read_lines(path), 1):
        matches = _TAB_ENDED_CELL.findall(line.rstrip("\r\n") + "\t")
        cells = [quoted.replace('""', '"') or unquoted for quoted, unquoted in matches]
        yield number, list(map(unguarded, cells))


def _is_well_quoted(path: Path, separator: str) -> bool:
    try:
        for _ in _quoted_rows(path, separator):
            pass
    except LabError:
        return False
    return True


def _quoted_rows(path: Path, separator: str) -> Grid:
    """Read rows by CSV's rules, in which a quoted cell may hold separators and line breaks."""
    reader = csv.reader(
        read_lines(path), delimiter=separator, strict=True, skipinitialspace=separator != "\t"
    )
    first_line = 1  # of the row that is being read
    try:
        for cells in reader:
            spans_lines = reader.line_num > first_line
            if spans_lines and _is_several_rows(cells, separator):
                raise LabError(
                    f"{path}, line {first_line} has a stray quotation mark, or a cell of lines "
                    "that look like rows. If it is one cell, save the table as XLSX or JSON."
                )
            yield first_line, list(map(unguarded, cells))
            first_line = reader.line_num + 1
    except csv.Error as error:
        raise LabError(
            f"{path}, line {first_line} has a stray or unclosed quotation mark."
        ) from error


def _is_several_rows(cells: list[str], separator: str) -> bool:
    """Whether two stray quotation marks joined lines that are each a whole row.

    Commas are common in text, so there the lines' ids must run on too, or their labels repeat.
    """
    lines = re.split("[\r\n]+", separator.join(cells))
    rows = [line.split(separator) for line in lines]
    if len(rows) < 2 or len(cells) < 2 or any(len(row) != len(cells) for row in rows):
        return False
    return separator == "\t" or _ids_run_on(rows) or _label_repeats(cells, rows)


def _ids_run_on(rows: list[list[str]]) -> bool:
    """Whether the first two rows start with consecutive numbers."""
    first = _SERIAL_ID.fullmatch(rows[0][0])
    second = _SERIAL_ID.fullmatch(rows[1][0])
    if not first or not second:
        return False
    return int(second[1]) == int(first[1]) + 1


def _label_repeats(cells: list[str], rows: list[list[str]]) -> bool:
    """Whether the first or the last cell stands at the same end of several rows."""
    for end in (0, -1):
        column = [row[end] for row in rows]
        if cells[end] and column.count(cells[end]) > 1:
            return True
    return False
