"""Plots of result tables.

Each function returns a matplotlib figure, which a notebook shows and `lab.export` saves. The
figures' sizes are in inches, and grow with the number of rows or panels.
"""

from collections.abc import Hashable
from itertools import cycle
from unicodedata import east_asian_width

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.dates import ConciseDateFormatter
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from lab.display.style import COLOURS, GREY, MARKERS, new_figure, styled
from lab.display.tables import cell_text, heading

_MAX_MARKERS = 15  # on one curve
_MAX_LOG_TICKS = 9
# Widths of a heat map's names, in Latin letters.
_MAX_NAME_WIDTH = 36
_MAX_LEVEL_NAME_WIDTH = 6  # if a column's name is wider, all of them are slanted
_PEAK_HEIGHT = 0.85  # of a timeline's strip, as a share of the distance between strips


def _groups(table: pd.DataFrame, column: str | None) -> list[tuple[Hashable, pd.DataFrame]]:
    """Return each value of the column with its rows. Without a column, all rows are one group."""
    if not column:
        return [("", table)]
    return list(table.groupby(column, sort=False))


@styled
def intervals(
    table: pd.DataFrame, value: str, panels: str | None = None, rows: str = "method", of: str = ""
) -> Figure:
    """Plot each row of a table as a dot with its 95% interval.

    Parameters
    ----------
    table
        It needs the columns `low` and `high`. If it has a column `paper`, that figure is a cross.
    value
        The column to plot. "difference" is plotted against a line at zero, with the bounds
        `difference_low` and `difference_high`.
    panels
        A column whose every value gets a panel of its own.
    rows
        The column that names the rows.
    of
        For differences, the metric that they are of. It labels the axis.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> table = pd.DataFrame({"method": ["rule", "model"], "f1": [0.6, 0.8]})
    >>> figure = plots.intervals(table.assign(low=[0.5, 0.7], high=[0.7, 0.9]), "f1")
    >>> figure.axes[0].get_xlabel()
    'F1'
    """
    names = list(table[rows].unique())
    groups = _groups(table, panels)
    figure = new_figure(width=min(12, 6 + 2.2 * len(groups)), height=1.5 + 0.45 * len(names))
    all_axes = figure.subplots(1, len(groups), sharex=True, sharey=True, squeeze=False)[0]
    is_difference = value == "difference"
    shows_paper = "paper" in table and not is_difference
    x_label = f"change in {heading(of)}" if of else heading(value)

    for axes, (title, group) in zip(all_axes, groups, strict=True):
        heights = [names.index(name) for name in group[rows]]
        _draw_intervals(axes, group, value, heights)
        if is_difference:
            axes.axvline(0, color=GREY, linewidth=1)
        if shows_paper:
            axes.plot(group["paper"], heights, "X", markersize=9, label="the paper")
        axes.set(title=str(title), xlabel=x_label, ylim=(len(names) - 0.5, -0.8))
        axes.set_yticks(range(len(names)), names)
        axes.margins(x=0.12)
        axes.grid(axis="x")
    if shows_paper:
        figure.legend(*all_axes[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure


def _draw_intervals(axes: Axes, table: pd.DataFrame, value: str, heights: list[int]) -> None:
    """Draw each row at its height: a bar for its interval, a dot, and its figure above the dot."""
    is_difference = value == "difference"
    low, high = ("difference_low", "difference_high") if is_difference else ("low", "high")
    axes.hlines(heights, table[low], table[high], linewidth=2.5)
    axes.plot(table[value], heights, "o", markersize=8, label="measured, with 95% interval")
    for x, height in zip(table[value], heights, strict=True):
        if pd.isna(x):  # a row that has only the paper's figure
            continue
        text = cell_text(x, signed=is_difference)
        axes.annotate(text, (x, height), (0, 7), textcoords="offset points", ha="center", size=10)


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
    """Plot one column of a table against another, as for a learning curve.

    Parameters
    ----------
    table
        Its rows are joined in their order. If it has `low` and `high`, they are shaded as a band.
    x, y
        The columns to plot.
    lines
        A column whose every value gets a line of its own; or None, for a single line.
    panels
        A column whose every value gets a panel of its own.
    log
        The axes that are logarithmic: "x", "y" or "xy".
    mark
        A value of `y` at which to draw a dashed line, and its name in the legend.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> table = pd.DataFrame({"method": "mine", "pages": [10, 100], "accuracy": [0.6, 0.8]})
    >>> figure = plots.curves(table, "pages", "accuracy", log="x", mark=(0.84, "the paper"))
    >>> [text.get_text() for text in figure.legends[0].texts]
    ['mine', 'the paper']
    """
    groups = _groups(table, panels)
    figure = new_figure(width=min(12, 6 + 3 * len(groups)), height=5)
    all_axes = figure.subplots(1, len(groups), sharey=True, squeeze=False)[0]
    # A line has the same colour and marker in every panel.
    names = table[lines].unique() if lines else [""]
    colours = dict(zip(names, cycle(COLOURS)))
    markers = dict(zip(names, cycle(MARKERS)))

    legend: dict[Hashable, Artist] = {}
    for axes, (title, group) in zip(all_axes, groups, strict=True):
        for name, points in _groups(group, lines):
            legend[name] = _draw_curve(axes, points, x, y, colours[name], markers[name])
        if mark:
            level, level_name = mark
            legend[level_name] = axes.axhline(level, color="black", linestyle="--", linewidth=1)
        if "x" in log:
            _use_log_x(axes, group[x])
        if "y" in log:
            axes.set_yscale("log")
            axes.yaxis.set_major_formatter("{x:g}")
        axes.set(title=str(title), xlabel=heading(x))
        axes.grid()
    all_axes[0].set_ylabel(heading(y))
    if lines:
        labels = [name if isinstance(name, str) else f"{lines} = {name}" for name in legend]
        figure.legend(list(legend.values()), labels, loc="outside upper center", ncols=3)
    return figure


def _draw_curve(
    axes: Axes, points: pd.DataFrame, x: str, y: str, colour: str, marker: str
) -> Artist:
    """Draw one line with its band of intervals, and return the line."""
    marker_step = 1 + len(points) // _MAX_MARKERS
    (line,) = axes.plot(points[x], points[y], marker + "-", color=colour, markevery=marker_step)
    if "low" in points:
        axes.fill_between(points[x], points["low"], points["high"], facecolor=colour, alpha=0.13)
    return line


def _use_log_x(axes: Axes, values: pd.Series) -> None:
    """Make the x axis logarithmic, with its ticks at the plotted values."""
    axes.set_xscale("log")
    distinct = np.unique(values)
    ticks = distinct[:: 1 + len(distinct) // _MAX_LOG_TICKS]
    axes.set_xticks(ticks, [f"{tick:,g}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())


def _width(text: str) -> int:
    """Return the text's width in Latin letters, of which a Chinese character takes two."""
    return sum(2 if east_asian_width(character) in ("W", "F") else 1 for character in text)


def _shortened(name: str) -> str:
    """Cut the middle out of a name that is too wide, as names often differ only at one end."""
    if _width(name) <= _MAX_NAME_WIDTH:
        return name
    n_kept = len(name) * _MAX_NAME_WIDTH // _width(name)
    each_end = n_kept // 2
    return f"{name[:each_end]}…{name[-each_end:]}"


def _short_names(names: pd.Index) -> list[str]:
    """Shorten the names, and number any that are then alike: "a…z (1)", "a…z (2)"."""
    short = pd.Series([_shortened(str(name)) for name in names])
    numbers = short.groupby(short).cumcount() + 1
    suffixes = numbers.map(" ({})".format).where(short.duplicated(keep=False), "")
    return list(short + suffixes)


@styled
def heat_map(grid: pd.DataFrame, columns: str = "", rows: str = "") -> Figure:
    """Plot a grid of numbers, such as a confusion matrix, as shaded cells with their values.

    Parameters
    ----------
    grid
        Its index and headings name the cells. If it holds integers, the zeros are left blank.
    columns, rows
        The labels of the two axes.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> counts = pd.DataFrame([[9, 1], [0, 10]], index=["tea", "silk"], columns=["tea", "silk"])
    >>> figure = plots.heat_map(counts, columns="answer", rows="true class")
    >>> [text.get_text() for text in figure.axes[0].texts]
    ['9', '1', '', '10']
    """
    column_names = _short_names(grid.columns)
    row_names = _short_names(grid.index)
    widest_column_name = max(map(_width, column_names))
    widest_row_name = max(map(_width, row_names))
    # Each side has room for the cells, and for the names.
    figure = new_figure(
        width=min(10, 2 + 0.75 * grid.shape[1]) + max(2, 0.085 * widest_row_name),
        height=1.6 + 0.36 * len(grid) + max(0.4, 0.045 * widest_column_name),
    )
    axes = figure.subplots()
    _draw_cells(axes, grid)

    slant = 30 if widest_column_name > _MAX_LEVEL_NAME_WIDTH else 0
    axes.set_xticks(range(len(column_names)), column_names)
    axes.tick_params(axis="x", labelrotation=slant, labelrotation_mode="xtick")
    axes.set_yticks(range(len(row_names)), row_names)
    axes.set(xlabel=heading(columns), ylabel=heading(rows))
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0)
    return figure


def _draw_cells(axes: Axes, grid: pd.DataFrame) -> None:
    """Shade a heat map's cells and write their values, in white on the dark ones."""
    values = grid.to_numpy(dtype=float)
    axes.imshow(values, cmap="Blues", aspect="auto")
    dark_above = 0.4 * np.nanmin(values) + 0.6 * np.nanmax(values)
    holds_counts = all(dtype.kind in "iu" for dtype in grid.dtypes)
    for (row, column), value in np.ndenumerate(values):
        if not holds_counts:
            text = cell_text(value)
        elif value == 0:
            text = ""
        else:
            text = cell_text(int(value))
        colour = "white" if value > dark_above else "black"
        axes.text(column, row, text, ha="center", va="center", color=colour, size=11)


@styled
def timeline(counts: pd.DataFrame, unit: str) -> Figure:
    """Plot several series over time, each as a strip with its own scale.

    Parameters
    ----------
    counts
        A row for each series, such as a topic, and a column for each time.
    unit
        What is counted, as in "posts a day". It labels the peaks, which stand on the right.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> days = pd.date_range("2024-05-01", periods=3)
    >>> counts = pd.DataFrame([[1, 9, 2], [4, 0, 0]], index=["exams", "canteen"], columns=days)
    >>> figure = plots.timeline(counts, "posts a day")
    >>> [label.get_text() for label in figure.axes[0].get_yticklabels()]
    ['exams', 'canteen']
    """
    figure = new_figure(width=11, height=1.2 + 0.5 * len(counts))
    axes = figure.subplots()
    # The y axis points down, so a strip rises from its baseline towards smaller y.
    for baseline, (_, series) in enumerate(counts.iterrows()):
        rise = _PEAK_HEIGHT * series / max(1, series.max())
        axes.fill_between(series.index, baseline, baseline - rise, facecolor=COLOURS[0])
        axes.axhline(baseline, color=GREY, linewidth=0.5)
    label_heights = np.arange(len(counts)) - 0.3
    axes.set_yticks(label_heights, [str(name) for name in counts.index])

    peak_axis = axes.secondary_yaxis("right")
    peak_axis.set_yticks(label_heights, [f"{peak:,.0f}" for peak in counts.max(axis=1)])
    peak_axis.set_ylabel(f"peak, in {unit}")
    peak_axis.spines["right"].set_visible(False)
    peak_axis.tick_params(length=0)

    axes.set(ylim=(len(counts) - 0.9, -1), xmargin=0)
    axes.xaxis.set_major_formatter(ConciseDateFormatter(axes.xaxis.get_major_locator()))
    axes.spines["left"].set_visible(False)
    axes.tick_params(axis="y", length=0)
    return figure


@styled
def stacked_bars(parts: pd.DataFrame, total: str) -> Figure:
    """Plot each row of a table as a bar, made of one part for each column.

    Parameters
    ----------
    parts
        The parts' lengths. Its index names the bars.
    total
        What the parts add up to. It labels the axis.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> figure = plots.stacked_bars(pd.DataFrame({"clicks": [3], "comments": [2]}), "score")
    >>> [(int(part.get_x()), int(part.get_width())) for part in figure.axes[0].patches]
    [(0, 3), (3, 2)]
    """
    figure = new_figure(width=10, height=1.8 + 0.4 * len(parts))
    axes = figure.subplots()
    heights = range(len(parts))
    starts = parts.cumsum(axis=1) - parts
    for name in parts.columns:
        axes.barh(heights, parts[name], left=starts[name], ec="white", label=heading(name))
    axes.set_yticks(heights, [str(name) for name in parts.index])
    axes.set(xlabel=total, ylim=(len(parts) - 0.4, -0.6))
    axes.grid(axis="x")
    figure.legend(loc="outside upper center", ncols=4)
    return figure


@styled
def reliability(table: pd.DataFrame) -> Figure:
    """Plot how often a classifier is right at each score. True probabilities lie on the diagonal.

    A second panel shows how many pages get each score.

    Parameters
    ----------
    table
        A row for each `method` and band of scores: the mean `score`, the `accuracy` with its `low`
        and `high`, and the number of `pages`.

    Returns
    -------
    Figure

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.display import plots
    >>> bands = pd.DataFrame({"method": "mine", "score": [0.6, 0.9], "accuracy": [0.5, 0.8]})
    >>> figure = plots.reliability(bands.assign(low=[0.3, 0.7], high=[0.7, 0.9], pages=[20, 80]))
    >>> [axes.get_ylabel() for axes in figure.axes]
    ['share right, with 95% interval', 'pages']
    """
    figure = new_figure(width=7, height=6.5)
    upper, lower = figure.subplots(2, sharex=True, height_ratios=(4, 1))
    upper.plot([0, 1], [0, 1], "--", color="black", linewidth=1, label="a true probability")
    methods = _groups(table, "method")
    for (name, bands), colour, marker in zip(methods, cycle(COLOURS), cycle(MARKERS)):
        upper.plot(bands["score"], bands["accuracy"], marker + "-", color=colour, label=name)
        upper.vlines(bands["score"], bands["low"], bands["high"], color=colour, alpha=0.5)
        lower.plot(bands["score"], bands["pages"], marker + "-", color=colour)
    upper.set(ylabel="share right, with 95% interval")
    lower.set(xlabel="score", ylabel="pages", ylim=(0, 1.15 * table["pages"].max()))
    upper.grid()
    lower.grid()
    figure.legend(loc="outside upper center", ncols=3)
    return figure
