"""The committed results: checking a run against them, and remaking them."""

import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab import paths
from lab.data import sweeps
from lab.data.runs import BRIEF, TOLERANCE, Run, find_run, read_run, read_runs
from lab.display.report import markdown_report
from lab.errors import LabError
from lab.evaluate.claims import COLUMNS
from lab.workbench.notebooks import Notebook
from lab.workbench.readings import folder_in, is_current
from lab.workbench.rehearsal import Rehearsal
from lab.workbench.sources import DataChoice


def runs_in(folder: Path) -> list[Run]:
    single = find_run(folder)
    runs = [single] if single else read_runs(folder)
    if not runs and (sweep := next(folder.glob("*/sweep.json"), None)):
        raise LabError(f"{folder} holds sweeps, and no runs. Name one, such as {sweep.parent}.")
    if not runs:
        raise LabError(f"There are no runs in {folder}. Make one with: lab run")
    return runs


def _home(run: Run) -> Path:
    """A paper outside the package keeps its reference in its own folder."""
    if "paper" not in run.inputs:
        return paths.REFERENCE
    if not (folder := Path(run.inputs["paper"])).is_dir():
        raise LabError(f"{run.notebook} is no longer in {folder}; run it again from where it is.")
    return folder / "reference"


def _notebook_of(run: Run) -> Notebook:
    """The run's paper, as it is now."""
    folder = _home(run).parent if "paper" in run.inputs else paths.NOTEBOOKS
    return Notebook(folder / f"{run.notebook}.ipynb", folder)


def _require_not_own(run: Run) -> None:
    if run.data == "own":
        raise LabError(
            f"{run.folder} ran on your own data, and a reference is only of a paper's real data "
            "or its sample."
        )


def reference_for(run: Run) -> Run:
    _require_not_own(run)
    places = (home / run.data / run.notebook for home in (_home(run), paths.REFERENCE))
    reference = next(filter(None, map(read_run, places)), None)
    if reference is None:
        raise LabError(
            f"There is no reference for {run.notebook} on {run.data} data; lab reference makes one."
        )
    one_sided = run.further.keys() ^ reference.further.keys()
    other = [
        f"{name} is {run.parameters[name]!r}, not {value!r}"
        for name, value in reference.parameters.items()
        if run.parameters.get(name, value) != value and name not in one_sided
    ]
    if other:
        raise LabError(f"{run.notebook} ran with other parameters: {'; '.join(other)}.")
    return reference


def _due(run: Run, other: Run) -> list[str]:
    """The run's tables that the other should have: not further ones that it did not ask for."""
    asked, has = run.further.keys() <= other.further.keys(), {o.file for o in other.outputs}
    tables = (o for o in run.outputs if o.kind == "table" and not o.private)
    return [o.name for o in tables if asked or o.file in has]


def differences(run: Run) -> list[str]:
    """Every way in which the run departs from the reference, better or worse. Timings aside."""
    if run.error:
        return [f"the run failed. {run.error}" if run.started else run.error]
    reference = reference_for(run)
    lost = (o.file for o in run.outputs if not (run.folder / o.file).is_file())
    found = [f"{file} is not in {run.folder}" for file in lost]
    if run.data_digests != reference.data_digests:
        found.append("it read other data than the reference did")
    timed = {output.name for output in reference.outputs if output.timing}
    names = [*_due(reference, run), *_due(run, reference)]
    for name in dict.fromkeys(["claims", *names]):
        if name in timed:
            continue
        absent = [r.folder for r in (run, reference) if not (r.folder / f"{name}.csv").is_file()]
        if absent:
            found.append(f"{name}.csv is not in {absent[0]}")
            continue
        try:
            ours, theirs = run.table(name), reference.table(name)
        except LabError as error:
            found.append(str(error))
            continue
        if name == "claims":
            rows = [row for row, claim in enumerate(reference.claims) if claim["table"] in timed]
            ours, theirs = ours.drop(rows, errors="ignore"), theirs.drop(rows)
            ours, theirs = ours.filter(COLUMNS), theirs.filter(COLUMNS)  # the rest is not measured
        found += [f"{name}.csv, {difference}" for difference in _table_differences(ours, theirs)]
    return list(dict.fromkeys(found))


def sweep_differences(folder: Path) -> list[str]:
    """Every way in which a sweep of readings departs from the reference's. Timings aside."""
    record, ours = sweeps.read_readings(folder)
    run = read_run(folder / record["default"]) if record else None
    if record and not run:
        raise LabError(f"{folder} has a sweep's tables without its runs, as a reference does.")
    if not run or run.data != "real" or record["fixed"] or run.changed.keys() - {BRIEF}:
        raise LabError(
            f"{folder} is a sweep, and the reference has one only for a paper's readings, on real "
            "data with no parameter set. Its results are in sweep.csv. To check a paper, give "
            "lab check the folder that lab run wrote."
        )
    homes = (folder_in(home, run.notebook) for home in (_home(run), paths.REFERENCE))
    theirs = next((table for found, table in map(sweeps.read_readings, homes) if found), None)
    if theirs is None:
        raise LabError(
            f"There is no reference for the readings of {run.notebook}; lab reference {folder} "
            "makes this sweep one."
        )
    timed_tables = {output.name for output in run.outputs if output.timing}
    is_timed = [claim["table"] in timed_tables for claim in run.claims]
    timed = run.table("claims")["claim"][is_timed]
    ours, theirs = (table[~table["claim"].isin(timed)] for table in (ours, theirs))
    return [f"sweep.csv, {difference}" for difference in _table_differences(ours, theirs)]


