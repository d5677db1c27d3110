"""A method maps a `Query` to a score for each page of a site. Each site is one unit."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from lab.ancestry import ancestors
from lab.evaluate.answers import ranking_scores
from lab.evaluate.contract import ask_each
from lab.evaluate.metrics import mean_of
from lab.methods.site_search import Query, SiteIndex, top_pages
from lab.progress import progress
from lab.tasks.trees import Trees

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
        "drift": mean_of("drift", by_unit=True, higher_is_better=False, is_share=True),
    }

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.pages)

    @cached_property
    def indexes(self) -> dict[str, SiteIndex]:
        sites = self._trees.sites
        return {
            name: SiteIndex(sites[name], self.template_share)
            for name in progress(sites, "Indexing")
        }

    @cached_property
    def sections(self) -> list[Section]:
        judged = self.indexes if "parent" in self.pages else ()
        return [section for site in judged for section in self._sections_of(site)]

    def _sections_of(self, site: str) -> Iterator[Section]:
        index, gold = self.indexes[site], self._trees.golds.get(site, {})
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
        rows = []
        for section in self.sections:
            (answer,) = ask_each(method, [section.query], [f"{section.site}: {section.name}"])
            found = self._best_pages(answer, section.site)
            rows.append((section.site, section.name, np.isin(found, section.pages).sum() / TOP))
        items = pd.DataFrame(rows, columns=["site", "section", "precision"])
        return items.assign(drift=1 - items["precision"], unit=items["site"])

    def _best_pages(self, answer: Any, site: str) -> np.ndarray:
        """A page that scores 0 is not listed, unless 0 is not the foot of the method's scale."""
        scores = ranking_scores(answer, pd.DataFrame({"id": self.indexes[site].ids}))
        listed = scores > -np.inf
        if scores[listed].min(initial=0) >= 0:  # unlike distances negated, or log-probabilities
            listed = scores > 0
        return top_pages(np.where(listed, rankdata(scores), 0), TOP)
