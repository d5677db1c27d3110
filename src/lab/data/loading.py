"""`lab.load`: a named data set, or its stand-in from the bundled sample, as a DataFrame."""

from collections.abc import Callable
from importlib import import_module

import pandas as pd

from lab.data import cache
from lab.data.catalogue import Dataset, find
from lab.data.spreadsheets import read_csv
from lab.errors import LabError
from lab.files import file_digest
from lab.store import is_enabled, key_of, recalled


def _import_loader(dataset: Dataset, name: str) -> Callable[..., pd.DataFrame]:
    """Import the function that a data set names as "module.function".

    Ours are in `lab.loaders`. A paper's are in its own folder, which `lab.start` puts on the
    import path.
    """
    module_name, _, function_name = name.rpartition(".")
    if not dataset.folder:
        module_name = f"lab.loaders.{module_name}"
    try:
        return getattr(import_module(module_name), function_name)
    except (ImportError, AttributeError, ValueError) as error:
        raise LabError(f"The loader {name!r} of {dataset.name} is not there ({error}).") from error


def _load_part(part: Dataset) -> pd.DataFrame:
    """Load a data set that is no collection, from the store of finished work if it is there."""
    if not part.loader:
        if part.folder and part.file.lower().endswith(".csv"):
            return read_csv(part.folder / part.file)
        raise LabError(f"The data set {part.name} needs a loader, as it is not one CSV file.")

    def run_loader() -> pd.DataFrame:
        loader = _import_loader(part, part.loader)
        return loader(cache.read(part), part)

    return recalled(_store_key(part), run_loader)


def _store_key(part: Dataset) -> str | None:
    """Return the key under which the loaded table is kept, or None if it is not to be kept."""
    if part.folder:
        return None
    archive = cache.locate(part)
    if not archive or not is_enabled():
        return None
    # The archive's own bytes are in the key, so one that was damaged since is still noticed.
    return key_of("data set", part, file_digest(archive))


def load_dataset(dataset: Dataset, sample: bool) -> pd.DataFrame:
    """Load a data set or its stand-in. The table's `attrs` mark a sample, and name any task."""
    if not sample:
        frame = pd.concat(map(_load_part, dataset.parts), ignore_index=True)
    elif dataset.sample:
        load_sample = _import_loader(dataset, dataset.sample)
        frame = load_sample()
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
