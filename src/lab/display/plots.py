"""Plots of result tables. Each function returns a matplotlib figure."""

from itertools import cycle
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from lab.display.style import COLOURS, GREY, MARKERS, new_figure, styled
from lab.display.tables import cell_text, heading


@styled
def intervals(
    table: pd.DataFrame, value: str, panels: str | None = None, rows: str = "method", of: str = ""
) -> Figure:
    """A dot and its interval for each row, and a cross for the table's `paper` figure, if any."""
    names = list(table[rows].unique())
    groups = list(table.groupby(panels, sort=False)) if panels else [("", table)]
    figure = new_figure(min(12, 6 + 2.2 * len(groups)), 1.5 + 0.45 * len(names))
    all_axes = figure.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False)[0]
    prefix = "difference_" if value == "difference" else ""
    for axes, (title, group) in zip(all_axes, groups, strict=True):
        heights = [names.index(name) for name in group[rows]]
        axes.hlines(heights, group[f"{prefix}low"], group[f"{prefix}high"], linewidth=2.5)
        axes.plot(group[value], heights, "o", markersize=8, label="measured, with 95% interval")
        for x, height in zip(group[value], heights, strict=True):
            text = cell_text(x, signed=bool(prefix))
            axes.annotate(
                text, (x, height), (0, 7), textcoords="offset points", ha="center", size=10
            )
        if prefix:
            axes.axvline(0, color=GREY, linewidth=1)
        elif "paper" in group:
            axes.plot(group["paper"], heights, "X", markersize=9, label="the paper")
        axes.set(
            title=str(title),
            xlabel=f"change in {heading(of)}" if of else heading(value),
            ylim=(len(names) - 0.5, -0.8),
        )
        axes.set_yticks(range(len(names)), names)
        axes.margins(x=0.12)
        axes.grid(axis="x")
    if "paper" in table and not prefix:
        figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


@styled
def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    lines: str | None = "method",
    panels: str | None = None,
    log: str = "",
    mark: tuple[float, str] | None = None,
) -> Figure:
    """A line for each value of `lines`. `log` names the log axes; `mark` is a level to draw."""
    groups = list(table.groupby(panels, sort=False)) if panels else [("", table)]
    figure = new_figure(min(12, 6 + 3 * len(groups)), 5)
    all_axes = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    names = table[lines].unique() if lines else [""]
    looks = dict(zip(names, zip(cycle(COLOURS), cycle(MARKERS)), strict=False))
    handles = {}
    for axes, (title, group) in zip(all_axes, groups, strict=True):
        for name, line in group.groupby(lines, sort=False) if lines else [("", group)]:
            colour, marker = looks[name]
            every = 1 + len(line) // 15
            (handles[name],) = axes.plot(line[x], line[y], marker + "-", c=colour, markevery=every)
            if "low" in line:
                axes.fill_between(line[x], line["low"], line["high"], fc=colour, alpha=0.13)
        if mark:
            handles[mark[1]] = axes.axhline(mark[0], color="black", linestyle="--", linewidth=1)
        if "x" in log:
            axes.set_xscale("log")
            ticks = np.unique(group[x])
            ticks = ticks[:: 1 + len(ticks) // 9]
            axes.set_xticks(ticks, [f"{tick:,g}" for tick in ticks])
            axes.xaxis.set_minor_locator(NullLocator())
        if "y" in log:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
        axes.set(title=str(title), xlabel=heading(x))
        axes.grid()
    all_axes[0].set_ylabel(heading(y))
    if lines:
        labels = [name if isinstance(name, str) else f"{lines} = {name}" for name in handles]
        figure.legend(list(handles.values()), labels, loc="outside upper center", ncols=3)
    return figure


def _width(text: str) -> int:
    """In Latin letters, of which a Chinese character takes two."""
    return sum(1 + (east_asian_width(character) in "WF") for character in text)


def _short_names(names: pd.Index, widest: int = 36) -> list[str]:
    """A long name loses its middle, as names often differ only at one end."""

    def short(name: str) -> str:
        kept = len(name) * widest // max(widest, _width(name))
        return name if kept == len(name) else f"{name[: kept // 2]}…{name[-(kept // 2) :]}"

    shortened = pd.Series([short(str(name)) for name in names])
    numbers = (shortened.groupby(shortened).cumcount() + 1).map(" ({})".format)
    return list(shortened + numbers.where(shortened.duplicated(keep=False), ""))


@styled
def heat_map(grid: pd.DataFrame, columns: str = "", rows: str = "") -> Figure:
    """Every cell with its value; `columns` and `rows` label the axes."""
    across, down = _short_names(grid.columns), _short_names(grid.index)
    slanted = max(map(_width, across)) > 6
    figure = new_figure(
        min(10, 2 + 0.75 * grid.shape[1]) + max(2, 0.085 * max(map(_width, down))),
        1.6 + 0.36 * len(grid) + max(0.4, 0.045 * max(map(_width, across))),
    )
    axes = figure.subplots()
    values = grid.to_numpy(dtype=float)
    axes.imshow(values, cmap="Blues", aspect="auto")
    dark = 0.4 * np.nanmin(values) + 0.6 * np.nanmax(values)
    counts = all(dtype.kind in "iu" for dtype in grid.dtypes)
    for (row, column), value in np.ndenumerate(values):
        text = cell_text(int(value) or None) if counts else cell_text(value)
        colour = "white" if value > dark else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, size=11)
    axes.set_xticks(range(len(across)), across)
    axes.tick_params(axis="x", labelrotation=30 * slanted, labelrotation_mode="xtick")
    axes.set_yticks(range(len(down)), down)
    axes.set(xlabel=heading(columns), ylabel=heading(rows))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


