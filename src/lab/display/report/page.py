"""The report as one HTML page that needs no network, and as Markdown for a git host."""

from lab.data.runs import UNFINISHED, Run
from lab.display import tables
from lab.display.report import readings, summary, wording
from lab.display.report.chapters import Chapter, command
from lab.display.report.claims import read_table
from lab.display.report.findings import Finding
from lab.display.templates import templates

MARKER = '<meta name="generator" content="lab-report">'  # tells our page from a user's own file


def start_time(run: Run) -> str:
    return f"{run.started[:10]} {run.started[11:16]} UTC"


# What the templates of a report may call.
HELPERS = {
    "command": command,
    "curves": readings,
    "read_table": read_table,
    "start_time": start_time,
    "summary": summary,
    "tables": tables,
    "wording": wording,
}


def html_report(chapters: list[Chapter], failed: list[Run]) -> str:
    """Return the page for the chapters of the finished runs, and for the runs that are not."""
    papers = [chapter for chapter in chapters if chapter.run.claims]
    return templates.get_template("report.html").render(
        **HELPERS,
        marker=MARKER,
        papers=papers,
        studies=[chapter for chapter in chapters if not chapter.run.claims],
        main_findings=main_findings(papers),
        unfinished=[run for run in failed if run.error == UNFINISHED],
        failed=[run for run in failed if run.error != UNFINISHED],
    )


def main_findings(chapters: list[Chapter]) -> list[Finding]:
    """Return the main claims of the chapters that no later run has overtaken."""
    latest = [chapter.judged for chapter in chapters if not chapter.is_earlier]
    return [finding for chapter in latest for finding in chapter.findings.get("main", [])]


def markdown_report(chapters: list[Chapter]) -> str:
    """Return the page of reference results."""
    template = templates.get_template("reference.md")
    return template.render(**HELPERS, chapters=chapters, main_findings=main_findings(chapters))
