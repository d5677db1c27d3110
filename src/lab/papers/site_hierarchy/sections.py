"""Deng, Zheng and Peng's central claim: a tree sorts pages into levels better than their text does.

The classes are each site's own sections, at each of its top levels.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import KMeans
from sklearn.svm import LinearSVC

from lab.ancestry import ancestors
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.tasks import Clustering, Trees
from lab.methods.site_search import site_text
from lab.methods.topics.vectors import compact
from lab.pages.site import Site
from lab.papers.site_hierarchy import Grower
from lab.tasks.clustering import b_cubed
from lab.workbench.studies import compare

LEVELS = (1, 2, 3)
LABELLED = 3  # pages of each section
FEWEST = 6  # pages, for a section to be a class


def _path(parents: Mapping[str, str], page: str, home: str) -> list[str]:
    return [above for above in ancestors(parents, page)[::-1] if above != home]


def _vectors(site: Site) -> tuple[pd.Index, Any]:
    return pd.Index(site.ids), site_text(site)[-1]


def _rows(site: Site, pages: pd.Index) -> Any:
    ids, vectors = site.derived(_vectors)
    return compact(vectors[ids.get_indexer(pages)])


def tree_groups(tree: Mapping[str, str], site: Site, pages: pd.Index, count: int) -> np.ndarray:
    """The tree, cut at the depth that comes nearest to `count` groups."""
    paths = [_path(tree, page, site.home) for page in pages]
    depths = range(1, max(map(len, paths)) + 2)
    cuts = (pd.factorize(pd.Series(["\n".join(p[:depth]) for p in paths]))[0] for depth in depths)
    return min(cuts, key=lambda groups: abs(np.log((groups.max() + 1) / count)))


def tree_classes(
    tree: Mapping[str, str], site: Site, pages: pd.Index, known: pd.Series
) -> list[str]:
    """The commonest label in the smallest subtree that has the page and some labelled page."""
    below: dict[str, Counter[str]] = defaultdict(Counter)
    for page, label in known.items():
        for node in {page, *ancestors(tree, page), site.home}:
            below[node][label] += 1
    nearest = (next(n for n in (p, *ancestors(tree, p), site.home) if n in below) for p in pages)
    return [below[node].most_common(1)[0][0] for node in nearest]


def text_groups(seed: int, site: Site, pages: pd.Index, count: int) -> np.ndarray:
    return KMeans(count, n_init=1, random_state=seed).fit_predict(_rows(site, pages))


def text_classes(seed: int, site: Site, pages: pd.Index, known: pd.Series) -> np.ndarray:
    vectors = _rows(site, known.index.append(pages))
    machine = LinearSVC(random_state=seed).fit(vectors[: len(known)], known)
    return machine.predict(vectors[len(known) :])


@dataclass(frozen=True, eq=False)
class Sections:
    """A method gets a site, its pages and, if `labelled`, a few other pages' sections; if not,
    the number of sections. Each site counts once."""

    trees: Trees
    labelled: bool
    seed: int

    @property
    def metrics(self) -> dict[str, Metric]:
        if self.labelled:
            return {"accuracy": mean_of("correct", by_unit=True)}
        return {"f1": replace(Clustering.metrics["f1"], by_unit=True)}

    @cached_property
    def levels(self) -> dict[tuple[str, int], pd.Series]:
        """By site and level: each page's section, where two or more are large enough."""
        found = {}
        for name, gold in self.trees.golds.items():
            paths = {page: _path(gold, page, self.trees.sites[name].home) for page in gold}
            for level in LEVELS:
                deep = {page: path[level - 1] for page, path in paths.items() if path[level - 1 :]}
                sections = pd.Series(deep, dtype=object)
                sections = sections[sections.map(sections.value_counts()) >= FEWEST]
                if sections.nunique() > 1:
                    found[name, level] = sections.sample(frac=1, random_state=self.seed)
        return found

    def predict(self, method: Callable[..., Any]) -> pd.DataFrame:
        frames = []
        for (name, level), sections in self.levels.items():
            site = self.trees.sites[name]
            known = sections.groupby(sections).head(LABELLED * self.labelled)
            tested = sections.drop(known.index)
            found = method(site, tested.index, known if self.labelled else sections.nunique())
            items = b_cubed(tested, found).assign(correct=tested.to_numpy() == found)
            frames.append(items.assign(id=tested.index, level=level, unit=name))
        return pd.concat(frames, ignore_index=True)


def has_sections(trees: Trees) -> bool:
    return "parent" in trees.pages and bool(Sections(trees, False, 0).levels)


def tree_against_text(trees: Trees, grow: Grower, seed: int) -> list[pd.DataFrame]:
    """Without labels, with a few, and with a few by level."""
    grown = {site: grow(site) for site in trees.sites.values()}

    def by_tree(use: Callable[..., Any]) -> Callable[..., Any]:
        return lambda site, *asked: use(grown[site.original], site, *asked)

    grouping = {"paper": by_tree(tree_groups), "k-means on text": partial(text_groups, seed)}
    classing = {"paper": by_tree(tree_classes), "SVM on text": partial(text_classes, seed)}
    grouped = compare(grouping, Sections(trees, False, seed), seed=seed)
    classed = compare(classing, Sections(trees, True, seed), seed=seed)
    return [grouped.table(), classed.table(), classed.table(by="level")]
