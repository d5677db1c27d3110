"""Listing the files in a folder, an archive or a WARC. Nothing is unpacked onto the disk."""

import io
import os
import tarfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from zipfile import ZipFile, ZipInfo

from lab.jobs.inputs import limits
from lab.jobs.inputs.streams import Member, failing_opener, reporting_damage
from lab.jobs.inputs.warcs import warc_members
from lab.pages.addresses import decode_address
from lab.text.decode import detect_encoding

_TAR_SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_WARC_SUFFIXES = (".warc", ".warc.gz")
# Bits of a zip entry's flags, from the format's specification.
_ZIP_ENCRYPTED = 0x1
_ZIP_UTF8_NAME = 0x800


def members(path: Path) -> Iterator[Member]:
    """Yield the files in a container, one at a time. Any other file is its own only member."""
    name = path.name.lower()
    with reporting_damage(path):
        if path.is_dir():
            yield from _folder_members(path, prefix="")
        elif name.endswith(".zip"):
            yield from _zip_members(path)
        elif name.endswith(_TAR_SUFFIXES):
            yield from _tar_members(path)
        elif name.endswith(_WARC_SUFFIXES):
            yield from warc_members(path)
        else:
            yield Member(path.name, partial(io.FileIO, path))


def _decode_name(name: str) -> str:
    """Decode a file name that is not UTF-8, such as one from Chinese Windows.

    Python gives such a name with its bytes escaped.
    """
    return decode_address(name.encode(errors="surrogateescape"))


def _leads_back_up(path: Path, folder: Path) -> bool:
    """Whether a path in a folder is a link to that folder or one above it, which would loop."""
    return path.resolve() in (folder.resolve(), *folder.resolve().parents)


def _folder_members(folder: Path, prefix: str) -> Iterator[Member]:
    """Yield the files below a folder, sorted by name. Hidden folders are not entered."""
    for entry in sorted(os.listdir(folder)):  # noqa: PTH208 (names alone keep a huge folder small)
        path = folder / entry
        name = prefix + _decode_name(entry)
        if path.is_file():
            yield Member(name, partial(io.FileIO, path))
        elif not path.is_dir() or _leads_back_up(path, folder):
            yield Member(name, failing_opener("not a file, or a link that leads nowhere"))
        elif not os.access(path, os.R_OK):
            yield Member(name, failing_opener("a folder that may not be read"))
        elif not entry.startswith("."):
            yield from _folder_members(path, name + "/")


def _zip_names(entries: list[ZipInfo]) -> dict[ZipInfo, str]:
    """Return each entry's name, rightly decoded.

    Names not flagged as UTF-8 are in their maker's code page, which zipfile reads as cp437.
    """
    raw_names = {
        entry: entry.orig_filename.encode("cp437")
        for entry in entries
        if not entry.flag_bits & _ZIP_UTF8_NAME
    }
    encoding = detect_encoding(b"\n".join(raw_names.values()), mainland=True)
    names = {entry: entry.filename for entry in entries}
    for entry, raw_name in raw_names.items():
        names[entry] = raw_name.decode(encoding, "replace")
    return names


def _zip_members(path: Path) -> Iterator[Member]:
    """Yield a zip's files, in the order that they would have in a folder."""
    with ZipFile(path) as archive:
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        limits.require_safe_expansion(path, sum(entry.file_size for entry in entries))
        names = _zip_names(entries)
        for entry in sorted(entries, key=lambda entry: names[entry].split("/")):
            name = names[entry].replace("\\", "/")
            if entry.flag_bits & _ZIP_ENCRYPTED:
                yield Member(name, failing_opener("locked with a password"))
            else:
                yield Member(name, partial(archive.open, entry))


def _tar_members(path: Path) -> Iterator[Member]:
    """Yield a tar's files, in the order in which they are stored."""
    with tarfile.open(path, encoding="utf-8") as archive:
        while entry := archive.next():
            limits.require_safe_expansion(path, entry.offset_data + entry.size)
            name = _decode_name(entry.name).removeprefix("./")
            if entry.isfile():
                yield Member(name, partial(tarfile.ExFileObject, archive, entry))
            elif not entry.isdir():
                yield Member(name, failing_opener("a link or a device, not a file"))
            vars(archive)["members"].clear()  # or tarfile would remember every entry
