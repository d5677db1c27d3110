"""Our detector, as a pipeline. `regrouping` is its last step."""

from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.cleaning import Cleaning, with_own_titles
from lab.methods.topics.ours.regrouping import Regrouping
from lab.methods.topics.vectors import ThreadVectors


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
