"""A small search engine over one saved site, from which the link methods of Wen (2009) start.

`SiteIndex` holds a site's text and links, and turns a query's text into a `Query`. `rank_pages`
scores the pages for that query by one of the methods. Pages are numbered in the site's order.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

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
from lab.text.titles import distinctive_titles

INDEXED_LENGTH = 2000  # characters of each page
# A link that no more pages than this repeat is not the template's, however small the site.
MAX_ALWAYS_KEPT_REPEATS = 5
MIN_ROOT_SIZE = 10  # pages
MAX_ROOT_SIZE = 200  # pages, as many as the thesis takes from the whole web
# Near-ties between two communities make HITS crawl, and a top ten needs no finer tolerance.
HITS_TOLERANCE = 1e-4
DECIMALS = 9  # scores are rounded to this, so that noise in the arithmetic breaks no tie


@dataclass(frozen=True, eq=False)
class Query:
    """All that a ranking method knows of a site and of one query.

    Attributes
    ----------
    links
        Shape (n_pages, n_pages). `links[i, j]` is 1 if page i links to page j.
    similarity
        Each page's cosine with the query.
    topic_words
        `topic_words[i, j]` counts the query's terms around the link from page i to page j.
    """

    links: sparse.csr_array
    similarity: np.ndarray
    topic_words: sparse.csr_array

    def root(self, share: float) -> np.ndarray:
        """Give the root set: the pages most like the query, up to a `share` of the site."""
        size = int(np.clip(share * len(self.similarity), MIN_ROOT_SIZE, MAX_ROOT_SIZE))
        return link_analysis.root_set(self.similarity, size)

    def around(self, root: np.ndarray) -> tuple[np.ndarray, Self]:
        """Give the base set around a root set, and this query on the base set's pages alone."""
        base = link_analysis.base_set(self.links, root)
        base_query = type(self)(
            links=self.links[base][:, base],
            similarity=self.similarity[base],
            topic_words=self.topic_words[base][:, base],
        )
        return base, base_query


class SiteText(NamedTuple):
    """What is read from a site's pages, whatever the index's settings."""

    titles: list[str]
    links: pd.DataFrame  # with source, target, text and context
    vectorizer: TfidfVectorizer
    vectors: sparse.csr_matrix  # shape (n_pages, n_terms)


@stored
def site_text(site: Site) -> SiteText:
    """Read a site's titles and links, and the TF-IDF of each title with the text outside links."""
    titles, texts, links = link_contexts(site, INDEXED_LENGTH)
    documents = (f"{title}\n{text}" for title, text in zip(titles, texts, strict=True))
    vectorizer = TfidfVectorizer(analyzer=character_pairs, sublinear_tf=True)
    vectors = vectorizer.fit_transform(documents)
    return SiteText(titles, links, vectorizer, vectors)


class SiteIndex:
    """A site's text and links, ready to be queried.

    A link that more than `template_share` of the pages repeat, with the same target and text, is
    the template's, and is dropped.

    Attributes
    ----------
    ids
        The pages' ids.
    names
        The pages' titles, without the names of the site and its sections.
    links
        The links that are kept, with shape (n_pages, n_pages).
    dropped
        The share of the links that are the template's.
    """

    def __init__(self, site: Site, template_share: float = 0.3) -> None:
        text = site_text(site)
        self.ids = pd.Index(site.ids)
        self.names = distinctive_titles(text.titles)
        self._vectorizer = text.vectorizer
        self._page_vectors = text.vectors

        repeats = text.links.groupby(["target", "text"])["source"].transform("nunique")
        max_repeats = max(MAX_ALWAYS_KEPT_REPEATS, template_share * len(self.ids))
        kept = text.links[repeats <= max_repeats]
        self.dropped = 1 - len(kept) / max(1, len(text.links))

        kept = kept.drop_duplicates(["source", "target"])
        self._sources = self.ids.get_indexer(kept["source"])
        self._targets = self.ids.get_indexer(kept["target"])
        self.links = self._link_matrix(np.ones(len(kept)))

        counter = CountVectorizer(analyzer=character_pairs, vocabulary=text.vectorizer.vocabulary_)
        self._context_counts = counter.transform(kept["context"])  # shape (n_links, n_terms)

    def query(self, text: str) -> Query:
        """Match a query's text with each page, and with the words around each link."""
        query_vector = self._vectorizer.transform([text]).toarray()[0]
        similarity = self._page_vectors @ query_vector
        topic_words_per_link = self._context_counts @ (query_vector > 0)
        return Query(self.links, similarity, self._link_matrix(topic_words_per_link))

    def _link_matrix(self, weights: np.ndarray) -> sparse.csr_array:
        """A matrix of shape (n_pages, n_pages), from a weight for each link that is kept."""
        shape = (len(self.ids), len(self.ids))
        return sparse.csr_array((weights, (self._sources, self._targets)), shape)


# These methods see only the base set. HITS and ARC rank by authority, which is their first row.
_BASE_SET_METHODS: dict[str, Callable[[Query], np.ndarray]] = {
    "HITS": lambda query: link_analysis.hits(query.links, HITS_TOLERANCE)[0],
    "ARC": lambda query: link_analysis.arc(query.links, query.topic_words, HITS_TOLERANCE)[0],
    "Average": lambda query: link_analysis.average(query.links, query.similarity),
    "Sim": lambda query: link_analysis.sim(query.links, query.similarity),
}
RANKINGS = ("text only", "PageRank", "topic PageRank", *_BASE_SET_METHODS)


def rank_pages(
    query: Query, method: str, root_share: float = 0.2, jump: float = 0.15
) -> np.ndarray:
    """Give every page's score for a query, under one of `RANKINGS`."""
    require_choice("ranking", method, RANKINGS)
    root = query.root(root_share)
    if method == "text only" or not len(root):
        return query.similarity

    n_pages = len(query.similarity)
    if method == "topic PageRank":
        relevance = np.zeros(n_pages)
        relevance[root] = query.similarity[root]
        return link_analysis.pagerank(query.links, jump, relevance)

    scores = np.zeros(n_pages)
    if method == "PageRank":  # it knows nothing of the query, so it only orders the root set
        scores[root] = link_analysis.pagerank(query.links, jump)[root]
    else:
        base, base_query = query.around(root)
        scores[base] = _BASE_SET_METHODS[method](base_query)
    return scores


def top_pages(scores: np.ndarray, count: int = 10) -> np.ndarray:
    """List the pages of highest score, best first, leaving out any that scores nothing.

    A tie goes to the earlier page.
    """
    # A root set is chosen in just this way.
    return link_analysis.root_set(scores.round(DECIMALS), count)
