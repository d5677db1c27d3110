"""The analyses behind the tables on link analysis, for Wen (2009), section 2.1.

They ask how fast HITS and PageRank settle, how well a community matches a site's section, and how
far a ranking drifts from its query. Each takes a `Search` task, in which every section gives one
query. A mean is taken over each site's sections first, so that each site counts once.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from itertools import islice

import numpy as np
import pandas as pd

from lab.display.graphs import View, link_view
from lab.evaluate.comparison import Comparison
from lab.evaluate.statistics import column_means
from lab.methods import link_analysis
from lab.methods.site_search import DECIMALS, HITS_TOLERANCE, RANKINGS, Query, rank_pages, top_pages
from lab.pages.page import Page
from lab.tasks.search import TOP, Search, Section

Rankings = Mapping[str, Callable[[Query], np.ndarray]]

ROUNDS = 200  # for which each method is followed
PLOTTED_ROUNDS = 40
CLAIMED_ROUNDS = 15  # the thesis says that HITS settles in 10 to 15 rounds
MIN_PLOTTED_CHANGE = 1e-8  # the plot has a log scale, which cannot show 0
MIN_NORM = 1e-300  # so that scores which are all 0 can be scaled


def rankings(root_share: float = 0.2, jump: float = 0.15) -> Rankings:
    """Make the methods that are compared on a `Search` task.

    Parameters
    ----------
    root_share
        The share of a site's pages in the root set, which is kept between 10 and 200 pages.
    jump
        The probability that PageRank's surfer jumps.

    Returns
    -------
    dict
        By name, a function from a query to its pages' scores.

    Examples
    --------
    >>> from lab.papers.link_analysis import rankings
    >>> list(rankings())
    ['text only', 'PageRank', 'topic PageRank', 'HITS', 'ARC', 'Average', 'Sim']
    """
    return {
        name: partial(rank_pages, method=name, root_share=root_share, jump=jump)
        for name in RANKINGS
    }


def sites(task: Search) -> pd.DataFrame:
    """Describe each site of a task.

    Parameters
    ----------
    task
        The sites and their sections.

    Returns
    -------
    DataFrame
        A row for each `site`, with its numbers of `pages`, `links_kept` and `queries`.
        `share_dropped` is the share of its links that were the template's.

    Examples
    --------
    >>> from lab.evaluate.tasks import Search
    >>> from lab.papers.link_analysis import sites
    >>> pages = lab.load("sites", sample=True)
    >>> table = sites(Search(pages))
    >>> list(table.columns)
    ['site', 'pages', 'links_kept', 'share_dropped', 'queries']
    >>> int(table["pages"].sum()) == len(pages)
    True
    """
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
    """Measure how fast HITS settles on each query's base set, and PageRank on the whole site.

    Parameters
    ----------
    task
        The sites and their sections.
    root_share, jump
        As in `rankings`.
    tolerance
        Scores, at unit length, have settled once no later round moves them by so much.
    seed
        For the intervals.

    Returns
    -------
    curve : DataFrame
        For each `method` and each `round` up to 40, the median `change` in the scores. The band
        from `low` to `high` holds 80% of the queries.
    rounds : DataFrame
        For each method's scores and for its top ten, the mean `rounds` until they settle, with an
        interval, and the share of queries that settle within 15.

    Examples
    --------
    >>> from lab.evaluate.tasks import Search
    >>> from lab.papers.link_analysis import convergence
    >>> task = Search(lab.load("sites", sample=True), sections_per_site=1)
    >>> curve, rounds = convergence(task, root_share=0.2, jump=0.15, tolerance=0.001, seed=0)
    >>> rounds["what_settles"].tolist()
    ['HITS, scores', 'HITS, top ten', 'PageRank, scores', 'PageRank, top ten']
    """
    histories = [_history(section, root_share, jump) for section in task.sections]

    all_rounds = pd.concat(histories)
    plotted = all_rounds[all_rounds["round"] <= PLOTTED_ROUNDS]
    changes = plotted.groupby(["method", "round"])["change"]
    curve = pd.DataFrame(
        {"change": changes.median(), "low": changes.quantile(0.1), "high": changes.quantile(0.9)}
    )
    curve = curve.clip(lower=MIN_PLOTTED_CHANGE).reset_index()

    rounds_needed = [_rounds_needed(history, tolerance) for history in histories]
    rounds = column_means(_mean_by_site(task, rounds_needed), "what_settles", "rounds", seed)
    is_within_claim = [needed <= CLAIMED_ROUNDS for needed in rounds_needed]
    rounds["share_within_15"] = _mean_by_site(task, is_within_claim).mean().to_numpy()
    return curve, rounds


def _history(section: Section, root_share: float, jump: float) -> pd.DataFrame:
    """What each round of each method changes, for one query: `_changes`, with the `method`."""
    query = section.query
    _, base_query = query.around(query.root(root_share))
    authorities = (scores[0] for scores in link_analysis.hits_rounds(base_query.links))
    ranks = link_analysis.pagerank_rounds(query.links, jump)
    return pd.concat(
        [_changes(authorities).assign(method="HITS"), _changes(ranks).assign(method="PageRank")]
    )


def _changes(rounds: Iterator[np.ndarray]) -> pd.DataFrame:
    """For each `round`, the `change` in the scores at unit length, and if the `top_changed`."""
    scores = np.array(list(islice(rounds, ROUNDS + 1)))  # shape (ROUNDS + 1, n_pages)
    scores /= np.maximum(np.linalg.norm(scores, axis=1, keepdims=True), MIN_NORM)
    best_first = np.argsort(-scores.round(DECIMALS), axis=1, kind="stable")
    top_sets = np.sort(best_first[:, :TOP], axis=1)  # the order within the top does not count
    return pd.DataFrame(
        {
            "round": range(1, ROUNDS + 1),
            "change": np.linalg.norm(np.diff(scores, axis=0), axis=1),
            "top_changed": np.diff(top_sets, axis=0).any(axis=1),
        }
    )


def _rounds_needed(history: pd.DataFrame, tolerance: float) -> pd.Series:
    """The last round that moved each method's scores, and its top ten. It is 0 if none did."""
    last_rounds = {}
    for method, changes in history.groupby("method", sort=False):
        scores_moved = changes["change"] >= tolerance
        last_rounds[f"{method}, scores"] = changes["round"].where(scores_moved, 0).max()
        last_rounds[f"{method}, top ten"] = changes["round"].where(changes["top_changed"], 0).max()
    return pd.Series(last_rounds)


