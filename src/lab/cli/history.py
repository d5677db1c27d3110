"""`lab runs` and `lab diff`: finding an earlier run, and setting two side by side."""

from datetime import datetime
from pathlib import Path

import click

from lab.cli.experiments import DEFAULT_OUT
from lab.cli.options import FOLDER, UserPath


@click.command()
@click.argument("out", type=FOLDER, default=DEFAULT_OUT)
def runs(out: Path) -> None:
    """List the runs in OUT, earlier ones too, with their parameters and main figures."""
    from lab.workbench import history

    for run in history.runs(out).itertuples():
        click.secho(str(run.folder), bold=True)
        if run.started:
            started = datetime.fromisoformat(run.started).astimezone()
            data = f"{run.data} data" if run.data in ("real", "sample") else run.data
            changes = ", ".join(f"{name} = {value!r}" for name, value in run.changed.items())
            click.echo(f"  {started:%Y-%m-%d %H:%M}, on {data}, with {changes or 'the defaults'}")
        if run.error:
            click.secho(f"  {run.error}", fg="red")
        for claim, figure in run.figures.items():
            click.echo(f"    {figure}  {claim}")


@click.command()
@click.argument("before", type=UserPath(path_type=Path))
@click.argument("after", type=UserPath(path_type=Path))
@click.option("--all", "lists_all", is_flag=True, help="List every figure that differs.")
def diff(before: Path, after: Path, lists_all: bool) -> None:
    """Show what differs between two runs, with a paired test where they scored the same items.

    BEFORE and AFTER are runs' folders, as lab runs lists them, or two output folders.
    """
    from lab.workbench import differences

    for old, new in differences.matched_runs(_located(before), _located(after)):
        click.secho(f"Before: {old.folder}\nAfter:  {new.folder}\n", bold=True)
        found = differences.diff(old, new)
        click.echo((found.as_text(most_figures=None) if lists_all else found.as_text()) + "\n")


def _located(path: Path) -> Path:
    """A run in the default output folder may be named without that folder."""
    in_default = Path(DEFAULT_OUT, path)
    return in_default if not (path / "run.json").exists() and in_default.exists() else path


COMMANDS = (runs, diff)
