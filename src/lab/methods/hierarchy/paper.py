"""Deng, Zheng and Peng (2006): reduce a site's link graph to a hierarchy, round by round."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any

from lab.errors import require_choice
from lab.pages.site import Site
from lab.store import stored

Edge = tuple[str, str]

# The paper does not say how URLs are clustered. Pages with equal keys form a cluster.
CLUSTERINGS: dict[str, Callable[[str], str]] = {
    "folder": lambda url: re.sub(
        r"\d+", "0", re.sub(r"/index\.html?$", "", url).rpartition("/")[0]
    ),
    "pattern": lambda url: re.sub(r"\d+", "0", url),
    "none": lambda url: "",
}
SHARING = ("two", "all", "keep")


@dataclass(frozen=True)
class Round:
    seeds: list[str]
    parent: str
    children: dict[str, list[str]]  # for each member of the seeds' clusters
    shared: list[str]
    deleted: list[Edge]


@dataclass(frozen=True)
class Reduction:
    parents: dict[str, list[str]]  # oldest first
    rounds: list[Round]
    remaining: list[Edge]  # not empty if the method stalled


def reduce_links(
    outlinks: Mapping[str, Iterable[str]],
    k: int = 3,
    repair: bool = False,
    clustering: str = "folder",
    shared_by: str = "two",
) -> Reduction:
    """Run the paper's sections 2.1 to 2.8. Ties go to the page that comes first in `outlinks`.

    As published the method can repeat one empty round for ever; this stops there. With `repair`,
    seeds are drawn only from pages that still have an in-link, so every round deletes a link.
    `shared_by` drops the targets of "two" members, or of "all", or says to "keep" them.
    """
    require_choice("clustering", clustering, CLUSTERINGS)
    require_choice("sharing rule", shared_by, SHARING)
    graph = _Graph(outlinks)
    cluster = {page: CLUSTERINGS[clustering](page) for page in outlinks}
    family, rounds = _Family(graph.position), list[Round]()
    eligible = list(outlinks)
    while True:
        if repair:
            eligible = [page for page in eligible if graph.sources[page]]
        seeds = heapq.nlargest(k, eligible, key=graph.out_degree.__getitem__)
        votes = Counter(chain.from_iterable(graph.sources[seed] for seed in seeds))
        if not votes:
            parents = {page: list(above) for page, above in family.parents.items()}
            return Reduction(parents, rounds, graph.links())
        most = max(votes.values())
        parent = min(
            (page for page in votes if votes[page] == most), key=graph.position.__getitem__
        )
        seeded = {cluster[seed] for seed in seeds if seed in graph.targets[parent]}
        members = graph.ordered(page for page in graph.targets[parent] if cluster[page] in seeded)
        targets = {member: graph.ordered(graph.targets[member] - {parent}) for member in members}
        shared = _shared(targets, shared_by)
        children = {m: [page for page in targets[m] if page not in shared] for m in members}

        for member in members:
            family.adopt(member, parent)
        for member in members:
            for child in children[member]:
                family.adopt(child, member)
        used = [(parent, m) for m in members] + [(m, t) for m in members for t in targets[m]]
        rounds.append(Round(seeds, parent, children, graph.ordered(shared), graph.delete(used)))


def reduced(
    site: Site, k: int = 3, repair: bool = False, clustering: str = "folder", shared_by: str = "two"
) -> Reduction:
    """`reduce_links` on a site, worked out once."""
    return site.derived(_reduced, k, repair, clustering, shared_by)


@stored
def _reduced(site: Site, *settings: Any) -> Reduction:
    return reduce_links(site.outlinks, *settings)


def paper_tree(
    site: Site, k: int = 3, repair: bool = False, clustering: str = "folder", shared_by: str = "two"
) -> dict[str, str]:
    """Each page's oldest parent under `reduce_links`. The roots go under the home page."""
    parents = reduced(site, k, repair, clustering, shared_by).parents
    return {page: parents.get(page, [site.home])[0] for page in site.ids if page != site.home}


def _shared(targets: dict[str, list[str]], shared_by: str) -> set[str]:
    if shared_by == "keep":
        return set()
    needed = max(2, len(targets)) if shared_by == "all" else 2
    counts = Counter(page for pages in targets.values() for page in pages)
    return {page for page, count in counts.items() if count >= needed}


class _Family:
    """Each page's parents, oldest first."""

    def __init__(self, position: Mapping[str, int]) -> None:
        self.parents: dict[str, dict[str, None]] = {}
        self.children: dict[str, set[str]] = {page: set() for page in position}
        self.bit = {page: 1 << at for page, at in position.items()}
        self.line = dict(self.bit)  # the bits of each page and its ancestors

    def adopt(self, page: str, new: str) -> None:
        """The paper's rules for a further parent, and one of ours: no edge may close a cycle."""
        old = self.parents.get(page, {})
        if new in old or self.line[new] & self.bit[page]:
            return
        if not old.keys().isdisjoint(self.children[new]):  # it is a grandparent
            return
        if outdone := old.keys() & self.parents.get(new, {}).keys():
            old = dict.fromkeys(new if parent in outdone else parent for parent in old)
            for parent in outdone:
                self.children[parent].remove(page)
        self.parents[page], old[new] = old, None
        self.children[new].add(page)
        below, line = [page], self.line[new]
        while below:
            if line & ~self.line[heir := below.pop()]:
                self.line[heir] |= line
                below += self.children[heir]


class _Graph:
    """The 0/1 link matrix without its diagonal, held by row and by column."""

    def __init__(self, outlinks: Mapping[str, Iterable[str]]) -> None:
        self.position = {page: position for position, page in enumerate(outlinks)}
        self.targets = {page: set(targets) - {page} for page, targets in outlinks.items()}
        self.out_degree = {page: len(targets) for page, targets in self.targets.items()}
        self.sources: dict[str, set[str]] = {page: set() for page in outlinks}
        for source, targets in self.targets.items():
            for target in targets:
                self.sources[target].add(source)

    def ordered(self, pages: Iterable[str]) -> list[str]:
        return sorted(pages, key=self.position.__getitem__)

    def links(self) -> list[Edge]:
        return [(s, t) for s, targets in self.targets.items() for t in self.ordered(targets)]

    def delete(self, links: list[Edge]) -> list[Edge]:
        """Delete the links and their reverses; return those that existed."""
        deleted = []
        for link in links:
            for source, target in (link, link[::-1]):
                if target in self.targets[source]:
                    self.targets[source].remove(target)
                    self.sources[target].remove(source)
                    self.out_degree[source] -= 1
                    deleted.append((source, target))
        return deleted
