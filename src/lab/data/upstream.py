"""Downloading a data set's files from a git repository or a Debian package.

A data set's `origin` has one of three forms:

- A Debian package: its `url`, `size` and `sha256`, and a `list` of the wanted paths.
- One repository: its `repo` and `commit`, and the wanted files as globs in `paths`, as a `list`
  of paths, or as `blobs`.
- Many repositories: only `blobs`, whose lines are then "repository commit blob".

`list` and `blobs` each name a text file with one entry a line. A "blob" is a file's content in
git. Its id picks out the file without giving away its path.
"""

import hashlib
import io
import shutil
import sys
import tarfile
from collections.abc import Callable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial
from http import HTTPStatus
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO
from urllib.parse import urlsplit

import requests
from ar import Archive
from tenacity import RetryCallState, Retrying, retry_if_exception
from tqdm import tqdm
from urllib3 import Retry
from urllib3.exceptions import InvalidHeader, ReadTimeoutError

from lab import paths
from lab.data import git
from lab.data.archives import DAMAGE_ERRORS, read_archive, write_archive
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError

TRIES = 4
TRIES_IF_SILENT = 2
FIRST_WAIT = 2.0  # seconds before the second try; each later wait is twice as long
LONGEST_WAIT = 600  # seconds. A server that asks for more is not waited for
TIMEOUT = 60.0  # seconds for which a server may be silent

_CHUNK_BYTES = 1 << 16
_TEMPORARY_CLIENT_ERRORS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_DOWNLOAD_ERRORS = (requests.RequestException, git.GitError)
_USE_A_MIRROR = "point LAB_MIRROR at a copy of someone's cache"


class _DownloadError(Exception):
    """An address could not be downloaded. The message gives the address and the cause."""


def download(dataset: Dataset, silent_hosts: set[str] | None = None) -> Files:
    """Download a data set's files into memory. The caller checks their digest.

    A host that does not answer is added to `silent_hosts`, and one in there is not asked.
    """
    origin = dataset.origin
    silent_hosts = set() if silent_hosts is None else silent_hosts
    try:
        if "url" in origin:
            return _with_retries(partial(_from_debian, dataset), origin["url"], silent_hosts)
        if "repo" in origin:
            fetch = partial(_from_git, dataset, origin["repo"], origin["commit"])
            return _with_retries(fetch, origin["repo"], silent_hosts)
    except _DownloadError as error:
        raise LabError(
            f"Could not download {dataset.name} from {error}; nothing was kept. "
            f"Try again later, or {_USE_A_MIRROR}."
        ) from error
    return _from_many_repositories(dataset, silent_hosts)


def parts_folder(dataset: Dataset) -> Path:
    """Return where a data set of many repositories keeps those that it has, until it has all."""
    return paths.cache_folder() / f"{dataset.name}.parts"


def _wait_asked_for(error: BaseException | None) -> float:
    """Return the seconds in a response's Retry-After header, or 0 if it has none."""
    if isinstance(error, requests.HTTPError) and error.response is not None:
        with suppress(InvalidHeader):
            return Retry().parse_retry_after(error.response.headers.get("Retry-After", "0"))
    return 0


def _is_silence(error: BaseException | None) -> bool:
    if isinstance(error, requests.ConnectionError) and not isinstance(error, requests.Timeout):
        # This is how requests reports a silence that begins in the middle of a response.
        return any(isinstance(cause, ReadTimeoutError) for cause in error.args)
    return isinstance(error, requests.Timeout | git.SilenceError)


def _is_worth_retrying(error: BaseException) -> bool:
    if isinstance(error, git.GoneError) or _wait_asked_for(error) > LONGEST_WAIT:
        return False
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _TEMPORARY_CLIENT_ERRORS
    return isinstance(error, _DOWNLOAD_ERRORS)


def _error_of(state: RetryCallState) -> BaseException | None:
    return state.outcome.exception() if state.outcome else None


def _next_wait(state: RetryCallState) -> float:
    return max(FIRST_WAIT * 2 ** (state.attempt_number - 1), _wait_asked_for(_error_of(state)))


def _has_tried_enough(state: RetryCallState) -> bool:
    is_silent = _is_silence(_error_of(state))
    return state.attempt_number >= (TRIES_IF_SILENT if is_silent else TRIES)


def _announce_wait(state: RetryCallState) -> None:
    cause = _cause_of(_error_of(state))
    print(f"Failed ({cause}); trying again in {state.upcoming_sleep:.0f} s.", file=sys.stderr)


def _cause_of(error: BaseException | None) -> str:
    if _is_silence(error):
        return f"the host was silent for {TIMEOUT:.0f} s"
    if isinstance(error, git.GitError):
        return str(error)
    if isinstance(error, requests.HTTPError) and error.response is not None:
        cause = f"the server answered {error.response.status_code}"
        if seconds := _wait_asked_for(error):
            cause += f", and asks for a wait of {seconds:,.0f} s"
        return cause
    return type(error).__name__


def _with_retries(fetch: Callable[[], Files], address: str, silent_hosts: set[str]) -> Files:
    """Call `fetch` until it succeeds, or raise a `_DownloadError`."""
    host = urlsplit(address).netloc
    if host in silent_hosts:
        raise _DownloadError(f"{address} (the host was silent before)")
    retrying = Retrying(
        retry=retry_if_exception(_is_worth_retrying),
        stop=_has_tried_enough,
        wait=_next_wait,
        before_sleep=_announce_wait,
        reraise=True,
    )
    try:
        return retrying(fetch)
    except _DOWNLOAD_ERRORS as error:
        if _is_silence(error):
            silent_hosts.add(host)
        raise _DownloadError(f"{address} ({_cause_of(error)})") from error


