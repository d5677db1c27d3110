"""`lab.load`: a named data set, its stand-in from the sample, or a user's files, as a DataFrame."""

from collections.abc import Callable, Mapping, Sequence
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pandas as pd

from lab.data import cache
from lab.data.catalogue import Dataset, catalogue, find
from lab.data.spreadsheets import read_csv
from lab.errors import LabError
from lab.files import file_digest
from lab.paths import from_home
from lab.store import is_enabled, key_of, recalled

# The readers of users' files lie outside the core, and are loaded only when there is such a file.
_OWN_FILES = "lab.jobs.own_data"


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


def load(
    name: str | Path, sample: bool = False, *, columns: Mapping[str, str] | None = None
) -> pd.DataFrame:
    """Read a data set from the cache or the mirror, or your own files. This never downloads.

    Parameters
    ----------
    name
        One that `lab data list` shows. Or the path of a table, or of a folder, an archive or a WARC
        with pages or texts. Files that all lie in folders get those as their `label`.
    sample
        Whether to give a data set's small model-written stand-in, which has the same columns.
    columns
        For your own table: which heading to take for one of our names, as in {"text": "评论"}.

    Returns
    -------
    DataFrame
        A row for each page, title or thread. Your own table keeps all its columns. Those that are
        recognised get our names, such as `title` for 标题.

    Examples
    --------
    >>> list(lab.load("thucnews-titles", sample=True))
    ['id', 'label', 'title', 'split']
    """
    path = Path(from_home(name))
    is_named = isinstance(name, str) and name in catalogue()
    looks_like_path = isinstance(name, Path) or path.suffix or path.name != name
    if is_named or not (looks_like_path or (name and path.exists())):
        if columns:
            raise LabError("columns= goes with your own table.")
        return load_dataset(find(str(name)), sample)
    if sample:
        raise LabError("sample=True goes with a data set's name, and not with your own files.")
    _require_existing(path)
    return resolve_name(f"{_OWN_FILES}:load_own")(path, columns)


def table_by_id(source: pd.DataFrame | str | Path, columns: Sequence[str]) -> pd.DataFrame:
    """Return a user's table with a column `id`, and with each row's place as its index.

    These `columns` are also found under their other headings. All of a file's cells are texts.
    """
    if not isinstance(source, pd.DataFrame):
        path = Path(from_home(source))
        _require_existing(path)
        return resolve_name(f"{_OWN_FILES}:read_by_id")(path, columns)
    if "id" not in source and source.index.name == "id":
        source = source.reset_index()
    source = resolve_name(f"{_OWN_FILES}:with_our_headings")(source, ["id", *columns])
    if "id" not in source:
        raise LabError(f"The table needs a column id, and has {', '.join(map(str, source))}.")
    return source.set_axis([f"row {number}" for number in range(1, len(source) + 1)])


def _require_existing(path: Path) -> None:
    if not path.exists():
        raise LabError(f"{path} does not exist.")
