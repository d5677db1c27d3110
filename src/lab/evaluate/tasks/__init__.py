"""The tasks. Each says how the methods for one job are called, and how their answers are scored.

`Classification` and `Answers` suit any table, and are here. The tasks of web mining are in
`lab.tasks`, and are loaded only when they are asked for.
"""

from dataclasses import replace
from pkgutil import resolve_name
from typing import TYPE_CHECKING

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError
from lab.evaluate.answers import aligned
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.protocols import Task
from lab.evaluate.splits import per_class
from lab.evaluate.tasks.answers import Answers
from lab.evaluate.tasks.classification import Classification, confusion
from lab.evaluate.tasks.estimators import whole_text, with_scores
from lab.lazy import on_first_use

_LAZY_TASKS = {
    "Clustering": "lab.tasks.clustering:Clustering",
    "Extraction": "lab.tasks.extraction:Extraction",
    "Profiles": "lab.tasks.profiles:Profiles",
    "Ranking": "lab.tasks.ranking:Ranking",
    "Search": "lab.tasks.search:Search",
    "Trees": "lab.tasks.trees:Trees",
}
if TYPE_CHECKING:
    from lab.tasks.clustering import Clustering
    from lab.tasks.extraction import Extraction
    from lab.tasks.profiles import Profiles
    from lab.tasks.ranking import Ranking
    from lab.tasks.search import Search
    from lab.tasks.trees import Trees
else:
    __getattr__ = on_first_use(__name__, _LAZY_TASKS)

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

# For each task, the sets of columns that could be its gold. A task goes by how a user would make
# it, which is also how the catalogue and the messages name it.
_GOLD_COLUMNS = {
    "Trees": [{"html", "parent"}],
    "Profiles": [{"html", "name"}],
    "Extraction": [{"html", "text"}],
    "Classification.without_copies": [{"label", "title"}, {"label", "text"}],
    "Clustering": [{"label", "replies"}],
    "Ranking.of_threads": [{"reply_times"}],
    "Ranking.of_hot_list": [{"heat"}],
}


def as_task(data: Task | pd.DataFrame | str, seed: int = 0, gold: str | None = None) -> Task:
    """Return the task for a data set's name or a table. A task is returned as it is.

    If `gold` names a column, the task is `Answers`. Otherwise the table's columns choose it.
    """
    if isinstance(data, str):
        data = load(data)
    if isinstance(data, pd.DataFrame):
        if gold is not None:
            return Answers(data, gold, seed=seed)
        return _make_task(_choose_task(data), data, seed)
    if not hasattr(data, "predict"):
        raise LabError("data must be a data set's name, a DataFrame or a task.")
    if gold is not None:
        raise LabError("gold= goes with a table. A task has its own gold.")
    return data


def _choose_task(table: pd.DataFrame) -> str:
    """Return the name of the task whose gold the table has.

    Where its columns fit several tasks, only the catalogue may choose among them, by the mark that
    `lab.load` leaves on a table.
    """
    columns = set(table)
    candidates = [
        name
        for name, column_sets in _GOLD_COLUMNS.items()
        if any(needed <= columns for needed in column_sets)
    ]
    if table.attrs.get("task") in candidates:
        return table.attrs["task"]
    if len(candidates) > 1:
        choices = " or ".join(f"{name}(table)" for name in candidates)
        raise LabError(
            f"This table's columns fit {len(candidates)} tasks. Say which you mean: in its place, "
            f"pass {choices}, from lab.evaluate.tasks."
        )
    if not candidates:
        raise LabError(
            f"No task has its gold in the columns {', '.join(map(str, table))}; name yours with "
            "gold= and score it with metric=, or pass a task from lab.evaluate.tasks."
        )
    return candidates[0]


def _make_task(name: str, table: pd.DataFrame, seed: int) -> Task:
    if name == "Classification.without_copies":
        return Classification.without_copies(table, seed=seed)
    constructor = resolve_name(f"{__name__}:{name}")
    task = constructor(table)
    return replace(task, seed=seed) if hasattr(task, "seed") else task
