"""A user's table as rows with our column names, wherever its header is and whatever it says."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Union

from lab.data.inputs import grids
from lab.data.inputs.columns import Shape
from lab.errors import LabError

if TYPE_CHECKING:
    import pandas as pd

Source = Union[str, Path, "pd.DataFrame"]
SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".jsonl", ".ndjson", ".json", ".xlsx", ".xlsm", ".xls")
log = logging.getLogger("lab")
_Cells = Iterator[tuple[str, dict[str, str]]]


@dataclass(frozen=True)
class Row:
    """`id` is the row's own, else its number from 1. `place` says where it is, for messages."""

    id: str
    place: str
    cells: Mapping[str, str]


def name_of(source: Source) -> str:
    return str(source) if isinstance(source, str | Path) else "The table"


def read_rows(source: Source, shape: Shape) -> Iterator[Row]:
    """Empty rows are passed over. A table without any row is an error."""
    number, seen, repeated = 0, set[str](), list[Row]()
    for number, (place, cells) in enumerate(_cells(source, shape), 1):
        plain = {column: text.replace("\xa0", " ").strip() for column, text in cells.items()}
        row = Row(
            plain.get("id") or str(number), place, {k: v for k, v in plain.items() if k != "id"}
        )
        if "id" in plain:
            repeated += [row] * (row.id in seen and not repeated)
            seen.add(row.id)
        yield row
    for row in repeated:
        log.warning(
            "Ids repeat, first %r at %s. The output keeps the rows' order.", row.id, row.place
        )
    if not number:
        raise LabError(f"{name_of(source)} has no rows.")


def _cells(source: Source, shape: Shape) -> _Cells:
    if not isinstance(source, str | Path):
        rows = (list(map(grids.cell_text, row)) for row in source.to_numpy(object, na_value=None))
        header = list(map(str, source.columns))
        return _below_header("The table, row", enumerate(chain([header], rows)), shape)
    path = Path(source)
    suffix = path.suffix.lower()
    if path.is_dir():
        raise LabError(f"{path} is a folder, but a table is needed here.")
    if suffix == ".xls":
        raise LabError(f"{path} is in Excel's old format; save it as XLSX or CSV.")
    if suffix in (".xlsx", ".xlsm"):
        return _workbook(path, shape)
    if suffix in (".jsonl", ".ndjson", ".json"):
        return _records(path, shape)
    if shape.bare_lines and suffix != ".csv" and not _has_header(path, shape):
        return _bare_lines(path, shape)
    grid = grids.delimited(path, lambda cells: len(shape.find(cells)))
    return _below_header(f"{path}, line", grid, shape)


def _has_header(path: Path, shape: Shape) -> bool:
    """Whether an early line is mostly column names, or the lines are too wide to do without."""
    lines = [line.strip() for line in islice(grids.lines_of(path), grids.HEAD) if line.strip()]
    rows = [re.split("[\t,;|，]", line) for line in lines]
    # In a plain list, a later line that happens to be a column's name is only a text.
    likely = rows[:1] + [cells for cells in rows if len(cells) > 1]
    named = any(2 * len(shape.find(cells)) > len(cells) for cells in likely)
    wide = 2 * sum(line.count("\t") > 1 for line in lines) > len(lines)
    return bool(shape.named) or named or wide


def _below_header(where: str, grid: grids.Grid, shape: Shape) -> _Cells:
    filled = ((number, cells) for number, cells in grid if any(map(str.strip, cells)))
    head = list(islice(filled, grids.HEAD))
    if not head:
        return

    def fit(row: tuple[int, list[str]]) -> tuple[bool, int]:
        return not shape.missing(row[1]), len(shape.find(row[1]))

    start, header = max(head, key=fit)
    if not shape.find(header):  # quote the likeliest header in the message
        start, header = max(head[:5], key=lambda row: sum(map(bool, row[1])))
    positions = shape.positions(header, f"{where} {start}")
    if (above := sum(number < start for number, _ in head)) > 3:
        log.warning(
            "%s %d is the header; the %d rows above it were passed over.", where, start, above
        )
    for number, cells in chain(head, filled):
        if number <= start or cells == header:  # files joined end to end repeat their header
            continue
        if len(header) == 1:
            cells = [",".join(cells).rstrip(",")]
        elif where.endswith("line") and any(map(str.strip, cells[len(header) :])):
            raise LabError(
                f"{where} {number} has {len(cells)} cells, but the header has {len(header)}; "
                "put text that holds the separator in quotation marks."
            )
        padded = cells + [""] * len(header)
        yield f"{where} {number}", {column: padded[at] for column, at in positions.items()}


def _workbook(path: Path, shape: Shape) -> _Cells:
    """Every sheet that has the needed columns, one after another."""
    refusals, found = [], False
    for name, grid in grids.sheets(path):
        try:
            for row in _below_header(f"{path}, sheet {name}, row", grid, shape):
                found = True
                yield row
        except LabError as error:
            refusals.append(error)
    if refusals and not found:
        raise refusals[0]
    for refusal in refusals:
        log.warning("A sheet was passed over. %s", refusal)


def _records(path: Path, shape: Shape) -> _Cells:
    """JSON records need not all have the same keys, so each is matched by its own."""
    keys = list(dict.fromkeys(key for _, record in grids.json_records(path) for key in record))
    columns = shape.positions(list(dict.fromkeys(map(str.lower, keys))), str(path)) if keys else {}
    layouts: dict[tuple[str, ...], dict[str, list[int]]] = {}
    for number, record in grids.json_records(path):
        if any(values := list(record.values())):
            if (layout := tuple(record)) not in layouts:
                layouts[layout] = shape.find(layout)
            at = layouts[layout]
            yield (
                f"{path}, line {number}",
                {c: values[at[c][0]] if c in at else "" for c in columns},
            )


def _bare_lines(path: Path, shape: Shape) -> _Cells:
    """`text<TAB>label`, `label<TAB>text` or text alone. The label is the side that repeats."""

    def lines() -> grids.Grid:
        filled = (
            (n, [cell for cell in cells if cell.strip()]) for n, cells in grids.typed_lines(path)
        )
        return ((number, cells) for number, cells in filled if cells)

    pairs = [cells for _, cells in islice(lines(), 5000) if len(cells) > 1]
    left, right = ([cells[side].strip()[:200] for cells in pairs] for side in (0, -1))
    label_first = (len(set(left)), len("".join(left))) < (len(set(right)), len("".join(right)))
    labels = left if label_first else right
    needs_label = ["label"] in [list(group) for group in shape.needed]
    if needs_label and len(labels) > 5 * len(set(labels)) and labels.count(labels[0]) == 1:
        raise LabError(
            f"{path} starts with the label {labels[0]!r}, which no other line has. If that line is "
            "a header, name its columns with --column text=HEADING --column label=HEADING."
        )
    for number, cells in lines():
        if len(cells) == 1 and needs_label:
            raise LabError(f"{path}, line {number} has no tab between its text and its label.")
        label = {"label": cells.pop(0 if label_first else -1)} if len(cells) > 1 else {}
        yield f"{path}, line {number}", {"text": "\t".join(cells)} | label
