"""`lab.load`: a named data set, or its stand-in from the bundled sample, as a DataFrame."""

from collections.abc import Callable
from importlib import import_module

import pandas as pd

from lab.data import cache
from lab.data.catalogue import Dataset, find
from lab.data.spreadsheets import read_csv
from lab.errors import LabError
from lab.files import file_digest
from lab.store import key_of, recalled


def _loader(dataset: Dataset, name: str) -> Callable[..., pd.DataFrame]:
    """A paper's loaders are in its own folder, which `lab.start` puts on the import path."""
    module, _, function = name.rpartition(".")
    try:
        found = import_module(module if dataset.folder else f"lab.loaders.{module}")
        return getattr(found, function)
    except (ImportError, AttributeError, ValueError) as error:
        raise LabError(f"The loader {name!r} of {dataset.name} is not there ({error}).") from error


def _part(part: Dataset) -> pd.DataFrame:
    if not part.loader and part.folder and part.file.lower().endswith(".csv"):
        return read_csv(part.folder / part.file)
    if not part.loader:
        raise LabError(f"The data set {part.name} needs a loader, as it is not one CSV file.")
    archive = None if part.folder else cache.locate(part)
    # The archive's own bytes are in the key, so one that was damaged since is still noticed.
    key = key_of("data set", part, file_digest(archive)) if archive and key_of() else None
    return recalled(key, lambda: _loader(part, part.loader)(cache.read(part), part))


def load_dataset(dataset: Dataset, sample: bool) -> pd.DataFrame:
    if not sample:
        frame = pd.concat(map(_part, dataset.parts), ignore_index=True)
    elif dataset.sample:
        frame = _loader(dataset, dataset.sample)()
        frame.attrs["sample"] = True
    else:
        raise LabError(f"The data set {dataset.name} has no stand-in in the sample.")
    if dataset.task:
        frame.attrs["task"] = dataset.task
    return frame


def load(name: str, sample: bool = False) -> pd.DataFrame:
    """Read a data set from the cache or the mirror, and verify it. This never downloads.

    Parameters
    ----------
    name
        One that `lab data list` shows.
    sample
        Whether to give the small model-written stand-in, which has the same columns.

    Returns
    -------
    DataFrame
        A row for each page, title or thread.

    Examples
    --------
    >>> list(lab.load("thucnews-titles", sample=True))
    ['id', 'label', 'title', 'split']
    """
    return load_dataset(find(name), sample)
