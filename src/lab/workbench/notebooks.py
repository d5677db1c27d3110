"""Finding notebooks. An experiment is `NAME.ipynb` with `NAME.toml` beside it."""

import ast
import json
import os
import re
import tomllib
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from lab import paths
from lab.data.catalogue import Dataset, parts_of
from lab.errors import LabError, require_choice
from lab.progress import RUNNING
from lab.workbench.parameters import Parameter, read_parameters

# These say where to read and write, and are not settings.
PLACES = ("data", "gold", "columns", "out")
_SEED = {"min": 0, "max": 2**32 - 1}


@dataclass(frozen=True)
class Notebook:
    path: Path

    @property
    def name(self) -> str:
        return self.path.stem

    @cached_property
    def about(self) -> dict[str, Any]:
        path = self.path.with_suffix(".toml")
        defaults = {"title": self.name, "citation": "", "order": 99}
        lists: dict[str, Any] = {
            "datasets": [],
            "deviations": [],
            "stand_ins": [],
            "claims": [],
            "parameters": {},
        }
        try:
            return defaults | lists | tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise LabError(f"{path} is not valid TOML: {error}") from error

    def code(self, parameters: bool = False) -> list[str]:
        """The saved code cells that are tagged as parameters, or else the others."""
        cells = json.loads(self.path.read_bytes())["cells"]
        return [
            "".join(cell["source"])
            for cell in cells
            if cell["cell_type"] == "code"
            and ("parameters" in cell["metadata"].get("tags", ())) == parameters
        ]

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
        return {name: parameter for name, parameter in found.items() if name not in PLACES}

    def settings(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """Every setting's checked value: as `given`, else its default."""
        return {
            name: parameter.convert(given.get(name, parameter.default))
            for name, parameter in self.parameters.items()
        }

    @property
    def datasets(self) -> list[Dataset]:
        return parts_of(self.about["datasets"])

    @property
    def fetch_command(self) -> str:
        return "lab data fetch " + " ".join(self.about["datasets"])


def notebooks() -> dict[str, Notebook]:
    """The shipped notebooks, overridden or joined by any in `./notebooks` or the working folder."""
    found = {
        path.stem: Notebook(path)
        for folder in (paths.NOTEBOOKS, Path.cwd() / "notebooks", Path.cwd())
        for path in sorted(folder.glob("*.ipynb"))
        if path.with_suffix(".toml").is_file()
    }
    return dict(sorted(found.items(), key=lambda entry: entry[1].about["order"]))


def find_notebook(name: str) -> Notebook:
    if (running := Path(os.environ.get(RUNNING, ""))).stem == name and running.is_file():
        return Notebook(running)
    found = notebooks()
    require_choice("notebook", name.removesuffix(".ipynb"), found)
    return found[name.removesuffix(".ipynb")]
