"""Judging a running notebook's claims by the tables that it has kept so far."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from lab.data.runs import SAMPLE_MARK, Run
from lab.evaluate.claims import Claim, verdicts
from lab.workbench.notebooks import Notebook
from lab.workbench.readings import STALE, with_survival
from lab.workbench.skipping import needs_of, why_not

_NO_RESULT = "the data gives no such result"


class Judge:
    """The claims of one run. `has(need)` says whether the run has a column or a switch."""

    def __init__(self, notebook: Notebook, run: Run, has: Callable[[str], bool]) -> None:
        self._notebook = notebook
        self._run = run
        self._has = has
        self._claims = []
        for entry in notebook.about["claims"]:
            # A claim's table `own` says what changes in it on a user's own data.
            changes = entry.get("own", {}) if run.data == "own" else {}
            self._claims.append(Claim(**entry | changes))

    def verdicts(self, tables: Mapping[str, pd.DataFrame], timed: Collection[str]) -> pd.DataFrame:
        """A row for each claim, as in `claims.csv`. `timed` names the tables that are timings.

        If the reference's readings turn out to be stale, the run gets a note.
        """
        claims = [
            replace(claim, kind="untested") if self._why_untested(claim, tables) else claim
            for claim in self._claims
        ]
        judged = verdicts(claims, tables)
        is_timed = [claim.table in timed for claim in claims]
        judged, is_stale = with_survival(judged, self._notebook, self._run, is_timed)
        judged["role"] = judged.pop("role")  # last, so that the other columns keep their places
        if is_stale and STALE not in self._run.notes:
            self._run.notes.append(STALE)
        if self._run.data == "sample":
            return judged.assign(verdict=SAMPLE_MARK)
        return judged

    def records(self, tables: Mapping[str, pd.DataFrame]) -> list[dict[str, Any]]:
        """What `run.json` keeps of each claim, beyond its row of `claims.csv`."""
        records = []
        for claim in self._claims:
            record: dict[str, Any] = {
                "kind": claim.kind,
                "table": claim.table,
                "note": claim.note,
                "lacking": self._why_untested(claim, tables),
                "only_shipped": "shipped data" in claim.needs,
                "row": json.loads(json.dumps(claim.row, default=str)),  # TOML has dates too
                "column": claim.column,
                "measure": claim.measure,
                "baseline_wins": claim.baseline_wins,
            }
            if claim.check:
                record["check"] = claim.check
            if claim.bar is not None:
                record["bar"] = claim.bar
            records.append(record)
        return records

    def _why_untested(self, claim: Claim, tables: Mapping[str, pd.DataFrame]) -> str:
        """Why the claim cannot be judged on a user's data; empty if it can."""
        if self._run.data != "own" or claim.kind == "untested":
            return ""
        if claim.table not in tables:
            return self._why_no_table(claim)
        has_no_row = claim.rows(tables).empty
        if reason := why_not(claim.needs, self._has):
            return reason
        return _NO_RESULT if has_no_row else ""

    def _why_no_table(self, claim: Claim) -> str:
        """The cell that would have made the table was most likely skipped for want of something."""
        for cell in self._notebook.code():
            if f'"{claim.table}"' not in cell:
                continue
            if reason := why_not(claim.needs + needs_of(cell), self._has):
                return reason
        return _NO_RESULT
