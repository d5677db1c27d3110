"""Deng, Zheng and Peng (2006): reduce a site's link graph to a hierarchy, round by round.

The method starts from the matrix of links (the paper's section 2.1). In each round:

- The seeds are the k pages that have the most links out (2.2).
- The parent is the page that links to the most seeds (2.3 and 2.4).
- The parent's targets are clustered by their URLs. The members of each cluster that holds a seed
  become the parent's children (2.5).
- Each member's targets become its children, except those that members share, as they do
  advertisements (2.6).
- The links that were used are deleted, with their reverses (2.7).

The rounds go on while links remain (2.8). A page may get several parents.
"""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain

from lab.errors import require_choice
from lab.methods.hierarchy.baselines import crawl_parents
from lab.pages.site import Site
from lab.store import stored

Edge = tuple[str, str]  # a link's source and its target


def _url_pattern(url: str) -> str:
    """A URL with each number masked, so that list_1.html and list_27.html are alike."""
    return re.sub(r"\d+", "0", url)


def _folder_pattern(url: str) -> str:
    """The pattern of a page's folder. An index page stands for its folder, so is in the next up."""
    path = re.sub(r"/index\.html?$", "", url)
    return _url_pattern(path.rpartition("/")[0])


# The paper does not say how URLs are clustered. Pages with equal keys form a cluster.
CLUSTERINGS: dict[str, Callable[[str], str]] = {
    "folder": _folder_pattern,
    "pattern": _url_pattern,
    "none": lambda url: "",
}
# Nor does it say how many members must link to a page for it to be shared.
SHARING_RULES = ("two", "all", "keep")
# Nor in what order the matrix has the pages, which decides every tie.
PAGE_ORDERS = ("crawl", "saved")


@dataclass(frozen=True)
class Round:
    """What one round of `reduce_links` chose and did."""

    seeds: list[str]
    parent: str
    children: dict[str, list[str]]  # for each member of the seeds' clusters
    shared: list[str]  # the members' targets that were dropped
    deleted: list[Edge]


@dataclass(frozen=True)
class Reduction:
    """The result of `reduce_links`."""

    parents: dict[str, list[str]]  # of each page that got any, the oldest first
    rounds: list[Round]
    remaining: list[Edge]  # not empty if the method stalled


def reduce_links(
    outlinks: Mapping[str, Iterable[str]],
    k: int = 3,
    repair: bool = True,
    clustering: str = "pattern",
    shared_by: str = "two",
) -> Reduction:
    """Reduce a link graph to a hierarchy, as in sections 2.1 to 2.8 of Deng, Zheng and Peng (2006).

    Each round takes the pages with the most links out as seeds, and finds the page that links to
    most of them. Its targets whose URLs are like a seed's are the members. They become its
    children, and their own targets become theirs. Then the links that were used are deleted.
    The defaults are those of the experiment.

    Parameters
    ----------
    outlinks
        The pages that each page links to. Every page must be a key. Ties go to the first, so list
        the pages as a crawler finds them.
    k
        The number of seeds in a round. The paper's example has 3.
    repair
        As published, the method repeats an empty round for ever once nothing links to any seed,
        and without `repair` this function stops there. With it, seeds are drawn only from pages
        that something still links to, so every round deletes a link.
    clustering
        Which URLs are alike, apart from their numbers: those in one "folder", or those of one
        whole "pattern". With "none", all are.
    shared_by
        A target is no member's child if "two" members link to it, or if "all" do. With "keep",
        none is dropped.

    Returns
    -------
    Reduction
        Its `parents` has a list for each page that got any, the oldest first. Each of its `rounds`
        has the `seeds`, their `parent`, each member's `children`, the `shared` targets and the
        `deleted` links. `remaining` has the links that were left if the method stalled.

    Examples
    --------
    Both lists link to the advertisement, so it goes under neither.

    >>> from lab.methods.hierarchy import reduce_links
    >>> outlinks = {
    ...     "home": ["list/1", "list/2"],
    ...     "list/1": ["tea", "advert"],
    ...     "list/2": ["pot", "advert"],
    ...     "tea": [], "pot": [], "advert": [],
    ... }
    >>> result = reduce_links(outlinks)
    >>> result.parents
    {'list/1': ['home'], 'list/2': ['home'], 'tea': ['list/1'], 'pot': ['list/2']}
    >>> result.rounds[0].shared
    ['advert']
    """
    require_choice("clustering", clustering, CLUSTERINGS)
    require_choice("sharing rule", shared_by, SHARING_RULES)
    graph = _Graph(outlinks)
    cluster_of = {page: CLUSTERINGS[clustering](page) for page in outlinks}
    family = _Family(graph.position)
    rounds = []
    eligible = list(outlinks)
    while True:
        if repair:
            eligible = [page for page in eligible if graph.sources[page]]
        seeds = heapq.nlargest(k, eligible, key=graph.out_degree.__getitem__)
        parent = _common_parent(graph, seeds)
        if parent is None:
            break

        members = _cluster_members(graph, parent, seeds, cluster_of)
        targets = {member: graph.ordered(graph.targets[member] - {parent}) for member in members}
        shared = _shared_targets(targets, shared_by)
        children = {
            member: [page for page in targets[member] if page not in shared] for member in members
        }

        for member in members:
            family.adopt(member, parent)
        for member in members:
            for child in children[member]:
                family.adopt(child, member)

        used_links = [(parent, member) for member in members]
        used_links += [(member, target) for member in members for target in targets[member]]
        deleted = graph.delete(used_links)
        rounds.append(Round(seeds, parent, children, graph.ordered(shared), deleted))

    parents = {page: list(above) for page, above in family.parents.items()}
    return Reduction(parents, rounds, graph.links())


