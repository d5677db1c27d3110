"""Tables as people read them: rounded, with each interval beside its figure."""

import re
from collections.abc import Callable
from html import escape
from math import floor, log10
from numbers import Integral, Real
from typing import Any

import pandas as pd

from lab.language import say

LONG = 16
_HEADINGS = {"p_holm": "p (Holm)", "f1": "F1", "ndcg": "NDCG@10"}


def heading(column: str) -> str:
    return say(_HEADINGS.get(column, column.replace("_", " ").strip()))


def cell_text(value: Any, signed: bool = False) -> str:
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return ""
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    if isinstance(value, Integral):  # it may be a year or an id, so it takes no separators
        return f"{int(value):{'+' if signed else ''}d}"
    size = abs(float(value))
    if not signed and 1e-15 < size < 0.001:  # a setting such as 1e-5 is not zero
        return f"{float(value):.3g}".replace("e-0", "e-")
    digits = 0 if size >= 1000 else 1 if size >= 10 else 3
    return f"{float(value):{'+' if signed else ''}z.{digits}f}"


def figures_text(figures: pd.Series, scale: pd.Series, signed: bool) -> pd.Series:
    """All to the same number of places, which suits the sizes in `scale`."""
    sizes = scale.astype(float).abs()
    sizes = sizes[sizes.between(1e-15, 1e300)]
    places = 0 if sizes.min() >= 1000 else 1 if sizes.min() >= 10 else 3
    if sizes.max() < 0.001:
        places = 2 - floor(log10(sizes.max()))
    form = f"{{:{'+' * signed}z.{places}f}}"
    return figures.astype(float).map(form.format, "ignore").astype(object).fillna("")


def _column_text(column: pd.Series, signed: bool = False) -> pd.Series:
    cells = [cell_text(value, signed) for value in column.astype(object)]
    return pd.Series(cells, column.index, dtype=object)


def has_values_as_headings(table: pd.DataFrame) -> bool:
    """Whether its headings are a user's values, such as classes, in which we must read nothing.

    pandas names the columns' axis of such a table, in `crosstab`, `pivot` and `unstack` alike.
    """
    return table.columns.name is not None


def _holds_numbers(table: pd.DataFrame, name: str) -> bool:
    return name in table and pd.api.types.is_numeric_dtype(table[name].infer_objects())


def intervals_in(table: pd.DataFrame) -> dict[str, tuple[str, str]]:
    """Each column of figures that is followed by its interval, with the columns of the bounds."""
    if has_values_as_headings(table):
        return {}
    found, names = {}, list(table.columns)
    for low, high in [("low", "high"), ("difference_low", "difference_high")]:
        if not (_holds_numbers(table, low) and _holds_numbers(table, high)):
            continue
        place = names.index(low)
        if place == 0 or names.index(high) != place + 1 or (table[low] > table[high]).any():
            continue
        figure = names[place - 1]
        # In stacked tables of two metrics, some bounds belong to another column.
        if not (table[figure].isna() & table[low].notna()).any():
            found[figure] = (low, high)
    return found


def _settings(table: pd.DataFrame) -> list[str]:
    """The columns of fractions that come before the score, and look typed rather than measured."""
    before = table.iloc[:, : max(0, [*table, "low"].index("low") - 1) * ("low" in table)]
    typed = before.select_dtypes(float).drop(columns="paper", errors="ignore").items()
    return [name for name, column in typed if all(float(f"{v:.5g}") == v for v in column.dropna())]


def _with_interval(table: pd.DataFrame, name: str, low: str, high: str) -> pd.Series:
    signed, measured = low == "difference_low", table[name].dtype.kind == "f"
    scale = table[name if measured else high]
    figures = figures_text(scale, scale, signed) if measured else _column_text(table[name], signed)
    low_text, high_text = (figures_text(table[end], scale, signed) for end in (low, high))
    return figures + (" [" + low_text + ", " + high_text + "]").where(table[low].notna(), "")


def _named_column_text(table: pd.DataFrame, name: str) -> pd.Series:
    """A column without an interval. Some of our names have a form of their own."""
    column = table[name]
    if not _holds_numbers(table, name):
        return _column_text(column)
    if name in _settings(table):
        typed = column.map("{:.12g}".format, "ignore").astype(object).fillna("")
        return typed.map(lambda text: text.replace("e-0", "e-"))
    if name == "p_holm":
        return _column_text(column).mask(column < 0.001, "< 0.001")
    if name == "seconds":
        return column.map("{:.2f}".format, "ignore").astype(object).fillna("")
    if name in ("wins", "losses") and (column.dropna() % 1 == 0).all():
        return _column_text(column.astype("Int64"))  # floats, since the baseline's are missing
    return _column_text(column, signed=name.startswith("difference"))


def shown_columns(table: pd.DataFrame) -> list[Any]:
    """The table's columns that `readable` gives a column of their own."""
    hidden = {bound for bounds in intervals_in(table).values() for bound in bounds}
    if "p_holm" in table and not has_values_as_headings(table):
        hidden.add("p")
    return [name for name in table.columns if name not in hidden]


def numeric(table: pd.DataFrame) -> list[bool]:
    """For each column of `readable(table)`: whether it holds numbers, which align on the right."""
    numbers = table.select_dtypes("number").columns
    return [name in numbers for name in shown_columns(table)]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """All cells as text. `low` and `high` join the column before them."""
    if has_values_as_headings(table):
        return pd.DataFrame({str(name): _column_text(cells) for name, cells in table.items()})
    table = table.rename(columns=str)
    intervals, cells = intervals_in(table), {}
    for name in shown_columns(table):
        if name in intervals:
            cells[name] = _with_interval(table, name, *intervals[name])
        else:
            cells[name] = _named_column_text(table, name)
    headings = {name: heading(name) for name in cells}
    if len(set(headings.values())) < len(headings):  # as with a setting p_ beside the p-value
        return pd.DataFrame(cells)
    return pd.DataFrame(cells).rename(columns=headings)


def _lines_joined(cells: pd.DataFrame, escaped: Callable[[str], str]) -> pd.DataFrame:
    def joined(text: str) -> str:
        return "<br>".join(map(escaped, text.replace("\t", " ").splitlines()))

    return cells.map(joined).rename(columns=joined)


def to_html(table: pd.DataFrame, fold: bool = False) -> str:
    """With `fold`, a long table opens on a click."""
    # The classes stop JupyterLab from typesetting the text between two dollar signs.
    html = _lines_joined(readable(table), escape).to_html(
        index=False, border=0, escape=False, classes="tex2jax_ignore mathjax_ignore"
    )
    if fold and len(table) > LONG:
        return f"<details><summary>Show {len(table)} rows</summary>{html}</details>"
    return html


def markdown_text(text: str) -> str:
    escaped = re.sub(r"([\\`*_|$~]|&(?=\S)|<(?=\S)|\](?=[(\[:]))", r"\\\1", text)
    return " ".join(escaped.split())


def to_markdown(table: pd.DataFrame) -> str:
    cells = _lines_joined(readable(table), markdown_text)
    rows = [cells.columns, ["---" + ":" * right for right in numeric(table)], *cells.to_numpy()]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)
