"""Writing a command's rows as CSV, JSON Lines or XLSX: whole or not at all, and text as text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from typing import Any

from lab.errors import LabError
from lab.files import whole_file

Rows = Iterable[Mapping[str, Any]]
# A spreadsheet evaluates a CSV cell that starts like this, even in quotes. A leading apostrophe
# stops it; text that has apostrophes there gets one more, so that reading can undo the guard.
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_EXACT_BELOW = 10**15  # a spreadsheet keeps 15 digits of a number
CELL_LIMIT = 32_767
ROW_LIMIT = 1_048_575
_WIDTHS = {"id": 24, "section": 36, "category": 36, "title": 40, "text": 60, "research": 40}


def guarded(value: Any) -> Any:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return "'" + value if risky else value


def unguarded(value: Any) -> Any:
    is_guarded = isinstance(value, str) and value[:1] == "'" and _FORMULA.match(value)
    return value[1:] if is_guarded else value


def sheets_of(path: Path) -> dict[str, list[str]]:
    """Each sheet's column names, but for the sheet of long texts. {} if it is no workbook."""
    from python_calamine import CalamineError, load_workbook

    with suppress(CalamineError), load_workbook(path) as book:
        names = (name for name in book.sheet_names if name != "continued")
        sheets = {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
        return {name: list(map(str, chain(*s.to_python(nrows=1)))) for name, s in sheets.items()}
    return {}


def heading_of(path: Path) -> list[str]:
    """The column names of a file as `write_rows` wrote it. Any other file gives other names."""
    if path.suffix.lower() == ".xlsx":
        sheets = sheets_of(path)
        return sheets["results"] if list(sheets) == ["results"] else []
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        line = file.readline(100_000_000).strip()
    with suppress(ValueError, AttributeError):
        return list(json.loads(line).keys())
    return re.split("[,\t]", line)


def require_table_name(out: Path) -> None:
    if out.suffix.lower() not in _WRITERS:
        raise LabError(f"{out} must end in one of: {', '.join(_WRITERS)}.")


def write_rows(rows: Rows, columns: Sequence[str], out: Path) -> int:
    """Takes one row at a time, so that any number fit in memory. Returns how many there were."""
    require_table_name(out)
    numbers = count()
    with whole_file(out, useful_in_part=out.suffix.lower() != ".xlsx") as scratch:
        cells = _cells((row for row, _ in zip(rows, numbers, strict=False)), columns)
        _WRITERS[out.suffix.lower()](cells, list(columns), scratch)
    return next(numbers)


def _cells(rows: Rows, columns: Sequence[str]) -> Iterator[list[Any]]:
    return ([_known(row.get(name)) for name in columns] for row in rows)


def _known(value: Any) -> Any:
    value = value.item() if hasattr(value, "item") else value
    return None if value != value else value


def _flat(value: Any) -> Any:
    return "\n".join(map(str, value)) if isinstance(value, list | tuple) else value


def _write_csv(rows: Iterable[list[Any]], columns: list[str], path: Path) -> None:
    # Without the byte-order mark, Excel reads the file in the system's code page.
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        writer = csv.writer(file, delimiter="\t" if path.suffix.lower() == ".tsv" else ",")
        writer.writerow(map(guarded, columns))
        writer.writerows([guarded(_flat(value)) for value in row] for row in rows)


def _write_jsonl(rows: Iterable[list[Any]], columns: list[str], path: Path) -> None:
    with path.open("w", encoding="utf-8", errors="replace", newline="\n") as file:
        for row in rows:
            record = json.dumps(
                dict(zip(columns, row, strict=True)), ensure_ascii=False, default=str
            )
            # Some readers take these for line ends.
            print(re.sub("[\x85\u2028\u2029]", lambda m: f"\\u{ord(m[0]):04x}", record), file=file)


@contextmanager
def _plain_errors() -> Iterator[None]:
    """XlsxWriter hides a full disk in an error of its own."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        yield
    except FileCreateError as error:
        raise error.args[0] from None
    except UnicodeDecodeError as error:  # on reading back the rows that were cut short
        raise error.__context__ or error from None


def write_workbook(tables: Mapping[str, tuple[Rows, Sequence[str]]], out: Path) -> None:
    """A sheet for each name, from its rows and columns."""
    with whole_file(out) as scratch:
        sheets = {name: (_cells(*table), list(table[1])) for name, table in tables.items()}
        _write_sheets(sheets, scratch)


def _write_xlsx(rows: Iterable[list[Any]], columns: list[str], path: Path) -> None:
    _write_sheets({"results": (rows, columns)}, path)


def _write_sheets(sheets: Mapping[str, tuple[Iterable[list[Any]], list[str]]], path: Path) -> None:
    """Text too long for one cell goes on in a last sheet."""
    from xlsxwriter import Workbook

    with (
        _plain_errors(),
        Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book,
    ):
        added, overflow, spilt = list(map(book.add_worksheet, sheets)), None, 0
        for sheet, (rows, columns) in zip(added, sheets.values(), strict=True):
            sheet.freeze_panes(1, 0)
            for column, name in enumerate(columns):
                sheet.write_string(0, column, name, book.add_format({"bold": True}))
                sheet.set_column(column, column, _WIDTHS.get(name, 14))
            for number, row in enumerate(rows, 1):
                for column, rest in _write_row(sheet, number, row):
                    overflow = overflow or book.add_worksheet("continued")
                    where = f"{sheet.name}, " * (len(added) > 1) + f"row {number + 1}"
                    overflow.write_string(spilt, 0, f"{where}, {columns[column]}")
                    overflow.write_string(spilt, 1, rest)
                    spilt += 1


def _write_row(sheet: Any, number: int, row: list[Any]) -> Iterator[tuple[int, str]]:
    """Yields each piece of text that its cell could not hold, with the column."""
    if number > ROW_LIMIT:
        raise LabError("There are more rows than a sheet can hold; write CSV instead.")
    for column, value in enumerate(map(_flat, row)):
        if isinstance(value, float) or (type(value) in (int, bool) and abs(value) < _EXACT_BELOW):
            sheet.write(number, column, value)
        elif value is not None and (text := str(value)):
            # Excel counts a rare character as two.
            size = CELL_LIMIT if max(text) <= "\uffff" else CELL_LIMIT // 2
            sheet.write_string(number, column, text[:size])
            yield from ((column, text[at : at + size]) for at in range(size, len(text), size))


_WRITERS = {".csv": _write_csv, ".tsv": _write_csv, ".jsonl": _write_jsonl, ".xlsx": _write_xlsx}
