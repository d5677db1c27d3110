"""References, inputs and usual mistakes for the lesson on keyword weights."""

from random import Random

import numpy as np

from lab.papers.common.exercise import Exercise

Numbers = list[float]
_BETAS = [0.2, 0.5, 0.8]


def _weights(random: Random, size: int) -> Numbers:
    return random.choices([0.5, 1, 2, 3], k=size)


def score(f: Numbers, p: Numbers, n: Numbers) -> float:
    return float(np.dot(f, p) / np.dot(f, np.add(p, n)))


def _shrunk(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    return np.array([p, np.multiply(n, beta)])


def learn_own(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    return _shrunk(p, n, beta) * np.sum([p, n]) / _shrunk(p, n, beta).sum()


def positive_share(own: int, other: int, beta: float) -> float:
    return 1 / (1 + beta ** (own - other))


EXERCISES = [
    Exercise(
        score,
        lambda random, size: (
            random.choices([1, 2, 3], k=size),
            _weights(random, size),
            _weights(random, size),
        ),
        "Make two sums, of f × p and of f × (p + n), and divide the first by the second.",
        {
            "The result does not depend on `n`. Below the line is f × (p + n).": (
                lambda f, p, n: score(f, p, [1] * len(n))
            ),
            "The result does not depend on `f`. Each word counts as often as it occurs.": (
                lambda f, p, n: score([1] * len(f), p, n)
            ),
            "Add up first, and divide once. This is a mean of each word's own ratio.": (
                lambda f, p, n: np.average(np.divide(p, np.add(p, n)), weights=f)
            ),
            "That is the negative side's share. `p` goes above the line.": (
                lambda f, p, n: score(f, n, p)
            ),
        },
    ),
    Exercise(
        learn_own,
        lambda random, size: (
            _weights(random, size),
            _weights(random, size),
            random.choice(_BETAS),
        ),
        "Take the sum of all the weights, multiply `n` by β, and scale all back to that sum.",
        {
            "All the page's words share one scale factor. Do not scale each word alone.": (
                lambda p, n, beta: _shrunk(p, n, beta) * np.add(p, n) / _shrunk(p, n, beta).sum(0)
            ),
            "After equation 8, scale the weights so that their sum is as before.": _shrunk,
            "For a page of the class it is `n` that shrinks, not `p`.": (
                lambda p, n, beta: learn_own(n, p, beta)[::-1]
            ),
        },
    ),
    Exercise(
        positive_share,
        lambda random, size: (
            random.randint(0, size),
            random.randint(0, size),
            random.choice(_BETAS),
        ),
        "Start from p = n = 1. Each own page multiplies n by β, and each other page p.",
        {
            "Pages of the class shrink `n`, and other pages shrink `p`.": (
                lambda own, other, beta: positive_share(other, own, beta)
            ),
            "The result should depend on β. Each page multiplies a weight by it.": (
                lambda own, other, beta: own / (own + other)
            ),
        },
    ),
]
