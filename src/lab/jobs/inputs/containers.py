"""The files in a folder, an archive or a WARC, one at a time. Nothing is unpacked onto the disk."""

import io
import os
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import ZipFile

from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import Member, naming_damage, refusal
from lab.jobs.inputs.warcs import responses
from lab.pages.addresses import decode_address
from lab.text.decode import encoding_of

TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
WARCS = (".warc", ".warc.gz")


def members(path: Path) -> Iterator[Member]:
    name = path.name.lower()
    with naming_damage(path):
        if path.is_dir():
            yield from _folder(path, "")
        elif name.endswith(".zip"):
            yield from _zip(path)
        elif name.endswith(TARS):
            yield from _tar(path)
        elif name.endswith(WARCS):
            yield from responses(path)
        else:
            yield Member(path.name, partial(io.FileIO, path))


def _readable(name: str) -> str:
    """Python escapes the bytes of a name that is not UTF-8, as one from Chinese Windows is not."""
    return decode_address(name.encode(errors="surrogateescape"))


def _folder(folder: Path, prefix: str) -> Iterator[Member]:
    for entry in sorted(os.listdir(folder)):  # noqa: PTH208 (names alone keep a huge folder small)
        path, name = folder / entry, prefix + _readable(entry)
        if path.is_file():
            yield Member(name, partial(io.FileIO, path))
        elif not path.is_dir() or path.resolve() in (folder.resolve(), *folder.resolve().parents):
            yield Member(name, refusal("not a file, or a link that leads nowhere"))
        elif not os.access(path, os.R_OK):
            yield Member(name, refusal("a folder that may not be read"))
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
            locked = refusal("locked with a password") if entry.flag_bits & 1 else None
            yield Member(names[entry].replace("\\", "/"), locked or partial(archive.open, entry))


def _tar(path: Path) -> Iterator[Member]:
    with tarfile.open(path, encoding="utf-8") as archive:
        while entry := archive.next():
            limits.require_expansion(path, entry.offset_data + entry.size)
            name = _readable(entry.name).removeprefix("./")
            if entry.isfile():
                yield Member(name, partial(tarfile.ExFileObject, archive, entry))
            elif not entry.isdir():
                yield Member(name, refusal("a link or a device, not a file"))
            vars(archive)["members"].clear()  # or tarfile would remember every entry
