"""Tables for Zhang, Li and Lu (2000)."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import VarianceThreshold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from lab.errors import require_choice
from lab.evaluate import splits
from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.tasks import Classification, distinct
from lab.methods.keyword_weights import strongest_keywords
from lab.text.boilerplate import without_boilerplate
from lab.text.reuse import reusing
from lab.workbench.experiment import Experiment

Paper = Callable[..., Pipeline]
SAMPLE_TRAINING = 8  # pages; with more, the sample's tidy news is all classified rightly
_MARKUP = {
    "with title": ("title", "a"),
    "with description": ("description", "b"),
    "with keywords": ("keywords", "c"),
    "with link text": ("anchors", "d"),
}


@dataclass(frozen=True)
class Sets:
    """The task that plays each of the paper's parts, and the classes that Table 2 watches."""

    news: Classification
    hard: Classification
    marked_up: Classification
    football: str
    medicine: str
    own: bool = False
    stand_in: str = "news"

    def read_as(self, stand_in: str, boilerplate: str) -> Self:
        pages = self.marked_up.pages
        fields = pages.columns.intersection([field for field, _ in _MARKUP.values()])
        if boilerplate == "strip":
            pages = pages.assign(**{field: without_boilerplate(pages[field]) for field in fields})
        return replace(self, marked_up=replace(self.marked_up, pages=pages), stand_in=stand_in)

    @property
    def sport(self) -> Classification:
        """The set whose class stands for football."""
        task = self.tasks.get(self.stand_in, self.news)
        require_choice(
            f"class of the {self.stand_in} set,", self.football, task.pages["label"].unique()
        )
        return task

    @property
    def tasks(self) -> dict[str, Classification]:
        named = {"news": self.news, "Sogou": self.hard, "games": self.marked_up}
        return {"yours": self.news} if self.own else named

    def sizes(self) -> pd.DataFrame:
        return pd.DataFrame(
            {
                "set": name,
                "classes": task.pages["label"].nunique(),
                "pages": len(task.pages),
                "groups": task.pages["group"].nunique(),
                "tested": sum(len(test) for _, test in task.splits),
            }
            for name, task in self.tasks.items()
        )


def sets(
    run: Experiment,
    classes: list[str],
    hard_classes: list[str],
    pages_per_class: int,
    test_share: float,
    folds: int,
    seed: int,
) -> Sets:
    """A user's data plays all three parts, and its two largest classes are watched."""
    if run.own:
        task = Classification.without_copies(run.load("thucnews-fulltext"), folds=folds, seed=seed)
        largest, second = task.pages["label"].value_counts().index[:2]
        return Sets(task, task, task, largest, second, own=True)

    def pages_of(name: str, labels: list[str]) -> pd.DataFrame:
        return distinct(splits.of_classes(run.load(name), labels), "text")

    news = splits.per_class(pages_of("thucnews-fulltext", classes), pages_per_class, seed)
    return Sets(
        Classification(
            news, test_share, train_size=SAMPLE_TRAINING if run.sample else None, seed=seed
        ),
        Classification(pages_of("sogouc-3000", hard_classes), folds=folds, seed=seed),
        Classification(distinct(run.load("17yy-game-pages"), "text"), folds=folds, seed=seed),
        classes[0],
        hard_classes[0],
    )


def beside_paper(table: pd.DataFrame, published: Mapping[str, float]) -> pd.DataFrame:
    """With the paper's figure for each method, as the second column."""
    both = table.copy()
    both.insert(1, "paper", table["method"].map(published))
    return both


def recall_of(label: str, result: Comparison) -> pd.DataFrame:
    return result.table("recall", where=f"label == {label!r}")


def table2(
    data: Sets, on_sport: Comparison, on_hard: Comparison, published: list[float]
) -> pd.DataFrame:
    """On a user's data, the classes' sizes stand in place of the paper's figures."""
    names = [data.football, data.medicine] if data.own else ["football", "medicine"]
    recalls = [recall_of(data.football, on_sport), recall_of(data.medicine, on_hard)]
    table = stack(dict(zip(names, recalls, strict=True)), "class")
    if data.own:
        table.insert(1, "size", ["largest", "largest", "second", "second"])
    else:
        table.insert(2, "paper", published)
    return table


def with_markup(paper: Paper, has: Callable[[str], bool]) -> dict[str, Pipeline]:
    """Table 3's rows, less those whose field the data lacks."""
    weights = {name: paper()["counts"].get_params()[name] for name in "abcd"}
    body = partial(paper, other_classes=False, a=0, b=0, c=0, d=0)
    single = {
        row: body(**{name: weights[name]}) for row, (field, name) in _MARKUP.items() if has(field)
    }
    whole = {"with all four": body(**weights)} if len(single) == len(_MARKUP) else {}
    return {"no frequencies": body(frequencies=False), "body frequencies": body()} | single | whole


def baselines(paper: Paper, seed: int) -> dict[str, Pipeline]:
    """On the same keyword counts, less the words that no training page has."""
    counts = [paper()["counts"], VarianceThreshold()]
    return {
        "naive Bayes": make_pipeline(*counts, MultinomialNB()),
        "TF-IDF and SVM": make_pipeline(*counts, TfidfTransformer(), LinearSVC(random_state=seed)),
    }


def keywords(method: Pipeline, task: Classification) -> pd.DataFrame:
    train, _ = replace(task, train_size=None).parts()
    with reusing():
        strongest = strongest_keywords(method.fit(train, train["label"]), top=12)
    return strongest.groupby("label")["keyword"].agg(" ".join).reset_index(name="keywords")
