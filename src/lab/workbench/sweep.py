"""`lab sweep`: one run for each reading, or each point of a grid, gathered in a table and plot."""

import hashlib
import logging
import math
import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sized
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from lab import modules
from lab.data import sweeps
from lab.data.runs import BRIEF_PARAMETER, Run, marked_as_sample, read_run
from lab.display.report.claims import claim_rows
from lab.display.sweep_plots import along_grid, specification_curves
from lab.errors import LabError, require_choice
from lab.evaluate.claims import COLUMNS
from lab.evaluate.survival import own_verdict, survival
from lab.names import unused_name
from lab.parallel import Workers
from lab.paths import from_home
from lab.workbench import folders, readings, runner
from lab.workbench.fingerprints import job_fingerprints, run_fingerprint
from lab.workbench.job import Job
from lab.workbench.notebooks import Notebook
from lab.workbench.pairing import COLUMNS as PAIRED_COLUMNS
from lab.workbench.pairing import Pairing, with_holm_by_table
from lab.workbench.parameters import Parameter
from lab.workbench.rehearsal import Rehearsal

MAX_POINTS = 10_000
MAX_NAME_CHARACTERS = 60  # of a point's folder
NAME_DIGEST_CHARACTERS = 8  # added to a name that had to be altered
log = logging.getLogger("lab")


@dataclass(frozen=True)
class Point:
    """One run of a sweep: the values that are varied, its job, and where its results go."""

    values: dict[str, Any]
    job: Job
    folder: Path

    def stored_run(self, job_fingerprint: str, signature: Callable[[str], str]) -> Run | None:
        """The run in its folder, if that is whole and came from this very code and data.

        `signature` gives that of a module's place as it is now.
        """
        run = read_run(self.folder)
        if run is None or not folders.is_intact(run):
            return None
        expected = run_fingerprint(job_fingerprint, map(signature, run.modules))
        return run if run.fingerprint == expected else None


def plan(job: Job, grid: Mapping[str, Any], fixed: Container[str], out: Path) -> list[Point]:
    """The job at each point of the grid. Without a grid, at each reading, the default first.

    `fixed` are the parameters that the user has set.
    """
    settings = job.settings
    if grid:
        variations = _grid_points(job, grid, fixed)
    else:
        variations = _reading_points(job, fixed)
        if BRIEF_PARAMETER in settings and BRIEF_PARAMETER not in fixed:
            settings = settings | {BRIEF_PARAMETER: True}  # only the claims are wanted

    points = {}  # by folder, which drops repeats
    for varied in variations:
        if clashing := varied.keys() & {*COLUMNS, "error"}:
            raise LabError(
                f"A sweep's table has a column {min(clashing)} of its own; rename that parameter."
            )
        values = {name: readings.as_cell(value) for name, value in varied.items()}
        folder = out / _folder_name(values)
        points[folder] = Point(values, replace(job, settings=settings | varied), folder)
    return list(points.values())


def _grid_points(job: Job, grid: Mapping[str, Any], fixed: Container[str]) -> list[dict[str, Any]]:
    """Every combination of the grid's values."""
    parameters = job.notebook.parameters
    for name in grid:
        require_choice("parameter", name, parameters)
        if name in fixed:
            raise LabError(f"{name} is both in the grid and fixed.")
    axes = [_axis(parameters[name], given) for name, given in grid.items()]
    _require_within_limit(axes)
    return [dict(zip(grid, combination, strict=True)) for combination in product(*axes)]


def _axis(parameter: Parameter, given: object) -> list[object]:
    """One parameter's checked values, from a value, a list of them, or a text that was typed.

    Typed values are separated by commas or, if each is itself a list, by semicolons.
    """
    values: Iterable[object]
    if isinstance(given, str):
        by_semicolon = isinstance(parameter.usual, list) or ";" in given
        separator = ";" if by_semicolon else "[,，]"
        values = [value.strip() for value in re.split(separator, given)]
    else:
        values = given if isinstance(given, Iterable) else [given]
    return [parameter.convert(value) for value in values]


def _reading_points(job: Job, fixed: Container[str]) -> list[dict[str, Any]]:
    """Every reading of the choices that are not fixed."""
    free = {name: values for name, values in job.notebook.choices.items() if name not in fixed}
    if not free:
        cause = "are all fixed" if job.notebook.choices else "are not declared in its .toml"
        raise LabError(f"The readings of {job.notebook.name} {cause}; give a --grid to sweep.")
    _require_within_limit(free.values())
    default = {name: job.settings[name] for name in free}
    points = readings.combinations(job.notebook, default)
    for name, value in _not_installed(job.notebook):
        if name in free and value != default[name]:
            package = job.notebook.needs_package(name, value)
            log.warning(
                "The reading %s = %s is left out: %s is not installed.", name, value, package
            )
            points = [point for point in points if point[name] != value]
    return points


def _not_installed(notebook: Notebook) -> Iterator[tuple[str, object]]:
    """Each choice and value that needs a package which is not here."""
    for name, values in notebook.choices.items():
        for value in values:
            package = notebook.needs_package(name, value)
            if package and find_spec(package) is None:
                yield name, value


