"""The items of the task `Ranking`: moments, each with its ranking of topics."""

import numpy as np
import pandas as pd

from lab.evaluate.items.base import Card, Evidence, Exported, Fold, Items, Listing, Row, Tone
from lab.language import say
from lab.methods.ranking import FEATURES
from lab.tasks.ranking import NDCG_DEPTH, Ranking


def shared_by_each_group(table: pd.DataFrame, key: str) -> pd.DataFrame:
    """Return a row for each value of `key`, with the columns that do not vary within any."""
    groups = table.groupby(key)
    plain = [
        name for name in table if name != key and table[name].map(pd.api.types.is_scalar).all()
    ]
    constant = [name for name in plain if groups[name].nunique(dropna=False).max() == 1]
    return table.drop_duplicates(key).set_index(key)[constant].sort_index()


class RankingItems(Items):
    """Each moment is an item. Its gold is what happened, so there is none to correct."""

    has_long_answers = True
    task: Ranking

    def read_data(self) -> pd.DataFrame:
        cases = self.task.scored_cases.drop(columns=[*FEATURES, "topic", "id"], errors="ignore")
        moments = shared_by_each_group(cases, "moment").reset_index()
        return moments.assign(id=moments["moment"].astype(str))

    def golds(self, predictions: pd.DataFrame) -> list[object]:
        return predictions["best"].tolist() if "best" in predictions else super().golds(predictions)

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        return np.where(is_imperfect, "not the best order", "")

    def card(self, data_row: int) -> Card:
        count = len(self._topics_at(data_row))
        return Card(data_row, "", [say("{count} topics to rank", count=count)])

    def _topics_at(self, data_row: int) -> pd.DataFrame:
        cases = self.task.scored_cases
        return cases[cases["moment"] == self.data["moment"][data_row]]

    def evidence_for(self, card: Card, answers: list[Row]) -> Evidence:
        (answer,) = answers
        topics = self._topics_at(card.data_row)
        titles = topics.get("title", topics["topic"])
        described = {
            str(topic): f"{title}: {outcome:g}"
            for topic, title, outcome in zip(
                topics["topic"], titles, topics[self.task.target], strict=True
            )
        }
        predicted = answer["predicted"].split("\n")
        best = answer["best"].split("\n")

        def entries(names: list[str], others: list[str], tone: Tone) -> list[tuple[str, Tone]]:
            return [
                (described.get(name, name), "right" if name in others else tone) for name in names
            ]

        listings = [
            Listing(say("The best order"), entries(best, predicted, "lost")),
            Listing(say("The method's order"), entries(predicted, best, "wrong")),
        ]
        key = say(
            "Each list has the top {count} topics, with what came of each. Blue ones are on both.",
            count=NDCG_DEPTH,
        )
        return Evidence(listings=listings, key=key)

    def exported(self) -> Exported:
        cases = self.task.named_cases
        inputs = cases[["id", "moment", *FEATURES]]
        is_early = cases["moment"] < self.task.cut
        fold = Fold(inputs.join(cases[self.task.target])[is_early], inputs[~is_early])
        answer = (
            "a number, which is higher for a topic that should rank higher. Score a row by its "
            "own moment alone, as the features of a later one give the outcome away"
        )
        return Exported([fold], answer)
