"""Reading the visible sheets of an Excel or OpenDocument workbook as grids.

Calamine reads the cells, but gives no number formats. An id that a sheet shows as 007 would come
as 7, so the formats of an XLSX file are read here from its XML.
"""

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from lab.data.sheet_sizes import column_index, require_compact
from lab.errors import LabError
from lab.jobs.inputs import limits
from lab.jobs.inputs.grids import Grid, NumberedRow, cell_text
from lab.jobs.inputs.streams import DAMAGE_ERRORS

if TYPE_CHECKING:
    from python_calamine import CalamineWorkbook

# The digits that each zero-padded cell shows, by its row from 1 and its column from 0.
_PaddedWidths = dict[tuple[int, int], int]

_ESCAPED_RETURN = "_x000D_"  # how XLSX spells a carriage return
_PADDING_FORMAT = re.compile("00+")  # the format 000 shows 7 as 007
_CELL_REFERENCE = re.compile(r"(?P<letters>\D?\D)(?P<row>\d+)")  # B7 or AB7


def sheet_names(path: Path) -> list[str]:
    """Return the names of a workbook's sheets, or none if it cannot be read."""
    import python_calamine as calamine

    with suppress(calamine.CalamineError, *DAMAGE_ERRORS), path.open("rb") as file:
        _require_safe(path)
        return calamine.CalamineWorkbook.from_filelike(file).sheet_names
    return []


def _require_safe(path: Path) -> None:
    """Refuse a workbook that would take memory out of all proportion to its size."""
    if is_zipfile(path):
        with ZipFile(path) as book:
            expanded = sum(member.file_size for member in book.infolist())
        limits.require_safe_expansion(path, expanded)
        require_compact(path)


def read_sheets(path: Path, only: Collection[str] = ()) -> Iterator[tuple[str, Grid]]:
    """Yield the name and the grid of each visible sheet, or `only` of those that are named."""
    import python_calamine as calamine

    try:
        _require_safe(path)
        padded_widths = _padded_widths_by_sheet(path) if is_zipfile(path) else {}
        with path.open("rb") as file:  # by its content, whatever its name
            book = calamine.CalamineWorkbook.from_filelike(file)
        for sheet in book.sheets_metadata:
            is_wanted = not only or sheet.name in only
            if is_wanted and sheet.visible == calamine.SheetVisibleEnum.Visible:
                rows = _sheet_rows(book, sheet.name, padded_widths.get(sheet.name, {}))
                yield sheet.name, iter(rows)
    except (calamine.CalamineError, KeyError, SyntaxError, *DAMAGE_ERRORS) as error:
        cause = f"is not an XLSX, XLS or ODS workbook, or is damaged or locked ({error})"
        raise LabError(f"{path} {cause}.") from error


def _sheet_rows(book: "CalamineWorkbook", name: str, widths: _PaddedWidths) -> list[NumberedRow]:
    """Return a sheet's rows that are not empty. A cell merged down counts in each of its rows."""
    from python_calamine import MergedCellsNotSupported

    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        merged_ranges = sheet.merged_cell_ranges
    except MergedCellsNotSupported:
        sheet = book.get_sheet_by_name(name, load_merged_cells=False)
        merged_ranges = []

    values = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged_ranges:
        for row in values[top + 1 : bottom + 1]:
            # Slices, since a range may lie beyond the last column that has a value.
            row[left : left + 1] = values[top][left : left + 1]

    rows = []
    for number, row in enumerate(values, 1):
        if row.count("") < len(row):
            cells = [_as_shown(value, widths.get((number, i), 0)) for i, value in enumerate(row)]
            rows.append((number, cells))
    return rows


def _as_shown(value: object, padded_width: int) -> str:
    text = cell_text(value).replace(_ESCAPED_RETURN, "")
    return text.zfill(padded_width) if text.isdigit() else text


def _padded_widths_by_sheet(path: Path) -> dict[str, _PaddedWidths]:
    """Find the zero-padded cells of an XLSX file. Any other zip has none."""
    with ZipFile(path) as book:
        if "xl/styles.xml" not in book.namelist():
            return {}
        style_widths = _padded_widths_by_style(book)
        links = _attributes_of(book, "_rels/workbook.xml.rels", "*")
        part_by_link = {link["Id"]: link["Target"] for link in links}
        if not style_widths:
            return {}

        sheet_widths: dict[str, _PaddedWidths] = {}
        for sheet in _attributes_of(book, "workbook.xml", "{*}sheets/*"):
            link_id = next(value for key, value in sheet.items() if key.endswith("}id"))
            part = part_by_link[link_id].removeprefix("/xl/")
            # A cell is <c r="B7" s="3">, with its reference and the number of its style.
            for cell in _attributes_of(book, part, ".//{*}c[@r][@s]"):
                if cell["s"] not in style_widths:
                    continue
                if reference := _CELL_REFERENCE.fullmatch(cell["r"]):
                    position = int(reference["row"]), column_index(reference["letters"])
                    widths = sheet_widths.setdefault(sheet["name"], {})
                    widths[position] = style_widths[cell["s"]]
        return sheet_widths


def _padded_widths_by_style(book: ZipFile) -> dict[str, int]:
    """Return the digits that each zero-padding style shows, by the style's number."""
    formats = _attributes_of(book, "styles.xml", "{*}numFmts/*")
    code_by_id = {entry["numFmtId"]: entry["formatCode"] for entry in formats}
    widths = {}
    for number, style in enumerate(_attributes_of(book, "styles.xml", "{*}cellXfs/*")):
        code = code_by_id.get(style.get("numFmtId", ""), "")
        if _PADDING_FORMAT.fullmatch(code):
            widths[str(number)] = len(code)
    return widths


def _attributes_of(book: ZipFile, part: str, xpath: str) -> list[dict[str, str]]:
    """Return the attributes of each matching element in one of the workbook's XML files."""
    tree = ElementTree.parse(book.open(f"xl/{part}"))
    return [element.attrib for element in tree.iterfind(xpath)]
