"""Our topic detector, as a pipeline that cleans titles, makes vectors and regroups them."""

from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.methods.topics.cleaning import Cleaning
from lab.methods.topics.ours.regrouping import Regrouping
from lab.methods.topics.ours.titles import with_clean_titles
from lab.methods.topics.vectors import ThreadVectors

MIN_TITLE_COSINE = 0.75  # a thread that is less like its own title is turned towards the title


def topic_detector(
    granularity: float = 1.0, *, title_weight: float = 2.0, comment_weight: float = 0.5
) -> Pipeline:
    """Make our detector, which needs neither a threshold nor the number of topics.

    It takes damped counts of character pairs, and regroups them at a threshold that it reads from
    the data, within narrow limits that depend on the threads' length. Copies of a thread count
    once, so they do not change the topics.

    Parameters
    ----------
    granularity
        Above 1, it gives more and smaller topics.
    title_weight
        How much a term of the title counts, where one of the opening post counts 1.
    comment_weight
        How much a term of the replies counts.

    Returns
    -------
    Pipeline
        With the steps "titles", "vectors" and "topics". Its `fit_predict` takes threads and gives
        each a topic number.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import topic_detector
    >>> titles = ["东区水管爆裂停水", "江边夜市开张", "东区水管何时修好", "江边夜市有什么好吃的"]
    >>> topic_detector().fit_predict(pd.DataFrame({"title": titles})).tolist()
    [0, 1, 0, 1]
    """
    vectors = ThreadVectors(
        title_weight,
        comment_weight,
        cleaning=Cleaning(frequent=False),
        terms="pairs",
        damped=True,
        background=True,
        lead=MIN_TITLE_COSINE,
        count_copies=False,
    )
    return Pipeline(
        [
            ("titles", FunctionTransformer(with_clean_titles)),
            ("vectors", vectors),
            ("topics", Regrouping(granularity, anchored=True)),
        ]
    )
