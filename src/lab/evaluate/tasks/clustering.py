"""A method is a scikit-learn clusterer of threads. Each true topic is one unit."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone

from lab.evaluate.metrics import Metric, mean_of


def b_cubed(labels: pd.Series, found: np.ndarray) -> pd.DataFrame:
    """For each item: how pure its cluster is, and how much of its topic that cluster holds."""
    items = pd.DataFrame({"label": labels.to_numpy(), "found": found, "one": 1})
    both, cluster, topic = (
        items.groupby(by)["one"].transform("sum") for by in (["label", "found"], "found", "label")
    )
    return pd.DataFrame({"precision": both / cluster, "recall": both / topic})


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

    @property
    def metrics(self) -> dict[str, Metric]:
        f1 = Metric(lambda items: items[["precision", "recall"]].assign(one=1).to_numpy(), _f1)
        return {"f1": f1, "precision": mean_of("precision"), "recall": mean_of("recall")}

    def predict(self, method: Any) -> pd.DataFrame:
        unlabelled = self.threads.filter(["title", "text", "replies", "time"])
        found = clone(method).fit_predict(unlabelled if self.vectors is None else self.vectors)
        items = self.threads.filter(["id", "label", "title"]).reset_index(drop=True)
        return items.assign(predicted=found, unit=items["label"]).join(
            b_cubed(items["label"], found)
        )
