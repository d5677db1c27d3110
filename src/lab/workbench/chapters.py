"""Finding what a report needs beside a run: its paper's Chinese, readings and shipped results."""

import tomllib
from dataclasses import replace
from pathlib import Path

from lab import paths
from lab.data.runs import Run, read_run
from lab.display.report.chapters import Chapter
from lab.display.report.readings import Sweep
from lab.errors import LabError
from lab.language import in_english
from lab.workbench.readings import as_cell, reference_sweep


def chapter_of(run: Run) -> Chapter:
    """Return a finished run's chapter. On the sample, it has the reference's chapter with it."""
    folder = Path(run.inputs.get("paper", paths.NOTEBOOKS))
    shipped = None
    if run.data == "sample" and run.claims:
        reference = read_run(paths.REFERENCE / "real" / run.notebook)
        # A student's copy of a shipped paper is that paper, but one of the same name need not be.
        if reference and reference.citation == run.citation:
            shipped = chapter_of(reference)
    return Chapter(run, _chinese(run, folder), _sweep(run, folder), shipped)


def chapters_and_failures(runs: list[Run]) -> tuple[list[Chapter], list[Run]]:
    """Return the finished runs' chapters, and the other runs that no later one has made good."""
    chapters = [
        replace(chapter_of(run), is_earlier=_is_superseded(run, runs))
        for run in runs
        if not run.error
    ]
    # A run that cannot be read has no start, so it cannot be known to be superseded.
    failed = [run for run in runs if run.error and not (run.started and _is_superseded(run, runs))]
    return chapters, failed


def _is_superseded(run: Run, runs: list[Run]) -> bool:
    """Tell whether the same notebook has a later run. At equal starts, a failed run is later."""

    def recency(some_run: Run) -> tuple[str, bool]:
        return some_run.started, bool(some_run.error)

    return any(recency(other) > recency(run) for other in runs if other.notebook == run.notebook)


def _chinese(run: Run, folder: Path) -> dict[str, str]:
    """Read NAME.zh.toml, from the paper's folder or else the shipped one, if Chinese is wanted."""
    for path in (place / f"{run.notebook}.zh.toml" for place in (folder, paths.NOTEBOOKS)):
        if in_english() or not path.is_file():
            continue
        try:
            translations = tomllib.loads(path.read_text("utf-8-sig"))
        except ValueError as error:
            raise LabError(f"{path}: {error}") from error
        if not all(isinstance(text, str) for text in translations.values()):
            raise LabError(f'{path}: each line must be "English" = "中文", in quotation marks.')
        return translations
    return {}


def _sweep(run: Run, folder: Path) -> Sweep | None:
    """Return the reference's sweep of readings, if the run has a value for each of its choices."""
    if run.data != "real" or not run.claims:
        return None
    record, table = reference_sweep(folder / "reference", run.notebook)
    if not record or not run.parameters.keys() >= set(record["choices"]):
        return None
    return Sweep(table, {name: as_cell(run.parameters[name]) for name in record["choices"]})
