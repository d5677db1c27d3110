"""Puts the notebooks, catalogue, sample and reference results into the wheel.

By pattern and not by folder, so that a developer's own runs, which quote real data, stay out.
"""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

BUNDLED = (
    "notebooks/*.ipynb",
    "notebooks/*.toml",
    "notebooks/ours/*.ipynb",
    "notebooks/ours/*.toml",
    "notebooks/lessons/*.ipynb",
    "notebooks/zh/*.toml",
    "notebooks/template/my_paper*",
    "datasets/catalogue/**/*",
    "datasets/labels/**/*",
    "datasets/sample/**/*",
    "results/reference/**/*",
)


class Bundle(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        root = Path(self.root)
        for pattern in BUNDLED if version != "editable" else ():
            for path in filter(Path.is_file, root.glob(pattern)):
                inside = path.relative_to(root).as_posix()
                build_data["force_include"][str(path)] = f"lab/bundled/{inside}"
