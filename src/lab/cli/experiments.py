"""The commands that run notebooks and check them: `run`, `sweep`, `list`, `check`, `reference`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from lab.cli.options import FOLDER, Command, column_option, parse_key_values, worker_options
from lab.cli.output import EXIT_FAILED
from lab.cli.verdicts import print_failure, print_survival, print_verdicts

if TYPE_CHECKING:
    from lab.data.runs import Run

DEFAULT_OUT = Path("results/latest")
Parameters = tuple[tuple[str, str], ...]  # the name and the value of each -p


def run_options(command: Command) -> Command:
    """Add the options that `lab run` and `lab sweep` share."""
    parameter_option = click.option(
        "-p",
        "--parameter",
        "parameters",
        nargs=2,
        multiple=True,
        metavar="KEY VALUE",
        help="Set a parameter; `lab list` shows them.",
    )
    data_option = click.option(
        "--data",
        default="auto",
        metavar="auto|real|sample|PATH",
        show_default=True,
        help="auto takes the real data if it is here; only real downloads.",
    )
    gold_option = click.option(
        "--gold", default="", metavar="TABLE", help="The right answers for your own data, by id."
    )
    options = [parameter_option, data_option, gold_option, column_option, worker_options]
    for add_option in reversed(options):  # as if stacked above the command, in that order
        command = add_option(command)
    return command


@click.command()
@click.argument("names", nargs=-1)
@run_options
@click.option("--out", type=FOLDER, default=DEFAULT_OUT, show_default=True)
@click.option("--all", "with_studies", is_flag=True, help="Run the studies of our methods too.")
@click.option("--fresh", is_flag=True, help="Compute everything: use no work that was kept.")
def run(
    names: tuple[str, ...],
    parameters: Parameters,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    **plan_options: Any,
) -> None:
    """Run notebooks, and write their tables, verdicts and a report.

    Each of NAMES is a notebook's name or path, or a paper's folder. Without any, every paper's
    experiment is run.
    """
    from lab.parallel import Workers
    from lab.workbench import runner

    planned = runner.plan(names, dict(parameters), **plan_options)
    results = runner.run_reported(planned, out, Workers(jobs, scheduler))
    failed_notebooks = []
    for number, job in enumerate(planned, 1):
        heading = f"[{number}/{len(planned)}] {job.notebook.name}, on {job.source.kind} data"
        click.secho(heading, bold=True)
        if plan_options["data"] == "auto" and job.source.kind == "sample":
            click.echo(f"  For the real data, run: {job.notebook.fetch_command}")
        result = next(results)  # waits for the notebook, so its heading is printed first
        if result.error:
            failed_notebooks.append(result.notebook)
            print_failure(result)
        else:
            print_verdicts(result)
    next(results, None)  # lets the workers go

    click.echo(f"\nReport: {out.resolve() / 'report.html'}")
    if failed_notebooks:
        click.secho(f"Failed: {', '.join(failed_notebooks)}", fg="red", err=True)
        raise SystemExit(EXIT_FAILED)


@click.command()
@click.argument("name")
@click.option(
    "--grid",
    multiple=True,
    metavar="KEY=A,B,C",
    callback=parse_key_values,
    help="A parameter and its values. Repeat it for every combination.",
)
@run_options
@click.option("--out", type=FOLDER, help="By default, results/sweep/NAME.")
def sweep(
    name: str,
    grid: dict[str, str],
    parameters: Parameters,
    out: Path | None,
    jobs: int | None,
    scheduler: str | None,
    **plan_options: Any,
) -> None:
    """Judge a notebook's claims under each reading that its .toml declares, or over a --grid.

    Run again, it does only what is missing.
    """
    from lab.parallel import Workers
    from lab.workbench import runner
    from lab.workbench import sweep as sweeping

    (job,) = runner.plan([name], dict(parameters), **plan_options)
    out = out or Path("results/sweep", job.notebook.name)
    points = sweeping.plan(job, grid, dict(parameters), out)
    noun = "points" if grid else "readings"
    click.echo(f"{len(points)} {noun} of {name}, on {job.source.kind} data")

    results = []
    for point, result, was_stored in sweeping.run_missing(points, out, Workers(jobs, scheduler)):
        results.append((point, result))
        state = _state_of(result, was_stored)
        click.echo(f"[{len(results)}/{len(points)}] {point.folder.name}: {state}")
        if result.error:
            print_failure(result)

    is_of_readings = not grid
    sweeping.gather(results, out, is_of_readings)
    if (out / "survival.csv").exists():
        print_survival(out / "survival.csv")
    click.echo(f"Table: {out / 'sweep.csv'}\nPlot: {out / 'sweep.png'}")
    if (out / "paired.csv").exists():
        click.echo(f"Paired tests against the first point: {out / 'paired.csv'}")
    any_failed = any(result.error for _, result in results)
    raise SystemExit(EXIT_FAILED if any_failed else 0)


def _state_of(result: "Run", was_stored: bool) -> str:
    """Say in a few words how one point of a sweep went."""
    if result.error:
        return "failed"
    if was_stored:
        return "already done"
    return f"done in {result.seconds:.0f} s"


@click.command("list")
@click.argument("names", nargs=-1)
def list_notebooks(names: tuple[str, ...]) -> None:
    """Show the notebooks and their parameters."""
    from lab.workbench.notebooks import find_notebook, notebooks

    chosen = [find_notebook(name) for name in names] or notebooks(with_studies=True).values()
    for notebook in chosen:
        click.secho(notebook.name, bold=True, nl=False)
        click.echo(f": {notebook.about['title']}")
        for parameter in notebook.parameters.values():
            setting = f"{parameter.name} = {parameter.default!r}"
            allowed = f" ({parameter.allowed})" if parameter.allowed else ""
            click.echo(f"  {setting:<28} {parameter.help}{allowed}")
        if parts := notebook.about["benchmarks"]:
            click.echo(f'  For lab.benchmark("{notebook.name}", part=...): {", ".join(parts)}')
        for name, values in notebook.choices.items():
            why = notebook.about["readings"][name]["why"]
            click.echo(f"  Readings of {name}: {values}. {why}")
        click.echo()


@click.command()
@click.argument("folder", type=FOLDER, default=DEFAULT_OUT)
def check(folder: Path) -> None:
    """Compare a run, or a sweep of readings, with the reference. Exits 1 if any figure differs."""
    from lab.data.sweeps import read_record
    from lab.workbench.checking import differences, sweep_differences
    from lab.workbench.reference import runs_in

    if read_record(folder):  # only a sweep's folder has one
        checks = [_Check(f"The sweep in {folder}", "real", sweep_differences(folder))]
    else:
        checks = [_Check(run.folder.name, run.data, differences(run)) for run in runs_in(folder)]
    for result in checks:
        _print_check(result)
    any_differ = any(result.differences for result in checks)
    raise SystemExit(EXIT_FAILED if any_differ else 0)


class _Check(NamedTuple):
    """How a run or a sweep compares with the reference."""

    name: str
    data: str  # the kind that it ran on, such as "real" or "sample". It may be empty
    differences: list[str]


def _print_check(result: _Check) -> None:
    from lab.data.runs import TOLERANCE

    outcome = "DIFFERS from" if result.differences else f"matches, within {TOLERANCE},"
    line = f"{result.name} {outcome} the reference"
    if result.data:
        line += f" for {result.data} data"
    click.echo(line)
    for difference in result.differences:
        click.echo(f"  {difference}")


@click.command()
@click.argument("folders", nargs=-1, required=True, type=FOLDER)
def reference(folders: tuple[Path, ...]) -> None:
    """Make the runs in FOLDERS the reference for lab check, in their paper's folder.

    A folder of lab sweep's readings gives later runs their column survives.
    """
    from lab.workbench.reference import write_reference

    for reference_folder in write_reference(folders):
        click.echo(f"The reference is in {reference_folder}")
