"""How the iterative link methods behave on a section: convergence, stability and communities."""

from itertools import islice

import numpy as np
import pandas as pd

from lab.evaluate.tasks.search import TOP, Section
from lab.methods import link_analysis
from lab.methods.site_search import rank_pages, top_pages

ROUNDS = 200


def changes(section: Section, root_share: float, jump: float) -> pd.DataFrame:
    """`method, round, change, top_changed`: how far each round moves the scores, at unit length."""
    _, inner = section.query.around(section.query.root(root_share))
    histories = {
        "HITS": (scores[0] for scores in link_analysis.hits_rounds(inner.links)),
        "PageRank": link_analysis.pagerank_rounds(section.query.links, jump),
    }
    frames = []
    for method, history in histories.items():
        scores = np.array(list(islice(history, ROUNDS + 1)))
        scores /= np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), 1e-300)
        change = np.linalg.norm(np.diff(scores, axis=0), axis=1)
        tops = np.sort(np.argsort(-scores.round(9), axis=1, kind="stable")[:, :TOP], axis=1)
        columns = {"change": change, "top_changed": np.diff(tops, axis=0).any(axis=1)}
        frames.append(pd.DataFrame({"method": method, "round": range(1, ROUNDS + 1), **columns}))
    return pd.concat(frames).assign(site=section.site)


def rounds_needed(history: pd.DataFrame, tolerance: float) -> pd.Series:
    """From one section's `changes`: for each method, the last round that still mattered."""
    tests = {"scores": history["change"] >= tolerance, "top ten": history["top_changed"]}
    return pd.Series(
        {
            f"{method}, {name}": (history["round"] * moving)[history["method"] == method].max()
            for method in history["method"].unique()
            for name, moving in tests.items()
        }
    )


def root_overlap(section: Section, root_share: float) -> float:
    """The share of top authorities that HITS finds from both of two halves of the root set."""
    root, tops = section.query.root(root_share), []
    for half in (root[::2], root[1::2] if len(root) > 1 else root):
        base, inner = section.query.around(half)
        tops.append(set(base[top_pages(link_analysis.hits(inner.links, 1e-4)[0], TOP)]))
    return len(tops[0] & tops[1]) / max(1, *map(len, tops))


def community_scores(
    section: Section, root_share: float, jump: float, threshold: float
) -> pd.Series:
    """How well topic-sensitive PageRank's community matches the section."""
    ranks = rank_pages(section.query, "topic PageRank", root_share, jump)
    found = link_analysis.community(ranks, threshold)
    right = np.isin(found, section.pages).sum()
    return pd.Series(
        {"precision": right / max(1, len(found)), "recall": right / len(section.pages)}
    )
