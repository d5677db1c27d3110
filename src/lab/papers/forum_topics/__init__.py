"""The analyses behind the tables on detecting a forum's topics, for Wen (2009).

Each labelled set's true topics are split into a development half and a held-out half. Every
threshold is chosen on the development half alone. `ranking_tables` has the tables on ranking.
"""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.pipeline import Pipeline, make_pipeline

from lab.evaluate.comparison import Comparison, stack
from lab.evaluate.splits import halves
from lab.evaluate.tasks import Clustering
from lab.methods import topics
from lab.methods.topics.concepts import SPACES
from lab.text.reuse import reusing
from lab.workbench.benchmarks import Setting
from lab.workbench.experiment import Experiment
from lab.workbench.studies import ablate

log = logging.getLogger("lab")

MIN_THREADS_PER_HALF = 10
CONCEPT_SPACE_THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6)  # cosines run higher in such a space
TOPIC_SIZE_EDGES = [0, 20, 50, 10**9]  # threads
TOPIC_SIZE_BANDS = ["up to 20", "21 to 50", "over 50"]


@dataclass(frozen=True, eq=False)
class DetectionBenchmark:
    """Threads with true topics, and the detectors to compare on them.

    Every detector's threshold is chosen on the development half alone.

    Parameters
    ----------
    threads
        A table with the true topic in `label`.
    paper
        Makes the thesis's detector, as `paper_detector` does, perhaps with other defaults.
    thresholds
        The thresholds to try for the single pass.
    seed
        For k-means, the concept spaces and the intervals.

    Examples
    --------
    >>> from lab.methods.topics import paper_detector
    >>> from lab.papers.forum_topics import DetectionBenchmark
    >>> threads = lab.load("dtels-stories", sample=True)
    >>> stories = DetectionBenchmark(threads, paper_detector, thresholds=[0.1, 0.9], seed=0)
    >>> list(stories.tasks)
    ['development', 'held out', 'whole']
    >>> float(stories.single_pass()["topics"].threshold)
    0.1
    """

    threads: pd.DataFrame
    paper: Callable[..., Pipeline]
    thresholds: Sequence[float]
    seed: int

    @cached_property
    def tasks(self) -> dict[str, Clustering]:
        """The tasks "development", "held out" and "whole"."""
        by_half = self.threads.groupby(halves(self.threads["label"]))
        tasks = {half: Clustering(threads) for half, threads in by_half}
        tasks["whole"] = Clustering(self.threads)
        return tasks

    @cached_property
    def curve(self) -> pd.DataFrame:
        """The single pass's `f1` on the development half, at each `threshold`."""
        return _threshold_curve(self.paper(), self.tasks["development"], self.thresholds, self.seed)

    def single_pass(self) -> Pipeline:
        """Give the thesis's detector, at its best threshold."""
        return self.paper(_best_threshold(self.curve))

    def without_comments(self) -> Pipeline:
        """Give the thesis's detector without the replies, at the best threshold for that."""
        detector = self.paper(comment_weight=0)
        curve = _threshold_curve(detector, self.tasks["development"], self.thresholds, self.seed)
        return self.paper(_best_threshold(curve), comment_weight=0)

    def on_our_vectors(self, ours: Pipeline) -> dict[str, Pipeline]:
        """Give, by name, our detector with the single pass in place of its last step.

        It shows how much of our gain is due to the vectors alone.
        """
        single_pass = self._tuned_single_pass(clone(ours[:-1]), self.thresholds)
        return {"single pass, our vectors": make_pipeline(ours[:-1], single_pass)}

    def rivals(self, half: str) -> dict[str, Pipeline]:
        """Give, by name, the single pass and two baselines that know the half's number of topics.

        `half` is a key of `tasks`.
        """
        n_topics = self.tasks[half].threads["label"].nunique()
        vectors = self.paper()["vectors"]
        return {
            "single pass": self.single_pass(),
            "k-means": topics.k_means(vectors, n_topics, self.seed),
            "average linkage": topics.average_linkage(vectors, n_topics),
        }

    def in_spaces(self, concepts: int) -> dict[str, Pipeline]:
        """Give, by name, the single pass on TF-IDF and in each space of so many `concepts`."""
        detectors = {"TF-IDF": self.single_pass()}
        for space in SPACES:
            steps = [self.paper()["vectors"], topics.ConceptSpace(space, concepts, self.seed)]
            single_pass = self._tuned_single_pass(make_pipeline(*steps), CONCEPT_SPACE_THRESHOLDS)
            detectors[space] = make_pipeline(*steps, single_pass)
        return detectors

    def _tuned_single_pass(
        self, vectorizer: Pipeline, thresholds: Sequence[float]
    ) -> topics.SinglePass:
        """Fit `vectorizer` on the development half, and tune the single pass on its vectors."""
        threads = self.tasks["development"].threads
        with reusing():
            vectors = vectorizer.fit_transform(threads)
        task = Clustering(threads, vectors)
        curve = _threshold_curve(topics.SinglePass(), task, thresholds, self.seed)
        return topics.SinglePass(_best_threshold(curve))


def _threshold_curve(
    detector: BaseEstimator, task: Clustering, thresholds: Sequence[float], seed: int
) -> pd.DataFrame:
    study = ablate(detector, task, {"threshold": thresholds}, design="grid", seed=seed)
    return study.table(baseline=False)


def _best_threshold(curve: pd.DataFrame) -> float:
    return curve["threshold"][curve["f1"].idxmax()]


