"""The named data sets: where each comes from, who made it and what it must hash to.

Each is described by one file, `datasets/catalogue/NAME.toml`.
"""

import hashlib
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from lab import paths
from lab.errors import require_choice

Files = Mapping[str, bytes]  # a data set's contents, by their paths


@dataclass(frozen=True)
class Dataset:
    """One entry of the catalogue, or of a paper that has data of its own.

    Attributes
    ----------
    name, summary, credit, licence
        What it is, who made it, and on what terms it may be used.
    loader, sample
        The functions, as "module.function", that make a table of its files and of its stand-in.
    members
        The names of other data sets, if this is a collection. It then has no files of its own.
    digest, size
        What `digest_of` must give for its files, and their size in bytes.
    origin
        Where it is downloaded from. `lab.data.upstream` describes the keys.
    details
        Anything else that its loader needs to know.
    optional
        Whether it is fetched only when it is asked for by name.
    task
        What its gold is for, if its columns would fit several tasks.
    file, folder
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
    optional: bool = False
    task: str = ""
    file: str = ""
    folder: Path | None = None

    @property
    def parts(self) -> list["Dataset"]:
        """The data sets that have its files: a collection's members, or else itself."""
        if self.members:
            return [find(name) for name in self.members]
        return [self]

    @property
    def download_size(self) -> int:
        """The bytes of a whole Debian package, or of the files before git compresses them."""
        return sum(part.origin.get("size", part.size) for part in self.parts)

    def digest_of(self, files: Files) -> str:
        """Return one SHA-256 over the files' contents and paths, whatever their order.

        A data set that is listed by blob ids keeps its paths private, so they are left out.
        """
        has_private_paths = "blobs" in self.origin
        lines = set()
        for path, content in files.items():
            public_path = "" if has_private_paths else path
            lines.add(f"{hashlib.sha256(content).hexdigest()} {public_path}\n")
        return hashlib.sha256("".join(sorted(lines)).encode()).hexdigest()


@cache
def catalogue() -> dict[str, Dataset]:
    """Return every data set of the catalogue, by name."""
    return {
        path.stem: Dataset(path.stem, **tomllib.loads(path.read_text(encoding="utf-8")))
        for path in sorted(paths.CATALOGUE.glob("*.toml"))
    }


def find(name: str) -> Dataset:
    """Return the named data set, or raise a `LabError` that suggests the nearest name."""
    require_choice("data set", name, catalogue())
    return catalogue()[name]


def parts_of(names: list[str]) -> list[Dataset]:
    """Return the data sets that have files, with collections opened and repeats dropped."""
    part_by_name = {part.name: part for name in names for part in find(name).parts}
    return list(part_by_name.values())
