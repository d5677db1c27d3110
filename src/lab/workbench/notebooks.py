"""Finding notebooks. An experiment is `NAME.ipynb` with `NAME.toml` beside it."""

import ast
import json
import os
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lab import paths
from lab.data.catalogue import Dataset, find
from lab.errors import LabError, require_choice, unknown
from lab.paths import from_home
from lab.progress import PAPER, RUNNING
from lab.workbench.descriptions import read_description
from lab.workbench.parameters import Parameter, read_parameters

# These say where to read and write, and are not settings.
PLACES = ("data", "gold", "columns", "out")
_SEED = {"min": 0, "max": 2**32 - 1}


class Cell(NamedTuple):
    """A saved cell of code. An older notebook's cells have no `id`."""

    id: str | None
    source: str
    is_parameters: bool


@dataclass(frozen=True)
class Notebook:
    """`folder` has the paper's data, code and reference, even while a copy at `path` runs."""

    path: Path
    folder: Path

    @property
    def is_shipped(self) -> bool:
        return self.folder == paths.NOTEBOOKS

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def about(self) -> dict[str, Any]:
        return read_description(self.path.with_suffix(".toml"))

    def cells(self) -> list[Cell]:
        """The saved cells of code, in order."""
        return [
            Cell(
                cell.get("id"),
                "".join(cell["source"]),
                "parameters" in cell["metadata"].get("tags", ()),
            )
            for cell in json.loads(self.path.read_bytes())["cells"]
            if cell["cell_type"] == "code"
        ]

    def code(self, parameters: bool = False) -> list[str]:
        """The source of the cells that are tagged as parameters, or else of the others."""
        return [cell.source for cell in self.cells() if cell.is_parameters == parameters]

    def reassigns(self, name: str) -> bool:
        """Whether the notebook's own code uses a parameter's name for something else."""
        for cell in self.code():
            with suppress(SyntaxError):
                for node in ast.walk(ast.parse(re.sub(r"(?m)^\s*[%!].*", "", cell))):
                    if (
                        isinstance(node, ast.Name)
                        and node.id == name
                        and type(node.ctx) is ast.Store
                    ):
                        return True
        return False

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The notebook's settings, which leaves out `PLACES`."""
        try:
            (cell,) = self.code(parameters=True)
            own = self.about["parameters"]
            found = read_parameters(cell, own | {"seed": _SEED | own.get("seed", {})})
        except LabError:
            raise
        except (ValueError, SyntaxError, KeyError, TypeError, ArithmeticError) as error:
            raise LabError(
                f"{self.path} needs one cell tagged 'parameters', holding only lines of the form "
                f"name = literal ({error})."
            ) from error
        fixed = (name for claim in self.about["claims"] for name in claim.get("settings", {}))
        for name in (*own, *fixed):
            require_choice(f"parameter in {self.name}.toml,", name, found)
        return {name: parameter for name, parameter in found.items() if name not in PLACES}

    @cached_property
    def readings(self) -> dict[str, list[Any]]:
        """The values that the `.toml` thinks reasonable, for each parameter that is a guess."""
        declared = self.about["readings"]
        try:
            for name in declared:
                require_choice("parameter", name, self.parameters)
            return {
                n: list(map(self.parameters[n].convert, declared[n]["values"])) for n in declared
            }
        except LabError as error:
            raise LabError(f"{self.name}.toml, readings: {error}") from error

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting's checked value: as `given`, else its default."""
        return {
            name: parameter.convert(given.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    def dataset(self, name: str) -> Dataset:
        """One of the `.toml`'s own `[data.NAME]`, or else of the catalogue."""
        if name not in self.about["data"]:
            return find(name)
        return Dataset(name, **self.about["data"][name], folder=self.folder)

    @property
    def datasets(self) -> list[Dataset]:
        """Those that have files, with collections opened."""
        return [part for name in self.about["datasets"] for part in self.dataset(name).parts]

    @property
    def fetch_command(self) -> str:
        if self.about["data"]:
            return f"lab run {self.folder / self.name} --data real"
        return "lab data fetch " + " ".join(self.about["datasets"])


def _in_folder(folder: Path) -> dict[str, Notebook]:
    found = (path for path in sorted(folder.glob("*.ipynb")) if path.with_suffix(".toml").is_file())
    return {path.stem: Notebook(path, folder) for path in found}


def notebooks() -> dict[str, Notebook]:
    """The shipped notebooks, overridden or joined by any in `./notebooks` or the working folder."""
    here = Path.cwd()
    found = _in_folder(paths.NOTEBOOKS) | _in_folder(here / "notebooks") | _in_folder(here)
    return dict(sorted(found.items(), key=lambda entry: entry[1].about["order"]))


def find_notebook(name: str | Path) -> Notebook:
    """By its name, by its path, or by the folder of a paper that has no other."""
    if (running := Path(os.environ.get(RUNNING, ""))).stem == name and running.is_file():
        return Notebook(running, Path(os.environ[PAPER]))
    known, path = notebooks(), Path(from_home(name)).resolve()
    if (plain := str(name).removesuffix(".ipynb")) in known:
        return known[plain]
    if path.is_dir() and (inside := _in_folder(path)):
        if len(inside) > 1:
            raise LabError(f"{name} holds several papers; name one of: {', '.join(inside)}.")
        return next(iter(inside.values()))
    if (stem := path.name.removesuffix(".ipynb")) in (beside := _in_folder(path.parent)):
        return beside[stem]
    raise unknown("notebook", plain, known)
