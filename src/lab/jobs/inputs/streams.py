"""One file's bytes: by itself, packed as .gz, or as a member of a container."""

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

GZIP = b"\x1f\x8b"
DAMAGE = (BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)


@dataclass(frozen=True)
class Member:
    """`open` works only until the next member is asked for. A WARC knows `url` and `media`.

    `media` is the HTTP Content-Type, or what the record is instead; a redirect `leads_to` a URL.
    """

    name: str
    open: Callable[[], IO[bytes]]
    url: str = ""
    media: str = ""
    leads_to: str = ""


def refusal(cause: str) -> Callable[[], IO[bytes]]:
    def refuse() -> IO[bytes]:
        raise LabError(cause)

    return refuse


@contextmanager
def naming_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except (FileNotFoundError, PermissionError):
        raise
    except DAMAGE as error:
        raise LabError(f"{path} is damaged or cut short ({error}).") from error


def suffix_of(name: str) -> str:
    return PurePosixPath(name.lower().removesuffix(".gz")).suffix


class _Unzipped(gzip.GzipFile):
    def read1(self, size: int = -1) -> bytes:
        limits.require_expansion(Path(self.name), self.tell())
        return super().read1(size)

    def readline(self, size: int | None = -1) -> bytes:
        limits.require_expansion(Path(self.name), self.tell())
        return super().readline(size)


def unpacked(path: Path) -> IO[bytes]:
    with path.open("rb") as file:
        is_gzip = file.read(2) == GZIP
    return cast(IO[bytes], _Unzipped(path)) if is_gzip else path.open("rb")


def start_of(path: Path, size: int) -> bytes:
    """Enough to tell a file's kind. Any damage is reported when the file is read."""
    with suppress(*DAMAGE), unpacked(path) as file:
        return file.read(size)
    return b""
