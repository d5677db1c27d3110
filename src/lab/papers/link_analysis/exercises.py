"""References, inputs and usual mistakes for the lesson on link analysis."""

from random import Random

import numpy as np

from lab.papers.common.exercise import Arguments, Exercise


def _links(random: Random, size: int) -> np.ndarray:
    """Every page links to another, and none to itself."""
    links = np.zeros((size + 1, size + 1), dtype=int)
    for page in range(size + 1):
        others = [other for other in range(size + 1) if other != page]
        links[page, random.sample(others, random.randint(1, size))] = 1
    return links


def _surfing(random: Random, size: int) -> Arguments:
    tenths = np.diff([0, *sorted(random.sample(range(1, 10), size)), 10])
    return _links(random, size), tenths / 10, random.choice([0.1, 0.2, 0.4])


def _votes(links: np.ndarray, rank: np.ndarray) -> np.ndarray:
    return (links / links.sum(axis=1, keepdims=True)).T @ rank


def pagerank_round(links: np.ndarray, rank: np.ndarray, jump: float) -> np.ndarray:
    return jump / len(rank) + (1 - jump) * _votes(links, rank)


def _scaled(*scores: np.ndarray, order: int = 2) -> np.ndarray:
    return np.array(scores) / np.linalg.norm(scores, order, axis=1, keepdims=True)


def hits_round(links: np.ndarray, hub: np.ndarray) -> np.ndarray:
    return _scaled(hub @ links, links @ links.T @ hub)


def dominance(m: int, n: int, rounds: int) -> float:
    return (m / n) ** (2 * rounds - 1)


EXERCISES = [
    Exercise(
        pagerank_round,
        _surfing,
        "Each page splits its rank among its links out. `links[v, u]` is a link from v to u.",
        {
            "d and 1 - d are swapped. Here `jump` is the chance of a jump; many books use d for "
            "the chance of following a link.": (
                lambda links, rank, jump: pagerank_round(links, rank, 1 - jump)
            ),
            "Divide each page's rank by the number of its links out.": (
                lambda links, rank, jump: jump / len(rank) + (1 - jump) * rank @ links
            ),
            "A jump lands on one of all the pages, so divide `jump` by their number.": (
                lambda links, rank, jump: jump + (1 - jump) * _votes(links, rank)
            ),
        },
    ),
    Exercise(
        hits_round,
        lambda random, size: (
            _links(random, size),
            np.array(random.choices([1.0, 2.0, 3.0], k=size + 1)),
        ),
        "An authority adds up the hubs that link to it. A hub then adds up the new authorities "
        "that it links to. Scale both to length 1.",
        {
            "The links are read backwards. `links[q, p]` is a link from q to p.": (
                lambda links, hub: hits_round(links.T, hub)
            ),
            "The new hubs come from the new authorities, not from the old hubs.": (
                lambda links, hub: _scaled(hub @ links, links @ hub)
            ),
            "Length 1 means that the squares add up to 1, not the scores.": (
                lambda links, hub: _scaled(*hits_round(links, hub), order=1)
            ),
            "Give the authorities first, and the hubs second.": (
                lambda links, hub: hits_round(links, hub)[::-1]
            ),
        },
    ),
    Exercise(
        dominance,
        lambda random, size: (
            random.randint(2, size + 2),
            random.randint(1, 3),
            random.randint(1, 4),
        ),
        "After round 1 an authority has m votes. What does each later round multiply that by?",
        {
            "Each round after the first multiplies twice: once for the hubs, and once for the "
            "authorities.": lambda m, n, rounds: (m / n) ** rounds,
            "The first round multiplies only once, because every hub starts at 1.": (
                lambda m, n, rounds: (m / n) ** (2 * rounds)
            ),
        },
    ),
]
