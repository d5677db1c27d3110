"""A paper's claims, and the verdicts that a run's tables give them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from lab.errors import LabError, require_choice
from lab.evaluate.statistics import ALPHA

COLUMNS = ["claim", "paper", "ours", "low", "high", "verdict"]
UNTESTED = (np.nan, np.nan, np.nan, "untested")


@dataclass(frozen=True)
class Claim:
    """One `[[claims]]` entry of a notebook's `.toml`.

    `table` and `row` pick one row. A claim of "level" holds its `column` against `paper`, or our
    own `bar` if the paper gives no figure: as good as that by the table's metric, or `at_most`.
    A claim of "direction"
    says that the row beats its table's baseline or, with `baseline_wins`, the reverse. An
    "untested" claim gives its reason in `note`. `settings` fixes the claim's parameters.
    `source` is the paper's section or table, or "ours". `higher_is_better` is for a table that
    does not come from a comparison, and so cannot say it.

    On a user's data, the claim is judged only if that has all that it `needs`, and the entries of
    `own` replace those that name our data sets.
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

    def __post_init__(self) -> None:
        require_choice("kind of claim", self.kind, ("level", "direction", "untested"))

    def rows(self, tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
        if self.table not in tables:
            raise LabError(
                f"The claim {self.text!r} needs the table {self.table!r}, which no cell has kept "
                "since lab.start. Run all the cells below that."
            )
        rows = tables[self.table]
        for column, value in self.row.items():
            rows = rows[rows[column] == value]
        return rows

    def judge(self, tables: Mapping[str, pd.DataFrame]) -> tuple[float, float, float, str]:
        """Our figure, its interval and the verdict."""
        if self.kind == "untested":
            return UNTESTED
        rows = self.rows(tables)
        if len(rows) != 1:
            raise LabError(
                f"The claim {self.text!r} needs one row of {self.table} with {self.row}, "
                f"and there are {len(rows)}."
            )
        try:
            judge = self._level if self.kind == "level" else self._direction
            row, way = rows.iloc[0], self.higher_is_better
            return judge(row, str(row.get("better")) != "lower" if way is None else way)
        except KeyError as error:
            raise LabError(f"The claim {self.text!r} needs {error} in {self.table}.") from None

    def _level(self, row: pd.Series, higher_is_better: bool) -> tuple[float, float, float, str]:
        low, high = row["low"], row["high"]
        bar = self.paper if self.bar is None else self.bar
        at_most = not higher_is_better if self.at_most is None else self.at_most
        # No interval lies beyond "all" or "none", so there a flawless result is enough.
        flawless = row[self.column] == bar == (low if at_most else high) == (0 if at_most else 1)
        if flawless or (high <= bar if at_most else low >= bar):
            verdict = "reached"
        elif low > bar if at_most else high < bar:
            verdict = "not reached"
        else:
            verdict = "inconclusive"
        return row[self.column], low, high, verdict

    def _direction(self, row: pd.Series, higher_is_better: bool) -> tuple[float, float, float, str]:
        sign = -1 if self.baseline_wins else 1
        ours = sign * row["difference"] + 0.0  # not -0.0
        low, high = sorted(sign * row[end] + 0.0 for end in ("difference_low", "difference_high"))
        if np.isnan(low):  # one site or group, which no test can judge
            return ours, low, high, "inconclusive"
        if not (row["p_holm"] < ALPHA and (low > 0 or high < 0)):
            return ours, low, high, "not supported"
        return ours, low, high, "holds" if (ours > 0) == higher_is_better else "reversed"


def verdicts(claims: list[Claim], tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    rows = [(claim.text, claim.paper, *claim.judge(tables), claim.source) for claim in claims]
    return pd.DataFrame(rows, columns=[*COLUMNS, "source"])
