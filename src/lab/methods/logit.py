"""The conditional logit: a softmax of w·x over each group of candidates, which are rows of x."""

from typing import Any

import numpy as np


def log_softmax(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Within each group. The groups follow one another, and have these `sizes`."""
    starts = np.cumsum(sizes) - sizes
    lowered = scores - np.maximum.reduceat(scores, starts).repeat(sizes)
    return lowered - np.log(np.add.reduceat(np.exp(lowered), starts)).repeat(sizes)


def fit_logit(
    x: Any, sizes: np.ndarray, wanted: np.ndarray, penalty: float, tolerance: float | None = None
) -> np.ndarray:
    """The weights that best give the `wanted` shares. A group counts by the sum of those."""
    from scipy.optimize import minimize  # applying a model does without SciPy

    stakes = np.add.reduceat(wanted, np.cumsum(sizes) - sizes).repeat(sizes)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(x @ weights, sizes)
        slope = x.T @ (stakes * np.exp(logs) - wanted) + penalty * weights
        return penalty * weights @ weights / 2 - wanted @ logs, slope

    return minimize(loss, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B", tol=tolerance).x
