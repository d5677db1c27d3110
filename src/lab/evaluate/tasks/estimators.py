"""Every estimator is given a DataFrame. One that starts by reading strings needs them joined."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin, OutlierMixin, RegressorMixin, clone
from sklearn.feature_extraction.text import CountVectorizer, HashingVectorizer
from sklearn.pipeline import FeatureUnion, Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lab.errors import LabError


def whole_text(pages: pd.DataFrame) -> pd.Series:
    """Each page's title and text, on lines of their own."""
    if not (fields := [pages[field].fillna("") for field in ("title", "text") if field in pages]):
        raise LabError("A text vectoriser needs a column title or text.")
    return fields[0] + "\n" + fields[1] if fields[1:] else fields[0]


def _first_step(estimator: Any) -> Any:
    if isinstance(estimator, Pipeline):
        return _first_step(estimator[0])
    if isinstance(estimator, FeatureUnion):
        return _first_step(estimator.transformer_list[0][1])
    if members := getattr(estimator, "estimators", None):  # a vote or a stack
        return _first_step(members[0][1])
    inner = getattr(estimator, "estimator", None)  # a search, a calibration and the like
    return estimator if inner is None else _first_step(inner)


def is_clustering(method: Any) -> bool:
    """Whether an estimator makes up its own labels, as k-means and a mixture of Gaussians do."""
    last = method[-1] if isinstance(method, Pipeline) else method
    has_fixed_labels = isinstance(last, ClassifierMixin | RegressorMixin | OutlierMixin)
    return hasattr(last, "fit_predict") and not (has_fixed_labels and hasattr(last, "predict"))


def reading_fields(estimator: Any) -> Any:
    if isinstance(_first_step(estimator), CountVectorizer | HashingVectorizer):
        return make_pipeline(FunctionTransformer(whole_text), estimator)
    return estimator


def _scored(estimator: Any, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    fitted = reading_fields(clone(estimator)).fit(train.drop(columns="label"), train["label"])
    scores = fitted.predict_proba(test)
    tied = np.ptp(scores, axis=1) == 0
    labels = fitted.classes_[scores.argmax(axis=1)].astype(object)
    labels[tied] = None
    best = np.where(tied, np.nan, scores.max(axis=1))
    return pd.DataFrame({"predicted": labels, "score": best}, test.index)


def with_scores(estimator: Any) -> Any:
    """A classifier as a method whose predictions have a column `score`. A full tie is no answer."""
    return partial(_scored, estimator)
