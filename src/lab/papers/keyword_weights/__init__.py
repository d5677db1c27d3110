"""The tables of the experiment on Zhang, Li and Lu (2000), who classify pages by weighted keywords.

The paper's Table 1 compares kinds of keyword, by the recall of its football class. Table 2 adds
training on the other classes' pages, for football and medicine. Table 3 adds word frequencies and
the page's markup. The paper's pages are lost, so four public sets stand in for them: see `Sets`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, Self

import pandas as pd
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.feature_selection import VarianceThreshold
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.svm import LinearSVC

from lab.errors import require_choice
from lab.evaluate import splits
from lab.evaluate.comparison import Comparison, beside_published, stack
from lab.evaluate.tasks import Classification, distinct
from lab.methods.keyword_weights import strongest_keywords
from lab.text.boilerplate import without_boilerplate
from lab.text.reuse import reusing
from lab.workbench.benchmarks import Setting

ClassifierFactory = Callable[..., Pipeline]  # `keyword_classifier`, or a `partial` of it
SAMPLE_TRAIN_SIZE = 8  # pages; with more, the sample's tidy news is all classified rightly
SHOWN_KEYWORDS = 12  # of each class
_HTML_SETS = {"Sina": "sina-football-pages", "portals": "zh-portal-channels"}


class _Field(NamedTuple):
    """A part of a page's markup, whose words equation 6 adds to those of the body."""

    column: str  # of the pages
    parameter: str  # the name of its weight, in the paper and in `keyword_classifier`
    row: str  # of Table 3


_FIELDS = [
    _Field("title", "a", "with title"),
    _Field("description", "b", "with description"),
    _Field("keywords", "c", "with keywords"),
    _Field("anchors", "d", "with link text"),
]


@dataclass(frozen=True)
class Sets:
    """The tasks that stand in for the paper's pages. `sets` makes them.

    Parameters
    ----------
    news
        An easy set, of the paper's size. The tables call it "news".
    hard
        A harder set, which holds the class that stands for medicine. The tables call it "Sogou".
    marked_up
        By name, the sets of real HTML pages, which have all four fields of markup.
    football, medicine
        The labels of the classes that stand for the paper's two.
    own
        Whether all the tasks are a user's own data, which the tables call "yours".
    stand_in
        The name of the set that holds the class for football.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers.keyword_weights import Sets
    >>> task = Classification(lab.load("thucnews-fulltext", sample=True))
    >>> list(Sets(task, task, {"Sina": task}, football="体育", medicine="健康").tasks)
    ['Sina', 'news', 'Sogou']
    """

    news: Classification
    hard: Classification
    marked_up: Mapping[str, Classification]
    football: str
    medicine: str
    own: bool = False
    stand_in: str = "news"

    def read_as(self, stand_in: str, boilerplate: str) -> Self:
        """Return these sets under one reading of the paper.

        `stand_in` names the set for football. If `boilerplate` is "strip", each field of markup
        loses the words that nearly all the pages have there, such as the site's name.
        """
        marked_up = self.marked_up
        if boilerplate == "strip":
            marked_up = {name: _without_boilerplate(task) for name, task in marked_up.items()}
        return replace(self, marked_up=marked_up, stand_in=stand_in)

    @property
    def sport(self) -> Classification:
        """The task that `stand_in` names. It is an error if that lacks the class for football."""
        task = self.tasks.get(self.stand_in, self.news)
        labels = task.pages["label"].unique()
        require_choice(f"class of the {self.stand_in} set,", self.football, labels)
        return task

    @property
    def tasks(self) -> dict[str, Classification]:
        """The distinct tasks, by their names in the tables."""
        if self.own:
            return {"yours": self.news}
        return {**self.marked_up, "news": self.news, "Sogou": self.hard}

    def sizes(self) -> pd.DataFrame:
        """Count each set's classes, pages, groups of near-copies, and tested pages."""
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


def _without_boilerplate(task: Classification) -> Classification:
    columns = task.pages.columns.intersection([field.column for field in _FIELDS])
    stripped = {column: without_boilerplate(task.pages[column]) for column in columns}
    return replace(task, pages=task.pages.assign(**stripped))


