"""How long fitted models take to answer, with intervals."""

import time
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from lab.evaluate import statistics
from lab.evaluate.metrics import ratio


def speedups(
    models: Mapping[str, tuple[Any, pd.Series]], baseline: str, batches: int = 20, seed: int = 0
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
        low, high = statistics.interval(pairs, ratio, seed)
        rows.append((name, float(ratio(np.sum(pairs, axis=0))), low, high, seconds[name].sum()))
    return pd.DataFrame(rows, columns=["method", "speedup", "low", "high", "seconds"])
