"""Printing what `lab run` and `lab sweep` found: each claim of a paper, with its verdict.

A reading is one interpretation of a paper. A claim's survival says in how many of the readings its
verdict stays the same.
"""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from lab.data.runs import Run
    from lab.display.report.chapters import Chapter
    from lab.display.report.findings import Finding

Claim = Mapping[str, Any]  # a row of a table of claims, with "" in its empty cells

_VERDICT_COLOURS = {"holds": "blue", "reached": "blue", "reversed": "red", "not reached": "red"}
_VERDICT_WIDTH = 14  # fits "not supported" and a space
_UNDER_CLAIM = " " * (2 + _VERDICT_WIDTH)  # indents a line as far as the claim's text


def print_failure(run: "Run") -> None:
    """Print why a notebook failed, and where to see it."""
    message = f"  {run.notebook} failed. {run.error}"
    page = run.folder / f"{run.notebook}.html"
    if page.exists():
        message += f"\n  See {page}"
    click.secho(message, fg="red", err=True)


def print_verdicts(run: "Run") -> None:
    """Print a run's notes, and a few lines on what it found. The report has the rest."""
    from lab.workbench.chapters import chapter_of

    for note in run.notes:
        click.echo(f"  {note}", err=True)
    chapter = chapter_of(run)
    findings = chapter.judged.leading_findings
    if chapter.shipped and run.changed:
        findings = []  # the shipped verdicts say nothing about these settings
    elif chapter.shipped:
        click.echo("  The sample judges no claim. On the real data, as shipped:")
    for finding in findings:
        if not finding.claim.get("lacking"):
            _print_finding(finding)
    reasons = Counter(finding.claim.get("lacking") for finding in findings)
    for reason, count in reasons.items():
        if reason:
            _print_verdict("untested", f"{count} of its claims: {reason}")
    if run.data == "own" or not findings:
        _print_scores(chapter)
    elif chapter.shipped and chapter.scores:
        click.echo(f"  This run, on the sample: {chapter.scores[0]}")
    click.echo(f"  Done in {run.seconds:.0f} s.")


def _print_finding(finding: "Finding") -> None:
    text = finding.text
    if finding.figure:
        text += f" ({finding.figure})"
    if finding.is_mixed:
        text += f": {finding.verdict} in {finding.under_readings}"
    elif finding.depends_on_reading:
        text += f", in {finding.under_readings}"
    _print_verdict("mixed" if finding.is_mixed else finding.verdict, text)


def _print_scores(chapter: "Chapter") -> None:
    headings = {"own": "Scores on your data", "sample": "Scores on the sample", "real": "Scores"}
    if scores := chapter.scores:
        click.echo(f"  {headings[chapter.run.data]}, with 95% intervals:")
        for score in scores:
            click.echo(f"    {score}")


def print_survival(path: Path) -> None:
    """Print a sweep's survival.csv: each claim, and how far the readings move its figure."""
    from lab.data.spreadsheets import read_csv

    claims = read_csv(path).astype(object).fillna("")
    for claim in claims.to_dict("records"):
        _print_verdict(claim["verdict"], claim["claim"])
        if claim["survives"]:
            click.echo(_UNDER_CLAIM + _survival_text(claim))
        if claim["matters_most"]:
            click.echo(_UNDER_CLAIM + _range_text(claim))
    click.echo(f"Survival: {path}")


def _print_verdict(verdict: str, text: str) -> None:
    click.secho(f"  {verdict + ' ':<{_VERDICT_WIDTH}}", fg=_VERDICT_COLOURS.get(verdict), nl=False)
    click.echo(text)


def _survival_text(claim: Claim) -> str:
    """Say how many readings agree on the verdict, what the others give, and what decides it."""
    parts = [f"the same verdict in {claim['survives']} readings that bear on it"]
    if claim["otherwise"]:
        parts.append(claim["otherwise"])
    if claim["depends_on"]:
        parts.append(f"depends on {claim['depends_on']}")
    return "; ".join(parts)


def _range_text(claim: Claim) -> str:
    """Give the range of a claim's figure over the readings, and the choice that moves it most."""
    from lab.display.tables import cell_text

    return (
        f"from {cell_text(claim['lowest'])} to {cell_text(claim['highest'])}; "
        f"{claim['matters_most']} matters most, and moves it by {cell_text(claim['moves'])}"
    )
