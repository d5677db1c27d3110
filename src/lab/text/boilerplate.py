"""Removing the words that a site prints on most of its pages, such as its name in every title."""

from collections import Counter

import pandas as pd

from lab.text.normalise import canonical
from lab.text.segment import word_cutter

# A word is boilerplate if it is on at least this share of the pages, and on at least this many.
MIN_SHARE_OF_PAGES = 0.9
MIN_PAGES = 10  # fewer cannot show a habit


def without_boilerplate(texts: pd.Series) -> pd.Series:
    """Return one field of a site's pages, with a space for each word that nearly all have there.

    No label is read. If any word is removed, the texts also come back in `canonical` spelling.
    """
    cut = word_cutter("rjieba")
    pages = [cut(canonical(text)) for text in texts.fillna("")]
    n_pages_with = Counter(word for words in pages for word in set(words) if word[0].isalnum())
    min_pages = max(MIN_PAGES, MIN_SHARE_OF_PAGES * len(pages))
    boilerplate = {word for word, n_pages in n_pages_with.items() if n_pages >= min_pages}
    if not boilerplate:
        return texts

    def blank_out(words: list[str]) -> str:
        return "".join(" " if word in boilerplate else word for word in words)

    return pd.Series([blank_out(words) for words in pages], index=texts.index)