def paper_tree(
    site: Site,
    k: int = 3,
    repair: bool = True,
    clustering: str = "pattern",
    shared_by: str = "two",
    page_order: str = "crawl",
) -> dict[str, str]:
    """Build a site's tree by the paper's method: each page's oldest parent under `reduce_links`.

    Parameters
    ----------
    site
        The saved site.
    k, repair, clustering, shared_by
        As in `reduce_links`. The defaults are those of the experiment.
    page_order
        Which page wins a tie: the first that a "crawl" from the home page finds, as in the paper's
        example, or the first as the site was "saved", which is often by the alphabet.

    Returns
    -------
    dict
        The parent of each page but the home page. A page that got none goes under home.

    Examples
    --------
    >>> from lab.methods.hierarchy import paper_tree
    >>> site = lab.Site.saved({
    ...     "index.html": '<a href="tea.html">茶叶</a>',
    ...     "tea.html": '<a href="green.html">绿茶</a>',
    ...     "green.html": "",
    ... })
    >>> paper_tree(site, k=2)
    {'tea.html': 'index.html', 'green.html': 'tea.html'}
    """
    parents = site_reduction(site, k, repair, clustering, shared_by, page_order).parents
    return {page: parents.get(page, [site.home])[0] for page in site.ids if page != site.home}


def site_reduction(
    site: Site,
    k: int = 3,
    repair: bool = True,
    clustering: str = "pattern",
    shared_by: str = "two",
    page_order: str = "crawl",
) -> Reduction:
    """The result of `reduce_links` on a site's links, which is worked out only once."""
    require_choice("page order", page_order, PAGE_ORDERS)
    return site.derived(_reduced, k, repair, clustering, shared_by, page_order)


@stored
def _reduced(
    site: Site, k: int, repair: bool, clustering: str, shared_by: str, page_order: str
) -> Reduction:
    pages = _in_crawl_order(site) if page_order == "crawl" else site.ids
    outlinks = {page: site.outlinks[page] for page in pages}
    return reduce_links(outlinks, k, repair, clustering, shared_by)


def _in_crawl_order(site: Site) -> list[str]:
    """The home page, then the pages as a breadth-first crawl finds them, and then any others."""
    return list(dict.fromkeys([site.home, *crawl_parents(site), *site.ids]))


def _common_parent(graph: "_Graph", seeds: list[str]) -> str | None:
    """Sections 2.3 and 2.4: the page that links to the most seeds, or None if none links to any."""
    votes = Counter(chain.from_iterable(graph.sources[seed] for seed in seeds))
    if not votes:
        return None
    most_votes = max(votes.values())
    winners = [page for page, count in votes.items() if count == most_votes]
    return min(winners, key=graph.position.__getitem__)