def sets(
    run: Setting,
    classes: list[str],
    hard_classes: list[str],
    pages_per_class: int,
    test_share: float,
    folds: int,
    seed: int,
) -> Sets:
    """Load the experiment's four sets, remove their copies, and split them.

    A user's own data takes the place of them all, and is cross-validated. Its two largest classes
    then stand for football and medicine.

    Parameters
    ----------
    run
        The experiment, from `lab.start`.
    classes
        The classes to keep of the news set. The first stands for football.
    hard_classes
        The classes to keep of the Sogou set. The first stands for medicine.
    pages_per_class
        The most news pages to keep of each class.
    test_share
        The share of the news pages to hold back for testing.
    folds
        The number of folds in which the other sets are cross-validated.
    seed
        Seeds the choice of pages and the splits.

    Returns
    -------
    Sets
        The tasks.

    Examples
    --------
    >>> from lab.papers import keyword_weights
    >>> run = lab.start("keyword_weights", {"data": "sample"})
    >>> sets = keyword_weights.sets(run, ["体育", "科技"], ["健康", "IT"], 20, 0.2, folds=5, seed=0)
    >>> sets.sizes()[["set", "classes", "pages", "tested"]]
           set  classes  pages  tested
    0     Sina       10    300     300
    1  portals       10    150     150
    2     news        2     40       8
    3    Sogou        2     60      60
    """
    if run.own:
        task = Classification.without_copies(run.load("thucnews-fulltext"), folds=folds, seed=seed)
        largest, second = task.pages["label"].value_counts().index[:2]
        return Sets(task, task, {"yours": task}, football=largest, medicine=second, own=True)

    news = distinct(splits.of_classes(run.load("thucnews-fulltext"), classes), "text")
    news = splits.per_class(news, pages_per_class, seed)
    sogou = distinct(splits.of_classes(run.load("sogouc-3000"), hard_classes), "text")
    marked_up = {}
    for name, dataset in _HTML_SETS.items():
        pages = run.load(dataset).drop(columns="html")
        marked_up[name] = Classification.without_copies(pages, folds=folds, seed=seed)
    train_size = SAMPLE_TRAIN_SIZE if run.sample else None
    return Sets(
        news=Classification(news, test_share, train_size=train_size, seed=seed),
        hard=Classification(sogou, folds=folds, seed=seed),
        marked_up=marked_up,
        football=classes[0],
        medicine=hard_classes[0],
    )


def beside_paper(table: pd.DataFrame, published: Mapping[str, float]) -> pd.DataFrame:
    """Put the paper's figure for each method beside ours.

    Parameters
    ----------
    table
        A table with a column `method`.
    published
        The paper's figures, by method.

    Returns
    -------
    DataFrame
        A copy of the table, whose second column is `paper`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.papers.keyword_weights import beside_paper
    >>> table = pd.DataFrame({"method": ["words", "phrases"], "recall": [0.9, 0.8]})
    >>> beside_paper(table, {"words": 0.914})
        method  paper  recall
    0    words  0.914     0.9
    1  phrases    NaN     0.8
    """
    shown = {name: published[name] for name in table["method"] if name in published}
    return beside_published(table, shown)


def recall_of(label: str, result: Comparison) -> pd.DataFrame:
    """Score each method by its recall of one class, which the paper calls the recognition rate.

    Parameters
    ----------
    label
        The class.
    result
        A comparison of classifiers.

    Returns
    -------
    DataFrame
        Each method's `recall`, with its interval and paired test.

    Examples
    --------
    To give one answer to everything earns a perfect recall of that class.

    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers.keyword_weights import recall_of
    >>> task = Classification(lab.load("thucnews-titles", sample=True))
    >>> result = lab.compare({"always sport": lambda train, test: ["体育"] * len(test)}, task)
    >>> recall_of("体育", result)["recall"].tolist()
    [1.0]
    """
    return result.table("recall", where=f"label == {label!r}")


def table2(
    data: Sets, on_sport: Comparison, on_hard: Comparison, published: list[float]
) -> pd.DataFrame:
    """Make the paper's Table 2: the recall of two classes, without and with the others in training.

    Parameters
    ----------
    data
        The sets, which say what classes stand for football and medicine.
    on_sport, on_hard
        The comparisons of the two ways of training, on `data.sport` and on `data.hard`.
    published
        The paper's four figures, in the order of the rows: football's two, then medicine's.

    Returns
    -------
    DataFrame
        The recall for each `class` and method, beside the `paper`'s. On a user's own data, a column
        `size` says which class is the largest, and the paper's figures are left out.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> from lab.papers.keyword_weights import Sets, table2
    >>> task = Classification(lab.load("thucnews-titles", sample=True), test=100)
    >>> methods = {"own": keyword_classifier(other_classes=False), "all": keyword_classifier()}
    >>> result = lab.compare(methods, task)
    >>> sets = Sets(task, task, {}, football="体育", medicine="健康")
    >>> table2(sets, result, result, [0.790, 0.859, 0.516, 0.700])[["class", "method", "paper"]]
          class method  paper
    0  football    own  0.790
    1  football    all  0.859
    2  medicine    own  0.516
    3  medicine    all  0.700
    """
    football = recall_of(data.football, on_sport)
    medicine = recall_of(data.medicine, on_hard)
    if data.own:
        table = stack({data.football: football, data.medicine: medicine}, "class")
        table.insert(1, "size", ["largest", "largest", "second", "second"])
    else:
        table = stack({"football": football, "medicine": medicine}, "class")
        table.insert(2, "paper", published)
    return table


