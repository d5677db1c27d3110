"""Merging several sites' trees by their labels, which the paper only sketches."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer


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
            names = siblings["label"].map(merged_names(siblings["label"], similarity))
            pages.loc[siblings.index, "merged"] = names.map(lambda name, top=above: (*top, name))
        for category, group in pages.groupby("merged"):
            labels, sites = sorted(set(group["label"])), sorted(set(group["site"]))
            rows.append((category, labels, sites, len(group)))
    return pd.DataFrame(sorted(rows), columns=["category", "labels", "sites", "pages"])


def merged_names(labels: pd.Series, similarity: float) -> dict[str, str]:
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
