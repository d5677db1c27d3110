"""A paper's claims, and the verdicts that a run's tables give them.

A claim of *level* says that a figure reaches some value ("84%"). A claim of *direction* says that
one method beats another ("words beat characters"). docs/evidence.md gives the rules.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.statistics import ALPHA

COLUMNS = ["claim", "paper", "ours", "low", "high", "verdict"]


class Judgement(NamedTuple):
    """Our figure for a claim, its 95% interval, and the verdict."""

    ours: float
    low: float
    high: float
    verdict: str


@dataclass(frozen=True)
class Claim:
    """One `[[claims]]` entry of a notebook's `.toml`.

    Attributes
    ----------
    text
        The claim in words.
    kind
        "level", "direction" or "untested".
    table, row
        The name of the table that judges it, and the values, by column, that pick one row there.
    column
        For a level, the column that has our figure.
    measure
        What the figure measures, in a few words.
    paper
        The paper's figure, which a level must reach.
    bar
        Our own figure to reach, where the paper gives none.
    at_most
        Whether a level is reached from above. By default it is if lower is better.
    baseline_wins
        For a direction, whether the table's baseline is said to beat the row, and not the reverse.
    settings
        The parameters that are fixed for the claim.
    note
        For an untested claim, the reason.
    needs
        What a user's data must have for the claim to be judged on it, such as a column of gold.
    own
        Other values of these fields, for a run on a user's own data. With `row = {set = "news"}`,
        `own = {row = {set = "yours"}}` picks the row that such a run has in its place.
    source
        The paper's section or table, or "ours".
    higher_is_better
        For a table that does not come from a comparison, and so cannot say it.
    survey
        Whether the paper only reports it of other people's work.
    check
        If this only checks the claim before it, as on another data set, the words that say how.
    """

    text: str
    kind: str
    table: str = ""
    row: dict[str, Any] = field(default_factory=dict)
    column: str = ""
    paper: float = np.nan
    bar: float | None = None
    at_most: bool | None = None
    baseline_wins: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    note: str = ""
    needs: list[str] = field(default_factory=list)
    own: dict[str, Any] = field(default_factory=dict)
    source: str = ""
    higher_is_better: bool | None = None
    survey: bool = False
    check: str = ""
    measure: str = ""

    def __post_init__(self) -> None:
        require_choice("kind of claim", self.kind, ("level", "direction", "untested"))

    @property
    def role(self) -> str:
        """One of "main", "check", "survey" and "ours". Only main claims are counted."""
        if self.check:
            return "check"
        if self.source.lower() == "ours":
            return "ours"
        return "survey" if self.survey else "main"

    def rows(self, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        """Return the rows of the claim's table that match `row`. To be judged, it needs one."""
        if self.table not in tables:
            raise LabError(
                f"The claim {self.text!r} needs the table {self.table!r}, which no cell has kept "
                "since lab.start. Run all the cells below that."
            )
        rows = tables[self.table]
        for column, value in self.row.items():
            rows = rows[rows[column] == value]
        return rows

    def judge(self, tables: Mapping[str, pd.DataFrame]) -> Judgement:
        """Judge the claim by a run's tables, which are given by name."""
        if self.kind == "untested":
            return Judgement(np.nan, np.nan, np.nan, "untested")
        rows = self.rows(tables)
        if len(rows) != 1:
            raise LabError(
                f"The claim {self.text!r} needs one row of {self.table} with {self.row}, "
                f"and there are {len(rows)}."
            )
        row = rows.iloc[0]
        higher_is_better = self.higher_is_better
        if higher_is_better is None:
            higher_is_better = str(row.get("better")) != "lower"
        try:
            if self.kind == "level":
                return self._judge_level(row, higher_is_better)
            return self._judge_direction(row, higher_is_better)
        except KeyError as error:
            raise LabError(f"The claim {self.text!r} needs {error} in {self.table}.") from None

    def _judge_level(self, row: pd.Series, higher_is_better: bool) -> Judgement:
        """Judge by which side of the target the whole interval lies on."""
        low, high = row["low"], row["high"]
        ours = row[self.column]
        target = self.paper if self.bar is None else self.bar
        at_most = self.at_most
        if at_most is None:
            at_most = not higher_is_better

        # No interval lies beyond "none" or "all", so there a flawless result is enough.
        if at_most:
            is_flawless = ours == target == low == 0
            is_reached = high <= target
            is_missed = low > target
        else:
            is_flawless = ours == target == high == 1
            is_reached = low >= target
            is_missed = high < target

        if is_flawless or is_reached:
            return Judgement(ours, low, high, "reached")
        if is_missed:
            return Judgement(ours, low, high, "not reached")
        return Judgement(ours, low, high, "inconclusive")

    def _judge_direction(self, row: pd.Series, higher_is_better: bool) -> Judgement:
        """Judge by the paired difference: the claimed winner's score less the other's."""
        sign = -1 if self.baseline_wins else 1

        def signed(column: str) -> float:
            return sign * row[column] + 0.0  # adding zero turns -0.0 into 0.0

        ours = signed("difference")
        low, high = sorted([signed("difference_low"), signed("difference_high")])
        if np.isnan(low):  # one site or group, which no test can judge
            return Judgement(ours, low, high, "inconclusive")
        is_significant = row["p_holm"] < ALPHA and (low > 0 or high < 0)
        if not is_significant:
            return Judgement(ours, low, high, "not supported")
        is_as_claimed = (ours > 0) == higher_is_better
        return Judgement(ours, low, high, "holds" if is_as_claimed else "reversed")


def verdicts(claims: list[Claim], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """Judge each claim by a run's tables. The result has the `COLUMNS`, `source` and `role`."""
    rows = [
        (claim.text, claim.paper, *claim.judge(tables), claim.source, claim.role)
        for claim in claims
    ]
    return pd.DataFrame(rows, columns=[*COLUMNS, "source", "role"])
