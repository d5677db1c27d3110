"""An inverted index of topics, so that a thread is compared only with those that share a term.

A topic is the sum of its threads' vectors. For each term, the index has a posting list: the topics
that have the term, and the term's total weight in each. A term cannot be in more topics than
threads, so its list is given that much room and never has to grow.

A sparse vector is passed as two arrays of one length, its `terms` and their `weights`.
"""

from typing import NamedTuple

import numpy as np

from lab.text.compiled import compiled

ROUNDING_ERROR = 1e-10  # a smaller total means that all of the term's weight has been taken out


class Postings(NamedTuple):
    """The posting lists, laid end to end. That of a term is `starts[term] : ends[term]`."""

    starts: np.ndarray  # shape (n_terms,)
    ends: np.ndarray  # shape (n_terms,)
    topics: np.ndarray  # the topic of each posting
    totals: np.ndarray  # the term's total weight in that topic


@compiled
def empty_postings(all_terms: np.ndarray) -> Postings:
    """Make an index without topics, with room for vectors that together have these terms."""
    capacity = np.bincount(all_terms, minlength=1)
    starts = np.cumsum(capacity) - capacity
    topics = np.empty(len(all_terms), np.uint32)
    totals = np.empty(len(all_terms))
    return Postings(starts, starts.copy(), topics, totals)


@compiled
def add_to_topic(postings: Postings, terms: np.ndarray, weights: np.ndarray, topic: int) -> None:
    """Add a vector to a topic. Adding its negative takes it out again."""
    starts, ends, topics, totals = postings
    for i, term in enumerate(terms):
        position = ends[term] - 1
        while position >= starts[term] and topics[position] != topic:
            position -= 1

        if position < starts[term]:  # the term is new to the topic
            topics[ends[term]] = topic
            totals[ends[term]] = weights[i]
            ends[term] += 1
            continue

        totals[position] += weights[i]
        if abs(totals[position]) < ROUNDING_ERROR:
            # The list's last posting takes the place of the empty one.
            ends[term] -= 1
            topics[position] = topics[ends[term]]
            totals[position] = totals[ends[term]]


@compiled
def dot_with_topics(
    postings: Postings, terms: np.ndarray, weights: np.ndarray, dots: np.ndarray, buffer: np.ndarray
) -> np.ndarray:
    """Put a vector's dot product with each topic in `dots`, and return the candidate topics.

    The candidates include every topic that shares a term with the vector. They are written to
    `buffer`, so that no call allocates. `dots`, of shape (n_topics,), must be all zeros, and the
    caller sets the candidates' entries back to zero once it has read them.
    """
    starts, ends, topics, totals = postings
    n_topics = len(dots)
    n_postings = 0
    for term in terms:
        n_postings += ends[term] - starts[term]

    # With so many postings, noting which topics they touch costs more than returning all topics.
    if n_postings > n_topics // 2:
        for i, term in enumerate(terms):
            term_topics = topics[starts[term] : ends[term]]
            term_totals = totals[starts[term] :]
            weight = weights[i]
            for position in range(len(term_topics)):
                dots[term_topics[position]] += weight * term_totals[position]
        for number in range(n_topics):
            buffer[number] = number
        return buffer[:n_topics]

    n_candidates = 0
    for i, term in enumerate(terms):
        for position in range(starts[term], ends[term]):
            topic = topics[position]
            if dots[topic] == 0:
                buffer[n_candidates] = topic
                n_candidates += 1
            dots[topic] += weights[i] * totals[position]
    return buffer[:n_candidates]
