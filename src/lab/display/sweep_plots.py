"""Plots of a sweep: along a grid, or as specification curves."""

from collections.abc import Mapping
from itertools import cycle
from textwrap import fill
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from lab.data.runs import SAMPLE_MARK
from lab.display.style import COLOURS, GREY, MARKERS, new_figure, stamp, styled
from lab.evaluate.survival import bearing_on, is_reading, survival

_FOR, _AGAINST, _OPEN = (COLOURS[0], "o"), (COLOURS[1], "v"), (GREY, "s")
_LOOKS = {"holds": _FOR, "reached": _FOR, "reversed": _AGAINST, "not reached": _AGAINST}
_RING: dict[str, Any] = {"marker": "o", "ms": 13, "mfc": "none", "color": "black", "ls": ""}
_LINE: dict[str, Any] = {"color": "black", "linestyle": "--", "lw": 1}


def _stamped(figure: Figure, table: pd.DataFrame, sample: bool) -> Figure:
    failed = (table["verdict"] == "failed").sum()
    stamp(
        figure,
        "; ".join(filter(None, [sample * SAMPLE_MARK, failed and f"failed points: {failed}"])),
    )
    return figure


@styled
def along_grid(table: pd.DataFrame, keys: list[str], sample: bool) -> Figure:
    """A panel for each claim: our figure along the first key, with a line for each of the rest."""
    x, *others = keys
    claims = list(table.dropna(subset="ours").groupby("claim", sort=False))
    rows = max(1, (len(claims) + 1) // 2)
    figure = new_figure(12, 0.8 + 3.1 * rows)
    if table[x].dtype.kind not in "if":
        table = table.astype({x: str})
    for place, (claim, _) in enumerate(claims, 1):
        axes, points = figure.add_subplot(rows, 2, place), table[table["claim"] == claim]
        names = [
            ", ".join(f"{key} = {row[key]}" for key in others) for row in points.to_dict("records")
        ]
        for (name, line), marker in zip(
            points.groupby(np.array(names), sort=False), cycle(MARKERS)
        ):
            numeric = line[x].dtype.kind in "if"
            line = line.sort_values(x) if numeric else line
            (drawn,) = axes.plot(line[x], line["ours"], marker + "-" * numeric, label=name)
            axes.vlines(line[x], line["low"], line["high"], color=drawn.get_color(), alpha=0.5)
        if points["paper"].notna().any():
            axes.axhline(points["paper"].iloc[0], label="the paper", **_LINE)
        axes.set_title(fill(claim, 55), size=12)
        axes.set(xlabel=x)
        axes.grid()
    handles = {
        label: handle
        for axes in figure.axes
        for handle, label in zip(*axes.get_legend_handles_labels(), strict=True)
    }
    if handles:
        figure.legend(list(handles.values()), list(handles), loc="outside upper center", ncols=4)
    return _stamped(figure, table, sample)


def _curve(
    above: Axes, below: Axes, rows: pd.DataFrame, reading: Mapping[str, Any], line: float
) -> None:
    """`rows` are one claim's distinct readings; `reading` has the choices that bear on it."""
    rows = rows.sort_values("ours", kind="stable", ignore_index=True)
    options = [(name, value) for name in reading for value in rows[name].sort_values().unique()]
    for at, row in rows.iterrows():
        colour, marker = _LOOKS.get(row["verdict"], _OPEN)
        above.vlines(at, row["low"], row["high"], color=colour, alpha=0.6)
        above.plot(at, row["ours"], marker, color=colour, ms=5)
        taken = [options.index((name, row[name])) for name in reading]
        below.plot([at] * len(taken), taken, marker, color=colour, ms=5)
    above.plot(rows["ours"][is_reading(rows, reading)], **_RING)
    above.axhline(line, **_LINE)
    above.grid(axis="y")
    above.set(xticks=[], xlim=(-1, len(rows)))
    above.tick_params(labelsize=10)
    labels = [f"{name} = {str(value)[:24]}" for name, value in options]
    below.set_yticks(range(len(options)), labels, size=9)
    below.set(xticks=[], xlim=(-1, len(rows)), ylim=(max(1, len(options)) - 0.5, -0.5))
    for name in list(reading)[::2]:
        own = [at for at, option in enumerate(options) if option[0] == name]
        below.axhspan(own[0] - 0.5, own[-1] + 0.5, color="#f0f0f0", zorder=0)
    below.spines[:].set_visible(False)
    below.tick_params(length=0)


@styled
def specification_curves(
    table: pd.DataFrame, reading: Mapping[str, Any], lines: Mapping[str, float], sample: bool
) -> Figure:
    """For each claim: its figure under each reading, in order, above the choices that made it.

    `reading` is the default, and `lines` has what each claim is held against.
    """
    fates = survival(table, reading).dropna(subset="ours").astype(object).fillna("")
    fates = fates.to_dict("records")
    found = [bearing_on(table[table["claim"] == fate["claim"]], list(reading)) for fate in fates]
    options = [max(1, rows[effects.index].nunique().sum()) for rows, effects in found]
    panels = [0.19 * max(options[at : at + 2]) for at in range(0, len(options), 2)] or [1]
    figure = new_figure(13, 1 + sum(panels) + 2.6 * len(panels))
    heights = [height for panel in panels for height in (1.7, panel)]
    grid = figure.add_gridspec(len(heights), 2, height_ratios=heights)
    for place, (fate, (rows, effects)) in enumerate(zip(fates, found, strict=True)):
        above, below = (figure.add_subplot(grid[place // 2 * 2 + i, place % 2]) for i in (0, 1))
        _curve(above, below, rows, {n: reading[n] for n in effects.index}, lines[fate["claim"]])
        said = [
            fate["survives"] and f"{fate['verdict']} in {fate['survives']}",
            fate["matters_most"] and f"{fate['matters_most']} matters most",
        ]
        above.set_title(f"{fill(fate['claim'], 64)}\n{'; '.join(filter(None, said))}", size=11)
    looks = {"holds or reached": _FOR, "reversed or not reached": _AGAINST, "neither": _OPEN}
    keys = [Line2D([], [], c=c, marker=m, ls="", label=name) for name, (c, m) in looks.items()]
    keys += [
        Line2D([], [], label="the default reading", **_RING),
        Line2D([], [], label="the figure to beat", **_LINE),
    ]
    figure.legend(handles=keys[3 * sample :], loc="outside upper center", ncols=5)
    return _stamped(figure, table, sample)
