"""Writing a file so that it appears whole or not at all, and over nothing of the user's."""

import errno
import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any
from uuid import uuid4

from lab.errors import LabError

SCRATCH = ".lab-part"
_LOCKED = "is open in another program, or is read-only"
_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@contextmanager
def whole_file(path: Path, useful_in_part: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` only if the block ends well.

    Finished work that cannot take that name is kept beside it, and the error says where.
    """
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{uuid4().hex[:8]}{SCRATCH}{path.suffix}")
    try:
        yield scratch
        try:
            scratch.replace(path)
        except PermissionError as error:
            kept = scratch.rename(_free_name(path, "new"))
            raise LabError(f"{path} {_LOCKED}, so the result is in {kept}.") from error
    except OSError as error:
        if error.errno not in _FULL and str(error.filename) != str(scratch):
            raise
        message = f"{path} could not be written ({error.strerror}), and is as it was."
        if useful_in_part and scratch.exists() and scratch.stat().st_size:
            kept = scratch.rename(_free_name(path, "partial"))
            message += f" The rows so far are in {kept}; its last may be cut."
        raise LabError(message) from error
    finally:
        with suppress(OSError):
            scratch.unlink()


def _free_name(path: Path, word: str) -> Path:
    names = (path.with_stem(f"{path.stem}.{word}{n if n > 1 else ''}") for n in count(1))
    return next(name for name in names if not name.exists())


def require_replaceable(
    out: Path, is_ours: Callable[[Path], bool], what: str, force: bool, inputs: Iterable[Any] = ()
) -> None:
    """Checked before the work. `what` describes the only thing that may be replaced."""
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
    return hashlib.sha256(path.read_bytes()).hexdigest()


def has_marker(path: Path, marker: str) -> bool:
    """Whether a file begins with the mark by which `lab` knows its own."""
    with path.open("rb") as file:
        return marker.encode() in file.read(500)
