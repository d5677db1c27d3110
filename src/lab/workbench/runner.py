"""`lab run`: check everything first, then run each notebook apart from where its results go."""

import hashlib
import json
import os
import time
from collections.abc import Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from multiprocessing.pool import ThreadPool
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any
from urllib.parse import quote

import nbformat
from nbformat.sign import NotebookNotary
from tqdm import tqdm

from lab import modules, paths, store
from lab.data import cache
from lab.data.runs import Run, read_run
from lab.errors import LabError, require_choice
from lab.parallel import Workers
from lab.paths import from_home
from lab.workbench import folders
from lab.workbench.notebooks import PLACES, Notebook, find_notebook, notebooks
from lab.workbench.records import new_run
from lab.workbench.sources import DataChoice
from lab.workbench.versions import library_digests, module_digests
from lab.workbench.watching import Watch

Files = dict[str, bytes]
REPORT_SECONDS = 30  # writing the report takes a second
KERNEL_BYTES = 1.5e9  # as on the real data


@dataclass(frozen=True)
class Job:
    """One notebook with its settings. It carries the notebook's files, so any worker can run it."""

    notebook: Notebook
    source: DataChoice
    settings: dict[str, Any]
    files: Files
    report: str = ""  # as its page should link to it
    fresh: bool = False  # whether to use none of the work that earlier runs kept


def fingerprints(jobs: list[Job]) -> list[str]:
    """Each changes with the notebook, the library, the packages, the data and the settings.

    Which modules a job imports is known only once it has run; see `with_modules`.
    """
    shared = [library_digests(), modules.installed_packages(), os.environ.get("PYTHONPATH")]
    credits: dict[str, Any] = {}

    def fingerprint(job: Job) -> str:
        code = module_digests(job.notebook)
        if not job.notebook.is_shipped:  # from elsewhere, an import could find another module
            code += [str(job.notebook.folder), str(Path.cwd())]
        inputs = repr([job.notebook, job.source, job.source.further(job.notebook, job.settings)])
        if inputs not in credits:
            credits[inputs] = job.source.credits(job.notebook, job.settings)
        facts = json.dumps([shared, code, job.source.columns, credits[inputs], job.settings])
        return hashlib.sha256(facts.encode() + b"".join(job.files.values())).hexdigest()

    return list(map(fingerprint, jobs))


def with_modules(fingerprint: str, signature: str) -> str:
    """A finished run's fingerprint: its job's, with the signature of the modules it imported."""
    return hashlib.sha256((fingerprint + signature).encode()).hexdigest()


def plan(
    names: Sequence[str | Path],
    given: Mapping[str, Any],
    data: str,
    gold: str = "",
    columns: Mapping[str, str] | None = None,
    fresh: bool = False,
) -> list[Job]:
    """A parameter goes to each chosen notebook that has it, and one of them must."""
    chosen = list(dict.fromkeys(map(find_notebook, names))) or list(notebooks().values())
    store.limit()  # a slip in it is refused before any work
    for name in given:
        if name in PLACES:
            raise LabError(f"Set {name} with --{name.removesuffix('s')}, not as a parameter.")
        require_choice("parameter", name, (key for book in chosen for key in book.parameters))
    jobs = []
    for book in chosen:
        book.readings  # noqa: B018 (a slip there is refused before any work)
        files = {
            path.name: path.read_bytes() for path in (book.path, book.path.with_suffix(".toml"))
        }
        source = DataChoice.settled(book, data, gold, columns)
        jobs.append(Job(book, source, book.settings(given), files, fresh=fresh))
    if len({book.name for book in chosen}) < len(chosen):
        raise LabError("Two of these notebooks have one name; run each with its own --out.")
    if not names and jobs[0].source.kind == "own":
        raise LabError(f"Name the notebook that your data is for: {', '.join(notebooks())}.")
    return jobs


def prepare(jobs: list[Job], targets: list[Path]) -> None:
    """Refuse folders that cannot take the results, then get any real data that is missing."""
    for job, target in zip(jobs, targets, strict=True):
        if job.source.kind == "own" and target.resolve().is_relative_to(
            Path(job.source.data).resolve()
        ):
            raise LabError(f"{target.parent} lies within your data; choose another with --out.")
        with folders.locked(target.parent):
            folders.require_replaceable(target)
    needed = {d.name: d for job in jobs if job.source.kind == "real" for d in job.notebook.datasets}
    cache.fetch([dataset for dataset in needed.values() if not cache.locate(dataset)])


def _write(files: Files, folder: str) -> Path:
    for name, content in files.items():
        Path(folder, Path(name).name).write_bytes(content)
    return Path(folder)


