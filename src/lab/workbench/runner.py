"""`lab run`: check everything first, then run each notebook apart from where its results go."""

import multiprocessing
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from multiprocessing.pool import IMapIterator, ThreadPool
from pathlib import Path
from typing import Any
from urllib.parse import quote

from tqdm import tqdm

from lab import paths, store
from lab.data import cache
from lab.data.catalogue import Dataset
from lab.data.runs import Run, read_run
from lab.errors import LabError, require_choice
from lab.parallel import Workers
from lab.paths import from_home
from lab.workbench import folders
from lab.workbench.delivery import deliver, mark_unfinished
from lab.workbench.fingerprints import job_fingerprints
from lab.workbench.job import Files, Job, perform
from lab.workbench.notebooks import PLACES, Notebook, find_notebook, notebooks
from lab.workbench.sources import DataChoice
from lab.workbench.watching import Watch

SECONDS_BETWEEN_REPORTS = 30  # writing the report takes a second
KERNEL_BYTES = 1.5e9  # the memory that a kernel needs on the real data
WAIT_SECONDS = 0.25  # for a kernel's result, before Ctrl-C gets a chance


def plan(
    names: Sequence[str | Path],
    given: Mapping[str, Any],
    data: str,
    gold: str = "",
    columns: Mapping[str, str] | None = None,
    fresh: bool = False,
    with_studies: bool = False,
) -> list[Job]:
    """Check all that a user asked for, and make a job of each notebook named.

    If none is named, that is each paper's notebook, and perhaps the studies of our methods too.
    Each parameter in `given` goes to every chosen notebook that has it, and one of them must.
    """
    if names and with_studies:
        raise LabError("Give either the names of notebooks, or --all.")
    named = list(dict.fromkeys(map(find_notebook, names)))
    chosen = named or list(notebooks(with_studies).values())
    _ = store.limit()  # raises now, before any work, if LAB_WORK_MB is mistyped
    for name in given:
        if name in PLACES:
            option = name.removesuffix("s")  # columns is --column
            raise LabError(f"Set {name} with --{option}, not as a parameter.")
        _require_parameter(name, chosen)

    jobs = []
    for notebook in chosen:
        _ = notebook.choices  # likewise for the .toml's [readings]
        description = notebook.path.with_suffix(".toml")
        files = {path.name: path.read_bytes() for path in (notebook.path, description)}
        source = DataChoice.resolve(notebook, data, gold, columns)
        jobs.append(Job(notebook, source, notebook.settings(given), files, fresh=fresh))
    if len({notebook.name for notebook in chosen}) < len(chosen):
        raise LabError("Two of these notebooks have one name; run each with its own --out.")
    if not names and jobs[0].source.kind == "own":
        raise LabError(f"Name the notebook that your data is for: {', '.join(notebooks())}.")
    return jobs


def _require_parameter(name: str, chosen: list[Notebook]) -> None:
    """Refuse a parameter that no chosen notebook has. If another one has it, say which."""
    known = [parameter for notebook in chosen for parameter in notebook.parameters]
    if name not in known:
        shipped = (each for each in notebooks(with_studies=True).values() if each.is_shipped)
        if others := [notebook.name for notebook in shipped if name in notebook.parameters]:
            raise LabError(
                f"The parameter {name} is not for this run, but for {', '.join(others)}."
            )
    require_choice("parameter", name, known)


def prepare(jobs: list[Job], targets: list[Path]) -> None:
    """Refuse folders that cannot take the results, then get any real data that is missing."""
    needed: dict[str, Dataset] = {}
    for job, target in zip(jobs, targets, strict=True):
        data_path = Path(job.source.data).resolve()
        if job.source.kind == "own" and target.resolve().is_relative_to(data_path):
            raise LabError(f"{target.parent} lies within your data; choose another with --out.")
        with folders.locked(target.parent):
            folders.require_replaceable(target)
        if job.source.kind == "real":
            needed |= {dataset.name: dataset for dataset in job.notebook.datasets}
    cache.fetch([dataset for dataset in needed.values() if not cache.locate(dataset)])


def _usual_seconds(job: Job) -> float:
    """How long the reference's run took, or 0 if there is none."""
    reference = read_run(paths.REFERENCE / job.source.kind / job.notebook.name)
    return reference.seconds if reference else 0


