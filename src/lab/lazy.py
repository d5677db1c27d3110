"""Public names that are imported on first use, so that nobody waits for what they do not need."""

from collections.abc import Callable, Mapping
from pkgutil import resolve_name


def on_first_use(module: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A module's `__getattr__`. `homes` gives each name's place, as "package.module:name"."""

    def attribute(name: str) -> object:
        if name not in homes:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        return resolve_name(homes[name])

    return attribute
