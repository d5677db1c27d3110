"""Choosing the items that the view of items shows, and writing each as plain data for its script.

A *card* is one row of a task's data, such as a page, with every method's answers for it. A *tag*
is a reason to look at a card under one method: a kind of error, or a change from the baseline.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from lab.evaluate.comparison import Comparison
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN
from lab.evaluate.items.base import Card, Evidence, Items, Row, as_text, text_lines
from lab.evaluate.items.changes import answers_of, counterparts
from lab.evaluate.items.scores import item_scores
from lab.evaluate.metrics import TIE_TOLERANCE
from lab.evaluate.trials import Trial
from lab.language import say

# The tags that are no kind of error. items.js knows them by these names.
ANY_ERROR = "any error"
BETTER = "better than the baseline"
WORSE = "worse than the baseline"
NO_GOLD = "no gold yet"
LONGEST_VALUE = 120  # characters of an answer or a gold in a card's table
LONGEST_ANSWER = 5000  # characters of an answer that can be unfolded below that
_NOT_INPUTS = ["method", "unit", "seed", "id", "gold", "predicted", DATA_ROW, MISSING_COLUMN]

Json = dict[str, Any]


def judged_rows(result: Comparison, metric: str, chosen: pd.Series) -> pd.DataFrame:
    """Return, for the `chosen` predictions, each one's `card`, `error`, `score` and `change`.

    The result has the predictions' index. Of several seeds, it has only the first.
    """
    items = result.source
    scorer = result.metrics[metric]
    predictions = result.predictions
    if "seed" in predictions:
        predictions = predictions[predictions["seed"] == predictions["seed"].iloc[0]]
    by_method = dict(iter(predictions.groupby("method", sort=False)))
    base = by_method[result.baseline or next(iter(by_method))]
    base_shortfalls = item_scores(scorer, base).shortfalls

    judged = []
    for method, rows in by_method.items():
        if not chosen[rows.index].any():
            continue
        scored = item_scores(scorer, rows)
        in_base = counterparts(items, rows, base)
        columns = {
            "method": method,
            "card": in_base if items.data.empty else rows[DATA_ROW],
            "error": items.error_kinds(rows, scored.is_imperfect),
            "score": scored.scores,
            "shortfall": scored.shortfalls,
            "change": base_shortfalls[in_base] - scored.shortfalls,
        }
        judged.append(pd.DataFrame(columns, rows.index)[chosen[rows.index]])
    return pd.concat(judged)


def tagged_cards(judged: pd.DataFrame) -> dict[tuple[str, str], list[int]]:
    """Return the cards that have each tag under each method, the most striking first."""
    tagged = {}
    for method, in_order in judged.groupby("method", sort=False):
        rows = in_order.sample(frac=1, random_state=0)  # or ties would all go to the first class
        errors = rows[rows["error"] != ""].sort_values("shortfall", ascending=False, kind="stable")
        by_change = rows.iloc[np.argsort(-rows["change"].abs(), kind="stable")]
        tagged[method, WORSE] = by_change["card"][by_change["change"] < -TIE_TOLERANCE]
        tagged[method, BETTER] = by_change["card"][by_change["change"] > TIE_TOLERANCE]
        tagged[method, ANY_ERROR] = errors["card"]
        for kind, of_kind in errors.groupby("error"):
            tagged[method, kind] = of_kind["card"]
    return {key: cards.unique().tolist() for key, cards in tagged.items() if len(cards)}


def choose(groups: Sequence[Sequence[int]], rest: Sequence[int], limit: int | None) -> list[int]:
    """Take cards from each group in turn, and then from the rest, up to the limit.

    >>> choose([[1, 2, 3], [3, 4]], rest=[0, 1], limit=4)
    [1, 3, 2, 4]
    """
    in_turns = (card for turn in zip_longest(*groups) for card in turn if card is not None)
    return list(dict.fromkeys(chain(in_turns, rest)))[:limit]


def cards_as_json(
    result: Comparison, judged: pd.DataFrame, numbers: Sequence[int], trials: Mapping[str, Trial]
) -> list[Json]:
    """Write the cards with these numbers. `trials` are the methods that may be fitted again."""
    items = result.source
    shown = judged[judged["card"].isin(numbers)]
    predictions = items.joined(result.predictions.loc[shown.index], [items.class_column])
    rows: dict[int, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
    lines: dict[int, dict[str, list[Json]]] = defaultdict(lambda: defaultdict(list))
    for row, judgement, answer, gold in zip(
        predictions.to_dict("records"),
        shown.itertuples(),
        answers_of(predictions),
        items.golds(predictions),
        strict=True,
    ):
        rows[judgement.card][judgement.method].append(row)
        lines[judgement.card][judgement.method].append(
            _answer_as_json(items, row, judgement, answer, gold)
        )

    cards = [_card(items, number, rows[number]) for number in numbers]
    evidence = _evidence(result, cards, trials)
    return [
        card_as_json(items, card, _id_of(card))
        | {
            "answers": {
                method: {"rows": lines[card.data_row][method]}
                | evidence.get((card.data_row, method), Evidence())._asdict()
                for method in card.answers
            }
        }
        for card in cards
    ]


def card_as_json(items: Items, card: Card, item_id: object = None) -> Json:
    """Write a card without any answers."""
    has_data = not items.data.empty
    return {
        "row": card.data_row,
        "id": as_text(items.ids()[card.data_row] if has_data else item_id),
        "heading": card.heading,
        "lines": card.lines,
        "goldLines": items.gold_lines(card) if has_data else None,
        "answers": {},
    }


def _card(items: Items, number: int, answers: dict[str, list[Row]]) -> Card:
    if items.data.empty:  # then all that is known of the item is in its predictions
        row = next(iter(answers.values()))[0]
        known = (
            f"{name}: {as_text(cell)}" for name, cell in row.items() if name not in _NOT_INPUTS
        )
        card = Card(number, "", text_lines(*known))
    else:
        card = items.card(number)
    card.answers = dict(answers)
    return card


def _id_of(card: Card) -> object:
    for rows in card.answers.values():
        return rows[0].get("id", rows[0]["unit"])
    return None


def _evidence(
    result: Comparison, cards: Sequence[Card], trials: Mapping[str, Trial]
) -> dict[tuple[int, str], Evidence]:
    """Return the evidence by card and method."""
    if result.source.data.empty:
        return {}
    found = {}
    for method in dict.fromkeys(method for card in cards for method in card.answers):
        answered = [card for card in cards if method in card.answers]
        predictions = result.of(method)
        if "seed" in predictions:
            predictions = predictions[predictions["seed"] == predictions["seed"].iloc[0]]
        evidence = result.source.evidence(answered, method, predictions, trials.get(method))
        for card, of_card in zip(answered, evidence, strict=True):
            found[card.data_row, method] = of_card
    return found


def _answer_as_json(items: Items, row: Row, judgement: Any, answer: object, gold: object) -> Json:
    tags = [judgement.error, ANY_ERROR] if judgement.error else []
    if abs(judgement.change) > TIE_TOLERANCE:
        tags.append(BETTER if judgement.change > 0 else WORSE)
    answer_text = as_text(answer)
    is_long = len(answer_text) > LONGEST_VALUE
    names = [as_text(row[column]) for column in items.context if column != "site" and column in row]
    return {
        "name": " ".join(names),
        "group": as_text(row.get(items.class_column))[:LONGEST_VALUE],
        "answer": _shortened(answer_text, LONGEST_VALUE),
        "whole": _shortened(answer_text, LONGEST_ANSWER) if is_long else "",
        "gold": _shortened(as_text(gold), LONGEST_VALUE),
        "score": f"{judgement.score:.3g}".replace("nan", ""),
        "error": say(judgement.error),
        "tags": tags,
    }


def _shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[:longest] + " …"
