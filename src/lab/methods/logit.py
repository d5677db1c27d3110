"""The conditional logit, a model that chooses one candidate from each group of candidates.

A candidate is a row of features x, and its probability is the softmax of w·x within its group. A
group's rows follow one another, so the groups are given by their `sizes` alone. None may be empty.
"""

from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from scipy import sparse


def log_softmax(scores: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return the log of each candidate's probability within its group.

    `scores` has shape (n_candidates,), and `sizes` has shape (n_groups,).

    >>> np.exp(log_softmax(np.array([1.0, 1.0, 7.0]), sizes=np.array([2, 1]))).round(2).tolist()
    [0.5, 0.5, 1.0]
    """
    starts = np.cumsum(sizes) - sizes
    group_maxima = np.maximum.reduceat(scores, starts)
    shifted = scores - group_maxima.repeat(sizes)  # so that exp cannot overflow
    group_totals = np.add.reduceat(np.exp(shifted), starts)
    return shifted - np.log(group_totals).repeat(sizes)


def fit_logit(
    x: "np.ndarray | sparse.csr_array",
    sizes: np.ndarray,
    wanted: np.ndarray,
    penalty: float,
    tolerance: float | None = None,
) -> np.ndarray:
    """Return the weights, of shape (n_features,), that minimise the penalised cross-entropy.

    `x` has shape (n_candidates, n_features). `wanted` has each candidate's target probability, such
    as 1 for the right one and 0 for the rest. A group's targets need not sum to 1: their sum is the
    group's sample weight. `penalty` is the strength of the L2 penalty, and `tolerance` is L-BFGS's.
    """
    from scipy.optimize import minimize  # applying a model does without SciPy

    starts = np.cumsum(sizes) - sizes
    sample_weight = np.add.reduceat(wanted, starts).repeat(sizes)  # of each candidate's group

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        log_probabilities = log_softmax(x @ weights, sizes)
        loss = penalty * weights @ weights / 2 - wanted @ log_probabilities
        errors = sample_weight * np.exp(log_probabilities) - wanted
        gradient = x.T @ errors + penalty * weights
        return loss, gradient

    initial = np.zeros(x.shape[1])
    return minimize(loss_and_gradient, initial, jac=True, method="L-BFGS-B", tol=tolerance).x
