"""Where a run's data comes from: the real data sets, the sample, or the user's own files."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import pandas as pd

from lab.data import cache
from lab.errors import LabError, require_choice
from lab.paths import SAMPLE, from_home
from lab.workbench.notebooks import Notebook


def tree_digest(path: Path, pattern: str = "*") -> str:
    """Of a file, or of the names and contents of the files below a folder."""
    names = sorted(
        file.relative_to(path).as_posix()
        for file in path.rglob(pattern)
        if file.is_file() and not file.name.startswith(".")
    )
    digest = hashlib.sha256()
    for name in names if path.is_dir() else [""]:
        with (path / name).open("rb") as file:
            digest.update(
                name.encode(errors="replace") + hashlib.file_digest(file, "sha256").digest()
            )
    return digest.hexdigest()


@dataclass(frozen=True)
class DataChoice:
    """`data` is "real", "sample" or a path; `gold` and `columns` go with a path."""

    data: str
    gold: str = ""
    columns: dict[str, str] = field(default_factory=dict)

    @classmethod
    def settled(
        cls, notebook: Notebook, data: str, gold: str = "", columns: Mapping[str, str] | None = None
    ) -> "DataChoice":
        """Checked, and with "auto" decided: the real data if all of it is here, else the sample."""
        if columns and not isinstance(columns, Mapping):
            raise LabError('columns must be a dict, as in {"title": "题目"}.')
        if data in ("auto", "real", "sample"):
            if gold or columns:
                raise LabError("--gold and --column go with your own data: add --data PATH.")
            present = all(map(cache.locate, notebook.datasets))
            bare = [n for n in notebook.about["datasets"] if not notebook.dataset(n).sample]
            if data == "auto" and bare and not present:
                raise LabError(f"Some data is not here yet. Get it with: {notebook.fetch_command}")
            return cls(data if data != "auto" else "real" if present else "sample")
        data, gold = from_home(data), from_home(gold)
        if not (data and Path(data).exists()):
            require_choice("data source, or missing path,", data, ("auto", "real", "sample"))
        if gold and not Path(gold).is_file():
            raise LabError(f"The gold file {gold} does not exist.")
        if "reader" not in notebook.about:
            raise LabError(f"{notebook.name} names no reader for your own data in its .toml.")
        return cls(data, gold, dict(columns or {}))

    @property
    def kind(self) -> str:
        return self.data if self.data in ("real", "sample") else "own"

    def credits(self, notebook: Notebook, settings: dict[str, Any]) -> list[dict[str, str]]:
        """`name, credit, licence, digests` for each thing that the run reads."""
        if self.kind == "real":
            sets = map(notebook.dataset, notebook.about["datasets"])
            rows = [
                (d.name, d.credit, d.licence, " ".join(cache.digest(p) for p in d.parts))
                for d in sets
            ]
        elif self.kind == "sample":
            credit = "Model-written and model-labelled for this project"
            rows = [("sample", credit, "MIT, as the project's code", tree_digest(SAMPLE))]
        else:
            files = filter(None, (self.data, self.gold, *self.further(notebook, settings).values()))
            rows = [(name, "Your own data", "Your own", tree_digest(Path(name))) for name in files]
        return [
            dict(zip(("name", "credit", "licence", "digests"), row, strict=True)) for row in rows
        ]

    @staticmethod
    def further(notebook: Notebook, settings: dict[str, Any]) -> dict[str, str]:
        """The parameters that name further input files."""
        return {
            name: settings[name] for name, p in notebook.parameters.items() if p.rules.get("file")
        }

    def read(self, notebook: Notebook, settings: dict[str, Any]) -> pd.DataFrame:
        gold = Path(self.gold) if self.gold else None
        reader = resolve_name(notebook.about["reader"])
        read = {n: settings[n] for n, p in notebook.parameters.items() if p.rules.get("for_reader")}
        return reader(
            Path(self.data), gold, self.columns, **self.further(notebook, settings), **read
        )