def enough_labels(run: Experiment) -> bool:
    """Say whether a run has enough labelled threads to score detection, and warn if it has too few.

    Each half needs ten threads, to tune or to score on. The shipped data always has enough.

    Parameters
    ----------
    run
        What `lab.start` gave.

    Returns
    -------
    bool
        If it is False, the notebook leaves out the tables on detection.

    Examples
    --------
    >>> from lab.papers.forum_topics import enough_labels
    >>> enough_labels(lab.start("forum_topics", {"data": "sample"}))
    True
    """
    if not run.own:
        return True
    if not run.has("label"):
        return False
    labels = run.load("dtels-stories")["label"].dropna()  # the user's threads take its place
    half_sizes = halves(labels).value_counts()
    if len(half_sizes) == 2 and half_sizes.min() >= MIN_THREADS_PER_HALF:
        return True
    log.warning(
        "Detection is not scored: the %d labelled threads do not give two halves of %d, "
        "with different topics.",
        len(labels),
        MIN_THREADS_PER_HALF,
    )
    return False


def labelled_sets(
    run: Setting, paper: Callable[..., Pipeline], thresholds: Sequence[float], seed: int
) -> dict[str, DetectionBenchmark]:
    """Load the sets of threads that have true topics.

    Parameters
    ----------
    run
        What `lab.start` gave.
    paper, thresholds, seed
        As in `DetectionBenchmark`.

    Returns
    -------
    dict
        A `DetectionBenchmark` for "stories" and for "Weibo", or only for "yours" if the run has
        the user's own data. The last is the one to use for questions about comments.

    Examples
    --------
    >>> from lab.methods.topics import paper_detector
    >>> from lab.papers.forum_topics import labelled_sets
    >>> run = lab.start("forum_topics", {"data": "sample"})
    >>> list(labelled_sets(run, paper_detector, thresholds=[0.05, 0.1], seed=0))
    ['stories', 'Weibo']
    """
    if run.own:
        datasets = {"yours": "dtels-stories"}  # the user's threads take its place
    else:
        datasets = {"stories": "dtels-stories", "Weibo": "weibo-hashtag-conv"}
    return {
        name: DetectionBenchmark(run.load(dataset).dropna(subset="label"), paper, thresholds, seed)
        for name, dataset in datasets.items()
    }


def by_set(results: Mapping[str, Comparison]) -> pd.DataFrame:
    """Join the scores on several sets in one table.

    Parameters
    ----------
    results
        What `lab.compare` gave on a `Clustering` task, by the set's name.

    Returns
    -------
    DataFrame
        A row for each `set` and `method`, with `f1`, `precision` and `recall`. The tests are
        corrected as one family.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Clustering
    >>> from lab.papers.forum_topics import by_set
    >>> task = Clustering(pd.DataFrame({"title": list("abcd"), "label": list("xxyy")}))
    >>> result = lab.compare({"all apart": lambda threads: threads["title"]}, task)
    >>> by_set({"toy": result})[["set", "method", "precision", "recall"]].to_numpy().tolist()
    [['toy', 'all apart', 1.0, 0.5]]
    """
    tables = {name: result.table(also=("precision", "recall")) for name, result in results.items()}
    return stack(tables, "set")


def by_topic_size(results: Mapping[str, Comparison], method: str) -> pd.DataFrame:
    """Break one method's precision and recall down by the size of the true topic.

    Parameters
    ----------
    results
        What `lab.compare` gave on a `Clustering` task whose threads have an `id`, by set.
    method
        The method's name in those results.

    Returns
    -------
    DataFrame
        A row for each `set` and band of `topic_size`, with its number of `threads` and their mean
        `precision` and `recall`.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Clustering
    >>> from lab.papers.forum_topics import by_topic_size
    >>> threads = pd.DataFrame({"id": range(27), "title": "", "label": ["x"] * 2 + ["y"] * 25})
    >>> result = lab.compare({"all apart": lambda threads: threads.index}, Clustering(threads))
    >>> by_topic_size({"toy": result}, "all apart")
       set topic_size  threads  precision  recall
    0  toy   up to 20        2        1.0    0.50
    1  toy   21 to 50       25        1.0    0.04
    """
    items_by_set = {name: result.of(method) for name, result in results.items()}
    items = pd.concat(items_by_set, names=["set", None])
    topic_sizes = items.groupby(["set", "label"])["label"].transform("size")
    bands = pd.cut(topic_sizes, TOPIC_SIZE_EDGES, labels=TOPIC_SIZE_BANDS).rename("topic_size")
    table = items.groupby(["set", bands]).agg(
        threads=("id", "size"), precision=("precision", "mean"), recall=("recall", "mean")
    )
    return table.reset_index()


def each_rule_flipped(rules: topics.Cleaning) -> dict[str, topics.Cleaning]:
    """Switch each of the three cleaning rules that change a thread's words, one at a time.

    Parameters
    ----------
    rules
        The rules to start from.

    Returns
    -------
    dict
        Each variant, by a name that says what was switched.

    Examples
    --------
    >>> from lab.methods.topics import Cleaning
    >>> from lab.papers.forum_topics import each_rule_flipped
    >>> list(each_rule_flipped(Cleaning(nouns=False)))
    ['nouns on', 'frequent off', 'flooding off']
    """
    flipped = {
        "nouns": replace(rules, nouns=not rules.nouns),
        "frequent": replace(rules, frequent=not rules.frequent),
        "flooding": replace(rules, flooding=not rules.flooding),
    }
    variants = {}
    for rule, variant in flipped.items():
        state = "on" if getattr(variant, rule) else "off"
        variants[f"{rule} {state}"] = variant
    return variants
