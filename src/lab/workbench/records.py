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

from lab.data.runs import EXTRA_TABLE_PARAMETERS, Run
from lab.workbench.notebooks import Notebook
from lab.workbench.readings import as_cell
from lab.workbench.skipping import needs_of
from lab.workbench.sources import DataChoice

_RECORDED_PACKAGES = (
    "web-mining-lab papermill pandas numpy scipy scikit-learn numba jieba rjieba selectolax "
    "resiliparse opencc matplotlib pyvis"
)


@contextmanager
def collecting_notes(notes: list[str]) -> Iterator[None]:
    """Add what is logged to `notes`, and show none of it: the columns taken, the pages left out."""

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
    """The record of a run that starts now, and has no results yet."""
    about = notebook.about
    inputs = source.as_parameters()
    if not notebook.is_shipped:
        inputs["paper"] = str(notebook.folder)
    deviations = list(about["deviations"])
    if source.kind != "own":
        deviations += about["stand_ins"]
    return Run(
        folder=folder,
        notebook=notebook.name,
        title=about["title"],
        citation=about["citation"],
        order=about["order"],
        data=source.kind,
        inputs=inputs,
        parameters=settings,
        changed=_changed_settings(notebook, settings),
        seed=settings.get("seed", 0),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions=_versions(),
        deviations=deviations,
        about={"report": about["report"], "readings": _readings_in_words(notebook)},
    )


def _readings_in_words(notebook: Notebook) -> dict[str, dict[str, Any]]:
    """Each choice's `why`, and what each of its values `means`. The values are a sweep's texts."""
    return {
        name: {
            "why": notebook.about["readings"][name]["why"],
            "means": notebook.about["readings"][name].get("means", []),
            "values": [str(as_cell(value)) for value in values],
        }
        for name, values in notebook.choices.items()
    }


def _changed_settings(notebook: Notebook, settings: dict[str, Any]) -> dict[str, Any]:
    """The settings that differ from the author's. A switch that only adds tables is no change."""
    usual = notebook.usual_settings
    for claim in notebook.about["claims"]:
        usual |= claim.get("settings", {})
    needs = {need for cell in notebook.code() for need in needs_of(cell)}
    # A notebook may test `ablations` in plain code. Any other switch must be named by `# needs:`.
    switches = {"ablations", *needs}.intersection(EXTRA_TABLE_PARAMETERS)
    return {
        name: value
        for name, value in settings.items()
        if value != usual[name] and name not in switches
    }


def _versions() -> dict[str, str]:
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    packages = {package: version(package) for package in _RECORDED_PACKAGES.split()}
    return {"python": platform.python_version(), "machine": machine} | packages
