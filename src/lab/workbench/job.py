"""One notebook with its settings, and executing it in a temporary folder.

A job takes its files as bytes and gives its results as bytes, so a worker on another machine needs
no folder in common with the caller.
"""

import json
import time
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat

from lab.data.runs import read_run
from lab.workbench.notebooks import Notebook
from lab.workbench.records import new_run
from lab.workbench.sources import DataChoice
from lab.workbench.watching import Watch

Files = dict[str, bytes]  # the contents of a folder, by file name


@dataclass(frozen=True)
class Job:
    """All that is needed to run one notebook once."""

    notebook: Notebook
    source: DataChoice
    settings: dict[str, Any]
    files: Files  # the notebook and its .toml, as they were when the job was planned
    report: str = ""  # the report's address, as the notebook's page should link to it
    fresh: bool = False  # whether to use none of the work that earlier runs kept

    @property
    def n_cells(self) -> int:
        """How many cells will run, with the one that papermill adds for the parameters."""
        return len(json.loads(self.files[self.notebook.path.name])["cells"]) + 1


def write_files(files: Files, folder: Path) -> None:
    for name, content in files.items():
        (folder / Path(name).name).write_bytes(content)


def perform(job: Job, watch: Watch | None = None) -> Files:
    """Execute the job, and give its run folder's files. A failure has an `error` and no results."""
    from lab.display.notebook_page import notebook_page
    from lab.workbench.kernel import execute

    started = time.perf_counter()
    name = job.notebook.name
    parameters = job.settings | job.source.as_parameters()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        staging = Path(folder)
        write_files(job.files, staging)
        copy = Notebook(staging / f"{name}.ipynb", job.notebook.folder)
        failure = new_run(copy, job.source, job.settings, staging / "failed run")
        executed, error = execute(
            copy, parameters | {"out": folder}, watch or Watch(), fresh=job.fresh
        )

        run = None if error else read_run(staging / name)
        if run is None:
            no_results = (
                f'It wrote no results: it must call lab.start("{name}", ...) and run.finish().'
            )
            run = replace(failure, error=error or no_results)
            run.folder.mkdir()
        run.seconds = round(time.perf_counter() - started, 1)
        run.save()

        _rewrite_injected_cell(executed, parameters)
        nbformat.write(executed, run.folder / f"{name}.ipynb")
        page = notebook_page(executed, run.title, job.report)
        (run.folder / f"{name}.html").write_text(page, encoding="utf-8")
        return {path.name: path.read_bytes() for path in run.folder.iterdir()}


def _rewrite_injected_cell(executed: nbformat.NotebookNode, parameters: dict[str, Any]) -> None:
    """Leave `out` out of papermill's cell: that folder is gone before anyone runs this again."""
    from lab.workbench.kernel import is_injected

    lines = [f"{name} = {value!r}" for name, value in parameters.items()]
    for cell in filter(is_injected, executed.cells):
        cell.source = "\n".join(["# The parameters of this run", *lines])