def _require_within_limit(axes: Iterable[Sized]) -> None:
    n_points = math.prod(map(len, axes))
    if not 0 < n_points <= MAX_POINTS:
        raise LabError(f"A sweep needs from one point to the limit of {MAX_POINTS:,}.")


def _folder_name(values: dict[str, Any]) -> str:
    """A name for a point that is readable where it can be, and distinct on any file system.

    >>> _folder_name({"beta": 0.5, "update": "all"})
    'beta=0.5,update=all'
    """
    name = ",".join(f"{key}={value}" for key, value in values.items())
    safe = re.sub(r"[^\w=,.-]", "_", name.lower())
    safe = safe[:MAX_NAME_CHARACTERS].rstrip(".")
    if safe == name:
        return name
    digest = hashlib.sha256(name.encode()).hexdigest()
    return f"{safe}-{digest[:NAME_DIGEST_CHARACTERS]}"


def run_missing(
    points: list[Point], out: Path, workers: Workers
) -> Iterator[tuple[Point, Run, bool]]:
    """Run the points that have no stored run. Gives each point, its run, and if it was stored."""
    with folders.locked(out):
        sweeps.require_unchanged(out)
    fingerprints = job_fingerprints([point.job for point in points])
    signature = cache(modules.signature)  # the points import much the same modules
    stored = [
        point.stored_run(fingerprint, signature)
        for point, fingerprint in zip(points, fingerprints, strict=True)
    ]

    missing = [position for position, run in enumerate(stored) if run is None]
    jobs = [points[position].job for position in missing]
    targets = [points[position].folder for position in missing]
    runner.prepare(jobs, targets)
    missing_fingerprints = [fingerprints[position] for position in missing]
    new_runs = runner.run_jobs(jobs, missing_fingerprints, targets, workers)
    for point, run in zip(points, stored, strict=True):
        if run is None:
            yield point, next(new_runs), False
        else:
            yield point, run, True
    next(new_runs, None)  # lets the workers go


def gather(results: list[tuple[Point, Run]], out: Path, of_readings: bool) -> pd.DataFrame:
    """Write a sweep's table and plot. Gives the table, with a row for each claim at each point.

    A point that failed has one row. A sweep `of_readings` also gets a table of each claim's
    survival; its first point is the default reading.
    """
    first_point, first_run = results[0]
    varied = list(first_point.values)
    is_sample = first_run.data == "sample"

    rows = []
    for point, run in results:
        claims = [{"verdict": "failed"}] if run.error else run.table("claims").to_dict("records")
        rows += [claim | point.values | {"error": run.error} for claim in claims]
    table = pd.DataFrame(rows, columns=[*varied, *COLUMNS, "error"])
    table["verdict"] = table["verdict"].map(own_verdict)

    contents: dict[str, pd.DataFrame | Figure] = {"sweep.csv": table}
    if not first_run.error and first_run.answers and len(results) > 1:
        contents["paired.csv"] = _paired_tests(results)
    record = None
    if of_readings and not first_run.error:
        thresholds = {claim["claim"]: claim["line"] for claim in claim_rows(first_run)}
        default = first_point.values
        contents["sweep.png"] = specification_curves(table, default, thresholds, is_sample)
        contents["survival.csv"] = survival(table, default).round(6)
        record = _readings_record(first_point, [run for _, run in results])
    else:
        contents["sweep.png"] = along_grid(table, varied, is_sample)
    with folders.locked(out):
        sweeps.write_sweep(out, contents, record)
    return table


def _paired_tests(results: list[tuple[Point, Run]]) -> pd.DataFrame:
    """Test each point's answers against the first's, as `lab diff` does, in the main tables.

    Holm's correction is over all the points of each table. `note` says why there is no test.
    """
    (first_point, first_run), *others = results
    main_answers = [kept for kept in first_run.answers if kept.page]
    pairing = Pairing(replace(first_run, answers=main_answers))
    ours = [*PAIRED_COLUMNS, "note"]
    headings = {name: unused_name(name, ours) for name in first_point.values}
    rows = []
    for point, run in others:
        tests, untested = pairing.test(run)
        values = {headings[name]: value for name, value in point.values.items()}
        rows += [values | test for test in tests.to_dict("records")]
        rows += [values | {"table": table, "note": why} for table, why in untested.items()]
    table = with_holm_by_table(pd.DataFrame(rows, columns=[*headings.values(), *ours]))
    return marked_as_sample(table) if first_run.data == "sample" else table


def _readings_record(default: Point, runs: list[Run]) -> dict[str, Any]:
    """What `sweep.json` says of a sweep of readings. The first run is the default's."""
    notebook = default.job.notebook
    choices = list(default.values)
    incomplete = {name for name, _ in _not_installed(notebook)}
    fixed = sorted(notebook.choices.keys() - choices | incomplete)
    rehearsal = None
    if readings.can_be_reference(runs[0], fixed):  # no other sweep needs one
        reading = {name: default.job.settings[name] for name in choices}
        rehearsal = asdict(Rehearsal.of(notebook, reading, runs))
    return {
        "choices": choices,
        "default": default.folder.name,
        "fixed": fixed,
        "declared": readings.declared_digest(notebook),
        "data": runs[0].data_digests,
        "rehearsal": rehearsal,
    }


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
    results = [(point, run) for point, run, _ in done]
    return gather(results, folder, of_readings=not grid)
