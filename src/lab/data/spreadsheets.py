"""CSV files in which text stays text."""

from pathlib import Path

import pandas as pd

# A spreadsheet evaluates a cell that starts like this, even in quotes. A leading apostrophe stops
# it; text that already has apostrophes there gets one more, so that reading can undo the guard.
_FORMULA = r"'*[=+\-@\t\r]"


def _replace_in_text(table: pd.DataFrame, pattern: str, replacement: str) -> pd.DataFrame:
    names = table.columns.astype(str).str.replace(pattern, replacement, regex=True)
    return table.replace(pattern, replacement, regex=True).set_axis(names, axis=1)


def write_csv(table: pd.DataFrame, path: Path, digits: int = 17) -> None:
    guarded = _replace_in_text(table, f"^({_FORMULA})", r"'\1")
    guarded.to_csv(
        path,
        index=False,
        lineterminator="\n",
        float_format=lambda value: repr(float(f"{value:.{digits}g}")),  # 1.0 stays a float
    )


def unguard(table: pd.DataFrame) -> pd.DataFrame:
    return _replace_in_text(table, f"^'({_FORMULA})", r"\1")


def read_csv(path: Path) -> pd.DataFrame:
    """Read back what `write_csv` wrote."""
    return unguard(pd.read_csv(path, keep_default_na=False, na_values=[""]))