def _read_listing(dataset: Dataset, key: str) -> list[str]:
    """Return the lines of the file that the origin names under `key`."""
    folder = dataset.folder or paths.CATALOGUE / "files"
    return (folder / dataset.origin[key]).read_text(encoding="utf-8").splitlines()


def _from_many_repositories(dataset: Dataset, silent_hosts: set[str]) -> Files:
    """Download from each listed commit that is not here yet. A file's path begins with its commit.

    A repository that has gone does not stop the rest. Any other failure would only repeat.
    """
    sources = sorted({tuple(line.split()[:2]) for line in _read_listing(dataset, "blobs")})
    files = {}
    failures = []
    for repo, commit in sources:
        try:
            commit_files = _kept_or_downloaded(dataset, repo, commit, silent_hosts)
        except _DownloadError as error:
            failures.append(str(error))
            if isinstance(error.__cause__, git.GoneError):
                continue
            break
        files.update({f"{commit}/{path}": content for path, content in commit_files.items()})
    if failures:
        n_kept = len(list(parts_folder(dataset).glob("*.tar.xz")))
        raise LabError(
            f"Could not download {dataset.name} from {', '.join(failures)}. {n_kept} of its "
            f"{len(sources)} repositories are kept, so another try resumes. If one has gone for "
            f"good, {_USE_A_MIRROR}."
        )
    return files


def _kept_or_downloaded(dataset: Dataset, repo: str, commit: str, silent_hosts: set[str]) -> Files:
    name = hashlib.sha256(f"{repo} {commit} {dataset.digest}".encode()).hexdigest()[:16]
    archive = parts_folder(dataset) / f"{name}.tar.xz"
    with suppress(FileNotFoundError, *DAMAGE_ERRORS):
        return read_archive(archive)
    files = _with_retries(partial(_from_git, dataset, repo, commit), repo, silent_hosts)
    write_archive(files, archive)
    return files


def _from_git(dataset: Dataset, repo: str, commit: str) -> Files:
    """Fetch the commit's tree, and then only the wanted blobs."""
    if not shutil.which("git"):
        raise LabError(f"Downloading {dataset.name} needs git, which is not installed.")
    print(f"{dataset.name}:", file=sys.stderr)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        repository = git.PartialClone(Path(folder), repo, TIMEOUT)
        try:
            tree = repository.fetch_tree(commit)
            return repository.fetch_blobs(_wanted_entries(dataset, tree))
        except git.BusyError:
            # Ask as git does. If the host is still busy, this error has its Retry-After.
            address = f"{repo.rstrip('/')}/info/refs?service=git-upload-pack"
            with requests.get(address, stream=True, timeout=TIMEOUT) as response:
                response.raise_for_status()
            raise


def _wanted_entries(dataset: Dataset, tree: git.Tree) -> git.Tree:
    """Return the entries of a tree that belong to the data set."""
    origin = dataset.origin
    if "blobs" in origin:
        first_path = {blob: path for path, blob in reversed(tree.items())}
        blobs = [line.split()[-1] for line in _read_listing(dataset, "blobs")]
        return {first_path[blob]: blob for blob in blobs if blob in first_path}
    if "list" in origin:
        return {path: tree[path] for path in _read_listing(dataset, "list") if path in tree}
    globs = origin["paths"]
    return {
        path: blob for path, blob in tree.items() if any(fnmatchcase(path, glob) for glob in globs)
    }


def _from_debian(dataset: Dataset) -> Files:
    """Download a Debian package, and take the listed files from it."""
    with TemporaryFile() as package:
        _download_package(dataset, package)
        package.seek(0)
        # A package is an `ar` archive, whose files are in a tar inside it.
        archive = Archive(package)
        data_entry = next(entry for entry in archive if entry.name.startswith("data.tar"))
        data_tar = io.BytesIO(archive.open(data_entry, "rb").read())

    wanted_paths = set(_read_listing(dataset, "list"))
    files = {}
    with tarfile.open(fileobj=data_tar, encoding="utf-8") as tar:
        for member in tar:
            path = member.name.removeprefix("./")
            if path in wanted_paths and (stream := tar.extractfile(member)):
                files[path] = stream.read()
    return files


def _download_package(dataset: Dataset, package: IO[bytes]) -> None:
    """Write the package into an open file, and check its SHA-256."""
    origin = dataset.origin
    digest = hashlib.sha256()
    with (
        requests.get(origin["url"], stream=True, timeout=TIMEOUT) as response,
        tqdm(desc=dataset.name, total=origin["size"], unit="B", unit_scale=True) as progress,
    ):
        response.raise_for_status()
        for chunk in response.iter_content(_CHUNK_BYTES):
            digest.update(chunk)
            package.write(chunk)
            progress.update(len(chunk))
            if package.tell() > origin["size"]:  # it is the wrong file, and may never end
                break
    if digest.hexdigest() != origin["sha256"]:
        raise LabError(f"{origin['url']} does not match its SHA-256; nothing was kept.")
