"""Finished work, kept on disk so that the next run of an experiment pays only for what changed.

An entry is one pickled result, in a file of its own. Its name, the key, is a digest of the code's
version, the function and all its arguments, so a stale entry is never asked for. The file begins
with a checksum of the key and the pickle, so a damaged entry is never read.
"""

import hashlib
import os
import pickle
import random
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import wraps
from io import BufferedIOBase
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any, TypeVar, cast

from lab import modules, paths
from lab.errors import LabError
from lab.files import atomic_write

Function = TypeVar("Function", bound=Callable[..., Any])
Result = TypeVar("Result")
SUFFIX = ".work1"  # with the format's version
CHECKSUM_BYTES = 32
DEFAULT_MEGABYTES = 3000
MIN_SECONDS_TO_KEEP = 0.05  # quicker work is not worth a file
MAX_SHARE_OF_ONE_ENTRY = 0.5  # of the limit; a larger one would push out all the rest
MAX_PICKLED_TEXT_LENGTH = 1000  # in a key, a longer text stands as its digest
# The version covers these packages' code, and no other.
_VERSIONED = frozenset(
    ["lab", "numpy", "pandas", "scipy", "sklearn", "builtins", "copyreg", "datetime", "functools"]
)
_version = ""


def enable(version: str) -> None:
    """Switch the store on in this process. `version` must change with any code that work uses.

    Only `lab run` and `lab sweep` do. In a live kernel, code can change without any file changing.
    """
    global _version
    _version = version if limit() else ""


def is_enabled() -> bool:
    return bool(_version)


def limit() -> int:
    """How many bytes the store may take. 0 switches it off."""
    megabytes = os.environ.get("LAB_WORK_MB") or str(DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise LabError(f"LAB_WORK_MB must be a whole number of megabytes, not {megabytes!r}.")
    return int(megabytes) * 10**6


def _has_hidden_state(value: Any) -> bool:
    """Whether what an object does depends on something that its pickle does not hold."""
    if getattr(value, "has_hidden_state", False):
        return True
    is_vectoriser = hasattr(type(value), "build_analyzer")
    if is_vectoriser and value.input != "content":  # it is given paths, and reads the files
        return True
    is_estimator = hasattr(type(value), "get_params")
    return is_estimator and getattr(value, "seed", 0) is None  # ours then take fresh entropy


def _random_states() -> bytes:
    """The states of Python's and NumPy's global generators, which `random_state=None` uses."""
    numpy = sys.modules.get("numpy")  # not imported here, as some commands start without it
    numpy_state = numpy.random.get_state(legacy=False) if numpy else None
    return pickle.dumps([random.getstate(), numpy_state])


class _KeyPickler(pickle.Pickler):
    """Pickles what defines a value, and refuses one that depends on anything outside it.

    What it writes is only hashed, and never loaded.
    """

    def persistent_id(self, value: object) -> str | None:
        """Stand a digest in for a long text, as pickling would leave it with a copy in UTF-8."""
        if isinstance(value, str) and len(value) > MAX_PICKLED_TEXT_LENGTH:
            return hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()
        return None

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            # Code is pickled by its name, which is enough only if the version covers it.
            package = str(value.__module__).partition(".")[0]
            if package not in _VERSIONED:
                raise pickle.PicklingError
        elif _has_hidden_state(value):
            raise pickle.PicklingError
        elif is_dataclass(value):  # without what it has worked out since it was made
            arguments = [getattr(value, field.name) for field in fields(value) if field.init]
            return tuple, ([type(value), *arguments],)
        return NotImplemented  # as pickle usually does it


def key_of(*values: object) -> str | None:
    """The key of work on these values. None if the store is off, or if they cannot be trusted."""
    if not _version:
        return None
    digest = hashlib.sha256(_version.encode() + modules.own_signature().encode())
    pickler = _KeyPickler(SimpleNamespace(write=digest.update), protocol=4)
    pickler.fast = True  # so that equal values agree, whether or not they are one object
    try:
        pickler.dump(values)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return digest.hexdigest()


def recalled(key: str | None, work: Callable[[], Result]) -> Result:
    """The work's result: from disk if it is there, or else done now and kept.

    Without a key, the work is just done. A disk that fails only costs time.
    """
    if key is None:
        return work()
    path = paths.work_folder() / f"{key}{SUFFIX}"
    with suppress(OSError), path.open("rb") as file:
        if file.read(CHECKSUM_BYTES) == _checksum(key, file):
            os.utime(path)  # marks it as recently used
            file.seek(CHECKSUM_BYTES)
            return pickle.load(file)

    started = time.perf_counter()
    states_before = _random_states()
    result = work()
    was_slow = time.perf_counter() - started >= MIN_SECONDS_TO_KEEP
    # Work that drew from a global generator would come out otherwise under another seed.
    if was_slow and _random_states() == states_before:
        with suppress(OSError, LabError):
            _write(path, key, result)
    return result


def _checksum(key: str, file: BufferedIOBase) -> bytes:
    """The SHA-256 of the key, and of the file from its present position on."""
    return hashlib.file_digest(file, lambda: hashlib.sha256(key.encode())).digest()


def _write(path: Path, key: str, result: object) -> None:
    """Keep a result that only this user can read, as it may hold their texts."""
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with atomic_write(path) as scratch, scratch.open("w+b") as file:
        scratch.chmod(0o600)
        file.seek(CHECKSUM_BYTES)
        pickle.dump(result, file, protocol=5)
        file.seek(CHECKSUM_BYTES)
        checksum = _checksum(key, file)
        file.seek(0)
        file.write(checksum)
    if path.stat().st_size > limit() * MAX_SHARE_OF_ONE_ENTRY:
        path.unlink()
    shrink(limit())


def stored(function: Function) -> Function:
    """Decorate a pure function of positional arguments, so that the store keeps its results."""

    @wraps(function)
    def recalling(*arguments: object) -> object:
        key = key_of(function.__module__, function.__qualname__, arguments)
        return recalled(key, lambda: function(*arguments))

    return cast(Function, recalling)


def entries() -> list[tuple[Path, int]]:
    """Each entry's path and size in bytes, the most recently used first."""
    stats = {}
    for path in paths.work_folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):  # another run may be removing it
            stats[path] = path.stat()
    newest_first = sorted(stats, key=lambda path: -stats[path].st_mtime_ns)
    return [(path, stats[path].st_size) for path in newest_first]


def shrink(max_bytes: int) -> None:
    """Remove the entries that have lain unused longest, until the rest fit in so many bytes."""
    total = 0
    for path, size in entries():
        total += size
        if total > max_bytes:
            path.unlink(missing_ok=True)
