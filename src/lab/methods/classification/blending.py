"""How much to believe each expert, from its margins on pages that it was not fitted on."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.optimize import minimize
from scipy.special import log_softmax

FOLDS = 5
ENOUGH = 1500  # held-out pages settle a few numbers, and further folds are spared
# A class below both of these sizes may be a slip, and is favoured no more than one at the limit.
FEWEST, RAREST = 10, 1 / 20  # pages, and a share of the largest class
PULL = 0.1  # towards the usual blend, which decides where the pages are few


def _sizes(y: np.ndarray) -> np.ndarray:
    sizes = np.bincount(y)
    return sizes.clip(min(FEWEST, RAREST * sizes.max()))


def balancing(y: np.ndarray) -> np.ndarray:
    """A weight for each page, 1 on average, under which the classes count the same."""
    shares = 1 / _sizes(y)[y]
    return shares / shares.mean()


def smallness(y: np.ndarray) -> np.ndarray:
    """For each class. Even with `balancing`, a small class's margins run low on new pages."""
    logs = np.log(_sizes(y))
    return (logs.mean() - logs) / 10


def worth(shares: np.ndarray) -> np.ndarray:
    """Weights scaled to the number of equal pages that would tell as much (Kish's)."""
    return shares * shares.sum() / (shares @ shares or 1)


def held_out(y: np.ndarray, groups: np.ndarray) -> Iterator[np.ndarray]:
    """A mask for each fold. Near-copies stay together, and no fold takes the whole of a class."""
    pages = pd.DataFrame({"y": y, "group": groups}).sample(frac=1, random_state=0)
    firsts = pages.drop_duplicates("group").set_index("group")
    fold = (firsts.groupby("y").cumcount() % FOLDS)[groups].to_numpy()
    shares, used = balancing(y), np.zeros(len(y), dtype=bool)
    for number in range(FOLDS):
        held = fold == number
        needed = np.bincount(y[~held], minlength=y.max() + 1) == 0
        held &= ~np.isin(groups, groups[needed[y]])
        if held.any() and worth(shares[used]).sum() < ENOUGH:
            used |= held
            yield held


def resting(margins: np.ndarray, y: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Shape (classes, experts): each class's mean margin on the other classes' pages."""
    others = (y[:, None] != np.arange(margins.shape[1])) * shares[:, None]
    return np.einsum("pc,pce->ce", others, margins) / others.sum(axis=0)[:, None]


def blend(margins: np.ndarray, y: np.ndarray, shares: np.ndarray, usual: np.ndarray) -> np.ndarray:
    """The factors under which a softmax of the summed `margins` is likeliest. None is negative.

    `margins` has shape (pages, classes, experts).
    """
    stakes, truth = worth(shares), np.eye(margins.shape[1])[y]

    def loss(factors: np.ndarray) -> tuple[float, np.ndarray]:
        logs, moved = log_softmax(margins @ factors, axis=1), factors - usual
        slope = np.einsum("pc,pce->e", stakes[:, None] * (np.exp(logs) - truth), margins)
        return PULL * moved @ moved / 2 - stakes @ (truth * logs).sum(axis=1), slope + PULL * moved

    return minimize(loss, usual, jac=True, bounds=[(1e-3, None)] * len(usual), tol=1e-12).x
