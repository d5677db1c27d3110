"""A run's claims, each with its verdict and figures, and the rows of the table that judge it."""

from math import isclose
from typing import Any, NamedTuple

import pandas as pd

from lab.data.runs import TOLERANCE, Run, without_sample_mark
from lab.display import tables
from lab.errors import LabError
from lab.evaluate.survival import CLAIMS_CSV_COLUMNS

ROLES = ("main", "survey", "ours")  # of the claims that are no checks, in the order of a report
_TEST_COLUMNS = ["difference", "difference_low", "difference_high", "p", "p_holm", "wins", "losses"]

ClaimRow = dict[str, Any]  # `claim_rows` lists its keys


def claim_rows(run: Run, group: str | None = None) -> list[ClaimRow]:
    """Return the run's claims, ready to be shown.

    Each has the columns of the run's table of claims, with its figures as text, and what the
    `.toml` declares of it, such as its `table` and `note`. It also has its `interval` as text, the
    `line` that its figure must pass, and its `numbers` before they became text. `check` is empty
    unless it checks the claim above it.

    With a `group`, which is one of `ROLES`, only the claims of that role and their checks are
    kept. A check that a user's data cannot make is then left out, and so is a claim that only our
    own data sets can test.
    """
    measured_claims = run.table("claims").to_dict("records")
    rows = [
        _claim_row(measured, declared) | {"position": position}
        for position, (measured, declared) in enumerate(
            zip(measured_claims, run.claims, strict=True)
        )
    ]
    if group is None:
        return rows

    kept = []
    role: object = None  # of the latest claim that is no check
    for row in rows:
        if not row["check"]:
            role = row["role"]
        is_beside_the_point = row.get("lacking") and (row["check"] or row.get("only_shipped"))
        if role == group and not is_beside_the_point:
            kept.append(row)
    return kept


def _claim_row(measured: dict[str, Any], declared: dict[str, Any]) -> ClaimRow:
    # A claim of direction is about a difference, which must pass zero.
    is_difference = declared["kind"] == "direction"
    line = 0 if is_difference else declared.get("bar", measured["paper"])

    figures = pd.Series({key: measured[key] for key in ("paper", "ours", "low", "high")})
    texts = tables.figures_text(figures, scale=figures[["ours"]], signed=is_difference).to_dict()
    texts |= {key: tables.cell_text(measured.get(key)) for key in ("source", *CLAIMS_CSV_COLUMNS)}
    if texts["low"]:
        interval = f"[{texts['low']}, {texts['high']}]"
    elif texts["ours"]:
        interval = "(too few units for an interval)"
    else:
        interval = ""
    # A run of format 1 or 2 records no roles.
    unsaid = {"check": "", "role": "ours" if texts["source"] == "ours" else "main"}
    shown = {"interval": interval, "line": line, "numbers": figures.to_dict()}
    return unsaid | measured | declared | texts | shown


def read_table(run: Run, name: str) -> pd.DataFrame:
    """Read a run's table, without the column that marks sample data: its caption says so."""
    table = run.table(name)
    return without_sample_mark(table) if run.data == "sample" else table


class Evidence(NamedTuple):
    """The rows that judge a claim. The first has the claim's figure, with the claim's own sign.

    For a comparison, `scores` are those of the method that is said to win, and of its rival.
    """

    rows: pd.DataFrame
    scores: tuple[float, float] | None = None


def evidence_for(run: Run, claim: ClaimRow) -> Evidence | None:
    """Return the rows that judge a claim, or None if the run does not have them."""
    if "row" not in claim or not claim["ours"]:  # a run of format 1 or 2 does not name the row
        return None
    try:
        table = read_table(run, claim["table"])
    except (LabError, OSError):
        return None
    row = _matching(table, claim["row"])
    if len(row) != 1:
        return None
    if claim["kind"] == "level":  # it is judged by its interval, and not by any test
        return Evidence(row.drop(columns=_TEST_COLUMNS, errors="ignore"))

    group = {column: value for column, value in claim["row"].items() if column != "method"}
    siblings = _matching(table, group) if "method" in claim["row"] else table
    if "low" not in table or "difference" not in table:
        return None
    baseline = siblings[siblings["difference"].isna() & siblings["low"].notna()]
    if len(baseline) != 1:
        return None
    rows = _baseline_first(row, baseline) if claim["baseline_wins"] else pd.concat([row, baseline])

    winner, rival = rows.iloc[:, tables.score_position(rows)]
    # The two scores may be over other items than their paired difference is.
    scores_agree = isclose(winner - rival, claim["numbers"]["ours"], abs_tol=TOLERANCE)
    return Evidence(rows, (winner, rival) if scores_agree else None)


def _matching(table: pd.DataFrame, values: dict[str, Any]) -> pd.DataFrame:
    for column, value in values.items():
        if column not in table:
            return table[:0]
        table = table[(table[column] == value) | (table[column].astype(str) == str(value))]
    return table


def _baseline_first(row: pd.DataFrame, baseline: pd.DataFrame) -> pd.DataFrame:
    """Return the two rows with their test turned round, so that it is the baseline that gains."""
    test = row.filter(_TEST_COLUMNS).iloc[0]
    turned = test.to_dict() | {
        "difference": -test["difference"],
        "difference_low": -test["difference_high"],
        "difference_high": -test["difference_low"],
    }
    if "wins" in test and "losses" in test:
        turned |= {"wins": test["losses"], "losses": test["wins"]}
    untested = dict.fromkeys(turned, float("nan"))
    return pd.concat([baseline.assign(**turned), row.assign(**untested)])
