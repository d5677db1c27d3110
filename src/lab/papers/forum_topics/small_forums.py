"""Topic detection on tables as small as users bring, cut from the labelled stories."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from lab.evaluate.comparison import stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Clustering
from lab.methods import topics
from lab.workbench.studies import compare

ARTICLES = 30  # of each story


@dataclass(frozen=True, eq=False)
class _Tables(Clustering):
    """Each `table` of the threads is clustered alone."""

    def predict(self, method: Any) -> pd.DataFrame:
        tables = (Clustering(rows) for _, rows in self.threads.groupby("table"))
        return pd.concat([table.predict(method) for table in tables], ignore_index=True)


def cuts(stories: pd.DataFrame, seed: int) -> dict[str, pd.DataFrame]:
    """Three ways to deal the articles into tables. In each, no article is in two."""
    dealt = stories.sample(frac=1, random_state=seed).groupby("label").head(ARTICLES)
    story = pd.Series(pd.factorize(dealt["label"])[0], dealt.index)
    tables = {
        f"{count} stories": (story // count).where(story < story.nunique() // count * count)
        for count in (2, 5)
        if count <= story.nunique()
    }
    tables["all unrelated"] = dealt.groupby("label").cumcount()
    dealt = dealt.sort_index()
    cut = {name: dealt.assign(table=table).dropna(subset="table") for name, table in tables.items()}
    return {name: rows[rows.duplicated("table", keep=False)] for name, rows in cut.items()}


def small_tables(stories: pd.DataFrame, others: dict[str, Any], seed: int) -> pd.DataFrame:
    words = topics.ThreadVectors(cleaning=topics.Cleaning(nouns=False, frequent=False))
    methods, found = {"linkage at .05": topics.average_linkage(words, similarity=0.05)} | others, {}
    for half, rows in stories.groupby(halves(stories["label"])):
        tasks = {
            f"{name}, {given}": _Tables(threads)
            for name, cut in cuts(rows, seed).items()
            for given, threads in {"with text": cut, "titles": cut.assign(text="")}.items()
        }
        scores = {name: compare(methods, task, seed=seed).table() for name, task in tasks.items()}
        found[half] = stack(scores, "tables")
    return stack(found, "half")
