"""`lab run`: check everything first, then run each notebook in a staging folder."""

import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
from nbformat.sign import NotebookNotary

from lab.data import cache
from lab.data.runs import Run, read_run
from lab.display.notebook_page import notebook_page
from lab.errors import LabError, require_choice
from lab.workbench import folders
from lab.workbench.experiment import new_run
from lab.workbench.kernel import execute
from lab.workbench.notebooks import PLACES, Notebook, find_notebook, notebooks


@dataclass(frozen=True)
class Job:
    notebook: Notebook
    source: str
    settings: dict[str, Any]


def plan(names: list[str], given: Mapping[str, Any], data: str) -> list[Job]:
    """A parameter goes to each chosen notebook that has it, and one of them must."""
    chosen = list(dict.fromkeys(map(find_notebook, names))) or list(notebooks().values())
    for name in given:
        if name in PLACES:
            raise LabError(f"Set {name} with --{name}, not as a parameter.")
        require_choice("parameter", name, (key for book in chosen for key in book.parameters))
    return [Job(book, book.source(data), book.settings(given)) for book in chosen]


def prepare(jobs: list[Job], out: Path) -> None:
    """Refuse a folder that cannot take the results, then get any real data that is missing."""
    with folders.locked(out):
        folders.require_own_report(out)
        for job in jobs:
            folders.require_replaceable(out / job.notebook.name)
    needed = {d.name: d for job in jobs if job.source == "real" for d in job.notebook.datasets}
    cache.fetch([dataset for dataset in needed.values() if not cache.locate(dataset)])


def stage(job: Job, staging: Path) -> Run:
    """Execute the job below `staging`. If it fails, the run has an `error` and no results."""
    name, started = job.notebook.name, time.perf_counter()
    failure = new_run(job.notebook, job.source, job.settings, staging / "failed")
    parameters = job.settings | {"data": job.source, "out": str(staging)}
    executed, error = execute(job.notebook.path, parameters)
    run = None if error else read_run(staging / name)
    if run is None:
        unfinished = f'It wrote no results: it must call lab.start("{name}", ...) and run.finish().'
        run = replace(failure, error=error or unfinished)
        run.folder.mkdir()
    run.seconds = round(time.perf_counter() - started, 1)
    for cell in executed.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            # The staging folder is gone by the time that anyone reads this or runs it again.
            kept = (line for line in cell.source.split("\n") if not line.startswith("out = "))
            cell.source = "\n".join(kept).strip()
    nbformat.write(executed, run.folder / f"{name}.ipynb")
    (run.folder / f"{name}.html").write_text(notebook_page(executed, run.title), encoding="utf-8")
    # Unsigned, JupyterLab would blank the graphs.
    NotebookNotary().sign(nbformat.read(run.folder / f"{name}.ipynb", as_version=4))
    return run


def run_job(job: Job, out: Path) -> Run:
    """A failure goes to `NAME.failed`, so that an earlier result in `NAME` stays as it was."""
    done, failed = out / job.notebook.name, out / f"{job.notebook.name}.failed"
    with TemporaryDirectory(ignore_cleanup_errors=True) as staging:
        run = stage(job, Path(staging))
        folders.publish(run, failed if run.error else done)
    if not run.error:
        folders.withdraw(failed)
    return replace(run, folder=failed if run.error else done)
