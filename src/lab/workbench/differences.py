"""`lab diff`: what differs between two runs of a notebook, in what went in and what came out."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from difflib import SequenceMatcher
from hashlib import sha256
from html import escape
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from lab.data.runs import SAMPLE_MARK, Run, without_sample_mark
from lab.display import tables
from lab.errors import LabError
from lab.evaluate.items.base import as_text
from lab.evaluate.survival import own_verdict
from lab.workbench.checking import agree, is_timed_claim, timed_tables
from lab.workbench.history import code_of
from lab.workbench.pairing import Pairing
from lab.workbench.reference import runs_in

ABSENT = "(none)"
MOST_PRINTED_FIGURES = 20
_DIGEST_LENGTH = 12  # characters that are shown
# Columns that follow from a table's figures, and so would only repeat each change.
_DERIVED = ["low", "high", "difference", "difference_low", "difference_high", "p", "p_holm"]
_DERIVED += ["wins", "losses", "sd_over_seeds", "seconds"]
_HEADINGS = {
    "parameters": "Parameters",
    "data": "Data",
    "versions": "Versions",
    "code": "The notebook's code",
    "claims": "Claims",
    "figures": "Figures in the tables",
    "tests": "Paired tests on the same items (after, less before)",
}


@dataclass(frozen=True, repr=False)
class Differences:
    """What `lab.diff` gives. Each table has only the rows that differ.

    Attributes
    ----------
    parameters, data, versions
        What the runs were given.
    code
        The lines of the notebook's code that only one run has. A run saved in JupyterLab has none.
    claims
        Each claim whose figure or verdict differs.
    figures
        Each number that differs in a table, with its `table`, `row` and `column`.
    tests
        For each method whose answers score differently, the paired test, as in `Result.table`.
    notes
        Which tables only one run has, and why any table has no test.
    """

    parameters: pd.DataFrame
    data: pd.DataFrame
    versions: pd.DataFrame
    code: pd.DataFrame
    claims: pd.DataFrame
    figures: pd.DataFrame
    tests: pd.DataFrame
    notes: list[str]

    def _sections(self) -> dict[str, pd.DataFrame]:
        named = {field.name: getattr(self, field.name) for field in fields(self)}
        return {heading: named[name] for name, heading in _HEADINGS.items() if len(named[name])}

    def as_text(self, most_figures: int | None = MOST_PRINTED_FIGURES) -> str:
        """Return the differences as `lab diff` prints them."""
        parts = []
        for heading, table in self._sections().items():
            shown = table.head(most_figures or len(table)) if table is self.figures else table
            text = f"{heading}\n{tables.to_text(_without_empty_columns(shown))}"
            if len(shown) < len(table):
                text += f"\n  and {len(table) - len(shown)} more; lab diff --all lists them"
            parts.append(text)
        return "\n\n".join([*(parts or ["The two runs do not differ."]), *self.notes])

    def __repr__(self) -> str:
        return self.as_text()

    def _repr_html_(self) -> str:
        parts = [
            f"<h4>{heading}</h4>{tables.to_html(_without_empty_columns(table), fold=True)}"
            for heading, table in self._sections().items()
        ]
        sentences = self.notes if parts else ["The two runs do not differ.", *self.notes]
        return "".join(parts) + "".join(f"<p>{escape(text)}</p>" for text in sentences)


def _without_empty_columns(table: pd.DataFrame) -> pd.DataFrame:
    empty = [name for name in ("part", "row") if name in table and not any(table[name])]
    return table.drop(columns=empty)


def diff(before: Run | str | Path, after: Run | str | Path) -> Differences:
    """Compare two runs of one notebook, as `lab diff` does.

    Parameters
    ----------
    before, after
        Runs, or their folders. `lab.runs` lists those.

    Returns
    -------
    Differences
        Its tables are `parameters`, `data`, `versions`, `code`, `claims`, `figures` and `tests`.
        The last has the paired test for each method, where both runs scored the same items.

    Examples
    --------
    >>> lab.run("link_analysis", data="sample", out="a").seed
    0
    >>> other = lab.run("link_analysis", {"jump": 0.9}, data="sample", out="b")
    >>> lab.diff("a", other).parameters
      parameter before after
    0      jump   0.15   0.9
    """
    old, new = (run if isinstance(run, Run) else Run.load(run) for run in (before, after))
    for run in (old, new):
        if run.error:
            raise LabError(f"{run.folder} is no finished run. {run.error}")
    if old.notebook != new.notebook:
        raise LabError(f"These are runs of different notebooks: {old.notebook} and {new.notebook}.")

    tests, untested = Pairing(old).test(new)
    figures, notes = _figures(old, new)
    for reason in dict.fromkeys(untested.values()):
        names = [name for name in untested if untested[name] == reason]
        notes.append(f"No paired test for {', '.join(names)}: {reason.rstrip('.')}.")
    notes += [
        f"No paired test: {run.folder} keeps no answers." for run in (old, new) if not run.answers
    ]
    if "sample" in (old.data, new.data):
        notes.append(f"Figures from the {SAMPLE_MARK} say nothing about the paper.")
    return Differences(
        _changed("parameter", old.parameters, new.parameters),
        _changed("data", _data_of(old), _data_of(new)),
        _changed("package", old.versions, new.versions),
        _code(old, new),
        _claims(old, new),
        figures,
        tests,
        notes,
    )


def matched_runs(before: Path, after: Path) -> list[tuple[Run, Run]]:
    """Pair the runs in two folders by their notebooks. Either folder may be a run itself."""
    old, new = _runs_by_notebook(before), _runs_by_notebook(after)
    pairs = [(old[name], new[name]) for name in old if name in new]
    if not pairs:
        raise LabError(f"These are runs of different notebooks: {', '.join([*old, *new])}.")
    return pairs


def _runs_by_notebook(folder: Path) -> dict[str, Run]:
    """Return each notebook's run. One that failed is taken only if none has finished."""
    runs = [Run.load(folder)] if folder.is_file() else runs_in(folder)
    if len({run.notebook for run in runs}) == 1 and sum(not run.error for run in runs) > 1:
        raise LabError(f"{folder} holds several runs of one notebook; name one of them.")
    return {run.notebook: run for run in sorted(runs, key=lambda run: not run.error)}


