"""The exercises of the lesson on link analysis.

Each has a reference solution, a function that makes a random case of a given size, and the usual
mistakes with the hint that each earns. Students see the references' names and parameters.
"""

from random import Random

import numpy as np

from lab.papers.common.exercise import Arguments, Exercise


def _random_links(rng: Random, n_pages: int) -> np.ndarray:
    """A link matrix in which every page links to another, and none to itself."""
    links = np.zeros((n_pages, n_pages), dtype=int)
    for page in range(n_pages):
        others = [other for other in range(n_pages) if other != page]
        n_links = rng.randint(1, len(others))
        links[page, rng.sample(others, n_links)] = 1
    return links


def pagerank_round(links: np.ndarray, rank: np.ndarray, jump: float) -> np.ndarray:
    """The ranks after one round of equation 2.2."""
    return jump / len(rank) + (1 - jump) * _votes(links, rank)


def _votes(links: np.ndarray, rank: np.ndarray) -> np.ndarray:
    """What each page gets when every page splits its rank among its links out."""
    return (links / links.sum(axis=1, keepdims=True)).T @ rank


def _pagerank_case(rng: Random, size: int) -> Arguments:
    # The ranks are whole tenths that add up to 1: the lengths between cuts in a line of ten.
    cuts = sorted(rng.sample(range(1, 10), size))
    rank = np.diff([0, *cuts, 10]) / 10
    links = _random_links(rng, len(rank))
    jump = rng.choice([0.1, 0.2, 0.4])
    return links, rank, jump


def hits_round(links: np.ndarray, hub: np.ndarray) -> np.ndarray:
    """The authorities and then the hubs after one round of HITS, with shape (2, n_pages)."""
    authority = hub @ links
    new_hub = links @ links.T @ hub
    return _unit_rows(authority, new_hub)


def _unit_rows(*scores: np.ndarray, order: int = 2) -> np.ndarray:
    return np.array(scores) / np.linalg.norm(scores, order, axis=1, keepdims=True)


def _hits_case(rng: Random, size: int) -> Arguments:
    n_pages = size + 1
    links = _random_links(rng, n_pages)
    hub = np.array(rng.choices([1.0, 2.0, 3.0], k=n_pages))
    return links, hub


def dominance(m: int, n: int, rounds: int) -> float:
    """The ratio of two groups' authority scores after so many rounds of HITS.

    One group has m hubs that each link to its m authorities, and the other has n of each.
    """
    return (m / n) ** (2 * rounds - 1)


def _dominance_case(rng: Random, size: int) -> Arguments:
    m = rng.randint(2, size + 2)
    n = rng.randint(1, 3)
    rounds = rng.randint(1, 4)
    return m, n, rounds


EXERCISES = [
    Exercise(
        reference=pagerank_round,
        make_case=_pagerank_case,
        hint="Each page splits its rank among its links out. `links[v, u]` is a link from v to u.",
        mistakes={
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
        reference=hits_round,
        make_case=_hits_case,
        hint="An authority adds up the hubs that link to it. A hub then adds up the new "
        "authorities that it links to. Scale both to length 1.",
        mistakes={
            "The links are read backwards. `links[q, p]` is a link from q to p.": (
                lambda links, hub: hits_round(links.T, hub)
            ),
            "The new hubs come from the new authorities, not from the old hubs.": (
                lambda links, hub: _unit_rows(hub @ links, links @ hub)
            ),
            "Length 1 means that the squares add up to 1, not the scores.": (
                lambda links, hub: _unit_rows(*hits_round(links, hub), order=1)
            ),
            "Give the authorities first, and the hubs second.": (
                lambda links, hub: hits_round(links, hub)[::-1]
            ),
        },
    ),
    Exercise(
        reference=dominance,
        make_case=_dominance_case,
        hint="After round 1 an authority has m votes. What does each later round multiply that by?",
        mistakes={
            "Each round after the first multiplies twice: once for the hubs, and once for the "
            "authorities.": lambda m, n, rounds: (m / n) ** rounds,
            "The first round multiplies only once, because every hub starts at 1.": (
                lambda m, n, rounds: (m / n) ** (2 * rounds)
            ),
        },
    ),
]
