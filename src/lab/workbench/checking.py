"""`lab check`: every way in which a run or a sweep departs from the reference, better or worse.

Timings vary by machine, and are never compared.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from lab import paths
from lab.data import sweeps
from lab.data.runs import TOLERANCE, Run, read_run
from lab.errors import LabError
from lab.evaluate.claims import COLUMNS
from lab.evaluate.survival import own_verdict
from lab.workbench import readings
from lab.workbench.reference import reference_folder, require_shipped_data

_FIRST_ROW_LINE = 2  # in a CSV file, below the headings


def differences(run: Run) -> list[str]:
    """A line for each difference between a run and its reference."""
    if run.error:
        # A run that is damaged has no start, and did not fail.
        return [f"the run failed. {run.error}" if run.started else run.error]
    reference = reference_for(run)
    lines = [
        f"{output.file} is not in {run.folder}"
        for output in run.outputs
        if not (run.folder / output.file).is_file()
    ]
    if run.data_digests != reference.data_digests:
        lines.append("it read other data than the reference did")
    timed = timed_tables(reference)
    names = ["claims", *_tables_due(reference, run), *_tables_due(run, reference)]
    for name in dict.fromkeys(names):
        if name not in timed:
            lines += _differences_in(name, run, reference)
    return list(dict.fromkeys(lines))


def figures_differ(one: Run, other: Run) -> bool:
    """Whether two runs differ at all in their outputs' names, tables or verdicts, timings aside."""
    if [output.file for output in one.outputs] != [output.file for output in other.outputs]:
        return True
    names = [output.name for output in one.outputs if output.kind == "table" and not output.timing]
    try:
        return any(
            not _untimed(one, name).equals(_untimed(other, name)) for name in ["claims", *names]
        )
    except (LabError, OSError):  # what cannot be read may differ
        return True


def _untimed(run: Run, name: str) -> pd.DataFrame:
    table = run.table(name)
    if name == "claims":
        return _as_measured(table.drop(np.flatnonzero(is_timed_claim(run))))
    return table.drop(columns="seconds", errors="ignore")


def reference_for(run: Run) -> Run:
    """The stored run with the same data and parameters: the paper's own, or else ours."""
    require_shipped_data(run)
    place = Path(run.data, run.notebook)
    reference = read_run(reference_folder(run) / place) or read_run(paths.REFERENCE / place)
    if reference is None:
        raise LabError(
            f"There is no reference for {run.notebook} on {run.data} data; lab reference makes one."
        )
    # A switch that only adds tables may be on in one of the two.
    on_in_one = run.further.keys() ^ reference.further.keys()
    mismatches = [
        f"{name} is {run.parameters[name]!r}, not {value!r}"
        for name, value in reference.parameters.items()
        if run.parameters.get(name, value) != value and name not in on_in_one
    ]
    if mismatches:
        raise LabError(f"{run.notebook} ran with other parameters: {'; '.join(mismatches)}.")
    return reference


def timed_tables(run: Run) -> set[str]:
    return {output.name for output in run.outputs if output.timing}


def is_timed_claim(run: Run) -> list[bool]:
    timed = timed_tables(run)
    return [claim["table"] in timed for claim in run.claims]


def _tables_due(run: Run, other: Run) -> list[str]:
    """The names of the run's tables that the other should have too.

    That is all but the private ones, unless the run had a switch such as `ablations` on, and the
    other did not. Then it is only those that both have.
    """
    tables = [output for output in run.outputs if output.kind == "table" and not output.private]
    if not run.further.keys() <= other.further.keys():
        others_files = {output.file for output in other.outputs}
        tables = [output for output in tables if output.file in others_files]
    return [output.name for output in tables]


def _differences_in(name: str, run: Run, reference: Run) -> list[str]:
    """The differences in one table of the two runs."""
    for folder in (run.folder, reference.folder):
        if not (folder / f"{name}.csv").is_file():
            return [f"{name}.csv is not in {folder}"]
    try:
        actual = run.table(name)
        expected = reference.table(name)
    except LabError as error:
        return [str(error)]
    if name == "claims":
        timed_rows = np.flatnonzero(is_timed_claim(reference))
        actual = _as_measured(actual.drop(timed_rows, errors="ignore"))
        expected = _as_measured(expected.drop(timed_rows))
    return [f"{name}.csv, {line}" for line in _table_differences(actual, expected)]


def _as_measured(claims: pd.DataFrame) -> pd.DataFrame:
    """A table of claims without what is copied from the readings."""
    return claims.filter(COLUMNS).assign(verdict=claims["verdict"].map(own_verdict))


def sweep_differences(folder: Path) -> list[str]:
    """A line for each difference between a sweep of readings and the reference's."""
    record, actual = sweeps.read_readings(folder)
    run = read_run(folder / record["default"]) if record else None
    if record and not run:
        raise LabError(f"{folder} has a sweep's tables without its runs, as a reference does.")
    if not run or not readings.can_be_reference(run, record["fixed"]):
        raise LabError(
            f"{folder} is a sweep, and the reference has one only for a paper's readings, on real "
            "data with none left out. Its results are in sweep.csv. To check a paper, give "
            "lab check the folder that lab run wrote."
        )
    expected_record, expected = readings.reference_sweep(reference_folder(run), run.notebook)
    if not expected_record:
        raise LabError(
            f"There is no reference for the readings of {run.notebook}; lab reference {folder} "
            "makes this sweep one."
        )
    timed_claims = run.table("claims")["claim"][is_timed_claim(run)]
    actual = actual[~actual["claim"].isin(timed_claims)]
    expected = expected[~expected["claim"].isin(timed_claims)]
    return [f"sweep.csv, {line}" for line in _table_differences(actual, expected)]


def _table_differences(actual: pd.DataFrame, expected: pd.DataFrame) -> list[str]:
    """A line for each cell that differs, or one line if the tables' shapes do."""
    if list(actual) != list(expected):
        return [f"columns {', '.join(actual)}; expected {', '.join(expected)}"]
    if len(actual) != len(expected):
        return [f"{len(actual)} rows; expected {len(expected)}"]
    actual = actual.set_axis(expected.index)
    lines = []
    for column in expected.columns.drop("seconds", errors="ignore"):
        values = _numbers_if_possible(actual[column])
        expected_values = _numbers_if_possible(expected[column])
        for row in expected.index[~agree(values, expected_values)]:
            place = f"line {row + _FIRST_ROW_LINE} ({expected.loc[row].iloc[0]}), {column}"
            lines.append(f"{place}: {values[row]}; expected {expected_values[row]}")
    return lines


def _numbers_if_possible(column: pd.Series) -> pd.Series:
    """Make a column compare the same whether or not its run recorded its type."""
    try:
        return pd.to_numeric(column.astype(object).fillna(np.nan))
    except ValueError:
        return column


def agree(values: pd.Series, expected: pd.Series, tolerance: float = TOLERANCE) -> pd.Series:
    """For each row, whether both are equal, both are missing, or both are within the tolerance."""
    is_same = values.astype(object) == expected.astype(object)
    is_same |= values.isna() & expected.isna()
    if expected.dtype.kind == "f":
        distance = (pd.to_numeric(values, errors="coerce") - expected).abs()
        is_same |= distance <= tolerance * np.fmax(1, expected.abs())
    return is_same
