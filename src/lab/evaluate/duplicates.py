"""Copies and near-copies, which would put test pages into the training set."""

import pandas as pd

from lab.text.copies import near_duplicate_groups
from lab.text.normalise import unspaced


def distinct(pages: pd.DataFrame, column: str) -> pd.DataFrame:
    """Drop empty texts and exact copies, and number the near-copies in a new column, `group`.

    Copies that disagree on their label all go, as none of them can be scored.
    """
    texts = pages[column].map(unspaced)
    labels = pages["label"].groupby(texts).transform("nunique")
    kept = (texts != "") & ~texts.duplicated() & (labels == 1)
    groups = near_duplicate_groups(texts[kept].tolist()) if kept.any() else 0
    return pages[kept].assign(group=groups).reset_index(drop=True)
