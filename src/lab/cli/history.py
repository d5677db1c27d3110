"""`lab runs` and `lab diff`: finding an earlier run, and setting two side by side."""

from datetime import datetime
from pathlib import Path

import click

from lab.cli.experiments import DEFAULT_OUT
from lab.cli.options import FOLDER, UserPath
from lab.errors import LabError


@click.command()
@click.argument("out", type=FOLDER, default=DEFAULT_OUT)
def runs(out: Path) -> None:
    """List the runs in OUT, earlier ones too, with their parameters and main figures."""
    from lab.workbench import history

    listed = history.runs(out)
    # A digest is shown only where it tells one notebook's runs apart.
    n_digests = listed.groupby("notebook")[["data_digest", "code_digest"]].nunique()
    for run in listed.itertuples():
        click.secho(str(run.folder), bold=True)
        if run.started:
            started = datetime.fromisoformat(run.started).astimezone()
            data = f"{run.data} data" if run.data in ("real", "sample") else run.data
            if n_digests["data_digest"][run.notebook] > 1:
                data += f" (digest {run.data_digest})"
            if run.gold:
                data += f" and the gold {run.gold}"
            if n_digests["code_digest"][run.notebook] > 1:
                data += f", by the code {run.code_digest}"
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
    if in_default.exists() and not (path / "run.json").exists():
        return in_default
    if not path.exists():
        raise LabError(f"{path} does not exist, here or in {DEFAULT_OUT}. lab runs lists the runs.")
    return path


COMMANDS = (runs, diff)
