"""How a paper's code behaves under its readings, as a quick stand-in for the whole sweep.

A rehearsal runs the notebook on the sample: under the default reading, and with each choice
changed alone. If its figures are still those that were recorded with the sweep, so is the code's
behaviour, however the code has been moved, renamed or reworded since.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from lab import modules, store
from lab.data.runs import BRIEF_PARAMETER, TOLERANCE, Run, read_run
from lab.evaluate.claims import Claim
from lab.workbench.notebooks import Notebook
from lab.workbench.sources import tree_digest
from lab.workbench.versions import json_digest, library_digests, module_digests
from lab.workbench.watching import Watch

REHEARSING = "LAB_REHEARSING"  # set in the rehearsal's kernel, which must not start another
MAX_REAL_SECONDS = 60  # a paper with no sample is rehearsed on its real data, if that is so quick
Reading = dict[str, Any]  # a value for each of the paper's choices
Figures = list[float | None]  # the numbers that one run's verdicts rest on


class _RehearsalError(Exception):
    """The notebook failed. That may pass, as when a kernel is killed, so it is never stored."""


@dataclass(frozen=True)
class Rehearsal:
    """The record of a rehearsal, which is kept with a sweep of readings.

    Attributes
    ----------
    data
        "sample" or "real".
    readings
        The default reading, and then those that differ from it in one choice.
    figures
        A list for each of the readings. There are none if the paper could not be rehearsed.
    modules
        The user's own modules that the paper imported, relative to its folder.
    code
        A digest of the code that gave these figures, which spares an unchanged paper the work.
    """

    data: str
    readings: list[Reading]
    figures: list[Figures]
    modules: list[str]
    code: str = ""

    @classmethod
    def of(cls, notebook: Notebook, default: Reading, swept: Sequence[Run]) -> Self:
        """Rehearse a paper now. `swept` are the runs of its sweep, on the real data."""
        readings = [default]
        for name, values in notebook.choices.items():
            # A rehearsal must be possible on any machine.
            common = [value for value in values if not notebook.needs_package(name, value)]
            readings += [default | {name: value} for value in common if value != default[name]]

        data = "sample" if notebook.has_sample else "real"
        real_seconds = len(readings) * np.mean([run.seconds for run in swept])
        figures = []
        if notebook.has_sample or real_seconds <= MAX_REAL_SECONDS:
            with suppress(_RehearsalError):
                figures = _rehearse(notebook, readings, data)

        places = {place for run in swept for place in run.modules if modules.is_own(place)}
        relative = [Path(os.path.relpath(place, notebook.folder)).as_posix() for place in places]
        return cls(data, readings, figures, sorted(relative)).stamped(notebook)

    def stamped(self, notebook: Notebook) -> Self:
        """The same record, said to hold for the code as it is now."""
        return replace(self, code=self._code_digest(notebook))

    def _code_digest(self, notebook: Notebook) -> str:
        """A digest of all that decides the figures: code, claimed rows and default settings."""
        places = (notebook.folder / place for place in self.modules)
        imported = [tree_digest(place, "*.py") for place in places if place.exists()]
        claimed_rows = [
            [claim.get("table"), claim.get("row"), claim.get("column")]
            for claim in notebook.about["claims"]
        ]
        paper = [notebook.code(), module_digests(notebook), imported, claimed_rows]
        return json_digest([library_digests(), paper, _settings(notebook, self.readings[0])])

    def still_holds(self, notebook: Notebook) -> bool:
        """Whether the paper's code behaves as it did. A changed one is rehearsed again, once."""
        code = self._code_digest(notebook)
        if code == self.code:
            return True
        if not self.figures:
            return False

        # The key is made here, so that the result is kept in a live kernel too, where the store is
        # otherwise off.
        key = None
        if store.limit():
            key = json_digest([code, self.data, self.readings, modules.installed_packages()])
        try:
            figures = store.recalled(key, lambda: _rehearse(notebook, self.readings, self.data))
        except _RehearsalError:
            return False
        now = np.array(figures, dtype=float)
        then = np.array(self.figures, dtype=float)
        if now.shape != then.shape:
            return False
        return np.allclose(now, then, rtol=TOLERANCE, atol=TOLERANCE, equal_nan=True)


def _settings(notebook: Notebook, reading: Mapping[str, Any]) -> dict[str, Any]:
    return notebook.settings(notebook.usual_settings | {BRIEF_PARAMETER: True} | dict(reading))


def _rehearse(notebook: Notebook, readings: list[Reading], data: str) -> list[Figures]:
    """Run the notebook under each reading, and give their figures.

    The notebook's cells are repeated for each reading, so that only one kernel has to start.
    """
    from nbformat.v4 import new_code_cell, new_notebook

    from lab.workbench.kernel import execute

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        outs = [Path(folder, str(number)) for number in range(len(readings))]
        cells = [f"import os; os.environ.update({REHEARSING}='1', LAB_WORK_MB='0')"]
        for reading, out in zip(readings, outs, strict=True):
            out.mkdir()
            parameters = _settings(notebook, reading) | {"data": data, "out": str(out)}
            cells.append("%reset -f")
            cells += notebook.parameters_code()
            cells.append(f"globals().update({parameters!r})")
            cells += notebook.code()
        content = new_notebook(cells=[new_code_cell(cell) for cell in cells])
        _, error = execute(notebook, {}, Watch(), content=content)
        runs = [read_run(out / notebook.name) for out in outs]
        if error or None in runs:
            raise _RehearsalError
        return [_claimed_figures(notebook, run) for run in runs if run]


def _claimed_figures(notebook: Notebook, run: Run) -> Figures:
    """What each verdict rests on: the figure, its bounds and any p-value. Timings are left out."""
    timed = {output.name for output in run.outputs if output.timing}
    judged = run.table("claims")
    figures = []
    for number, entry in enumerate(notebook.about["claims"]):
        claim = Claim(**entry)
        if claim.kind == "untested" or claim.table in timed:
            continue
        figures += judged.loc[number, ["ours", "low", "high"]].tolist()
        if claim.kind == "direction":
            rows = claim.rows({claim.table: run.table(claim.table)})
            figures.append(rows["p_holm"].mean())
    return [None if np.isnan(figure) else float(figure) for figure in figures]
