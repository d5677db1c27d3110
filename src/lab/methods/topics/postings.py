"""An inverted index of topics, so that a thread meets only the topics that share a term with it.

For each term it lists the topics that have the term, and the term's total weight in each. A term
cannot be in more topics than threads, so its list is given that much room and never grows.
"""

import numpy as np

from lab.text.compiled import compiled

Postings = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # starts, ends, topics, totals


@compiled
def empty_postings(terms: np.ndarray, width: int) -> Postings:
    room = np.bincount(terms, minlength=width)
    starts = np.cumsum(room) - room
    return starts, starts.copy(), np.empty(len(terms), np.uint32), np.empty(len(terms))


@compiled
def add(postings: Postings, terms: np.ndarray, weights: np.ndarray, topic: int) -> None:
    """Add a vector to a topic. Adding its negative takes it out again."""
    starts, ends, topics, totals = postings
    for i, term in enumerate(terms):
        at = ends[term] - 1
        while at >= starts[term] and topics[at] != topic:
            at -= 1
        if at < starts[term]:
            topics[ends[term]], totals[ends[term]] = topic, weights[i]
            ends[term] += 1
            continue
        totals[at] += weights[i]
        if abs(totals[at]) < 1e-10:
            ends[term] -= 1
            topics[at], totals[at] = topics[ends[term]], totals[ends[term]]


@compiled
def meet(
    postings: Postings, terms: np.ndarray, weights: np.ndarray, dots: np.ndarray, met: np.ndarray
) -> np.ndarray:
    """Add the vector's dot product with each topic to `dots`, and return the topics to look at.

    `dots` has a 0 for each topic, so the caller resets those topics; `met` is room for the answer.
    """
    starts, ends, topics, totals = postings
    entries = 0
    for term in terms:
        entries += ends[term] - starts[term]
    if entries > len(dots) // 2:  # then noting who was met costs more than looking at all
        for i, term in enumerate(terms):
            holders, held = topics[starts[term] : ends[term]], totals[starts[term] :]
            weight = weights[i]
            for at in range(len(holders)):
                dots[holders[at]] += weight * held[at]
        for number in range(len(dots)):
            met[number] = number
        return met[: len(dots)]
    count = 0
    for i, term in enumerate(terms):
        for at in range(starts[term], ends[term]):
            topic = topics[at]
            if dots[topic] == 0:
                met[count] = topic
                count += 1
            dots[topic] += weights[i] * totals[at]
    return met[:count]
