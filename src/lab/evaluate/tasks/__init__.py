"""One task a job: how its methods are called, and how their answers are scored."""

from collections.abc import Mapping
from typing import Any, Protocol

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.splits import per_class
from lab.evaluate.tasks.answers import Answers
from lab.evaluate.tasks.classification import Classification, confusion
from lab.evaluate.tasks.clustering import Clustering
from lab.evaluate.tasks.estimators import whole_text, with_scores
from lab.evaluate.tasks.extraction import Extraction
from lab.evaluate.tasks.profiles import Profiles
from lab.evaluate.tasks.ranking import Ranking
from lab.evaluate.tasks.search import Search
from lab.evaluate.tasks.trees import Trees

__all__ = [
    "Answers",
    "Classification",
    "Clustering",
    "Extraction",
    "Metric",
    "Profiles",
    "Ranking",
    "Search",
    "Task",
    "Trees",
    "confusion",
    "distinct",
    "mean_of",
    "per_class",
    "whole_text",
    "with_scores",
]


class Task(Protocol):
    """Data with its gold, and the way that a method is run and scored on it."""

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The first is the headline."""

    def predict(self, method: Any) -> pd.DataFrame:
        """One row an item, the same for every method. `unit` names what is resampled."""


def as_task(data: Task | pd.DataFrame | str, seed: int = 0, gold: str | None = None) -> Task:
    """The task that a data set's gold is for, given its name or its DataFrame."""
    frame = load(data) if isinstance(data, str) else data
    if not isinstance(frame, pd.DataFrame):
        return frame
    columns = set(frame)
    if gold:
        return Answers(frame, gold, seed=seed)
    if {"html", "parent"} <= columns:
        return Trees(frame)
    if {"html", "name"} <= columns:
        return Profiles(frame)
    if {"label", "replies"} <= columns:
        return Clustering(frame)
    if "label" in columns and columns & {"title", "text"}:
        return Classification.without_copies(frame, seed=seed)
    if {"html", "text"} <= columns:
        return Extraction(frame)
    if "reply_times" in columns:
        return Ranking.of_threads(frame)
    if "heat" in columns:
        return Ranking.of_hot_list(frame)
    raise LabError(
        f"No task has its gold in the columns {', '.join(map(str, frame))}; name yours with "
        "gold= and score it with metric=, or pass a task from lab.evaluate.tasks."
    )
