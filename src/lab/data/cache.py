"""The cache holds one `NAME.tar.xz` a data set, so any copy of it can serve as a mirror."""

import io
import lzma
import shutil
import sys
import tarfile
from collections.abc import Callable
from pathlib import Path

from tqdm import tqdm

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError
from lab.files import whole_file


def cached_path(dataset: Dataset) -> Path:
    return paths.cache_folder() / f"{dataset.name}.tar.xz"


def is_whole(archive: Path) -> bool:
    """An xz file ends in its own mark, which one cut short lacks. `read` checks every byte."""
    if not archive.is_file():
        return False
    with archive.open("rb") as file:
        file.seek(max(0, archive.stat().st_size - 2))
        return file.read() == b"YZ"


def locate(dataset: Dataset) -> Path | None:
    """The data set's archive in the cache, else in the mirror. One cut short comes last."""
    if dataset.file and dataset.folder:
        if not (path := dataset.folder / dataset.file).exists():
            raise LabError(f"The data set {dataset.name} names {path}, which does not exist.")
        return path
    cached, mirror = cached_path(dataset), paths.mirror_folder()
    if mirror and not mirror.is_dir():
        raise LabError(f"LAB_MIRROR names {mirror}, which is not a folder.")
    places = [cached, mirror / cached.name] if mirror else [cached]
    return max(filter(Path.is_file, places), key=is_whole, default=None)


def read(dataset: Dataset) -> Files:
    """The data set's files, verified. They are never unpacked onto the disk."""
    archive = locate(dataset)
    if archive is None:
        raise LabError(
            f"The data set {dataset.name} is not on this machine. "
            f"Get it with: lab data fetch {dataset.name}"
        )
    if dataset.file:
        found = sorted(filter(Path.is_file, [archive, *archive.rglob("[!.]*")]))
        return {path.relative_to(archive.parent).as_posix(): path.read_bytes() for path in found}
    remedy = f"Delete it, then run: lab data fetch {dataset.name}"
    try:
        with tarfile.open(archive, "r:xz", encoding="utf-8") as tar:
            files = {
                member.name.removeprefix("./"): stream.read()
                for member in tar
                if (stream := tar.extractfile(member))
            }
    except (tarfile.TarError, lzma.LZMAError, EOFError) as error:
        raise LabError(f"{archive} is damaged ({error}). {remedy}") from error
    if dataset.digest_of(files) != dataset.digest:
        raise LabError(f"{archive} does not match the catalogue's digest. {remedy}")
    return dict(sorted(files.items()))


def digest(dataset: Dataset) -> str:
    """The catalogue's, or that of a paper's own file as it is now."""
    return dataset.digest_of(read(dataset)) if dataset.file else dataset.digest


def fetch(datasets: list[Dataset], offline: bool = False) -> list[Dataset]:
    """Fill the cache from the mirror, else from upstream. Returns what `offline` left out.

    A set that fails does not stop the rest; the error at the end names each.
    """
    wanted = [dataset for dataset in datasets if not is_whole(cached_path(dataset))]
    mirrored = [
        dataset for dataset in wanted if locate(dataset) not in (None, cached_path(dataset))
    ]
    remote = [dataset for dataset in wanted if dataset not in mirrored]
    failures = []

    def attempt(get: Callable[[Dataset], None], dataset: Dataset) -> None:
        try:
            get(dataset)
        except LabError as error:
            failures.append(str(error))

    for dataset in tqdm(mirrored, "Copying from the mirror", unit="set", disable=not mirrored):
        attempt(_copy, dataset)
    if remote and not offline:
        total = sum(dataset.download_size for dataset in remote)
        print(f"Downloading up to {total / 1e6:,.1f} MB:", file=sys.stderr)
        for dataset in remote:
            size = dataset.download_size / 1e6
            print(f"  {dataset.name}, {size:.1f} MB. Licence: {dataset.licence}", file=sys.stderr)
        for dataset in remote:
            attempt(_download, dataset)
    if failures:
        tally = f"{len(failures)} of {len(wanted)} data sets could not be fetched:"
        raise LabError("\n  ".join([tally, *failures]) if len(wanted) > 1 else failures[0])
    return remote if offline else []


def _copy(dataset: Dataset) -> None:
    read(dataset)
    with whole_file(cached_path(dataset)) as scratch:
        shutil.copyfile(str(locate(dataset)), scratch)


def _download(dataset: Dataset) -> None:
    from lab.data.upstream import download

    files = download(dataset)
    if dataset.digest_of(files) != dataset.digest:
        raise LabError(
            f"{dataset.name} as downloaded does not match its digest; nothing was kept. "
            f"The files' digest is {dataset.digest_of(files)}."
        )
    with (
        whole_file(cached_path(dataset)) as scratch,
        tarfile.open(scratch, "w:xz", preset=1, encoding="utf-8") as tar,
    ):
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(path)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
