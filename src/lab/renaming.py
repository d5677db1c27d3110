"""Recognising a table's own columns, such as the bounds of an interval, after a user renames them.

pandas keeps a table's `attrs` through renaming, sorting and filtering. So the values of those
columns are noted there, and a column that has only such values is that column.
"""

from numbers import Real

import pandas as pd

_KEY = "columns"  # in `attrs`
_KNOWN_COLUMNS = (
    *("method", "variant", "paper", "low", "high", "better"),
    *("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses"),
)
_MAX_ROWS = 200  # a longer table is for no page, and its note would slow every step
_ROUNDINGS = (2, 3, 4, 5, 6)  # the places to which a user may have rounded the table


def with_known_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Note the table's own columns in its `attrs`, and return it."""
    table.attrs.pop(_KEY, None)
    if len(table) <= _MAX_ROWS and "low" in table and table.columns.is_unique:
        table.attrs[_KEY] = {
            str(name): table[name].dropna().tolist() if name in _KNOWN_COLUMNS else None
            for name in table
        }
    return table


def with_original_names(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the table with our names for its own columns, and the user's heading for each."""
    noted = table.attrs.get(_KEY, {})
    lost = [name for name, values in noted.items() if values is not None and name not in table]
    original_names = {}
    for position, heading in enumerate(table.columns):
        if heading in noted:
            continue
        fitting = [name for name in lost if _has_only(table[heading], noted[name])]
        # A score may equal its own bound, as 1 does. It is the score if nothing stands for that.
        if fitting and not _is_where_the_score_is(position, fitting[0], table, noted):
            original_names[heading] = fitting[0]
            lost.remove(fitting[0])
    headings = {name: heading for heading, name in original_names.items()}
    return table.rename(columns=original_names), headings


def _is_where_the_score_is(position: int, name: str, table: pd.DataFrame, noted: dict) -> bool:
    """Whether a column that has a bound's values is followed by both bounds."""
    following = [table[heading] for heading in table.columns[position + 1 : position + 3]]
    if name not in ("low", "high") or len(following) < 2:
        return False
    return _has_only(following[0], noted["low"]) and _has_only(following[1], noted["high"])


def _has_only(column: pd.Series, values: list[object]) -> bool:
    """Whether each filled cell is one of the values, perhaps rounded, and any is filled."""
    cells = column.dropna().tolist()
    numbers = [value for value in values if isinstance(value, Real)]
    allowed = values + [round(float(number), places) for number in numbers for places in _ROUNDINGS]
    return bool(cells or not values) and all(cell in allowed for cell in cells)
