"""What a site prints on most of its pages, such as its own name in every title."""

from collections import Counter

import pandas as pd

from lab.text.normalise import canonical
from lab.text.segment import cutter

MOST = 0.9  # of the pages
FEWEST = 10  # pages, among which nothing is a habit


def without_boilerplate(texts: pd.Series) -> pd.Series:
    """One field of a site's pages, less the words that nearly all have there. No label is read."""
    cut = [cutter("rjieba")(canonical(text)) for text in texts.fillna("")]
    spread = Counter(word for words in cut for word in set(words) if word[0].isalnum())
    common = {word for word, pages in spread.items() if pages >= max(FEWEST, MOST * len(cut))}
    if not common:
        return texts
    return pd.Series(["".join(" " if w in common else w for w in ws) for ws in cut], texts.index)
