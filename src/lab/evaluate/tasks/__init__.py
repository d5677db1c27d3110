"""The tasks. Each says how the methods for one job are called, and how their answers are scored.

`Classification` and `Answers` suit any table, and are here. The tasks of web mining are in
`lab.tasks`, and are loaded only when they are asked for.
"""

from typing import TYPE_CHECKING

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
