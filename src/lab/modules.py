"""The Python modules that a process has loaded, and whether their files have changed.

A place is the folder of a package, or the file of a lone module. One in the environment's own
folder of packages is named relative to that, so that the name holds on another machine. A user's
own code is any that lies outside the installed packages.
"""

import hashlib
import os
import site
import sys
import sysconfig
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

_CODE_SUFFIXES = (".py", ".so", ".pyd")
_LIBRARY = str(Path(__file__).parent)
_STANDARD_LIBRARY = sysconfig.get_path("stdlib")
_PACKAGES = sysconfig.get_path("purelib")
_INSTALLED = (_PACKAGES, *site.getsitepackages(), site.getusersitepackages())


def installed_packages() -> list[str]:
    """Python's version, and the name and version of each package that a new process would find."""
    python_path = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    folders = [*_INSTALLED, *filter(None, python_path)]
    records = {path.name for folder in folders for path in Path(folder).glob("*.dist-info")}
    return [sys.version, *sorted(records)]


@lru_cache(None)
def is_own(place: str) -> bool:
    """Whether a place is a user's own code: neither installed nor in the standard library."""
    return Path(place).is_absolute() and not _is_installed(place) and not _is_standard(place)


def _is_installed(place: str) -> bool:
    return any(Path(place).is_relative_to(folder) for folder in _INSTALLED)


def _is_standard(place: str) -> bool:
    # Packages may be installed below the standard library's folder.
    return Path(place).is_relative_to(_STANDARD_LIBRARY) and not _is_installed(place)


def _loaded_files() -> Iterator[tuple[str, object]]:
    """Each loaded module's file, and its `__spec__`, which a reload replaces."""
    for module in list(sys.modules.values()):
        # Not getattr, which would make a lazy module import all that it stands for.
        attributes = getattr(module, "__dict__", {})
        file = attributes.get("__file__")
        if isinstance(file, str):
            yield file, attributes.get("__spec__")


def loaded() -> list[str]:
    """The places of the loaded code, except the standard library and `lab`, which have versions."""
    paths = set()
    for file, _ in _loaded_files():
        if file.endswith(_CODE_SUFFIXES):
            path = Path(file).absolute()
            paths.add(path.parent if path.stem == "__init__" else path)
    outermost = sorted(str(path) for path in paths if paths.isdisjoint(path.parents))
    return [
        place.removeprefix(_PACKAGES + os.sep)
        for place in outermost
        if place != _LIBRARY and not _is_standard(place)
    ]


class CodeFiles:
    """The files of code at or below a place, as they are now.

    There are none if the place is not on this machine.
    """

    def __init__(self, place: str) -> None:
        root = str(Path(_PACKAGES, place))
        paths = [
            str(Path(folder, name))
            for folder, _, names in os.walk(root)
            for name in names
            if name.endswith(_CODE_SUFFIXES)
        ]
        self._stats: dict[str, os.stat_result] = {}
        for path in sorted(paths) or [root]:
            with suppress(OSError):
                self._stats[path] = Path(path).stat()

    @property
    def signature(self) -> str:
        """A digest that changes when one of the files is edited, added or removed."""
        facts = [
            (path, stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            for path, stat in self._stats.items()
        ]
        return hashlib.sha256(repr(facts).encode()).hexdigest()

    def edited_since(self, nanoseconds: int) -> bool:
        """Whether one was written between that time and now. A date in the future is no edit."""
        now = time.time_ns()
        return any(nanoseconds < stat.st_mtime_ns <= now for stat in self._stats.values())


def signature(place: str) -> str:
    """The signature of the code at this place, as it is now."""
    return CodeFiles(place).signature


def own_signature() -> str:
    """The signature of all the user's own code that is loaded."""
    return _own_signature(len(sys.modules))


@lru_cache(1)
def _own_signature(module_count: int) -> str:
    """The count is only the cache's key, so that the files are read again after an import."""
    return "".join(signature(place) for place in loaded() if is_own(place))


class _Import(NamedTuple):
    spec: object
    signature: str  # of its file, when it was first seen


class ImportWatch:
    """Tells when a live process holds older code of a user's module than its file does."""

    def __init__(self) -> None:
        self._imports: dict[str, _Import] = {}  # by file

    def note(self, allow_edits: bool = False) -> None:
        """Take in new imports and reloads. With `allow_edits`, all edits so far count as loaded."""
        for file, spec in _loaded_files():
            if not spec or not is_own(file):
                continue
            known = self._imports.get(file)
            if allow_edits or known is None or known.spec is not spec:
                self._imports[file] = _Import(spec, signature(file))

    def edited(self) -> str:
        """The name of a file that has changed since it was imported; empty if none has."""
        self.note()
        for file, known in self._imports.items():
            if signature(file) != known.signature:
                return Path(file).name
        return ""