@styled
def timeline(counts: pd.DataFrame, unit: str) -> Figure:
    """A strip for each row of `counts`, whose columns are times. Each strip has its own scale."""
    figure = new_figure(11, 1.2 + 0.5 * len(counts))
    axes = figure.subplots()
    for height, (_, row) in enumerate(counts.iterrows()):
        axes.fill_between(row.index, height, height - 0.85 * row / max(1, row.max()), fc=COLOURS[0])
        axes.axhline(height, color=GREY, linewidth=0.5)
    heights = np.arange(len(counts)) - 0.3
    axes.set_yticks(heights, [str(name) for name in counts.index])
    peaks = axes.secondary_yaxis("right")
    peaks.set_yticks(heights, [f"{peak:,.0f}" for peak in counts.max(axis=1)])
    peaks.set_ylabel(f"peak, in {unit}")
    peaks.spines["right"].set_visible(False)
    peaks.tick_params(length=0)
    axes.set(ylim=(len(counts) - 0.9, -1), xmargin=0)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    return figure


@styled
def stacked_bars(parts: pd.DataFrame, total: str) -> Figure:
    """A bar for each row, made of one part for each column."""
    figure = new_figure(10, 1.8 + 0.4 * len(parts))
    axes = figure.subplots()
    starts = parts.cumsum(axis=1) - parts
    for part in parts:
        axes.barh(
            range(len(parts)), parts[part], left=starts[part], ec="white", label=heading(part)
        )
    axes.set_yticks(range(len(parts)), [str(name) for name in parts.index])
    axes.set(xlabel=total, ylim=(len(parts) - 0.4, -0.6))
    axes.grid(axis="x")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


@styled
def reliability(table: pd.DataFrame) -> Figure:
    """For each `method`, how often a score was right. True probabilities lie on the diagonal."""
    figure = new_figure(7, 6.5)
    axes, counts = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    axes.plot([0, 1], [0, 1], "--", color="black", linewidth=1, label="a true probability")
    for (name, line), colour, marker in zip(
        table.groupby("method", sort=False), cycle(COLOURS), cycle(MARKERS)
    ):
        axes.plot(line["score"], line["accuracy"], marker + "-", c=colour, label=name)
        axes.vlines(line["score"], line["low"], line["high"], color=colour, alpha=0.5)
        counts.plot(line["score"], line["pages"], marker + "-", c=colour)
    axes.set(ylabel="share right, with 95% interval")
    counts.set(xlabel="score", ylabel="pages", ylim=(0, 1.15 * table["pages"].max()))
    axes.grid()
    counts.grid()
    figure.legend(loc="outside upper center", ncols=3)
    return figure
