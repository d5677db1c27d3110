"""Noticing that a user has edited a command's output, so that the next run does not replace it.

People correct a label or a name right in the table that they were given. A "receipt" is the digest
of the file as it was written. It is kept in the folder of work, under a digest of the file's path.
"""

import hashlib
import logging
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import click

from lab import paths
from lab.errors import LabError
from lab.files import file_digest, unused_path

VERSION = 1  # of a receipt's format

log = logging.getLogger("lab")


def is_unchanged(out: Path) -> bool:
    """Whether a file is known to be just as a command wrote it."""
    return _read_receipt(out) == file_digest(out)


def require_unchanged(out: Path, force: bool) -> None:
    """Raise a `LabError` if `out` is an earlier output that has been edited since."""
    if force or not _has_content(out):
        return
    if _read_receipt(out) not in (None, file_digest(out)):
        raise LabError(
            f"{out} was changed after lab wrote it, and your changes would be lost; "
            "choose another output, or add --force."
        )


@contextmanager
def replacing(out: Path) -> Iterator[None]:
    """Let the block write `out`, and note the result in a receipt.

    An earlier output without a receipt, as from another machine, may or may not have been edited.
    It is kept beside the new one, unless they turn out the same or the command has `--force`.
    """
    is_forced = click.get_current_context().params["force"]
    kept = None
    if not is_forced and _has_content(out) and not is_unchanged(out):
        kept = Path(shutil.copy2(out, unused_path(out, "earlier")))
    try:
        yield
        _write_receipt(out)
    finally:
        if kept and file_digest(kept) == file_digest(out):
            kept.unlink()
        elif kept:
            log.warning("The earlier %s may hold changes of yours, so it is kept as %s.", out, kept)


def _has_content(path: Path) -> bool:
    return path.is_file() and path.stat().st_size > 0


def _receipt_path(out: Path) -> Path:
    name = hashlib.sha256(os.fsencode(out.resolve())).hexdigest()[:32]
    return paths.work_folder() / "receipts" / f"{name}-{VERSION}.txt"


def _read_receipt(out: Path) -> str | None:
    with suppress(OSError):
        return _receipt_path(out).read_text("ascii", errors="replace") or None
    return None


def _write_receipt(out: Path) -> None:
    with suppress(OSError):  # without a receipt, the next run keeps a copy
        _receipt_path(out).parent.mkdir(parents=True, exist_ok=True)
        _receipt_path(out).write_text(file_digest(out), "ascii")
