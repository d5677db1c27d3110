"""Reading JSON and JSON Lines as a grid. A "record" is a JSON object that stands for one row."""

import json
import re
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import Any

from lab.errors import LabError
from lab.jobs.inputs.grids import KNOWN_HEADER, Grid, cell_text, read_lines

_Object = dict[str, Any]

# An object with one of these keys is a record itself, whatever lists it holds.
_TEXT_KEYS = {"text", "html", "content", "正文", "内容"}


def json_rows(path: Path) -> Grid:
    """Yield a header with the keys of every record, and then a row for each record."""
    keys = list(dict.fromkeys(key for record in _read_records(path) for key in record))
    yield KNOWN_HEADER, keys
    for number, record in enumerate(_read_records(path), 1):
        yield number, [cell_text(record.get(key)) for key in keys]


def _read_records(path: Path) -> Iterator[_Object]:
    """Yield a file's records, flattened. A bare string is a record with only a `text`."""
    items = _json_lines_items(path) if _is_json_lines(path) else _whole_file_items(path)
    for number, item in enumerate(items, 1):
        if isinstance(item, str):
            yield {"text": item}
        elif isinstance(item, dict):
            yield _flatten(item)
        else:
            raise LabError(f"{path}, record {number} is not a JSON object.")


def _is_json_lines(path: Path) -> bool:
    """Whether the first line holds a whole value, and the second begins another."""
    filled_lines = filter(str.strip, read_lines(path))
    start = [line.strip() for line in islice(filled_lines, 2)]
    if len(start) < 2:
        return False
    first, second = start
    return first[0] in "{[" and first[-1] in "}]" and second[0] in "{["


def _json_lines_items(path: Path) -> Iterator[Any]:
    for number, line in enumerate(read_lines(path), 1):
        value = _parse(line, path, number)
        if isinstance(value, dict):
            yield value
        else:
            yield from _records_in(value)


def _whole_file_items(path: Path) -> list[Any]:
    text = "".join(read_lines(path))
    return _records_in(_parse(text, path))


def _parse(text: str, path: Path, line: int | None = None) -> Any:
    """Parse one `line` of a file, or else its whole text. Blank text is an empty list."""
    if not text.strip():
        return []
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError) as error:
        if line is None:
            line = getattr(error, "lineno", 1)
        cause = getattr(error, "msg", error)
        raise LabError(f"{path}, line {line} is not a JSON record ({cause}).") from error


def _flatten(record: _Object) -> _Object:
    """Lift the keys of the objects in a record by one level, and put them last.

    >>> _flatten({"user": {"name": "Lin"}, "text": "Hello"})
    {'text': 'Hello', 'user.name': 'Lin'}
    """
    flat = {key: value for key, value in record.items() if not isinstance(value, dict)}
    for key, value in record.items():
        if isinstance(value, dict):
            for inner_key, inner_value in value.items():
                flat[f"{key}.{inner_key}"] = inner_value
    return flat


def _records_in(value: Any) -> list[Any]:
    """Return the records of a list, of a layout that pandas writes, or of lists in an object."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not value:
        return [value]

    # {"columns": ["title"], "data": [["a"], ["b"]]}, which is pandas's "split"
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(map(str, value["columns"]), row, strict=False)) for row in value["data"]]

    # {"result": {"items": [{"title": "a"}, {"title": "b"}]}}
    if _TEXT_KEYS.isdisjoint(value):
        records = _nested_records(value)
        if records:
            return records

    # {"title": ["a", "b"]}
    parts = list(value.values())
    if all(isinstance(part, list) and len(part) == len(parts[0]) for part in parts):
        return [dict(zip(value, row, strict=True)) for row in zip(*parts, strict=True)]

    # {"title": "a"}
    if not all(isinstance(part, dict) for part in parts):
        return [value]

    # {"0": {"title": "a"}, "1": {"title": "b"}}, which is pandas's "index"
    if all(re.search(r"\d", key) for key in value):
        return parts

    # {"title": {"0": "a", "1": "b"}}, which is pandas's "columns"
    row_keys = dict.fromkeys(chain.from_iterable(parts))
    return [{column: cells.get(row) for column, cells in value.items()} for row in row_keys]


def _nested_records(value: Any) -> list[Any]:
    """Gather the lists of records at any depth, as in an API's answer, or "train" and "test"."""
    if isinstance(value, list) and value and isinstance(value[0], dict):
        return value
    records = []
    if isinstance(value, dict):
        for key, part in value.items():
            only_describes_them = key == "schema" and isinstance(part, dict)
            if not only_describes_them:
                records += _nested_records(part)
    return records
