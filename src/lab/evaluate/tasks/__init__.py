"""One task a job: how its methods are called, and how their answers are scored."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, Protocol

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError
from lab.evaluate.answers import aligned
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
    "aligned",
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


def _fitting(frame: pd.DataFrame, seed: int) -> dict[str, Callable[[], Task]]:
    """The tasks whose gold the table's columns could be, by how a user would ask for each."""
    columns, found = set(frame), dict[str, Callable[[], Task]]()
    if {"html", "parent"} <= columns:
        found["Trees"] = partial(Trees, frame)
    if {"html", "name"} <= columns:
        found["Profiles"] = partial(Profiles, frame)
    if {"html", "text"} <= columns:
        found["Extraction"] = partial(Extraction, frame)
    if "label" in columns and columns & {"title", "text"}:
        found["Classification.without_copies"] = partial(
            Classification.without_copies, frame, seed=seed
        )
    if {"label", "replies"} <= columns:
        found["Clustering"] = partial(Clustering, frame)
    if "reply_times" in columns:
        found["Ranking.of_threads"] = partial(Ranking.of_threads, frame)
    if "heat" in columns:
        found["Ranking.of_hot_list"] = partial(Ranking.of_hot_list, frame)
    return found


def as_task(data: Task | pd.DataFrame | str, seed: int = 0, gold: str | None = None) -> Task:
    """The task that a data set's gold is for, given its name or its DataFrame.

    Where the columns fit several tasks, only the catalogue may choose among them.
    """
    frame = load(data) if isinstance(data, str) else data
    if not isinstance(frame, pd.DataFrame):
        if not hasattr(frame, "predict"):
            raise LabError("data must be a data set's name, a DataFrame or a task.")
        if gold is not None:
            raise LabError("gold= goes with a table. A task has its own gold.")
        return frame
    if gold is not None:
        return Answers(frame, gold, seed=seed)
    fitting = _fitting(frame, seed)
    if frame.attrs.get("task") in fitting:
        return fitting[frame.attrs["task"]]()
    if len(fitting) > 1:
        choices = " or ".join(f"{name}(table)" for name in fitting)
        raise LabError(
            f"This table's columns fit {len(fitting)} tasks. Say which you mean: in its place, "
            f"pass {choices}, from lab.evaluate.tasks."
        )
    if not fitting:
        raise LabError(
            f"No task has its gold in the columns {', '.join(map(str, frame))}; name yours with "
            "gold= and score it with metric=, or pass a task from lab.evaluate.tasks."
        )
    (make,) = fitting.values()
    return make()
