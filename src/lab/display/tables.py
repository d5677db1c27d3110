"""Tables as people read them: rounded, with each interval beside its figure.

Here a figure is a measured number, and never a plot. By convention its 95% interval is in the two
columns after it, `low` and `high`, or `difference_low` and `difference_high`. `readable` turns such
a table into text, and `to_html` and `to_markdown` lay that text out.
"""

import re
from collections.abc import Callable, Mapping
from html import escape
from math import floor, log10
from numbers import Integral, Real
from unicodedata import east_asian_width

import pandas as pd

from lab.language import say
from lab.renaming import PLACES

LONG = 16  # rows; the report folds a longer table away
_ROUNDING_NOISE = 1e-15  # a number this small is taken for zero
_SMALL = 0.001  # below this, three decimal places would hide a number
_HUGE = 1e300  # a larger number, such as infinity, says nothing of a column's scale
_SETTING_DIGITS = 5  # the most significant digits of a number that someone typed
_SMALLEST_P = 0.001  # a smaller p-value is shown only as less than this
# What Markdown would read as markup: its own signs, an entity (&lt;), a tag (<b>) or a link (](x)).
_MARKDOWN_SIGN = re.compile(r"([\\`*_|$~]|&(?=\S)|<(?=\S)|\](?=[(\[:]))")
_HEADINGS = {"p_holm": "p (Holm)", "f1": "F1", "ndcg": "NDCG@10"}


def heading(column: str) -> str:
    """Return a column's name as a reader sees it, in the chosen language."""
    return say(_HEADINGS.get(column, column.replace("_", " ").strip()))


def cell_text(value: object, signed: bool = False) -> str:
    """Return any value as the text of a cell. With `signed`, a positive number gets a plus sign.

    >>> [cell_text(value) for value in (0.12345, 12.345, 2008, 1e-5, None, ["a", "b"])]
    ['0.123', '12.3', '2008', '1e-5', '', 'a, b']
    """
    if isinstance(value, list | tuple):
        return ", ".join(map(str, value))
    if pd.isna(value):
        return ""
    if isinstance(value, bool) or not isinstance(value, Real):
        return str(value)
    sign = "+" if signed else ""
    if isinstance(value, Integral):  # it may be a year or an id, so it takes no separators
        return f"{int(value):{sign}d}"
    size = abs(float(value))
    if not signed and _ROUNDING_NOISE < size < _SMALL:  # a setting such as 1e-5 is not zero
        return _short_exponent(f"{float(value):.3g}")
    return f"{float(value):{sign}z.{_decimal_places(size)}f}"


def _decimal_places(size: float) -> int:
    if size >= 1000:
        return 0
    if size >= 10:
        return 1
    return 3


def _short_exponent(text: str) -> str:
    """Turn 1e-05 into 1e-5."""
    return text.replace("e-0", "e-")


def _formatted(numbers: pd.Series, spec: str) -> pd.Series:
    """Return the numbers as text, by a format such as ".2f". A missing one is empty."""
    texts = numbers.map(lambda number: format(number, spec), na_action="ignore")
    return texts.astype(object).fillna("")


def figures_text(figures: pd.Series, scale: pd.Series, signed: bool) -> pd.Series:
    """Return the figures as text, all to one number of places, which suits the sizes in `scale`."""
    sizes = scale.astype(float).abs()
    sizes = sizes[sizes.between(_ROUNDING_NOISE, _HUGE)]
    places = _decimal_places(sizes.min())
    if sizes.max() < _SMALL:
        places = 2 - floor(log10(sizes.max()))  # three significant digits of the largest
    sign = "+" if signed else ""
    return _formatted(figures.astype(float), f"{sign}z.{places}f")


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
    """Map each column of figures that is followed by its interval to the columns of the bounds."""
    if has_values_as_headings(table):
        return {}
    names = list(table.columns)
    intervals = {}
    for low, high in [("low", "high"), ("difference_low", "difference_high")]:
        if not (_holds_numbers(table, low) and _holds_numbers(table, high)):
            continue
        place = names.index(low)
        if place == 0 or names.index(high) != place + 1 or (table[low] > table[high]).any():
            continue
        figure = names[place - 1]
        # In stacked tables of two metrics, some bounds belong to another column.
        if not (table[figure].isna() & table[low].notna()).any():
            intervals[figure] = (low, high)
    return intervals


def score_position(table: pd.DataFrame) -> int:
    """Return the position of the score: the column just before `low`, whatever its name."""
    return list(table.columns).index("low") - 1


def _setting_columns(table: pd.DataFrame) -> list[str]:
    """Name the columns of settings, such as beta = 0.95, which must not be rounded as scores are.

    They come before the score, and have so few digits that a person must have chosen them.
    """
    if "low" not in table:
        return []
    before_score = table.iloc[:, : max(0, score_position(table))]
    fractions = before_score.select_dtypes(float).drop(columns="paper", errors="ignore")
    return [name for name, column in fractions.items() if _has_few_digits(column)]


def _has_few_digits(column: pd.Series) -> bool:
    return all(float(f"{value:.{_SETTING_DIGITS}g}") == value for value in column.dropna())


