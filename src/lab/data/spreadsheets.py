"""Keeping a run's tables as CSV files, in which text stays text and whole numbers stay whole."""

import io
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from lab.data.outputs import unguarded, write_rows
from lab.errors import LabError
from lab.text.decode import detect_encoding

_EXACT_DIGITS = 17  # significant digits, which are enough to give any float back exactly


def types_to_keep(table: pd.DataFrame) -> dict[str, str]:
    """Return the type of each column that a CSV file would not tell, for `read_csv`.

    Those are text, which may be 00123, and whole numbers with a gap, which would become floats.
    """
    types = {}
    for name, cells in table.items():
        kind = pd.api.types.infer_dtype(cells)
        if kind in ("string", "categorical"):
            types[str(name)] = "str"
        elif kind == "integer" and cells.hasnans:
            types[str(name)] = "Int64"
    return types


def write_csv(table: pd.DataFrame, path: Path, digits: int = _EXACT_DIGITS) -> None:
    """Write a table without its index, with floats rounded to so many significant digits."""

    def rounded(value: object) -> object:
        return float(f"{value:.{digits}g}") if isinstance(value, float) else value

    records = table.to_dict("records")
    rows = ({name: rounded(value) for name, value in record.items()} for record in records)
    write_rows(rows, list(table), path)


def read_csv(path: Path, types: Mapping[str, str] | None = None) -> pd.DataFrame:
    """Read back what `write_csv` wrote, even if a spreadsheet has saved it again."""
    content = path.read_bytes()
    text = content.decode(detect_encoding(content), "replace").removeprefix("\ufeff")
    try:
        table = pd.read_csv(
            io.StringIO(text), keep_default_na=False, na_values=[""], dtype=dict(types or {})
        )
    except (ValueError, TypeError, OverflowError) as error:
        raise LabError(f"{path} is damaged ({str(error).strip()}).") from error
    text_columns = table.select_dtypes("str")
    return table.assign(**text_columns.map(unguarded)).rename(columns=unguarded)
