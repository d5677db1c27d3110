"""Fetching some files of one commit with git, which is never left to wait or to ask for a login."""

import io
import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import psutil

from lab.data.catalogue import Files

Tree = dict[str, str]  # the id of each file's blob, by its path

_SECONDS_BETWEEN_LOOKS = 0.2
# Git then asks nothing, in a terminal or in a window, and its messages are in English.
_UNATTENDED = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "GCM_INTERACTIVE": "never",
    "LC_ALL": "C",
}
# What git says of a repository or a commit that has gone. A host asks for a login for the former,
# so as not to reveal whether it is only private.
_GONE = re.compile(
    "could not read (Username|Password)|Authentication failed|not found|not our ref|"
    "returned error: (40[134]|410|451)|find remote ref|not appear to be a git repository"
)
_BUSY = re.compile("(returned error:|HTTP) (429|503)")
_PROGRESS = (b"Receiving objects", b"Unpacking objects")  # how the lines that are shown begin


class GitError(Exception):
    """Git failed. The message says why."""


class GoneError(GitError):
    """The repository or the commit is no longer public, so another try would not help."""


class BusyError(GitError):
    """The host asks us to come back later. Git does not pass on when."""


class SilenceError(GitError):
    """The host sent nothing for too long."""


class PartialClone:
    """A repository in an empty folder, which fetches only what it is asked for from `address`.

    A host may be silent for `timeout` seconds.
    """

    def __init__(self, folder: Path, address: str, timeout: float) -> None:
        self._folder = folder
        self._timeout = timeout
        self._git("init", "--quiet", "--bare", "--object-format=sha1")
        self._git("remote", "add", "origin", address)

    def fetch_tree(self, commit: str) -> Tree:
        """Fetch a commit without any contents, and list its files."""
        self._git("fetch", "--progress", "--depth=1", "--filter=blob:none", "origin", commit)
        listing = self._git("ls-tree", "-r", "-z", commit).decode(errors="replace")
        tree = {}
        for entry in listing.split("\0")[:-1]:  # each ends in a NUL
            about, _, path = entry.partition("\t")
            _mode, _kind, blob = about.split()
            tree[path] = blob
        return tree

    def fetch_blobs(self, entries: Tree) -> Files:
        """Fetch the entries' contents, all in one request."""
        blob_lines = "".join(f"{blob}\n" for blob in entries.values())
        settings = ["-c", "fetch.negotiationAlgorithm=noop"]
        options = ["--progress", "--no-tags", "--no-write-fetch-head", "--filter=blob:none"]
        self._git(*settings, "fetch", *options, "--stdin", "origin", stdin=blob_lines)

        # For each blob, git prints a line that ends in its size, then its bytes, then a line break.
        batch = io.BytesIO(self._git("cat-file", "--batch", stdin=blob_lines))
        files = {}
        for path in entries:
            size = int(batch.readline().split()[-1])
            files[path] = batch.read(size)
            batch.read(1)
        return files

    def _git(self, *arguments: str, stdin: str = "") -> bytes:
        """Run git and return its output. Files stand in for pipes, so that nothing can block."""
        messages = self._folder / "messages.txt"
        with TemporaryFile() as given, TemporaryFile() as output, messages.open("wb") as errors:
            given.write(stdin.encode())
            given.seek(0)
            process = subprocess.Popen(
                ["git", f"--git-dir={self._folder}", *arguments],
                stdin=given,
                stdout=output,
                stderr=errors,
                env=os.environ | _UNATTENDED,
            )
            try:
                self._wait_while_busy(process, output, messages)
            finally:
                _stop(process)
            if process.returncode != 0:
                raise _error_from(messages.read_text("utf-8", errors="replace"))
            output.seek(0)
            return output.read()

    def _wait_while_busy(self, process: subprocess.Popen, output: IO[bytes], log: Path) -> None:
        """Show git's progress until it ends. It is silent while none of its files grows."""
        last_size = 0
        last_growth = time.monotonic()
        with log.open("rb") as messages:
            while process.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_SECONDS_BETWEEN_LOOKS)
                for line in messages.read().splitlines(keepends=True):
                    if line.startswith(_PROGRESS):
                        print(line.decode(errors="replace"), end="", file=sys.stderr, flush=True)
                size = _size_of(self._folder) + os.fstat(output.fileno()).st_size
                if size != last_size:
                    last_size = size
                    last_growth = time.monotonic()
                elif time.monotonic() - last_growth > self._timeout:
                    raise SilenceError


def _size_of(folder: Path) -> int:
    size = 0
    with suppress(OSError):  # git renames its files as it works
        for path in folder.rglob("*"):
            size += path.stat().st_size
    return size


def _stop(process: subprocess.Popen) -> None:
    """End git, if it still runs, and the helpers that hold its connection."""
    if process.poll() is not None:
        return
    with suppress(psutil.Error):
        for helper in psutil.Process(process.pid).children(recursive=True):
            helper.kill()
    process.kill()
    process.wait()


def _error_from(messages: str) -> GitError:
    if _GONE.search(messages):
        return GoneError("the repository or its commit has gone, or is private")
    last_line = messages.strip().rpartition("\n")[2]
    kind = BusyError if _BUSY.search(messages) else GitError
    return kind(f"git said: {last_line.removeprefix('fatal: ')}")