def _as_inferred(column: pd.Series) -> pd.Series:
    """So that a column compares the same whether or not its run recorded its type."""
    try:
        return pd.to_numeric(column.astype(object).fillna(np.nan))
    except ValueError:
        return column


def _table_differences(ours: pd.DataFrame, theirs: pd.DataFrame) -> list[str]:
    if list(ours) != list(theirs):
        return [f"columns {', '.join(ours)}; expected {', '.join(theirs)}"]
    if len(ours) != len(theirs):
        return [f"{len(ours)} rows; expected {len(theirs)}"]
    ours, found = ours.set_axis(theirs.index), []
    for column in theirs.columns.drop("seconds", errors="ignore"):
        a, b = (_as_inferred(table[column]) for table in (ours, theirs))
        same = (a.astype(object) == b.astype(object)) | (a.isna() & b.isna())
        if b.dtype.kind == "f":
            same |= (pd.to_numeric(a, errors="coerce") - b).abs() <= TOLERANCE * np.fmax(1, b.abs())
        found += [
            f"line {row + 2} ({theirs.loc[row].iloc[0]}), {column}: {a[row]}; expected {b[row]}"
            for row in theirs.index[~same]
        ]
    return found


def _default_reading(folder: Path) -> Run | None:
    """The default point's run, if `folder` is a sweep; which must then be fit for a reference."""
    if not (record := sweeps.read_record(folder)):
        return None
    sweeps.require_own(folder)
    run = read_run(folder / record["readings"]["default"]) if record.get("readings") else None
    if not run or run.data != "real" or run.changed.keys() - {BRIEF} or record["readings"]["fixed"]:
        raise LabError(f"{folder} is not a sweep of readings on real data, with no parameter set.")
    if (sweeps.read_readings(folder)[1]["verdict"] == "failed").any():
        raise LabError(f"Some readings in {folder} failed. Run the sweep again.")
    notebook = _notebook_of(run)
    data_now = [each["digests"] for each in DataChoice("real").credits(notebook, run.parameters)]
    if data_now != run.data_digests or not is_current(record["readings"], notebook):
        raise LabError(f"The paper has changed since {folder} was swept. Run the sweep again.")
    return run


def _renew_readings(run: Run) -> None:
    """If the code has changed and behaves as before, record that, to spare others the rehearsal."""
    folder = folder_in(_home(run), run.notebook)
    record = sweeps.read_record(folder).get("readings")
    notebook = _notebook_of(run)
    if record and record.get("rehearsal") and is_current(record, notebook):
        rehearsal = Rehearsal(**record["rehearsal"]).stamped(notebook)
        sweeps.replace_readings(folder, record | {"rehearsal": asdict(rehearsal)})


def write_reference(folders: Sequence[Path]) -> list[Path]:
    """Keep the runs' aggregate tables, the real runs' figures, and the sweeps' summaries.

    Nothing private is copied.
    """
    swept = {folder: run for folder in folders if (run := _default_reading(folder))}
    runs = [run for folder in folders if folder not in swept for run in runs_in(folder)]
    for run in runs:
        _require_not_own(run)
        if run.error or run.changed or run.data not in ("real", "sample"):
            raise LabError(f"{run.folder} is not a finished run with the default parameters.")
    for run in runs:
        kinds = ("table", "figure") if run.data == "real" else ("table",)
        outputs = [output for output in run.outputs if output.kind in kinds and not output.private]
        folder = _home(run) / run.data / run.notebook
        if earlier := read_run(folder):
            for output in earlier.outputs:
                (folder / output.file).unlink(missing_ok=True)
        elif folder.exists():
            raise LabError(f"{folder} is not a reference that lab wrote; move it.")
        folder.mkdir(parents=True, exist_ok=True)
        for file in ["claims.csv", *(output.file for output in outputs)]:
            shutil.copyfile(run.folder / file, folder / file)
        portable: dict[str, Any] = {"files": {}, "modules": [], "inputs": {"data": run.data}}
        replace(run, folder=folder, outputs=outputs, **portable).save()
        _renew_readings(run)
    for folder, run in swept.items():
        (kept := folder_in(_home(run), run.notebook)).mkdir(parents=True, exist_ok=True)
        sweeps.require_own(kept)
        for file in (*sweeps.FILES, "sweep.json"):
            shutil.copyfile(folder / file, kept / file)
    if any("paper" not in run.inputs for run in runs):
        text = markdown_report(read_runs(paths.REFERENCE / "real"))
        (paths.REFERENCE / "README.md").write_text(text, encoding="utf-8", newline="\n")
    return list(dict.fromkeys(map(_home, [*runs, *swept.values()])))
