"""Refusing a workbook in which a stray cell lies far from the rest.

The reader of workbooks holds a sheet as a full rectangle, from its first cell to its last that has
a value. One value in the last row and column would make that billions of cells, and the process
would be ended for lack of memory. So the rectangle is measured first, from the file's own XML.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO
from xml.etree.ElementTree import ParseError, iterparse
from zipfile import BadZipFile, ZipFile

from lab.errors import LabError

CELLS_ALLOWED_ANYWAY = 10_000_000  # in a sheet's rectangle, which then takes about 500 MB
MAX_CELLS_PER_VALUE = 20  # in a larger rectangle

_XLSX_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml")
# An XLSX cell, such as <c r="B7" t="s">, that is not closed at once and so has a value.
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^>]*?\br="([A-Z]+)(\d+)"[^>]*(?<!/)>(?!</)')
_CHUNK_BYTES = 1 << 22
_ODS_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"

_Cell = tuple[int, int]  # its row and its column, both from 1


def require_compact(path: Path) -> None:
    """Raise a `LabError` if a sheet of an XLSX or ODS file is vast, and nearly all empty.

    Any other file passes: a damaged one is for its reader to report, and XLS has few columns.
    """
    with suppress(BadZipFile, ParseError), ZipFile(path) as book:
        for part in book.namelist():
            if _XLSX_SHEET.fullmatch(part):
                _require_compact_sheet(path, _xlsx_cells(book.open(part)))
            elif part == "content.xml":
                for cells in _ods_sheets(book.open(part)):
                    _require_compact_sheet(path, cells)


def _require_compact_sheet(path: Path, cells: Iterable[_Cell]) -> None:
    n_values = 0
    n_rows = 0
    n_columns = 0
    for row, column in cells:
        n_values += 1
        n_rows = max(n_rows, row)
        n_columns = max(n_columns, column)
    if n_rows * n_columns <= max(CELLS_ALLOWED_ANYWAY, MAX_CELLS_PER_VALUE * n_values):
        return
    raise LabError(
        f"{path} has a sheet of only {n_values:,} values that reach row {n_rows:,} and column "
        f"{n_columns:,}, past the limit of {CELLS_ALLOWED_ANYWAY:,} mostly empty cells. "
        "Delete the stray cell, which Ctrl-End finds, or copy the table to a new workbook."
    )


def _xlsx_cells(sheet: IO[bytes]) -> Iterator[_Cell]:
    """Yield the places of a sheet's values. A search is many times quicker than a parser."""
    unread = b""
    while chunk := sheet.read(_CHUNK_BYTES):
        whole_rows, row_end, rest = (unread + chunk).rpartition(b"row>")
        unread = rest
        for letters, row in _FILLED_CELL.findall(whole_rows + row_end):
            yield int(row), column_index(letters.decode()) + 1


def _ods_sheets(content: IO[bytes]) -> Iterator[list[_Cell]]:
    """Yield the places of each sheet's values. A run of like cells counts as its last."""
    cells: list[_Cell] = []
    n_rows = 0
    for _, element in iterparse(content):
        if element.tag == f"{_ODS_TABLE}table-row":
            n_rows += int(element.get(f"{_ODS_TABLE}number-rows-repeated", 1))
            n_columns = 0
            for cell in element:
                n_columns += int(cell.get(f"{_ODS_TABLE}number-columns-repeated", 1))
                if len(cell):
                    cells.append((n_rows, n_columns))
            element.clear()
        elif element.tag == f"{_ODS_TABLE}table":
            yield cells
            cells = []
            n_rows = 0


def column_index(letters: str) -> int:
    """Return the index of a spreadsheet's column.

    >>> column_index("A"), column_index("AB")
    (0, 27)
    """
    number = 0
    for letter in letters:
        number = 26 * number + ord(letter) - ord("A") + 1
    return number - 1