def with_markup(paper: ClassifierFactory, has: Callable[[str], bool]) -> dict[str, Pipeline]:
    """Make the classifiers of the paper's Table 3, which add frequencies and then markup.

    As in the paper, each class is trained on its own pages only.

    Parameters
    ----------
    paper
        `keyword_classifier`, or a `partial` of it. Its `a` to `d` are the weights of the fields.
    has
        Tells whether the data has a column, as `Experiment.has` does.

    Returns
    -------
    dict
        A classifier for each row of the table, less the rows that need a field that the data lacks.

    Examples
    --------
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> from lab.papers.keyword_weights import with_markup
    >>> list(with_markup(keyword_classifier, has=lambda column: column == "title"))
    ['no frequencies', 'body frequencies', 'with title']
    """
    settings = paper()["counts"].get_params()
    on_body = partial(paper, other_classes=False, a=0, b=0, c=0, d=0)
    classifiers = {"no frequencies": on_body(frequencies=False), "body frequencies": on_body()}

    present = [field for field in _FIELDS if has(field.column)]
    for field in present:
        classifiers[field.row] = on_body(**{field.parameter: settings[field.parameter]})
    if present == _FIELDS:
        all_weights = {field.parameter: settings[field.parameter] for field in _FIELDS}
        classifiers["with all four"] = on_body(**all_weights)
    return classifiers


def table3(
    results: Mapping[str, Comparison], published: Mapping[str, float]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Make the paper's Table 3, and test the two steps in it that the paper claims to help.

    Only the second table has tests, so each comparison has one p-value.

    Parameters
    ----------
    results
        For each set of pages, the comparison of the classifiers of `with_markup`.
    published
        The paper's figure for each of those.

    Returns
    -------
    scores : DataFrame
        Each `method`'s mean recall over the classes of each `set`, beside the paper's figure.
    tests : DataFrame
        "no frequencies" and "with all four", each against "body frequencies".

    Examples
    --------
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> from lab.papers import keyword_weights
    >>> methods = keyword_weights.with_markup(keyword_classifier, lambda field: True)
    >>> result = lab.compare(methods, lab.load("zh-portal-channels", sample=True))
    >>> scores, tests = keyword_weights.table3({"portals": result}, {"with title": 0.526})
    >>> len(scores), tests["method"].tolist()
    (7, ['no frequencies', 'body frequencies', 'with all four'])
    """
    claimed = "method in ['no frequencies', 'body frequencies', 'with all four']"
    scores = {}
    tests = {}
    for name, result in results.items():
        scores[name] = beside_paper(result.table("macro_recall", baseline=False), published)
        tests[name] = result.table("macro_recall", where=claimed, baseline="body frequencies")
    return stack(scores, "set"), stack(tests, "set")


def baselines(paper: ClassifierFactory, seed: int) -> dict[str, Pipeline]:
    """Make the usual classifiers, on the same keyword counts as the paper's.

    They leave out the dictionary's words that no training page has.

    Parameters
    ----------
    paper
        `keyword_classifier`, or a `partial` of it. Only its counting step is used.
    seed
        Seeds the SVM.

    Returns
    -------
    dict
        Naive Bayes and a linear SVM, by name.

    Examples
    --------
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> from lab.papers.keyword_weights import baselines
    >>> list(baselines(keyword_classifier, seed=0))
    ['naive Bayes', 'TF-IDF and SVM']
    """
    counting = [paper()["counts"], VarianceThreshold()]
    svm = LinearSVC(random_state=seed)
    return {
        "naive Bayes": make_pipeline(*counting, MultinomialNB()),
        "TF-IDF and SVM": make_pipeline(*counting, TfidfTransformer(), svm),
    }


def keywords(method: Pipeline, task: Classification) -> pd.DataFrame:
    """List each class's strongest keywords: those whose positive weight most exceeds the negative.

    Parameters
    ----------
    method
        A `keyword_classifier`. It is fitted in place.
    task
        All the training pages of its first split are used, whatever its `train_size`.

    Returns
    -------
    DataFrame
        For each `label`, its twelve strongest `keywords`, joined by spaces.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.methods.keyword_weights import keyword_classifier
    >>> from lab.papers.keyword_weights import keywords
    >>> task = Classification(lab.load("thucnews-fulltext", sample=True))
    >>> table = keywords(keyword_classifier(), task).set_index("label")
    >>> table.loc["体育", "keywords"].split()[:3]  # league, team, final
    ['联赛', '球队', '决赛']
    """
    train, _ = replace(task, train_size=None).parts()
    with reusing():
        method.fit(train, train["label"])
        strongest = strongest_keywords(method, top=SHOWN_KEYWORDS)
    return strongest.groupby("label")["keyword"].agg(" ".join).reset_index(name="keywords")
