"""A paper's readings: the choices that its `.toml` declares, and what the reference found."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab import paths
from lab.data.runs import BRIEF, TOLERANCE, Run
from lab.data.sweeps import read_readings
from lab.evaluate.survival import KEPT, survival
from lab.workbench.notebooks import Notebook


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


def _stored(notebook: Notebook) -> pd.DataFrame:
    """The reference's sweep, if it is of the readings that the `.toml` now declares."""
    for home in (notebook.folder / "reference", paths.REFERENCE):
        choices, table = read_readings(folder_in(home, notebook.name))
        if choices and choices == as_text(notebook.readings):
            return table
    return pd.DataFrame()


def with_survival(
    judged: pd.DataFrame, notebook: Notebook, run: Run, timed: list[bool]
) -> pd.DataFrame:
    """A claim takes the reference's count only if this run is one of its readings, and agrees.

    `timed` marks the claims whose figure varies by machine.
    """
    comparable = run.data == "real" and run.changed.keys() <= {*notebook.readings, BRIEF}
    table = _stored(notebook) if comparable and notebook.readings else pd.DataFrame()
    if table.empty:
        return judged.assign(**dict.fromkeys(KEPT, ""))
    found = survival(table, {name: scalar(run.parameters[name]) for name in notebook.readings})
    found = found.set_index("claim").reindex(judged["claim"]).set_axis(judged.index)
    near = np.isclose(found["ours"].astype(float), judged["ours"], TOLERANCE, TOLERANCE)
    agrees = (found["verdict"] == judged["verdict"]) & (near | timed)
    return judged.join(found[KEPT].astype(object).where(agrees, axis=0).fillna(""))
