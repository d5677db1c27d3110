"""The report on a folder of runs: one offline HTML file, or Markdown for a git host."""

import base64
import shlex
from collections import Counter
from html import escape
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.runs import Run, without_sample_mark
from lab.display import tables
from lab.display.glosses import with_glosses
from lab.display.templates import templates
from lab.errors import LabError
from lab.evaluate.survival import KEPT

MARKER = '<meta name="generator" content="lab-report">'
WIDTH = 130  # of a claim's small plot
WORDS = (
    "Holds or reversed: a difference is shown, one way or the other; not supported: none is shown. "
    "Reached or not reached: the whole 95% interval is on one side of the paper's figure; "
    "inconclusive: it spans it."
)
SURVIVES = (
    "Survives counts the readings of the paper that give the same verdict. It is taken from the "
    "reference results, and lab sweep remakes it."
)


def _marks(places: dict[str, float]) -> dict[str, float]:
    """Where a claim's figure, its bounds and its line lie across its small plot."""
    known = pd.Series(places, dtype=float).dropna()
    if not {"ours", "line"} <= set(known.index):
        return {}
    shares = (known - known.min()) / (known.max() - known.min() or 1)
    return (6 + shares * (WIDTH - 12)).round(1).to_dict()


def claim_rows(run: Run, ours: bool | None = None) -> list[dict[str, Any]]:
    """The run's claims as text, each with its `table`, its `note` and the `line` it must pass.

    `ours` keeps only our own questions, or only the paper's claims.
    """
    rows = []
    for claim, about in zip(run.table("claims").to_dict("records"), run.claims, strict=True):
        signed = about["kind"] == "direction"
        line = 0 if signed else about.get("bar", claim["paper"])
        marks = _marks({key: claim[key] for key in ("ours", "low", "high")} | {"line": line})
        figures = pd.Series({key: claim[key] for key in ("paper", "ours", "low", "high")})
        texts = tables.figures_text(figures, figures[["ours"]], signed).to_dict()
        texts |= {key: tables.cell_text(claim.get(key)) for key in ("source", *KEPT)}
        lone = "(too few units for an interval)" * bool(texts["ours"])
        interval = f"[{texts['low']}, {texts['high']}]" if texts["low"] else lone
        rows.append(claim | about | texts | {"interval": interval, "line": line, "marks": marks})
    return [row for row in rows if ours in (None, row["source"] == "ours")]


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
        table = _table(run, name)
        return tables.to_html(with_glosses(table) if run.data == "sample" else table, fold=True)
    except LabError as error:
        return f'<p class="notice">{escape(str(error))}</p>'


def _table(run: Run, name: str) -> pd.DataFrame:
    """Without the column that marks sample data in the CSV: the report says so in the caption."""
    table = run.table(name)
    return without_sample_mark(table) if run.data == "sample" else table


def _picture(path: Path) -> str:
    return "data:image/png;base64," + base64.b64encode(path.read_bytes()).decode()


_HELPERS: dict[str, Any] = {
    "claim_rows": claim_rows,
    "command": command,
    "table": _table,
    "table_or_fault": _table_or_fault,
    "picture": _picture,
    "tables": tables,
    "WORDS": WORDS,
    "SURVIVES": SURVIVES,
}
templates.globals.update(_HELPERS)
templates.filters["our_claims"] = lambda run: claim_rows(run, True)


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
        tally=Counter(row["verdict"] for run in current for row in claim_rows(run, False)),
        runs=[run for run in runs if not run.error],
        failed=[run for run in runs if run.error and not (run.started and run.folder in earlier)],
        shipped={run.notebook: run for run in shipped},
    )


def markdown_report(runs: list[Run]) -> str:
    return templates.get_template("reference.md").render(runs=runs)
