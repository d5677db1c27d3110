"""Each kind of text table as numbered rows of cells, read a row at a time."""

import csv
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from datetime import date
from io import TextIOWrapper
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lab.data.outputs import unguarded
from lab.errors import LabError
from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import naming_damage, unpacked
from lab.pages.page import decode_page
from lab.text.decode import encoding_of

Grid = Iterator[tuple[int, list[str]]]
HEAD = 60  # rows in which the header is looked for
_LONGEST_LINE = 5 * limits.PAGE_BYTES
_TYPED_CELL = re.compile(r'"((?:[^"]|"")*+)"\t|([^\t]*)\t')
csv.field_size_limit(_LONGEST_LINE)


def cell_text(value: Any) -> str:
    if isinstance(value, list):
        return "\n".join(map(cell_text, value))
    if isinstance(value, bytes):  # a page, in a DataFrame
        return decode_page(value)
    if isinstance(value, float):
        return str(int(value)) if value.is_integer() else "" if value != value else str(value)
    text = "" if value is None else value.isoformat() if isinstance(value, date) else str(value)
    return text.encode(errors="replace").decode()  # JSON can spell half of a character


def lines_of(path: Path) -> Iterator[str]:
    try:
        with naming_damage(path), unpacked(path) as file:
            telling = (b for b in iter(lambda: file.readline(1 << 20), b"") if not b.isascii())
            encoding = encoding_of(b"".join(islice(telling, 60)))
        with (
            naming_damage(path),
            TextIOWrapper(unpacked(path), encoding, "surrogateescape", "") as text,
        ):
            for number, line in enumerate(iter(lambda: text.readline(_LONGEST_LINE), ""), 1):
                if len(line) == _LONGEST_LINE:
                    raise LabError(f"{path}, line {number} is past the limit of 100 MB a line.")
                if re.search("[\udc80-\udcff]|\0.\0.\0", line):
                    raise LabError(f"{path}, line {number} is not {encoding} text; save as UTF-8.")
                yield line.removeprefix("\ufeff")
    except UnicodeError as error:
        raise LabError(f"{path} is not whole {encoding} text; save it as UTF-8.") from error


def separator_of(path: Path, likeness: Callable[[list[str]], int]) -> str:
    """The one that makes an early row most like a header, else the rows most alike in width."""
    head = [line[:5000] for line in islice(lines_of(path), HEAD) if line.strip()]

    def fit(separator: str) -> tuple[int, int]:
        rows = list(csv.reader(head, delimiter=separator))
        best = max(((likeness(cells), len(cells)) for cells in rows), default=(0, 0))
        widths = Counter(len(cells) for cells in rows if len(cells) > 1)
        return best if best[0] else (0, max(widths.values(), default=0) * (1 + separator.isascii()))

    return max(",\t;|，；" if ".csv" in path.name.lower() else "\t,;|，；", key=fit)


def _quoted(lines: Iterable[str], path: Path, separator: str) -> Grid:
    rows = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=separator != "\t")
    start = 1
    try:
        for cells in rows:
            if rows.line_num > start and _swallowed_rows(cells, separator):
                raise csv.Error
            yield start, list(map(unguarded, cells))
            start = rows.line_num + 1
    except csv.Error as error:
        raise LabError(f"{path}, line {start} has a stray or unclosed quotation mark.") from error


def _swallowed_rows(cells: list[str], separator: str) -> bool:
    """Whether two stray quotation marks joined lines that are each a whole row.

    Commas are common in text, so there the lines' ids must run on too, or their labels repeat.
    """
    lines = [line.split(separator) for line in re.split("[\r\n]+", separator.join(cells))]
    if len(lines) < 2 or len(cells) < 2 or any(len(line) != len(cells) for line in lines):
        return False
    first, second = (re.fullmatch(r"[!-~]*?(\d{1,30})", line[0]) for line in lines[:2])
    runs_on = first and second and int(second[1]) - int(first[1]) == 1
    repeats = any(cells[at] and [line[at] for line in lines].count(cells[at]) > 1 for at in (0, -1))
    return separator == "\t" or bool(runs_on) or repeats


def delimited(path: Path, separator: str) -> Grid:
    """Spreadsheets quote tab-separated cells, but in a typed file a quotation mark is only text."""
    if separator == "\t":
        try:
            for _ in _quoted(lines_of(path), path, separator):
                pass
        except LabError:
            return typed_lines(path)
    return _quoted(lines_of(path), path, separator)


def typed_lines(path: Path) -> Grid:
    """Tab-separated cells, where every line is a row of its own."""
    for number, line in enumerate(lines_of(path), 1):
        cells = _TYPED_CELL.findall(line.rstrip("\r\n") + "\t")
        yield number, [unguarded(quoted.replace('""', '"') or plain) for quoted, plain in cells]


def json_rows(path: Path) -> Grid:
    """The header is row 0, and has the keys of every record."""
    keys = list(dict.fromkeys(key for _, record in _records(path) for key in record))
    yield 0, keys
    for number, record in _records(path):
        yield number, [cell_text(record.get(key)) for key in keys]


def _records(path: Path) -> Iterator[tuple[int, dict[str, Any]]]:
    """From JSON Lines, or from one JSON value that may take many lines."""
    first = [line.strip() for line in islice(filter(str.strip, lines_of(path)), 2)]
    by_line = len(first) == 2 and all(line[0] in "{[" for line in first) and first[0][-1] in "}]"
    number = 0
    for line, text in enumerate(lines_of(path) if by_line else ["".join(lines_of(path))]):
        try:
            parsed = json.loads(text, strict=False) if text.strip() else []
        except (ValueError, RecursionError) as error:
            line += 1 if by_line else getattr(error, "lineno", 1)
            raise LabError(
                f"{path}, line {line} is not a JSON record ({getattr(error, 'msg', error)})."
            ) from error
        for record in [parsed] if by_line and isinstance(parsed, dict) else _listed(parsed):
            number += 1
            record = {"text": record} if isinstance(record, str) else record
            if not isinstance(record, dict):
                raise LabError(f"{path}, record {number} is not a JSON object.")
            inner = ((f"{k}.{i}", v[i]) for k, v in record.items() if type(v) is dict for i in v)
            flat = chain(((k, v) for k, v in record.items() if type(v) is not dict), inner)
            yield number, dict(flat)


def _listed(value: Any) -> list[Any]:
    """The records of a list, of any layout that pandas writes, or of lists inside an object."""
    if not isinstance(value, dict) or not value:
        return value if isinstance(value, list) else [value]
    parts = list(value.values())
    if {"columns", "data"} <= value.keys():
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]
    if not value.keys() & {"text", "html", "content", "正文", "内容"} and (
        inner := _wrapped(value)
    ):
        return inner
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]
    if not all(isinstance(part, dict) for part in parts):
        return [value]
    if all(re.search(r"\d", key) for key in value):
        return parts
    rows = dict.fromkeys(chain.from_iterable(parts))
    return [{column: cells.get(row) for column, cells in value.items()} for row in rows]


def _wrapped(value: Any, key: str = "") -> list[Any]:
    """The records in an API's answer, or in "train" and "test". A "schema" only describes them."""
    if isinstance(value, dict) and key != "schema":
        return [record for key, part in value.items() for record in _wrapped(part, key)]
    return value if isinstance(value, list) and value and isinstance(value[0], dict) else []
