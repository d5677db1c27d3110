"""Writing a command's rows as CSV, JSON Lines or XLSX: whole or not at all, and text as text.

A spreadsheet evaluates a CSV cell that starts like a formula, even in quotes. Such a cell is
"guarded" with a leading apostrophe, which `unguarded` takes off again.
"""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import TypeVar, overload

from lab.data.sheet_sizes import require_compact
from lab.data.xlsx import OVERFLOW_SHEET, Sheet, write_sheets
from lab.errors import LabError
from lab.files import atomic_write

Rows = Iterable[Mapping[str, object]]  # each row's values, by column
_CellRows = Iterable[list[object]]  # each row's values, in the columns' order
_Value = TypeVar("_Value")

# Text that has apostrophes before its formula gets one more, so that reading can undo the guard.
_FORMULA_START = re.compile(r"'*[=+\-@\t\r]")
_SIGNED_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")  # -1.5e3
_UNICODE_LINE_END = re.compile("[\x85\u2028\u2029]")  # JSON leaves these; some readers split there
_RESULTS_SHEET = "results"
_MAX_FIRST_LINE_CHARS = 100_000_000


def _guarded(value: object) -> object:
    """Put an apostrophe before text that a spreadsheet would take for a formula.

    >>> _guarded("=1+1"), _guarded("-5")
    ("'=1+1", '-5')
    """
    if not isinstance(value, str):
        return value
    if _FORMULA_START.match(value) and not _SIGNED_NUMBER.fullmatch(value):
        return "'" + value
    return value


@overload
def unguarded(value: str) -> str: ...
@overload
def unguarded(value: _Value) -> _Value: ...
def unguarded(value: object) -> object:
    """Take off the apostrophe that guards a formula. Any other value is returned as it is."""
    if isinstance(value, str) and value.startswith("'") and _FORMULA_START.match(value):
        return value[1:]
    return value


def columns_by_sheet(path: Path) -> dict[str, list[str]]:
    """Return each sheet's column names, but for the sheet of long texts; {} for no workbook."""
    from python_calamine import CalamineError, load_workbook

    require_compact(path)
    with suppress(CalamineError), load_workbook(path) as book:
        columns_by_sheet = {}
        for name in book.sheet_names:
            if name != OVERFLOW_SHEET:
                sheet = book.get_sheet_by_name(name, load_merged_cells=False)
                header = chain.from_iterable(sheet.to_python(nrows=1))  # an empty sheet has no row
                columns_by_sheet[name] = list(map(str, header))
        return columns_by_sheet
    return {}


def column_names_of(path: Path) -> list[str]:
    """Return the column names of a file that `write_rows` wrote. Other files give other names."""
    if path.suffix.lower() == ".xlsx":
        sheets = columns_by_sheet(path)
        return sheets[_RESULTS_SHEET] if list(sheets) == [_RESULTS_SHEET] else []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        first_line = file.readline(_MAX_FIRST_LINE_CHARS).strip()
    try:
        return list(json.loads(first_line).keys())
    except (ValueError, AttributeError):  # it is no JSON object
        return re.split("[,\t]", first_line)


def require_table_name(out: Path) -> None:
    """Raise a `LabError` unless the suffix is that of a format which `write_rows` can write."""
    if out.suffix.lower() not in _WRITERS:
        raise LabError(f"{out} must end in one of: {', '.join(_WRITERS)}.")


def write_rows(rows: Rows, columns: Sequence[str], out: Path) -> int:
    """Write rows in the format that the suffix of `out` names, and return how many there were.

    It takes one row at a time, so that any number fit in memory.
    """
    require_table_name(out)
    suffix = out.suffix.lower()
    n_rows = 0

    def counted_rows() -> Rows:
        nonlocal n_rows
        for row in rows:
            n_rows += 1
            yield row

    write = _WRITERS[suffix]
    # If the disk fills up, the rows so far are kept. But half a workbook would not open.
    with atomic_write(out, useful_in_part=suffix != ".xlsx") as scratch:
        write(_cell_rows(counted_rows(), columns), list(columns), scratch)
    return n_rows


def write_workbook(tables: Mapping[str, tuple[Rows, Sequence[str]]], out: Path) -> None:
    """Write an XLSX file with a sheet for each name, from that table's rows and columns."""
    with atomic_write(out) as scratch:
        sheets = [
            _as_sheet(name, _cell_rows(rows, columns), list(columns))
            for name, (rows, columns) in tables.items()
        ]
        write_sheets(sheets, scratch)


def _cell_rows(rows: Rows, columns: Sequence[str]) -> Iterator[list[object]]:
    return ([_as_builtin(row.get(name)) for name in columns] for row in rows)


def _as_builtin(value: object) -> object:
    """Turn a NumPy scalar into Python's own, and a missing value into None."""
    if hasattr(value, "item"):
        value = value.item()
    is_missing = value != value  # true of NaN and NaT
    return None if is_missing else value


def _in_one_cell(value: object) -> object:
    """Join a list's items with line breaks, for the formats that have no lists."""
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value


def _write_csv(rows: _CellRows, columns: list[str], path: Path) -> None:
    delimiter = "\t" if path.suffix.lower() == ".tsv" else ","
    # Without the byte-order mark, Excel reads the file in the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter=delimiter)
        writer.writerow(map(_guarded, columns))
        writer.writerows([_guarded(_in_one_cell(value)) for value in row] for row in rows)


def _json_escape(character: re.Match[str]) -> str:
    return f"\\u{ord(character[0]):04x}"


def _write_jsonl(rows: _CellRows, columns: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for row in rows:
            record = dict(zip(columns, row, strict=True))
            line = json.dumps(record, ensure_ascii=False, default=str)
            print(_UNICODE_LINE_END.sub(_json_escape, line), file=file)


def _as_sheet(name: str, rows: _CellRows, columns: list[str]) -> Sheet:
    return Sheet(name, columns, (map(_in_one_cell, row) for row in rows))


def _write_xlsx(rows: _CellRows, columns: list[str], path: Path) -> None:
    write_sheets([_as_sheet(_RESULTS_SHEET, rows, columns)], path)


_WRITERS = {".csv": _write_csv, ".tsv": _write_csv, ".jsonl": _write_jsonl, ".xlsx": _write_xlsx}
