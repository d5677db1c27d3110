"""Writing an XLSX file a row at a time, so that Excel's limits lose no text and no digits.

Text that is too long for one cell goes on in a last sheet, the "overflow", which says where each
piece belongs.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from lab.errors import LabError

if TYPE_CHECKING:
    from xlsxwriter import Workbook
    from xlsxwriter.worksheet import Worksheet

OVERFLOW_SHEET = "continued"

# Excel's own limits.
_MAX_CELL_CHARS = 32_767
_MAX_ROWS = 1_048_575  # below the header
_EXACT_BELOW = 10**15  # it keeps 15 digits of a number

# In characters.
_COLUMN_WIDTHS = {"id": 24, "section": 36, "category": 36, "title": 40, "text": 60, "research": 40}
_DEFAULT_COLUMN_WIDTH = 14


class Sheet(NamedTuple):
    """What to write on one sheet. Each row has a value for each column."""

    name: str
    columns: list[str]
    rows: Iterable[Iterable[object]]


class _Overflow:
    """The last sheet, which is added when the first text is too long for its cell."""

    def __init__(self, book: "Workbook") -> None:
        self._book = book
        self._worksheet: Worksheet | None = None
        self._n_rows = 0

    def append(self, place: str, text: str) -> None:
        if self._worksheet is None:
            self._worksheet = self._book.add_worksheet(OVERFLOW_SHEET)
        self._worksheet.write_string(self._n_rows, 0, place)
        self._worksheet.write_string(self._n_rows, 1, text)
        self._n_rows += 1


def write_sheets(sheets: Sequence[Sheet], path: Path) -> None:
    """Write a workbook of these sheets, and of the overflow if any text needs it."""
    from xlsxwriter import Workbook

    options = {"constant_memory": True, "nan_inf_to_errors": True}
    with _revealing_disk_errors(), Workbook(path, options) as book:
        # All are added first, so that the overflow comes last.
        worksheets = [book.add_worksheet(sheet.name) for sheet in sheets]
        overflow = _Overflow(book)
        for worksheet, sheet in zip(worksheets, sheets, strict=True):
            _write_header(book, worksheet, sheet.columns)
            prefix = f"{worksheet.name}, " if len(sheets) > 1 else ""
            for row, values in enumerate(sheet.rows, 1):
                if row > _MAX_ROWS:
                    raise LabError("There are more rows than a sheet can hold; write CSV instead.")
                for column, value in enumerate(values):
                    for piece in _write_cell(worksheet, row, column, value):
                        overflow.append(f"{prefix}row {row + 1}, {sheet.columns[column]}", piece)


@contextmanager
def _revealing_disk_errors() -> Iterator[None]:
    """Raise the `OSError` of a full disk, which XlsxWriter hides in other errors."""
    from xlsxwriter.exceptions import FileCreateError

    try:
        yield
    except FileCreateError as error:
        raise error.args[0] from None
    except UnicodeDecodeError as error:  # on reading back the rows that were cut short
        raise error.__context__ or error from None


def _write_header(book: "Workbook", worksheet: "Worksheet", columns: list[str]) -> None:
    worksheet.freeze_panes(1, 0)
    for column, name in enumerate(columns):
        worksheet.write_string(0, column, name, book.add_format({"bold": True}))
        worksheet.set_column(column, column, _COLUMN_WIDTHS.get(name, _DEFAULT_COLUMN_WIDTH))


def _write_cell(worksheet: "Worksheet", row: int, column: int, value: object) -> list[str]:
    """Write a value as a number or as text. Return the pieces of text that did not fit."""
    if _is_kept_as_a_number(value):
        worksheet.write(row, column, value)
        return []
    text = "" if value is None else str(value)
    if not text:
        return []
    has_rare_characters = max(text) > "\uffff"  # Excel counts each of these as two
    size = _MAX_CELL_CHARS // 2 if has_rare_characters else _MAX_CELL_CHARS
    worksheet.write_string(row, column, text[:size])
    return [text[start : start + size] for start in range(size, len(text), size)]


def _is_kept_as_a_number(value: object) -> bool:
    """Whether a value is a float, a truth value, or a whole number that Excel would not round."""
    if type(value) is int:
        return abs(value) < _EXACT_BELOW
    return isinstance(value, float | bool)
