"""How a verdict fares under every reading of its paper (a specification curve, in figures).

A sweep's table has a column for each choice, and a row for each claim under each reading.
"""

from collections.abc import Mapping
from typing import Any

import pandas as pd

COLUMNS = ["survives", "otherwise", "depends_on", "matters_most", "moves", "lowest", "highest"]
KEPT = COLUMNS[:3]  # in a run's claims.csv
_JUDGED = ("holds", "reversed", "not supported", "reached", "not reached", "inconclusive")


def _alone(rows: pd.DataFrame, choices: list[str], choice: str) -> tuple[float, float]:
    """Where only this choice differs: how far the figure moves, and how often the verdict turns."""
    others = [rows[other] for other in choices if other != choice] or [0 * rows["ours"]]
    spans = rows.groupby(others).agg(
        size=("ours", "size"),
        low=("ours", "min"),
        high=("ours", "max"),
        verdicts=("verdict", "nunique"),
    )
    spans = spans[spans["size"] > 1]
    moved, turned = (spans["high"] - spans["low"]).sum(), (spans["verdicts"] > 1).sum()
    return moved / max(1, len(spans)), turned / max(1, len(spans))


def bearing_on(rows: pd.DataFrame, choices: list[str]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One claim's distinct readings, and the `moves` and `turns` of each choice that bears on it.

    A choice that never changes the claim would only multiply its count.
    """
    rows = rows.dropna(subset="ours")
    effects = pd.DataFrame([_alone(rows, choices, c) for c in choices], choices, ["moves", "turns"])
    effects = effects[(effects["moves"] > 1e-9) | (effects["turns"] > 0)]
    distinct = rows.drop_duplicates(list(effects.index)) if len(effects) else rows[:1]
    return distinct, effects.sort_values("moves", ascending=False, kind="stable")


def is_reading(rows: pd.DataFrame, reading: Mapping[str, Any]) -> pd.Series:
    same = rows[list(reading)].astype(str) == [str(value) for value in reading.values()]
    return same.all(axis=1)


def _fate(rows: pd.DataFrame, choices: list[str], verdict: str, failed: int) -> dict[str, Any]:
    distinct, effects = bearing_on(rows, choices)
    fate = {"lowest": distinct["ours"].min(), "highest": distinct["ours"].max()}
    if len(effects):
        fate |= {"matters_most": effects.index[0], "moves": effects["moves"].iloc[0]}
    if verdict not in _JUDGED:
        return fate
    others = distinct["verdict"][distinct["verdict"] != verdict].value_counts()
    same = len(distinct) - others.sum()
    if failed:
        others["failed"] = failed
    turns = effects["turns"].sort_values(ascending=False, kind="stable")
    return fate | {
        "survives": f"{same} of {same + others.sum()}",
        "otherwise": ", ".join(f"{other} in {count}" for other, count in others.items()),
        # A verdict on the edge turns with anything, so only the choices that turn it often.
        "depends_on": ", ".join(turns.index[(turns > 0) & (2 * turns >= turns.max())]),
    }


def survival(table: pd.DataFrame, reading: Mapping[str, Any]) -> pd.DataFrame:
    """Each claim under `reading`, and how many of all the readings give it the same verdict."""
    own = table[is_reading(table, reading)].dropna(subset="claim")
    failed = int((table["verdict"] == "failed").sum())
    fates = [
        _fate(table[table["claim"] == claim], list(reading), verdict, failed)
        for claim, verdict in zip(own["claim"], own["verdict"], strict=True)
    ]
    judged = own[["claim", "ours", "low", "high", "verdict"]].reset_index(drop=True)
    return judged.join(pd.DataFrame(fates, columns=COLUMNS))