def _cluster_members(
    graph: "_Graph", parent: str, seeds: list[str], cluster_of: Mapping[str, str]
) -> list[str]:
    """Section 2.5: of the parent's targets, the seeds and those in the same clusters."""
    targets = graph.targets[parent]
    seed_clusters = {cluster_of[seed] for seed in seeds if seed in targets}
    return graph.ordered(page for page in targets if cluster_of[page] in seed_clusters)


def _shared_targets(targets: dict[str, list[str]], shared_by: str) -> set[str]:
    """Section 2.6: the pages that members share, given each member's `targets`."""
    if shared_by == "keep":
        return set()
    # A member that is alone shares nothing, even under "all".
    least_members = max(2, len(targets)) if shared_by == "all" else 2
    counts = Counter(page for pages in targets.values() for page in pages)
    return {page for page, count in counts.items() if count >= least_members}


class _Family:
    """The hierarchy as it grows, in which a page may have several parents but there is no cycle."""

    def __init__(self, position: Mapping[str, int]) -> None:
        # Each inner dict is an ordered set, with the oldest parent first.
        self.parents: dict[str, dict[str, None]] = {}
        self._children: dict[str, set[str]] = {page: set() for page in position}
        # A page's lineage is itself and its ancestors. For speed it is an integer, with a bit set
        # for each of those pages.
        self._bit = {page: 1 << number for page, number in position.items()}
        self._lineage = dict(self._bit)

    def adopt(self, page: str, parent: str) -> None:
        """Give a page one more parent, by the paper's two rules and one of ours.

        The new parent is ignored if it is an old parent's parent. It replaces an old parent whose
        child it is. Our rule is that it is ignored if it would close a cycle.
        """
        parents = self.parents.get(page, {})
        closes_cycle = self._lineage[parent] & self._bit[page]
        if parent in parents or closes_cycle:
            return
        is_grandparent = not parents.keys().isdisjoint(self._children[parent])
        if is_grandparent:
            return

        replaced = parents.keys() & self.parents.get(parent, {}).keys()
        if replaced:  # the new parent takes the place of the oldest of them
            parents = dict.fromkeys(parent if old in replaced else old for old in parents)
            for old in replaced:
                self._children[old].remove(page)
        parents[parent] = None
        self.parents[page] = parents
        self._children[parent].add(page)
        self._hand_down(self._lineage[parent], page)

    def _hand_down(self, lineage: int, page: str) -> None:
        """Add these ancestors to the lineage of a page, and of all the pages below it."""
        stack = [page]
        while stack:
            descendant = stack.pop()
            lacks_some = lineage & ~self._lineage[descendant]
            if lacks_some:  # if not, neither does any page below it
                self._lineage[descendant] |= lineage
                stack += self._children[descendant]


class _Graph:
    """Section 2.1: the 0/1 link matrix without its diagonal, held by row and by column."""

    def __init__(self, outlinks: Mapping[str, Iterable[str]]) -> None:
        self.position = {page: position for position, page in enumerate(outlinks)}
        self.targets = {page: set(targets) - {page} for page, targets in outlinks.items()}
        self.out_degree = {page: len(targets) for page, targets in self.targets.items()}
        self.sources: dict[str, set[str]] = {page: set() for page in outlinks}
        for source, targets in self.targets.items():
            for target in targets:
                self.sources[target].add(source)

    def ordered(self, pages: Iterable[str]) -> list[str]:
        """These pages, in the order of the matrix."""
        return sorted(pages, key=self.position.__getitem__)

    def links(self) -> list[Edge]:
        """The links that have not been deleted, in the order of the matrix."""
        return [
            (source, target)
            for source, targets in self.targets.items()
            for target in self.ordered(targets)
        ]

    def delete(self, links: list[Edge]) -> list[Edge]:
        """Section 2.7: delete these links and their reverses, and return those that existed."""
        deleted = []
        for link in links:
            for source, target in (link, link[::-1]):
                if target in self.targets[source]:
                    self.targets[source].remove(target)
                    self.sources[target].remove(source)
                    self.out_degree[source] -= 1
                    deleted.append((source, target))
        return deleted
