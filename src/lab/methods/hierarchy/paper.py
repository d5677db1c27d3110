"""Deng, Zheng and Peng (2006): reduce a site's link graph to a hierarchy, round by round."""

import heapq
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from lab.errors import require_choice
from lab.pages.site import Site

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
    parents: dict[str, list[str]] = {}
    rounds: list[Round] = []
    eligible = list(outlinks)
    while True:
        if repair:
            eligible = [page for page in eligible if graph.sources[page]]
        seeds = heapq.nlargest(k, eligible, key=graph.out_degree.__getitem__)
        votes = Counter(source for seed in seeds for source in graph.sources[seed])
        if not votes:
            return Reduction(parents, rounds, graph.links())
        parent = max(graph.ordered(votes), key=votes.__getitem__)
        seeded = {cluster[seed] for seed in seeds if seed in graph.targets[parent]}
        members = graph.ordered(page for page in graph.targets[parent] if cluster[page] in seeded)
        targets = {member: graph.ordered(graph.targets[member] - {parent}) for member in members}
        shared = _shared(targets, shared_by)
        children = {m: [page for page in targets[m] if page not in shared] for m in members}

        for member in members:
            _adopt(parents, member, parent)
        for member in members:
            for child in children[member]:
                _adopt(parents, child, member)
        used = [(parent, m) for m in members] + [(m, t) for m in members for t in targets[m]]
        rounds.append(Round(seeds, parent, children, graph.ordered(shared), graph.delete(used)))


def paper_tree(
    site: Site, k: int = 3, repair: bool = False, clustering: str = "folder", shared_by: str = "two"
) -> dict[str, str]:
    """Each page's oldest parent under `reduce_links`. The roots go under the home page."""
    parents = reduce_links(site.outlinks, k, repair, clustering, shared_by).parents
    return {page: parents.get(page, [site.home])[0] for page in site.ids if page != site.home}


def _shared(targets: dict[str, list[str]], shared_by: str) -> set[str]:
    if shared_by == "keep":
        return set()
    needed = max(2, len(targets)) if shared_by == "all" else 2
    counts = Counter(page for pages in targets.values() for page in pages)
    return {page for page, count in counts.items() if count >= needed}


def _adopt(parents: dict[str, list[str]], page: str, new: str) -> None:
    """The paper's rules for a further parent, and one of ours: no edge may close a cycle."""
    old = parents.get(page, [])
    if new in old or any(new in parents.get(parent, ()) for parent in old):
        return
    if _descends(parents, new, page):
        return
    refined = [new if parent in parents.get(new, ()) else parent for parent in old]
    parents[page] = list(dict.fromkeys([*refined, new]))


def _descends(parents: dict[str, list[str]], page: str, ancestor: str) -> bool:
    seen: set[str] = set()
    level = {page}
    while level and ancestor not in level:
        seen |= level
        level = {parent for node in level for parent in parents.get(node, ())} - seen
    return bool(level)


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
