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
    return say(_HEADINGS.get(column, column.replace("_", " ")))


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
    if column.name in ("wins", "losses"):  # floats, since the baseline's are missing
        column = column.astype("Int64")
    cells = [cell_text(value, signed) for value in column.astype(object)]
    return pd.Series(cells, column.index, dtype=object)


def _settings(table: pd.DataFrame) -> list[str]:
    """The columns of fractions that come before the score, and look typed rather than measured."""
    before = table.iloc[:, : max(0, [*table, "low"].index("low") - 1) * ("low" in table)]
    typed = before.select_dtypes(float).drop(columns="paper", errors="ignore").items()
    return [name for name, column in typed if all(float(f"{v:.5g}") == v for v in column.dropna())]


def numeric(table: pd.DataFrame) -> list[bool]:
    """For each column of `readable(table)`: whether it holds numbers, which align on the right."""
    numbers = {heading(str(name)) for name in table.select_dtypes("number")}
    return [name in numbers for name in readable(table)]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """All cells as text. `low` and `high` join the column before them."""
    cells: dict[str, pd.Series] = {}
    settings = _settings(table)
    for name in map(str, table.columns):
        signed = name.startswith("difference")
        high = name.removesuffix("low") + "high"
        if name in ("low", "difference_low") and high in table and cells:
            last = list(cells)[-1]
            measured = last in table and table[last].dtype.kind == "f"
            scale = table[last if measured else high]
            if measured:
                cells[last] = figures_text(scale, scale, signed)
            low_text, high_text = (figures_text(table[end], scale, signed) for end in (name, high))
            cells[last] += (" [" + low_text + ", " + high_text + "]").where(table[name].notna(), "")
        elif name in settings:
            typed = table[name].map("{:.12g}".format, "ignore").astype(object).fillna("")
            cells[name] = typed.map(lambda text: text.replace("e-0", "e-"))
        elif name == "p_holm":
            cells[name] = _column_text(table[name]).mask(table[name] < 0.001, "< 0.001")
        elif name == "seconds":
            cells[name] = table[name].map("{:.2f}".format)
        elif name not in ("high", "difference_high") and (name != "p" or "p_holm" not in table):
            cells[name] = _column_text(table.rename(columns=str)[name], signed)
    return pd.DataFrame(cells).rename(columns=heading)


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
