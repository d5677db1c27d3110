"""Tables for Zhao, Zhao and Miao (2008)."""

import time
from collections.abc import Mapping
from functools import partial

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.statistics import interval, means, ratio
from lab.evaluate.tasks import Classification, distinct, whole_text
from lab.workbench.studies import compare

MIN_TITLES = 3
PURITY = 0.7
_SUBSETS = {
    "Chinese articles": "kind == 'article' and chinese",
    "all articles": "kind == 'article'",
    "Chinese forums": "kind == 'forum' and chinese",
    "all forums": "kind == 'forum'",
}


def informative_shares(
    model: Pipeline, train: pd.DataFrame, test: pd.DataFrame, seed: int = 0
) -> pd.DataFrame:
    """The share of test titles under each definition. `model` is a fitted `title_classifier`."""
    seen, held = (model["words"].transform(part["title"]) > 0 for part in (train, test))
    classes = pd.get_dummies(train["label"], dtype=float)
    titles = seen.T @ classes.to_numpy()  # shape (words, classes)
    totals = titles.sum(axis=1, keepdims=True)
    points = held @ ((totals >= MIN_TITLES) & (titles >= PURITY * totals))
    own = (points & (test[["label"]].to_numpy() == classes.columns.to_numpy())).any(axis=1)
    definitions = {
        "has a feature word": held @ model["select"].get_support(),
        "has a word that points to some class": points.any(axis=1),
        "has a word that points to its own class": own,
        "has such words for its own class only": own & (points.sum(axis=1) == 1),
    }
    return means(pd.DataFrame(definitions), "definition", "share", seed)


def by_kind_of_page(bodies: Comparison) -> pd.DataFrame:
    also = ("precision", "recall", "clean")
    return stack({n: bodies.table(where=rows, also=also) for n, rows in _SUBSETS.items()}, "pages")


def by_half(bodies: Comparison) -> pd.DataFrame:
    rivals = {name: f"{rows} and method != 'all visible text'" for name, rows in _SUBSETS.items()}
    return stack({n: bodies.table(where=rows, by="half") for n, rows in rivals.items()}, "pages")


def titles(pages: pd.DataFrame, test_size: int, train_size: int, seed: int) -> Classification:
    """Distinct titles, some held back. A small set cannot spare the whole `test_size`."""
    kept = distinct(pages.filter(["id", "label", "title", "split"]), "title")
    return Classification(kept, min(test_size, 0.3 * len(kept)), train_size=train_size, seed=seed)


def training_sizes(wanted: list[int], most: int) -> list[int]:
    return [*sorted({size for size in wanted if size < most} or {most // 4, most // 2}), most]


def by_confidence(model: Pipeline, test: pd.DataFrame) -> pd.DataFrame:
    sureness = model.predict_proba(test["title"]).max(axis=1)
    bands = pd.cut(sureness, [0, 0.5, 0.9, 1], labels=["under 0.5", "0.5 to 0.9", "over 0.9"])
    right = (model.predict(test["title"]) == test["label"]).groupby(bands)
    return right.agg(titles="size", accuracy="mean").reset_index(names="confidence")


def _reading(model: Pipeline, column: str, seen: pd.DataFrame, unseen: pd.DataFrame) -> np.ndarray:
    return model.fit(seen[column], seen["label"]).predict(unseen[column])


def against_full_text(
    pages: pd.DataFrame, on_text: Pipeline, on_titles: Pipeline, test_size: int, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The two models' accuracy, and the speed at which they classify once fitted."""
    kept = distinct(pages.assign(text=whole_text(pages)), "text")
    task = Classification(kept, min(test_size, 0.3 * len(kept)), seed=seed)
    rivals = {"SVM, on full text": (on_text, "text"), "paper, on titles": (on_titles, "title")}
    both = compare(
        {name: partial(_reading, *rival) for name, rival in rivals.items()}, task, seed=seed
    )
    _, test = task.parts()
    fitted = {name: (model, test[column]) for name, (model, column) in rivals.items()}
    return both.table(also=("seconds",)), _speedups(fitted, "SVM, on full text", seed=seed)


def _speedups(
    models: Mapping[str, tuple[Pipeline, pd.Series]],
    baseline: str,
    batches: int = 20,
    seed: int = 0,
) -> pd.DataFrame:
    """Time each (model, texts) pair, taking turns batch by batch so that all meet the same load."""
    seconds = pd.DataFrame(0.0, index=range(batches), columns=list(models))
    for batch in range(batches):
        for name, (model, texts) in models.items():
            share = texts.iloc[batch % len(texts) :: batches]
            started = time.perf_counter()
            model.predict(share)
            seconds.loc[batch, name] = time.perf_counter() - started
    rows = []
    for name in models:
        pairs = seconds[[baseline, name]].to_numpy()
        low, high = interval(pairs, ratio, seed)
        rows.append((name, float(ratio(np.sum(pairs, axis=0))), low, high, seconds[name].sum()))
    return pd.DataFrame(rows, columns=["method", "speedup", "low", "high", "seconds"])
