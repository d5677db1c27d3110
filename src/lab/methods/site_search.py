"""A saved site as the small search engine that the thesis's link methods start from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

from lab.errors import require_choice
from lab.methods import link_analysis
from lab.pages.contexts import link_contexts
from lab.pages.site import Site
from lab.store import stored
from lab.text.segment import character_pairs
from lab.text.titles import own_titles

INDEXED = 2000  # characters of each page
# A page that few others link to is not a template's, however small the site.
FEWEST_TEMPLATE_LINKS = 5


@dataclass(frozen=True, eq=False)
class Query:
    """`topic_words[i, j]` counts the query's terms around the link from page i to page j."""

    links: sparse.csr_array
    similarity: np.ndarray
    topic_words: sparse.csr_array

    def root(self, share: float) -> np.ndarray:
        """The thesis takes 200 pages from the whole web; from one site we take a `share`."""
        size = int(np.clip(share * len(self.similarity), 10, 200))
        return link_analysis.root_set(self.similarity, size)

    def around(self, root: np.ndarray) -> tuple[np.ndarray, Self]:
        """The base set, and this query within it."""
        base = link_analysis.base_set(self.links, root)
        inner = (self.links[base][:, base], self.similarity[base], self.topic_words[base][:, base])
        return base, type(self)(*inner)


@stored
def site_text(site: Site) -> tuple[list[str], pd.DataFrame, TfidfVectorizer, Any]:
    """The pages' titles and links; and the TF-IDF of their titles with their text outside links."""
    titles, texts, links = link_contexts(site, INDEXED)
    vectorizer = TfidfVectorizer(analyzer=character_pairs, sublinear_tf=True)
    return titles, links, vectorizer, vectorizer.fit_transform(map("{}\n{}".format, titles, texts))


class SiteIndex:
    """A link that over `template_share` of the pages repeat is the template's, and is dropped."""

    def __init__(self, site: Site, template_share: float = 0.3) -> None:
        self.ids = pd.Index(site.ids)
        titles, links, self._vectorizer, self._pages = site_text(site)
        self.names = own_titles(titles)
        repeats = links.groupby(["target", "text"])["source"].transform("nunique")
        kept = links[repeats <= max(FEWEST_TEMPLATE_LINKS, template_share * len(self.ids))]
        self.dropped = 1 - len(kept) / max(1, len(links))
        kept = kept.drop_duplicates(["source", "target"])
        self._ends = (self.ids.get_indexer(kept["source"]), self.ids.get_indexer(kept["target"]))
        self.links = self._matrix(np.ones(len(kept)))

        counter = CountVectorizer(analyzer=character_pairs, vocabulary=self._vectorizer.vocabulary_)
        self._contexts = counter.transform(kept["context"])

    def _matrix(self, weights: np.ndarray) -> sparse.csr_array:
        return sparse.csr_array((weights, self._ends), (len(self.ids), len(self.ids)))

    def query(self, text: str) -> Query:
        terms = self._vectorizer.transform([text]).toarray()[0]
        return Query(self.links, self._pages @ terms, self._matrix(self._contexts @ (terms > 0)))


# Near-ties between two communities make HITS crawl, and a top ten needs no more than this.
_ROUGHLY = 1e-4
_IN_BASE_SET: dict[str, Callable[[Query], np.ndarray]] = {
    "HITS": lambda query: link_analysis.hits(query.links, _ROUGHLY)[0],
    "ARC": lambda query: link_analysis.arc(query.links, query.topic_words, _ROUGHLY)[0],
    "Average": lambda query: link_analysis.average(query.links, query.similarity),
    "Sim": lambda query: link_analysis.sim(query.links, query.similarity),
}
RANKINGS = ("text only", "PageRank", "topic PageRank", *_IN_BASE_SET)


def rank_pages(
    query: Query, method: str, root_share: float = 0.05, jump: float = 0.15
) -> np.ndarray:
    """Every page's score under one of `RANKINGS`. Plain PageRank orders the root set."""
    require_choice("ranking", method, RANKINGS)
    root, scores = query.root(root_share), np.zeros(len(query.similarity))
    if method == "text only" or not len(root):
        return query.similarity
    if method == "PageRank":
        scores[root] = link_analysis.pagerank(query.links, jump)[root]
    elif method == "topic PageRank":
        scores[root] = query.similarity[root]
        return link_analysis.pagerank(query.links, jump, relevance=scores)
    else:
        base, inner = query.around(root)
        scores[base] = _IN_BASE_SET[method](inner)
    return scores


def top_pages(scores: np.ndarray, count: int = 10) -> np.ndarray:
    """Ties go to the earlier page, and a page that scores nothing is not listed."""
    return link_analysis.root_set(scores.round(9), count)
