"""A user's table as rows with our column names, wherever its header is and whatever it says."""

import logging
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from pathlib import Path
from typing import TYPE_CHECKING, Union

from lab.errors import LabError
from lab.jobs.inputs import grids, lists
from lab.jobs.inputs.columns import Shape
from lab.jobs.inputs.headings import SURE, fit
from lab.jobs.inputs.streams import start_of, suffix_of
from lab.jobs.inputs.workbooks import sheets

if TYPE_CHECKING:
    import pandas as pd

Source = Union[str, Path, "pd.DataFrame"]
_JSON = (".jsonl", ".ndjson", ".json")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".dat", *_JSON, *_WORKBOOKS)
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


def is_table(source: Source) -> bool:
    if not isinstance(source, str | Path):
        return True
    path = Path(source)
    return not path.is_dir() and (suffix_of(path.name) in _SUFFIXES or lists.is_fasttext(path))


def read_rows(source: Source, shape: Shape) -> Iterator[Row]:
    """Empty rows are passed over. A table without any row is an error."""
    number, seen, repeated = 0, set[str](), list[Row]()
    for number, (place, cells) in enumerate(_cells(source, shape), 1):
        plain = {column: text.replace("\xa0", " ").strip() for column, text in cells.items()}
        own = plain.pop("id", "")
        row = Row(own or str(number), place, plain)
        if own:
            repeated += [row] * (own in seen and not repeated)
            seen.add(own)
        yield row
    for row in repeated:
        log.warning("Ids repeat, first %r at %s. The rows keep their order.", row.id, row.place)
    if not number:
        raise LabError(f"{name_of(source)} has no rows.")


def _cells(source: Source, shape: Shape) -> _Cells:
    if not isinstance(source, str | Path):
        if not hasattr(source, "columns"):
            raise LabError(f"Give a path or a DataFrame, not a {type(source).__name__}.")
        named = [name for name in source.index.names if name and name not in source.columns]
        table = source.reset_index(named) if named else source
        rows = (list(map(grids.cell_text, row)) for row in table.to_numpy(object, na_value=None))
        header = list(map(str, table.columns))
        return _below_header("The table, row", enumerate(chain([header], rows)), shape)
    path = Path(source)
    suffix = suffix_of(path.name)
    if path.is_dir() or (suffix and not is_table(path)):
        kind = "folder" if path.is_dir() else f"{suffix} file"
        raise LabError(f"{path} is a {kind}; give a table as CSV, TSV, JSON or a workbook.")
    start = start_of(path, 200)
    # Exporters give a workbook's name to HTML and to delimited text, and a CSV's to a workbook.
    if suffix in _WORKBOOKS and re.match(rb"\W*<", start):
        raise LabError(f"{path} is HTML or XML under a workbook's name; open it and save as XLSX.")
    is_binary = start.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))
    if is_binary or (suffix in _WORKBOOKS and not re.search(b"[,\t]", start)):
        return _workbook(path, shape)
    if suffix in _JSON or re.match(rb'\W*{\s*"[^"]*"\s*:', start):
        return _below_header(f"{path}, record", grids.json_rows(path), shape)
    separator = grids.separator_of(path, shape.likeness)
    plain = shape.bare_lines and suffix != ".csv" and not shape.named
    if lists.is_fasttext(path) or (plain and lists.is_bare(path, separator, shape)):
        return lists.rows(path, shape)
    return _below_header(f"{path}, line", grids.delimited(path, separator), shape, separator)


def _header_at(rows: list[list[str]], shape: Shape) -> int:
    """The row most like a header, else the first that is not as narrow as a title."""
    widths = [len(set(cells) - {""}) for cells in rows[:10]]
    first = next(at for at, width in enumerate(widths) if 2 * width > max(widths))
    likeness = list(map(shape.likeness, rows))
    # Further down among rows as wide, one word such as 标题 is more likely someone's text.
    near = first + (not shape.by_position) + 2 * (max(widths) == 1)
    likely = (at for at in range(len(rows)) if at <= near or likeness[at] >= 2 * SURE)
    return max(likely, key=lambda at: (likeness[at], at == first))


def _restates(header: list[str], shape: Shape, cells: list[str]) -> bool:
    """Whether the row names half of the header's columns again, as in another language."""
    pairs = list(zip(header, cells, strict=False))
    named = [c for c in shape.columns if any(fit(c, heading) for heading in header)]
    again = [max(fit(c, b[:200]) if fit(c, a) else 0 for a, b in pairs) for c in named]
    return SURE in again and 2 * again.count(0) <= len(again)


def _below_header(where: str, grid: grids.Grid, shape: Shape, separator: str = "") -> _Cells:
    """A row numbered 0 is known to be the header."""
    filled = ((number, cells) for number, cells in grid if any(map(str.strip, cells)))
    if not (head := list(islice(filled, grids.HEAD))):
        return
    rows, known = [cells for _, cells in head], head[0][0] == 0
    start = 0 if known else _header_at(rows, shape)
    header, place = rows[start], where.rpartition(",")[0] if known else f"{where} {head[start][0]}"
    headers = [header, *takewhile(partial(_restates, header, shape), rows[start + 1 : start + 3])]
    if shape.by_position and not (known or shape.likeness(header)):
        header, headers = [f"column {n + 1}" for n in range(max(map(len, rows)))], []
    body = head[start + len(headers) :]
    taken = shape.choose(header, [cells for _, cells in body if cells not in headers], place)
    told = [f"{c} is {' or '.join(repr(header[at]) for at in ats)}" for c, ats in taken.items()]
    if above := start + len(headers[1:]):
        told.append(f"after {above} more {'row' if above == 1 else 'rows'} of titles")
    obvious = not above and all(header[ats[0]] == column for column, ats in taken.items())
    message = f"{place}{'' if headers else ' is data, not a header'}: {', '.join(told)}."
    log.log(logging.INFO if obvious else logging.WARNING, "%s", message)
    for number, cells in chain(body, filled):
        if cells in headers:  # files joined end to end repeat their header
            continue
        if len(header) == 1 and separator:
            cells = [separator.join(cells).rstrip(separator)]
        elif separator and any(map(str.strip, cells[len(header) :])):
            raise LabError(
                f"{where} {number} has {len(cells)} cells, but the header has {len(header)}; "
                "put text that holds the separator in quotation marks."
            )
        cells = cells + [""] * len(header)
        found = {c: next(filter(None, (cells[i] for i in ats)), "") for c, ats in taken.items()}
        yield f"{where} {number}", found


def _workbook(path: Path, shape: Shape) -> _Cells:
    """Every sheet that has the needed columns, one after another."""
    refusals, found = [], False
    for name, grid in sheets(path):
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
