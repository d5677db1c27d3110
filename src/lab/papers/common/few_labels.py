"""Tables for both classification papers: few labels, uneven classes, and a pretrained encoder."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from lab.evaluate.comparison import stack
from lab.evaluate.splits import Split
from lab.evaluate.tasks import Classification
from lab.methods.learners import Encoder, TextClassifier, character_svm
from lab.workbench.studies import compare


def repeated(task: Classification, draws: int, most_tested: int = 2500) -> Classification:
    """The task's first split, `draws` times over, with evenly spaced test pages."""
    train, test = task.splits[0]
    return replace(task, cv=[(train, test[:: -(-len(test) // most_tested)])] * draws)


def drawn(task: Classification, sizes: Sequence[int], seed: int) -> Classification:
    """In each split, classes are drawn for the `sizes`, and keep at most so many training pages."""
    labels, random, parts = task.pages["label"], np.random.default_rng(seed), list[Split]()
    for train, test in task.splits:
        quotas = dict(zip(random.permutation(labels.unique()), sizes, strict=False))
        pool = labels.iloc[order := random.permutation(train)]
        kept = order[pool.groupby(pool).cumcount() < pool.map(quotas)]
        parts.append((np.sort(kept), test[labels.iloc[test].isin(quotas)]))
    return replace(task, cv=parts)


def uneven_classes(task: Classification, seed: int) -> pd.DataFrame:
    """Mean recall, when the classes' sizes differ fifty-fold, and when two differ nineteen-fold."""
    train, _ = task.parts()
    most, classes = min(1000, train["label"].value_counts().max()), train["label"].nunique()
    spread = np.geomspace(max(2, most // 50), most, classes).round().astype(int).tolist()
    pair = [round(0.95 * most), max(2, round(0.05 * most))]
    designs = {
        f"{classes} classes, of {spread[0]} to {spread[-1]:,}": drawn(
            repeated(task, 3), spread, seed
        ),
        f"2 classes, of {pair[1]} and {pair[0]}": drawn(repeated(task, 8), pair, seed),
    }
    methods = {
        "SVM, characters, class-weighted": character_svm().set_params(
            linearsvc__class_weight="balanced"
        ),
        "ours": TextClassifier(),
    }
    results = {name: compare(methods, t, seed=seed, reuse=True) for name, t in designs.items()}
    return stack({name: result.table() for name, result in results.items()}, "training")


def encoder_curve(
    task: Classification, encoder: str, sizes: Sequence[int], others: Mapping[str, Any], seed: int
) -> tuple[pd.DataFrame, str]:
    """Accuracy for each number of training pages a class, and the encoder with its revision."""
    regression = LogisticRegression(C=0.01, max_iter=1000)  # the usual C overfits 768 numbers
    alone = make_pipeline(Encoder(encoder), StandardScaler(), regression)
    methods = {"encoder": alone, **others, "ours": TextClassifier()}
    methods["ours with encoder"] = TextClassifier(encoder=encoder)
    train, _ = task.parts()
    most, classes = train["label"].value_counts().max(), task.pages["label"].nunique()
    tables = {}
    for size in sorted({min(size, most) for size in sizes}):
        part = drawn(task, [size] * classes, seed)
        if size == most and task.cv:  # further draws would be the same
            part = replace(part, cv=part.cv[:1])
        tables[size] = compare(methods, part, seed=seed, reuse=True).table()
    return stack(tables, "per_class"), str(Encoder(encoder).fit([]).encoding_.source)
