"""The visible sheets of an Excel or OpenDocument workbook, as grids."""

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree
from zipfile import ZipFile, is_zipfile

from lab.errors import LabError
from lab.jobs.inputs import limits
from lab.jobs.inputs.grids import Grid, cell_text
from lab.jobs.inputs.streams import DAMAGE


def sheets(path: Path) -> Iterator[tuple[str, Grid]]:
    import python_calamine as calamine

    def rows(name: str, widths: dict[tuple[int, int], int]) -> Grid:
        try:
            sheet = book.get_sheet_by_name(name, load_merged_cells=True)
            merged = sheet.merged_cell_ranges
        except calamine.MergedCellsNotSupported:
            sheet, merged = book.get_sheet_by_name(name, load_merged_cells=False), []
        grid = sheet.to_python(skip_empty_area=False)
        for (top, left), (bottom, _) in merged:  # a cell merged down counts in each of its rows
            for row in grid[top + 1 : bottom + 1]:
                row[left : left + 1] = grid[top][left : left + 1]
        for number, row in enumerate(grid, 1):
            if row.count("") < len(row):
                texts = (cell_text(cell).replace("_x000D_", "") for cell in row)
                cells = enumerate(texts)
                yield number, [t.zfill(widths.get((number, i), 0) * t.isdigit()) for i, t in cells]

    try:
        padded = _zero_padded(path) if is_zipfile(path) else {}
        with path.open("rb") as file:  # by its content, whatever its name
            book = calamine.CalamineWorkbook.from_filelike(file)
        for about in book.sheets_metadata:
            if about.visible == calamine.SheetVisibleEnum.Visible:
                yield about.name, iter(list(rows(about.name, padded.get(about.name, {}))))
    except (calamine.CalamineError, KeyError, SyntaxError, *DAMAGE) as error:
        cause = f"is not an XLSX, XLS or ODS workbook, or is damaged or locked ({error})"
        raise LabError(f"{path} {cause}.") from error


def _zero_padded(path: Path) -> dict[str, dict[tuple[int, int], int]]:
    """The width of each cell that shows 7 as 007, by sheet. Calamine gives no number formats."""
    with ZipFile(path) as book:
        limits.require_expansion(path, sum(member.file_size for member in book.infolist()))

        def each(part: str, tag: str) -> list[dict[str, str]]:
            return [e.attrib for e in ElementTree.parse(book.open(f"xl/{part}")).iterfind(tag)]

        if "xl/styles.xml" not in book.namelist():
            return {}
        codes = {f["numFmtId"]: f["formatCode"] for f in each("styles.xml", "{*}numFmts/*")}
        styles = (
            codes.get(xf.get("numFmtId", ""), "") for xf in each("styles.xml", "{*}cellXfs/*")
        )
        widths = {str(i): len(code) for i, code in enumerate(styles) if re.fullmatch("00+", code)}
        parts = {link["Id"]: link["Target"] for link in each("_rels/workbook.xml.rels", "*")}
        found: dict[str, dict[tuple[int, int], int]] = {}
        for sheet in each("workbook.xml", "{*}sheets/*") if widths else ():
            part = next(parts[link] for key, link in sheet.items() if key.endswith("}id"))
            for cell in each(part.removeprefix("/xl/"), ".//{*}c[@r][@s]"):
                if cell["s"] in widths and (at := re.fullmatch(r"(\D?)(\D)(\d+)", cell["r"])):
                    column = 26 * (ord(at[1] or "@") - 64) + ord(at[2]) - 65
                    found.setdefault(sheet["name"], {})[int(at[3]), column] = widths[cell["s"]]
        return found
