"""Each kind of table file as numbered rows of text, read a row at a time."""

import csv
import json
import math
import re
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from itertools import islice
from pathlib import Path
from typing import Any
from zipfile import BadZipFile, ZipFile

from lab.data.inputs import limits
from lab.data.outputs import FORMULA
from lab.errors import LabError
from lab.pages.page import decode_page
from lab.text.decode import encoding_of

Grid = Iterator[tuple[int, list[str]]]
HEAD = 40  # rows that may stand above the header
_SEPARATORS = ",\t;|，；"
_STREAMED_FROM = 20_000_000  # bytes of a workbook, unpacked
_LONGEST_LINE = 5 * limits.PAGE_BYTES


def cell_text(value: Any) -> str:
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bytes):  # a page, in a DataFrame
        return decode_page(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = value.isoformat() if isinstance(value, date) else str(value)
    return text.encode(errors="replace").decode()  # JSON can spell half of a character


def lines_of(path: Path) -> Iterator[str]:
    with path.open("rb") as file:
        telling = (line for line in iter(lambda: file.readline(1 << 20), b"") if not line.isascii())
        encoding = encoding_of(b"".join(islice(telling, 60)))
    with path.open(encoding=encoding, errors="surrogateescape", newline="") as text:
        try:
            for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                if len(line) == _LONGEST_LINE:
                    raise LabError(f"{path}, line {number} is past the limit of 100 MB a line.")
                if re.search("[\udc80-\udcff]|\0.\0.\0", line):
                    raise LabError(
                        f"{path}, line {number} is not {encoding} text; save it as UTF-8."
                    )
                yield line.removeprefix("\ufeff")
        except UnicodeError as error:
            raise LabError(f"{path} is not whole {encoding} text; save it as UTF-8.") from error


def _split(lines: Iterable[str], path: Path, separator: str, quoting: Any) -> Grid:
    csv.field_size_limit(_LONGEST_LINE)
    rows = csv.reader(
        lines, delimiter=separator, quoting=quoting, strict=True, skipinitialspace=separator != "\t"
    )
    start = 1
    try:
        for cells in rows:
            # Undo the guard that our own files put before text that looks like a formula.
            yield start, [cell[1:] if re.match(f"'{FORMULA}", cell) else cell for cell in cells]
            start = rows.line_num + 1
    except csv.Error as error:
        raise LabError(f"{path}, line {start} has a stray or unclosed quotation mark.") from error


def delimited(path: Path, likeness: Callable[[list[str]], int]) -> Grid:
    """Split at whichever separator makes an early row most like a header."""
    head = list(islice(lines_of(path), HEAD))

    def fit(separator: str) -> tuple[int, int]:
        rows = (line[:5000].split(separator) for line in head)
        return max(((likeness(cells), len(cells)) for cells in rows), default=(0, 0))

    separator = max(_SEPARATORS, key=fit)
    if separator == "\t":
        return _tabbed(path)
    return _split(lines_of(path), path, separator, csv.QUOTE_MINIMAL)


def typed_lines(path: Path) -> Grid:
    """Tab-separated cells of a file without a header, where every line is a row of its own."""
    for number, line in enumerate(lines_of(path), 1):
        try:
            yield number, next(_split([line], path, "\t", csv.QUOTE_MINIMAL))[1]
        except LabError:
            yield number, line.rstrip("\r\n").split("\t")


def _tabbed(path: Path) -> Grid:
    """Spreadsheets quote tab-separated cells, but in a typed file a quotation mark is only text."""
    try:
        for _ in _split(lines_of(path), path, "\t", csv.QUOTE_MINIMAL):
            pass
    except LabError:
        return _split(lines_of(path), path, "\t", csv.QUOTE_NONE)
    return _split(lines_of(path), path, "\t", csv.QUOTE_MINIMAL)


def json_records(path: Path) -> Iterator[tuple[int, dict[str, str]]]:
    """JSON Lines, or one JSON list of records, which are then numbered as if they were lines."""
    first = next((line.strip() for line in lines_of(path) if line.strip()), "")
    texts = ["".join(lines_of(path))] if first.startswith("[") else lines_of(path)
    for number, text in enumerate(texts, 1):
        try:
            parsed = json.loads(text, strict=False) if text.strip() else []
        except (ValueError, RecursionError) as error:
            line = number + getattr(error, "lineno", 1) - 1 if first.startswith("[") else number
            raise LabError(f"{path}, line {line} is not a JSON record.") from error
        for place, record in enumerate(parsed if isinstance(parsed, list) else [parsed], number):
            if not isinstance(record, dict):
                raise LabError(f"{path}, record {place} is not a JSON object.")
            yield place, {key: _json_text(value) for key, value in record.items()}


def _json_text(value: Any) -> str:
    return "\n".join(map(cell_text, value)) if isinstance(value, list) else cell_text(value)


def sheets(path: Path) -> Iterator[tuple[str, Grid]]:
    """The visible sheets of a workbook, by name."""
    from openpyxl import load_workbook

    try:
        with ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
        limits.require_expansion(path, size)
        book = load_workbook(path, read_only=size > _STREAMED_FROM, data_only=True)
    except (BadZipFile, KeyError, SyntaxError) as error:
        raise LabError(f"{path} is not an XLSX workbook, or is damaged or locked.") from error
    try:
        for sheet in book.worksheets:
            if sheet.sheet_state == "visible":
                yield sheet.title, _sheet_rows(sheet, book.read_only)
    finally:
        book.close()


def _sheet_rows(sheet: Any, streamed: bool) -> Grid:
    """A cell merged down several rows counts in each. A streamed sheet does not show its merges."""
    if streamed:
        sheet.reset_dimensions()  # some programs record a size that leaves rows out
    merged = {
        (row, span.min_col): sheet.cell(span.min_row, span.min_col)
        for span in (() if streamed else sheet.merged_cells.ranges)
        for row in range(span.min_row, span.max_row + 1)
    }
    for number, row in enumerate(sheet.rows, 1):
        yield number, [_shown(merged.get((number, at), cell)) for at, cell in enumerate(row, 1)]


def _shown(cell: Any) -> str:
    """A number formatted as 0000 keeps the zeros that the spreadsheet shows."""
    text = cell_text(cell.value)
    padded = text.isdigit() and re.fullmatch("0+", cell.number_format or "")
    return text.zfill(len(cell.number_format)) if padded else text.replace("_x000D_", "")
