"""The task of searching a site, in which each section's name is a query for that section's pages.

A section is a page of the gold tree with all the pages below it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
import pandas as pd
from scipy.stats import rankdata

from lab.ancestry import ancestors
from lab.evaluate.answers import ranking_scores
from lab.evaluate.contract import DATA_ROW, ask_each, refusal, short_repr
from lab.evaluate.items.given import GivenAnswers, as_list
from lab.evaluate.metrics import mean_of
from lab.methods.site_search import Query, SiteIndex, top_pages
from lab.pages.site import Site
from lab.progress import progress
from lab.tasks.trees import Trees

TOP = 10  # pages are scored for each query. A section needs as many, or none could be perfect
MAX_SECTION_SHARE = 0.5  # of its site's pages


@dataclass(frozen=True, eq=False)
class Section:
    """A part of a site. Its name is the query, and `pages` has the relevant pages' numbers."""

    site: str
    name: str
    query: Query
    pages: np.ndarray
    id: str  # its site's name and its top page's id


@dataclass(frozen=True, eq=False)
class Search:
    """The task of finding a section's pages from its name. Each site is one unit.

    A method is a function that takes a query and gives a score for each page of the site. The
    query has the site's `links` as a sparse matrix, each page's `similarity` to the name, and the
    `topic_words` around each link. Precision is the share of the method's top ten that is in the
    section, and drift is the rest.

    Parameters
    ----------
    pages
        Sites with their gold parents, as from `lab.load("sites")`.
    template_share
        A link that more than this share of a site's pages repeat is the template's, and is dropped.
    sections_per_site
        The most sections to take from one site, of those that have from ten pages to half of it.
    seed
        For the choice of the sections.

    Examples
    --------
    >>> from lab.evaluate.tasks import Search
    >>> task = Search(lab.load("sites", sample=True), sections_per_site=1)
    >>> items = task.predict(lambda query: query.similarity)
    >>> (items["precision"] + items["drift"]).unique().tolist()
    [1.0]
    >>> items["site"].is_unique
    True
    """

    pages: pd.DataFrame
    template_share: float = 0.1
    sections_per_site: int = 10
    seed: int = 0

    items_class: ClassVar = "lab.tasks.items.search:SearchItems"
    metrics: ClassVar = {
        "precision": mean_of("precision", by_unit=True),
        "drift": mean_of("drift", by_unit=True, higher_is_better=False, is_share=True),
    }

    @cached_property
    def _trees(self) -> Trees:
        return Trees(self.pages)

    @property
    def sites(self) -> dict[str, Site]:
        """Each `Site`, by its name."""
        return self._trees.sites

    @cached_property
    def indexes(self) -> dict[str, SiteIndex]:
        """Each site's search index, by the site's name."""
        sites = self.sites
        return {
            name: SiteIndex(sites[name], self.template_share)
            for name in progress(sites, "Indexing")
        }

    @cached_property
    def sections(self) -> list[Section]:
        """The sections that are searched for. There are none if the pages have no gold parents."""
        if "parent" not in self.pages:
            return []
        return [section for site in self.indexes for section in self._choose_sections(site)]

    def predict(self, method: Callable[[Query], np.ndarray]) -> pd.DataFrame:
        """Run a method, and give its `precision` and `drift` for each of `sections`, in order.

        `predicted` lists its best pages, one on each line.
        """
        if isinstance(method, GivenAnswers):
            results = self._look_up(method)
        else:
            results = [self._search(method, section) for section in self.sections]
        rows = []
        for section, retrieved in zip(self.sections, results, strict=True):
            precision = np.isin(retrieved, section.pages).sum() / TOP
            pages = "\n".join(self.indexes[section.site].ids[retrieved])
            rows.append((section.site, section.name, precision, section.id, pages))
        items = pd.DataFrame(rows, columns=["site", "section", "precision", "id", "predicted"])
        return items.assign(
            drift=1 - items["precision"], unit=items["site"], **{DATA_ROW: items.index}
        )

    def _search(self, method: Callable[[Query], np.ndarray], section: Section) -> np.ndarray:
        (answer,) = ask_each(method, [section.query], [f"{section.site}: {section.name}"])
        return self._top_pages(answer, section.site)

    def _look_up(self, given: GivenAnswers) -> list[np.ndarray]:
        """Read each query's best pages from a table, and return their numbers."""
        ids = [section.id for section in self.sections]
        results = []
        for section, answer in zip(self.sections, given.answers_for(ids, ids), strict=True):
            pages = list(dict.fromkeys(as_list(answer)))[:TOP]
            numbers = self.indexes[section.site].ids.get_indexer(pages)
            if (numbers < 0).any():
                raise refusal(
                    f"answered {short_repr(pages[numbers.argmin()])} for the query "
                    f"{section.id!r}, and that site has no such page."
                )
            results.append(numbers)
        return results

    def _choose_sections(self, site: str) -> Iterator[Section]:
        """Draw sections of a fair size at random, and keep those whose name matches some page."""
        index = self.indexes[site]
        gold_parents = self._trees.golds.get(site, {})
        pages_by_head = defaultdict(list)  # a section's head is the page at its top
        for page in index.ids:
            for head in [page, *ancestors(gold_parents, page)]:
                pages_by_head[head].append(page)

        max_size = MAX_SECTION_SHARE * len(index.ids)
        heads = [head for head, pages in pages_by_head.items() if TOP <= len(pages) <= max_size]
        rng = np.random.default_rng(self.seed)
        for head in rng.permutation(heads)[: self.sections_per_site]:
            name = index.names[index.ids.get_loc(head)]
            query = index.query(name)
            if query.similarity.any():
                pages = index.ids.get_indexer(pages_by_head[head])
                yield Section(site, name, query, pages, id=f"{site}/{head}")

    def _top_pages(self, answer: object, site: str) -> np.ndarray:
        """The numbers of the pages that a method's scores put first.

        A page that scores minus infinity is never listed. Nor is one that scores 0, if 0 is the
        foot of the method's scale. It is not the foot for negated distances or log-probabilities.
        """
        scores = ranking_scores(answer, pd.DataFrame({"id": self.indexes[site].ids}))
        is_listed = scores > -np.inf
        if scores[is_listed].min(initial=0) >= 0:
            is_listed = scores > 0
        return top_pages(np.where(is_listed, rankdata(scores), 0), TOP)
