"""Weights that make small classes count as much as large ones.

Here `y` has shape (n_pages,), and holds each page's class as a number from 0.
"""

import numpy as np

# A class below both of these sizes may be a slip of the labeller's. It is favoured no more than a
# class of the lesser size.
MIN_CLASS_PAGES = 10
MIN_SHARE_OF_LARGEST_CLASS = 1 / 20

SMALLNESS_SCALE = 10  # `smallness` is a difference of logarithms divided by this


def _class_sizes(y: np.ndarray) -> np.ndarray:
    """Return the number of pages in each class, raised to a floor if it is very small."""
    sizes = np.bincount(y)
    floor = min(MIN_CLASS_PAGES, MIN_SHARE_OF_LARGEST_CLASS * sizes.max())
    return sizes.clip(min=floor)


def balanced_weights(y: np.ndarray) -> np.ndarray:
    """Return a weight for each page, 1 on average, under which the classes count the same.

    >>> balanced_weights(np.array([0, 0, 0, 1])).round(2).tolist()
    [0.67, 0.67, 0.67, 2.0]
    """
    sample_weight = 1 / _class_sizes(y)[y]
    return sample_weight / sample_weight.mean()


def smallness(y: np.ndarray) -> np.ndarray:
    """Return how far each class's size is below the mean, on a log scale. Shape (n_classes,).

    Even with `balanced_weights`, a small class's margins run low on new pages. The blend makes up
    for that in proportion to this.
    """
    log_sizes = np.log(_class_sizes(y))
    return (log_sizes.mean() - log_sizes) / SMALLNESS_SCALE


def effective_weights(sample_weight: np.ndarray) -> np.ndarray:
    """Scale weights so that they sum to Kish's effective sample size.

    That is the number of equally weighted pages that would tell as much.

    >>> effective_weights(np.array([5.0, 5.0, 0.0])).tolist()
    [1.0, 1.0, 0.0]
    """
    sum_of_squares = sample_weight @ sample_weight
    return sample_weight * sample_weight.sum() / (sum_of_squares or 1)
