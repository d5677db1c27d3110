"""The types and options that several commands share."""

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import click

from lab.paths import from_home

Command = TypeVar("Command", bound=Callable[..., None])  # a function that becomes a command


class UserPath(click.Path):
    """A path that may begin with ~, which a shell leaves as it is in quotes, and on Windows."""

    def convert(
        self, value: str | PathLike[str], param: click.Parameter | None, ctx: click.Context | None
    ) -> Any:
        return super().convert(from_home(value), param, ctx)


INPUT = UserPath(exists=True, path_type=Path)
OUTPUT = UserPath(readable=False, path_type=Path)
FOLDER = UserPath(file_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, 1e6, min_open=True)


def parse_key_values(
    context: click.Context, option: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    """Turn the values of a repeated option, each KEY=VALUE, into a dict. It is a click callback."""
    values = {}
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} is not of the form {option.metavar}.")
        key, value = pair.split("=", 1)
        values[key] = value
    if len(values) < len(pairs):
        raise click.BadParameter("each name may be given only once.")
    return values


force_option = click.option(
    "--force", is_flag=True, help="Replace the output even if this command did not write it."
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADING",
    callback=parse_key_values,
    help="Which of your columns to take: its heading, its number from 1, or nothing for none.",
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="The home page's address, if links leave it unclear."
)
method_option = click.option(
    "--method", type=click.Choice(["best", "paper"]), default="best", show_default=True
)


def table_output_options(command: Command) -> Command:
    """Add --out and --force to a command that writes one table."""
    out_option = click.option(
        "-o",
        "--out",
        required=True,
        type=OUTPUT,
        metavar="OUT",
        help="A .csv, .tsv, .jsonl or .xlsx file.",
    )
    return out_option(force_option(command))


def extraction_options(command: Command) -> Command:
    """Add --markdown and --select to a command."""
    markdown_option = click.option(
        "--markdown",
        is_flag=True,
        help="Give each body as Markdown, with its headings, lists, tables, code and formulas.",
    )
    select_option = click.option(
        "--select",
        multiple=True,
        metavar="FIELD=CSS",
        callback=parse_key_values,
        help="Take the body, title, date or author from this CSS selector. May be repeated.",
    )
    return markdown_option(select_option(command))


def worker_options(command: Command) -> Command:
    """Add --jobs and --scheduler to a command."""
    jobs_option = click.option(
        "--jobs",
        type=int,
        metavar="N",
        help="Processes to use; -1 for every core. By default, as many as will help.",
    )
    scheduler_option = click.option(
        "--scheduler", metavar="ADDRESS", help="Send the work to a Dask cluster."
    )
    return jobs_option(scheduler_option(command))
