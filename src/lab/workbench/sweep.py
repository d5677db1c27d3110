"""`lab sweep`: one run for each point of a grid, gathered into one table and one plot."""

import hashlib
import json
import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.runs import Run, read_run
from lab.data.spreadsheets import write_csv
from lab.display import plots
from lab.errors import LabError
from lab.evaluate.claims import COLUMNS
from lab.files import file_digest, whole_file
from lab.parallel import Workers
from lab.workbench import folders, runner
from lab.workbench.notebooks import find_notebook

FORMAT = {"format": "lab-sweep", "version": 1}
MOST_POINTS = 10_000


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]
    job: runner.Job
    folder: Path

    def finished(self) -> Run | None:
        """Its stored run, if that is whole and came from this very notebook, library and data."""
        run = read_run(self.folder)
        return (
            run
            if run and run.fingerprint == self.job.fingerprint and folders.is_whole(run)
            else None
        )


def plan(
    name: str, grid: Mapping[str, str], given: Mapping[str, str], out: Path, **source: str
) -> list[Point]:
    """Values are separated by commas or, for a parameter that is itself a list, by semicolons."""
    parameters = find_notebook(name).parameters
    if both := grid.keys() & given.keys():
        raise LabError(f"{min(both)} is both in the grid and fixed with -p.")
    axes = []
    for key, text in grid.items():
        is_list = key in parameters and isinstance(parameters[key].usual, list)
        axes.append(
            [value.strip() for value in re.split(";" if is_list or ";" in text else "[,，]", text)]
        )
    if math.prod(map(len, axes)) > MOST_POINTS:
        raise LabError(f"The grid has more than the limit of {MOST_POINTS:,} points.")
    points = {}
    for combination in product(*axes):
        (job,) = runner.plan(
            [name], {**given, **dict(zip(grid, combination, strict=True))}, **source
        )
        values = {key: _scalar(job.settings[key]) for key in grid}
        folder = out / _folder_name(values)
        points[folder] = Point(values, job, folder)
    return list(points.values())


def _scalar(value: Any) -> Any:
    return ",".join(map(str, value)) if isinstance(value, list) else value


def _folder_name(values: dict[str, Any]) -> str:
    """Readable where it can be, and distinct on any file system."""
    name = ",".join(f"{key}={value}" for key, value in values.items())
    safe = re.sub(r"[^\w=,.-]", "_", name.lower())[:60].rstrip(".")
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def _digests(out: Path) -> dict[str, str]:
    files = (out / "sweep.csv", out / "sweep.png")
    return {path.name: file_digest(path) for path in files if path.exists()}


def _require_own_summary(out: Path) -> None:
    record, known = out / "sweep.json", []
    if record.exists():
        try:
            stored = json.loads(record.read_bytes())
            known = list({FORMAT["format"]: stored["digests"]}[stored["format"]])
        except (ValueError, KeyError, TypeError):
            raise LabError(
                f"{record} is damaged, or is not lab's. Move it, with sweep.csv and sweep.png, "
                "or choose another --out. Finished points are kept."
            ) from None
    for name, digest in _digests(out).items():
        if digest not in known:
            raise LabError(
                f"{out / name} is not as lab wrote it. Move it, or choose another --out."
            )


def run_missing(
    points: list[Point], out: Path, workers: Workers
) -> Iterator[tuple[Point, Run, bool]]:
    """Each point with its run, and whether that was already there."""
    with folders.locked(out):
        _require_own_summary(out)
    stored = [point.finished() for point in points]
    missing = [point for point, run in zip(points, stored, strict=True) if run is None]
    jobs, targets = [point.job for point in missing], [point.folder for point in missing]
    runner.prepare(jobs, targets)
    fresh = runner.run_jobs(jobs, targets, workers)
    for point, run in zip(points, stored, strict=True):
        yield point, run or next(fresh), run is not None
    next(fresh, None)  # lets the workers go


def gather(results: list[tuple[Point, Run]], out: Path) -> None:
    """A row for each claim at each point, and one for each point that failed."""
    rows = []
    for point, run in results:
        claims = [{"verdict": "failed"}] if run.error else run.table("claims").to_dict("records")
        rows += [point.values | claim | {"error": run.error} for claim in claims]
    keys = list(results[0][0].values)
    table = pd.DataFrame(rows, columns=[*keys, *COLUMNS, "error"])
    figure = plots.sweep(table, keys, sample=results[0][1].data == "sample")
    with folders.locked(out):
        _require_own_summary(out)
        with whole_file(out / "sweep.csv") as csv, whole_file(out / "sweep.png") as picture:
            write_csv(table, csv)
            figure.savefig(picture)
            # Old digests and new, so that a kill between the renames leaves both files known.
            digests = [*_digests(out).values(), file_digest(csv), file_digest(picture)]
            with whole_file(out / "sweep.json") as record:
                record.write_text(json.dumps(FORMAT | {"digests": digests}), encoding="utf-8")
