"""What a user's function depends on, as digests: its code, and each value that its code names.

`snapshot` follows the function's variables, through the user's own functions and objects. It
gives a digest for each *path*, such as `PROMPT` or `settings['model']`. So `lab.remember` can tell
what has changed, and can leave out what the function changes itself, such as a count of calls.
"""

import copyreg
import dis
import hashlib
import inspect
import os
import pickle
import re
import sys
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import fields, is_dataclass
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import chain
from operator import methodcaller
from pathlib import Path
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

from lab.modules import is_own

DIGEST_LENGTH = 16  # hexadecimal digits
MAX_LISTED = 50  # entries; a longer list or dict is one path
MAX_DEPTH = 12
MAX_PATH_LENGTH = 255  # characters of a text that may be a file's name
MAX_FILE_BYTES = 10**6  # a larger file is known by its size and its time
SLOW_SECONDS = 0.05  # an object that takes longer to digest, such as a model, is digested once
_PLAIN = (str, bytes, int, float, complex, bool, type(None), type(...))
_SECRET_NAME = re.compile(r"(?i)(api_?key|secret(_?key)?|password)\W*$")  # which changes no answer
_IRRELEVANT_PACKAGES = ("tqdm", "logging", "rich")  # nor does a progress bar or a log
_UNPICKLABLE = (pickle.PicklingError, TypeError, AttributeError, ValueError, RuntimeError)

Snapshot = dict[str, str]  # a digest, by path


def digest(value: object) -> str:
    """Return a digest of a value's contents, which is the same in every process."""
    text = repr(_as_plain(value)).encode(errors="backslashreplace")
    return hashlib.sha256(text).hexdigest()[:DIGEST_LENGTH]


def _as_plain(value: Any, above: tuple[int, ...] = ()) -> object:
    """Turn a value into nested lists of plain values. `above` are the objects that hold it.

    A pickle would not do: equal values may pickle differently, as a set does in each process.
    """
    if type(value) in _PLAIN:
        return value
    if id(value) in above:
        return "itself"
    if isinstance(value, set | frozenset):
        return sorted(repr(_as_plain(part, above)) for part in value)
    return [_as_plain(part, (*above, id(value))) for part in _contents(value)]


def _contents(value: Any) -> Iterable[object]:
    """Return what a value consists of. Raises one of `_UNPICKLABLE` if that cannot be told."""
    package = type(value).__module__.partition(".")[0]
    if isinstance(value, Mapping):
        return ["mapping", *value.items()]
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, CodeType):  # without its place, so that a function may be moved
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, FunctionType) and _is_users(value):
        return [value.__code__]
    if isinstance(value, FunctionType | BuiltinFunctionType | ModuleType | type):
        return _release_of(value)
    if package == "pandas" and hasattr(value, "iloc"):
        return [list(value.index), list(getattr(value, "columns", ())), value.to_numpy(object)]
    if package == "torch" and hasattr(value, "numpy"):
        return [value.detach().cpu().float().numpy()]
    if isinstance(value, np.ndarray) and value.dtype != object:
        return [value.shape, str(value.dtype), hashlib.sha256(value.tobytes()).hexdigest()]
    if isinstance(value, np.ndarray | np.generic):
        return [value.tolist()]
    if is_dataclass(value):  # without what it has worked out since it was made
        return [getattr(value, field.name) for field in fields(value) if field.init]
    if type(value).__module__ == "lab.pages.page":
        return [value.html]
    reduced = copyreg.dispatch_table.get(type(value), methodcaller("__reduce_ex__", 4))(value)
    if isinstance(reduced, str):  # it is pickled by its name, as a NumPy function is
        return [reduced]
    return [list(part) if isinstance(part, Iterator) else part for part in reduced]


def _is_users(thing: Any) -> bool:
    """Whether a function, a class or a module is the user's own, and no library's."""
    name = thing.__name__ if isinstance(thing, ModuleType) else thing.__module__
    if str(name).partition(".")[0] == "lab":
        return False
    module = sys.modules.get(name)
    file = getattr(module, "__file__", None)
    return name == "__main__" or module is None or bool(file and is_own(str(Path(file).resolve())))


