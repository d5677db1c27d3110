"""A paper's readings: the choices that its `.toml` declares, and what the reference found."""

import hashlib
import json
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab import paths
from lab.data.runs import BRIEF, FURTHER, TOLERANCE, Run
from lab.data.sweeps import read_readings
from lab.evaluate.survival import KEPT, survival
from lab.workbench.notebooks import Notebook
from lab.workbench.skipping import needs_of

STALE = (
    "The paper or its figures have changed since the reference's readings, so survives is left "
    "empty. Run lab sweep, and lab reference on its folder."
)
_PROSE = ("note", "source", "settings", "needs", "own")


def scalar(value: Any) -> Any:
    return ",".join(map(str, value)) if isinstance(value, list) else value


def as_text(choices: Mapping[str, list[Any]]) -> dict[str, list[str]]:
    return {name: sorted(str(scalar(v)) for v in values) for name, values in choices.items()}


def combinations(notebook: Notebook, default: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every reading, the `default` first. A choice that is not `crossed` is varied on its own."""
    axes = {name: [value, *notebook.readings[name]] for name, value in default.items()}
    crossed = [name for name in axes if notebook.about["readings"][name].get("crossed", True)]
    changes = [
        dict(zip(crossed, each, strict=True)) for each in product(*(axes[n] for n in crossed))
    ]
    changes += [{name: value} for name in axes if name not in crossed for value in axes[name]]
    return [{**default, **change} for change in changes]


def folder_in(home: Path, name: str) -> Path:
    return home / "readings" / name


def digest(notebook: Notebook) -> str:
    """Changes with whatever of the paper's own could move a count: claims, readings and code."""
    claims = [{k: v for k, v in c.items() if k not in _PROSE} for c in notebook.about["claims"]]
    crossed = [reading.get("crossed", True) for reading in notebook.about["readings"].values()]
    cells = [cell for cell in notebook.code() if not {"full run", *FURTHER} & {*needs_of(cell)}]
    modules = [path.read_text("utf-8", "replace") for path in sorted(notebook.folder.glob("*.py"))]
    facts = json.dumps([claims, crossed, as_text(notebook.readings), cells, modules])
    return hashlib.sha256(facts.encode()).hexdigest()


def with_survival(
    judged: pd.DataFrame, notebook: Notebook, run: Run, timed: list[bool]
) -> tuple[pd.DataFrame, bool]:
    """A claim takes the reference's count only if this run is one of its readings, and agrees.

    `timed` marks the claims whose figure varies by machine. Also says if the reference is stale.
    """
    empty = judged.assign(**dict.fromkeys(KEPT, ""))
    if run.data != "real" or run.changed.keys() - {*notebook.readings, BRIEF}:
        return empty, False
    record, table = read_readings(folder_in(notebook.folder / "reference", notebook.name))
    if not record:
        record, table = read_readings(folder_in(paths.REFERENCE, notebook.name))
    if not record:
        return empty, False
    if record["digest"] != digest(notebook):
        return empty, True
    found = survival(table, {name: scalar(run.parameters[name]) for name in notebook.readings})
    found = found.set_index("claim").reindex(judged["claim"]).set_axis(judged.index)
    near = np.isclose(found["ours"].astype(float), judged["ours"], TOLERANCE, TOLERANCE)
    agrees = (found["verdict"] == judged["verdict"]) & (near | timed)
    kept = found[KEPT].astype(object).where(agrees, axis=0).fillna("")
    return judged.join(kept), bool((~agrees & found["ours"].notna()).any())
