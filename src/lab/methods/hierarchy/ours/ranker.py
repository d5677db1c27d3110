"""Build a site's tree: take the parents that pages declare, and rank the rest by learnt weights."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from itertools import chain

import numpy as np

from lab.methods.hierarchy.ours.breadcrumbs import declared
from lab.methods.hierarchy.ours.candidates import Candidates, Pair, candidates_of_cues
from lab.methods.hierarchy.ours.cues import CUES
from lab.methods.logit import log_softmax
from lab.pages.site import Site
from lab.paths import MODELS

FORMAT = 1  # the version of the model file
ALL_CUES = ("breadcrumbs", *CUES)
TIE_DECIMALS = 6  # log probabilities that agree to this many places are tied


def site_tree(site: Site) -> dict[str, str]:
    """Build a site's tree by our method, with the weights that ship with the project.

    Breadcrumbs and "up" links are believed first. Each other page gets its likeliest parent, as
    judged from addresses, lists, menus and titles. The result is one tree, without cycles.

    The weights were fitted on `lab.load("sites")`. To score the method on those sites, use
    `lab.methods.learners.ParentRanker()`, which is fitted anew without each of them.

    Parameters
    ----------
    site
        The saved site.

    Returns
    -------
    dict
        The parent of each page but the home page.

    Examples
    --------
    The home page links to the news item, but its address puts it in the news section.

    >>> from lab.methods.hierarchy import site_tree
    >>> site = lab.Site.saved({
    ...     "index.html": '<a href="news/">新闻</a> <a href="news/1.html">新茶到店</a>',
    ...     "news/index.html": "",
    ...     "news/1.html": "",
    ... })
    >>> site_tree(site)
    {'news/index.html': 'index.html', 'news/1.html': 'news/index.html'}
    """
    return rank_parents(site, shipped_weights())


def rank_parents(
    site: Site, weights: Mapping[str, float], cues: Sequence[str] = ALL_CUES
) -> dict[str, str]:
    """Choose the parent of each page but the home page, by these cues and features' weights."""
    table = candidates_of_cues(site, cues)
    declared_by_child: list[Pair] = []
    declared_by_others: list[Pair] = []
    if "breadcrumbs" in cues:
        declared_by_child, declared_by_others = declared(site)

    most_trusted_first = chain(
        declared_by_child,
        table.first_page.items(),  # a list's later pages go under its first; (x, x) is a cycle
        declared_by_others,
        _likeliest_first(table, weights),
        ((page, site.home) for page in site.ids),  # if every other parent would close a cycle
    )
    parents = _greedy_tree(most_trusted_first, site.home)
    return {page: parents[page] for page in site.ids if page != site.home}


def _likeliest_first(table: Candidates, weights: Mapping[str, float]) -> list[Pair]:
    """The table's pairs, by falling P(parent | child). Ties keep the table's order."""
    scores = np.zeros(len(table.pairs))
    for name, column in sorted(table.features.items()):
        scores += weights.get(name, 0) * column
    log_probability = log_softmax(scores, table.sizes).round(TIE_DECIMALS)
    rows = np.argsort(-log_probability, kind="stable")
    return [table.pairs[row] for row in rows]


def _greedy_tree(pairs: Iterable[Pair], home: str) -> dict[str, str]:
    """Take each pair in turn, unless its child has a parent already or it would close a cycle.

    >>> _greedy_tree([("a", "b"), ("b", "a"), ("a", "home"), ("b", "home")], "home")
    {'a': 'b', 'b': 'home'}
    """
    parents: dict[str, str] = {}
    shortcut: dict[str, str] = {}  # from each page that has a parent, to one of its ancestors
    for child, parent in pairs:
        if child == home or child in parents:
            continue
        root = _find_root(parent, shortcut)
        if root != child:
            parents[child] = parent
            shortcut[child] = root
    return parents


def _find_root(page: str, shortcut: dict[str, str]) -> str:
    """The top of the tree that a page is in so far. The shortcuts are lengthened on the way."""
    while page in shortcut:
        ancestor = shortcut[page]
        shortcut[page] = shortcut.get(ancestor, ancestor)
        page = shortcut[page]
    return page


def weights_json(weights: Mapping[str, float]) -> str:
    """The text of a model file with these weights."""
    return json.dumps({"format": FORMAT, "weights": weights}, indent=2) + "\n"


@cache
def shipped_weights() -> dict[str, float]:
    """The weights in the project's model file, by feature."""
    return json.loads((MODELS / "hierarchy.json").read_bytes())["weights"]
