"""Merge several sites' trees by clustering their labels, which the paper only sketches.

Labels are compared by their characters and pairs of characters. With `idf`, those that many labels
have count for less, so that 会员中心 (member centre) does not join 视频中心 (video centre).
"""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering
from sklearn.feature_extraction.text import TfidfVectorizer


def merge_trees(
    trees: Mapping[str, pd.DataFrame], similarity: float = 0.4, depth: int = 2, idf: bool = True
) -> pd.DataFrame:
    """Merge the top `depth` levels of several sites' `categories` tables, given by site.

    Two nodes merge if their parents have, and their labels are clustered by `cluster_names`. The
    result has a row for each merged node: its `category`, the `labels` that it joins, the `sites`
    that they came from, and the number of `pages` below it.
    """
    pages = pd.concat(trees, names=["site", None]).reset_index("site").reset_index(drop=True)
    pages = pages[pages["category"].map(len) > 0]
    # Each page's category in the merged tree, which grows by one level at a time.
    pages = pages.assign(merged=[()] * len(pages))

    nodes = []
    for level in range(depth):
        pages = pages[pages["category"].map(len) > level]
        pages = pages.assign(label=[category[level] for category in pages["category"]])
        for parent, siblings in pages.groupby("merged", sort=False):
            names = cluster_names(siblings["label"], similarity, idf)
            extended = [(*parent, names[label]) for label in siblings["label"]]
            pages.loc[siblings.index, "merged"] = pd.Series(extended, siblings.index)
        for category, members in pages.groupby("merged"):
            labels = sorted(set(members["label"]))
            sites = sorted(set(members["site"]))
            nodes.append((category, labels, sites, len(members)))
    return pd.DataFrame(sorted(nodes), columns=["category", "labels", "sites", "pages"])


def cluster_names(labels: pd.Series, similarity: float, idf: bool = True) -> dict[str, str]:
    """Cluster labels, and map each to the most used label of its cluster.

    Labels are compared by the cosine of their characters and pairs of characters. Two clusters join
    if the mean cosine between their labels is above `similarity`.

    >>> cluster_names(pd.Series(["新闻", "新闻", "新闻中心", "产品"]), 0.4)
    {'新闻': '新闻', '新闻中心': '新闻', '产品': '产品'}
    """
    distinct = labels.value_counts().index  # the most used first
    clusters = _cluster_labels(distinct, similarity, idf)
    return distinct.to_series().groupby(clusters).transform("first").to_dict()


def _cluster_labels(labels: pd.Index, similarity: float, idf: bool) -> np.ndarray:
    """The number of each label's cluster, in shape (n_labels,)."""
    if len(labels) <= 1:  # too few for scikit-learn
        return np.zeros(1)
    vectorizer = TfidfVectorizer(analyzer="char", ngram_range=(1, 2), use_idf=idf)
    vectors = vectorizer.fit_transform(labels)
    distances = 1 - (vectors @ vectors.T).toarray()
    clustering = AgglomerativeClustering(
        n_clusters=None, metric="precomputed", linkage="average", distance_threshold=1 - similarity
    )
    return clustering.fit_predict(distances)