def _mean_by_site(task: Search, rows: list[pd.Series]) -> pd.DataFrame:
    """From a row for each of the task's sections, give a row of means for each site."""
    site_names = np.array([section.site for section in task.sections])
    return pd.DataFrame(rows).groupby(site_names).mean()


def communities(
    task: Search,
    root_share: float,
    jump: float,
    threshold: float,
    seed: int,
    other_root: str = "smaller",
) -> pd.DataFrame:
    """Measure how well communities match the sections, and how much HITS needs its root set.

    Parameters
    ----------
    task
        The sites and their sections.
    root_share, jump
        As in `rankings`.
    threshold
        A community's members have a topic-sensitive PageRank above this multiple of an even share.
    seed
        For the intervals.
    other_root
        Which two root sets HITS is given: the usual one and a "smaller", which is its better half,
        or two "disjoint" halves of it.

    Returns
    -------
    DataFrame
        The mean `share` for each `measure`, with an interval. Two are the community's precision and
        recall. The third is the share of the top ten that HITS finds from both root sets.

    Examples
    --------
    >>> from lab.evaluate.tasks import Search
    >>> from lab.papers.link_analysis import communities
    >>> task = Search(lab.load("sites", sample=True), sections_per_site=1)
    >>> communities(task, root_share=0.2, jump=0.15, threshold=2.0, seed=0)["measure"].tolist()
    ['community precision', 'community recall', 'HITS, top ten shared']
    """
    rows = []
    for section in task.sections:
        ranks = rank_pages(section.query, "topic PageRank", root_share, jump)
        members = link_analysis.community(ranks, threshold)
        n_correct = np.isin(members, section.pages).sum()
        shares = {
            "community precision": n_correct / max(1, len(members)),
            "community recall": n_correct / len(section.pages),
            "HITS, top ten shared": _shared_authorities(section.query, root_share, other_root),
        }
        rows.append(pd.Series(shares))
    return column_means(_mean_by_site(task, rows), "measure", "share", seed)


