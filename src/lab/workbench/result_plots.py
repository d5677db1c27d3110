"""Choosing the plot that fits a result's table."""

import pandas as pd
from matplotlib.figure import Figure

from lab.display import plots

MIN_CURVE_POINTS = 3
MIN_LOG_AXIS_RATIO = 10  # of a setting's highest value to its lowest


def ablation_plot(
    table: pd.DataFrame, metric: str, by: str | None, settings: list[str], variants: list[str]
) -> Figure:
    """Curves along one numeric setting, a heat map of two settings, or else each one's effect.

    `settings` are the table's columns that say what each variant is, and `variants` are their
    names. The table has a row for each variant, in each group of the column `by`.
    """
    numeric = [setting for setting in settings if _can_be_an_axis(table[setting])]
    if len(numeric) == 1 and len(settings) <= 2:
        return _curves(table, metric, by, settings, axis=numeric[0])

    is_one_at_a_time = settings == ["setting", "value"]
    if len(settings) == 2 and not is_one_at_a_time and by is None:
        down, across = settings
        grid = table.pivot_table(metric, index=down, columns=across, sort=False)
        return plots.heat_map(grid, across, down)

    n_groups = len(table) // len(variants)
    effects = table.assign(method=variants * n_groups).dropna(subset="difference")
    return plots.intervals(effects, "difference", by, of=metric)


def _can_be_an_axis(values: pd.Series) -> bool:
    is_number = values.dtype.kind in "if"
    return is_number and values.nunique() >= MIN_CURVE_POINTS


def _curves(
    table: pd.DataFrame, metric: str, by: str | None, settings: list[str], axis: str
) -> Figure:
    """The score along `axis`, with a line for each value of the other setting, if there is one."""
    lines = next((setting for setting in settings if setting != axis), None)
    values = table[axis]
    is_wide = values.min() > 0 and values.max() / values.min() >= MIN_LOG_AXIS_RATIO
    log_axes = "x" if is_wide else ""
    in_order = table.sort_values([axis], kind="stable")
    return plots.curves(in_order, axis, metric, lines, by, log_axes)
