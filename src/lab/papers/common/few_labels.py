"""Studies of scarce training data, which the experiments of both classification papers share.

Each study thins the training pages of a task at random, and compares classifiers on what is left.
One random thinning is a draw. The draws are the splits of one task, so one table covers them all.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from math import ceil
from typing import cast

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from lab.evaluate.comparison import stack
from lab.evaluate.splits import Split
from lab.evaluate.tasks import Classification
from lab.methods.learners import Encoder, TextClassifier, character_svm
from lab.workbench.studies import compare

# The two designs of `uneven_classes`. Sizes count training pages.
MAX_CLASS_SIZE = 1000
MIN_CLASS_SIZE = 2
ALL_CLASSES_RATIO = 50  # of the largest class to the smallest
ALL_CLASSES_DRAWS = 3
MAJORITY_SHARE = 0.95  # of the pages, when there are two classes
MINORITY_SHARE = 0.05
TWO_CLASSES_DRAWS = 8

ENCODER_C = 0.01  # logistic regression's usual C of 1 overfits an encoder's 768 features
ENCODER_TOLERANCE = 1e-8  # the usual 1e-4 stops short of the optimum


def repeated(task: Classification, draws: int, most_tested: int = 2500) -> Classification:
    """Repeat a task's first split, so that `subsampled` can thin each copy differently.

    Parameters
    ----------
    task
        The task whose first split is repeated.
    draws
        The number of copies.
    most_tested
        The most test pages to keep. If there are more, evenly spaced ones are taken.

    Returns
    -------
    Classification
        A task on the same pages, with `draws` equal splits.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers import few_labels
    >>> task = Classification(lab.load("thucnews-titles", sample=True), test=100)
    >>> copies = few_labels.repeated(task, draws=3, most_tested=50)
    >>> [(len(train), len(test)) for train, test in copies.splits]
    [(200, 50), (200, 50), (200, 50)]
    """
    train, test = task.splits[0]
    step = ceil(len(test) / most_tested)
    return replace(task, cv=[(train, test[::step])] * draws)


def subsampled(task: Classification, sizes: Sequence[int], seed: int) -> Classification:
    """Thin the training pages of each split, so that its classes have the given sizes.

    Each split draws anew which class gets which size, and which of its pages are kept.

    Parameters
    ----------
    task
        The task to thin.
    sizes
        The most training pages that each class keeps. If there are fewer sizes than classes, the
        other classes are left out of both training and testing.
    seed
        Seeds the draws.

    Returns
    -------
    Classification
        A task on the same pages, with as many splits.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers import few_labels
    >>> task = Classification(lab.load("thucnews-titles", sample=True), test=100)
    >>> train, test = few_labels.subsampled(task, sizes=[5, 2], seed=0).parts()
    >>> train["label"].value_counts().tolist(), test["label"].nunique()
    ([5, 2], 2)
    """
    labels = task.pages["label"]
    rng = np.random.default_rng(seed)
    splits: list[Split] = []
    for train, test in task.splits:
        size_of_class = dict(zip(rng.permutation(labels.unique()), sizes, strict=False))
        shuffled = rng.permutation(train)
        shuffled_labels = labels.iloc[shuffled]
        rank_in_class = shuffled_labels.groupby(shuffled_labels).cumcount()
        # A class without a size maps to NaN, which no rank is below.
        kept_train = shuffled[rank_in_class < shuffled_labels.map(size_of_class)]
        kept_test = test[labels.iloc[test].isin(size_of_class)]
        splits.append((np.sort(kept_train), kept_test))
    return replace(task, cv=splits)


def uneven_classes(task: Classification, seed: int) -> pd.DataFrame:
    """Compare our classifier with a class-weighted SVM, when the training classes are uneven.

    In one design all the classes take part, and their sizes differ up to fifty-fold. In the other,
    two classes differ nineteen-fold. The test pages are not made uneven, so if the task's classes
    are equal in size, accuracy is mean recall.

    Parameters
    ----------
    task
        Only its first split is used.
    seed
        Seeds the draws, intervals and tests.

    Returns
    -------
    DataFrame
        The accuracy of both methods under each design, which the column `training` describes.

    Examples
    --------
    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers import few_labels
    >>> titles = lab.load("thucnews-titles", sample=True).query("label in ['体育', '财经', '军事']")
    >>> table = few_labels.uneven_classes(Classification(titles, test=30), seed=0)
    >>> table["training"].unique().tolist()
    ['3 classes, of 2 to 20', '2 classes, of 2 and 19']
    """
    train, _ = task.parts()
    largest = min(MAX_CLASS_SIZE, train["label"].value_counts().max())
    smallest = max(MIN_CLASS_SIZE, largest // ALL_CLASSES_RATIO)
    n_classes = train["label"].nunique()
    sizes = np.geomspace(smallest, largest, n_classes).round().astype(int).tolist()
    all_classes = subsampled(repeated(task, ALL_CLASSES_DRAWS), sizes, seed)

    majority = round(MAJORITY_SHARE * largest)
    minority = max(MIN_CLASS_SIZE, round(MINORITY_SHARE * largest))
    two_classes = subsampled(repeated(task, TWO_CLASSES_DRAWS), [majority, minority], seed)

    designs = {
        f"{n_classes} classes, of {sizes[0]} to {sizes[-1]:,}": all_classes,
        f"2 classes, of {minority} and {majority}": two_classes,
    }
    weighted_svm = character_svm().set_params(linearsvc__class_weight="balanced")
    methods = {"SVM, characters, class-weighted": weighted_svm, "ours": TextClassifier()}
    tables = {
        name: compare(methods, design, seed=seed, reuse=True).table()
        for name, design in designs.items()
    }
    return stack(tables, "training")


def encoder_curve(
    task: Classification,
    encoder: str,
    sizes: Sequence[int],
    others: Mapping[str, BaseEstimator],
    seed: int,
) -> tuple[pd.DataFrame, str]:
    """Measure what a frozen, pretrained encoder is worth at each number of training pages.

    The methods are logistic regression on the encoder's vectors, the `others`, and our classifier
    without and with the encoder.

    Parameters
    ----------
    task
        Each of its splits is thinned to each size.
    encoder
        A model's name on the Hugging Face hub, or its folder. It is downloaded if need be.
    sizes
        The numbers of training pages a class. Any above the largest class's size is cut to it.
    others
        Further classifiers to compare, by name.
    seed
        Seeds the draws, intervals and tests.

    Returns
    -------
    curve : DataFrame
        Each method's accuracy at each size, which is in the column `per_class`.
    source : str
        The encoder's name and revision, for a caption.

    Examples
    --------
    The last line needs PyTorch, and downloads the model.

    >>> from lab.evaluate.tasks import Classification
    >>> from lab.papers import few_labels
    >>> task = Classification(lab.load("thucnews-titles", sample=True), test=100)
    >>> draws = few_labels.repeated(task, 5)
    >>> bert = "google-bert/bert-base-chinese"
    >>> curve, source = few_labels.encoder_curve(draws, bert, [5, 20], {}, 0)  # doctest: +SKIP
    """
    methods = {
        "encoder": make_pipeline(Encoder(encoder), _regression_on_vectors()),
        **others,
        "ours": TextClassifier(),
        "ours with encoder": TextClassifier(encoder=encoder),
    }
    train, _ = task.parts()
    largest = train["label"].value_counts().max()
    n_classes = task.pages["label"].nunique()
    tables = {}
    for size in sorted({min(size, largest) for size in sizes}):
        thinned = subsampled(task, [size] * n_classes, seed)
        if size == largest and task.cv:  # further draws would be the same
            draws = cast(list[Split], thinned.cv)
            thinned = replace(thinned, cv=draws[:1])
        tables[size] = compare(methods, thinned, seed=seed, reuse=True).table()
    source = Encoder(encoder).fit([]).encoding_.source
    return stack(tables, "per_class"), str(source)


def _regression_on_vectors() -> Pipeline:
    """Logistic regression that is fitted closely, so that it answers alike on any machine.

    A vector's last digits depend on the processor and the batch. A loose fit magnifies them.
    """
    as_float64 = FunctionTransformer(np.asarray, kw_args={"dtype": "float64"})
    regression = LogisticRegression(C=ENCODER_C, tol=ENCODER_TOLERANCE, max_iter=1000)
    return make_pipeline(as_float64, StandardScaler(), regression)
