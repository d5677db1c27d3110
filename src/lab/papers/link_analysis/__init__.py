"""Tables for Wen (2009), section 2.1: convergence, stability, communities and drift."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from lab.display.graphs import View, link_view
from lab.evaluate.comparison import Comparison
from lab.evaluate.statistics import means
from lab.methods import link_analysis
from lab.methods.site_search import RANKINGS, Query, rank_pages, top_pages
from lab.pages.page import Page
from lab.tasks.search import TOP, Search, Section

ROUNDS = 200
Rankings = Mapping[str, Callable[[Query], np.ndarray]]


def _changes(section: Section, root_share: float, jump: float) -> pd.DataFrame:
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


def _rounds_needed(history: pd.DataFrame, tolerance: float) -> pd.Series:
    """From one section's changes: for each method, the last round that still mattered."""
    tests = {"scores": history["change"] >= tolerance, "top ten": history["top_changed"]}
    return pd.Series(
        {
            f"{method}, {name}": (history["round"] * moving)[history["method"] == method].max()
            for method in history["method"].unique()
            for name, moving in tests.items()
        }
    )


def _root_overlap(section: Section, root_share: float) -> float:
    """The share of top authorities that HITS finds from both of two halves of the root set."""
    root, tops = section.query.root(root_share), []
    for half in (root[::2], root[1::2] if len(root) > 1 else root):
        base, inner = section.query.around(half)
        tops.append(set(base[top_pages(link_analysis.hits(inner.links, 1e-4)[0], TOP)]))
    return len(tops[0] & tops[1]) / max(1, *map(len, tops))


def _community_scores(
    section: Section, root_share: float, jump: float, threshold: float
) -> pd.Series:
    """How well topic-sensitive PageRank's community matches the section."""
    ranks = rank_pages(section.query, "topic PageRank", root_share, jump)
    found = link_analysis.community(ranks, threshold)
    right = np.isin(found, section.pages).sum()
    return pd.Series(
        {"precision": right / max(1, len(found)), "recall": right / len(section.pages)}
    )


def rankings(root_share: float = 0.05, jump: float = 0.15) -> Rankings:
    """Each method, as a function from a query to its pages' scores."""
    return {n: partial(rank_pages, method=n, root_share=root_share, jump=jump) for n in RANKINGS}


def _by_site(task: Search, rows: list[pd.Series]) -> pd.DataFrame:
    """From a row for each section to a mean for each site."""
    return pd.DataFrame(rows).groupby(np.array([s.site for s in task.sections])).mean()


def sites(task: Search) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "site": name,
            "pages": len(index.ids),
            "links_kept": index.links.nnz,
            "share_dropped": index.dropped,
            "queries": sum(section.site == name for section in task.sections),
        }
        for name, index in task.indexes.items()
    )


def convergence(
    task: Search, root_share: float, jump: float, tolerance: float, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """How far each round moves the scores, in 80% of queries; and the rounds that are needed."""
    histories = [_changes(section, root_share, jump) for section in task.sections]
    spread = pd.concat(histories).query("round <= 40").groupby(["method", "round"])["change"]
    curve = {"change": spread.median(), "low": spread.quantile(0.1), "high": spread.quantile(0.9)}
    needed = [_rounds_needed(history, tolerance) for history in histories]
    rounds = means(_by_site(task, needed), "what_settles", "rounds", seed)
    rounds["share_within_15"] = _by_site(task, [row <= 15 for row in needed]).mean().to_numpy()
    return pd.DataFrame(curve).clip(lower=1e-8).reset_index(), rounds


def communities(
    task: Search, root_share: float, jump: float, threshold: float, seed: int
) -> pd.DataFrame:
    rows = []
    for section in task.sections:
        rows.append(
            _community_scores(section, root_share, jump, threshold).add_prefix("community ")
        )
        rows[-1]["HITS, top ten shared"] = _root_overlap(section, root_share)
    return means(_by_site(task, rows), "measure", "share", seed)


def worst_drift(task: Search, methods: Rankings, result: Comparison) -> tuple[View, str]:
    """HITS's authorities, and the query: of those where it drifts, the worst beside plain text."""
    hits = result.of("HITS")["precision"]
    loss = (result.of("text only")["precision"] - hits).mask(hits == 1, -1)
    worst = task.sections[loss.idxmax()]
    index, scores = task.indexes[worst.site], methods["HITS"](worst.query)
    view = link_view(index.links, scores, index.names, set(worst.pages), meaning="in the section")
    return view, f'HITS on {worst.site}, for the query "{worst.name}".'


def search(task: Search, text: str, root_share: float, jump: float) -> tuple[pd.DataFrame, View]:
    """On the first site: each method's best pages for the text, or for its home page's title."""
    index = next(iter(task.indexes.values()))
    home = task.pages["html"][task.pages["id"] == task.pages["home"]].iloc[0]
    asked, methods = index.query(text or Page(home).title), rankings(root_share, jump)
    tops = {name: pd.Series(index.ids[top_pages(rank(asked))]) for name, rank in methods.items()}
    ranks = link_analysis.pagerank(index.links, jump)
    root = set(asked.root(root_share))
    view = link_view(index.links, ranks, index.names, root, meaning="matches the query")
    return pd.DataFrame(tops), view