def _with_interval(table: pd.DataFrame, name: str, low: str, high: str) -> pd.Series:
    """Return a column of figures as text with their intervals, as in "0.800 [0.700, 0.900]"."""
    signed = low == "difference_low"
    if table[name].dtype.kind == "f":
        scale = table[name]
        figures = figures_text(table[name], scale, signed)
    else:  # such as a count, whose bounds may still be fractions
        scale = table[high]
        figures = _column_text(table[name], signed)
    low_text = figures_text(table[low], scale, signed)
    high_text = figures_text(table[high], scale, signed)
    brackets = " [" + low_text + ", " + high_text + "]"
    return figures + brackets.where(table[low].notna(), "")


def _named_column_text(table: pd.DataFrame, name: str) -> pd.Series:
    """Return a column without an interval as text. Some of our names have a form of their own."""
    column = table[name]
    if not _holds_numbers(table, name):
        return _column_text(column)
    if name in _setting_columns(table):
        return _formatted(column, ".12g").map(_short_exponent)
    if name == "p_holm":
        return _column_text(column).mask(column < _SMALLEST_P, f"< {_SMALLEST_P}")
    if name == "seconds":
        return _formatted(column, ".2f")
    if name in ("wins", "losses") and (column.dropna() % 1 == 0).all():
        return _column_text(column.astype("Int64"))  # floats, since the baseline's are missing
    return _column_text(column, signed=name.startswith("difference"))


def _without_padding(texts: pd.Series, places: int) -> pd.Series:
    """Drop the zeros after the places that a user rounded to, which would be false digits."""
    padding = re.compile(rf"(\.\d{{{places}}})0+\b")
    return texts.map(lambda text: padding.sub(r"\1", text))


def shown_columns(table: pd.DataFrame) -> list[str]:
    """Name the table's columns that `readable` gives a column of their own."""
    hidden = {bound for bounds in intervals_in(table).values() for bound in bounds}
    if "p_holm" in table and not has_values_as_headings(table):
        hidden.add("p")
    return [name for name in table.columns if name not in hidden]


def numeric(table: pd.DataFrame) -> list[bool]:
    """Tell which columns of `readable(table)` hold numbers, and so align on the right."""
    numbers = table.select_dtypes("number").columns
    return [name in numbers for name in shown_columns(table)]


def readable(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with all its cells as text. `low` and `high` join the column before them."""
    if has_values_as_headings(table):
        return pd.DataFrame({str(name): _column_text(cells) for name, cells in table.items()})
    table = table.rename(columns=str)
    intervals = intervals_in(table)
    cells = {}
    for name in shown_columns(table):
        if name in intervals:
            cells[name] = _with_interval(table, name, *intervals[name])
        else:
            cells[name] = _named_column_text(table, name)
        if PLACES in table.attrs and name != "p_holm" and _holds_numbers(table, name):
            cells[name] = _without_padding(cells[name], table.attrs[PLACES])
    headings = {name: heading(name) for name in cells}
    if len(set(headings.values())) < len(headings):  # as with a setting p_ beside the p-value
        return pd.DataFrame(cells)
    return pd.DataFrame(cells).rename(columns=headings)


def _lines_joined(cells: pd.DataFrame, escaped: Callable[[str], str]) -> pd.DataFrame:
    """Escape the text of each cell and heading, and join its lines with <br>."""

    def joined(text: str) -> str:
        return "<br>".join(map(escaped, text.replace("\t", " ").splitlines()))

    return cells.map(joined).rename(columns=joined)


def to_html(table: pd.DataFrame, fold: bool = False) -> str:
    """Return the table as HTML. With `fold`, a long table opens on a click."""
    # The classes stop JupyterLab from typesetting the text between two dollar signs.
    html = _lines_joined(readable(table), escape).to_html(
        index=False, border=0, escape=False, classes="tex2jax_ignore mathjax_ignore"
    )
    if fold and len(table) > LONG:
        return f"<details><summary>Show {len(table)} rows</summary>{html}</details>"
    return html


def to_text(table: pd.DataFrame) -> str:
    """Return the table for a terminal, indented, in which a Chinese character is twice as wide."""
    cells = readable(table).map(lambda text: " ".join(text.split()))
    rows = [list(cells.columns), *cells.to_numpy().tolist()]
    widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        padded = (
            text + " " * (width - _width(text)) for text, width in zip(row, widths, strict=True)
        )
        lines.append(("  " + "  ".join(padded)).rstrip())
    return "\n".join(lines)


def _width(text: str) -> int:
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def markdown_text(text: str) -> str:
    """Return the text on one line, escaped so that Markdown shows it as it is."""
    escaped = _MARKDOWN_SIGN.sub(r"\\\1", text)
    return " ".join(escaped.split())


def with_headings(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    """Return what `readable` does, with these headings for some of the columns, by name."""
    cells = readable(table)
    usual = zip(shown_columns(table), cells.columns, strict=True)
    return cells.set_axis([headings.get(name, text) for name, text in usual], axis=1)


def to_markdown(table: pd.DataFrame, headings: Mapping[str, str] | None = None) -> str:
    """Return the table as Markdown, with its numbers aligned on the right."""
    cells = _lines_joined(with_headings(table, headings or {}), markdown_text)
    alignments = ["---:" if is_numeric else "---" for is_numeric in numeric(table)]
    rows = [cells.columns, alignments, *cells.to_numpy()]
    return "\n".join("| " + " | ".join(row) + " |" for row in rows)