def _release_of(thing: Any) -> list[object]:
    """Name a library's function, class or module, with the library's version."""
    module = thing.__name__ if isinstance(thing, ModuleType) else str(thing.__module__)
    package = sys.modules.get(module.partition(".")[0])
    version = vars(package).get("__version__") if package else None
    return [module, getattr(thing, "__qualname__", ""), str(version)]


def _all_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _all_code(constant)


def _texts_in(function: FunctionType) -> list[str]:
    constants = chain.from_iterable(code.co_consts for code in _all_code(function.__code__))
    return [constant for constant in constants if isinstance(constant, str)]


def _names_in(function: FunctionType) -> set[str]:
    attributes = chain.from_iterable(code.co_names for code in _all_code(function.__code__))
    return {*attributes, *_texts_in(function)}


class Dependencies:
    """Takes snapshots of what one function depends on."""

    def __init__(self, function: object) -> None:
        self._function = function
        self._slow: dict[str, tuple[object, str]] = {}  # by path: an object, and its digest

    def snapshot(self) -> Snapshot:
        """Return the digest of each thing that the function depends on now."""
        return dict(self._walk("the function", self._function, above=(), names=frozenset()))

    def _walk(
        self, path: str, value: Any, above: tuple[int, ...], names: frozenset[str]
    ) -> Iterator[tuple[str, str]]:
        """Yield each path within a value. `names` are the words and texts in the code above it."""
        if id(value) in above or _SECRET_NAME.search(re.split(r"[.\[]", path)[-1]):
            return
        if type(value).__module__.partition(".")[0] in _IRRELEVANT_PACKAGES:
            return
        if isinstance(value, str | Path):
            yield path, digest(str(value))
            yield from _file_named(path, str(value))
            if value and len(str(value)) <= MAX_PATH_LENGTH and os.path.isdir(value):  # noqa: PTH112
                for name in sorted(names):  # as in FOLDER / "prompt.txt"
                    yield from _file_named(f"{path}.{digest(name)}", f"{value}/{name}")
            return
        if isinstance(value, FunctionType) and _is_users(value):
            names = names | _names_in(value)
        own, parts = self._parts(path, value, names) if len(above) < MAX_DEPTH else (None, None)
        if parts is None:
            yield path, self._digest_whole(path, value)
            # These still count if the whole turns out to change with every call.
            yield from (
                (f"{path}.{name}", digest(text)) for name, text in _settings_of(value).items()
            )
            return
        yield path, digest(own)
        for part_path, part in parts.items():
            yield from self._walk(part_path, part, (*above, id(value)), names)

    def _parts(
        self, path: str, value: Any, names: frozenset[str]
    ) -> tuple[object, dict[str, Any] | None]:
        """Split a value into what it is itself, and its parts by path. It may have none."""

        def attributes(found: Mapping[str, Any]) -> dict[str, Any]:
            return {f"{path}.{name}": part for name, part in found.items()}

        if isinstance(value, dict | list | tuple) and len(value) <= MAX_LISTED:
            entries = dict(value) if isinstance(value, dict) else dict(enumerate(value))
            parts = {f"{path}[{_key_name(key)}]": part for key, part in entries.items()}
            return list(map(str, entries)), parts
        if isinstance(value, partial):
            return "partial", attributes({"func": value.func, "args": value.args} | value.keywords)
        if inspect.ismethod(value):
            return "method", attributes({"code": value.__func__, "self": value.__self__})
        if isinstance(value, property | staticmethod | classmethod):
            code = value.fget if isinstance(value, property) else value.__func__
            return "method", attributes({"code": code})
        if isinstance(value, FunctionType) and _is_users(value):
            return value.__code__, _variables_of(path, value)
        if isinstance(value, ModuleType) and _is_users(value):
            return "module", attributes({k: v for k, v in vars(value).items() if k in names})
        if isinstance(value, type) and _is_users(value):
            return "class", attributes(_members_of(value))
        if "__wrapped__" in getattr(value, "__dict__", {}):  # as a library's decorator leaves it
            return "wrapper", attributes({"wrapped": value.__wrapped__})
        if isinstance(value, ModuleType | type) or inspect.isroutine(value):
            owner = getattr(value, "__self__", None)  # as in TEMPLATE.format
            is_bound = owner is not None and not isinstance(owner, ModuleType)
            return _release_of(value), attributes({"self": owner} if is_bound else {})
        if _is_users(type(value)) and hasattr(value, "__dict__"):
            return "object", attributes(vars(value) | {"class": type(value)})
        return None, None

    def _digest_whole(self, path: str, value: Any) -> str:
        if path in self._slow and self._slow[path][0] is value:
            return self._slow[path][1]
        started = time.perf_counter()
        try:
            whole = digest(value)
        except _UNPICKLABLE:  # such as a client with open connections: its settings must do
            whole = digest(_release_of(type(value)))
        if time.perf_counter() - started > SLOW_SECONDS:
            self._slow[path] = (value, whole)
        return whole


