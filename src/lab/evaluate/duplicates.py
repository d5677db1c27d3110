"""Finding copies and near-copies, which would put test pages into the training set."""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from lab.evaluate.splits import groups_of
from lab.text.copies import near_duplicate_groups
from lab.text.normalise import unspaced


def distinct(pages: pd.DataFrame, column: str) -> pd.DataFrame:
    """Drop empty texts and exact copies, and number the groups of near-copies.

    White space is ignored. Copies that disagree on their label all go, as none can be scored.

    Parameters
    ----------
    pages
        A table with a column `label`.
    column
        The name of the column of texts.

    Returns
    -------
    DataFrame
        The pages that are left, numbered from 0. Near-copies share a number in a new column,
        `group`, and so stay on one side of a split. So do pages that already shared a `group`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import distinct
    >>> titles = ["主队获胜", "主队 获胜", "股市上涨", "球队上市", "球队上市"]
    >>> labels = ["sport", "sport", "finance", "sport", "finance"]
    >>> distinct(pd.DataFrame({"title": titles, "label": labels}), "title")["title"].tolist()
    ['主队获胜', '股市上涨']
    """
    texts = pages[column].map(unspaced)
    n_labels = pages["label"].groupby(texts).transform("nunique")  # among a text's copies
    kept = (texts != "") & ~texts.duplicated() & (n_labels == 1)
    groups = near_duplicate_groups(texts[kept].tolist()) if kept.any() else 0
    if "group" in pages and kept.any():
        groups = _joined(np.asarray(groups), groups_of(pages[kept]))
    return pages[kept].assign(group=groups).reset_index(drop=True)


def _joined(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the smallest groups that keep both groupings whole. Each has shape (n_pages,)."""
    # A graph whose nodes are the groups of both kinds. Each page joins its two.
    second_nodes = second + first.max() + 1
    n_nodes = second_nodes.max() + 1
    graph = sparse.coo_array((np.ones(len(first)), (first, second_nodes)), (n_nodes, n_nodes))
    _, component = connected_components(graph, directed=False)
    return component[first]
