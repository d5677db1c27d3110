"""Topic detection. Each true topic is one unit.

A method is a pipeline or a function from threads to topics, or a bare scikit-learn clusterer,
which gets the thesis's vectors.
"""

from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from sklearn.base import ClusterMixin, clone

from lab.evaluate.metrics import Metric, mean_of
from lab.methods.topics.vectors import ThreadVectors, compact


def b_cubed(labels: pd.Series, found: np.ndarray) -> pd.DataFrame:
    """For each item: how pure its cluster is, and how much of its topic that cluster holds."""
    items = pd.DataFrame({"label": labels.to_numpy(), "found": found, "one": 1})
    both, cluster, topic = (
        items.groupby(by)["one"].transform("sum") for by in (["label", "found"], "found", "label")
    )
    return pd.DataFrame({"precision": both / cluster, "recall": both / topic})


def _tallies(items: pd.DataFrame) -> np.ndarray:
    return items[["precision", "recall"]].assign(one=1).to_numpy()


def _f1(totals: np.ndarray) -> np.ndarray:
    precision, recall, items = np.moveaxis(totals, -1, 0)
    return 2 * precision * recall / (precision + recall) / items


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
        unlabelled = self.threads.filter(["title", "text", "replies", "time"])
        given = unlabelled if self.vectors is None else self.vectors
        if isinstance(method, ClusterMixin) and self.vectors is None:
            given = compact(ThreadVectors().fit_transform(unlabelled))
        found = np.asarray(method(given) if callable(method) else clone(method).fit_predict(given))
        items = self.threads.filter(["id", "label", "title"]).reset_index(drop=True)
        return items.assign(predicted=found, unit=items["label"]).join(
            b_cubed(items["label"], found)
        )
