"""Reading a user's table as rows with our column names, whatever its format and its headings.

This module tells which kind of table a source is, and hands it to the reader of that kind.
"""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Union

from lab.errors import LabError
from lab.jobs.inputs import grids
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.header_rows import PlacedRows, rows_below_header
from lab.jobs.inputs.headerless import headerless_rows, is_fasttext, is_headerless
from lab.jobs.inputs.json_records import json_rows
from lab.jobs.inputs.streams import first_bytes, suffix_of
from lab.jobs.inputs.workbooks import read_sheets

if TYPE_CHECKING:
    import pandas as pd

Source = Union[str, Path, "pd.DataFrame"]

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
_WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", *_JSON_SUFFIXES, *_WORKBOOK_SUFFIXES)

_SNIFFED_BYTES = 200  # of a file's start, which tell its format
_WORKBOOK_MAGIC = (b"PK\3\4", b"\xd0\xcf\x11\xe0")  # a zip, as XLSX and ODS are; and XLS
_MARKUP_START = re.compile(rb"\W*<")
_JSON_START = re.compile(rb'\W*{\s*"[^"]*"\s*:')  # [{"title":

log = logging.getLogger("lab")


@dataclass(frozen=True)
class Row:
    """One row of a table.

    Attributes
    ----------
    id
        Its own id, or else its number from 1.
    place
        Where it is, for messages: "news.csv, line 3".
    cells
        Its other cells, by our column names.
    """

    id: str
    place: str
    cells: Mapping[str, str]
    lacks_id: bool = False  # so that `id` is only its number


def name_of(source: Source) -> str:
    """Return what a message calls the source."""
    return str(source) if isinstance(source, str | Path) else "The table"


def is_table(source: Source) -> bool:
    """Whether a source is read as a table, and not as pages. Anything but a path is."""
    if not isinstance(source, str | Path):
        return True
    path = Path(source)
    return not path.is_dir() and (suffix_of(path.name) in _TABLE_SUFFIXES or is_fasttext(path))


def is_workbook(source: Source) -> bool:
    """Whether a table's file is a workbook, by its content.

    Exporters give a workbook's name to HTML and to delimited text, and a CSV's to a workbook.
    """
    if not isinstance(source, str | Path) or not Path(source).is_file() or not is_table(source):
        return False
    return first_bytes(Path(source), _SNIFFED_BYTES).startswith(_WORKBOOK_MAGIC)


def read_rows(source: Source, wanted: WantedColumns) -> Iterator[Row]:
    """Yield a table's rows, with the columns that `wanted` asks for.

    A file's empty rows are passed over. A DataFrame's are kept, so that a result can be set beside
    it. A table without any row is an error.
    """
    if isinstance(source, str | Path):
        placed_rows = _file_rows(Path(source), wanted)
    else:
        placed_rows = _frame_rows(source, wanted)

    n_rows = 0
    seen_ids: set[str] = set()
    first_repeat: Row | None = None
    for place, raw_cells in placed_rows:
        n_rows += 1
        cells = {column: text.replace("\xa0", " ").strip() for column, text in raw_cells.items()}
        row_id = cells.pop("id", "")
        row = Row(row_id or str(n_rows), place, cells, lacks_id=not row_id)
        if row_id in seen_ids and first_repeat is None:
            first_repeat = row
        if row_id:
            seen_ids.add(row_id)
        yield row

    if first_repeat is not None:
        message = "Ids repeat, first %r at %s. The rows keep their order."
        log.warning(message, first_repeat.id, first_repeat.place)
    if not n_rows:
        raise LabError(f"{name_of(source)} has no rows.")


def _frame_rows(frame: "pd.DataFrame", wanted: WantedColumns) -> PlacedRows:
    """Read a DataFrame. The named levels of its index count as columns."""
    if not hasattr(frame, "columns"):
        raise LabError(f"Give a path or a DataFrame, not a {type(frame).__name__}.")
    levels = [name for name in frame.index.names if name and name not in frame.columns]
    if levels:
        frame = frame.reset_index(levels)
    rows = (list(map(grids.cell_text, row)) for row in frame.to_numpy(object, na_value=None))
    header = list(map(str, frame.columns))
    grid = enumerate(chain([header], rows), grids.KNOWN_HEADER)
    return rows_below_header(grid, wanted, "The table", "row", keep_empty=True)


def _file_rows(path: Path, wanted: WantedColumns) -> PlacedRows:
    """Read a file in the format that its first bytes and its name show."""
    suffix = suffix_of(path.name)
    if path.is_dir() or (suffix and not is_table(path)):
        kind = "folder" if path.is_dir() else f"{suffix} file"
        raise LabError(f"{path} is a {kind}; give a table as CSV, TSV, JSON or a workbook.")

    start = first_bytes(path, _SNIFFED_BYTES)
    has_workbook_name = suffix in _WORKBOOK_SUFFIXES
    if has_workbook_name and _MARKUP_START.match(start):
        raise LabError(f"{path} is HTML or XML under a workbook's name; open it and save as XLSX.")
    has_separator = b"," in start or b"\t" in start
    if start.startswith(_WORKBOOK_MAGIC) or (has_workbook_name and not has_separator):
        return _workbook_rows(path, wanted)
    if suffix in _JSON_SUFFIXES or _JSON_START.match(start):
        return rows_below_header(json_rows(path), wanted, str(path), "record")

    separator = grids.guess_separator(path, wanted.likeness)
    may_lack_header = wanted.may_lack_header and suffix != ".csv" and not wanted.named
    if is_fasttext(path) or (may_lack_header and is_headerless(path, separator, wanted)):
        return headerless_rows(path, wanted)
    grid = grids.delimited_rows(path, separator)
    return rows_below_header(grid, wanted, str(path), "line", separator)


def _workbook_rows(path: Path, wanted: WantedColumns) -> PlacedRows:
    """Read every sheet that has the needed columns, one after another."""
    errors = []
    has_rows = False
    for name, grid in read_sheets(path, wanted.sheets):
        try:
            for row in rows_below_header(grid, wanted, f"{path}, sheet {name}", "row"):
                has_rows = True
                yield row
        except LabError as error:
            errors.append(error)
    if errors and not has_rows:
        raise errors[0]
    for sheet_error in errors:
        log.warning("A sheet was passed over. %s", sheet_error)
