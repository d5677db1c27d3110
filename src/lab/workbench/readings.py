"""A paper's readings: the choices that its `.toml` declares, and what the reference found.

Where a paper leaves a choice open, the `.toml` lists the reasonable values of that parameter. A
reading is one value for each such choice. `lab sweep` judges the claims under every reading, and
the reference keeps its table. A later run can then say under how many readings each of its
verdicts survives, so long as the paper has not changed since that sweep.
"""

import os
from collections.abc import Collection, Mapping
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab import paths
from lab.data.runs import BRIEF_PARAMETER, EXTRA_TABLE_PARAMETERS, TOLERANCE, Run
from lab.data.sweeps import read_readings
from lab.evaluate.survival import CLAIMS_CSV_COLUMNS, own_verdict, survival
from lab.workbench.notebooks import Notebook
from lab.workbench.rehearsal import REHEARSING, Rehearsal
from lab.workbench.skipping import needs_of
from lab.workbench.versions import json_digest

STALE = (
    "The paper's claims, readings, data or figures have changed since the reference's readings, "
    "so survives is left empty. Run lab sweep, and lab reference on its folder."
)
_KEYS_THAT_DECIDE_A_VERDICT = (
    "kind",
    "paper",
    "bar",
    "at_most",
    "baseline_wins",
    "higher_is_better",
)


def as_cell(value: object) -> object:
    """A parameter's value as a table's cell can hold it: a list becomes "a,b,c"."""
    return ",".join(map(str, value)) if isinstance(value, list) else value


def combinations(notebook: Notebook, default: Mapping[str, Any]) -> list[dict[str, Any]]:
    """Every reading of the choices in `default`, and that one first. Some come more than once.

    Choices are tried in every combination, except those with `crossed = false`, which are each
    varied alone.
    """
    values = {name: [value, *notebook.choices[name]] for name, value in default.items()}
    crossed = [name for name in values if _is_crossed(notebook, name)]
    changes = [
        dict(zip(crossed, combination, strict=True))
        for combination in product(*(values[name] for name in crossed))
    ]
    for name in values:
        if name not in crossed:
            changes += [{name: value} for value in values[name]]
    return [{**default, **change} for change in changes]


def _is_crossed(notebook: Notebook, choice: str) -> bool:
    return notebook.about["readings"][choice].get("crossed", True)


def can_be_reference(default_run: Run, fixed: Collection[str]) -> bool:
    """Whether a sweep of readings is of the paper as declared, on the real data.

    `fixed` are the choices that the sweep was told not to vary.
    """
    return (
        default_run.data == "real" and not fixed and default_run.changed.keys() <= {BRIEF_PARAMETER}
    )


def folder_in(reference: Path, name: str) -> Path:
    """Where a folder of references keeps this notebook's sweep."""
    return reference / "readings" / name


def declared_digest(notebook: Notebook) -> str:
    """A digest of what the `.toml` says that could move a count. Its wording cannot."""
    claims = [
        [claim.get(key) for key in _KEYS_THAT_DECIDE_A_VERDICT]
        for claim in notebook.about["claims"]
    ]
    return json_digest([claims, *_declared_choices(notebook)])


def _declared_choices(notebook: Notebook) -> tuple[list[bool], dict[str, list[str]]]:
    """Whether each choice is crossed, and its values as text."""
    crossed = [_is_crossed(notebook, name) for name in notebook.choices]
    values = {
        name: sorted(str(as_cell(value)) for value in values)
        for name, values in notebook.choices.items()
    }
    return crossed, values


def holds_on_rehearsal(record: Mapping[str, Any], notebook: Notebook) -> bool:
    """Whether a sweep of readings would still give what the one with this record gave.

    If the code has changed since, this starts a kernel and runs the notebook on the sample.
    """
    if "digest" in record:
        return record["digest"] == _version_2_digest(notebook)
    if record["declared"] != declared_digest(notebook) or not record["rehearsal"]:
        return False
    return Rehearsal(**record["rehearsal"]).still_holds(notebook)


def _version_2_digest(notebook: Notebook) -> str:
    """Sweeps of format 2 have no rehearsal, and know the paper only by this digest of its text."""
    left_out = ("note", "source", "settings", "needs", "own")
    claims = [
        {key: value for key, value in claim.items() if key not in left_out}
        for claim in notebook.about["claims"]
    ]
    not_in_a_sweep = {"full run", *EXTRA_TABLE_PARAMETERS}
    cells = [cell for cell in notebook.code() if not_in_a_sweep.isdisjoint(needs_of(cell))]
    modules = [path.read_text("utf-8", "replace") for path in sorted(notebook.folder.glob("*.py"))]
    return json_digest([claims, *_declared_choices(notebook), cells, modules])


def with_survival(
    judged: pd.DataFrame, notebook: Notebook, run: Run, is_timed: list[bool]
) -> tuple[pd.DataFrame, bool]:
    """Add to a run's verdicts how each one fares under the paper's other readings.

    A claim takes the reference's count only if this run is one of its readings, and agrees with
    it. `is_timed` marks the claims whose figure varies by machine, so that only their verdict
    need agree. Gives the wider table, and whether the reference is stale.
    """
    without_counts = judged.assign(**dict.fromkeys(CLAIMS_CSV_COLUMNS, ""))
    is_a_reading = run.data == "real" and run.changed.keys() <= {
        *notebook.choices,
        BRIEF_PARAMETER,
    }
    if not is_a_reading or REHEARSING in os.environ:
        return without_counts, False

    record, sweep = reference_sweep(notebook.folder / "reference", notebook.name)
    if not record:
        return without_counts, False
    has_other_data = record.get("data", run.data_digests) != run.data_digests
    if has_other_data or not holds_on_rehearsal(record, notebook):
        return without_counts, True

    reading = {name: as_cell(run.parameters[name]) for name in notebook.choices}
    expected = survival(sweep, reading)
    # Claims are matched by position, as they may have been reworded.
    expected = expected.reindex(range(len(judged))).set_axis(judged.index)
    is_close = np.isclose(
        expected["ours"].astype(float), judged["ours"], rtol=TOLERANCE, atol=TOLERANCE
    )
    agrees = (expected["verdict"].map(own_verdict) == judged["verdict"]) & (is_close | is_timed)
    verdicts = judged["verdict"].mask(agrees, expected["verdict"])  # which may be mixed
    counts = expected[CLAIMS_CSV_COLUMNS].astype(object).where(agrees, axis=0).fillna("")
    is_stale = (~agrees & expected["ours"].notna()).any()
    return judged.assign(verdict=verdicts).join(counts), bool(is_stale)


def reference_sweep(papers_reference: Path, name: str) -> tuple[dict[str, Any], pd.DataFrame]:
    """The record and table of a sweep, from the paper's own reference or else the shipped one.

    Both are empty if neither has it.
    """
    record, sweep = read_readings(folder_in(papers_reference, name))
    if record:
        return record, sweep
    return read_readings(folder_in(paths.REFERENCE, name))
