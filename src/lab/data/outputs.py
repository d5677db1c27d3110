"""Writing a command's rows as CSV, JSON Lines or XLSX: whole or not at all, and text as text."""

import csv
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path
from typing import Any

from lab.errors import LabError
from lab.files import whole_file

Rows = Iterable[Mapping[str, Any]]
# A spreadsheet evaluates a CSV cell that starts like this, even in quotes. A leading apostrophe
# stops it; text that has apostrophes there gets one more, so that reading can undo the guard.
FORMULA = r"'*[=+\-@\t\r]"
CELL_LIMIT = 32_767
ROW_LIMIT = 1_048_575


def require_apart(out: Path, inputs: Iterable[str | Path | None]) -> None:
    for path in filter(None, inputs):
        if out.exists() and Path(path).exists() and out.samefile(path):
            raise LabError(f"{out} is also an input, and would be lost; choose another output.")
    if out.is_dir():
        raise LabError(f"{out} is a folder; give the output a file name.")


def require_table_name(out: Path) -> None:
    if out.suffix.lower() not in _WRITERS:
        raise LabError(f"{out} must end in one of: {', '.join(_WRITERS)}.")


def write_rows(rows: Rows, columns: Sequence[str], out: Path) -> int:
    """Takes one row at a time, so that any number fit in memory. Returns how many there were."""
    require_table_name(out)
    numbers = count()
    with whole_file(out) as scratch:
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
    def guarded(value: Any) -> Any:
        return "'" + value if isinstance(value, str) and re.match(FORMULA, value) else value

    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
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


def _write_xlsx(rows: Iterable[list[Any]], columns: list[str], path: Path) -> None:
    """Text too long for one cell goes on in a second sheet."""
    from xlsxwriter import Workbook

    with Workbook(path, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet, overflow, spilt = book.add_worksheet("results"), None, 0
        sheet.freeze_panes(1, 0)
        for column, name in enumerate(columns):
            sheet.write_string(0, column, name, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            if number > ROW_LIMIT:
                raise LabError("There are more rows than a sheet can hold; write CSV instead.")
            for column, value in enumerate(map(_flat, row)):
                if isinstance(value, int | float):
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
