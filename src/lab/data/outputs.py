"""Writing a command's rows as CSV, JSON Lines or XLSX: whole or not at all, and text as text."""

import csv
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from itertools import count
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


def guarded(value: Any) -> Any:
    risky = isinstance(value, str) and _FORMULA.match(value) and not _NUMBER.fullmatch(value)
    return "'" + value if risky else value


def unguarded(value: Any) -> Any:
    is_guarded = isinstance(value, str) and value[:1] == "'" and _FORMULA.match(value)
    return value[1:] if is_guarded else value


def heading_of(path: Path) -> list[str]:
    """The column names of a file as `write_rows` wrote it. Any other file gives other names."""
    if path.suffix.lower() == ".xlsx":
        from python_calamine import CalamineError, load_workbook

        with suppress(CalamineError), load_workbook(path) as book:
            if book.sheet_names in (["results"], ["results", "continued"]):
                sheet = book.get_sheet_by_index(0, load_merged_cells=False)
                return [str(name) for row in sheet.to_python(nrows=1) for name in row]
        return []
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
        cells = (
            [_known(row.get(name)) for name in columns]
            for row, _ in zip(rows, numbers, strict=False)
        )
        _WRITERS[out.suffix.lower()](cells, list(columns), scratch)
    return next(numbers)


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


def _write_xlsx(rows: Iterable[list[Any]], columns: list[str], path: Path) -> None:
    """Text too long for one cell goes on in a second sheet."""
    from xlsxwriter import Workbook

    with (
        _plain_errors(),
        Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book,
    ):
        sheet, overflow, spilt = book.add_worksheet("results"), None, 0
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            if number > ROW_LIMIT:
                raise LabError("There are more rows than a sheet can hold; write CSV instead.")
            for column, value in enumerate(map(_flat, row)):
                if isinstance(value, float) or (
                    type(value) in (int, bool) and abs(value) < _EXACT_BELOW
                ):
                    sheet.write(number, column, value)
                elif value is not None and (text := str(value)):
                    # Excel counts a rare character as two.
                    size = CELL_LIMIT if max(text) <= "\uffff" else CELL_LIMIT // 2
                    sheet.write_string(number, column, text[:size])
                    for start in range(size, len(text), size):
                        overflow = overflow or book.add_worksheet("continued")
                        overflow.write_string(spilt, 0, f"row {number + 1}, {columns[column]}")
                        overflow.write_string(spilt, 1, text[start : start + size])
                        spilt += 1


_WRITERS = {".csv": _write_csv, ".tsv": _write_csv, ".jsonl": _write_jsonl, ".xlsx": _write_xlsx}
