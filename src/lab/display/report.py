"""The report on a folder of runs: one offline HTML file, or Markdown for a git host.

The templates report.html, claims.html and reference.md lay it out. This module prepares what they
show, and gives them the functions that they call.
"""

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
from lab.evaluate.survival import CLAIMS_CSV_COLUMNS

MARKER = '<meta name="generator" content="lab-report">'  # tells our page from a user's own file
# Of the small plot beside each claim, in pixels. claims.html has the same width.
_PLOT_WIDTH = 130
_PLOT_MARGIN = 6
# The report's explanations of its verdicts, and of its column "Survives".
VERDICT_KEY = (
    "Holds or reversed: a difference is shown, one way or the other; not supported: none is shown. "
    "Reached or not reached: the whole 95% interval is on one side of the paper's figure; "
    "inconclusive: it spans it. Mixed: the opposite verdict is as common under other readings."
)
SURVIVES = (
    "Survives counts the readings of the paper that give the same verdict. It is taken from the "
    "reference results, and lab sweep remakes it."
)

GROUPS = {  # the heading of the claims of each role
    "main": "The papers' main claims",
    "survey": "What a paper reports of other people's work",
    "ours": "Our own questions, which no paper asks",
}

ClaimRow = dict[str, Any]  # `claim_rows` lists its keys


def claim_rows(run: Run, group: str | None = None) -> list[ClaimRow]:
    """Return the run's claims, ready to be shown.

    Each has the columns of the run's table of claims, with its figures as text, and what the
    `.toml` declares of it, such as its `table` and `note`. It also has its `interval` as text, the
    `line` that its figure must pass, and the `marks` of its small plot. `check` is empty unless it
    checks the claim above it.

    With a `group`, which is a key of `GROUPS`, only the claims of that role and their checks are
    kept. A check that a user's data cannot make is then left out.
    """
    measured_claims = run.table("claims").to_dict("records")
    rows = [
        _claim_row(measured, declared)
        for measured, declared in zip(measured_claims, run.claims, strict=True)
    ]
    if group is None:
        return rows

    kept = []
    role = ""  # of the latest claim that is no check
    for row in rows:
        if not row["check"]:
            role = row["role"]
        if role == group and not (row["check"] and row.get("lacking")):
            kept.append(row)
    return kept


def _claim_row(measured: dict[str, Any], declared: dict[str, Any]) -> ClaimRow:
    # A claim of direction is about a difference, which must pass zero.
    is_difference = declared["kind"] == "direction"
    line = 0 if is_difference else declared.get("bar", measured["paper"])
    marks = _plot_positions(measured["ours"], measured["low"], measured["high"], line)

    figures = pd.Series({key: measured[key] for key in ("paper", "ours", "low", "high")})
    texts = tables.figures_text(figures, scale=figures[["ours"]], signed=is_difference).to_dict()
    texts |= {key: tables.cell_text(measured.get(key)) for key in ("source", *CLAIMS_CSV_COLUMNS)}
    if texts["low"]:
        interval = f"[{texts['low']}, {texts['high']}]"
    elif texts["ours"]:
        interval = "(too few units for an interval)"
    else:
        interval = ""
    # A run of format 1 or 2 records no roles.
    unsaid = {"check": "", "role": "ours" if texts["source"] == "ours" else "main"}
    shown = {"interval": interval, "line": line, "marks": marks}
    return unsaid | measured | declared | texts | shown


def _plot_positions(ours: float, low: float, high: float, line: float) -> dict[str, float]:
    """Return where each of these lies across a claim's small plot, leaving out the missing ones.

    Without a figure or a line there is no plot, and the result is empty.
    """
    values = pd.Series({"ours": ours, "low": low, "high": high, "line": line}, dtype=float).dropna()
    if "ours" not in values or "line" not in values:
        return {}
    span = values.max() - values.min()
    shares = (values - values.min()) / (span or 1)
    return (_PLOT_MARGIN + shares * (_PLOT_WIDTH - 2 * _PLOT_MARGIN)).round(1).to_dict()


def command(run: Run) -> str:
    """Return the command line that remakes the run."""
    notebook = Path(run.inputs.get("paper", ""), run.notebook)
    words = ["lab", "run", str(notebook), "--data", run.inputs["data"]]
    if "gold" in run.inputs:
        words += ["--gold", run.inputs["gold"]]
    for name, heading in run.inputs.get("columns", {}).items():
        words += ["--column", f"{name}={heading}"]
    for name, value in (run.changed | run.further).items():
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        words += ["-p", name, text]
    return shlex.join(words)


def _table(run: Run, name: str) -> pd.DataFrame:
    """Read a run's table, without the column that marks sample data: the caption says so."""
    table = run.table(name)
    return without_sample_mark(table) if run.data == "sample" else table


def _table_or_fault(run: Run, name: str) -> str:
    """Return a run's table as HTML, or a notice of why it cannot be read."""
    try:
        table = _table(run, name)
        if run.data == "sample":
            table = with_glosses(table)
        return tables.to_html(table, fold=True)
    except LabError as error:
        return f'<p class="notice">{escape(str(error))}</p>'


def _data_url(png: Path) -> str:
    """Return a picture as an address that holds it, so that the report stays one file."""
    return "data:image/png;base64," + base64.b64encode(png.read_bytes()).decode()


templates.globals.update(
    claim_rows=claim_rows,
    command=command,
    table=_table,
    table_or_fault=_table_or_fault,
    picture=_data_url,
    tables=tables,
    GROUPS=GROUPS,
    VERDICT_KEY=VERDICT_KEY,
    SURVIVES=SURVIVES,
)
templates.filters["claim_rows"] = claim_rows


def html_report(runs: list[Run], shipped: list[Run]) -> str:
    """Return the report on these runs as HTML.

    The `shipped` runs, made on real data, are quoted beside runs that used the sample.
    """
    earlier = [run.folder for run in runs if _is_superseded(run, runs)]
    finished = [run for run in runs if not run.error]
    latest = [run for run in finished if run.folder not in earlier]
    main_claims = [row for run in latest for row in claim_rows(run) if row["role"] == "main"]
    verdicts = Counter(row["verdict"] for row in main_claims)
    # A run that cannot be read has no start, so it cannot be known to be superseded.
    failed = [run for run in runs if run.error and (not run.started or run.folder not in earlier)]
    return templates.get_template("report.html").render(
        marker=MARKER,
        earlier=earlier,
        tally=verdicts,
        runs=finished,
        failed=failed,
        shipped={run.notebook: run for run in shipped},
    )


def _is_superseded(run: Run, runs: list[Run]) -> bool:
    """Tell whether the same notebook has a later run. At equal starts, a failed run is later."""

    def recency(some_run: Run) -> tuple[str, bool]:
        return some_run.started, bool(some_run.error)

    return any(recency(other) > recency(run) for other in runs if other.notebook == run.notebook)


def markdown_report(runs: list[Run]) -> str:
    """Return the page of reference results, as Markdown."""
    return templates.get_template("reference.md").render(runs=runs)
