"""The whole system of Zhao, Zhao and Miao (2008), run on real pages: HTML to title to class.

The paper tests on 1,000 pages. It scores their bodies in Table 1, and their classes in Table 2.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from lab.display.graphs import View
from lab.display.records import Answer, Record, records_view
from lab.evaluate.statistics import interval, ratio
from lab.evaluate.tasks import Classification, Extraction, distinct, whole_text
from lab.methods.extraction import paragraph_text
from lab.methods.title_bayes import TitleText
from lab.pages.page import Page
from lab.papers.title_classification.classification_tables import MAX_TEST_SHARE

TIMING_BATCHES = 20  # timed apart, so that a speedup has an interval
EXAMPLES_OF_EACH = 3  # pages that are classified rightly, and wrongly
ON_FULL_TEXT = "SVM, on full text"


@dataclass(frozen=True, eq=False)
class System:
    """Labelled pages, which the paper's extraction reads and its classifier is then tested on.

    Parameters
    ----------
    pages
        A table with `id`, `label` and `title`, and perhaps `html` and a `group` to keep whole.
        `text` is the true body, if that is known.
    test_size
        How many pages to hold back. It is never more than a third.
    keep_links
        Whether extraction keeps the links in a paragraph.
    seed
        Seeds the split.
    title_tags
        Whether titles come from `html`. If not, they come from `title`, as they must where the tag
        ends in the channel's name, which gives the class away.

    Examples
    --------
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers.title_classification import System
    >>> system = System(lab.load("sina-football-pages", sample=True), test_size=50)
    >>> len(lab.compare({"paper": title_classifier()}, system.task).of("paper"))
    50
    """

    pages: pd.DataFrame
    test_size: int = 1000
    keep_links: bool = False
    seed: int = 0
    title_tags: bool = True

    @cached_property
    def _distinct_pages(self) -> pd.DataFrame:
        """The pages that have a title, without copies. The paper admits that it fails on others."""
        titled = self.pages[self.pages["title"].str.strip() != ""]
        return distinct(titled.assign(whole=whole_text(titled)), "whole").drop(columns="whole")

    @cached_property
    def task(self) -> Classification:
        """The task of classifying the pages, whose `title` and `text` the paper's rule extracts."""
        pages = self._distinct_pages
        extracted = pd.DataFrame([self._read(page) for page in pages.to_dict("records")])
        table = pages[["id", "label", "group"]].join(extracted)
        n_test = min(self.test_size, MAX_TEST_SHARE * len(table))
        return Classification(table, n_test, seed=self.seed)

    def _read(self, row: Mapping[str, str]) -> dict[str, str]:
        """Section 1: the title tag, and the paragraphs. A row without HTML is taken as it is."""
        if not row.get("html"):
            return {"title": row["title"], "text": row.get("text", "")}
        page = Page(row["html"])
        title = page.title if self.title_tags else row["title"]
        return {"title": title, "text": paragraph_text(page, self.keep_links)}

    @property
    def bodies(self) -> Extraction:
        """The task of extracting the bodies of the same pages that `task` holds back."""
        _, test = self.task.splits[0]
        return Extraction(self._distinct_pages.iloc[test][["id", "html", "text"]])

    @property
    def on_true_bodies(self) -> Classification:
        """`task` with each page's true body, since a page's footer may give its class away."""
        return replace(self.task, pages=self.task.pages.assign(text=self._distinct_pages["text"]))

    def trained(self, model: Pipeline) -> Pipeline:
        """Give a copy of the paper's classifier, trained on the pages that are not held back."""
        train, _ = self.task.parts()
        return clone(model).fit(train, train["label"])


def on_titles(model: Pipeline) -> Pipeline:
    """Make a classifier of texts read only the pages' titles.

    Parameters
    ----------
    model
        A pipeline that begins with a text vectoriser.

    Returns
    -------
    Pipeline
        It takes a table of pages.

    Examples
    --------
    >>> from lab.methods.learners import word_svm
    >>> from lab.papers.title_classification import on_titles
    >>> list(on_titles(word_svm()).named_steps)
    ['titletext', 'pipeline']
    """
    return make_pipeline(TitleText("titles"), model)


