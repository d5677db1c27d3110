"""Finished work, kept on disk so that the next run of an experiment pays only for what changed.

An entry is named by a digest of the code's version, the function and all its arguments, so a
stale one is never asked for. It begins with a digest of itself, so a damaged one is never read.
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
from pathlib import Path
from types import BuiltinFunctionType, FunctionType, SimpleNamespace
from typing import Any, TypeVar, cast

from lab import modules, paths
from lab.errors import LabError
from lab.files import whole_file

Function = TypeVar("Function", bound=Callable[..., Any])
SUFFIX = ".work1"  # with the format's version
SEAL = 32  # bytes
MEGABYTES = 3000
WORTH_KEEPING = 0.05  # seconds
# The version covers these packages' code, and no other.
_VERSIONED = frozenset(
    ["lab", "numpy", "pandas", "scipy", "sklearn", "builtins", "copyreg", "datetime", "functools"]
)
_version = ""


def keep_work(version: str) -> None:
    """From now on, in this process. `version` must change with any code that work depends on."""
    global _version
    _version = version if limit() else ""


def limit() -> int:
    """In bytes."""
    given = os.environ.get("LAB_WORK_MB") or str(MEGABYTES)
    if not given.isdecimal():
        raise LabError(f"LAB_WORK_MB must be a whole number of megabytes, not {given!r}.")
    return int(given) * 10**6


def _is_given_paths(value: Any) -> bool:
    """As scikit-learn's vectorisers can be."""
    return hasattr(type(value), "build_analyzer") and value.input != "content"


def _is_unseeded(value: Any) -> bool:
    """Our estimators take fresh entropy if their `seed` is None."""
    return hasattr(type(value), "get_params") and getattr(value, "seed", 0) is None


def _random_states() -> bytes:
    """Of Python's and NumPy's global generators, which `random_state=None` draws from."""
    numpy = sys.modules.get("numpy")  # not imported here, as some commands start without it
    return pickle.dumps([random.getstate(), numpy and numpy.random.get_state(legacy=False)])


class _Describer(pickle.Pickler):
    """Pickles what defines a value, and refuses one that depends on anything outside it."""

    def persistent_id(self, value: Any) -> str | None:
        """Pickling a text would leave a copy of it in UTF-8 attached to it."""
        if isinstance(value, str) and len(value) > 1000:
            return hashlib.sha256(value.encode(errors="surrogatepass")).hexdigest()
        return None

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, type | FunctionType | BuiltinFunctionType):
            if str(value.__module__).partition(".")[0] not in _VERSIONED:
                raise pickle.PicklingError
        elif (
            getattr(value, "has_hidden_state", False)
            or _is_given_paths(value)
            or _is_unseeded(value)
        ):
            raise pickle.PicklingError
        elif is_dataclass(value):  # without what it has worked out since it was made
            given = [getattr(value, field.name) for field in fields(value) if field.init]
            return tuple, ([type(value), *given],)
        return NotImplemented


def key_of(*values: Any) -> str | None:
    """None if no work is being kept, or if the values cannot be told from others."""
    if not _version:
        return None
    digest = hashlib.sha256(_version.encode() + modules.own_signature().encode())
    describer = _Describer(cast(Any, SimpleNamespace(write=digest.update)), 4)
    describer.fast = True  # so that equal values agree, whether or not they are one object
    try:
        describer.dump(values)
    except (pickle.PicklingError, AttributeError, TypeError, ValueError, RecursionError):
        return None
    return digest.hexdigest()


def recalled(key: str | None, work: Callable[[], Any]) -> Any:
    """The work's result, from disk if it is there. A disk that fails only costs time."""
    if key is None:
        return work()
    path = paths.work_folder() / f"{key}{SUFFIX}"
    with suppress(OSError), path.open("rb") as file:
        if file.read(SEAL) == _seal(key, file):
            file.seek(SEAL)
            os.utime(path)
            return pickle.load(file)
    started, states = time.perf_counter(), _random_states()
    result = work()
    # Work that drew from a global generator would come out otherwise under another seed.
    if time.perf_counter() - started >= WORTH_KEEPING and _random_states() == states:
        with suppress(OSError, LabError):
            _write(path, key, result)
    return result


def _seal(key: str, rest: Any) -> bytes:
    return hashlib.file_digest(rest, lambda: hashlib.sha256(key.encode())).digest()


def _write(path: Path, key: str, result: Any) -> None:
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with whole_file(path) as scratch, scratch.open("w+b") as file:
        scratch.chmod(0o600)  # it may hold a user's texts
        file.seek(SEAL)
        pickle.dump(result, file, 5)
        file.seek(SEAL)
        seal = _seal(key, file)
        file.seek(0)
        file.write(seal)
    if path.stat().st_size > limit() / 2:  # it would push out all the rest
        path.unlink()
    shrink(limit())


def stored(function: Function) -> Function:
    """Mark a pure function, whose result is worth a trip to the disk."""

    @wraps(function)
    def recalling(*arguments: Any) -> Any:
        key = key_of(function.__module__, function.__qualname__, arguments)
        return recalled(key, lambda: function(*arguments))

    return cast(Function, recalling)


def entries() -> list[tuple[Path, int]]:
    """With their sizes, the most recently used first. Another run may be removing some."""
    found = []
    for path in paths.work_folder().glob(f"*{SUFFIX}"):
        with suppress(OSError):
            found.append((path.stat(), path))
    found.sort(key=lambda entry: -entry[0].st_mtime_ns)
    return [(path, about.st_size) for about, path in found]


def shrink(most: int) -> None:
    """Remove the entries that have lain longest, until the rest take at most so many bytes."""
    for path, size in entries():
        if (most := most - size) < 0:
            path.unlink(missing_ok=True)
