"""Putting a finished run in its place: whole, one at a time, and never over a user's files."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from lab import paths
from lab.data.runs import Run, read_run, read_runs
from lab.display.report import MARKER, html_report
from lab.errors import LabError
from lab.files import file_digest, has_marker, whole_file

_REMEDY = "Move it, or write to another folder with --out."


def _own_files(folder: Path) -> set[str]:
    """The files in `folder` that are still exactly as `lab` wrote them."""
    run = read_run(folder)
    if run is None:
        return set()
    present = (path for path in folder.iterdir() if path.is_file())
    return {"run.json"} | {p.name for p in present if run.files.get(p.name) == file_digest(p)}


def is_whole(run: Run) -> bool:
    return run.files.keys() <= _own_files(run.folder)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold the folder against other runs, and mend any swap that a kill cut short."""
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lab.lock"):
        for old in out.glob(".*.lab-old"):
            target = out / old.name[1:].removesuffix(".lab-old")
            if target.exists():
                _retire(old, target)
            else:
                old.rename(target)
        for unfinished in out.glob(".*.lab-new"):
            shutil.rmtree(unfinished)
        yield


def _retire(old: Path, target: Path) -> None:
    """Delete what `lab` wrote in `old`, and hand everything else on to `target`."""
    own = _own_files(old)
    for path in sorted(old.iterdir(), key=lambda path: path.name == "run.json"):
        if path.name in own:
            path.unlink()
        else:
            target.mkdir(exist_ok=True)
            path.rename(target / path.name)
    old.rmdir()


def require_replaceable(target: Path, incoming: set[str] | None = None) -> None:
    """Refuse if a new run in `target` would replace something that `lab` did not write."""
    if not target.exists():
        return
    run = read_run(target)
    if target.is_symlink() or not target.is_dir() or (run is None and any(target.iterdir())):
        raise LabError(f"{target} exists and is damaged, or is not a run that lab wrote. {_REMEDY}")
    for name in sorted({*(run.files if run else ()), *(incoming or ())} - _own_files(target)):
        if (target / name).exists():
            raise LabError(f"{target / name} was changed or added since lab wrote there. {_REMEDY}")


def require_own_report(out: Path) -> None:
    report = out / "report.html"
    if report.exists() and not has_marker(report, MARKER):
        raise LabError(f"{report} exists and is not a report that lab wrote. {_REMEDY}")


def publish(run: Run, target: Path) -> None:
    """Copy the run's folder to `target`, replacing an earlier run there."""
    staged = sorted(path for path in run.folder.iterdir() if path.name != "run.json")
    run.files = {path.name: file_digest(path) for path in staged}
    run.save()
    new, old = (target.with_name(f".{target.name}.lab-{age}") for age in ("new", "old"))
    with locked(target.parent):
        require_replaceable(target, set(run.files))
        new.mkdir()
        for path in run.folder.iterdir():
            shutil.copyfile(path, new / path.name)
        if target.exists():
            target.rename(old)
        new.rename(target)
        if old.exists():
            _retire(old, target)


def withdraw(target: Path) -> None:
    """Remove a run, keeping any files of the user's."""
    with locked(target.parent):
        if read_run(target):
            _retire(target.rename(target.with_name(f".{target.name}.lab-old")), target)


def write_report(out: Path) -> Path:
    with locked(out):
        require_own_report(out)
        page = html_report(read_runs(out), read_runs(paths.REFERENCE / "real"))
        with whole_file(out / "report.html") as scratch:
            scratch.write_text(page, encoding="utf-8")
    return out / "report.html"