def _interruptibly(results: "IMapIterator[tuple[int, Files]]") -> Iterator[tuple[int, Files]]:
    """Yield a pool's results. On Windows, Ctrl-C cannot end a wait that has no timeout."""
    while True:
        try:
            result = results.next(timeout=WAIT_SECONDS)
        except multiprocessing.TimeoutError:
            continue
        except StopIteration:
            return
        yield result


def _perform_all(jobs: list[Job], workers: Workers) -> Generator[tuple[int, Files], None, None]:
    """Each job's position and files, as it ends. Kernels are processes, so threads will do."""
    if workers.scheduler or not jobs:
        yield from enumerate(workers.map(perform, jobs))
        return
    n_kernels = min(len(jobs), workers.count(KERNEL_BYTES))
    watch = Watch(sum(job.n_cells for job in jobs))
    pool = ThreadPool(n_kernels)

    def perform_at(position: int) -> tuple[int, Files]:
        return position, perform(jobs[position], watch)

    try:
        positions = range(len(jobs))
        ended: Iterator[tuple[int, Files]]
        if n_kernels == 1:
            ended = map(perform_at, positions)
        else:
            longest_first = sorted(positions, key=lambda position: -_usual_seconds(jobs[position]))
            ended = _interruptibly(pool.imap_unordered(perform_at, longest_first))
        for position, files in ended:
            with tqdm.external_write_mode():  # the caller may print
                yield position, files
    finally:
        watch.stop()
        pool.terminate()
        pool.join()


def run_jobs(
    jobs: list[Job], fingerprints: list[str], targets: list[Path], workers: Workers
) -> Iterator[Run]:
    """Run the jobs, and give their runs in the same order.

    Each is put in its place as soon as it ends, so an interrupt loses none that has finished.
    """
    started_ns = time.time_ns()
    delivered: dict[int, Run] = {}
    next_position = 0
    with closing(_perform_all(jobs, workers)) as ended:
        for position, files in ended:
            run = deliver(files, fingerprints[position], targets[position], started_ns)
            delivered[position] = run
            while next_position in delivered:
                yield delivered.pop(next_position)
                next_position += 1


def run_reported(jobs: list[Job], out: Path, workers: Workers) -> Iterator[Run]:
    """Run the jobs into folders of `out`, and write the report now and then, and at the end.

    What cannot be done is refused at once. The work is done as the runs are asked for.
    """
    targets = [out / job.notebook.name for job in jobs]
    jobs = [replace(job, report=f"../report.html#{quote(job.notebook.name)}") for job in jobs]
    folders.require_own_report(out)
    prepare(jobs, targets)
    mark_unfinished(jobs, targets)
    runs = run_jobs(jobs, job_fingerprints(jobs), targets, workers)
    return _with_reports(runs, out)


def _with_reports(runs: Iterator[Run], out: Path) -> Iterator[Run]:
    last_written = time.monotonic()
    try:
        for run in runs:
            if time.monotonic() - last_written > SECONDS_BETWEEN_REPORTS:
                folders.write_report(out)
                last_written = time.monotonic()
            yield run
    finally:
        folders.write_report(out)


def run(
    notebook: str | Path,
    parameters: Mapping[str, Any] | None = None,
    *,
    data: str | Path = "auto",
    gold: str | Path = "",
    columns: Mapping[str, str] | None = None,
    out: str | Path = "results/latest",
    fresh: bool = False,
) -> Run:
    """Run a notebook as `lab run` does. If it fails, that is a `LabError`.

    Parameters
    ----------
    notebook
        Its name or path, or a paper's folder.
    parameters
        The values to change, by name. `lab list` shows them.
    data
        "auto", "real", "sample", or the path of your own data.
    gold
        With your own data: a table of its right answers.
    columns
        Which of your headings to take for our names, as in {"title": "题目"}.
    out
        The folder for the run and the report.
    fresh
        Whether to compute everything, and use none of the work that earlier runs kept.

    Returns
    -------
    Run
        Its `table(name)` gives any of its tables, "claims" among them.

    Examples
    --------
    >>> run = lab.run("link_analysis", {"jump": 0.3}, data="sample")
    >>> run.changed, set(run.table("claims")["verdict"])
    ({'jump': 0.3}, {'sample data'})
    """
    jobs = plan([notebook], parameters or {}, str(data), str(gold), columns, fresh)
    (finished,) = run_reported(jobs, Path(from_home(out)), Workers())
    if finished.error:
        raise LabError(f"{finished.notebook} failed. {finished.error} See {finished.folder}.")
    return finished
