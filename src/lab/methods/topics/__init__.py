"""Topic detection (话题发现). A method's `fit_predict` takes threads and gives topic numbers.

Threads are a DataFrame in time order, with `title`, `text` and `replies` (lists of texts).
"""

from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.baselines import average_linkage, k_means
from lab.methods.topics.cleaning import Cleaning, with_own_titles
from lab.methods.topics.concepts import ConceptSpace
from lab.methods.topics.labels import describe_topics
from lab.methods.topics.regrouping import Regrouping
from lab.methods.topics.single_pass import SinglePass
from lab.methods.topics.vectors import ThreadVectors

__all__ = [
    "Cleaning",
    "ConceptSpace",
    "Regrouping",
    "SinglePass",
    "ThreadVectors",
    "average_linkage",
    "describe_topics",
    "k_means",
    "paper_detector",
    "topic_detector",
]


def paper_detector(
    threshold: float = 0.1,
    *,
    title_weight: float = 2.0,
    comment_weight: float = 0.5,
    cleaning: Cleaning | None = None,
) -> Pipeline:
    """The thesis's method: cleaned TF-IDF vectors, then one pass at a given threshold."""
    vectors = ThreadVectors(title_weight, comment_weight, cleaning or Cleaning())
    return Pipeline([("vectors", vectors), ("topics", SinglePass(threshold))])


def topic_detector(
    granularity: float = 1.0, *, title_weight: float = 2.0, comment_weight: float = 0.5
) -> Pipeline:
    """Ours: damped counts of character pairs, regrouped at a threshold that the data sets."""
    vectors = ThreadVectors(
        title_weight,
        comment_weight,
        Cleaning(frequent=False),
        "pairs",
        True,
        background=True,
        lead=0.75,
    )
    steps = [("titles", FunctionTransformer(with_own_titles)), ("vectors", vectors)]
    return Pipeline([*steps, ("topics", Regrouping(granularity, anchored=True))])
