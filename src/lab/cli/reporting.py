"""`lab report`, which writes a finished run's report again, or as a document to hand in."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lab.cli.options import OUTPUT, force_option
from lab.cli.receipts import is_unchanged, replacing
from lab.errors import LabError, require_choice
from lab.files import require_replaceable

if TYPE_CHECKING:
    from lab.data.runs import Run

LATEST = Path("results/latest")


@click.command()
@click.argument("run", type=click.Path(file_okay=False, path_type=Path), default=LATEST)
@click.option("--paper", metavar="NAME", help="The one notebook to report on. By default, all.")
@click.option(
    "--language",
    type=click.Choice(["en", "zh"], case_sensitive=False),
    default="en",
    show_default=True,
    help="The Chinese is model-written.",
)
@click.option("-o", "--out", type=OUTPUT, metavar="FILE", help="A .docx, .tex or .html document.")
@force_option
def report(run: Path, paper: str | None, language: str, out: Path | None, force: bool) -> None:
    """Write a run's report as a Word, LaTeX or HTML document, in English or Chinese.

    RUN is the folder that lab run wrote to, or one paper's folder in it. Without -o, the page
    report.html in it is written again, or report.zh.html in Chinese.
    """
    from lab.display.report.document import require_format, write_document
    from lab.language import speaking
    from lab.workbench.chapters import chapter_of
    from lab.workbench.folders import write_report

    runs = _finished_runs(run, paper)
    if out is None:
        if paper or runs[0].folder.parent != run:
            raise LabError(
                "A report on one paper is a document; name its file, as in -o NAME.docx."
            )
        click.echo(f"Report: {write_report(run, language).resolve()}")
        return

    require_format(out)
    require_replaceable(out, is_unchanged, "a document as lab report wrote it", force)
    with speaking(language), replacing(out):
        write_document(list(map(chapter_of, runs)), out)
    click.echo(f"Wrote {out}." + (" Compile it with xelatex." if out.suffix == ".tex" else ""))


def _finished_runs(folder: Path, paper: str | None) -> list["Run"]:
    from lab.data.runs import read_run
    from lab.workbench.reference import runs_in

    if not folder.exists() and (LATEST / folder).is_dir():
        folder = LATEST / folder  # as lab diff takes it
    if (folder / "sweep.json").exists():
        raise LabError(f"{folder} is a sweep. Name the folder of one of its runs.")
    if paper and ".earlier" in paper and read_run(folder / paper):
        folder = folder / paper
        paper = None
    runs = runs_in(folder)
    if paper:
        name = Path(paper).stem  # it may be given as lab run takes it
        require_choice(f"paper in {folder},", name, [run.notebook for run in runs])
        runs = [run for run in runs if run.notebook == name]
    finished = [run for run in runs if not run.error]
    if not finished:
        raise LabError(f"{runs[0].notebook} has no finished run in {folder}. {runs[0].error}")
    for run in runs:
        if run.error:
            click.echo(f"The latest run of {run.notebook} is left out. {run.error}", err=True)
    return finished
