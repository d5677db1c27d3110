"""The exercises of the lesson on keyword weights.

Each has a reference answer, a maker of random inputs, and the usual mistakes that earn a hint of
their own. `EXERCISES`, at the end, puts them together.

As in the lesson's equations, `f` lists the frequencies of a page's keywords, and `p` and `n` their
positive and negative weights in one class.
"""

from random import Random

import numpy as np

from lab.papers.common.exercise import Arguments, Exercise

Numbers = list[float]
_BETAS = [0.2, 0.5, 0.8]


def _random_weights(rng: Random, size: int) -> Numbers:
    return rng.choices([0.5, 1, 2, 3], k=size)


# Exercise 1: a page's score for a class.


def score(f: Numbers, p: Numbers, n: Numbers) -> float:
    """Return the positive weights' share of the vote (equation 7)."""
    return float(np.dot(f, p) / np.dot(f, np.add(p, n)))


def _score_case(rng: Random, size: int) -> Arguments:
    f = rng.choices([1, 2, 3], k=size)
    p = _random_weights(rng, size)
    n = _random_weights(rng, size)
    return f, p, n


def _score_without_n(f: Numbers, p: Numbers, n: Numbers) -> float:
    return score(f, p, [1] * len(n))


def _score_without_f(f: Numbers, p: Numbers, n: Numbers) -> float:
    return score([1] * len(f), p, n)


def _mean_of_ratios(f: Numbers, p: Numbers, n: Numbers) -> float:
    return np.average(np.divide(p, np.add(p, n)), weights=f)


def _negative_share(f: Numbers, p: Numbers, n: Numbers) -> float:
    return score(f, n, p)


# Exercise 2: learning from a page of the class.


def learn_own(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    """Shrink `n` (equation 8), and scale all the weights back to their sum (equations 10 to 12).

    The result has shape (2, n_keywords): the new `p`, then the new `n`.
    """
    shrunk = _shrunk(p, n, beta)
    return shrunk * np.sum([p, n]) / shrunk.sum()


def _shrunk(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    """Return the weights after equation 8 alone. To stop here is one of the usual mistakes."""
    return np.array([p, np.multiply(n, beta)])


def _learning_case(rng: Random, size: int) -> Arguments:
    p = _random_weights(rng, size)
    n = _random_weights(rng, size)
    beta = rng.choice(_BETAS)
    return p, n, beta


def _each_word_scaled_alone(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    shrunk = _shrunk(p, n, beta)
    return shrunk * np.add(p, n) / shrunk.sum(axis=0)


def _p_shrunk_for_n(p: Numbers, n: Numbers, beta: float) -> np.ndarray:
    new_n, new_p = learn_own(n, p, beta)
    return np.array([new_p, new_n])


# Exercise 3: what a word's weights come to.


def positive_share(own: int, other: int, beta: float) -> float:
    """Return p / (p + n) for a word seen on `own` pages of the class and `other` of the rest."""
    return 1 / (1 + beta ** (own - other))


def _share_case(rng: Random, size: int) -> Arguments:
    own = rng.randint(0, size)
    other = rng.randint(0, size)
    beta = rng.choice(_BETAS)
    return own, other, beta


def _classes_swapped(own: int, other: int, beta: float) -> float:
    return positive_share(other, own, beta)


def _share_of_pages(own: int, other: int, beta: float) -> float:
    return own / (own + other)


EXERCISES = [
    Exercise(
        reference=score,
        make_case=_score_case,
        hint="Make two sums, of f × p and of f × (p + n), and divide the first by the second.",
        mistakes={
            "The result does not depend on `n`. Below the line is f × (p + n).": _score_without_n,
            "The result does not depend on `f`. Each word counts as often as it occurs.": (
                _score_without_f
            ),
            "Add up first, and divide once. This is a mean of each word's own ratio.": (
                _mean_of_ratios
            ),
            "That is the negative side's share. `p` goes above the line.": _negative_share,
        },
    ),
    Exercise(
        reference=learn_own,
        make_case=_learning_case,
        hint="Take the sum of all the weights, multiply `n` by β, and scale all back to that sum.",
        mistakes={
            "All the page's words share one scale factor. Do not scale each word alone.": (
                _each_word_scaled_alone
            ),
            "After equation 8, scale the weights so that their sum is as before.": _shrunk,
            "For a page of the class it is `n` that shrinks, not `p`.": _p_shrunk_for_n,
        },
    ),
    Exercise(
        reference=positive_share,
        make_case=_share_case,
        hint="Start from p = n = 1. Each own page multiplies n by β, and each other page p.",
        mistakes={
            "Pages of the class shrink `n`, and other pages shrink `p`.": _classes_swapped,
            "The result should depend on β. Each page multiplies a weight by it.": _share_of_pages,
        },
    ),
]
