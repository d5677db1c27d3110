"""Where a job's files go once it has ended.

A finished run goes to its target, the folder NAME. A failure goes to NAME.failed, so that an
earlier result stays as it was. A run that cannot replace NAME goes to NAME.new.
"""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import nbformat
from nbformat.sign import NotebookNotary

from lab import modules
from lab.data.runs import UNFINISHED, Run, read_run
from lab.errors import LabError
from lab.workbench import folders
from lab.workbench.fingerprints import run_fingerprint
from lab.workbench.job import Files, Job, write_files
from lab.workbench.records import new_run


def _beside(target: Path, state: str) -> Path:
    return target.with_name(f"{target.name}.{state}")


def mark_unfinished(jobs: list[Job], targets: list[Path]) -> None:
    """Record each job as unfinished first, so that a kill leaves no old run looking new."""
    for job, target in zip(jobs, targets, strict=True):
        with TemporaryDirectory() as folder, suppress(LabError):
            run = new_run(job.notebook, job.source, job.settings, Path(folder))
            run.error = UNFINISHED
            folders.publish(run, _beside(target, "failed"))
    for out in {target.parent for target in targets if read_run(target)}:
        folders.write_report(out)


def deliver(files: Files, job_fingerprint: str, target: Path, started_ns: int) -> Run:
    """Put a job's files in their place, and give the run. The work began at `started_ns`."""
    failed = _beside(target, "failed")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_files(files, Path(folder))
        run = read_run(Path(folder))
        assert run is not None

        # After an edit during the work, it is not known which code ran. The run then gets no
        # fingerprint, and a sweep will make it again.
        imported = [modules.CodeFiles(place) for place in run.modules]
        if not any(code.edited_since(started_ns) for code in imported):
            signatures = (code.signature for code in imported)
            run.fingerprint = run_fingerprint(job_fingerprint, signatures)
        # Unsigned, JupyterLab would blank the graphs.
        NotebookNotary().sign(nbformat.read(run.folder / f"{run.notebook}.ipynb", as_version=4))

        destination = failed if run.error else target
        try:
            earlier = folders.publish(run, destination)
        except (LabError, OSError) as error:
            cause = f"{target} could not be replaced ({getattr(error, 'strerror', error)})."
            rescued = _rescue(run, _beside(target, "new"))
            message = f"{run.error} {cause} The run is in {rescued}.".strip()
            return replace(run, error=message, folder=rescued)
    if not run.error:
        folders.withdraw(failed)
    notes = [f"The run that was here differs, and is kept in {earlier}."] if earlier else []
    return replace(run, folder=destination, notes=run.notes + notes)


def _rescue(run: Run, place: Path) -> Path:
    """Keep a run in this place or, failing that, in a temporary folder. Gives where it is.

    A table of the earlier run may be open in Excel, or the output's disk may be full.
    """
    try:
        folders.publish(run, place)
    except (LabError, OSError):
        return run.folder.rename(Path(mkdtemp(prefix="lab-")) / run.notebook)
    return place
