"""CSV files in which text stays text."""

from pathlib import Path

import pandas as pd

from lab.data.outputs import FORMULA


def _replace_in_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    names = table.columns.astype(str).str.replace(pattern, replacement, regex=True)
    return table.replace(pattern, replacement, regex=True).set_axis(names, axis=1)


def write_csv(table: pd.DataFrame, path: Path, digits: int = 17) -> None:
    guarded = _replace_in_text(table, f"^({FORMULA})", r"'\1")
    guarded.to_csv(
        path,
        index=False,
        lineterminator="\n",
        float_format=lambda value: repr(float(f"{value:.{digits}g}")),  # 1.0 stays a float
    )


def read_csv(path: Path) -> pd.DataFrame:
    """Read back what `write_csv` wrote."""
    table = pd.read_csv(path, keep_default_na=False, na_values=[""])
    return _replace_in_text(table, f"^'({FORMULA})", r"\1")
