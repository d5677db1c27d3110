"""Saying what each topic is about."""

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from lab.methods.topics.cleaning import with_own_titles
from lab.methods.topics.single_pass import sum_by
from lab.text.normalise import canonical
from lab.text.segment import tagger

OPENING = 200  # characters of the post that count, after the title


def _content_words(text: str) -> list[str]:
    """Nouns and verbs, and what the tagger does not know: an event's own word is often new."""
    tagged = tagger("rjieba")(canonical(text).lower())
    words = (word for word, tag in tagged if tag[0] in "nvjx" or tag in ("eng", "an"))
    kept = (word for word in words if len(word) > 1 and word[0].isalpha())
    return [word for word in kept if word not in ENGLISH_STOP_WORDS] or [""]


def describe_topics(threads: pd.DataFrame, topics: np.ndarray, keywords: int = 4) -> pd.DataFrame:
    """By topic: its `threads`, its `keywords`, and the `title` nearest to its centre."""
    codes, names = pd.factorize(np.asarray(topics), sort=True)
    openings, titles = threads["text"].str[:OPENING], with_own_titles(threads)["title"]
    # A title that several topics have is the page's or the board's, and names none of them.
    shared = pd.Series(codes, titles.index).groupby(titles.to_numpy()).transform("nunique") > 1
    titles = titles.mask(shared & (openings != ""), "")
    vectorizer = TfidfVectorizer(analyzer=_content_words, sublinear_tf=True)
    vectors = vectorizer.fit_transform((titles + "\n") * 2 + openings)
    words, sums = vectorizer.get_feature_names_out(), sum_by(codes, vectors)
    sums.sort_indices()

    entries = vectors.tocoo()
    pulls = entries.data * sums[codes[entries.row], entries.col]
    central = pd.Series(np.bincount(entries.row, pulls).round(9)).groupby(codes).idxmax()
    titles = titles.where(titles != "", openings.str[:30])

    def strongest(topic: int) -> str:
        span = slice(*sums.indptr[topic : topic + 2])
        order = np.argsort(-sums.data[span].round(9), kind="stable")[:keywords]
        return " ".join(filter(None, words[sums.indices[span][order]]))

    columns = {
        "threads": np.bincount(codes),
        "keywords": list(map(strongest, range(len(names)))),
        "title": titles.iloc[central].to_numpy(),
    }
    return pd.DataFrame(columns, pd.Index(names, name="topic"))
