"""The items of the task `Clustering`: threads, each with its topic."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from lab.errors import LabError
from lab.evaluate.contract import DATA_ROW
from lab.evaluate.items.base import (
    NO_ANSWER,
    Card,
    Evidence,
    Exported,
    Fold,
    Items,
    Listing,
    Tone,
    as_text,
    first_that_holds,
    text_lines,
    unanswered,
)
from lab.evaluate.trials import Trial
from lab.language import say
from lab.tasks.clustering import INPUT_COLUMNS, Clustering

LISTED_THREADS = 4  # in each list of a card
OPENING_LENGTH = 60  # characters of a thread that stand for it in a list
LONGEST_TEXT = 800


def grouping_errors(predictions: pd.DataFrame) -> np.ndarray:
    """Name each item's kind of error by its B-cubed precision and recall."""
    is_merged = predictions["precision"] < 1
    is_split = predictions["recall"] < 1
    return first_that_holds(
        {
            NO_ANSWER: unanswered(predictions),
            "merged and split": is_merged & is_split,
            "merged with others": is_merged,
            "split from its own": is_split,
        }
    )


class ClusteringItems(Items):
    """Each thread is an item, and is an error unless its cluster is exactly its topic."""

    class_column = "label"
    task: Clustering

    def read_data(self) -> pd.DataFrame:
        return self.task.threads

    def input_of(self, data_row: int) -> str:
        thread = self.data.iloc[data_row]
        return "\n".join(filter(None, (as_text(thread.get(part)) for part in ("title", "text"))))

    def error_kinds(self, predictions: pd.DataFrame, is_imperfect: np.ndarray) -> np.ndarray:
        return grouping_errors(predictions)

    def card(self, data_row: int) -> Card:
        thread = self.data.iloc[data_row]
        lines = text_lines(thread.get("text"), thread.get("replies"), longest=LONGEST_TEXT)
        return Card(data_row, as_text(thread.get("title")), lines)

    def evidence(
        self, cards: Sequence[Card], method: str, predictions: pd.DataFrame, trial: Trial | None
    ) -> list[Evidence]:
        clusters = pd.factorize(predictions["predicted"])[0]  # -1 where there is no answer
        topics = pd.factorize(predictions["label"])[0]
        rows = predictions[DATA_ROW].to_numpy()
        evidence = []
        for card in cards:
            is_this = rows == card.data_row
            in_cluster = (clusters == clusters[is_this]) & (clusters >= 0) & ~is_this
            on_topic = (topics == topics[is_this]) & ~is_this
            groups: list[tuple[str, np.ndarray, Tone]] = [
                (say("Rightly in its cluster"), in_cluster & on_topic, "right"),
                (say("In its cluster, but on another topic"), in_cluster & ~on_topic, "wrong"),
                (say("On its topic, but in another cluster"), ~in_cluster & on_topic, "lost"),
            ]
            listings = [self._listing(name, rows[mask], tone) for name, mask, tone in groups]
            evidence.append(Evidence(listings=[one for one in listings if one.entries]))
        return evidence

    def _listing(self, heading: str, data_rows: np.ndarray, tone: Tone) -> Listing:
        openings = [self.input_of(row)[:OPENING_LENGTH] for row in data_rows[:LISTED_THREADS]]
        return Listing(f"{heading} ({len(data_rows)})", [(text, tone) for text in openings])

    @property
    def gold_columns(self) -> list[str]:
        return ["label"]

    def with_data(self, data: pd.DataFrame) -> Clustering:
        has_label = data["label"].notna()
        if self.task.vectors is not None and not has_label.all():
            raise LabError("This task has a vector for each thread, so each needs a label.")
        return replace(self.task, threads=data[has_label])

    def exported(self) -> Exported:
        threads = self.data.filter(["id", *INPUT_COLUMNS])
        return Exported([Fold(None, threads)], "any name or number for the thread's cluster")
