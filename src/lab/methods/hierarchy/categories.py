"""From a tree to multi-level categories, and from several sites' trees to one."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer

from lab.pages.site import Site

_NAMES_NOTHING = (
    r"[\W\d]*(?:([上下首尾末前后]一?页|(查看|了解)?更多|more|next|prev(ious)?|up)[\W\d]*)?"
)


def ancestors(parents: Mapping[str, str], page: str) -> list[str]:
    """From the page's parent upwards. Stops short of a cycle, which a user's method may make."""
    chain = {page: None}
    while page in parents and (page := parents[page]) not in chain:
        chain[page] = None
    return list(chain)[1:]


def categories(site: Site, parents: Mapping[str, str]) -> pd.DataFrame:
    """`id, parent, label, category` for each page.

    A page's label is the commonest text of the links to it. Its category is the tuple of its
    ancestors' labels, from the top down, without the home page.
    """
    named = site.links[~site.links["text"].str.fullmatch(_NAMES_NOTHING, case=False)]
    counts = named.groupby(["target", "text"], sort=False).size()
    commonest = counts.sort_values(ascending=False, kind="stable").reset_index()
    texts = commonest.drop_duplicates("target").set_index("target")["text"].to_dict()
    texts.pop(site.home, None)  # unfinished menu items often point there
    labels = {page: texts.get(page) or site.page(page).title or page for page in site.ids}
    rows = [
        (
            page,
            parents.get(page),
            labels[page],
            tuple(labels[above] for above in ancestors(parents, page)[::-1] if above != site.home),
        )
        for page in site.ids
    ]
    return pd.DataFrame(rows, columns=["id", "parent", "label", "category"])


def merge_trees(
    trees: Mapping[str, pd.DataFrame], similarity: float = 0.4, depth: int = 2
) -> pd.DataFrame:
    """Merge the top `depth` levels of several `categories` tables by clustering their labels.

    Two nodes can merge only if their parents have. Gives one row a merged node: its `category`,
    the `labels` that it joins, the `sites` they came from and the `pages` at or below it.
    """
    pages = pd.concat(trees, names=["site", None]).reset_index("site").reset_index(drop=True)
    pages = pages[pages["category"].map(len) > 0].assign(merged=lambda frame: [()] * len(frame))
    rows = []
    for level in range(depth):
        pages = pages[pages["category"].map(len) > level]
        pages = pages.assign(label=[category[level] for category in pages["category"]])
        for above, siblings in pages.groupby("merged", sort=False):
            names = siblings["label"].map(_merged_names(siblings["label"], similarity))
            pages.loc[siblings.index, "merged"] = names.map(lambda name, top=above: (*top, name))
        for category, group in pages.groupby("merged"):
            labels, sites = sorted(set(group["label"])), sorted(set(group["site"]))
            rows.append((category, labels, sites, len(group)))
    return pd.DataFrame(sorted(rows), columns=["category", "labels", "sites", "pages"])


def _merged_names(labels: pd.Series, similarity: float) -> dict[str, str]:
    """Map each label to the most used label of its cluster."""
    distinct = labels.value_counts().index
    clusters = np.zeros(1)
    if len(distinct) > 1:
        vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), use_idf=False)
        vectors = vectorizer.fit_transform(distinct)
        clusters = AgglomerativeClustering(
            None, metric="precomputed", linkage="average", distance_threshold=1 - similarity
        ).fit_predict(1 - (vectors @ vectors.T).toarray())
    return distinct.to_series().groupby(clusters).transform("first").to_dict()
