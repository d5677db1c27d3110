"""One task a job: how its methods are called, and how their answers are scored.

`Classification` and `Answers` suit any table, and are here. The tasks of web mining are in
`lab.tasks`, and are loaded only when they are asked for.
"""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Protocol

import pandas as pd

from lab.data.loading import load
from lab.errors import LabError
from lab.evaluate.answers import aligned
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.splits import per_class
from lab.evaluate.tasks.answers import Answers
from lab.evaluate.tasks.classification import Classification, confusion
from lab.evaluate.tasks.estimators import whole_text, with_scores
from lab.lazy import on_first_use

_HOMES = {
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
    __getattr__ = on_first_use(__name__, _HOMES)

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
    """Data with its right answers, and the way that a method is run and scored on it.

    Any object with `metrics` and `predict` is a task.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import mean_of
    >>> class Lengths:
    ...     metrics = {"right": mean_of("right")}
    ...
    ...     def predict(self, method):
    ...         words = pd.DataFrame({"word": ["茶", "绿茶"], "length": [1, 2], "unit": [0, 1]})
    ...         return words.assign(right=words["word"].map(method) == words["length"])
    >>> lab.compare({"len": len, "one": lambda word: 1}, Lengths()).table()["right"].tolist()
    [1.0, 0.5]
    """

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """The first is the headline."""

    def predict(self, method: Any) -> pd.DataFrame:
        """One row an item, the same for every method. `unit` names what is resampled."""


# How a user would ask for each task, and the sets of columns that could be its gold.
_GOLD_COLUMNS = {
    "Trees": [{"html", "parent"}],
    "Profiles": [{"html", "name"}],
    "Extraction": [{"html", "text"}],
    "Classification.without_copies": [{"label", "title"}, {"label", "text"}],
    "Clustering": [{"label", "replies"}],
    "Ranking.of_threads": [{"reply_times"}],
    "Ranking.of_hot_list": [{"heat"}],
}


def _made(name: str, frame: pd.DataFrame, seed: int) -> Task:
    if name == "Classification.without_copies":
        return Classification.without_copies(frame, seed=seed)
    return resolve_name(f"{__name__}:{name}")(frame)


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
    columns = set(frame)
    fitting = [name for name, sets in _GOLD_COLUMNS.items() if any(map(columns.issuperset, sets))]
    if frame.attrs.get("task") in fitting:
        return _made(frame.attrs["task"], frame, seed)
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
    return _made(fitting[0], frame, seed)
