"""Fitting scikit-learn's estimators into the tasks.

A task gives every estimator a DataFrame. One that starts with a text vectoriser wants strings, so
a step that joins the title and the text is put before it.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, OutlierMixin, RegressorMixin, clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.errors import LabError
from lab.evaluate.protocols import Method


def whole_text(pages: pd.DataFrame) -> pd.Series:
    r"""Join each page's title and text, on lines of their own.

    Begin a pipeline with `FunctionTransformer(whole_text)` if its first step takes strings. For
    scikit-learn's text vectorisers, the tasks do that themselves.

    Parameters
    ----------
    pages
        A table with a column `title`, a column `text`, or both. A missing value counts as empty.

    Returns
    -------
    Series
        A string for each page.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import whole_text
    >>> whole_text(pd.DataFrame({"title": ["主队获胜"], "text": ["比分是二比一。"]})).tolist()
    ['主队获胜\n比分是二比一。']
    """
    fields = [pages[field].fillna("") for field in ("title", "text") if field in pages]
    if not fields:
        raise LabError("A text vectoriser needs a column title or text.")
    if len(fields) == 1:
        return fields[0]
    titles, texts = fields
    return titles + "\n" + texts


def _first_step(estimator: BaseEstimator) -> BaseEstimator:
    """Return the innermost estimator that is the first to be given the input."""
    if isinstance(estimator, Pipeline):
        return _first_step(estimator[0])
    if isinstance(estimator, FeatureUnion):
        return _first_step(estimator.transformer_list[0][1])
    named_members = getattr(estimator, "estimators", None)  # of a vote or a stack
    if named_members:
        return _first_step(named_members[0][1])
    wrapped = getattr(estimator, "estimator", None)  # by a search, a calibration and the like
    return estimator if wrapped is None else _first_step(wrapped)


def accepting_tables(estimator: BaseEstimator) -> BaseEstimator:
    """Return the estimator, behind a step that joins the texts if it starts with a vectoriser."""
    if isinstance(_first_step(estimator), CountVectorizer | HashingVectorizer):
        return make_pipeline(FunctionTransformer(whole_text), estimator)
    return estimator


def is_clustering(method: Method) -> bool:
    """Whether an estimator makes up its own labels, as k-means and a mixture of Gaussians do."""
    last_step = method[-1] if isinstance(method, Pipeline) else method
    has_fixed_labels = isinstance(last_step, ClassifierMixin | RegressorMixin | OutlierMixin)
    if has_fixed_labels and hasattr(last_step, "predict"):
        return False
    return hasattr(last_step, "fit_predict")


def _predict_with_scores(
    estimator: BaseEstimator, train: pd.DataFrame, test: pd.DataFrame
) -> pd.DataFrame:
    fitted = accepting_tables(clone(estimator)).fit(train.drop(columns="label"), train["label"])
    probabilities = fitted.predict_proba(test)  # (n_pages, n_classes)
    all_classes_tie = np.ptp(probabilities, axis=1) == 0
    labels = fitted.classes_[probabilities.argmax(axis=1)].astype(object)
    labels[all_classes_tie] = None
    scores = np.where(all_classes_tie, np.nan, probabilities.max(axis=1))
    return pd.DataFrame({"predicted": labels, "score": scores}, test.index)


def with_scores(estimator: BaseEstimator) -> Callable[[pd.DataFrame, pd.DataFrame], pd.DataFrame]:
    """Make a classifier into a method whose predictions keep each answer's probability.

    Parameters
    ----------
    estimator
        A scikit-learn classifier with `predict_proba`. A clone of it is fitted.

    Returns
    -------
    function
        A method for `Classification`, from the training pages and the test pages to a table with
        `predicted` and `score`. Where all the classes tie, it gives no answer.

    Examples
    --------
    >>> import pandas as pd
    >>> from sklearn.dummy import DummyClassifier
    >>> from lab.evaluate.tasks import with_scores
    >>> train = pd.DataFrame({"title": list("甲乙丙丁"), "label": ["sport"] * 3 + ["finance"]})
    >>> commonest_class = with_scores(DummyClassifier())
    >>> commonest_class(train, pd.DataFrame({"title": ["戊"]}))
      predicted  score
    0     sport   0.75
    """
    return partial(_predict_with_scores, estimator)
