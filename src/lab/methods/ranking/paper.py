"""The ranking of Wen (2009), in which a topic's score is a weighted sum of its features.

The weights are given, or are learnt from judgements. A judgement is a pair of topics, of which the
first belongs above the second.
"""

from collections.abc import Mapping
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.ranking.features import FEATURES

L2_PENALTY = 1e-4  # keeps the weights finite when the judgements never disagree
TOLERANCE = 1e-13  # at which the optimiser stops


class TopicRanker(BaseEstimator):
    """Score topics by a weighted sum of their features, with weights that are given or learnt.

    Parameters
    ----------
    weights
        A weight of 0 or more by feature name; those left out are 0. Without them, `fit` learns
        non-negative weights from judgements.
    features
        The features that may get a weight, if the weights are learnt.

    Attributes
    ----------
    weights_
        A Series with the weight of each of `FEATURES`, scaled to add up to 1 unless all are 0.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import FEATURES, TopicRanker
    >>> features = pd.DataFrame(0.0, ["water", "market"], FEATURES)
    >>> features["current"] = [1.0, 0.0]
    >>> features["clicks"] = [0.0, 1.0]
    >>> TopicRanker({"current": 3, "clicks": 1}).fit(features).predict(features).to_dict()
    {'water': 0.75, 'market': 0.25}

    Told that topic 1 belongs above topic 0, it learns to go by clicks.

    >>> TopicRanker().fit(features, [(1, 0)]).weights_.idxmax()
    'clicks'
    """

    def __init__(
        self,
        weights: Mapping[str, float] | None = None,
        features: tuple[str, ...] = tuple(FEATURES),
    ) -> None:
        self.weights = weights
        self.features = features

    def fit(
        self, X: pd.DataFrame, y: ArrayLike | None = None, sample_weight: ArrayLike | None = None
    ) -> Self:
        """Take the given weights, or else learn them from judgements.

        `X` has the topics' features. `y` has shape (n_judgements, 2): each row holds the positions
        in `X` of the higher topic and the lower. `sample_weight` says how much each row matters.
        """
        for name in self.weights or self.features:
            require_choice("ranking feature", name, FEATURES)
        if self.weights is not None:
            weights = pd.Series(self.weights, dtype=float)
        else:
            weights = self._learn_weights(X, y, sample_weight)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise LabError("Ranking weights must be numbers of 0 or more.")
        self.weights_ = weights.reindex(FEATURES, fill_value=0.0) / (weights.sum() or 1)
        return self

    def contributions(self, X: pd.DataFrame) -> pd.DataFrame:
        """Give each topic's score split by feature, with shape (n_topics, n_features)."""
        check_is_fitted(self)
        return X[FEATURES] * self.weights_

    def predict(self, X: pd.DataFrame) -> pd.Series:
        """Give each topic's score, from a table of features. The hottest has the highest."""
        return self.contributions(X).sum(axis=1)

    def _learn_weights(
        self, X: pd.DataFrame, judgements: ArrayLike | None, sample_weight: ArrayLike | None
    ) -> pd.Series:
        pairs = np.asarray([] if judgements is None else judgements)
        if not len(pairs):
            raise LabError("Ranking needs either weights or judgements to learn them from.")
        values = X[list(self.features)].to_numpy()
        differences = values[pairs[:, 0]] - values[pairs[:, 1]]
        pair_weights = np.ones(len(pairs)) if sample_weight is None else np.asarray(sample_weight)
        weights = _minimise_pairwise_loss(differences, pair_weights / pair_weights.sum())
        return pd.Series(weights, self.features)


def _minimise_pairwise_loss(differences: np.ndarray, sample_weight: np.ndarray) -> np.ndarray:
    """Find the non-negative weights that minimise the logistic loss of the judgements.

    `differences`, of shape (n_judgements, n_features), has the features of each higher topic less
    those of the lower. `sample_weight` adds up to 1.
    """

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = differences @ weights
        loss = np.logaddexp(0, -margins) @ sample_weight + L2_PENALTY * weights @ weights
        gradient = -(expit(-margins) * sample_weight) @ differences + 2 * L2_PENALTY * weights
        return loss, gradient

    n_features = differences.shape[1]
    non_negative = [(0, None)] * n_features
    result = minimize(
        loss_and_gradient, np.zeros(n_features), jac=True, bounds=non_negative, tol=TOLERANCE
    )
    return result.x


def judgements_from(
    outcomes: pd.Series, moments: pd.Series, top: int = 10
) -> tuple[np.ndarray, np.ndarray]:
    """Make judgements from what happened next, to stand in for those of people.

    At each moment, each of the `top` topics belongs above every topic with a lesser outcome.

    Parameters
    ----------
    outcomes
        For each topic at each moment, what came of it, such as its comments in the next period.
    moments
        The moment of each outcome. Only topics of one moment are compared.
    top
        How many of a moment's best topics are judged against the rest.

    Returns
    -------
    pairs
        Shape (n_judgements, 2): the positions of the higher topic and the lower.
    sample_weight
        For each pair, the gap between its outcomes, as a share of that moment's top outcomes.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.ranking import judgements_from
    >>> pairs, sample_weight = judgements_from(pd.Series([2, 10, 5]), pd.Series(["May"] * 3), top=1)
    >>> pairs.tolist(), sample_weight.tolist()
    ([[1, 0], [1, 2]], [0.8, 0.5])
    """
    values = outcomes.to_numpy()
    pairs = []
    sample_weights = []
    for rows in outcomes.groupby(moments.to_numpy()).indices.values():
        top_rows = rows[np.argsort(-values[rows], kind="stable")[:top]]
        is_above = values[top_rows, None] > values[rows]  # shape (n_top, n_rows)
        in_top_rows, in_rows = np.nonzero(is_above)
        higher = top_rows[in_top_rows]
        lower = rows[in_rows]
        pairs.append(np.column_stack([higher, lower]))
        sample_weights.append((values[higher] - values[lower]) / (values[top_rows].sum() or 1))
    return np.concatenate(pairs), np.concatenate(sample_weights)
