"""A topic's score is a weighted sum of its features. The weights are given, or learnt."""

from collections.abc import Mapping
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from lab.errors import LabError, require_choice
from lab.methods.ranking.features import FEATURES

PENALTY = 1e-4  # keeps the weights finite when the judgements never disagree


class TopicRanker(BaseEstimator):
    """With `weights`, a dict by feature name, there is nothing to learn; those left out are 0.

    Without, `fit` learns non-negative weights for `features` from pairwise judgements.
    """

    def __init__(
        self,
        weights: Mapping[str, float] | None = None,
        features: tuple[str, ...] = tuple(FEATURES),
    ) -> None:
        self.weights = weights
        self.features = features

    def fit(self, X: pd.DataFrame, y: Any = None, sample_weight: Any = None) -> Self:
        """Each row of `y` is a judgement: the positions in `X` of the higher topic and the lower.

        `sample_weight` says how much each judgement matters.
        """
        for name in self.weights or self.features:
            require_choice("ranking feature", name, FEATURES)
        if self.weights is not None:
            weights = pd.Series(self.weights, dtype=float)
        elif y is None or not len(y):
            raise LabError("Ranking needs either weights or judgements to learn them from.")
        else:
            values, pairs = X[list(self.features)].to_numpy(), np.asarray(y)
            stakes = np.ones(len(pairs)) if sample_weight is None else np.asarray(sample_weight)
            gaps = values[pairs[:, 0]] - values[pairs[:, 1]]
            weights = pd.Series(_learn(gaps, stakes / stakes.sum()), self.features)
        if not (np.isfinite(weights) & (weights >= 0)).all():
            raise LabError("Ranking weights must be numbers of 0 or more.")
        self.weights_ = weights.reindex(FEATURES, fill_value=0.0) / (weights.sum() or 1)
        return self

    def contributions(self, X: pd.DataFrame) -> pd.DataFrame:
        """Each topic's score, split by feature."""
        check_is_fitted(self)
        return X[FEATURES] * self.weights_

    def predict(self, X: pd.DataFrame) -> pd.Series:
        return self.contributions(X).sum(axis=1)


def _learn(gaps: np.ndarray, stakes: np.ndarray) -> np.ndarray:
    """Logistic loss on the feature gaps between the higher and the lower topic of each pair."""

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        margins = gaps @ weights
        value = np.logaddexp(0, -margins) @ stakes + PENALTY * weights @ weights
        return value, -(expit(-margins) * stakes) @ gaps + 2 * PENALTY * weights

    count = gaps.shape[1]
    return minimize(loss, np.zeros(count), jac=True, bounds=[(0, None)] * count, tol=1e-13).x


def judgements_from(
    outcomes: pd.Series, moments: pd.Series, top: int = 10
) -> tuple[np.ndarray, np.ndarray]:
    """Stand in for people: at each moment, each of the `top` outcomes is above all lesser ones.

    Gives the pairs, and a weight for each: its gap, as a share of that moment's top outcomes.
    """
    values, pairs, stakes = outcomes.to_numpy(), [], []
    for rows in outcomes.groupby(moments.to_numpy()).indices.values():
        best = rows[np.argsort(-values[rows], kind="stable")[:top]]
        higher, lower = np.nonzero(values[best, None] > values[rows])
        pairs.append(np.column_stack([best[higher], rows[lower]]))
        stakes.append((values[best[higher]] - values[rows[lower]]) / (values[best].sum() or 1))
    return np.concatenate(pairs), np.concatenate(stakes)
