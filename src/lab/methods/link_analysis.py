"""Wen (2009), section 2.1: link analysis on sparse matrices.

`links[i, j]` is the weight of the link from page i to page j. Equation numbers are the thesis's.
"""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from scipy import sparse

from lab.errors import LabError

MAX_ROUNDS = 10_000


def settle(rounds: Iterator[np.ndarray], tolerance: float = 1e-10) -> np.ndarray:
    """The first scores that differ from the last round's by less than `tolerance` in all."""
    previous = next(rounds)
    for scores in islice(rounds, MAX_ROUNDS):
        if np.abs(scores - previous).sum() < tolerance:
            return scores
        previous = scores
    raise LabError(f"The scores did not converge in {MAX_ROUNDS:,} rounds.")


def pagerank_rounds(
    links: Any, jump: float = 0.15, relevance: np.ndarray | None = None
) -> Iterator[np.ndarray]:
    """Equations 2.2 and 2.3. A page without links out, a rank sink, sends its surfer on a jump."""
    if not 0 < jump <= 1:
        raise LabError(f"jump must be above 0 and at most 1, not {jump}.")
    links = sparse.csr_array(links, dtype=float)
    landing = np.ones(links.shape[0]) if relevance is None else np.asarray(relevance, dtype=float)
    if not landing.sum() > 0:
        raise LabError("No page is relevant to the topic, so the surfer has nowhere to land.")
    landing, degrees = landing / landing.sum(), links.sum(axis=1)
    shares = np.divide(1 - jump, degrees, out=np.zeros(len(degrees)), where=degrees > 0)
    rank, inward = np.full(len(degrees), 1 / len(degrees)), links.T
    while True:
        yield rank
        followed = inward @ (rank * shares)
        rank = followed + (1 - followed.sum()) * landing


def pagerank(links: Any, jump: float = 0.15, relevance: np.ndarray | None = None) -> np.ndarray:
    """With each page's `relevance` to a topic, this is topic-sensitive PageRank."""
    return settle(pagerank_rounds(links, jump, relevance))


def community(ranks: np.ndarray, threshold: float = 2.0) -> np.ndarray:
    """The pages whose rank is above `threshold` times an even share."""
    return np.flatnonzero(ranks * len(ranks) > threshold)


def root_set(similarity: np.ndarray, size: int = 200) -> np.ndarray:
    """The pages most like the query; none that has nothing in common with it."""
    best = np.argsort(-similarity.round(12), kind="stable")[:size]
    return best[similarity[best] > 0]


def base_set(links: Any, root: np.ndarray) -> np.ndarray:
    """The root set, the pages that it links to, and the pages that link to it."""
    chosen = np.zeros(links.shape[0])
    chosen[root] = 1
    return np.flatnonzero(chosen + links @ chosen + links.T @ chosen)


def _unit(scores: np.ndarray) -> np.ndarray:
    return scores / (np.linalg.norm(scores) or 1)


def hits_rounds(links: Any) -> Iterator[np.ndarray]:
    """Equations 2.4 to 2.7. Each round gives shape (2, pages): authorities, then hubs."""
    links = sparse.csr_array(links, dtype=float)
    inward, authority = links.T, _unit(np.ones(links.shape[0]))
    hub = authority
    while True:
        yield np.stack([authority, hub])
        authority = _unit(inward @ hub)
        hub = _unit(links @ authority)


def hits(links: Any, tolerance: float = 1e-10) -> np.ndarray:
    return settle(hits_rounds(links), tolerance)


def arc(links: Any, topic_words: Any, tolerance: float = 1e-10) -> np.ndarray:
    """HITS, with each link weighing 1 plus the number of topic words in and around its text."""
    links = sparse.csr_array(links, dtype=float)
    return hits(links + links.multiply(topic_words), tolerance)


def average(links: Any, similarity: np.ndarray) -> np.ndarray:
    """Equation 2.8: the mean similarity to the query of the pages that link in."""
    inward = sparse.csr_array(links, dtype=float).sign().T
    return inward @ similarity / np.maximum(inward.sum(axis=1), 1)


def sim(links: Any, similarity: np.ndarray) -> np.ndarray:
    """Equation 2.9: `average`, plus the page's own similarity."""
    return similarity + average(links, similarity)
