"""The exercises of the lesson on forum topics.

Each has a reference solution, a function that makes a random case of a given size, and the usual
mistakes with the hint that each earns. Students see the references' names and parameters.
"""

from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from lab.methods.topics import SinglePass
from lab.papers.common.exercise import Arguments, Exercise

# Threads over two words, at angles such that no cosine is on one of the thresholds.
THREAD_VECTORS = [[1, 0], [4, 1], [2, 1], [1, 1], [1, 3], [0, 1]]
THRESHOLDS = [0.55, 0.65, 0.75, 0.85]
THREADS_BY_CASE_SIZE = {1: 2, 2: 3, 3: 3, 4: 3}
MAX_THREADS = 4  # in the larger cases, as every order of them is tried


def tf_idf(counts: list[int], spread: list[int], total: int) -> np.ndarray:
    """Equation 2.11, from each word's tf in `counts`, its n in `spread`, and N in `total`."""
    return _unit(_unscaled_weights(counts, spread, total))


def _unscaled_weights(
    counts: list[int], spread: list[int], total: int, offset: float = 0.01
) -> np.ndarray:
    return np.multiply(counts, np.log(np.divide(total, spread) + offset))


def _unit(weights: np.ndarray, order: int = 2) -> np.ndarray:
    return weights / np.linalg.norm(weights, order)


def _tf_idf_case(rng: Random, size: int) -> Arguments:
    n_words = size + 1
    total = rng.choice([10, 20, 100])
    spread = [rng.choice([1, 2, 5, total]) for _ in range(n_words)]
    counts = rng.choices(range(1, 6), k=n_words)
    return counts, spread, total


def b_cubed_precision(labels: list[str], clusters: list[int]) -> float:
    """The mean, over the items, of the share of an item's cluster that has its label."""
    table = _contingency_table(labels, clusters)
    cluster_sizes = table.sum(axis=1, keepdims=True)
    # Each of a cell's n items has the precision n / its cluster's size.
    return float((table**2 / cluster_sizes).sum() / len(labels))


def _purity(labels: list[str], clusters: list[int]) -> float:
    return _contingency_table(labels, clusters).max(axis=1).sum() / len(labels)


def _contingency_table(labels: list[str], clusters: list[int]) -> np.ndarray:
    """Each cluster's count of each label, with shape (n_clusters, n_labels)."""
    pairs = list(zip(clusters, labels, strict=True))
    return np.array(
        [[pairs.count((cluster, label)) for label in set(labels)] for cluster in set(clusters)]
    )


def _b_cubed_case(rng: Random, size: int) -> Arguments:
    n_items = size + 1
    labels = rng.choices("abc", k=n_items)
    clusters = rng.choices(range(1 + size // 2), k=n_items)
    return labels, clusters


def fewest_and_most(threads: list[list[int]], threshold: float) -> tuple[int, int]:
    """The fewest and the most topics that the single pass finds, over all orders of the threads."""
    orders = permutations(map(tuple, threads))
    counts = [_count_topics(order, threshold) for order in orders]
    return min(counts), max(counts)


def _in_given_order_only(threads: list[list[int]], threshold: float) -> list[int]:
    count = _count_topics(tuple(map(tuple, threads)), threshold)
    return [count, count]


@cache
def _count_topics(threads: tuple[tuple[int, ...], ...], threshold: float) -> int:
    return len(set(SinglePass(threshold).fit_predict(threads)))


def _single_pass_case(rng: Random, size: int) -> Arguments:
    threads = rng.sample(THREAD_VECTORS, THREADS_BY_CASE_SIZE.get(size, MAX_THREADS))
    threshold = rng.choice(THRESHOLDS)
    return threads, threshold


EXERCISES = [
    Exercise(
        reference=tf_idf,
        make_case=_tf_idf_case,
        hint="Each weight is tf × log(N / n + 0.01). "
        "Divide them by the root of their sum of squares.",
        mistakes={
            "Scale the vector to length 1.": _unscaled_weights,
            "A vector's length is the root of its sum of squares, not its sum.": (
                lambda counts, spread, total: _unit(
                    _unscaled_weights(counts, spread, total), order=1
                )
            ),
            "Add 0.01 inside the logarithm. It gives a little weight to a word in every thread.": (
                lambda counts, spread, total: _unit(
                    _unscaled_weights(counts, spread, total, offset=0)
                )
            ),
        },
    ),
    Exercise(
        reference=b_cubed_precision,
        make_case=_b_cubed_case,
        hint="For each item, divide the items of its cluster that have its label, itself too, by "
        "the size of its cluster. Then take the mean over the items.",
        mistakes={
            "That is purity, which counts only each cluster's commonest label. B-cubed gives "
            "every item a share of its own.": _purity,
            "That is B-cubed recall. Precision divides by the size of the cluster.": (
                lambda labels, clusters: b_cubed_precision(clusters, labels)
            ),
        },
    ),
    Exercise(
        reference=fewest_and_most,
        make_case=_single_pass_case,
        hint="Run `single_pass` on each order, and count the distinct topics in each result.",
        mistakes={
            "That is only the given order. Try them all, with `itertools.permutations`.": (
                _in_given_order_only
            ),
            "Topics are numbered from 0, so there is one more than the largest number.": (
                lambda threads, threshold: np.subtract(fewest_and_most(threads, threshold), 1)
            ),
        },
    ),
]
