"""Tables of the items that a method gets wrong, and of those where it differs from a baseline."""

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import Items
from lab.evaluate.items.scores import item_scores
from lab.evaluate.metrics import TIE_TOLERANCE, Metric
from lab.evaluate.scorers import Scorer

WIN = 1
LOSS = -1
CHOSEN = "is chosen to be scored"


def errors(items: Items, metric: Metric | Scorer, predictions: pd.DataFrame) -> pd.DataFrame:
    """List the errors among one method's predictions, the worst first."""
    scored = item_scores(metric, predictions)
    kinds = items.error_kinds(predictions, scored.is_imperfect)
    if not any(kinds):
        _require_scores(scored.scores)
    worst_first = np.argsort(-scored.shortfalls, kind="stable")
    rows = worst_first[kinds[worst_first] != ""]
    table = described(items, predictions.iloc[rows])
    return table.assign(error=kinds[rows], score=scored.scores[rows])


def _require_scores(scores: np.ndarray) -> None:
    if len(scores) and np.isnan(scores).all():
        raise LabError(
            "This metric ignores the answers' names or scale, as adjusted Rand and AUC do, so it "
            "cannot tell whether one item is right."
        )


def described(items: Items, predictions: pd.DataFrame) -> pd.DataFrame:
    """Return each item's `id`, `input`, `gold` and `answer`, and whatever else tells it apart."""
    table = predictions.filter([*items.context, "seed"]).reset_index(drop=True)
    table.insert(0, "id", predictions.get("id", predictions["unit"]).to_numpy())
    return table.assign(
        input=_as_column(items.inputs(predictions)),
        gold=_as_column(items.golds(predictions)),
        answer=_as_column(answers_of(predictions)),
    )


def answers_of(predictions: pd.DataFrame) -> list[object]:
    """Return each item's answer, if the task records those."""
    if "predicted" in predictions:
        return predictions["predicted"].tolist()
    return [None] * len(predictions)


def _as_column(values: list[object]) -> pd.Series:
    return pd.Series(values, dtype=object).infer_objects()


def counterparts(items: Items, predictions: pd.DataFrame, base: pd.DataFrame) -> np.ndarray:
    """Return, for each of a method's rows, the position of the same item among the baseline's."""
    naming = ["unit", "seed", "fold", DATA_ROW, "id", *items.context]
    columns = [name for name in dict.fromkeys(naming) if name in predictions and name in base]

    def keys(rows: pd.DataFrame) -> pd.MultiIndex:
        names = rows[columns].reset_index(drop=True)
        # Items that nothing tells apart are paired in their order.
        names["occurrence"] = names.groupby(columns, sort=False, dropna=False).cumcount()
        return pd.MultiIndex.from_frame(names)

    return keys(base).get_indexer(keys(predictions))


def changes(
    items: Items,
    metric: Metric | Scorer,
    predictions: pd.DataFrame,
    base: pd.DataFrame,
    direction: int,
    every_item: bool,
) -> pd.DataFrame:
    """List where a method wins or loses, as `direction` says, the largest change first.

    `predictions` are the method's, and `base` the baseline's. In each, the column `CHOSEN` marks
    the rows to score. The result has a row for each unit, or else for `every_item`.
    """
    sign = direction if metric.higher_is_better else -direction
    in_base = counterparts(items, predictions, base)
    pairs = pd.DataFrame(
        {
            "unit": predictions["unit"].to_numpy(),
            "score": item_scores(metric, predictions).scores,
            "baseline_score": item_scores(metric, base).scores[in_base],
            "is_answered_otherwise": np.not_equal(
                list(map(repr, answers_of(predictions))),
                list(map(repr, answers_of(base.iloc[in_base]))),
            ),
        }
    )[predictions[CHOSEN].to_numpy()]
    _require_scores(pairs["score"].to_numpy())
    pairs["change"] = sign * (pairs["score"] - pairs["baseline_score"])
    has_larger_units = pairs["unit"].duplicated().any()

    if not every_item:
        chosen = predictions[predictions[CHOSEN]]
        unit_scores = _unit_scores(metric, chosen, base[base[CHOSEN]], pairs)
        pairs = _one_for_each_unit(pairs, unit_scores, direction)
        pairs["change"] = sign * (pairs["score"] - pairs["baseline_score"])
    pairs = pairs[pairs["change"] > TIE_TOLERANCE]
    pairs = pairs.sort_values("change", ascending=False, kind="stable")

    table = described(items, predictions.iloc[pairs.index])
    table["baseline_answer"] = _as_column(answers_of(base.iloc[in_base[pairs.index]]))
    shown = ["score", "baseline_score"]
    if has_larger_units:
        shown += ["unit", "items_better", "items_worse"]
    return table.join(pairs.filter(shown).reset_index(drop=True))


def _unit_scores(
    metric: Metric | Scorer, predictions: pd.DataFrame, base: pd.DataFrame, pairs: pd.DataFrame
) -> pd.DataFrame:
    """Return the `score` and `baseline_score` of each unit that both have, indexed by the unit."""
    shared = predictions[predictions["unit"].isin(base["unit"])]
    if isinstance(metric, Scorer) or shared.empty:
        means = pairs.groupby("unit")[["score", "baseline_score"]].mean()
        return means[means.index.isin(shared["unit"])]
    return metric.unit_scores(shared, base[base["unit"].isin(shared["unit"])])


def _one_for_each_unit(
    pairs: pd.DataFrame, unit_scores: pd.DataFrame, direction: int
) -> pd.DataFrame:
    """Keep each unit's most changed item, with the unit's own scores, and counts of its items."""
    gains = direction * pairs["change"]
    units = pairs["unit"]
    pairs = pairs.assign(
        items_better=(gains > TIE_TOLERANCE).groupby(units).transform("sum"),
        items_worse=(gains < -TIE_TOLERANCE).groupby(units).transform("sum"),
    )
    most_changed_first = pairs.sort_values(
        ["change", "is_answered_otherwise"], ascending=False, kind="stable"
    )
    examples = most_changed_first.drop_duplicates("unit").sort_index()
    examples = examples.drop(columns=list(unit_scores))
    return examples.join(unit_scores, on="unit", how="inner")
