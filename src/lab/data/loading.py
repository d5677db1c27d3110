"""`lab.load`: a named data set, or its stand-in from the bundled sample, as a DataFrame."""

from collections.abc import Callable
from importlib import import_module

import pandas as pd

from lab.data import cache
from lab.data.catalogue import find
from lab.errors import LabError


def _loader(name: str) -> Callable[..., pd.DataFrame]:
    module, _, function = name.rpartition(".")
    return getattr(import_module(f"lab.data.loaders.{module}"), function)


def load(name: str, sample: bool = False) -> pd.DataFrame:
    """Read and verify a data set from the cache or the mirror. This never downloads.

    With `sample=True` it gives the model-written stand-in, which has the same columns.
    """
    dataset = find(name)
    if sample:
        if not dataset.sample:
            raise LabError(f"The data set {name} has no stand-in in the sample.")
        return _loader(dataset.sample)()
    frames = [_loader(part.loader)(cache.read(part), part) for part in dataset.parts]
    return pd.concat(frames, ignore_index=True)
