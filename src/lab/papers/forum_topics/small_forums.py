"""Topic detection on tables as small as those that users bring, cut from the labelled stories.

A story is one true topic, with its articles. A cut is one way to deal those articles into small
tables, each of which stands for a user's forum and is clustered alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import pandas as pd

from lab.evaluate.comparison import stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Clustering
from lab.methods import topics
from lab.tasks.clustering import Method
from lab.workbench.studies import compare

ARTICLES_PER_STORY = 30
STORIES_PER_TABLE = (2, 5)


@dataclass(frozen=True, eq=False)
class _ClusteringByTable(Clustering):
    """As `Clustering`, but the threads of each `table` are clustered alone."""

    def predict(self, method: Method) -> pd.DataFrame:
        tasks = (Clustering(threads) for _, threads in self.threads.groupby("table"))
        return pd.concat([task.predict(method) for task in tasks], ignore_index=True)


def cuts(stories: pd.DataFrame, seed: int) -> dict[str, pd.DataFrame]:
    """Deal up to 30 articles of each story into small tables, in three ways.

    Parameters
    ----------
    stories
        Articles, with their story in `label`.
    seed
        For the choice of the articles, and of the stories that share a table.

    Returns
    -------
    dict
        For each cut, the articles with their table's number in `table`. In "2 stories" and
        "5 stories" a table has so many stories; such a cut is left out if there are fewer. In
        "all unrelated" a table has one article of each story. No table has only one article.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import small_forums
    >>> stories = pd.DataFrame({"label": list("aaabbbcccddd")})
    >>> for name, articles in small_forums.cuts(stories, seed=0).items():
    ...     print(name, articles.groupby("table").size().tolist())
    2 stories [6, 6]
    all unrelated [4, 4, 4]
    """
    shuffled = stories.sample(frac=1, random_state=seed)
    articles = shuffled.groupby("label").head(ARTICLES_PER_STORY)
    story_numbers = pd.Series(pd.factorize(articles["label"])[0], articles.index)
    n_stories = story_numbers.nunique()

    table_numbers = {}  # by cut: each article's table, or NaN if it is in none
    for size in STORIES_PER_TABLE:
        if size <= n_stories:
            tables = story_numbers // size
            n_full_tables = n_stories // size
            table_numbers[f"{size} stories"] = tables.where(tables < n_full_tables)
    table_numbers["all unrelated"] = articles.groupby("label").cumcount()

    in_original_order = articles.sort_index()
    articles_by_cut = {}
    for name, tables in table_numbers.items():
        dealt = in_original_order.assign(table=tables).dropna(subset="table")
        shares_its_table = dealt.duplicated("table", keep=False)
        articles_by_cut[name] = dealt[shares_its_table]
    return articles_by_cut


def small_tables(stories: pd.DataFrame, others: Mapping[str, Method], seed: int) -> pd.DataFrame:
    """Compare detectors on each of the `cuts`, with the articles' text and with titles alone.

    The baseline is average linkage on the words' TF-IDF, stopped at a cosine of 0.05.

    Parameters
    ----------
    stories
        Articles with `title` and `text`, and their story in `label`.
    others
        The detectors to compare with the baseline, by name.
    seed
        For the cuts, the intervals and the tests.

    Returns
    -------
    DataFrame
        A row for each `half` of the stories, kind of `tables` and `method`, with its B-cubed `f1`
        and its paired test.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers import small_forums
    >>> titles = ["pipe", "market", "school", "bus"] * 2
    >>> stories = pd.DataFrame({"title": titles, "text": "", "label": titles})
    >>> table = small_forums.small_tables(stories, {}, seed=0)
    >>> table.loc[table["half"] == "held out", ["tables", "f1"]].to_numpy().tolist()
    [['2 stories, with text', 1.0], ['2 stories, titles', 1.0],
     ['all unrelated, with text', 1.0], ['all unrelated, titles', 1.0]]
    """
    word_vectors = topics.ThreadVectors(cleaning=topics.Cleaning(nouns=False, frequent=False))
    methods = {"linkage at .05": topics.average_linkage(word_vectors, similarity=0.05), **others}

    scores_by_half = {}
    for half, stories_of_half in stories.groupby(halves(stories["label"])):
        tasks = {}
        for cut, articles in cuts(stories_of_half, seed).items():
            tasks[f"{cut}, with text"] = _ClusteringByTable(articles)
            tasks[f"{cut}, titles"] = _ClusteringByTable(articles.assign(text=""))
        scores = {name: compare(methods, task, seed=seed).table() for name, task in tasks.items()}
        scores_by_half[half] = stack(scores, "tables")
    return stack(scores_by_half, "half")
