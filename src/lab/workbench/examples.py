"""Choosing a few of a method's errors, for a report to show."""

import pandas as pd
from pandas.api.types import is_number

from lab.evaluate.items.base import as_text
from lab.workbench.results import Result

N_EXAMPLES = 6
LONGEST_CELL = 60  # characters


def error_examples(result: Result, method: str, metric: str) -> list[dict[str, str]]:
    """Return a seeded draw of errors as short texts, with each kind of error in turn."""
    errors = result.errors(method, metric=metric).sample(frac=1, random_state=0)
    if errors.empty:
        return []
    turns = errors.groupby("error").cumcount()
    chosen = errors.loc[turns.sort_values(kind="stable").index[:N_EXAMPLES]]
    if _has_cluster_numbers(chosen):
        chosen = chosen.drop(columns="answer")  # a cluster's number tells a reader nothing
    texts = chosen.filter(["input", "field", "gold", "answer", "error"]).astype(object).map(_short)
    if "id" in chosen:
        texts["input"] = texts["input"].mask(texts["input"] == "", chosen["id"].map(_short))
    return _without_empty_columns(texts).to_dict("records")


def _has_cluster_numbers(errors: pd.DataFrame) -> bool:
    """Whether the answers are numbers, though the right ones are not."""
    if "answer" not in errors or "gold" not in errors:
        return False
    return errors["answer"].map(is_number).all() and not errors["gold"].map(is_number).any()


def _short(cell: object) -> str:
    if isinstance(cell, dict):  # a row of a user's table
        cell = "; ".join(f"{name}: {as_text(value)}" for name, value in cell.items())
    text = " ".join(as_text(cell).split())
    return text if len(text) <= LONGEST_CELL else text[:LONGEST_CELL] + "…"


def _without_empty_columns(table: pd.DataFrame) -> pd.DataFrame:
    return table.loc[:, (table != "").any()]
