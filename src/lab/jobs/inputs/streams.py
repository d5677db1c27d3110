"""Opening one file's bytes, whether it stands alone, is packed as .gz, or lies in a container.

A "container" is a folder, an archive or a WARC, and a "member" is one file in it.
"""

import gzip
import lzma
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, cast
from zipfile import BadZipFile

from lab.errors import LabError
from lab.jobs.inputs import limits

GZIP_MAGIC = b"\x1f\x8b"  # the first bytes of every gzip file
# What the standard library raises for a file that is damaged or cut short.
DAMAGE_ERRORS = (
    BadZipFile,
    tarfile.TarError,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    OSError,
    RuntimeError,
)

Opener = Callable[[], IO[bytes]]


@dataclass(frozen=True)
class Member:
    """One file in a container. Only a WARC fills in the last three attributes.

    Attributes
    ----------
    name
        Its path in the container, or its address in a WARC.
    open
        Opens its bytes. This works only until the next member is asked for.
    url
        The address that it was fetched from.
    content_type
        The HTTP Content-Type, or what the record is instead, such as "redirect".
    redirects_to
        The address that a redirect leads to.
    """

    name: str
    open: Opener
    url: str = ""
    content_type: str = ""
    redirects_to: str = ""


def failing_opener(cause: str) -> Opener:
    """Make the `open` of a member that cannot be read. It raises a `LabError` with the cause."""

    def fail() -> IO[bytes]:
        raise LabError(cause)

    return fail


@contextmanager
def reporting_damage(path: Path) -> Iterator[None]:
    """Turn the errors of reading a damaged file into a `LabError` that names the file."""
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except DAMAGE_ERRORS as error:
        raise LabError(f"{path} is damaged or cut short ({error}).") from error


def suffix_of(name: str) -> str:
    """Return a file name's suffix in lower case, looking past ".gz".

    >>> suffix_of("News.CSV.gz")
    '.csv'
    """
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


class _LimitedGzipFile(gzip.GzipFile):
    """A gzip file that stops with a `LabError` once it has expanded past the limit."""

    def read1(self, size: int = -1) -> bytes:
        limits.require_safe_expansion(Path(self.name), self.tell())
        return super().read1(size)

    def readline(self, size: int | None = -1) -> bytes:
        limits.require_safe_expansion(Path(self.name), self.tell())
        return super().readline(size)


def open_unpacked(path: Path) -> IO[bytes]:
    """Open a file's bytes, and unpack them if they are gzip, whatever the file's name."""
    with path.open("rb") as file:
        is_gzip = file.read(len(GZIP_MAGIC)) == GZIP_MAGIC
    if is_gzip:
        return cast(IO[bytes], _LimitedGzipFile(path))
    return path.open("rb")


def first_bytes(path: Path, size: int) -> bytes:
    """Return the start of a file, unpacked, from which to tell its kind.

    A damaged file gives no bytes here. Its damage is reported when it is read in earnest.
    """
    with suppress(*DAMAGE_ERRORS), open_unpacked(path) as file:
        return file.read(size)
    return b""
