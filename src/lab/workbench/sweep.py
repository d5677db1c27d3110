"""`lab sweep`: one run for each reading, or each point of a grid, gathered in a table and plot."""

import hashlib
import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, replace
from functools import cache
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd

from lab import modules
from lab.data import sweeps
from lab.data.runs import BRIEF, Run, read_run
from lab.display.report import claim_rows
from lab.display.sweep_plots import along_grid, specification_curves
from lab.errors import LabError, require_choice
from lab.evaluate.claims import COLUMNS
from lab.evaluate.survival import survival
from lab.parallel import Workers
from lab.paths import from_home
from lab.workbench import folders, readings, runner
from lab.workbench.parameters import Parameter
from lab.workbench.rehearsal import Rehearsal

MOST_POINTS = 10_000


@dataclass(frozen=True)
class Point:
    values: dict[str, Any]
    job: runner.Job
    folder: Path

    def finished(self, fingerprint: str, signature: Callable[[str], str]) -> Run | None:
        """Its stored run, if that is whole and came from this very code and data.

        `signature` gives that of a module's place as it is now.
        """
        run = read_run(self.folder)
        if run is None or not folders.is_whole(run):
            return None
        now = runner.with_modules(fingerprint, "".join(map(signature, run.modules)))
        return run if run.fingerprint == now else None


def _values(given: Any, parameter: Parameter) -> list[Any]:
    """Typed values are separated by commas or, if each is itself a list, by semicolons."""
    if not isinstance(given, str):
        return list(given) if isinstance(given, Iterable) else [given]
    by_semicolon = isinstance(parameter.usual, list) or ";" in given
    return [value.strip() for value in re.split(";" if by_semicolon else "[,，]", given)]


def _grid(job: runner.Job, grid: Mapping[str, Any], given: Container[str]) -> list[dict[str, Any]]:
    parameters = job.notebook.parameters
    for key in grid:
        require_choice("parameter", key, parameters)
        if key in given:
            raise LabError(f"{key} is both in the grid and fixed.")
    axes = [list(map(parameters[k].convert, _values(grid[k], parameters[k]))) for k in grid]
    _require_few(math.prod(map(len, axes)))
    return [dict(zip(grid, combination, strict=True)) for combination in product(*axes)]


def _readings(job: runner.Job, given: Container[str]) -> list[dict[str, Any]]:
    """A choice that is `given` stays fixed."""
    free = {name: values for name, values in job.notebook.readings.items() if name not in given}
    if not free:
        lack = "are all fixed" if job.notebook.readings else "are not declared in its .toml"
        raise LabError(f"The readings of {job.notebook.name} {lack}; give a --grid to sweep.")
    _require_few(math.prod(map(len, free.values())))
    return readings.combinations(job.notebook, {name: job.settings[name] for name in free})


def _require_few(points: int) -> None:
    if not 0 < points <= MOST_POINTS:
        raise LabError(f"A sweep needs from one point to the limit of {MOST_POINTS:,}.")


def plan(job: runner.Job, grid: Mapping[str, Any], given: Container[str], out: Path) -> list[Point]:
    """The job at each point of the grid. Without a grid, at each reading, the default first."""
    brief = {BRIEF: True} if not grid and BRIEF in job.settings and BRIEF not in given else {}
    points = {}
    for varied in _grid(job, grid, given) if grid else _readings(job, given):
        if clashing := varied.keys() & {*COLUMNS, "error"}:
            raise LabError(
                f"A sweep's table has a column {min(clashing)} of its own; rename that parameter."
            )
        values = {key: readings.scalar(value) for key, value in varied.items()}
        folder = out / _folder_name(values)
        points[folder] = Point(values, replace(job, settings=job.settings | brief | varied), folder)
    return list(points.values())


def _folder_name(values: dict[str, Any]) -> str:
    """Readable where it can be, and distinct on any file system."""
    name = ",".join(f"{key}={value}" for key, value in values.items())
    safe = re.sub(r"[^\w=,.-]", "_", name.lower())[:60].rstrip(".")
    return name if safe == name else f"{safe}-{hashlib.sha256(name.encode()).hexdigest()[:8]}"


