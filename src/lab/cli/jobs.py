"""The commands that work on a user's own files."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from lab.data import outputs

INPUT = click.Path(exists=True, path_type=Path)
POSITIVE = click.FloatRange(0, 1e6, min_open=True)


def key_values(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> dict[str, str]:
    if malformed := [pair for pair in given if "=" not in pair]:
        raise click.BadParameter(f"{malformed[0]!r} is not of the form {option.metavar}.")
    return dict(pair.split("=", 1) for pair in given)


def output_option(command: Callable[..., Any]) -> Callable[..., Any]:
    text = "Where to write: .csv, .tsv, .jsonl or .xlsx."
    return click.option("-o", "--out", required=True, type=Path, metavar="OUT", help=text)(command)


column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="NAME=HEADING",
    callback=key_values,
    help="Your table's heading for a column that lab does not recognise.",
)
method_option = click.option(
    "--method", type=click.Choice(["best", "paper"]), default="best", show_default=True
)


@click.command()
@click.argument("threads", type=INPUT)
@output_option
@click.option("--replies", type=INPUT, help="A table of replies: thread id, text and time.")
@method_option
@click.option(
    "--granularity", type=POSITIVE, default=1.0, help="Above 1 gives more, smaller topics."
)
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.1, help="For --method paper.")
@click.option("--at", metavar="TIME", help="Rank as of this moment; by default the last time seen.")
@click.option(
    "--period-hours", type=POSITIVE, default=24.0, help="How recent 'current' is; by default 24."
)
@click.option(
    "--weights",
    default="",
    metavar="FEATURE=N,...",
    help="Of latest, earliest, main, clicks, comments, growth, average and current.",
)
@click.option(
    "--judgements", type=INPUT, help="Learn the weights from a table of thread ids: above, below."
)
@column_option
def topics(threads: Path, out: Path, weights: str, **options: Any) -> None:
    """Group a table of threads into topics, and rank the topics."""
    outputs.require_table_name(out)
    outputs.require_apart(out, [threads, options["replies"], options["judgements"]])
    from lab.jobs import topics as job

    result = job.topics(threads, weights=job.read_weights(weights) or None, **options)
    outputs.write_rows(result.to_dict("records"), job.COLUMNS, out)
    hot = result.groupby(["topic_rank", "topic_label"]).size()
    for (rank, label), count in hot.head(10).items():
        click.echo(f"{rank:>3}. {' '.join(label.split())} ({count})")
    left = result["note"][result["note"] != ""].value_counts()
    aside = "".join(f" Left out, {reason}: {count:,}." for reason, count in left.items())
    click.echo(f"Wrote {len(result):,} threads in {len(hot):,} topics to {out}.{aside}")


COMMANDS = (topics,)
