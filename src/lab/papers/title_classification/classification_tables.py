"""The tables on the second part of Zhao, Zhao and Miao (2008): classifying a page by its title.

The paper claims an accuracy above 84%, that 93.7% of titles carry class information, and that its
method is faster than an SVM on the full text. Its feature words are the words that it selects for
naive Bayes to count.
"""

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.statistics import column_means
from lab.evaluate.tasks import Classification, distinct
from lab.evaluate.validation import reliability
from lab.workbench.experiment import Experiment

N_CLASSES = 10  # as in the paper
MAX_TEST_SHARE = 1 / 3  # of the pages, since a small set cannot spare the paper's 1,000

# A word "points to" a class if it is in at least so many training titles, and at least this share
# of them are of that class. The definition is ours: the paper gives none.
MIN_TITLES = 3
MIN_PURITY = 0.7


def headlines(run: Experiment, title_set: str, seed: int) -> pd.DataFrame:
    """Load the bare headlines, in ten classes, on which the paper's accuracy is checked.

    Parameters
    ----------
    run
        The experiment, from `lab.start`. If it has a user's own data, that is what is loaded.
    title_set
        "THUCNews" or "NLPCC". NLPCC has 18 classes, so the paper's number of them, ten, are drawn.
    seed
        Seeds that draw.

    Returns
    -------
    DataFrame
        A row for each `title`, with its `label`.

    Examples
    --------
    >>> from lab.papers import title_classification
    >>> run = lab.start("title_classification", {"data": "sample"})
    >>> title_classification.headlines(run, "NLPCC", seed=0)["label"].nunique()
    10
    """
    if run.own or title_set == "THUCNews":
        return run.load("thucnews-titles")
    pages = run.load("nlpcc2017-headlines")
    all_classes = sorted(set(pages["label"]))
    kept_classes = np.random.default_rng(seed).permutation(all_classes)[:N_CLASSES]
    return pages[pages["label"].isin(kept_classes)]


def titles(pages: pd.DataFrame, test_size: int, train_size: int, seed: int) -> Classification:
    """Make the task of classifying distinct titles, with some of them held back for testing.

    Parameters
    ----------
    pages
        They need a `title` and a `label`. Other text, such as the body, is dropped.
    test_size
        The number of titles to hold back, up to a third of them.
    train_size
        The most titles to train on.
    seed
        Seeds the split.

    Returns
    -------
    Classification
        A task with one split.

    Examples
    --------
    >>> from lab.papers import title_classification
    >>> pages = lab.load("thucnews-titles", sample=True)  # 300 titles
    >>> task = title_classification.titles(pages, test_size=1000, train_size=100, seed=0)
    >>> [len(part) for part in task.parts()]
    [100, 100]
    """
    kept = distinct(pages.filter(["id", "label", "title", "split"]), "title")
    n_test = min(test_size, MAX_TEST_SHARE * len(kept))
    return Classification(kept, n_test, train_size=train_size, seed=seed)


def informative_shares(
    model: Pipeline, train: pd.DataFrame, test: pd.DataFrame, seed: int = 0
) -> pd.DataFrame:
    """Measure the share of test titles that "carry class information", under four definitions.

    The paper gives 93.7% without defining it. Here a title must have a feature word; or a word that
    points to some class; or one that points to the title's own class; or that, and none that points
    to another. A word points to a class if it is in three or more training titles, and 70% of them
    are of that class.

    Parameters
    ----------
    model
        A `title_classifier` that was trained on `train`.
    train, test
        Each has the columns `title` and `label`.
    seed
        Seeds the intervals.

    Returns
    -------
    DataFrame
        For each `definition`, the `share` of the test titles, with its interval.

    Examples
    --------
    Both test titles have a word that points to a class, but in the second it is the wrong class.

    >>> import pandas as pd
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers.title_classification import informative_shares
    >>> train = pd.DataFrame({"title": ["足球", "股票"] * 3, "label": ["sport", "money"] * 3})
    >>> test = pd.DataFrame({"title": ["足球 比赛", "股票 比赛"], "label": "sport"})
    >>> model = title_classifier().fit(train, train["label"])
    >>> informative_shares(model, train, test)[["definition", "share"]]
                definition  share
    0     any feature word    1.0
    1    points to a class    1.0
    2  points to its class    0.5
    3   to its class alone    0.5
    """
    train_has_word = model["words"].transform(train["title"]) > 0  # (n_train, n_words)
    test_has_word = model["words"].transform(test["title"]) > 0  # (n_test, n_words)
    train_classes = pd.get_dummies(train["label"], dtype=float)  # (n_train, n_classes)

    titles_in_class = train_has_word.T @ train_classes.to_numpy()  # (n_words, n_classes)
    titles_in_all = titles_in_class.sum(axis=1, keepdims=True)
    word_points_to = (titles_in_all >= MIN_TITLES) & (titles_in_class >= MIN_PURITY * titles_in_all)

    # A product of boolean matrices tells whether any of a title's words has the property.
    title_points_to = test_has_word @ word_points_to  # (n_test, n_classes)
    is_true_class = test[["label"]].to_numpy() == train_classes.columns.to_numpy()
    points_to_true_class = (title_points_to & is_true_class).any(axis=1)
    definitions = {
        "any feature word": test_has_word @ model["select"].get_support(),
        "points to a class": title_points_to.any(axis=1),
        "points to its class": points_to_true_class,
        "to its class alone": points_to_true_class & (title_points_to.sum(axis=1) == 1),
    }
    return column_means(pd.DataFrame(definitions), "definition", "share", seed)


