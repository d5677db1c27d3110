"""Tables for Wen (2009): detecting a forum's topics."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import pandas as pd
from sklearn.base import clone
from sklearn.pipeline import Pipeline, make_pipeline

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Clustering
from lab.methods import topics
from lab.text.reuse import reusing
from lab.workbench.experiment import Experiment
from lab.workbench.studies import ablate

log = logging.getLogger("lab")
FEWEST = 10  # threads in a half
SPACES = ("LSI", "PLSI", "concept indexing")
_SPACE_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # cosines run higher in a concept space


def _curve(detector: Any, task: Clustering, thresholds: Sequence[float], seed: int) -> pd.DataFrame:
    study = ablate(detector, task, {"threshold": thresholds}, design="grid", seed=seed)
    return study.table(baseline=False)


def _best(curve: pd.DataFrame) -> float:
    return curve["threshold"][curve["f1"].idxmax()]


@dataclass(frozen=True, eq=False)
class Labelled:
    """Threads with true topics. Every threshold is chosen on the development half alone."""

    threads: pd.DataFrame
    paper: Callable[..., Pipeline]
    thresholds: Sequence[float]
    seed: int

    @cached_property
    def tasks(self) -> dict[str, Clustering]:
        """For "development", "held out" and "whole"."""
        parts = self.threads.groupby(halves(self.threads["label"]))
        return {half: Clustering(rows) for half, rows in parts} | {
            "whole": Clustering(self.threads)
        }

    @cached_property
    def curve(self) -> pd.DataFrame:
        return _curve(self.paper(), self.tasks["development"], self.thresholds, self.seed)

    def single_pass(self) -> Pipeline:
        return self.paper(_best(self.curve))

    def without_comments(self) -> Pipeline:
        detector = self.paper(comment_weight=0)
        curve = _curve(detector, self.tasks["development"], self.thresholds, self.seed)
        return self.paper(_best(curve), comment_weight=0)

    def on_our_vectors(self, ours: Pipeline) -> dict[str, Pipeline]:
        """The single pass after our detector's own first steps, which tells what those bring."""
        development = self.tasks["development"].threads
        with reusing():
            task = Clustering(development, clone(ours[:-1]).fit_transform(development))
        threshold = _best(_curve(topics.SinglePass(), task, self.thresholds, self.seed))
        return {"single pass, our vectors": make_pipeline(ours[:-1], topics.SinglePass(threshold))}

    def rivals(self, half: str) -> dict[str, Pipeline]:
        """The single pass, and two baselines that are told the number of topics."""
        count, vectors = self.tasks[half].threads["label"].nunique(), self.paper()["vectors"]
        return {
            "single pass": self.single_pass(),
            "k-means": topics.k_means(vectors, count, self.seed),
            "average linkage": topics.average_linkage(vectors, count),
        }

    def in_spaces(self, concepts: int) -> dict[str, Pipeline]:
        development, found = self.tasks["development"].threads, {"TF-IDF": self.single_pass()}
        for space in SPACES:
            steps = [self.paper()["vectors"], topics.ConceptSpace(space, concepts, self.seed)]
            with reusing():
                task = Clustering(development, make_pipeline(*steps).fit_transform(development))
            curve = _curve(topics.SinglePass(), task, _SPACE_THRESHOLDS, self.seed)
            found[space] = make_pipeline(*steps, topics.SinglePass(_best(curve)))
        return found


def enough_labels(run: Experiment) -> bool:
    """Each half needs threads to tune or to score on. Of fewer, only the hot list is made."""
    if not (run.own and run.has("label")):
        return not run.own
    labels = run.load("dtels-stories")["label"].dropna()
    sizes = halves(labels).value_counts()
    if not (enough := len(sizes) == 2 and sizes.min() >= FEWEST):
        log.warning(
            "Detection is not scored: the %d labelled threads do not give two halves of %d, "
            "with different topics.",
            len(labels),
            FEWEST,
        )
    return bool(enough)


def labelled_sets(
    run: Experiment, paper: Callable[..., Pipeline], thresholds: Sequence[float], seed: int
) -> dict[str, Labelled]:
    """The last has comments."""
    names = {"stories": "dtels-stories", "Weibo": "weibo-hashtag-conv"}
    return {
        name: Labelled(run.load(dataset).dropna(subset="label"), paper, thresholds, seed)
        for name, dataset in ({"yours": names["stories"]} if run.own else names).items()
    }


def by_set(results: Mapping[str, Comparison]) -> pd.DataFrame:
    return stack({n: r.table(also=("precision", "recall")) for n, r in results.items()}, "set")


def by_topic_size(results: Mapping[str, Comparison], method: str) -> pd.DataFrame:
    items = pd.concat({name: r.of(method) for name, r in results.items()}, names=["set", None])
    sizes = items.groupby(["set", "label"])["label"].transform("size")
    bands = pd.cut(sizes, [0, 20, 50, 10**9], labels=["up to 20", "21 to 50", "over 50"])
    groups = items.groupby(["set", bands.rename("topic_size")])
    means = {"precision": ("precision", "mean"), "recall": ("recall", "mean")}
    return groups.agg(threads=("id", "size"), **means).reset_index()


def each_rule_flipped(rules: topics.Cleaning) -> dict[str, topics.Cleaning]:
    """Of the rules that change a thread's words."""
    states = {rule: getattr(rules, rule) for rule in ("nouns", "frequent", "flooding")}
    return {
        f"{rule} {'off' if on else 'on'}": replace(rules, **dict[str, Any]({rule: not on}))
        for rule, on in states.items()
    }
