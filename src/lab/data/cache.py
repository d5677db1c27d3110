"""Keeping data sets on this machine, and filling that cache.

The cache is a folder with one archive, `NAME.tar.xz`, for each data set. A "mirror" is any copy of
such a folder, named by LAB_MIRROR. "Upstream" is where the data's makers publish it.
"""

import shutil
import sys
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from tqdm import tqdm

from lab import paths
from lab.data.archives import DAMAGE_ERRORS, read_archive, write_archive
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError
from lab.files import atomic_write

_XZ_FOOTER = b"YZ"  # the last bytes of every xz file


def cached_path(dataset: Dataset) -> Path:
    """Return where the cache keeps a data set, whether or not it is there."""
    return paths.cache_folder() / f"{dataset.name}.tar.xz"


def is_complete(archive: Path) -> bool:
    """Whether an archive is there and was not cut short. It is `read` that checks every byte."""
    if not archive.is_file():
        return False
    with archive.open("rb") as file:
        file.seek(max(0, archive.stat().st_size - len(_XZ_FOOTER)))
        return file.read() == _XZ_FOOTER


def locate(dataset: Dataset) -> Path | None:
    """Return the data set's archive in the cache, else in the mirror, or None if neither has it.

    An archive that was cut short comes last. For a paper's own file or folder, this is its path.
    """
    if dataset.file and dataset.folder:
        path = dataset.folder / dataset.file
        if not path.exists():
            raise LabError(f"The data set {dataset.name} names {path}, which does not exist.")
        return path

    cached = cached_path(dataset)
    candidates = [cached]
    if mirror := paths.mirror_folder():
        if not mirror.is_dir():
            raise LabError(f"LAB_MIRROR names {mirror}, which is not a folder.")
        candidates.append(mirror / cached.name)
    archives = [path for path in candidates if path.is_file()]
    return max(archives, key=is_complete, default=None)  # of equals, `max` takes the first


def read(dataset: Dataset) -> Files:
    """Return the data set's files, verified. They are never unpacked onto the disk."""
    location = locate(dataset)
    if location is None:
        raise LabError(
            f"The data set {dataset.name} is not on this machine. "
            f"Get it with: lab data fetch {dataset.name}"
        )
    if dataset.file:
        return _read_loose_files(location)

    remedy = f"Delete it, then run: lab data fetch {dataset.name}"
    try:
        files = read_archive(location)
    except DAMAGE_ERRORS as error:
        raise LabError(f"{location} is damaged ({error}). {remedy}") from error
    if dataset.digest_of(files) != dataset.digest:
        raise LabError(f"{location} does not match the catalogue's digest. {remedy}")
    return dict(sorted(files.items()))


def _read_loose_files(root: Path) -> Files:
    """Read one file, or those below a folder whose names do not begin with a dot."""
    files = sorted(path for path in [root, *root.rglob("[!.]*")] if path.is_file())
    return {path.relative_to(root.parent).as_posix(): path.read_bytes() for path in files}


def digest(dataset: Dataset) -> str:
    """Return the catalogue's digest, or that of a paper's own file as it stands."""
    return dataset.digest_of(read(dataset)) if dataset.file else dataset.digest


def fetch(datasets: list[Dataset], offline: bool = False) -> list[Dataset]:
    """Fill the cache from the mirror, else from upstream. Return the sets that `offline` left out.

    A set that fails does not stop the rest; the error at the end names each.
    """
    missing = [dataset for dataset in datasets if not is_complete(cached_path(dataset))]
    mirrored = [dataset for dataset in missing if _is_in_mirror(dataset)]
    remote = [dataset for dataset in missing if dataset not in mirrored]

    progress = tqdm(mirrored, "Copying from the mirror", unit="set", disable=not mirrored)
    failures = _try_each(_copy_from_mirror, progress)
    if remote and not offline:
        _announce_download(remote)
        failures += _try_each(partial(_download, silent_hosts=set()), remote)

    if failures and len(missing) == 1:
        raise LabError(failures[0])
    if failures:
        heading = f"{len(failures)} of {len(missing)} data sets could not be fetched:"
        raise LabError("\n  ".join([heading, *failures]))
    return remote if offline else []


def _is_in_mirror(dataset: Dataset) -> bool:
    location = locate(dataset)
    return location is not None and location != cached_path(dataset)


def _try_each(action: Callable[[Dataset], None], datasets: Iterable[Dataset]) -> list[str]:
    """Do the action to every data set, and return the messages of those for which it failed."""
    failures = []
    for dataset in datasets:
        try:
            action(dataset)
        except LabError as error:
            failures.append(str(error))
    return failures


def _announce_download(datasets: list[Dataset]) -> None:
    total = sum(dataset.download_size for dataset in datasets)
    print(f"Downloading up to {total / 1e6:,.1f} MB:", file=sys.stderr)
    for dataset in datasets:
        megabytes = dataset.download_size / 1e6
        print(f"  {dataset.name}, {megabytes:.1f} MB. Licence: {dataset.licence}", file=sys.stderr)


def _copy_from_mirror(dataset: Dataset) -> None:
    read(dataset)  # which verifies it
    with atomic_write(cached_path(dataset)) as scratch:
        shutil.copyfile(str(locate(dataset)), scratch)


def _download(dataset: Dataset, silent_hosts: set[str]) -> None:
    """Download a data set, verify it, and pack it into the cache."""
    from lab.data.upstream import download, parts_folder

    files = download(dataset, silent_hosts)
    is_right = dataset.digest_of(files) == dataset.digest
    if is_right:
        write_archive(files, cached_path(dataset))
    shutil.rmtree(parts_folder(dataset), ignore_errors=True)
    if not is_right:
        raise LabError(
            f"{dataset.name} as downloaded does not match its digest; nothing was kept. "
            f"The files' digest is {dataset.digest_of(files)}."
        )
