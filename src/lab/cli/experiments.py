"""`lab run`, `lab list` and `lab check`."""

from pathlib import Path

import click

from lab.errors import LabError

DEFAULT_OUT = Path("results/latest")
FOLDER = click.Path(file_okay=False, path_type=Path)
_COLOURS = {"holds": "blue", "reached": "blue", "reversed": "red", "not reached": "red"}


@click.command()
@click.argument("names", nargs=-1)
@click.option(
    "-p",
    "--parameter",
    "given",
    nargs=2,
    multiple=True,
    metavar="KEY VALUE",
    help="Set a parameter; `lab list` shows them.",
)
@click.option(
    "--data",
    default="auto",
    metavar="auto|real|sample",
    show_default=True,
    help="auto takes the real data if it is here; only real downloads.",
)
@click.option("--out", type=FOLDER, default=DEFAULT_OUT, show_default=True)
def run(names: tuple[str, ...], given: tuple[tuple[str, str], ...], data: str, out: Path) -> None:
    """Run notebooks (all, by default), and write their tables, verdicts and a report."""
    from lab.display.report import claim_rows
    from lab.workbench import folders, runner

    jobs = runner.plan(list(names), dict(given), data)
    runner.prepare(jobs, out)
    failed = []
    for number, job in enumerate(jobs, 1):
        name = job.notebook.name
        click.secho(f"[{number}/{len(jobs)}] {name}, on {job.source} data", bold=True)
        if (data, job.source) == ("auto", "sample"):
            click.echo(f"  For the real data, run: {job.notebook.fetch_command}")
        try:
            result = runner.run_job(job, out)
            if result.error:
                raise LabError(f"{result.error}\n  See {result.folder / name}.html")
        except LabError as error:
            failed.append(name)
            click.secho(f"  {name} failed. {error}", fg="red", err=True)
            continue
        finally:
            report = folders.write_report(out)
        for claim in claim_rows(result):
            paper = claim["paper"] and f"(paper {claim['paper']})"
            figures = " ".join(filter(None, [claim["ours"], claim["interval"], paper]))
            click.secho(f"  {claim['verdict']:<14}", fg=_COLOURS.get(claim["verdict"]), nl=False)
            click.echo(claim["claim"] + (figures and f": {figures}"))
        click.echo(f"  Done in {result.seconds:.0f} s.")
    click.echo(f"\nReport: {report.resolve()}")
    if failed:
        click.secho(f"Failed: {', '.join(failed)}", fg="red", err=True)
        raise SystemExit(1)


@click.command("list")
@click.argument("names", nargs=-1)
def list_notebooks(names: tuple[str, ...]) -> None:
    """Show the notebooks and their parameters."""
    from lab.workbench.notebooks import find_notebook, notebooks

    for notebook in [find_notebook(name) for name in names] or notebooks().values():
        click.secho(notebook.name, bold=True, nl=False)
        click.echo(f": {notebook.about['title']}")
        for parameter in notebook.parameters.values():
            setting = f"{parameter.name} = {parameter.default!r}"
            allowed = parameter.allowed and f" ({parameter.allowed})"
            click.echo(f"  {setting:<28} {parameter.help}{allowed}")
        click.echo()


@click.command()
@click.argument("folder", type=FOLDER, default=DEFAULT_OUT)
def check(folder: Path) -> None:
    """Compare a run with the reference for its data. Exits 1 if any figure differs."""
    from lab.workbench.reference import TOLERANCE, differences, reference_for, runs_in

    differing = False
    for result, expected in [(result, reference_for(result)) for result in runs_in(folder)]:
        found = differences(result, expected)
        differing |= bool(found)
        outcome = "DIFFERS from" if found else f"matches, within {TOLERANCE},"
        click.echo(f"{result.folder.name} {outcome} the reference for {result.data} data")
        for line in found:
            click.echo(f"  {line}")
    raise SystemExit(int(differing))


@click.command(hidden=True)
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
def reference(folders: tuple[Path, ...]) -> None:
    """Make these runs the committed reference. `make reference` calls this."""
    from lab.workbench.reference import runs_in, write_reference

    click.echo(write_reference([result for folder in folders for result in runs_in(folder)]))


COMMANDS = (run, list_notebooks, check, reference)
