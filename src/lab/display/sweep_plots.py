"""Plots of a sweep, which runs one experiment under many settings.

A sweep's table has a column for each parameter that varies, and a row for each claim under each
setting. There, `ours` is the figure that was measured, and `low` and `high` are its interval.

A sweep over a grid of values is plotted along the grid. A sweep over the readings of a paper, which
are the ways to interpret it, is plotted as specification curves.
"""

from collections.abc import Mapping
from itertools import cycle
from textwrap import fill
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lab.data.runs import SAMPLE_MARK
from lab.display.style import COLOURS, GREY, MARKERS, new_figure, stamp, styled
from lab.evaluate.survival import is_reading, readings_and_effects, survival


class _Symbol(NamedTuple):
    colour: str
    marker: str


_FOR = _Symbol(COLOURS[0], "o")
_AGAINST = _Symbol(COLOURS[1], "v")
_UNDECIDED = _Symbol(GREY, "s")
_VERDICT_SYMBOLS = {"holds": _FOR, "reached": _FOR, "reversed": _AGAINST, "not reached": _AGAINST}

# Keyword arguments for matplotlib's lines.
_RING: dict[str, Any] = {"marker": "o", "ms": 13, "mfc": "none", "color": "black", "ls": ""}
_DASHED: dict[str, Any] = {"color": "black", "linestyle": "--", "lw": 1}

_CLAIMS_IN_A_ROW = 2
_MAX_VALUE_LENGTH = 24  # characters of a parameter's value, in a label
# Heights in a specification curve, in inches.
_CURVE_HEIGHT = 1.7
_CURVE_AND_TITLE_HEIGHT = 2.6
_OPTION_HEIGHT = 0.19


def _stamp_warnings(figure: Figure, table: pd.DataFrame, sample: bool) -> None:
    """Say on the figure if it is from sample data, and if any of the sweep's runs failed."""
    warnings = []
    if sample:
        warnings.append(SAMPLE_MARK)
    n_failed = (table["verdict"] == "failed").sum()
    if n_failed:
        warnings.append(f"failed points: {n_failed}")
    stamp(figure, "; ".join(warnings))


def _is_numeric(column: pd.Series) -> bool:
    return column.dtype.kind in "if"


