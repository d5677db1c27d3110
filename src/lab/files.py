"""Writing a file so that it appears whole or not at all, and over nothing of the user's."""

import errno
import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from lab.errors import LabError

SCRATCH = ".lab-part"  # in the name of anything that is still being written

_LOCKED = "is open in another program, or is read-only"
_NO_ROOM_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)  # a full disk, a quota, a size limit
_MARKER_WITHIN = 500  # bytes from a file's start


@contextmanager
def atomic_write(path: Path, useful_in_part: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends well.

    Finished work that cannot take that name is kept beside it, and the error says where. With
    `useful_in_part`, so is what had been written when the disk filled up.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex[:8]}{SCRATCH}{path.suffix}")
    try:
        yield scratch
        _move_into_place(scratch, path)
    except OSError as error:
        is_about_this_file = error.errno in _NO_ROOM_ERRNOS or str(error.filename) == str(scratch)
        if not is_about_this_file:
            raise
        message = f"{path} could not be written ({error.strerror}), and is as it was."
        if useful_in_part and scratch.exists() and scratch.stat().st_size > 0:
            kept = scratch.rename(unused_path(path, "partial"))
            message += f" The rows so far are in {kept}; its last may be cut."
        raise LabError(message) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _move_into_place(scratch: Path, path: Path) -> None:
    try:
        scratch.replace(path)
    except PermissionError as error:
        kept = scratch.rename(unused_path(path, "new"))
        raise LabError(f"{path} {_LOCKED}, so the result is in {kept}.") from error


def unused_path(path: Path, word: str) -> Path:
    """Return the first free path among, for example, out.new.csv, out.new2.csv and so on."""
    candidate = path.with_stem(f"{path.stem}.{word}")
    number = 1
    while candidate.exists():
        number += 1
        candidate = path.with_stem(f"{path.stem}.{word}{number}")
    return candidate


def require_replaceable(
    out: Path,
    is_ours: Callable[[Path], bool],
    what: str,
    force: bool,
    inputs: Iterable[object] = (),
) -> None:
    """Raise a `LabError` if writing `out` would fail or lose something. Call it before the work.

    Parameters
    ----------
    out
        The file that is to be written.
    is_ours
        Tells whether an existing file is an earlier output, which may be replaced.
    what
        Describes such an output for the message, as "a model" does.
    force
        Whether any other file may be replaced too.
    inputs
        The command's inputs, which are never replaced. Those that are not paths are ignored.
    """
    if out.is_dir():
        raise LabError(f"{out} is a folder; give the output a file name.")
    if not out.exists():
        return
    if any(isinstance(path, str | Path) and out.samefile(path) for path in inputs):
        raise LabError(f"{out} is also an input, and would be lost; choose another output.")
    try:
        out.open("r+b").close()
    except PermissionError:
        raise LabError(f"{out} {_LOCKED}; close it, or choose another output.") from None
    if not (force or out.stat().st_size == 0 or is_ours(out)):
        raise LabError(
            f"{out} is not {what}, and would be lost; choose another output, or add --force."
        )


def file_digest(path: Path) -> str:
    """Return the SHA-256 of a file's bytes, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def has_marker(path: Path, marker: str) -> bool:
    """Whether a file has, near its start, the mark by which `lab` knows its own."""
    with path.open("rb") as file:
        return marker.encode() in file.read(_MARKER_WITHIN)
