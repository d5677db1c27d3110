"""`lab sweep`: one run for each point of a grid, gathered into one table and one plot."""

import hashlib
import json
import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.runs import Run, read_run
from lab.data.spreadsheets import write_csv
from lab.display import plots
from lab.errors import LabError, require_choice
from lab.evaluate.claims import COLUMNS
from lab.files import file_digest, whole_file
from lab.parallel import Workers
from lab.workbench import folders, runner
from lab.workbench.parameters import Parameter

FORMAT = {"format": "lab-sweep", "version": 1}
MOST_POINTS = 10_000


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]
    job: runner.Job
    folder: Path

    def finished(self, fingerprint: str) -> Run | None:
        """Its stored run, if that is whole and came from this very notebook, library and data."""
        run = read_run(self.folder)
        return run if run and run.fingerprint == fingerprint and folders.is_whole(run) else None


def _values(given: Any, parameter: Parameter) -> list[Any]:
    """Typed values are separated by commas or, if each is itself a list, by semicolons."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, Iterable) else [given]
    by_semicolon = isinstance(parameter.usual, list) or ";" in given
    return [value.strip() for value in re.split(";" if by_semicolon else "[,，]", given)]


def plan(job: runner.Job, grid: Mapping[str, Any], given: Container[str], out: Path) -> list[Point]:
    """The job at each point of the grid, whose parameters may not also be `given`."""
    parameters = job.notebook.parameters
    for key in grid:
        require_choice("parameter", key, parameters)
        if key in given:
            raise LabError(f"{key} is both in the grid and fixed.")
    axes = [list(map(parameters[k].convert, _values(grid[k], parameters[k]))) for k in grid]
    if not (grid and 0 < math.prod(map(len, axes)) <= MOST_POINTS):
        raise LabError(f"The grid needs from one point to the limit of {MOST_POINTS:,}.")
    points = {}
    for combination in product(*axes):
        varied = dict(zip(grid, combination, strict=True))
        values = {key: _scalar(value) for key, value in varied.items()}
        folder = out / _folder_name(values)
        points[folder] = Point(values, replace(job, settings=job.settings | varied), folder)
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
    prints = runner.fingerprints([point.job for point in points])
    stored = list(map(Point.finished, points, prints))
    missing = [at for at, run in enumerate(stored) if run is None]
    jobs, targets = [points[at].job for at in missing], [points[at].folder for at in missing]
    runner.prepare(jobs, targets)
    fresh = runner.run_jobs(jobs, [prints[at] for at in missing], targets, workers)
    for point, run in zip(points, stored, strict=True):
        yield point, run or next(fresh), run is not None
    next(fresh, None)  # lets the workers go


def gather(results: list[tuple[Point, Run]], out: Path) -> pd.DataFrame:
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
    return table


def sweep(
    notebook: str | Path,
    grid: Mapping[str, Any],
    parameters: Mapping[str, Any] | None = None,
    *,
    data: str | Path = "auto",
    gold: str | Path = "",
    columns: Mapping[str, str] | None = None,
    out: str | Path | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a notebook at each point of the grid, as `lab sweep` does, and give `sweep.csv`."""
    (job,) = runner.plan([notebook], parameters or {}, str(data), str(gold), columns)
    folder = Path(out or Path("results/sweep", job.notebook.name))
    done = run_missing(plan(job, grid, parameters or {}, folder), folder, Workers(jobs, scheduler))
    return gather([(point, run) for point, run, _ in done], folder)
