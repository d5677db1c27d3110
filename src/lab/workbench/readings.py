"""A paper's readings: the choices that its `.toml` declares, and what the reference found."""

import hashlib
import json
import os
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
from lab.workbench.rehearsal import REHEARSING, Rehearsal
from lab.workbench.skipping import needs_of

STALE = (
    "The paper's claims, readings, data or figures have changed since the reference's readings, "
    "so survives is left empty. Run lab sweep, and lab reference on its folder."
)
_JUDGING = ("kind", "paper", "bar", "at_most", "baseline_wins", "higher_is_better")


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


def _crossed(notebook: Notebook) -> list[bool]:
    return [reading.get("crossed", True) for reading in notebook.about["readings"].values()]


def declared(notebook: Notebook) -> str:
    """A digest of what the `.toml` says that could move a count. Its wording cannot."""
    claims = [[claim.get(key) for key in _JUDGING] for claim in notebook.about["claims"]]
    facts = json.dumps([claims, _crossed(notebook), as_text(notebook.readings)])
    return hashlib.sha256(facts.encode()).hexdigest()


def is_current(record: Mapping[str, Any], notebook: Notebook) -> bool:
    """Whether a sweep of readings would still give what the one with this record gave."""
    if "digest" in record:
        return record["digest"] == _version_2_digest(notebook)
    if record["declared"] != declared(notebook) or not record["rehearsal"]:
        return False
    return Rehearsal(**record["rehearsal"]).still_holds(notebook)


def _version_2_digest(notebook: Notebook) -> str:
    """Sweeps of format 2 have no rehearsal, and know the paper only by this digest of its text."""
    prose = ("note", "source", "settings", "needs", "own")
    claims = [{k: v for k, v in c.items() if k not in prose} for c in notebook.about["claims"]]
    crossed = _crossed(notebook)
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
    is_a_reading = run.data == "real" and run.changed.keys() <= {*notebook.readings, BRIEF}
    if not is_a_reading or REHEARSING in os.environ:
        return empty, False
    record, table = read_readings(folder_in(notebook.folder / "reference", notebook.name))
    if not record:
        record, table = read_readings(folder_in(paths.REFERENCE, notebook.name))
    if not record:
        return empty, False
    has_other_data = record.get("data", run.data_digests) != run.data_digests
    if has_other_data or not is_current(record, notebook):
        return empty, True
    found = survival(table, {name: scalar(run.parameters[name]) for name in notebook.readings})
    found = found.reindex(range(len(judged))).set_axis(judged.index)  # claims may be reworded
    near = np.isclose(found["ours"].astype(float), judged["ours"], TOLERANCE, TOLERANCE)
    agrees = (found["verdict"] == judged["verdict"]) & (near | timed)
    kept = found[KEPT].astype(object).where(agrees, axis=0).fillna("")
    return judged.join(kept), bool((~agrees & found["ours"].notna()).any())
