"""The topic detector of Wen (2009). Its steps are in `cleaning`, `vectors` and `single_pass`."""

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
    """Make the thesis's detector: cleaned TF-IDF vectors, and then a single pass over them.

    Parameters
    ----------
    threshold
        A thread joins the nearest topic if their cosine is above this, and else starts a new one.
    title_weight
        How much a word of the title counts, where one of the opening post counts 1.
    comment_weight
        How much a word of the replies counts.
    cleaning
        The cleaning rules; by default, all of them. The detector applies those that change a
        thread's words. To drop threads, call `Cleaning.dropped` first.

    Returns
    -------
    Pipeline
        With the steps "vectors" and "topics". Its `fit_predict` takes threads in time order, and
        gives each a topic number.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import paper_detector
    >>> threads = pd.DataFrame({"title": ["小区，水管", "夜市，小吃", "水管，工人"]})
    >>> paper_detector(threshold=0.1).fit_predict(threads).tolist()
    [0, 1, 0]
    >>> paper_detector(threshold=0.5).fit_predict(threads).tolist()
    [0, 1, 2]
    """
    vectors = ThreadVectors(title_weight, comment_weight, cleaning or Cleaning())
    return Pipeline([("vectors", vectors), ("topics", SinglePass(threshold))])