@dataclass(frozen=True, eq=False)
class FullText:
    """A method that classifies a `System`'s pages by their titles and true bodies.

    It trains `model` itself, and not a copy, so that `speedups` can then time it.

    Parameters
    ----------
    system
        Its pages need the column `text`.
    model
        A pipeline that begins with a text vectoriser.

    Examples
    --------
    >>> from lab.methods.learners import word_svm
    >>> from lab.papers.title_classification import FullText, System
    >>> system = System(lab.load("sina-football-pages", sample=True))
    >>> svm = FullText(system, word_svm())
    >>> lab.compare({"SVM": svm}, system.task).table()["accuracy"].item() > 0.5
    True
    """

    system: System
    model: Pipeline

    def __call__(self, train: pd.DataFrame, test: pd.DataFrame) -> np.ndarray:
        self.model.fit(self.texts_of(train), train["label"])
        return self.model.predict(self.texts_of(test))

    def texts_of(self, pages: pd.DataFrame) -> pd.Series:
        """The titles and true bodies of some of the task's pages."""
        return whole_text(self.system.on_true_bodies.pages.loc[pages.index])


def speedups(
    paper: Pipeline, full_text: FullText, accuracy: pd.DataFrame, seed: int
) -> pd.DataFrame:
    """Time both classifiers on the held-back pages, and set each one's accuracy beside its speed.

    Parameters
    ----------
    paper
        The paper's classifier, trained.
    full_text
        The SVM, after a comparison has trained it.
    accuracy
        That comparison's table, with rows for "paper" and "SVM, on full text".
    seed
        Seeds the intervals, which resample batches of pages.

    Returns
    -------
    DataFrame
        For each `method`, its `speedup` over the SVM with an interval, `seconds` and `accuracy`.

    Examples
    --------
    >>> from lab.methods.learners import word_svm
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers.title_classification import FullText, System, speedups
    >>> system = System(lab.load("sina-football-pages", sample=True))
    >>> methods = {"paper": title_classifier(), "SVM, on full text": FullText(system, word_svm())}
    >>> accuracy = lab.compare(methods, system.task).table()
    >>> paper, svm = system.trained(methods["paper"]), methods["SVM, on full text"]
    >>> speedups(paper, svm, accuracy, seed=0)["speedup"][0].item()
    1.0
    """
    _, test = full_text.system.task.parts()
    models = {
        ON_FULL_TEXT: (full_text.model, full_text.texts_of(test)),
        "paper": (paper, test["title"]),
    }
    seconds = _time_batches(models)
    rows = []
    for name in models:
        pairs = seconds[[ON_FULL_TEXT, name]].to_numpy()  # (n_batches, 2)
        speedup = float(ratio(np.sum(pairs, axis=0)))
        low, high = interval(pairs, ratio, seed, "amount")
        rows.append((name, speedup, low, high, seconds[name].sum()))
    table = pd.DataFrame(rows, columns=["method", "speedup", "low", "high", "seconds"])
    return table.join(accuracy.set_index("method")["accuracy"], on="method")


def _time_batches(models: Mapping[str, tuple[Pipeline, pd.Series]]) -> pd.DataFrame:
    """Time each fitted model on its texts. The seconds have shape (n_batches, n_models).

    The models take turns, so that a busy moment of the machine slows them all alike.
    """
    seconds = pd.DataFrame(0.0, index=range(TIMING_BATCHES), columns=list(models))
    for batch in range(TIMING_BATCHES):
        for name, (model, texts) in models.items():
            first = batch % len(texts)  # no batch is empty, however few the texts
            batch_texts = texts.iloc[first::TIMING_BATCHES]
            started = time.perf_counter()
            model.predict(batch_texts)
            seconds.loc[batch, name] = time.perf_counter() - started
    return seconds


def example_pages(paper: Pipeline, test: pd.DataFrame) -> View:
    """Show what the system makes of a few held-back pages: their title, body and class.

    Parameters
    ----------
    paper
        The paper's classifier, trained.
    test
        The held-back pages of a `System`'s task.

    Returns
    -------
    View
        The first three pages that it classifies rightly, and the first three that it does not.

    Examples
    --------
    >>> from lab.methods.title_bayes import title_classifier
    >>> from lab.papers.title_classification import System, example_pages
    >>> system = System(lab.load("sina-football-pages", sample=True))
    >>> _, test = system.task.parts()
    >>> example_pages(system.trained(title_classifier()), test).page.count("<section>")
    6
    """
    pages = test.assign(answer=paper.predict(test), score=paper.predict_proba(test).max(axis=1))
    pages["is_right"] = pages["answer"] == pages["label"]
    shown = pages.groupby("is_right").head(EXAMPLES_OF_EACH)
    records = []
    for page in shown.sort_values("is_right", ascending=False, kind="stable").itertuples():
        answers = [
            Answer("class", page.answer, page.label, page.is_right),
            Answer("probability", f"{page.score:.2f}"),
        ]
        records.append(Record(page.title, page.text, [], answers))
    return records_view(records)
