"""Solutions to the exercises of lessons/link_analysis.ipynb. Paste one over its stub."""

import numpy as np


def pagerank_round(links, rank, jump):
    return jump / len(rank) + (1 - jump) * (rank / links.sum(axis=1)) @ links


def hits_round(links, hub):
    authority = links.T @ hub
    hub = links @ authority
    return authority / np.linalg.norm(authority), hub / np.linalg.norm(hub)


def dominance(m, n, rounds):
    # The first round counts in-links, and each later one multiplies by hubs times authorities.
    return (m / n) ** (2 * rounds - 1)
