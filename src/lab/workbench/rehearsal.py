"""How a paper's code behaves under its readings, as a quick stand-in for the whole sweep.

A rehearsal runs the notebook on the sample: under the default reading, and with each choice
changed alone. If its figures are still those that were recorded with the sweep, so is the code's
behaviour, however the code has been moved, renamed or reworded since.
"""

import hashlib
import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from lab import modules, store
from lab.data.runs import BRIEF, TOLERANCE, Run, read_run
from lab.evaluate.claims import Claim
from lab.workbench.notebooks import Notebook
from lab.workbench.sources import tree_digest
from lab.workbench.versions import library_digests, module_digests
from lab.workbench.watching import Watch

REHEARSING = "LAB_REHEARSING"  # set in the rehearsal's kernel, which must not start another
MOST_SECONDS = 60  # for which a paper that has no sample is rehearsed on its real data
Reading = dict[str, Any]


@dataclass(frozen=True)
class Rehearsal:
    """The record that is kept with a sweep of readings.

    `figures` has a list for each of the `readings`, on `data`; it is empty if the paper could not
    be rehearsed. `code` is a digest of the code that gave them, which spares an unchanged paper
    the work. `modules` are the user's own that it imported, relative to the paper's folder.
    """

    data: str
    readings: list[Reading]
    figures: list[list[float | None]]
    modules: list[str]
    code: str = ""

    @classmethod
    def of(cls, notebook: Notebook, default: Reading, swept: Sequence[Run]) -> Self:
        """Rehearse a paper now. `swept` are the runs of its sweep, on the real data."""
        readings = [default]
        for name, values in notebook.readings.items():
            readings += [default | {name: value} for value in values if value != default[name]]
        has_sample = all(notebook.dataset(name).sample for name in notebook.about["datasets"])
        data = "sample" if has_sample else "real"
        seconds = len(readings) * np.mean([run.seconds for run in swept])
        figures = (
            _figures(notebook, readings, data) if has_sample or seconds <= MOST_SECONDS else []
        )
        places = {place for run in swept for place in run.modules if modules.is_own(place)}
        relative = sorted(Path(os.path.relpath(p, notebook.folder)).as_posix() for p in places)
        return cls(data, readings, figures, relative).stamped(notebook)

    def stamped(self, notebook: Notebook) -> Self:
        """The same record, said to hold for the code as it is now."""
        return replace(self, code=self._digest(notebook))

    def _digest(self, notebook: Notebook) -> str:
        places = (notebook.folder / place for place in self.modules)
        imported = [tree_digest(place, "*.py") for place in places if place.exists()]
        rows = [
            [c.get(key) for key in ("table", "row", "column")] for c in notebook.about["claims"]
        ]
        own = [notebook.code(), module_digests(notebook), imported, rows]
        facts = [library_digests(), own, _settings(notebook, self.readings[0])]
        return hashlib.sha256(json.dumps(facts, default=str).encode()).hexdigest()

    def still_holds(self, notebook: Notebook) -> bool:
        """Whether the paper's code behaves as it did. A changed one is rehearsed again, once."""
        code = self._digest(notebook)
        if code == self.code or not self.figures:
            return code == self.code
        facts = json.dumps([code, self.data, self.readings, modules.installed_packages()])
        key = hashlib.sha256(facts.encode()).hexdigest() if store.limit() else None
        figures = store.recalled(key, lambda: _figures(notebook, self.readings, self.data))
        now, then = (np.array(each, dtype=float) for each in (figures, self.figures))
        return now.shape == then.shape and np.allclose(now, then, TOLERANCE, TOLERANCE, True)


def _settings(notebook: Notebook, reading: Mapping[str, Any]) -> dict[str, Any]:
    usual = {name: parameter.usual for name, parameter in notebook.parameters.items()}
    return notebook.settings(usual | {BRIEF: True} | dict(reading))


def _figures(notebook: Notebook, readings: list[Reading], data: str) -> list[list[float | None]]:
    """Each reading's figures, or nothing if one fails. They share a kernel, to start only one."""
    from nbformat.v4 import new_code_cell, new_notebook

    from lab.workbench.kernel import execute

    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        outs = [Path(folder, str(number)) for number in range(len(readings))]
        cells = [f"import os; os.environ.update({REHEARSING}='1', LAB_WORK_MB='0')"]
        for reading, out in zip(readings, outs, strict=True):
            out.mkdir()
            given = _settings(notebook, reading) | {"data": data, "out": str(out)}
            cells += ["%reset -f", *notebook.code(parameters=True), f"globals().update({given!r})"]
            cells += notebook.code()
        content = new_notebook(cells=list(map(new_code_cell, cells)))
        _, error = execute(notebook, {}, Watch(), content=content)
        runs = [read_run(out / notebook.name) for out in outs]
        if error or None in runs:
            return []
        return [_claimed(notebook, run) for run in runs if run]


def _claimed(notebook: Notebook, run: Run) -> list[float | None]:
    """What each verdict rests on: the figure, its bounds and any p-value. Timings are left out."""
    timed = {output.name for output in run.outputs if output.timing}
    judged, figures = run.table("claims"), []
    for number, entry in enumerate(notebook.about["claims"]):
        claim = Claim(**entry)
        if claim.kind == "untested" or claim.table in timed:
            continue
        figures += judged.loc[number, ["ours", "low", "high"]].tolist()
        if claim.kind == "direction":
            figures.append(claim.rows({claim.table: run.table(claim.table)})["p_holm"].mean())
    return [None if np.isnan(figure) else float(figure) for figure in figures]