def perform(job: Job, watch: Watch | None = None) -> Files:
    """Execute the job, and give its run folder's files. A failure has an `error` and no results."""
    from lab.display.notebook_page import notebook_page
    from lab.workbench.kernel import execute

    name, started = job.notebook.name, time.perf_counter()
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        staging = _write(job.files, folder)
        notebook = Notebook(staging / f"{name}.ipynb", job.notebook.folder)
        failure = new_run(notebook, job.source, job.settings, staging / "failed run")
        places = {key: value for key, value in vars(job.source).items() if value} | {"out": folder}
        executed, error = execute(
            notebook, job.settings | places, watch or Watch(), fresh=job.fresh
        )
        run = None if error else read_run(staging / name)
        if run is None:
            unfinished = (
                f'It wrote no results: it must call lab.start("{name}", ...) and run.finish().'
            )
            run = replace(failure, error=error or unfinished)
            run.folder.mkdir()
        replace(run, seconds=round(time.perf_counter() - started, 1)).save()
        for cell in executed.cells:
            if "injected-parameters" in cell.metadata.get("tags", ()):
                # The staging folder is gone by the time that anyone reads this or runs it again.
                kept = {**job.settings, **places}.items()
                lines = (f"{key} = {value!r}" for key, value in kept if key != "out")
                cell.source = "\n".join(["# The parameters of this run", *lines])
        nbformat.write(executed, run.folder / f"{name}.ipynb")
        (run.folder / f"{name}.html").write_text(
            notebook_page(executed, run.title, job.report), encoding="utf-8"
        )
        return {path.name: path.read_bytes() for path in run.folder.iterdir()}


def _beside(target: Path, state: str) -> Path:
    return target.with_name(f"{target.name}.{state}")


def mark_unfinished(jobs: list[Job], targets: list[Path]) -> None:
    """Said beforehand, so that not even a kill leaves a run looking new or whole."""
    for job, target in zip(jobs, targets, strict=True):
        with TemporaryDirectory() as folder, suppress(LabError):
            run = new_run(job.notebook, job.source, job.settings, Path(folder))
            run.error = "It was interrupted, or is still running."
            folders.publish(run, _beside(target, "failed"))
    for out in {target.parent for target in targets if read_run(target)}:
        folders.write_report(out)


def _deliver(files: Files, fingerprint: str, target: Path, started_ns: int) -> Run:
    """A failure goes to `NAME.failed`, so that an earlier result in `NAME` stays as it was."""
    failed = _beside(target, "failed")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        run = read_run(_write(files, folder))
        assert run is not None
        # After an edit during the work, it is not known which code ran, so it must run again.
        if not modules.edited_since(run.modules, started_ns):
            run.fingerprint = with_modules(
                fingerprint, "".join(map(modules.signature, run.modules))
            )
        # Unsigned, JupyterLab would blank the graphs.
        NotebookNotary().sign(nbformat.read(run.folder / f"{run.notebook}.ipynb", as_version=4))
        try:
            folders.publish(run, failed if run.error else target)
        except (LabError, OSError) as error:
            cause = f"{target} could not be replaced ({getattr(error, 'strerror', error)})."
            kept = _rescued(run, _beside(target, "new"))
            return replace(
                run, error=f"{run.error} {cause} The run is in {kept}.".strip(), folder=kept
            )
    if not run.error:
        folders.withdraw(failed)
    return replace(run, folder=failed if run.error else target)


def _rescued(run: Run, place: Path) -> Path:
    """As when a table of the earlier run is open in Excel, or the output's disk is full."""
    try:
        folders.publish(run, place)
    except (LabError, OSError):
        return run.folder.rename(Path(mkdtemp(prefix="lab-")) / run.notebook)
    return place


def _usual_seconds(job: Job) -> float:
    reference = read_run(paths.REFERENCE / job.source.kind / job.notebook.name)
    return reference.seconds if reference else 0


def _performed(jobs: list[Job], workers: Workers) -> Generator[tuple[int, Files], None, None]:
    """Each job's number and files, as it ends. Kernels are processes, so threads will do."""
    if workers.scheduler or not jobs:
        yield from enumerate(workers.map(perform, jobs))
        return
    count = min(len(jobs), workers.count(KERNEL_BYTES))
    order = sorted(range(len(jobs)), key=lambda at: -_usual_seconds(jobs[at]) * (count > 1))
    cells = (json.loads(job.files[job.notebook.path.name])["cells"] for job in jobs)
    watch, pool = Watch(sum(len(own) + 1 for own in cells)), ThreadPool(count)  # with parameters
    each: Any = pool.imap_unordered if count > 1 else map
    try:
        for ended in each(lambda at: (at, perform(jobs[at], watch)), order):
            with tqdm.external_write_mode():
                yield ended
    finally:
        watch.stop()
        pool.terminate()
        pool.join()


def run_jobs(
    jobs: list[Job],
    prints: list[str],
    targets: list[Path],
    workers: Workers,
) -> Iterator[Run]:
    """The runs in the jobs' order. Each is put in its place as it ends, before any interrupt."""
    waiting, turn, started_ns = dict[int, Run](), 0, time.time_ns()
    with closing(_performed(jobs, workers)) as performed:
        for at, files in performed:
            waiting[at] = _deliver(files, prints[at], targets[at], started_ns)
            while turn in waiting:
                yield waiting.pop(turn)
                turn += 1


def run_reported(jobs: list[Job], out: Path, workers: Workers) -> Iterator[Run]:
    """Refuses at once what cannot be done. The report is written now and then, and at the end."""
    targets = [out / job.notebook.name for job in jobs]
    jobs = [replace(job, report=f"../report.html#{quote(job.notebook.name)}") for job in jobs]
    folders.require_own_report(out)
    prepare(jobs, targets)
    mark_unfinished(jobs, targets)
    return _reporting(run_jobs(jobs, fingerprints(jobs), targets, workers), out)


def _reporting(runs: Iterator[Run], out: Path) -> Iterator[Run]:
    written = time.monotonic()
    try:
        for run in runs:
            if time.monotonic() - written > REPORT_SECONDS:
                folders.write_report(out)
                written = time.monotonic()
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