def _shared_authorities(query: Query, root_share: float, other_root: str) -> float:
    """The share of the top authorities that HITS finds from both of two root sets."""
    root = query.root(root_share)  # the best match first
    if other_root == "smaller":
        first_root = root
        second_root = root[: max(1, len(root) // 2)]
    else:
        first_root = root[::2]
        second_root = root[1::2] if len(root) > 1 else root
    first_top = _top_authorities(query, first_root)
    second_top = _top_authorities(query, second_root)
    return len(first_top & second_top) / max(1, len(first_top), len(second_top))


def _top_authorities(query: Query, root: np.ndarray) -> set[int]:
    base, base_query = query.around(root)
    authority, _ = link_analysis.hits(base_query.links, HITS_TOLERANCE)
    return set(base[top_pages(authority, TOP)])


def worst_drift(task: Search, methods: Rankings, result: Comparison) -> tuple[View, str]:
    """Draw the query on which HITS does worst beside text alone, of those on which it drifts.

    Parameters
    ----------
    task
        The sites and their sections.
    methods
        What `rankings` gave.
    result
        What `lab.compare` gave for those methods on that task. It needs "HITS" and "text only".

    Returns
    -------
    view : View
        The site's pages, sized by authority, with those of the section marked.
    caption : str
        It names the site and the query.

    Examples
    --------
    >>> from lab.evaluate.tasks import Search
    >>> from lab.papers.link_analysis import rankings, worst_drift
    >>> task = Search(lab.load("sites", sample=True), sections_per_site=1)
    >>> view, caption = worst_drift(task, rankings(), lab.compare(rankings(), task))
    >>> caption
    'HITS on ..., for the query "...".'
    """
    hits_precision = result.of("HITS")["precision"]
    loss = result.of("text only")["precision"] - hits_precision
    loss = loss.mask(hits_precision == 1, -1)  # where HITS does not drift, the least loss possible
    section = task.sections[loss.idxmax()]

    index = task.indexes[section.site]
    authority = methods["HITS"](section.query)
    view = link_view(
        index.links, authority, index.names, set(section.pages), meaning="in the section"
    )
    return view, f'HITS on {section.site}, for the query "{section.name}".'


def search(task: Search, text: str, root_share: float, jump: float) -> tuple[pd.DataFrame, View]:
    """Search the task's first site by every method. It needs no gold sections.

    Parameters
    ----------
    task
        Only its first site is used.
    text
        The query. If it is "", the home page's title is taken.
    root_share, jump
        As in `rankings`.

    Returns
    -------
    top_pages : DataFrame
        A column for each method, with the ids of its ten best pages, the best first.
    view : View
        The site's pages, sized by PageRank, with those of the root set marked.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Search
    >>> from lab.papers.link_analysis import search
    >>> html = ['说到绿茶，请看<a href="b.html">这里</a>', "龙井"]
    >>> pages = pd.DataFrame({"id": ["a.html", "b.html"], "html": html})
    >>> task = Search(pages.assign(site="tea", home="a.html"))
    >>> top_pages, view = search(task, "绿茶", root_share=0.2, jump=0.15)
    >>> top_pages["text only"][0], top_pages["HITS"][0]
    ('a.html', 'b.html')
    """
    index = next(iter(task.indexes.values()))
    is_home = task.pages["id"] == task.pages["home"]
    home_html = task.pages["html"][is_home].iloc[0]
    query = index.query(text or Page(home_html).title)

    best_pages = {
        name: pd.Series(index.ids[top_pages(method(query))])
        for name, method in rankings(root_share, jump).items()
    }
    ranks = link_analysis.pagerank(index.links, jump)
    root = set(query.root(root_share))
    view = link_view(index.links, ranks, index.names, root, meaning="matches the query")
    return pd.DataFrame(best_pages), view
