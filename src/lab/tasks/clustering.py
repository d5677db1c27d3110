"""The task of topic detection, scored by B-cubed precision, recall and F1."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.base import ClusterMixin, clone

from lab.evaluate import contract
from lab.evaluate.answers import aligned, ask_about_rows, single_values
from lab.evaluate.contract import DATA_ROW, MISSING_COLUMN
from lab.evaluate.items.given import GivenAnswers
from lab.evaluate.metrics import Metric, mean_of
from lab.evaluate.protocols import Method
from lab.methods.tags import Matrix
from lab.methods.topics.vectors import ThreadVectors, drop_empty_columns

INPUT_COLUMNS = ("title", "text", "replies", "time")  # all that a method sees of a thread


def b_cubed(labels: pd.Series, clusters: ArrayLike) -> pd.DataFrame:
    """Give each item's B-cubed `precision` and `recall`, from its true label and its cluster.

    Precision is the share of its cluster that has its label. Recall is the share of the items with
    its label that are in its cluster. An item whose cluster is missing scores 0 on both.
    """
    cluster_codes = pd.factorize(pd.Series(clusters))[0]  # -1 where the cluster is missing
    items = pd.DataFrame({"label": labels.to_numpy(), "cluster": cluster_codes, "count": 1})
    cluster_size = items.groupby("cluster")["count"].transform("sum")
    topic_size = items.groupby("label")["count"].transform("sum")
    overlap = items.groupby(["label", "cluster"])["count"].transform("sum")
    overlap[cluster_codes < 0] = 0
    return pd.DataFrame({"precision": overlap / cluster_size, "recall": overlap / topic_size})


def _f1_tallies(items: pd.DataFrame) -> np.ndarray:
    """Each item's precision, its recall, and a 1 that counts it. Shape (n_items, 3)."""
    return items[["precision", "recall"]].assign(count=1).to_numpy()


def _f1(totals: np.ndarray) -> np.ndarray:
    """The harmonic mean of mean precision and mean recall, from summed tallies on the last axis."""
    precision_sum, recall_sum, n_items = np.moveaxis(totals, -1, 0)
    denominator = np.where(precision_sum + recall_sum > 0, precision_sum + recall_sum, 1)
    return 2 * precision_sum * recall_sum / denominator / n_items


@dataclass(frozen=True, eq=False)
class Clustering:
    """The task of grouping threads into topics, scored by B-cubed F1. Each true topic is one unit.

    A method is a function from threads to their topics, or a pipeline with `fit_predict`. It may
    also be a bare scikit-learn clusterer, which gets the TF-IDF vectors of Wen (2009).

    Parameters
    ----------
    threads
        A table with the true topic in `label`. A method gets only its columns `title`, `text`,
        `replies` and `time`.
    vectors
        A matrix with one row a thread. If it is given, a method gets it in place of the threads.

    Examples
    --------
    >>> import pandas as pd
    >>> from lab.evaluate.tasks import Clustering
    >>> titles = ["水管爆裂", "水管修好", "全面停水", "夜市开张"]
    >>> task = Clustering(pd.DataFrame({"title": titles, "label": ["water"] * 3 + ["market"]}))
    >>> def by_first_character(threads):
    ...     return threads["title"].str[0]
    >>> task.predict(by_first_character)[["label", "predicted", "precision", "recall"]].round(2)
        label predicted  precision  recall
    0   water         水        1.0    0.67
    1   water         水        1.0    0.67
    2   water         全        1.0    0.33
    3  market         夜        1.0    1.00
    """

    threads: pd.DataFrame
    vectors: Matrix | None = None

    items_class: ClassVar = "lab.tasks.items.clustering:ClusteringItems"
    metrics: ClassVar = {
        "f1": Metric(_f1_tallies, _f1),
        "precision": mean_of("precision"),
        "recall": mean_of("recall"),
    }

    def predict(self, method: Method) -> pd.DataFrame:
        """Run a method, and give each thread's `predicted` topic, `precision` and `recall`."""
        contract.require_gold(self.threads, "label")
        threads = contract.with_ids(self.threads)
        answers = aligned(self._ask(method, threads), threads, columns=["topic", "label"])
        topics = single_values(answers["predicted"], contract.ids_of(threads), "topic")
        predicted = pd.Series(topics, dtype=object).infer_objects()

        items = threads.filter(["id", "label", "title"]).reset_index(drop=True)
        items = items.assign(predicted=predicted, unit=items["label"], **{DATA_ROW: items.index})
        items[MISSING_COLUMN] = predicted.isna()
        return items.join(b_cubed(items["label"], predicted))

    def _ask(self, method: Method, threads: pd.DataFrame) -> object:
        """The method's topics for the threads, in whichever form it gives them."""
        if isinstance(method, GivenAnswers):
            return method.answers_for(threads["id"], threads["id"], "topic")
        unlabelled = threads.filter(INPUT_COLUMNS)
        inputs = unlabelled if self.vectors is None else self.vectors
        if callable(method):
            return ask_about_rows(method, inputs)
        contract.require_learner(method, "fit_predict")
        if isinstance(method, ClusterMixin) and self.vectors is None:
            inputs = drop_empty_columns(ThreadVectors().fit_transform(unlabelled))
        return ask_about_rows(clone(method).fit_predict, inputs)
