"""The report on a folder of runs: one offline HTML file, or Markdown for a git host."""

import base64
import shlex
from collections import Counter
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.runs import Run
from lab.display import tables
from lab.display.templates import templates
from lab.errors import LabError

MARKER = '<meta name="generator" content="lab-report">'


def claim_rows(run: Run) -> list[dict[str, str]]:
    """The run's claims as text, each with the `table` it comes from and its `note`."""
    rows = []
    for claim, about in zip(run.table("claims").to_dict("records"), run.claims, strict=True):
        signed = about["kind"] == "direction"
        paper, ours, low, high = (
            tables.cell_text(claim[column], signed) for column in ("paper", "ours", "low", "high")
        )
        interval = f"[{low}, {high}]" if low else "(too few units for an interval)" * bool(ours)
        rows.append(claim | about | {"paper": paper, "ours": ours, "interval": interval})
    return rows


def command(run: Run) -> str:
    """The command line that remakes the run."""
    notebook = Path(run.inputs.get("paper", ""), run.notebook)
    words = ["lab", "run", str(notebook), "--data", run.inputs["data"]]
    words += ["--gold", run.inputs["gold"]] if "gold" in run.inputs else []
    for name, heading in run.inputs.get("columns", {}).items():
        words += ["--column", f"{name}={heading}"]
    for name, value in (run.changed | run.further).items():
        words += ["-p", name, ",".join(map(str, value)) if isinstance(value, list) else str(value)]
    return shlex.join(words)


def _table_or_fault(run: Run, name: str) -> str:
    try:
        return tables.to_html(_table(run, name), fold=True)
    except LabError as error:
        return f'<p class="notice">{escape(str(error))}</p>'


def _table(run: Run, name: str) -> pd.DataFrame:
    """Without the column that marks sample data in the CSV: the report says so in the caption."""
    table = run.table(name)
    return table.drop(columns="data", errors="ignore") if run.data == "sample" else table


def _picture(path: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()


_HELPERS: dict[str, Any] = {
    "claim_rows": claim_rows,
    "command": command,
    "table": _table,
    "table_or_fault": _table_or_fault,
    "picture": _picture,
    "tables": tables,
}
templates.globals.update(_HELPERS)


def html_report(runs: list[Run], shipped: list[Run]) -> str:
    """`shipped` runs, made on real data, are quoted beside runs that used the sample."""
    earlier = [
        run.folder
        for run in runs
        if any(
            (other.started, bool(other.error)) > (run.started, bool(run.error))
            for other in runs
            if other.notebook == run.notebook
        )
    ]
    current = [run for run in runs if not run.error and run.folder not in earlier]
    return templates.get_template("report.html").render(
        marker=MARKER,
        earlier=earlier,
        tally=Counter(row["verdict"] for run in current for row in claim_rows(run)),
        runs=[run for run in runs if not run.error],
        failed=[run for run in runs if run.error and not (run.started and run.folder in earlier)],
        shipped={run.notebook: run for run in shipped},
    )


def markdown_report(runs: list[Run]) -> str:
    return templates.get_template("reference.md").render(runs=runs)
