"""The files in a folder, an archive or a WARC, one at a time. Nothing is unpacked onto the disk."""

import gzip
import io
import lzma
import os
import re
import tarfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any, cast
from zipfile import BadZipFile, ZipFile

from lab.data.inputs import limits
from lab.errors import LabError
from lab.pages.addresses import decode_address, joined
from lab.text.decode import encoding_of

TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
GZIP = b"\x1f\x8b"
WARCS = (".warc", ".warc.gz")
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


def members(path: Path) -> Iterator[Member]:
    name = path.name.lower()
    try:
        if path.is_dir():
            yield from _folder(path, "")
        elif name.endswith(".zip"):
            yield from _zip(path)
        elif name.endswith(TARS):
            yield from _tar(path)
        elif name.endswith(WARCS):
            yield from _warc(path)
        else:
            yield Member(path.name, partial(io.FileIO, path))
    except (FileNotFoundError, PermissionError):
        raise
    except DAMAGE as error:
        raise LabError(f"{path} is damaged or cut short ({error}).") from error


def _refusal(cause: str) -> Callable[[], IO[bytes]]:
    def refuse() -> IO[bytes]:
        raise LabError(cause)

    return refuse


def _readable(name: str) -> str:
    """Python escapes the bytes of a name that is not UTF-8, as one from Chinese Windows is not."""
    return decode_address(name.encode(errors="surrogateescape"))


def _folder(folder: Path, prefix: str) -> Iterator[Member]:
    for entry in sorted(os.listdir(folder)):  # noqa: PTH208 (names alone keep a huge folder small)
        path, name = folder / entry, prefix + _readable(entry)
        if path.is_file():
            yield Member(name, partial(io.FileIO, path))
        elif not path.is_dir() or path.resolve() in (folder.resolve(), *folder.resolve().parents):
            yield Member(name, _refusal("not a file, or a link that leads nowhere"))
        elif not os.access(path, os.R_OK):
            yield Member(name, _refusal("a folder that may not be read"))
        elif not entry.startswith("."):
            yield from _folder(path, name + "/")


def _zip(path: Path) -> Iterator[Member]:
    with ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        limits.require_expansion(path, sum(entry.file_size for entry in entries))
        # Names not flagged as UTF-8 are in their maker's code page, which zipfile reads as cp437.
        raw = {e: e.orig_filename.encode("cp437") for e in entries if not e.flag_bits & 0x800}
        encoding = encoding_of(b"\n".join(raw.values()), mainland=True)
        names = {e: raw[e].decode(encoding, "replace") if e in raw else e.filename for e in entries}
        for entry in sorted(entries, key=lambda entry: names[entry].split("/")):
            locked = _refusal("locked with a password") if entry.flag_bits & 1 else None
            yield Member(names[entry].replace("\\", "/"), locked or partial(archive.open, entry))


def _tar(path: Path) -> Iterator[Member]:
    with tarfile.open(path, encoding="utf-8") as archive:
        while entry := archive.next():
            limits.require_expansion(path, entry.offset_data + entry.size)
            name = _readable(entry.name).removeprefix("./")
            if entry.isfile():
                yield Member(name, partial(tarfile.ExFileObject, archive, entry))
            elif not entry.isdir():
                yield Member(name, _refusal("a link or a device, not a file"))
            vars(archive)["members"].clear()  # or tarfile would remember every entry


def _warc(path: Path) -> Iterator[Member]:
    from fastwarc.warc import ArchiveIterator

    expanded = 0
    with path.open("rb") as file:
        for record in ArchiveIterator(file, parse_http=False):
            limits.require_expansion(path, expanded := expanded + record.content_length)
            if record.headers.get("WARC-Type") in ("response", "resource", "revisit"):
                yield _response(record)


def _response(record: Any) -> Member:
    url = record.headers.get("WARC-Target-URI", "").strip("<>")

    def failed(cause: str) -> Member:
        return Member(url, _refusal(cause), url, "text/html")

    # FastWARC would pass a truncated record as whole, so its length is checked here.
    wanted = min(record.content_length, 2 * limits.PAGE_BYTES)
    if len(block := record.reader.read(wanted)) < wanted:
        return failed("the WARC is cut short here")

    def body(decoding: str) -> bytes:
        twin.set_bytes_content(block)
        twin.parse_http(auto_decode=decoding, quirks_mode=True)
        return twin.reader.read(limits.PAGE_BYTES + 1)

    # Some crawlers store a body decoded, and keep the headers that say it is not.
    for decoding in ("all", "transfer", "content", "none"):
        twin = type(record)()
        twin.is_http = record.is_http
        with suppress(OSError):
            if content := body(decoding):
                break
        content = b""
    http = twin.http_headers
    if record.is_http and not (http is not None and http.status_code):
        return failed("its HTTP headers are damaged")
    headers, status = (record.headers, 200) if http is None else (http, http.status_code)
    media = headers.get("Content-Type", "")
    if not url.startswith("http") or record.headers.get("WARC-Type") == "revisit":
        return Member(url, io.BytesIO, url, "revisit" if url.startswith("http") else "crawl log")
    if 300 <= status < 400:
        target = decode_address(http.get_bytes(b"Location") or b"")
        return Member(url, io.BytesIO, url, "redirect", joined(url, target))
    if status != 200:
        return failed(f"the server answered {status}")
    promised = headers.get("Content-Length", "")
    short = promised.isdecimal() and int(promised) > len(block) and b"</html" not in content.lower()
    if (short or "WARC-Truncated" in record.headers) and re.search("html|^$", media.lower()):
        return failed("it is truncated: the crawler kept only a part of it")
    return Member(url, partial(io.BytesIO, content), url, media)
