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
import os
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Callable
from fnmatch import fnmatchcase
from functools import partial
from http import HTTPStatus
from tempfile import TemporaryDirectory, TemporaryFile
from typing import IO

import requests
from ar import Archive
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm import tqdm

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError

TRIES = 4
FIRST_WAIT = 2.0  # seconds before the second try; each later wait is twice as long

_TIMEOUT = 60  # seconds for which a server may be silent
_CHUNK_BYTES = 1 << 16
_TEMPORARY_CLIENT_ERRORS = (HTTPStatus.REQUEST_TIMEOUT, HTTPStatus.TOO_MANY_REQUESTS)
_DOWNLOAD_ERRORS = (requests.RequestException, subprocess.CalledProcessError)

_Tree = dict[str, str]  # the id of each file's blob, by its path


def download(dataset: Dataset) -> Files:
    """Download a data set's files into memory. The caller checks their digest."""
    origin = dataset.origin
    if "url" in origin:
        return _with_retries(dataset, origin["url"], partial(_from_debian, dataset))
    if "repo" in origin:
        fetch = partial(_from_git, dataset, origin["repo"], origin["commit"])
        return _with_retries(dataset, origin["repo"], fetch)
    return _from_many_repositories(dataset)


def _is_worth_retrying(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        return status >= HTTPStatus.INTERNAL_SERVER_ERROR or status in _TEMPORARY_CLIENT_ERRORS
    return isinstance(error, _DOWNLOAD_ERRORS)


def _with_retries(dataset: Dataset, address: str, fetch: Callable[[], Files]) -> Files:
    """Call `fetch` until it succeeds, or raise a `LabError` that names the address."""
    retrying = Retrying(
        retry=retry_if_exception(_is_worth_retrying),
        stop=stop_after_attempt(TRIES),
        wait=wait_exponential(FIRST_WAIT),
        before_sleep=lambda _: print(f"{dataset.name} failed; trying again.", file=sys.stderr),
        reraise=True,
    )
    try:
        return retrying(fetch)
    except _DOWNLOAD_ERRORS as error:
        raise LabError(
            f"Could not download {dataset.name} from {address} ({type(error).__name__}); nothing "
            "was kept. Try again, or point LAB_MIRROR at a copy of someone's cache."
        ) from error


def _read_listing(dataset: Dataset, key: str) -> list[str]:
    """Return the lines of the file that the origin names under `key`."""
    folder = dataset.folder or paths.CATALOGUE / "files"
    return (folder / dataset.origin[key]).read_text(encoding="utf-8").splitlines()


def _from_many_repositories(dataset: Dataset) -> Files:
    """Download from each listed commit. A file's path begins with its commit."""
    sources = {tuple(line.split()[:2]) for line in _read_listing(dataset, "blobs")}
    files = {}
    for repo, commit in sorted(sources):
        commit_files = _with_retries(dataset, repo, partial(_from_git, dataset, repo, commit))
        for path, content in commit_files.items():
            files[f"{commit}/{path}"] = content
    return files


def _from_git(dataset: Dataset, repo: str, commit: str) -> Files:
    """Fetch the commit's tree, and then only the wanted blobs."""
    if not shutil.which("git"):
        raise LabError(f"Downloading {dataset.name} needs git, which is not installed.")
    print(f"{dataset.name}:", file=sys.stderr)
    with TemporaryDirectory(ignore_cleanup_errors=True) as git_dir:
        tree = _fetch_tree(git_dir, repo, commit)
        return _fetch_blobs(git_dir, _wanted_entries(dataset, tree))


def _git(git_dir: str, *arguments: str, stdin: str = "") -> bytes:
    """Run git without letting it ask for a password, and return its output."""
    return subprocess.run(
        ["git", f"--git-dir={git_dir}", *arguments],
        input=stdin.encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
        check=True,
    ).stdout


def _fetch_tree(git_dir: str, repo: str, commit: str) -> _Tree:
    """Make a repository in an empty folder, and fetch a commit into it without any contents."""
    _git(git_dir, "init", "--quiet", "--bare", "--object-format=sha1")
    _git(git_dir, "remote", "add", "origin", repo)
    _git(git_dir, "fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit)
    listing = _git(git_dir, "ls-tree", "-r", "-z", commit).decode(errors="replace")
    tree = {}
    for entry in listing.split("\0")[:-1]:  # each ends in a NUL
        about, _, path = entry.partition("\t")
        _mode, _kind, blob = about.split()
        tree[path] = blob
    return tree


def _wanted_entries(dataset: Dataset, tree: _Tree) -> _Tree:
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


def _fetch_blobs(git_dir: str, entries: _Tree) -> Files:
    """Fetch the entries' contents, all in one request."""
    blob_lines = "".join(f"{blob}\n" for blob in entries.values())
    settings = ["-c", "fetch.negotiationAlgorithm=noop"]
    options = ["--progress", "--no-tags", "--no-write-fetch-head", "--filter=blob:none", "--stdin"]
    _git(git_dir, *settings, "fetch", *options, "origin", stdin=blob_lines)

    # For each blob, git prints a line that ends in its size, then its bytes, then a line break.
    batch = io.BytesIO(_git(git_dir, "cat-file", "--batch", stdin=blob_lines))
    files = {}
    for path in entries:
        size = int(batch.readline().split()[-1])
        files[path] = batch.read(size)
        batch.read(1)
    return files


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
        requests.get(origin["url"], stream=True, timeout=_TIMEOUT) as response,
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
