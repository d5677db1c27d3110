"""Finding notebooks. An experiment is `NAME.ipynb` with `NAME.toml` beside it."""

import json
import os
import tomllib
from collections.abc import Mapping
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
_COMMON_RULES = {"seed": {"min": 0, "max": 2**32 - 1}}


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
        lists: dict[str, Any] = {"datasets": [], "deviations": [], "claims": [], "parameters": {}}
        try:
            return defaults | lists | tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except ValueError as error:
            raise LabError(f"{path} is not valid TOML: {error}") from error

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """The notebook's settings, which leaves out `PLACES`."""
        try:
            cells = json.loads(self.path.read_bytes())["cells"]
            (cell,) = (c for c in cells if "parameters" in c["metadata"].get("tags", ()))
            found = read_parameters(
                "".join(cell["source"]), _COMMON_RULES | self.about["parameters"]
            )
        except LabError:
            raise
        except (ValueError, SyntaxError, KeyError) as error:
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
