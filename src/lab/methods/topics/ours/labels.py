"""Saying what each topic is about, by its keywords and the title of its most central thread."""

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, TfidfVectorizer

from lab.methods.topics.ours.titles import with_clean_titles
from lab.methods.topics.vectors import sum_by_label
from lab.text.normalise import canonical
from lab.text.segment import tagger

OPENING_LENGTH = 200  # characters of the opening post that count, after the title
TITLE_REPEATS = 2  # how many times a word of the title counts
FALLBACK_TITLE_LENGTH = 30  # characters of the opening post that stand in for a missing title
DECIMALS = 9  # weights are rounded to this, so that noise in the arithmetic breaks no tie

# jieba's tags for nouns, verbs, abbreviations and words that it does not know. An event's own
# word is often a new one.
CONTENT_TAG_INITIALS = "nvjx"
OTHER_CONTENT_TAGS = ("eng", "an")  # English words, and adjectives that serve as nouns


def describe_topics(threads: pd.DataFrame, topics: np.ndarray, keywords: int = 4) -> pd.DataFrame:
    """Give each topic's size, its keywords and a title.

    Parameters
    ----------
    threads
        A table with `title` and `text`.
    topics
        Each thread's topic, as a detector gives them.
    keywords
        The most keywords for one topic.

    Returns
    -------
    DataFrame
        Indexed by topic. `threads` is its number of threads, `keywords` has its words of highest
        TF-IDF with spaces between, and `title` is that of the thread nearest to its centroid.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.topics import describe_topics
    >>> titles = ["pipe burst", "burst pipe repair", "pipe repair", "market"]
    >>> threads = pd.DataFrame({"title": titles, "text": ""})
    >>> describe_topics(threads, [0, 0, 0, 1], keywords=1)
           threads keywords              title
    topic
    0            3     pipe  burst pipe repair
    1            1   market             market
    """
    topic_codes, topic_names = pd.factorize(np.asarray(topics), sort=True)
    openings = threads["text"].str[:OPENING_LENGTH]
    titles = _distinctive_titles(threads, topic_codes, has_text=openings != "")

    vectorizer = TfidfVectorizer(analyzer=_content_words, sublinear_tf=True)
    vectors = vectorizer.fit_transform((titles + "\n") * TITLE_REPEATS + openings)
    words = vectorizer.get_feature_names_out()
    topic_sums = sum_by_label(topic_codes, vectors)  # shape (n_topics, n_words)
    topic_sums.sort_indices()

    central_threads = _central_threads(vectors, topic_codes, topic_sums)
    titles = titles.where(titles != "", openings.str[:FALLBACK_TITLE_LENGTH])
    columns = {
        "threads": np.bincount(topic_codes),
        "keywords": [
            _top_words(topic_sums, code, words, keywords) for code in range(len(topic_names))
        ],
        "title": titles.iloc[central_threads].to_numpy(),
    }
    return pd.DataFrame(columns, pd.Index(topic_names, name="topic"))


def _distinctive_titles(
    threads: pd.DataFrame, topic_codes: np.ndarray, has_text: pd.Series
) -> pd.Series:
    """The threads' clean titles, with "" for one that several topics have.

    Such a title is the page's or the board's, and names none of them. It stays only on a thread
    that has no text.
    """
    titles = with_clean_titles(threads)["title"]
    topics_by_title = pd.Series(topic_codes, titles.index).groupby(titles.to_numpy())
    is_shared = topics_by_title.transform("nunique") > 1
    return titles.mask(is_shared & has_text, "")


def _content_words(text: str) -> list[str]:
    """The words of a text that could be keywords, or [""] if it has none.

    The placeholder gives every thread an entry in the matrix, and is never shown.
    """
    words = []
    for word, tag in tagger("rjieba")(canonical(text).lower()):
        has_content_tag = tag[0] in CONTENT_TAG_INITIALS or tag in OTHER_CONTENT_TAGS
        if not has_content_tag or word in ENGLISH_STOP_WORDS:
            continue
        if len(word) > 1 and word[0].isalpha():
            words.append(word)
    return words or [""]


def _central_threads(
    vectors: sparse.csr_matrix, topic_codes: np.ndarray, topic_sums: sparse.csr_array
) -> pd.Series:
    """For each topic, the position of the thread nearest to its centroid; the first, in a tie."""
    entries = vectors.tocoo()
    products = entries.data * topic_sums[topic_codes[entries.row], entries.col]
    dot_with_topic = np.bincount(entries.row, weights=products)  # shape (n_threads,)
    return pd.Series(dot_with_topic.round(DECIMALS)).groupby(topic_codes).idxmax()


def _top_words(topic_sums: sparse.csr_array, topic: int, words: np.ndarray, count: int) -> str:
    """The `count` words of most weight in a topic, with spaces between."""
    row = slice(topic_sums.indptr[topic], topic_sums.indptr[topic + 1])
    heaviest = np.argsort(-topic_sums.data[row].round(DECIMALS), kind="stable")[:count]
    columns = topic_sums.indices[row][heaviest]
    return " ".join(word for word in words[columns] if word)
