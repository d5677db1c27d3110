"""`lab reference`: making finished runs and sweeps the committed results.

A folder of references has `real/NAME` and `sample/NAME` for runs, and `readings/NAME` for sweeps.
"""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path

from lab import paths
from lab.data import sweeps
from lab.data.runs import Run, read_run, read_run_or_damaged, read_runs
from lab.display.report.page import markdown_report
from lab.errors import LabError
from lab.workbench import readings
from lab.workbench.chapters import chapter_of
from lab.workbench.notebooks import Notebook, shipped_folder
from lab.workbench.rehearsal import Rehearsal
from lab.workbench.sources import DataChoice


def runs_in(folder: Path) -> list[Run]:
    """The run that the folder is, or else the runs that it holds. There must be one."""
    if single := read_run_or_damaged(folder):
        return [single]
    if runs := read_runs(folder):
        return runs
    if sweep := next(folder.glob("*/sweep.json"), None):
        raise LabError(f"{folder} holds sweeps, and no runs. Name one, such as {sweep.parent}.")
    raise LabError(f"There are no runs in {folder}. Make one with: lab run")


def _is_of_shipped_paper(run: Run) -> bool:
    return "paper" not in run.inputs


def _paper_folder(run: Run) -> Path:
    if _is_of_shipped_paper(run):
        return shipped_folder(run.notebook)
    folder = Path(run.inputs["paper"])
    if not folder.is_dir():
        raise LabError(f"{run.notebook} is no longer in {folder}; run it again from where it is.")
    return folder


def reference_folder(run: Run) -> Path:
    """The folder of references for a run's paper. Someone else's paper has its own."""
    return paths.REFERENCE if _is_of_shipped_paper(run) else _paper_folder(run) / "reference"


def _notebook_of(run: Run) -> Notebook:
    """The run's paper, as it is now."""
    folder = _paper_folder(run)
    return Notebook(folder / f"{run.notebook}.ipynb", folder)


def require_shipped_data(run: Run) -> None:
    """Refuse a run on a user's own data."""
    if run.data == "own":
        raise LabError(
            f"{run.folder} ran on your own data, and a reference is only of a paper's real data "
            "or its sample."
        )


def write_reference(folders: Sequence[Path]) -> list[Path]:
    """Make the runs and sweeps in these folders the reference. Gives the folders written to.

    All are checked before any is copied, and nothing private is copied.
    """
    default_runs = {
        folder: _checked_default_run(folder) for folder in folders if sweeps.read_record(folder)
    }
    runs = [run for folder in folders if folder not in default_runs for run in runs_in(folder)]
    for run in runs:
        require_shipped_data(run)
        if run.error or run.changed or run.data not in ("real", "sample"):
            raise LabError(f"{run.folder} is not a finished run with the default parameters.")

    for run in runs:
        _copy_run(run)
        _restamp_readings(run)
    for folder, run in default_runs.items():
        _copy_sweep(folder, readings.folder_in(reference_folder(run), run.notebook))
    if any(map(_is_of_shipped_paper, runs)):
        text = markdown_report(list(map(chapter_of, read_runs(paths.REFERENCE / "real"))))
        (paths.REFERENCE / "README.md").write_text(text, encoding="utf-8", newline="\n")
    written = [reference_folder(run) for run in [*runs, *default_runs.values()]]
    return list(dict.fromkeys(written))


def _checked_default_run(folder: Path) -> Run:
    """The run of a sweep's default reading. Refuses a sweep that is not fit for a reference."""
    sweeps.require_unchanged(folder)
    record = sweeps.read_record(folder).get("readings") or {}
    run = read_run(folder / record["default"]) if record else None
    if not run or not readings.can_be_reference(run, record["fixed"]):
        raise LabError(
            f"{folder} is not a sweep of all readings on real data, with no parameter set."
        )

    _, table = sweeps.read_readings(folder)
    if (table["verdict"] == "failed").any():
        raise LabError(f"Some readings in {folder} failed. Run the sweep again.")

    notebook = _notebook_of(run)
    credits_now = DataChoice("real").credits(notebook, run.parameters)
    digests_now = [credit["digests"] for credit in credits_now]
    if digests_now != run.data_digests or not readings.holds_on_rehearsal(record, notebook):
        raise LabError(f"The paper has changed since {folder} was swept. Run the sweep again.")
    return run


def _copy_run(run: Run) -> None:
    """Copy a run's verdicts, its tables that are not private and, from real data, its figures."""
    folder = reference_folder(run) / run.data / run.notebook
    if earlier := read_run(folder):
        for output in earlier.outputs:
            (folder / output.file).unlink(missing_ok=True)
    elif folder.exists():
        raise LabError(f"{folder} is not a reference that lab wrote; move it.")
    folder.mkdir(parents=True, exist_ok=True)

    kinds = ("table", "figure") if run.data == "real" else ("table",)
    outputs = [output for output in run.outputs if output.kind in kinds and not output.private]
    for file in ["claims.csv", *(output.file for output in outputs)]:
        shutil.copyfile(run.folder / file, folder / file)
    # Its record must hold on any machine, so it names no path of this one.
    inputs = {"data": run.data}
    public = replace(run, folder=folder, outputs=outputs, answers=[])
    replace(public, files={}, modules=[], inputs=inputs).save()


def _copy_sweep(source: Path, target: Path) -> None:
    """Copy a sweep's tables, plot and record, and none of its runs."""
    target.mkdir(parents=True, exist_ok=True)
    sweeps.require_unchanged(target)
    for file in ("sweep.csv", "sweep.png", "survival.csv", "sweep.json"):
        shutil.copyfile(source / file, target / file)


def _restamp_readings(run: Run) -> None:
    """If the code has changed and behaves as before, record that, to spare others the rehearsal."""
    folder = readings.folder_in(reference_folder(run), run.notebook)
    record = sweeps.read_record(folder).get("readings")
    notebook = _notebook_of(run)
    if record and record.get("rehearsal") and readings.holds_on_rehearsal(record, notebook):
        rehearsal = Rehearsal(**record["rehearsal"]).stamped(notebook)
        sweeps.replace_readings(folder, record | {"rehearsal": asdict(rehearsal)})
