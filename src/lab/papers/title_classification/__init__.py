"""Tables for Zhao, Zhao and Miao (2008)."""

import time
from collections.abc import Mapping
from functools import partial
from types import SimpleNamespace

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.statistics import interval, means, ratio
from lab.evaluate.tasks import Classification, Extraction, distinct, whole_text
from lab.evaluate.validation import reliability
from lab.methods.extraction import paragraph_text
from lab.pages.page import Page
from lab.text.reuse import reusing
from lab.workbench.experiment import Experiment
from lab.workbench.studies import compare

CLASSES = 10
MIN_TITLES = 3
PURITY = 0.7
_SUBSETS = {
    "Chinese articles": "benchmark and kind == 'article' and chinese",
    "all articles": "benchmark and kind == 'article'",
    "Chinese forums": "benchmark and kind == 'forum' and chinese",
    "all forums": "benchmark and kind == 'forum'",
    "chinese-pages: articles": "not benchmark and kind == 'article'",
    "chinese-pages: articles to 2012": "not benchmark and kind == 'article' and old",
    "chinese-pages: forums": "not benchmark and kind == 'forum'",
}


def with_bodies(benchmark: pd.DataFrame, *others: pd.DataFrame) -> Extraction:
    """Sets of pages as one task. Each keeps the halves that were frozen for it."""
    sets = [
        pages.assign(id=f"{n}/" + pages["id"], half=halves(pages["group"]), benchmark=n == 0)
        for n, pages in enumerate([benchmark, *others])
    ]
    pages = pd.concat(sets, ignore_index=True)
    return Extraction(pages.assign(old=pages["date"].between("1", "2013")))


def papers_page(page: Page, keep_links: bool = False) -> SimpleNamespace:
    """The paper takes the title tag for the headline, and looks for no date."""
    return SimpleNamespace(text=paragraph_text(page, keep_links), title=page.title, date="")


def fields(bodies: Comparison, seed: int = 0) -> pd.DataFrame:
    """How often the headline and the date are exactly right, on the second set."""
    items = bodies.predictions.query("not benchmark")
    ours, dated = items["method"] == "ours", items["date"] != ""
    asked = {
        "headline, the title tag": items.loc[items["method"] == "paper"].eval(
            "right = right_title"
        ),
        "headline, ours": items[ours].eval("right = right_title"),
        "date, ours": items[ours & dated].eval("right = right_date"),
        "no date where none is given, ours": items[ours & ~dated].eval("right = right_date"),
    }
    rows = [
        means(part[["right"]].set_axis([name], axis=1), "field", "right", seed).assign(
            half=half, pages=len(part)
        )
        for name, found in asked.items()
        for half, part in found.groupby("half")
    ]
    return pd.concat(rows, ignore_index=True)[["field", "half", "pages", "right", "low", "high"]]


def informative_shares(
    model: Pipeline, train: pd.DataFrame, test: pd.DataFrame, seed: int = 0
) -> pd.DataFrame:
    """The share of test titles under each definition. `model` is a `title_classifier`."""
    with reusing():
        model.fit(train["title"], train["label"])
    seen, held = (model["words"].transform(part["title"]) > 0 for part in (train, test))
    classes = pd.get_dummies(train["label"], dtype=float)
    titles = seen.T @ classes.to_numpy()  # shape (words, classes)
    totals = titles.sum(axis=1, keepdims=True)
    points = held @ ((totals >= MIN_TITLES) & (titles >= PURITY * totals))
    own = (points & (test[["label"]].to_numpy() == classes.columns.to_numpy())).any(axis=1)
    definitions = {
        "any feature word": held @ model["select"].get_support(),
        "points to a class": points.any(axis=1),
        "points to its class": own,
        "to its class alone": own & (points.sum(axis=1) == 1),
    }
    return means(pd.DataFrame(definitions), "definition", "share", seed)


def _subsets(bodies: Comparison) -> dict[str, str]:
    return {name: rows for name, rows in _SUBSETS.items() if bodies.predictions.eval(rows).any()}


def by_kind_of_page(bodies: Comparison) -> pd.DataFrame:
    also = ("precision", "recall", "clean")
    return stack(
        {n: bodies.table(where=r, also=also) for n, r in _subsets(bodies).items()}, "pages"
    )


def on_chinese_articles(bodies: Comparison) -> pd.DataFrame:
    sets = {"benchmark": "Chinese articles", "chinese-pages": "chinese-pages: articles"}
    return stack({name: bodies.table(where=_SUBSETS[rows]) for name, rows in sets.items()}, "set")


def by_half(bodies: Comparison) -> pd.DataFrame:
    rivals = {
        name: f"{rows} and method != 'all visible text'" for name, rows in _subsets(bodies).items()
    }
    return stack({n: bodies.table(where=rows, by="half") for n, rows in rivals.items()}, "pages")


def headlines(run: Experiment, title_set: str, seed: int) -> pd.DataFrame:
    """NLPCC has 18 classes, so the seed draws the paper's number of them."""
    if run.own or title_set == "THUCNews":
        return run.load("thucnews-titles")
    pages = run.load("nlpcc2017-headlines")
    drawn = np.random.default_rng(seed).permutation(sorted(set(pages["label"])))[:CLASSES]
    return pages[pages["label"].isin(drawn)]


def titles(pages: pd.DataFrame, test_size: int, train_size: int, seed: int) -> Classification:
    """Distinct titles, some held back. A small set cannot spare the whole `test_size`."""
    kept = distinct(pages.filter(["id", "label", "title", "split"]), "title")
    return Classification(kept, min(test_size, 0.3 * len(kept)), train_size=train_size, seed=seed)


def calibration(results: Comparison) -> tuple[pd.DataFrame, pd.DataFrame]:
    """For the methods that give scores: each band of scores, and the means over the titles."""
    scored = results.predictions.dropna(subset="score").groupby("method", sort=False)
    bands = stack({name: reliability(items) for name, items in scored}, "method")
    bands["calibration_error"] = abs(bands["score"] - bands["accuracy"])
    columns = ["score", "accuracy", "calibration_error"]
    sums = bands[columns].mul(bands["pages"], axis=0).groupby(bands["method"], sort=False).sum()
    return bands, sums.div(scored.size(), axis=0).reset_index()


def training_sizes(wanted: list[int], most: int) -> list[int]:
    return [*sorted({size for size in wanted if size < most} or {most // 4, most // 2}), most]


def by_confidence(model: Pipeline, train: pd.DataFrame, test: pd.DataFrame) -> pd.DataFrame:
    with reusing():
        model.fit(train["title"], train["label"])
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
        low, high = interval(pairs, ratio, seed, "amount")
        rows.append((name, float(ratio(np.sum(pairs, axis=0))), low, high, seconds[name].sum()))
    return pd.DataFrame(rows, columns=["method", "speedup", "low", "high", "seconds"])
