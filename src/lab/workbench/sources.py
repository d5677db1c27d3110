"""Where a run's data comes from: the real data sets, the sample, or the user's own files."""

import hashlib
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Self

import pandas as pd

from lab.data import cache
from lab.errors import LabError, unknown
from lab.paths import SAMPLE, from_home
from lab.workbench.notebooks import Notebook

_NAMED_SOURCES = ("auto", "real", "sample")


def tree_digest(path: Path, pattern: str = "*") -> str:
    """A digest of a file, or of the names and contents of the matching files below a folder."""
    if path.is_dir():
        files = (file for file in path.rglob(pattern) if file.is_file())
        visible = (file for file in files if not file.name.startswith("."))
        names = sorted(file.relative_to(path).as_posix() for file in visible)
    else:
        names = [""]  # the file itself, whose name does not count
    digest = hashlib.sha256()
    for name in names:
        digest.update(name.encode(errors="replace"))
        with (path / name).open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()


@dataclass(frozen=True)
class DataChoice:
    """The data that a run reads.

    Attributes
    ----------
    data
        "real", "sample", or the path of the user's own data.
    gold, columns
        With a path: the file of right answers, and which of its headings to take for our names.
    """

    data: str
    gold: str = ""
    columns: dict[str, str] = field(default_factory=dict)

    @classmethod
    def resolve(
        cls, notebook: Notebook, data: str, gold: str = "", columns: Mapping[str, str] | None = None
    ) -> Self:
        """Check what a user asked for, and decide "auto"."""
        if columns and not isinstance(columns, Mapping):
            raise LabError('columns must be a dict, as in {"title": "题目"}.')
        if data in _NAMED_SOURCES:
            if gold or columns:
                raise LabError("--gold and --column go with your own data: add --data PATH.")
            return cls(_real_or_sample(notebook, data))

        data = from_home(data)
        gold = from_home(gold)
        if not (data and Path(data).exists()):
            raise unknown("data source, or missing path,", data, _NAMED_SOURCES)
        if gold and not Path(gold).is_file():
            raise LabError(f"The gold file {gold} does not exist.")
        if "reader" not in notebook.about:
            raise LabError(f"{notebook.name} names no reader for your own data in its .toml.")
        return cls(data, gold, dict(columns or {}))

    @property
    def kind(self) -> str:
        """One of "real", "sample" and "own"."""
        return self.data if self.data in ("real", "sample") else "own"

    def as_parameters(self) -> dict[str, Any]:
        """`data`, and `gold` and `columns` if they were given, as a notebook takes them."""
        return {name: value for name, value in asdict(self).items() if value}

    def credits(self, notebook: Notebook, settings: dict[str, Any]) -> list[dict[str, str]]:
        """The name, credit, licence and digests of each thing that the run reads."""
        if self.kind == "sample":
            credit = "Model-written and model-labelled for this project"
            return [_credit("sample", credit, "MIT, as the project's code", tree_digest(SAMPLE))]
        if self.kind == "own":
            files = [self.data, self.gold, *input_files(notebook, settings).values()]
            return [
                _credit(file, "Your own data", "Your own", tree_digest(Path(file)))
                for file in files
                if file
            ]
        credits = []
        for name in notebook.about["datasets"]:
            dataset = notebook.dataset(name)
            digests = " ".join(cache.digest(part) for part in dataset.parts)
            credits.append(_credit(dataset.name, dataset.credit, dataset.licence, digests))
        return credits

    def read(self, notebook: Notebook, settings: dict[str, Any]) -> pd.DataFrame:
        """Read the user's own data, with the reader that the `.toml` names."""
        reader = resolve_name(notebook.about["reader"])
        gold = Path(self.gold) if self.gold else None
        files = input_files(notebook, settings)
        options = _settings_with_rule("for_reader", notebook, settings)
        return reader(Path(self.data), gold, self.columns, **files, **options)


def _real_or_sample(notebook: Notebook, data: str) -> str:
    """Decide "auto": the real data if all of it is on this machine, and else the sample."""
    # Looked for in any case, so that a data set that is unknown or damaged is refused at once.
    is_present = all(cache.locate(dataset) for dataset in notebook.datasets)
    if data == "sample" and not notebook.has_sample:
        raise LabError(f"Some data of {notebook.name} has no stand-in in the sample.")
    if data != "auto":
        return data
    if is_present:
        return "real"
    if not notebook.has_sample:
        raise LabError(f"Some data is not here yet. Get it with: {notebook.fetch_command}")
    return "sample"


def _credit(name: str, credit: str, licence: str, digests: str) -> dict[str, str]:
    return {"name": name, "credit": credit, "licence": licence, "digests": digests}


def input_files(notebook: Notebook, settings: dict[str, Any]) -> dict[str, str]:
    """The settings that name further input files."""
    return _settings_with_rule("file", notebook, settings)


def _settings_with_rule(rule: str, notebook: Notebook, settings: dict[str, Any]) -> dict[str, Any]:
    return {
        name: settings[name]
        for name, parameter in notebook.parameters.items()
        if parameter.rules.get(rule)
    }
