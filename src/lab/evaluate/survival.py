"""How robust a verdict is: whether it survives every reasonable interpretation of its paper.

A *choice* is a point on which a paper can be understood in several ways, and a *reading* gives
each choice a value. A *sweep* runs the notebook under each reading, as for a specification curve.
Its table has a column for each choice, and a row for each claim under each reading, with the value
that we measured in `ours`. docs/evidence.md explains the columns made here.
"""

from collections.abc import Mapping

import pandas as pd

CLAIMS_CSV_COLUMNS = ["survives", "otherwise", "depends_on"]  # a run's claims.csv has these too
COLUMNS = [*CLAIMS_CSV_COLUMNS, "matters_most", "moves", "lowest", "highest"]
MIN_MOVE = 1e-9  # a figure that moves no further than this has moved only by rounding noise
# The verdicts that say something about a claim, unlike "untested" and "sample data".
_JUDGED = ("holds", "reversed", "not supported", "reached", "not reached", "inconclusive")
_OPPOSITE = {
    "holds": "reversed",
    "reversed": "holds",
    "reached": "not reached",
    "not reached": "reached",
}
_MIXED = "mixed ({} here)"  # a verdict whose opposite is as common among the readings
_OWN_VERDICT = {_MIXED.format(verdict): verdict for verdict in _OPPOSITE}


def own_verdict(verdict: str) -> str:
    """Return what one reading found, without regard to the others.

    >>> own_verdict("mixed (holds here)"), own_verdict("holds")
    ('holds', 'holds')
    """
    return _OWN_VERDICT.get(verdict, verdict)


def survival(table: pd.DataFrame, reading: Mapping[str, object]) -> pd.DataFrame:
    """Return each claim under `reading`, and how many of all the readings give it that verdict.

    If the opposite verdict is at least as common, the claim's verdict is marked as mixed.
    """
    claims = table[is_reading(table, reading)].dropna(subset="claim")
    n_failed = int((table["verdict"] == "failed").sum())
    summaries = [
        _summarise_claim(table[table["claim"] == claim], list(reading), verdict, n_failed)
        for claim, verdict in zip(claims["claim"], claims["verdict"], strict=True)
    ]
    judged = claims[["claim", "ours", "low", "high"]].reset_index(drop=True)
    return judged.join(pd.DataFrame(summaries, columns=["verdict", *COLUMNS]))


def is_reading(rows: pd.DataFrame, reading: Mapping[str, object]) -> pd.Series:
    """Mark the rows of a sweep's table that are of this reading. Values are compared as texts."""
    matches = rows[list(reading)].astype(str) == [str(value) for value in reading.values()]
    return matches.all(axis=1)


def readings_and_effects(
    rows: pd.DataFrame, choices: list[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return one claim's distinct readings, and the effect of each choice that bears on it.

    A choice that never changes the claim would only multiply its count, so readings that differ
    only in such choices count once. The effects have a row for each of the other choices, with
    `moves` and `turns` from `_effect_of`, and the one that moves the figure most comes first.
    """
    rows = rows.dropna(subset="ours")
    effects = pd.DataFrame(
        [_effect_of(choice, rows, choices) for choice in choices],
        index=choices,
        columns=["moves", "turns"],
    )
    effects = effects[(effects["moves"] > MIN_MOVE) | (effects["turns"] > 0)]
    distinct = rows.drop_duplicates(list(effects.index)) if len(effects) else rows[:1]
    return distinct, effects.sort_values("moves", ascending=False, kind="stable")


def _effect_of(choice: str, rows: pd.DataFrame, choices: list[str]) -> tuple[float, float]:
    """Return how far a choice moves a claim's figure, and how often it turns the verdict.

    Both are means over the sets of readings that differ in this choice alone.
    """
    other_choices = [rows[other] for other in choices if other != choice]
    if not other_choices:
        other_choices = [0 * rows["ours"]]  # a constant, so that all the readings are one set
    sets = rows.groupby(other_choices).agg(
        size=("ours", "size"),
        low=("ours", "min"),
        high=("ours", "max"),
        verdicts=("verdict", "nunique"),
    )
    sets = sets[sets["size"] > 1]
    n_sets = max(1, len(sets))
    total_move = (sets["high"] - sets["low"]).sum()
    n_turned = (sets["verdicts"] > 1).sum()
    return total_move / n_sets, n_turned / n_sets


def _summarise_claim(
    rows: pd.DataFrame, choices: list[str], verdict: str, n_failed: int
) -> dict[str, str | float]:
    """Return one claim's verdict, and the `COLUMNS` that apply, given its rows under all readings.

    A reading whose run failed counts against the verdict.
    """
    distinct, effects = readings_and_effects(rows, choices)
    summary: dict[str, str | float] = {"verdict": verdict}
    summary |= {"lowest": distinct["ours"].min(), "highest": distinct["ours"].max()}
    if len(effects):
        summary["matters_most"] = effects.index[0]
        summary["moves"] = effects["moves"].iloc[0]
    if verdict not in _JUDGED:
        return summary

    other_counts = distinct["verdict"][distinct["verdict"] != verdict].value_counts()
    n_same = len(distinct) - other_counts.sum()
    if other_counts.get(_OPPOSITE.get(verdict), 0) >= n_same:
        summary["verdict"] = _MIXED.format(verdict)
    if n_failed:
        other_counts["failed"] = n_failed
    summary["survives"] = f"{n_same} of {n_same + other_counts.sum()}"
    summary["otherwise"] = ", ".join(f"{other} in {count}" for other, count in other_counts.items())
    summary["depends_on"] = ", ".join(_deciding_choices(effects))
    return summary


def _deciding_choices(effects: pd.DataFrame) -> pd.Index:
    """Return the choices that turn the verdict at least half as often as the one that does most.

    The rest are left out because a verdict on the edge turns with anything.
    """
    turns = effects["turns"].sort_values(ascending=False, kind="stable")
    return turns.index[(turns > 0) & (2 * turns >= turns.max())]
