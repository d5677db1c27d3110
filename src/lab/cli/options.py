"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lab.paths import from_home


class UserPath(click.Path):
    """A path that may begin with ~, which a shell leaves as it is in quotes, and on Windows."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(from_home(value), param, ctx)


INPUT = UserPath(exists=True, path_type=Path)
OUTPUT = UserPath(readable=False, path_type=Path)
FOLDER = UserPath(file_okay=False, path_type=Path)
POSITIVE = click.FloatRange(0, 1e6, min_open=True)


def key_values(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    if malformed := [pair for pair in given if "=" not in pair]:
        raise click.BadParameter(f"{malformed[0]!r} is not of the form {option.metavar}.")
    pairs = dict(pair.split("=", 1) for pair in given)
    if len(pairs) < len(given):
        raise click.BadParameter("each name may be given only once.")
    return pairs


force_option = click.option(
    "--force", is_flag=True, help="Replace the output even if this command did not write it."
)


def output_option(command: Callable[..., Any]) -> Callable[..., Any]:
    kinds = "A .csv, .tsv, .jsonl or .xlsx file."
    out = click.option("-o", "--out", required=True, type=OUTPUT, metavar="OUT", help=kinds)
    return out(force_option(command))


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADING",
    callback=key_values,
    help="Which of your columns to take: its heading, its number from 1, or nothing for none.",
)
base_url_option = click.option(
    "--base-url", metavar="URL", help="The home page's address, if links leave it unclear."
)
method_option = click.option(
    "--method", type=click.Choice(["best", "paper"]), default="best", show_default=True
)


def worker_options(command: Callable[..., Any]) -> Callable[..., Any]:
    jobs = click.option(
        "--jobs",
        type=int,
        metavar="N",
        help="Processes to use; -1 for every core. By default, as many as will help.",
    )
    scheduler = click.option(
        "--scheduler", metavar="ADDRESS", help="Send the work to a Dask cluster."
    )
    return jobs(scheduler(command))
