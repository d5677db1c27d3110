"""One task a job: how its methods are called, and how their answers are scored."""

from lab.evaluate.tasks.classification import Classification
from lab.evaluate.tasks.extraction import Extraction
from lab.evaluate.tasks.profiles import Profiles
from lab.evaluate.tasks.trees import Trees

__all__ = ["Classification", "Extraction", "Profiles", "Trees"]
