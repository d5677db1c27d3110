"""The Python modules that a process has loaded, and whether their files have changed."""

import hashlib
import os
import site
import sys
import sysconfig
import time
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

_CODE = (".py", ".so", ".pyd")
_LIBRARY = str(Path(__file__).parent)
_PACKAGES = sysconfig.get_path("purelib")
_INSTALLED = (_PACKAGES, *site.getsitepackages(), site.getusersitepackages())


def _lies_in(path: str, folders: Iterable[str]) -> bool:
    return any(Path(path).is_relative_to(folder) for folder in folders)


def installed_packages() -> list[str]:
    """Python's version, and the name and version of each package that a new process would find."""
    folders = [*_INSTALLED, *filter(None, os.environ.get("PYTHONPATH", "").split(os.pathsep))]
    records = {path.name for folder in folders for path in Path(folder).glob("*.dist-info")}
    return [sys.version, *sorted(records)]


def loaded() -> list[str]:
    """The folder of each loaded package and the file of each lone module.

    One in the environment's own folder of packages is named relative to that, so that the name
    holds on another machine. The standard library and `lab` have versions, and are left out.
    """
    paths = set()
    for module in list(sys.modules.values()):
        # Not getattr, which would make a lazy module import all that it stands for.
        file = getattr(module, "__dict__", {}).get("__file__")
        if isinstance(file, str) and file.endswith(_CODE):
            path = Path(file).absolute()
            paths.add(path.parent if path.stem == "__init__" else path)
    found = []
    outermost = sorted(str(path) for path in paths if paths.isdisjoint(path.parents))
    for place in outermost:
        is_standard = _lies_in(place, [sysconfig.get_path("stdlib")]) and is_own(place)
        if not (is_standard or place == _LIBRARY):
            found.append(place.removeprefix(_PACKAGES + os.sep))
    return found


def is_own(place: str) -> bool:
    """Whether a place is outside the installed packages, as a user's own code is."""
    return Path(place).is_absolute() and not _lies_in(place, _INSTALLED)


def _files(place: str) -> Iterator[tuple[str, os.stat_result]]:
    """The files of code at or below a place. There are none if it is not on this machine."""
    place = str(Path(_PACKAGES, place))
    walk = ((folder, name) for folder, _, names in os.walk(place) for name in names)
    paths = [str(Path(folder, name)) for folder, name in walk if name.endswith(_CODE)]
    for path in sorted(paths) or [place]:
        try:
            yield path, Path(path).stat()
        except OSError:
            continue


def signature(place: str) -> str:
    """A digest that changes when a file of code at this place is edited, added or removed."""
    facts = [(path, at.st_size, at.st_mtime_ns, at.st_ctime_ns) for path, at in _files(place)]
    return hashlib.sha256(repr(facts).encode()).hexdigest()


def edited_since(places: Iterable[str], nanoseconds: int) -> bool:
    """Whether a file of code at these places was written between that time and now."""
    written = (about.st_mtime_ns for place in places for _, about in _files(place))
    return any(nanoseconds < moment <= time.time_ns() for moment in written)


def own_signature() -> str:
    """The signature of the loaded modules that are not installed packages: a user's own code."""
    return _own_signature(len(sys.modules))


@lru_cache(1)
def _own_signature(module_count: int) -> str:
    """Worked out again only after an import."""
    return "".join(map(signature, filter(is_own, loaded())))


@lru_cache(None)
def _is_own_file(file: str) -> bool:
    return is_own(file) and not _lies_in(file, [sysconfig.get_path("stdlib")])


class ImportWatch:
    """Tells when a live process holds older code of a user's module than its file does."""

    def __init__(self) -> None:
        self._seen: dict[str, tuple[object, str]] = {}  # by file: the import, and its signature

    def note(self, allow_edits: bool = False) -> None:
        """Take in new imports and reloads. With `allow_edits`, all edits so far count as loaded."""
        for module in list(sys.modules.values()):
            attributes = getattr(module, "__dict__", {})
            file = attributes.get("__file__")
            spec = attributes.get("__spec__")  # a reload makes a new one
            if not (spec and isinstance(file, str) and _is_own_file(file)):
                continue
            if allow_edits or file not in self._seen or self._seen[file][0] is not spec:
                self._seen[file] = spec, signature(file)

    def edited(self) -> str:
        """The name of a file that has changed since it was imported; empty if none has."""
        self.note()
        changed = (file for file, (_, then) in self._seen.items() if signature(file) != then)
        return Path(next(changed, "")).name
