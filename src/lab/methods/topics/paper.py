"""Wen (2009): the thesis's detector. Its steps are in `cleaning`, `vectors` and `single_pass`."""

from sklearn.pipeline import Pipeline

from lab.methods.topics.cleaning import Cleaning
from lab.methods.topics.single_pass import SinglePass
from lab.methods.topics.vectors import ThreadVectors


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