def run_missing(
    points: list[Point], out: Path, workers: Workers
) -> Iterator[tuple[Point, Run, bool]]:
    """Each point with its run, and whether that was already there."""
    with folders.locked(out):
        sweeps.require_own(out)
    prints = runner.fingerprints([point.job for point in points])
    signature = cache(modules.signature)  # the points import much the same modules
    stored = [point.finished(at, signature) for point, at in zip(points, prints, strict=True)]
    missing = [at for at, run in enumerate(stored) if run is None]
    jobs, targets = [points[at].job for at in missing], [points[at].folder for at in missing]
    runner.prepare(jobs, targets)
    fresh = runner.run_jobs(jobs, [prints[at] for at in missing], targets, workers)
    for point, run in zip(points, stored, strict=True):
        yield point, run or next(fresh), run is not None
    next(fresh, None)  # lets the workers go


def _record(default: Point, runs: list[Run]) -> dict[str, Any]:
    """Of a sweep of readings. Only one that could become the reference needs a rehearsal."""
    notebook, choices = default.job.notebook, list(default.values)
    fixed = sorted(notebook.readings.keys() - choices)
    rehearsal = None
    if runs[0].data == "real" and not fixed and runs[0].changed.keys() <= {BRIEF}:
        reading = {name: default.job.settings[name] for name in choices}
        rehearsal = asdict(Rehearsal.of(notebook, reading, runs))
    return {
        "choices": choices,
        "default": default.folder.name,
        "fixed": fixed,
        "declared": readings.declared(notebook),
        "data": runs[0].data_digests,
        "rehearsal": rehearsal,
    }


def gather(results: list[tuple[Point, Run]], out: Path, of_readings: bool) -> pd.DataFrame:
    """A row for each claim at each point, and one for each point that failed."""
    rows = []
    for point, run in results:
        claims = [{"verdict": "failed"}] if run.error else run.table("claims").to_dict("records")
        rows += [claim | point.values | {"error": run.error} for claim in claims]
    first, run = results[0]
    keys, sample = list(first.values), run.data == "sample"
    record: dict[str, Any] | None = None
    table = pd.DataFrame(rows, columns=[*keys, *COLUMNS, "error"])
    contents: dict[str, Any] = {"sweep.csv": table}
    if of_readings and not run.error:
        lines = {claim["claim"]: claim["line"] for claim in claim_rows(run)}
        contents["sweep.png"] = specification_curves(table, first.values, lines, sample)
        contents["survival.csv"] = survival(table, first.values).round(6)
        record = _record(first, [run for _, run in results])
    else:
        contents["sweep.png"] = along_grid(table, keys, sample)
    with folders.locked(out):
        sweeps.write_sweep(out, contents, record)
    return table


def sweep(
    notebook: str | Path,
    grid: Mapping[str, Any] | None = None,
    parameters: Mapping[str, Any] | None = None,
    *,
    data: str | Path = "auto",
    gold: str | Path = "",
    columns: Mapping[str, str] | None = None,
    out: str | Path | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> pd.DataFrame:
    """Run a notebook at each point of a grid, or under each of its readings, as `lab sweep` does.

    Parameters
    ----------
    notebook
        Its name or path, or a paper's folder.
    grid
        The values to try, by parameter. Without it, the readings in its `.toml` are tried.
    parameters
        Values that stay fixed.
    data
        "auto", "real", "sample", or the path of your own data.
    gold
        With your own data: a table of its right answers.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    out
        The sweep's folder. By default, results/sweep/NAME.
    jobs, scheduler
        How many processes to use, with -1 for every core; or the address of a Dask cluster.

    Returns
    -------
    DataFrame
        A row for each claim at each point, as in `sweep.csv`.

    Examples
    --------
    >>> claims = lab.sweep("link_analysis", {"jump": [0.1, 0.3]}, data="sample")
    >>> claims["jump"].unique().tolist()
    [0.1, 0.3]
    """
    (job,) = runner.plan([notebook], parameters or {}, str(data), str(gold), columns)
    folder = Path(from_home(out) or Path("results/sweep", job.notebook.name))
    points = plan(job, grid or {}, parameters or {}, folder)
    done = run_missing(points, folder, Workers(jobs, scheduler))
    return gather([(point, run) for point, run, _ in done], folder, not grid)