@styled
def along_grid(table: pd.DataFrame, keys: list[str], sample: bool) -> Figure:
    """Plot each claim's figure against the first parameter in `keys`, in a panel of its own.

    Each combination of the other parameters gets a line.
    """
    x, *other_keys = keys
    claims = table.dropna(subset=["ours", "claim"])["claim"].unique()
    n_rows = max(1, (len(claims) + 1) // _CLAIMS_IN_A_ROW)
    figure = new_figure(width=12, height=0.8 + 3.1 * n_rows)
    if not _is_numeric(table[x]):
        table = table.astype({x: str})

    for place, claim in enumerate(claims, 1):
        axes = figure.add_subplot(n_rows, _CLAIMS_IN_A_ROW, place)
        _draw_along_grid(axes, table[table["claim"] == claim], x, other_keys)
        axes.set_title(fill(claim, 55), size=12)
        axes.set(xlabel=x)
        axes.grid()

    legend: dict[str, Artist] = {}  # each label once, although several panels have it
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        legend.update(zip(labels, handles, strict=True))
    if legend:
        figure.legend(list(legend.values()), list(legend), loc="outside upper center", ncols=4)
    _stamp_warnings(figure, table, sample)
    return figure


def _draw_along_grid(axes: Axes, rows: pd.DataFrame, x: str, other_keys: list[str]) -> None:
    """Draw one claim's rows. Points are joined only if the parameter `x` is a number."""
    line_names = [
        ", ".join(f"{key} = {row[key]}" for key in other_keys) for row in rows.to_dict("records")
    ]
    lines = rows.groupby(np.array(line_names), sort=False)
    for (name, points), marker in zip(lines, cycle(MARKERS)):
        style = marker
        if _is_numeric(points[x]):
            points = points.sort_values(x)
            style += "-"
        (line,) = axes.plot(points[x], points["ours"], style, label=name)
        axes.vlines(points[x], points["low"], points["high"], color=line.get_color(), alpha=0.5)
    if rows["paper"].notna().any():
        axes.axhline(rows["paper"].iloc[0], label="the paper", **_DASHED)


class _Curve(NamedTuple):
    """What the specification curve of one claim shows."""

    title: str
    rows: pd.DataFrame  # one for each distinct reading
    default: dict[str, object]  # the default reading's value of each choice that bears on the claim
    to_beat: float

    @property
    def n_options(self) -> int:
        """The number of values that the choices take, each of which is a row under the curve."""
        return max(1, self.rows[list(self.default)].nunique().sum())


@styled
def specification_curves(
    table: pd.DataFrame, reading: Mapping[str, object], lines: Mapping[str, float], sample: bool
) -> Figure:
    """Plot each claim's figure under every reading, in rising order, above the choices behind it.

    `reading` is the default one, which is ringed. `lines` has the figure that each claim must beat.
    """
    curves = _curves(table, reading, lines)
    # Each row of claims takes two rows of the grid: their curves, and their choices.
    choices_heights = []
    for first in range(0, len(curves), _CLAIMS_IN_A_ROW):
        side_by_side = curves[first : first + _CLAIMS_IN_A_ROW]
        choices_heights.append(_OPTION_HEIGHT * max(curve.n_options for curve in side_by_side))
    if not curves:
        choices_heights = [1]
    heights = []
    for choices_height in choices_heights:
        heights += [_CURVE_HEIGHT, choices_height]
    height = 1 + sum(choices_heights) + _CURVE_AND_TITLE_HEIGHT * len(choices_heights)
    figure = new_figure(width=13, height=height)
    grid = figure.add_gridspec(len(heights), _CLAIMS_IN_A_ROW, height_ratios=heights)

    for place, curve in enumerate(curves):
        row, column = divmod(place, _CLAIMS_IN_A_ROW)
        above = figure.add_subplot(grid[2 * row, column])
        below = figure.add_subplot(grid[2 * row + 1, column])
        _draw_figures(above, curve)
        _draw_choices(below, curve)
    figure.legend(handles=_legend_entries(sample), loc="outside upper center", ncols=5)
    _stamp_warnings(figure, table, sample)
    return figure


def _curves(
    table: pd.DataFrame, reading: Mapping[str, object], lines: Mapping[str, float]
) -> list[_Curve]:
    """Return a curve for each claim that has a figure under the default reading."""
    summaries = survival(table, reading).dropna(subset="ours").astype(object).fillna("")
    curves = []
    for summary in summaries.to_dict("records"):
        claim = summary["claim"]
        remarks = []
        if summary["survives"]:
            remarks.append(f"{summary['verdict']} in {summary['survives']}")
        if summary["matters_most"]:
            remarks.append(f"{summary['matters_most']} matters most")
        rows, effects = readings_and_effects(table[table["claim"] == claim], list(reading))
        curves.append(
            _Curve(
                title=fill(claim, 64) + "\n" + "; ".join(remarks),
                rows=rows.sort_values("ours", kind="stable", ignore_index=True),
                default={choice: reading[choice] for choice in effects.index},
                to_beat=lines[claim],
            )
        )
    return curves


def _draw_figures(axes: Axes, curve: _Curve) -> None:
    """Draw the upper panel: each reading's figure and interval, with the symbol of its verdict."""
    rows = curve.rows
    for x, row in rows.iterrows():
        colour, marker = _VERDICT_SYMBOLS.get(row["verdict"], _UNDECIDED)
        axes.vlines(x, row["low"], row["high"], color=colour, alpha=0.6)
        axes.plot(x, row["ours"], marker, color=colour, markersize=5)
    axes.plot(rows["ours"][is_reading(rows, curve.default)], **_RING)
    axes.axhline(curve.to_beat, **_DASHED)
    axes.grid(axis="y")
    axes.set(xticks=[], xlim=(-1, len(rows)))
    axes.tick_params(labelsize=10)
    axes.set_title(curve.title, size=11)


def _draw_choices(axes: Axes, curve: _Curve) -> None:
    """Draw the lower panel: a row for each option, marked under the readings that take it."""
    rows = curve.rows
    choices = list(curve.default)
    options = [
        (choice, value) for choice in choices for value in rows[choice].sort_values().unique()
    ]
    for x, row in rows.iterrows():
        colour, marker = _VERDICT_SYMBOLS.get(row["verdict"], _UNDECIDED)
        taken = [options.index((choice, row[choice])) for choice in choices]
        axes.plot([x] * len(taken), taken, marker, color=colour, markersize=5)

    labels = [f"{choice} = {str(value)[:_MAX_VALUE_LENGTH]}" for choice, value in options]
    axes.set_yticks(range(len(options)), labels, size=9)
    axes.set(xticks=[], xlim=(-1, len(rows)), ylim=(max(1, len(options)) - 0.5, -0.5))
    for shaded in choices[::2]:  # stripes tell one choice's options from the next's
        heights = [y for y, (choice, _) in enumerate(options) if choice == shaded]
        axes.axhspan(heights[0] - 0.5, heights[-1] + 0.5, color="#f0f0f0", zorder=0)
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)


def _legend_entries(sample: bool) -> list[Line2D]:
    entries = []
    if not sample:  # the sample gives no verdicts
        symbols = {
            "holds or reached": _FOR,
            "reversed or not reached": _AGAINST,
            "neither": _UNDECIDED,
        }
        for name, (colour, marker) in symbols.items():
            entries.append(Line2D([], [], color=colour, marker=marker, linestyle="", label=name))
    entries.append(Line2D([], [], label="the default reading", **_RING))
    entries.append(Line2D([], [], label="the figure to beat", **_DASHED))
    return entries