def _changed(kind: str, old: Mapping[str, Any], new: Mapping[str, Any]) -> pd.DataFrame:
    rows = [
        (name, str(old.get(name, ABSENT)), str(new.get(name, ABSENT)))
        for name in {**old, **new}
        if old.get(name, ABSENT) != new.get(name, ABSENT)
    ]
    return pd.DataFrame(rows, columns=[kind, "before", "after"])


def _data_of(run: Run) -> dict[str, object]:
    """Return where the data came from, and the start of each data set's digests."""
    digests = {
        f"digest of {dataset['name']}": _short_digest(dataset["digests"])
        for dataset in run.datasets
    }
    return {name: value for name, value in run.inputs.items() if name != "paper"} | digests


def _short_digest(digests: str) -> str:
    """Shorten a data set's digest. A collection's are first made into one."""
    if " " in digests:
        digests = sha256(digests.encode()).hexdigest()
    return digests[:_DIGEST_LENGTH]


def _code(old: Run, new: Run) -> pd.DataFrame:
    before, after = code_of(old), code_of(new)
    rows = []
    if before is not None and after is not None:
        for kind, *spans in SequenceMatcher(None, before, after, autojunk=False).get_opcodes():
            if kind != "equal":
                rows += [("before", line) for line in before[slice(*spans[:2])]]
                rows += [("after", line) for line in after[slice(*spans[2:])]]
    return pd.DataFrame(rows, columns=["only", "line"])


def _claims(old: Run, new: Run) -> pd.DataFrame:
    """List the claims whose verdict differs, or whose figure does and is no timing."""

    def judged(run: Run) -> pd.DataFrame:
        table = run.table("claims").assign(is_timed=is_timed_claim(run))
        table = table.assign(verdict=table["verdict"].map(own_verdict))
        return table.set_index(["claim", table.groupby("claim").cumcount()])

    before = judged(old)
    after = judged(new)
    claims = before.index.append(after.index).unique()
    before, after = before.reindex(claims), after.reindex(claims)
    is_timed = before["is_timed"].eq(True)
    figure_differs = ~agree(before["ours"], after["ours"], tolerance=0) & ~is_timed
    table = pd.DataFrame(
        {
            "before": before["ours"],
            "after": after["ours"],
            "verdict_before": before["verdict"].fillna(ABSENT),
            "verdict_after": after["verdict"].fillna(ABSENT),
        }
    )
    differs = figure_differs | (table["verdict_before"] != table["verdict_after"])
    return table[differs].reset_index(level="claim").reset_index(drop=True)


def _figures(old: Run, new: Run) -> tuple[pd.DataFrame, list[str]]:
    """List the numbers that differ in the runs' tables. The notes say what else does."""
    old_names, new_names = (
        [output.name for output in run.outputs if output.kind == "table"] for run in (old, new)
    )
    rows = []
    otherwise = []
    for name in old_names:
        if name in new_names and name not in timed_tables(old):
            before, after = (_by_row_name(run.table(name)) for run in (old, new))
            rows += [(name, *change) for change in _changed_numbers(before, after)]
            if set(before.index) != set(after.index) or set(before) != set(after):
                otherwise.append(name)

    remarks = {
        "Only the first run has the tables": [name for name in old_names if name not in new_names],
        "Only the second run has the tables": [name for name in new_names if name not in old_names],
        "Rows, columns or texts differ in the tables": otherwise,
    }
    notes = [f"{remark} {', '.join(names)}." for remark, names in remarks.items() if names]
    columns = ["table", "row", "column", "before", "after"]
    return pd.DataFrame(rows, columns=columns, dtype=object), notes


def _by_row_name(table: pd.DataFrame) -> pd.DataFrame:
    """Return a table's figures, indexed by what names each row: its texts and its settings."""
    table = without_sample_mark(table).drop(columns=["better", "paper"], errors="ignore")
    naming = set(table.select_dtypes(exclude="number"))
    if tables.intervals_in(table) and "low" in table:
        naming |= set(table.columns[: tables.score_position(table)])
    columns = [name for name in table if name in naming]
    texts = table[columns].astype(object).map(as_text).to_numpy()
    names = [", ".join(filter(None, row)) for row in texts]
    occurrences = pd.Series(names).groupby(names).cumcount() if names else []
    figures = table.drop(columns=columns)
    if not tables.has_values_as_headings(table):
        figures = figures.drop(columns=_DERIVED, errors="ignore")
    return figures.set_axis(pd.MultiIndex.from_arrays([names, list(occurrences)]))


def _changed_numbers(before: pd.DataFrame, after: pd.DataFrame) -> list[tuple[Any, ...]]:
    rows = before.index[before.index.isin(after.index)]
    in_before = before.index.get_indexer(rows)
    in_after = after.index.get_indexer(rows)
    changes = []
    for column in before.columns.intersection(after.columns):
        old = before[column].iloc[in_before]
        new = after[column].iloc[in_after]
        for position in np.flatnonzero(~agree(old, new, tolerance=0)):
            changes.append((rows[position][0], column, old.iloc[position], new.iloc[position]))
    return changes
