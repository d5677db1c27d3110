"""Finding notebooks. An experiment is `NAME.ipynb` with `NAME.toml` beside it."""

import ast
import json
import os
import re
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from lab import paths
from lab.data.catalogue import Dataset, find
from lab.errors import LabError, require_choice, unknown
from lab.paths import from_home
from lab.progress import PAPER, RUNNING
from lab.workbench.descriptions import Description, read_description
from lab.workbench.parameters import Parameter, read_parameters

# These parameters say where to read and write. All the others are called settings.
PLACES = ("data", "gold", "columns", "out")
_SEED_RULES = {"min": 0, "max": 2**32 - 1}  # what NumPy and scikit-learn accept
_MAGIC_LINE = re.compile(r"(?m)^\s*[%!].*")  # IPython's own, such as %time or !ls


class Cell(NamedTuple):
    """A saved cell of code. An older notebook's cells have no `id`."""

    id: str | None
    source: str
    is_parameters: bool


@dataclass(frozen=True)
class Notebook:
    """An experiment's files on disk.

    `folder` has the paper's data, code and reference. `path` is usually in it, but the runner
    executes a copy that lies elsewhere.
    """

    path: Path
    folder: Path

    @property
    def is_shipped(self) -> bool:
        return self.folder in (paths.NOTEBOOKS, paths.STUDIES)

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def about(self) -> Description:
        """What its `.toml` says."""
        return read_description(self.path.with_suffix(".toml"))

    def make_importable(self) -> None:
        """Let Python find the paper's own modules."""
        if not self.is_shipped and str(self.folder) not in sys.path:
            sys.path.append(str(self.folder))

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

    def code(self) -> list[str]:
        """The source of each cell of code, except the parameters cell."""
        return [cell.source for cell in self.cells() if not cell.is_parameters]

    def parameters_code(self) -> list[str]:
        """The source of the cells that are tagged as parameters. There should be one."""
        return [cell.source for cell in self.cells() if cell.is_parameters]

    def reassigns(self, name: str) -> bool:
        """Whether the notebook's own code uses a parameter's name for something else."""
        return any(name in _assigned_names(cell) for cell in self.code())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The notebook's settings, which leaves out `PLACES`."""
        rules = self.about["parameters"]
        seed_rules = _SEED_RULES | rules.get("seed", {})
        try:
            (cell,) = self.parameters_code()
            parameters = read_parameters(cell, rules | {"seed": seed_rules})
        except (ValueError, SyntaxError, KeyError, TypeError, ArithmeticError) as error:
            raise LabError(
                f"{self.path} needs one cell tagged 'parameters', holding only lines of the form "
                f"name = literal ({error})."
            ) from error
        named_in_toml = list(rules)
        for claim in self.about["claims"]:
            named_in_toml += claim.get("settings", {})
        for name in named_in_toml:
            require_choice(f"parameter in {self.name}.toml,", name, parameters)
        return {name: parameter for name, parameter in parameters.items() if name not in PLACES}

    @cached_property
    def choices(self) -> dict[str, list[Any]]:
        """The reasonable values of each parameter that the paper leaves open.

        They are the `.toml`'s `[readings]`. A reading of the paper takes one value of each.
        """
        declared = self.about["readings"]
        try:
            for name in declared:
                require_choice("parameter", name, self.parameters)
            return {
                name: [self.parameters[name].convert(value) for value in reading["values"]]
                for name, reading in declared.items()
            }
        except LabError as error:
            raise LabError(f"{self.name}.toml, readings: {error}") from error

    def needs_package(self, choice: str, value: object) -> str:
        """The optional package without which a choice cannot take this value; empty if none."""
        return self.about["readings"][choice].get("imports", {}).get(str(value), "")

    @property
    def usual_settings(self) -> dict[str, Any]:
        """The author's value of each setting, whatever the parameters cell has been edited to."""
        return {name: parameter.usual for name, parameter in self.parameters.items()}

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
        """The data sets that it reads, with each collection replaced by its parts."""
        return [part for name in self.about["datasets"] for part in self.dataset(name).parts]

    @property
    def has_sample(self) -> bool:
        """Whether each of its data sets has a stand-in in the sample."""
        return all(self.dataset(name).sample for name in self.about["datasets"])

    @property
    def fetch_command(self) -> str:
        """The command that gets its real data."""
        if self.about["data"]:
            return f"lab run {self.folder / self.name} --data real"
        return "lab data fetch " + " ".join(self.about["datasets"])


def _assigned_names(cell: str) -> set[str]:
    try:
        tree = ast.parse(_MAGIC_LINE.sub("", cell))
    except SyntaxError:
        return set()
    names = (node for node in ast.walk(tree) if isinstance(node, ast.Name))
    return {node.id for node in names if isinstance(node.ctx, ast.Store)}


def _in_folder(folder: Path) -> dict[str, Notebook]:
    return {
        path.stem: Notebook(path, folder)
        for path in sorted(folder.glob("*.ipynb"))
        if path.with_suffix(".toml").is_file()
    }


def shipped_folder(name: str) -> Path:
    """The folder in which a shipped notebook of this name would lie."""
    is_study = (paths.STUDIES / f"{name}.ipynb").exists()
    return paths.STUDIES if is_study else paths.NOTEBOOKS


def notebooks(with_studies: bool = False) -> dict[str, Notebook]:
    """The shipped notebooks, overridden or joined by any in `./notebooks` or the working folder.

    The studies of our own methods are those in `ours`, below any of these folders.
    """
    by_name: dict[str, Notebook] = {}
    for folder in (paths.NOTEBOOKS, Path.cwd() / "notebooks", Path.cwd()):
        if with_studies:
            by_name |= _in_folder(folder / paths.STUDIES.name)
        by_name |= _in_folder(folder)
    in_order = sorted(by_name.values(), key=lambda notebook: notebook.about["order"])
    return {notebook.name: notebook for notebook in in_order}


def find_notebook(name: str | Path) -> Notebook:
    """Find an experiment by its name, by its path, or by a folder that holds no other."""
    running = Path(os.environ.get(RUNNING, ""))
    if running.stem == name and running.is_file():  # we are in a kernel of the runner's
        return Notebook(running, Path(os.environ[PAPER]))

    known = notebooks(with_studies=True)
    bare_name = str(name).removesuffix(".ipynb")
    if bare_name in known:
        return known[bare_name]

    path = Path(from_home(name)).resolve()
    inside = _in_folder(path) if path.is_dir() else {}
    if len(inside) > 1:
        raise LabError(f"{name} holds several papers; name one of: {', '.join(inside)}.")
    if inside:
        return next(iter(inside.values()))

    beside = _in_folder(path.parent)
    stem = path.name.removesuffix(".ipynb")
    if stem in beside:
        return beside[stem]
    raise unknown("notebook", bare_name, known)
