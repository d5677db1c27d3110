"""One task a job: how its methods are called, and how their answers are scored."""

from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.clustering import Clustering
from lab.evaluate.tasks.extraction import Extraction
from lab.evaluate.tasks.profiles import Profiles
from lab.evaluate.tasks.ranking import Ranking
from lab.evaluate.tasks.search import Search
from lab.evaluate.tasks.trees import Trees

__all__ = ["Classification", "Clustering", "Extraction", "Profiles", "Ranking", "Search", "Trees"]