def _key_name(key: object) -> str:
    """Name a key in a path. One that may be a user's text is not written into the file."""
    is_plain = isinstance(key, int) or (str(key).isascii() and str(key).isidentifier())
    return repr(key) if is_plain else digest(str(key))


def _members_of(kind: type) -> dict[str, Any]:
    """Return the methods and constants that the user wrote for a class, or for its bases."""
    members = {}
    for owner in filter(_is_users, reversed(kind.__mro__)):
        for name, member in vars(owner).items():
            if isinstance(member, FunctionType) or not name.startswith(("__", "_abc")):
                members[name] = member
    return members


def _settings_of(value: object) -> dict[str, str]:
    """Return, as texts, the plain attributes of a library's object, and any address."""
    return {
        name: str(part)
        for name, part in getattr(value, "__dict__", {}).items()
        if (type(part) in _PLAIN or name.endswith("url")) and not _SECRET_NAME.search(name)
    }


def _own_module(name: str) -> ModuleType | None:
    """Import a module that a function imports for itself, if it is one of the user's."""
    with suppress(ImportError, ValueError):
        spec = find_spec(name.partition(".")[0])
        if spec and spec.name != "lab" and is_own(spec.origin or ""):
            return import_module(name)
    return None


def _variables_of(path: str, function: FunctionType) -> dict[str, Any]:
    """Return what a function reads beside its arguments, by path."""
    codes = list(_all_code(function.__code__))
    variables = dict(vars(function))
    for step in chain.from_iterable(map(dis.get_instructions, codes)):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME") and step.argval in function.__globals__:
            variables[step.argval] = function.__globals__[step.argval]
        elif step.opname == "IMPORT_NAME" and (module := _own_module(step.argval)):
            variables[f"import {step.argval}"] = module
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        try:
            variables[name] = cell.cell_contents
        except ValueError:  # it has not been given a value yet
            continue
    for name, parameter in inspect.signature(function, follow_wrapped=False).parameters.items():
        if parameter.default is not parameter.empty:
            variables[f"default {name}"] = parameter.default

    texts = _texts_in(function)
    variables |= {f"${name}": os.environ[name] for name in texts if _is_in_environment(name)}
    variables |= {f"file {number}": text for number, text in enumerate(texts) if _is_file(text)}
    return {f"{path}.{name}": value for name, value in variables.items()}


def _is_in_environment(name: str) -> bool:
    return name.isidentifier() and name in os.environ


def _is_file(text: str) -> bool:
    return len(text) <= MAX_PATH_LENGTH and os.path.isfile(text)  # noqa: PTH113 (Path's may raise)


def _file_named(path: str, text: str) -> Iterator[tuple[str, str]]:
    """If a text names a file, such as one that holds a prompt, yield the digest of that."""
    if _is_file(text):
        status = Path(text).stat()
        is_small = status.st_size <= MAX_FILE_BYTES
        content = Path(text).read_bytes() if is_small else [status.st_size, status.st_mtime_ns]
        yield f"{path}.contents", digest(content)
