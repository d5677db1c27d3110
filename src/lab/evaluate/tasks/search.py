"""A method maps a `Query` to a score for each page of a site. Each site is one unit."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd

from lab.evaluate.metrics import mean_of
from lab.evaluate.tasks.trees import Trees
from lab.methods.hierarchy.categories import ancestors
from lab.methods.site_search import Query, SiteIndex, top_pages
from lab.progress import progress

TOP = 10


@dataclass(frozen=True, eq=False)
class Section:
    """A part of a site. Its name is the query, and its `pages` are the relevant ones."""

    site: str
    name: str
    query: Query
    pages: np.ndarray


@dataclass(frozen=True, eq=False)
class Search:
    """`pages` is `lab.load("sites")`. A section has from ten pages to half of its site."""

    pages: pd.DataFrame
    template_share: float = 0.3
    sections_per_site: int = 10
    seed: int = 0

    metrics: ClassVar = {
        "precision": mean_of("precision", by_unit=True),
        "drift": mean_of("drift", by_unit=True, higher_is_better=False),
    }

    @cached_property
    def indexes(self) -> dict[str, SiteIndex]:
        sites = Trees(self.pages).sites
        return {
            name: SiteIndex(sites[name], self.template_share)
            for name in progress(sites, "Indexing")
        }

    @cached_property
    def sections(self) -> list[Section]:
        judged = self.indexes if "parent" in self.pages else ()
        return [section for site in judged for section in self._sections_of(site)]

    def _sections_of(self, site: str) -> Iterator[Section]:
        index, judged = (
            self.indexes[site],
            self.pages[self.pages["site"] == site].dropna(subset="parent"),
        )
        gold = dict(zip(judged["id"], judged["parent"], strict=True))
        below = defaultdict(list)
        for page in index.ids:
            for above in [page, *ancestors(gold, page)]:
                below[above].append(page)
        heads = [head for head, pages in below.items() if TOP <= len(pages) <= len(index.ids) / 2]
        for head in np.random.default_rng(self.seed).permutation(heads)[: self.sections_per_site]:
            name = index.names[index.ids.get_loc(head)]
            query = index.query(name)
            if query.similarity.any():
                yield Section(site, name, query, index.ids.get_indexer(below[head]))

    def predict(self, method: Callable[[Query], np.ndarray]) -> pd.DataFrame:
        rows = [
            (
                section.site,
                section.name,
                np.isin(top_pages(method(section.query), TOP), section.pages).sum() / TOP,
            )
            for section in self.sections
        ]
        items = pd.DataFrame(rows, columns=["site", "section", "precision"])
        return items.assign(drift=1 - items["precision"], unit=items["site"])
