"""Topic detection. Each true topic is one unit.

A method is a pipeline or a function from threads to topics, or a bare scikit-learn clusterer,
which gets the thesis's vectors.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin, clone

from lab.evaluate import contract
from lab.evaluate.answers import aligned, ask_about, single_values
from lab.evaluate.contract import MISSING
from lab.evaluate.metrics import Metric, mean_of
from lab.methods.topics.vectors import ThreadVectors, compact


def b_cubed(labels: pd.Series, found: Any) -> pd.DataFrame:
    """For each item: how pure its cluster is, and how much of its topic that cluster holds.

    An item that is in no cluster scores 0 on both.
    """
    clusters = pd.factorize(pd.Series(found))[0]  # -1 for none
    items = pd.DataFrame({"label": labels.to_numpy(), "found": clusters, "one": 1})
    both, cluster, topic = (
        items.groupby(by)["one"].transform("sum") for by in (["label", "found"], "found", "label")
    )
    both[clusters < 0] = 0
    return pd.DataFrame({"precision": both / cluster, "recall": both / topic})


def _tallies(items: pd.DataFrame) -> np.ndarray:
    return items[["precision", "recall"]].assign(one=1).to_numpy()


def _f1(totals: np.ndarray) -> np.ndarray:
    precision, recall, items = np.moveaxis(totals, -1, 0)
    total = np.where(precision + recall > 0, precision + recall, 1)
    return 2 * precision * recall / total / items


@dataclass(frozen=True, eq=False)
class Clustering:
    """`threads` has the true topic in `label`, which the method does not get.

    Given `vectors`, one row a thread, the method gets those in place of the threads.
    """

    threads: pd.DataFrame
    vectors: Any = None

    metrics: ClassVar = {
        "f1": Metric(_tallies, _f1),
        "precision": mean_of("precision"),
        "recall": mean_of("recall"),
    }

    def predict(self, method: Any) -> pd.DataFrame:
        contract.require_gold(self.threads, "label")
        threads = contract.numbered(self.threads)
        answers = aligned(self._answers(method, threads), threads, columns=["topic", "label"])
        topics = single_values(answers["predicted"], contract.ids_of(threads), "topic")
        found = pd.Series(topics, dtype=object).infer_objects()
        items = threads.filter(["id", "label", "title"]).reset_index(drop=True)
        items = items.assign(predicted=found, unit=items["label"], **{MISSING: found.isna()})
        return items.join(b_cubed(items["label"], found))

    def _answers(self, method: Any, threads: pd.DataFrame) -> Any:
        unlabelled = threads.filter(["title", "text", "replies", "time"])
        given = unlabelled if self.vectors is None else self.vectors
        if callable(method):
            return ask_about(method, given)
        contract.require_learner(method, "fit_predict")
        if isinstance(method, ClusterMixin) and self.vectors is None:
            given = compact(ThreadVectors().fit_transform(unlabelled))
        return ask_about(clone(method).fit_predict, given)
