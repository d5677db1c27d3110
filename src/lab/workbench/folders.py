"""Putting a finished run in its place: whole, one at a time, and never over a user's files.

A run replaces the folder NAME by a swap. It is copied to `.NAME.lab-new`, NAME is renamed
`.NAME.lab-old`, and the new folder is renamed NAME. Then the old one is retired. A process that is
killed between those steps leaves enough for the next one to finish the swap, or to undo it.
"""

import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from lab.data.runs import Run, read_run, read_runs
from lab.display.report.page import MARKER, html_report
from lab.errors import LabError
from lab.files import atomic_write, file_digest, has_marker
from lab.language import speaking
from lab.workbench.chapters import chapters_and_failures
from lab.workbench.history import keep_if_different

_REMEDY = "Move it, or write to another folder with --out."
_OLD_SUFFIX = ".lab-old"
_NEW_SUFFIX = ".lab-new"


def _hidden_twin(target: Path, suffix: str) -> Path:
    return target.with_name(f".{target.name}{suffix}")


def _untouched_files(folder: Path) -> set[str]:
    """The names of the files in `folder` that are still exactly as `lab` wrote them."""
    run = read_run(folder)
    if run is None:
        return set()
    names = {"run.json"}
    for path in folder.iterdir():
        if path.is_file() and run.files.get(path.name) == file_digest(path):
            names.add(path.name)
    return names


def is_intact(run: Run) -> bool:
    """Whether every file of the run is there, and unchanged."""
    return run.files.keys() <= _untouched_files(run.folder)


@contextmanager
def locked(out: Path) -> Iterator[None]:
    """Hold the folder against other runs, and mend any swap that a kill cut short."""
    out.mkdir(parents=True, exist_ok=True)
    with FileLock(out / ".lab.lock"):
        for old in out.glob(f".*{_OLD_SUFFIX}"):
            target = out / old.name.removeprefix(".").removesuffix(_OLD_SUFFIX)
            if target.exists():
                _retire(old, target)
            else:
                old.rename(target)
        for unfinished in out.glob(f".*{_NEW_SUFFIX}"):
            shutil.rmtree(unfinished)
        yield


def _retire(old: Path, target: Path) -> None:
    """Delete what `lab` wrote in `old`, and hand everything else on to `target`."""
    ours = _untouched_files(old)
    # run.json goes last, as it tells our files from the user's if this is cut short.
    for path in sorted(old.iterdir(), key=lambda path: path.name == "run.json"):
        if path.name in ours:
            path.unlink()
        else:
            target.mkdir(exist_ok=True)
            path.rename(target / path.name)
    old.rmdir()


def require_replaceable(target: Path, incoming: Iterable[str] = ()) -> None:
    """Refuse if a new run in `target` would replace something that `lab` did not write.

    `incoming` are the names of the new run's files, where those are known.
    """
    if not target.exists():
        return
    run = read_run(target)
    if target.is_symlink() or not target.is_dir() or (run is None and any(target.iterdir())):
        raise LabError(f"{target} exists and is damaged, or is not a run that lab wrote. {_REMEDY}")
    replaced = set(incoming)
    if run:
        replaced.update(run.files)
    for name in sorted(replaced - _untouched_files(target)):
        if (target / name).exists():
            raise LabError(f"{target / name} was changed or added since lab wrote there. {_REMEDY}")


def report_path(out: Path, language: str = "en") -> Path:
    return out / ("report.html" if language == "en" else f"report.{language}.html")


def _is_our_report(path: Path) -> bool:
    return path.is_file() and has_marker(path, MARKER)


def require_own_report(out: Path, language: str = "en") -> None:
    """Refuse if the folder has a report that `lab` did not write."""
    report = report_path(out, language)
    if report.exists() and not _is_our_report(report):
        raise LabError(f"{report} exists and is not a report that lab wrote. {_REMEDY}")


def publish(run: Run, target: Path) -> Path | None:
    """Copy the run's folder to `target`. If a different run was there, gives where that is kept."""
    staged = sorted(path for path in run.folder.iterdir() if path.name != "run.json")
    run.files = {path.name: file_digest(path) for path in staged}
    run.save()
    new = _hidden_twin(target, _NEW_SUFFIX)
    old = _hidden_twin(target, _OLD_SUFFIX)
    with locked(target.parent):
        require_replaceable(target, run.files)
        earlier = keep_if_different(target, _untouched_files(target), run)
        new.mkdir()
        for path in run.folder.iterdir():
            shutil.copyfile(path, new / path.name)
        if target.exists():
            target.rename(old)
        new.rename(target)
        if old.exists():
            _retire(old, target)
    return earlier


def withdraw(target: Path) -> None:
    """Remove a run, keeping any files of the user's."""
    with locked(target.parent):
        if read_run(target):
            old = target.rename(_hidden_twin(target, _OLD_SUFFIX))
            _retire(old, target)


def write_report(out: Path, language: str = "en") -> Path:
    """Write the report on all the runs in the folder, and give its path."""
    if language == "en" and _is_our_report(report_path(out, "zh")):
        write_report(out, "zh")  # or it would fall behind
    path = report_path(out, language)
    with locked(out), speaking(language):
        require_own_report(out, language)
        page = html_report(*chapters_and_failures(read_runs(out)))
        with atomic_write(path) as scratch:
            scratch.write_text(page, encoding="utf-8")
    return path
