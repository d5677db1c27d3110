"""Packing a data set's files as a `.tar.xz` archive, and reading them back into memory."""

import io
import lzma
import tarfile
from pathlib import Path

from lab.data.catalogue import Files
from lab.files import atomic_write

DAMAGE_ERRORS = (tarfile.TarError, lzma.LZMAError, EOFError)


def read_archive(archive: Path) -> Files:
    files = {}
    with tarfile.open(archive, "r:xz", encoding="utf-8") as tar:
        for member in tar:
            if stream := tar.extractfile(member):  # a folder has none
                files[member.name.removeprefix("./")] = stream.read()
    return files


def write_archive(files: Files, archive: Path) -> None:
    with (
        atomic_write(archive) as scratch,
        tarfile.open(scratch, "w:xz", preset=1, encoding="utf-8") as tar,
    ):
        for path, content in sorted(files.items()):
            member = tarfile.TarInfo(path)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
