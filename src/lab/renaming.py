"""Recognising a table of scores after a user has renamed, moved, dropped or rounded its columns.

pandas keeps a table's `attrs` through all of those. So the values of our own columns, such as the
bounds of an interval, are noted there, and a column that has only such values is that column.
"""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

# What `as_it_was_made` puts in a table's `attrs`.
PLACES = "places"  # the decimal places to which a user rounded it
LOWER_IS_BETTER = "lower_is_better"  # for the rows of a table whose column `better` is gone

_KEY = "columns"  # in `attrs`
_KNOWN_COLUMNS = (
    *("method", "variant", "paper", "low", "high", "better"),
    *("difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses"),
)
_MAX_ROWS = 200  # a longer table is for no page, and its note would slow every step
_ROUNDINGS = range(1, 7)  # the places to which a user may have rounded the table

Noted = dict[str, list[Any] | None]  # by a column's name: its values, if it is one of ours


def with_known_columns(table: pd.DataFrame) -> pd.DataFrame:
    """Note the table's own columns in its `attrs`, and return it."""
    table.attrs.pop(_KEY, None)
    if len(table) <= _MAX_ROWS and "low" in table and table.columns.is_unique:
        known = {*_KNOWN_COLUMNS, _score_name(list(table))}
        table.attrs[_KEY] = {
            str(name): table[name].dropna().tolist() if name in known else None for name in table
        }
    return table


def is_noted(table: pd.DataFrame) -> bool:
    """Whether this is, or was made from, one of our tables of scores."""
    return _KEY in table.attrs


def as_it_was_made(table: pd.DataFrame) -> tuple[pd.DataFrame, dict[str, str]]:
    """Return the table with our names for its own columns, and the user's heading for each.

    Each figure is followed by its interval again, and the p-values are unrounded.
    """
    if not is_noted(table):
        return table, {}
    noted: Noted = table.attrs[_KEY]
    headings = _headings_by_name(table, noted)
    table = table.rename(columns={heading: name for name, heading in headings.items()})
    score = _score_name(list(noted))
    table = _with_bounds_after(table, score, ["low", "high"])
    table = _with_bounds_after(table, "difference", ["difference_low", "difference_high"])

    for name in table.columns.intersection(["p", "p_holm"]):
        table[name] = [_unrounded(cell, noted.get(name) or []) for cell in table[name]]
    if "better" not in table and set(noted.get("better") or []) == {"lower"}:
        table.attrs[LOWER_IS_BETTER] = True
    if places := _places_rounded_to(table, noted):
        table.attrs[PLACES] = places
    return table, headings


def _score_name(names: list[str]) -> str:
    return names[names.index("low") - 1]


def _headings_by_name(table: pd.DataFrame, noted: Noted) -> dict[str, str]:
    """Return the heading that each of our renamed columns has now."""
    lost = {name: values for name, values in noted.items() if values is not None}
    lost = {name: values for name, values in lost.items() if name not in table}
    headings = {}
    for heading in table.columns:
        # If a score equals its own bound, as 1 does, the first such column is the score.
        fitting = [name for name, values in lost.items() if _has_only(table[heading], values)]
        if fitting and heading not in noted:
            headings[fitting[0]] = heading
            del lost[fitting[0]]
    return headings


def _has_only(column: pd.Series, values: list[Any]) -> bool:
    """Whether each filled cell is one of the values, perhaps rounded, and any is filled."""
    cells = column.dropna().tolist()
    allowed = [form for value in values for form in _forms_of(value)]
    return bool(cells or not values) and all(cell in allowed for cell in cells)


def _forms_of(value: object) -> list[Any]:
    """Return a value, and all that rounding may have made of it."""
    if not isinstance(value, Real):
        return [value]
    return [value, *(np.round(float(value), places) for places in _ROUNDINGS)]


def _with_bounds_after(table: pd.DataFrame, figure: str, bounds: list[str]) -> pd.DataFrame:
    if not {figure, *bounds} <= set(table):
        return table
    names = [name for name in table if name not in bounds]
    after = names.index(figure) + 1
    return table[[*names[:after], *bounds, *names[after:]]]


def _unrounded(p_value: float, exact: list[Any]) -> object:
    """Return the exact p-value behind a rounded one. Of several, the largest claims the least."""
    if p_value in exact:
        return p_value
    return max((value for value in exact if p_value in _forms_of(value)), default=p_value)


def _places_rounded_to(table: pd.DataFrame, noted: Noted) -> int | None:
    """Return the places to which a user rounded the intervals, if they did."""
    exact = noted["low"] or []
    if "low" not in table or table["low"].dropna().isin(exact).all():
        return None
    figures = table.select_dtypes(float).drop(columns=["p", "p_holm"], errors="ignore")
    return next((places for places in _ROUNDINGS if figures.equals(figures.round(places))), None)
