"""What the commands share in giving their results: exit statuses, and writing a table."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lab.cli.receipts import replacing, require_unchanged
from lab.data import outputs
from lab.files import require_replaceable

if TYPE_CHECKING:
    from lab.jobs.pagewise import Record

EXIT_FAILED = 1  # the command did its work, and a notebook or a check failed
EXIT_ERROR = 2  # it could not do its work. Click gives the same for a mistake in the arguments
EXIT_INTERRUPTED = 130  # as a shell gives after Ctrl-C


def write_table(rows: Iterable["Record"], columns: list[str], out: Path) -> None:
    """Write the rows to `out`, and say how many there were."""
    with replacing(out):
        n_rows = outputs.write_rows(rows, columns, out)
    click.echo(f"Wrote {n_rows:,} rows to {out}.")


def require_table_output(out: Path, force: bool, inputs: list[Path], columns: list[str]) -> None:
    """Raise a `LabError` unless the running command may write a table of `columns` to `out`.

    Without `force`, a command replaces only its own earlier output, unedited. That has just these
    columns, or some of them, among which are `id`, `error` and at least one more.
    """
    outputs.require_table_name(out)

    def is_earlier_output(path: Path) -> bool:
        headings = outputs.column_names_of(path)
        return headings == columns or {"id", "error"} < set(headings) <= set(columns)

    command_name = click.get_current_context().info_name
    require_replaceable(out, is_earlier_output, f"an output of lab {command_name}", force, inputs)
    require_unchanged(out, force)
