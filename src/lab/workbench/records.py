"""What a run records about itself before it starts."""

import logging
import os
import platform
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from typing import Any

from lab.data.runs import FURTHER, Run
from lab.workbench.notebooks import Notebook
from lab.workbench.skipping import needs_of
from lab.workbench.sources import DataChoice

_PACKAGES = (
    "web-mining-lab papermill pandas numpy scipy scikit-learn numba jieba rjieba selectolax "
    "resiliparse opencc matplotlib pyvis"
)


@contextmanager
def collected(notes: list[str]) -> Iterator[None]:
    """Keep what the readers say: the columns taken, and the pages left out."""

    def keep(record: logging.LogRecord) -> bool:
        notes.append(record.getMessage())
        return False

    log = logging.getLogger("lab")
    level = log.level
    log.addFilter(keep)
    log.setLevel(logging.INFO)
    try:
        yield
    finally:
        log.removeFilter(keep)
        log.setLevel(level)


def new_run(notebook: Notebook, source: DataChoice, settings: dict[str, Any], folder: Path) -> Run:
    about = notebook.about
    defaults = {name: parameter.usual for name, parameter in notebook.parameters.items()}
    for claim in about["claims"]:
        defaults |= claim.get("settings", {})
    changed = {name: value for name, value in settings.items() if value != defaults[name]}
    needed = {need for cell in notebook.code() for need in needs_of(cell)}
    for name in {"ablations", *needed}.intersection(FURTHER):
        changed.pop(name, None)
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return Run(
        folder=folder,
        notebook=notebook.name,
        title=about["title"],
        citation=about["citation"],
        order=about["order"],
        data=source.kind,
        inputs={name: value for name, value in vars(source).items() if value}
        | ({} if notebook.is_shipped else {"paper": str(notebook.folder)}),
        parameters=settings,
        changed=changed,
        seed=settings.get("seed", 0),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"python": platform.python_version(), "machine": machine}
        | {package: version(package) for package in _PACKAGES.split()},
        deviations=about["deviations"] + about["stand_ins"] * (source.kind != "own"),
    )
