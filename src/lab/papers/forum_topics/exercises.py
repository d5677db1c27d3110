"""References, inputs and usual mistakes for the lesson on forum topics."""

from functools import cache
from itertools import permutations
from random import Random

import numpy as np

from lab.methods.topics import SinglePass
from lab.papers.common.exercise import Arguments, Exercise


def _words(random: Random, size: int) -> Arguments:
    total = random.choice([10, 20, 100])
    spread = [random.choice([1, 2, 5, total]) for _ in range(size + 1)]
    return random.choices(range(1, 6), k=size + 1), spread, total


def _unit(weights: np.ndarray, order: int = 2) -> np.ndarray:
    return weights / np.linalg.norm(weights, order)


def _weights(counts: list[int], spread: list[int], total: int, extra: float = 0.01) -> np.ndarray:
    return np.multiply(counts, np.log(np.divide(total, spread) + extra))


def tf_idf(counts: list[int], spread: list[int], total: int) -> np.ndarray:
    return _unit(_weights(counts, spread, total))


def _table(labels: list[str], clusters: list[int]) -> np.ndarray:
    """A row for each cluster, with its count of each label."""
    pairs = list(zip(clusters, labels, strict=True))
    return np.array([[pairs.count((c, label)) for label in set(labels)] for c in set(clusters)])


def b_cubed_precision(labels: list[str], clusters: list[int]) -> float:
    table = _table(labels, clusters)
    return float((table**2 / table.sum(axis=1, keepdims=True)).sum() / len(labels))


def _threads(random: Random, size: int) -> Arguments:
    """In two words, at angles such that no cosine is on the threshold."""
    vectors = [[1, 0], [4, 1], [2, 1], [1, 1], [1, 3], [0, 1]]
    return random.sample(vectors, 2 + (size > 1) + (size > 4)), random.choice(
        [0.55, 0.65, 0.75, 0.85]
    )


@cache
def _topics(threshold: float, *threads: tuple[int, ...]) -> int:
    return len(set(SinglePass(threshold).fit_predict(threads)))


def fewest_and_most(threads: list[list[int]], threshold: float) -> tuple[int, int]:
    counts = [_topics(threshold, *order) for order in permutations(map(tuple, threads))]
    return min(counts), max(counts)


EXERCISES = [
    Exercise(
        tf_idf,
        _words,
        "Each weight is tf × log(N / n + 0.01). Divide them by the root of their sum of squares.",
        {
            "Scale the vector to length 1.": _weights,
            "A vector's length is the root of its sum of squares, not its sum.": (
                lambda counts, spread, total: _unit(_weights(counts, spread, total), 1)
            ),
            "Add 0.01 inside the logarithm. It gives a little weight to a word in every thread.": (
                lambda counts, spread, total: _unit(_weights(counts, spread, total, 0))
            ),
        },
    ),
    Exercise(
        b_cubed_precision,
        lambda random, size: (
            random.choices("abc", k=size + 1),
            random.choices(range(1 + size // 2), k=size + 1),
        ),
        "For each item, divide the items of its cluster that have its label, itself too, by the "
        "size of its cluster. Then take the mean over the items.",
        {
            "That is purity, which counts only each cluster's commonest label. B-cubed gives "
            "every item a share of its own.": (
                lambda labels, clusters: _table(labels, clusters).max(axis=1).sum() / len(labels)
            ),
            "That is B-cubed recall. Precision divides by the size of the cluster.": (
                lambda labels, clusters: b_cubed_precision(clusters, labels)
            ),
        },
    ),
    Exercise(
        fewest_and_most,
        _threads,
        "Run `single_pass` on each order, and count the distinct topics in each result.",
        {
            "That is only the given order. Try them all, with `itertools.permutations`.": (
                lambda threads, threshold: [_topics(threshold, *map(tuple, threads))] * 2
            ),
            "Topics are numbered from 0, so there is one more than the largest number.": (
                lambda threads, threshold: np.subtract(fewest_and_most(threads, threshold), 1)
            ),
        },
    ),
]
