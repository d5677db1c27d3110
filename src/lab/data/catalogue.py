"""The named data sets: where each comes from, who made it and what it must hash to."""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lab import paths
from lab.errors import require_choice

Files = Mapping[str, bytes]


@dataclass(frozen=True)
class Dataset:
    """One catalogue entry. A collection has `members` in place of files of its own.

    A paper's own entry has that paper's `folder`, and perhaps a `file` there and no `origin`.
    """

    name: str
    summary: str = ""
    credit: str = "Not stated"
    licence: str = "None stated"
    loader: str = ""
    sample: str = ""
    members: list[str] = field(default_factory=list)
    digest: str = ""
    size: int = 0
    origin: dict[str, Any] = field(default_factory=dict)
    details: dict[str, Any] = field(default_factory=dict)
    optional: bool = False  # fetched only by name
    task: str = ""  # what its gold is for, if its columns would fit several tasks
    file: str = ""
    folder: Path | None = None

    @property
    def parts(self) -> list["Dataset"]:
        return [find(name) for name in self.members] or [self]

    @property
    def download_size(self) -> int:
        """A whole Debian package, or the files' size before git compresses them."""
        return sum(part.origin.get("size", part.size) for part in self.parts)

    def digest_of(self, files: Files) -> str:
        """SHA-256 over the files' paths and contents; contents alone where paths are private."""
        lines = {
            f"{hashlib.sha256(content).hexdigest()} {'' if 'blobs' in self.origin else path}\n"
            for path, content in files.items()
        }
        return hashlib.sha256("".join(sorted(lines)).encode()).hexdigest()


@cache
def catalogue() -> dict[str, Dataset]:
    return {
        path.stem: Dataset(path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(paths.CATALOGUE.glob("*.toml"))
    }


def find(name: str) -> Dataset:
    require_choice("data set", name, catalogue())
    return catalogue()[name]


def parts_of(names: list[str]) -> list[Dataset]:
    """The data sets that have files, with collections opened and repeats dropped."""
    return list({part.name: part for name in names for part in find(name).parts}.values())
