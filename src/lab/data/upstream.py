"""Downloading a data set's files from a git repository or a Debian package."""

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
from tempfile import TemporaryDirectory, TemporaryFile

import requests
from ar import Archive
from tenacity import Retrying, retry_if_exception, stop_after_attempt, wait_exponential
from tqdm import tqdm

from lab import paths
from lab.data.catalogue import Dataset, Files
from lab.errors import LabError

TRIES = 4
FIRST_WAIT = 2.0


def _may_pass(error: BaseException) -> bool:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        return error.response.status_code >= 500 or error.response.status_code in (408, 429)
    return isinstance(error, requests.RequestException | subprocess.CalledProcessError)


def download(dataset: Dataset) -> Files:
    origin = dataset.origin
    if "url" in origin:
        return _persisting(dataset, origin["url"], partial(_from_debian, dataset))
    if "repo" in origin:
        fetch = partial(_from_git, dataset, origin["repo"], origin["commit"])
        return _persisting(dataset, origin["repo"], fetch)
    # From many repositories: each line of the list is "repository commit blob".
    files: dict[str, bytes] = {}
    for repo, commit in sorted({tuple(line.split()[:2]) for line in _listed(dataset, "blobs")}):
        found = _persisting(dataset, repo, partial(_from_git, dataset, repo, commit))
        files |= {f"{commit}/{path}": content for path, content in found.items()}
    return files


def _persisting(dataset: Dataset, address: str, fetch: Callable[[], Files]) -> Files:
    retrying = Retrying(
        retry=retry_if_exception(_may_pass),
        stop=stop_after_attempt(TRIES),
        wait=wait_exponential(FIRST_WAIT),
        before_sleep=lambda _: print(f"{dataset.name} failed; trying again.", file=sys.stderr),
        reraise=True,
    )
    try:
        return retrying(fetch)
    except (requests.RequestException, subprocess.CalledProcessError) as error:
        raise LabError(
            f"Could not download {dataset.name} from {address} ({type(error).__name__}); nothing "
            "was kept. Try again, or point LAB_MIRROR at a copy of someone's cache."
        ) from error


def _listed(dataset: Dataset, key: str) -> list[str]:
    folder = dataset.folder or paths.CATALOGUE / "files"
    return (folder / dataset.origin[key]).read_text(encoding="utf-8").splitlines()


def _wanted(dataset: Dataset, tree: dict[str, str]) -> dict[str, str]:
    """The entries of a git tree (path to blob id) that belong to the data set."""
    origin = dataset.origin
    if "blobs" in origin:
        first_path = {blob: path for path, blob in reversed(tree.items())}
        blobs = [line.split()[-1] for line in _listed(dataset, "blobs")]
        return {first_path[blob]: blob for blob in blobs if blob in first_path}
    if "list" in origin:
        return {path: tree[path] for path in _listed(dataset, "list") if path in tree}
    globs = origin["paths"]
    return {path: blob for path, blob in tree.items() if any(fnmatchcase(path, g) for g in globs)}


def _from_git(dataset: Dataset, repo: str, commit: str) -> Files:
    """Fetch the commit's tree, then only the wanted blobs, in one request."""
    if not shutil.which("git"):
        raise LabError(f"Downloading {dataset.name} needs git, which is not installed.")
    print(f"{dataset.name}:", file=sys.stderr)
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:

        def git(*arguments: str, given: str = "") -> bytes:
            return subprocess.run(
                ["git", f"--git-dir={folder}", *arguments],
                input=given.encode(),
                stdout=subprocess.PIPE,
                env=os.environ | {"GIT_TERMINAL_PROMPT": "0"},
                check=True,
            ).stdout

        git("init", "--quiet", "--bare", "--object-format=sha1")
        git("remote", "add", "origin", repo)
        git("fetch", "--quiet", "--depth=1", "--filter=blob:none", "origin", commit)
        entries = git("ls-tree", "-r", "-z", commit).decode(errors="replace").split("\0")[:-1]
        tree = {entry.partition("\t")[2]: entry.split()[2] for entry in entries}
        wanted = _wanted(dataset, tree)
        blobs = "".join(f"{blob}\n" for blob in wanted.values())
        fetch = ("fetch", "--progress", "--no-tags", "--no-write-fetch-head", "--filter=blob:none")
        git("-c", "fetch.negotiationAlgorithm=noop", *fetch, "--stdin", "origin", given=blobs)
        batch = io.BytesIO(git("cat-file", "--batch", given=blobs))
    files = {}
    for path in wanted:
        size = int(batch.readline().split()[-1])
        files[path] = batch.read(size + 1)[:-1]
    return files


def _from_debian(dataset: Dataset) -> Files:
    origin, digest = dataset.origin, hashlib.sha256()
    with TemporaryFile() as package:
        with (
            requests.get(origin["url"], stream=True, timeout=60) as response,
            tqdm(desc=dataset.name, total=origin["size"], unit="B", unit_scale=True) as bar,
        ):
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                digest.update(chunk)
                bar.update(package.write(chunk))
                if package.tell() > origin["size"]:
                    break
        if digest.hexdigest() != origin["sha256"]:
            raise LabError(f"{origin['url']} does not match its SHA-256; nothing was kept.")
        package.seek(0)
        archive = Archive(package)
        payload = next(entry for entry in archive if entry.name.startswith("data.tar"))
        packed = io.BytesIO(archive.open(payload, "rb").read())
    wanted = set(_listed(dataset, "list"))
    with tarfile.open(fileobj=packed, encoding="utf-8") as tar:
        return {
            path: stream.read()
            for member in tar
            if (path := member.name.removeprefix("./")) in wanted
            and (stream := tar.extractfile(member))
        }
