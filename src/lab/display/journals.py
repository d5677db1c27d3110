"""A table as a journal wants it, which `latex` and `word` then write in their formats.

Numbers are aligned, and each interval has a column of its own so that the figures before it line
up. The best score is bold, and stars take the place of the p-values. The score is the figure whose
interval is in the columns `low` and `high`.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from lab.data.runs import SAMPLE_MARK
from lab.display import tables
from lab.evaluate.statistics import ALPHA
from lab.renaming import LOWER_IS_BETTER

INTERVAL_HEADING = "95% interval"
STAR_LEVELS = (ALPHA, 0.01, 0.001)  # a p-value earns a star for each that it is below
STARS_NOTE = "Against the row with no difference, by Holm: * p < 0.05, ** p < 0.01, *** p < 0.001."
SAMPLE_NOTE = f"From {SAMPLE_MARK}: model-written examples, which say nothing about any paper."


@dataclass(frozen=True)
class JournalTable:
    """A table's text, and how to set it."""

    headings: list[str]
    rows: list[list[str]]
    right_aligned: list[bool]  # for each column
    score_column: int | None  # its interval is in the next column
    is_best: list[bool]  # for each row
    stars: list[str]  # for each row
    notes: list[str]  # to stand under the table
    caption: str = ""


class _Column(NamedTuple):
    heading: str
    cells: pd.Series
    right_aligned: bool


def journal_table(
    table: pd.DataFrame, headings: Mapping[str, str] | None = None, caption: str = ""
) -> JournalTable:
    """Lay out a table. It gets a note of sample data if its `attrs["sample"]` is true.

    `headings` has a user's own headings for some of the columns, by name.
    """
    headings = headings or {}
    has_score = ("low", "high") in tables.intervals_in(table).values()  # to put the stars on
    if has_score and "p_holm" in table and not tables.has_values_as_headings(table):
        p_values = table["p_holm"]
        columns, score_column = _columns(_without_tests(table), headings)
    else:
        p_values = pd.Series(1.0, table.index)
        columns, score_column = _columns(table, headings)

    notes = []
    if (p_values < ALPHA).any():
        notes.append(STARS_NOTE)
    if table.attrs.get("sample"):
        notes.append(SAMPLE_NOTE)
    return JournalTable(
        headings=[column.heading for column in columns],
        rows=[list(row) for row in zip(*(column.cells for column in columns), strict=True)],
        right_aligned=[column.right_aligned for column in columns],
        score_column=score_column,
        is_best=_is_best(table) if score_column is not None else [False] * len(table),
        stars=[_stars(p_value) for p_value in p_values],
        notes=notes,
        caption=caption,
    )


def _without_tests(table: pd.DataFrame) -> pd.DataFrame:
    """Drop the p-values, and the wins and losses if they are empty."""
    empty = [name for name in table.filter(["wins", "losses"]) if table[name].isna().all()]
    return table.drop(columns=["p", "p_holm", *empty], errors="ignore")


def _columns(table: pd.DataFrame, headings: Mapping[str, str]) -> tuple[list[_Column], int | None]:
    """Return the columns as text, and the place of the score among them if there is one."""
    intervals = tables.intervals_in(table) if len(table) else {}
    names = tables.shown_columns(table)
    texts = tables.with_headings(table, headings).items()
    columns: list[_Column] = []
    score_column = None
    for name, (heading, cells), is_numeric in zip(names, texts, tables.numeric(table), strict=True):
        if name not in intervals:
            columns.append(_Column(heading, cells, right_aligned=is_numeric))
            continue
        if intervals[name] == ("low", "high"):
            score_column = len(columns)
        pieces = cells.str.partition(" ")  # as in "0.8", " " and "[0.7, 0.9]"
        columns.append(_Column(heading, pieces[0], right_aligned=is_numeric))
        columns.append(_Column(INTERVAL_HEADING, pieces[2], right_aligned=False))
    return columns, score_column


def _stars(p_value: float) -> str:
    return "".join("*" for level in STAR_LEVELS if p_value < level)


def _is_best(table: pd.DataFrame) -> list[bool]:
    """Tell which rows have the best score among those that they compete with, if there are any."""
    groups = _contests(table)
    if groups is None:
        return [False] * len(table)
    scores = table.iloc[:, tables.score_position(table)]
    if "better" in table:
        scores = scores.mask(table["better"] == "lower", -scores)
    elif table.attrs.get(LOWER_IS_BETTER):
        scores = -scores
    by_group = scores.groupby(groups)
    return list((scores == by_group.transform("max")) & (by_group.transform("count") > 1))


def _contests(table: pd.DataFrame) -> pd.Series | None:
    """Number the groups of rows that compete, or return None if no rows do.

    Methods compete on the same data and at the same size, which the other columns before the score
    name. The settings of an ablation compete with the one that they are tested against. Classes,
    sites or claims do not compete.
    """
    labels = [name for name in table.columns[: tables.score_position(table)] if name != "paper"]
    if "method" in table and "method" not in labels:  # a user has moved the score before it
        labels += [name for name in table.select_dtypes(exclude="number") if name not in labels]

    def numbered(names: list[str]) -> pd.Series:
        if not names:
            return pd.Series(0, table.index)
        return table.groupby(names, dropna=False).ngroup()

    for rival in ("method", "variant"):
        if rival in labels:
            before = labels[: labels.index(rival)]
            # A later column, such as a method's size, describes it unless methods repeat.
            repeats = table.duplicated([*before, rival]).any()
            return numbered([name for name in labels if name != rival] if repeats else before)
    if "p_holm" not in table:
        return None
    is_baseline = table["p_holm"].isna()
    for n_labels in range(len(labels)):
        groups = numbered(labels[:n_labels])
        if is_baseline.groupby(groups).sum().max() <= 1:
            return groups
    return None
