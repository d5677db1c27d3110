"""A run's tables as CSV files, in which text stays text and whole numbers stay whole."""

import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lab.data.outputs import unguarded, write_rows
from lab.errors import LabError
from lab.text.decode import encoding_of

_KEPT_TYPES = {"string": "str", "categorical": "str", "integer": "Int64"}


def types_to_keep(table: pd.DataFrame) -> dict[str, str]:
    """The columns whose type a CSV file would not tell: 00123, or whole numbers with a gap."""
    kinds = ((str(name), pd.api.types.infer_dtype(cells), cells) for name, cells in table.items())
    return {
        name: _KEPT_TYPES[kind]
        for name, kind, cells in kinds
        if kind in _KEPT_TYPES and (kind != "integer" or cells.hasnans)
    }


def write_csv(table: pd.DataFrame, path: Path, digits: int = 17) -> None:
    def rounded(value: object) -> object:
        return float(f"{value:.{digits}g}") if isinstance(value, float) else value

    rows = (
        {name: rounded(value) for name, value in row.items()} for row in table.to_dict("records")
    )
    write_rows(rows, list(table), path)


def read_csv(path: Path, types: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Read back what `write_csv` wrote, even if a spreadsheet has saved it again."""
    content = path.read_bytes()
    text = io.StringIO(content.decode(encoding_of(content), "replace").removeprefix("\ufeff"))
    try:
        table = pd.read_csv(text, keep_default_na=False, na_values=[""], dtype=dict(types or {}))
    except (ValueError, TypeError, OverflowError) as error:
        raise LabError(f"{path} is damaged ({str(error).strip()}).") from error
    texts = table.select_dtypes("str")
    return table.assign(**texts.map(unguarded)).rename(columns=unguarded)