def calibration(results: Comparison) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Measure how near each method's scores are to the probability of being right.

    The scores are put in bands, a tenth wide. A band's calibration error is the distance between
    its mean score and its accuracy.

    Parameters
    ----------
    results
        A comparison of classifiers. Only those that give scores, by `with_scores`, are measured.

    Returns
    -------
    bands : DataFrame
        A row for each method and band, which `plots.reliability` can draw.
    overall : DataFrame
        Each method's `score`, `accuracy` and `calibration_error`, as means over the titles.

    Examples
    --------
    >>> from lab.evaluate.tasks import with_scores
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers import title_classification as analysis
    >>> task = analysis.titles(lab.load("thucnews-titles", sample=True), 90, 200, seed=0)
    >>> results = lab.compare({"paper": with_scores(title_classifier())}, task)
    >>> bands, overall = analysis.calibration(results)
    >>> int(bands["pages"].sum()), list(overall.columns)
    (90, ['method', 'score', 'accuracy', 'calibration_error'])
    """
    by_method = results.predictions.dropna(subset="score").groupby("method", sort=False)
    bands = stack({name: reliability(items) for name, items in by_method}, "method")
    bands["calibration_error"] = abs(bands["score"] - bands["accuracy"])

    weighted = bands[["score", "accuracy", "calibration_error"]].mul(bands["pages"], axis=0)
    totals = weighted.groupby(bands["method"], sort=False).sum()
    overall = totals.div(by_method.size(), axis=0).reset_index()
    return bands, overall


def training_sizes(wanted: list[int], most: int) -> list[int]:
    """Choose the training sizes of a learning curve.

    Parameters
    ----------
    wanted
        The sizes asked for. If none is under `most`, a quarter and a half of it are used.
    most
        The number of training titles that there are.

    Returns
    -------
    list of int
        The sizes in rising order, ending with `most`.

    Examples
    --------
    >>> from lab.papers.title_classification import training_sizes
    >>> training_sizes([500, 1000, 2000], most=1200)
    [500, 1000, 1200]
    >>> training_sizes([500, 1000, 2000], most=200)
    [50, 100, 200]
    """
    smaller = {size for size in wanted if size < most}
    if not smaller:
        smaller = {most // 4, most // 2}
    return [*sorted(smaller), most]


def by_confidence(model: Pipeline, test: pd.DataFrame) -> pd.DataFrame:
    """Measure a classifier's accuracy by the probability that it gives its best class.

    Parameters
    ----------
    model
        A trained classifier of titles that has `predict_proba`.
    test
        It has the columns `title` and `label`.

    Returns
    -------
    DataFrame
        For each band of `confidence` that has any, the number of `titles` and their `accuracy`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers.title_classification import by_confidence
    >>> train = pd.DataFrame({"title": ["足球", "股票"] * 10, "label": ["sport", "money"] * 10})
    >>> test = pd.DataFrame({"title": ["足球", "股票"], "label": "sport"})
    >>> by_confidence(title_classifier().fit(train, train["label"]), test)
      confidence  titles  accuracy
    0   over 0.9       2       0.5
    """
    confidence = model.predict_proba(test["title"]).max(axis=1)
    bands = pd.cut(confidence, [0, 0.5, 0.9, 1], labels=["under 0.5", "0.5 to 0.9", "over 0.9"])
    is_right = model.predict(test["title"]) == test["label"]
    table = is_right.groupby(bands).agg(titles="size", accuracy="mean")
    return table.reset_index(names="confidence")
