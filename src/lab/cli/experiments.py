"""The commands that run notebooks and check their results."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lab.cli.options import FOLDER, column_option, key_values, worker_options

if TYPE_CHECKING:
    from lab.data.runs import Run

DEFAULT_OUT = Path("results/latest")
_COLOURS = {"holds": "blue", "reached": "blue", "reversed": "red", "not reached": "red"}
Pairs = tuple[tuple[str, str], ...]


def run_options(command: Callable[..., Any]) -> Callable[..., Any]:
    given = click.option(
        "-p",
        "--parameter",
        "given",
        nargs=2,
        multiple=True,
        metavar="KEY VALUE",
        help="Set a parameter; `lab list` shows them.",
    )
    data = click.option(
        "--data",
        default="auto",
        metavar="auto|real|sample|PATH",
        show_default=True,
        help="auto takes the real data if it is here; only real downloads.",
    )
    gold = click.option(
        "--gold", default="", metavar="TABLE", help="The right answers for your own data, by id."
    )
    return given(data(gold(column_option(worker_options(command)))))


def _say_failed(result: "Run") -> None:
    page = result.folder / f"{result.notebook}.html"
    message = f"  {result.notebook} failed. {result.error}" + f"\n  See {page}" * page.exists()
    click.secho(message, fg="red", err=True)


def _survives(claim: dict[str, Any], whose: str) -> str:
    turns = claim["depends_on"] and f"depends on {claim['depends_on']}"
    same = f"the same verdict in {claim['survives']} readings {whose}"
    return "; ".join(filter(None, [same, claim["otherwise"], turns]))


def _say_survival(path: Path) -> None:
    from lab.data.spreadsheets import read_csv
    from lab.display.tables import cell_text

    for claim in read_csv(path).astype(object).fillna("").to_dict("records"):
        click.secho(f"  {claim['verdict']:<14}", fg=_COLOURS.get(claim["verdict"]), nl=False)
        click.echo(claim["claim"])
        if claim["survives"]:
            click.echo(f"{'':16}{_survives(claim, 'that bear on it')}")
        if claim["matters_most"]:
            low, high, moves = (cell_text(claim[key]) for key in ("lowest", "highest", "moves"))
            most = f"{claim['matters_most']} matters most, and moves it by {moves}"
            click.echo(f"{'':16}from {low} to {high}; {most}")
    click.echo(f"Survival: {path}")


def _say_verdicts(result: "Run") -> None:
    from lab.display.report import claim_rows

    for note in result.notes:
        click.echo(f"  {note}", err=True)
    for claim in claim_rows(result):
        paper = claim["paper"] and f"(paper {claim['paper']})"
        lacking = claim.get("lacking", "")
        figures = lacking or " ".join(filter(None, [claim["ours"], claim["interval"], paper]))
        click.secho(f"  {claim['verdict']:<14}", fg=_COLOURS.get(claim["verdict"]), nl=False)
        click.echo(claim["claim"] + (figures and f": {figures}"))
        if claim["survives"]:
            click.secho(f"{'':16}{_survives(claim, 'of the reference')}", dim=True)
    click.echo(f"  Done in {result.seconds:.0f} s.")


@click.command()
@click.argument("names", nargs=-1)
@run_options
@click.option("--out", type=FOLDER, default=DEFAULT_OUT, show_default=True)
@click.option("--fresh", is_flag=True, help="Compute everything: use no work that was kept.")
def run(
    names: tuple[str, ...],
    given: Pairs,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    **source: Any,
) -> None:
    """Run notebooks (all, by default), and write their tables, verdicts and a report.

    Each of NAMES is a notebook's name or path, or a paper's folder.
    """
    from lab.parallel import Workers
    from lab.workbench import runner

    planned = runner.plan(names, dict(given), **source)
    results, failed = runner.run_reported(planned, out, Workers(jobs, scheduler)), []
    for number, job in enumerate(planned, 1):
        click.secho(
            f"[{number}/{len(planned)}] {job.notebook.name}, on {job.source.kind} data", bold=True
        )
        if (source["data"], job.source.kind) == ("auto", "sample"):
            click.echo(f"  For the real data, run: {job.notebook.fetch_command}")
        result = next(results)
        failed += [result.notebook] * bool(result.error)
        (_say_failed if result.error else _say_verdicts)(result)
    next(results, None)  # lets the workers go
    click.echo(f"\nReport: {out.resolve() / 'report.html'}")
    if failed:
        click.secho(f"Failed: {', '.join(failed)}", fg="red", err=True)
        raise SystemExit(1)


@click.command()
@click.argument("name")
@click.option(
    "--grid",
    multiple=True,
    metavar="KEY=A,B,C",
    callback=key_values,
    help="A parameter and its values. Repeat it for every combination.",
)
@run_options
@click.option("--out", type=FOLDER, help="By default, results/sweep/NAME.")
def sweep(
    name: str,
    grid: dict[str, str],
    given: Pairs,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    **source: Any,
) -> None:
    """Judge a notebook's claims under each reading that its .toml declares, or over a --grid.

    Run again, it does only what is missing.
    """
    from lab.parallel import Workers
    from lab.workbench import runner
    from lab.workbench import sweep as sweeping

    (job,) = runner.plan([name], dict(given), **source)
    out = out or Path("results/sweep", job.notebook.name)
    points, results = sweeping.plan(job, grid, dict(given), out), []
    kind = "points" if grid else "readings"
    click.echo(f"{len(points)} {kind} of {name}, on {job.source.kind} data")
    for point, result, stored in sweeping.run_missing(points, out, Workers(jobs, scheduler)):
        results.append((point, result))
        state = (
            "failed"
            if result.error
            else "already done"
            if stored
            else f"done in {result.seconds:.0f} s"
        )
        click.echo(f"[{len(results)}/{len(points)}] {point.folder.name}: {state}")
        if result.error:
            _say_failed(result)
    sweeping.gather(results, out, not grid)
    if (out / "survival.csv").exists():
        _say_survival(out / "survival.csv")
    click.echo(f"Table: {out / 'sweep.csv'}\nPlot: {out / 'sweep.png'}")
    raise SystemExit(int(any(result.error for _, result in results)))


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
        for name, values in notebook.readings.items():
            click.echo(f"  Readings of {name}: {values}. {notebook.about['readings'][name]['why']}")
        click.echo()


@click.command()
@click.argument("folder", type=FOLDER, default=DEFAULT_OUT)
def check(folder: Path) -> None:
    """Compare a run, or a sweep of readings, with the reference. Exits 1 if any figure differs."""
    from lab.data.runs import TOLERANCE
    from lab.data.sweeps import read_record
    from lab.workbench.checking import differences, sweep_differences
    from lab.workbench.reference import runs_in

    if read_record(folder):
        checked = [(f"The sweep in {folder}", "real", sweep_differences(folder))]
    else:
        checked = [(run.folder.name, run.data, differences(run)) for run in runs_in(folder)]
    differing = False
    for name, data, found in checked:
        differing |= bool(found)
        outcome = "DIFFERS from" if found else f"matches, within {TOLERANCE},"
        kind = data and f" for {data} data"
        click.echo(f"{name} {outcome} the reference{kind}")
        for line in found:
            click.echo(f"  {line}")
    raise SystemExit(int(differing))


@click.command()
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
def reference(folders: tuple[Path, ...]) -> None:
    """Make the runs in FOLDERS the reference for lab check, in their paper's folder.

    A folder of lab sweep's readings gives later runs their column survives.
    """
    from lab.workbench.reference import write_reference

    for home in write_reference(folders):
        click.echo(f"The reference is in {home}")


COMMANDS = (run, sweep, list_notebooks, check, reference)
