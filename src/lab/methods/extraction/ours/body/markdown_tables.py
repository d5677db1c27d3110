"""The tables of a body, as Markdown. A table that only lays out the page is not written as one."""

from collections import defaultdict
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

Ancestors = list[LexborNode]  # of a block, the innermost first

_CELL_TAGS = ("td", "th")
_MAX_SPAN = 50
# What shows a cell to hold an article, and not a value
_LAYOUT = "td table, td pre, td h1, td h2"


@dataclass(frozen=True)
class Table:
    mem_id: int
    element: LexborNode = field(compare=False)  # comparing nodes would compare their markup


def data_table(ancestors_by_block: list[Ancestors]) -> list[Table | None]:
    """Return the table of data that each of a body's blocks is in, if it is in one.

    That is a table of two columns or more, in which the body has more than one cell.
    """
    places = [_cell_and_table(ancestors) for ancestors in ancestors_by_block]
    cells_by_table: dict[Table, set[int]] = defaultdict(set)
    for place in places:
        if place is not None:
            cell, table = place
            cells_by_table[table].add(cell.mem_id)

    of_data = {
        table
        for table, cells in cells_by_table.items()
        if len(cells) > 1 and _has_columns(table.element) and not table.element.css_first(_LAYOUT)
    }
    return [place[1] if place and place[1] in of_data else None for place in places]


def table_text(table: LexborNode, blocks: list[tuple[Ancestors, str]]) -> str:
    """Write the rows that hold any of these blocks. Markdown takes the first for the heading.

    An empty cell keeps its place, and so does each further place of a cell that spans several.
    """
    texts_by_cell: dict[int, list[str]] = defaultdict(list)
    for ancestors, text in blocks:
        if place := _cell_and_table(ancestors):
            texts_by_cell[place[0].mem_id].append(text.replace("|", "\\|").replace("\n", "<br>"))

    rows = []
    for cells in _grid(table):
        texts = ["<br>".join(texts_by_cell[cell.mem_id]) if cell else "" for cell in cells]
        if any(texts):
            rows.append(texts)
    width = max(map(len, rows))
    rows.insert(1, ["---"] * width)
    return "\n".join("| " + " | ".join(row + [""] * (width - len(row))) + " |" for row in rows)


def _cell_and_table(ancestors: Ancestors) -> tuple[LexborNode, Table] | None:
    cell = None
    for element in ancestors:
        if element.tag in _CELL_TAGS:
            cell = element
        elif element.tag == "table":
            return (cell, Table(element.mem_id, element)) if cell else None
    return None


def _cells_of(row: LexborNode) -> list[LexborNode]:
    return [cell for cell in row.iter() if cell.tag in _CELL_TAGS]


def _has_columns(table: LexborNode) -> bool:
    return any(len(_cells_of(row)) > 1 for row in table.css("tr"))


def _span(cell: LexborNode, name: str) -> int:
    value = (cell.attributes.get(name) or "").strip()[:6]
    return min(max(int(value), 1), _MAX_SPAN) if value.isdecimal() else 1


def _grid(table: LexborNode) -> list[list[LexborNode | None]]:
    """Return each row's cells, with None where a cell above or to the left spans the place."""
    grid = []
    covered: set[tuple[int, int]] = set()
    for number, row in enumerate(table.css("tr")):
        places: list[LexborNode | None] = []
        for cell in _cells_of(row):
            while (number, len(places)) in covered:
                places.append(None)
            columns = range(len(places), len(places) + _span(cell, "colspan"))
            for below in range(1, _span(cell, "rowspan")):
                covered.update((number + below, column) for column in columns)
            places += [cell, *[None] * (len(columns) - 1)]
        grid.append(places)
    return grid
