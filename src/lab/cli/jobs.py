"""The commands that work on a user's own files."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from lab.cli.options import (
    INPUT,
    POSITIVE,
    base_url_option,
    column_option,
    method_option,
    output_option,
    worker_options,
)
from lab.data import outputs
from lab.files import has_marker, require_replaceable, whole_file


def write(rows: Iterable[dict[str, Any]], columns: list[str], out: Path) -> None:
    click.echo(f"Wrote {outputs.write_rows(rows, columns, out):,} rows to {out}.")


def require_output(out: Path, force: bool, inputs: list[Path], columns: list[str]) -> None:
    """A command knows its own earlier output by its `error`, and by no column being another's."""
    outputs.require_table_name(out)

    def is_ours(path: Path) -> bool:
        heading = outputs.heading_of(path)
        return heading == columns or {"id", "error"} < set(heading) <= set(columns)

    what = f"an output of lab {click.get_current_context().info_name}"
    require_replaceable(out, is_ours, what, force, inputs)


@click.command()
@click.argument("pages", type=INPUT)
@output_option
@method_option
@column_option
@worker_options
def extract(pages: Path, out: Path, force: bool, **options: Any) -> None:
    """Extract each page's type, headline, body, date, source, author, attachments and more.

    PAGES is a file, a folder, a zip or tar archive, a WARC, or a table with an html column.
    """
    from lab.jobs.extract import COLUMNS, extracted

    require_output(out, force, [pages], COLUMNS)
    write(extracted(pages, **options), COLUMNS, out)


@click.command()
@click.argument("pages", type=INPUT)
@output_option
@method_option
@column_option
@click.option(
    "--field",
    "fields",
    multiple=True,
    metavar="LABEL",
    help="Also give the value after this label, such as 办公地点. May be repeated.",
)
@worker_options
def profiles(pages: Path, out: Path, force: bool, **options: Any) -> None:
    """Extract the name, title, birth, degree, email and other details of each page's expert."""
    from lab.jobs.profiles import columns_of, profiled

    columns = columns_of(options["fields"])
    require_output(out, force, [pages], columns)
    write(profiled(pages, **options), columns, out)


@click.command()
@click.argument("site", type=INPUT)
@output_option
@base_url_option
@method_option
@column_option
def tree(site: Path, out: Path, force: bool, method: str, **options: Any) -> None:
    """Find each page's parent and category in a saved site, and write a view beside OUT."""
    from lab.display.tree_page import MARKER, tree_page
    from lab.jobs import tree as job
    from lab.jobs.inputs.sites import read_site

    require_output(out, force, [site], job.COLUMNS)
    view = out.with_suffix(".html")
    require_replaceable(
        view, lambda path: has_marker(path, MARKER), "a view that lab wrote", force, [site]
    )
    result = job.tree_table(*read_site(site, **options), method)
    with whole_file(view) as scratch:
        scratch.write_text(tree_page(result[result["error"] == ""]), encoding="utf-8")
        write(result[job.COLUMNS].to_dict("records"), job.COLUMNS, out)
    click.echo(f"Home page: {result['id'][result['parent'].isna()].iloc[0]}\nView: {view}")


@click.command()
@click.argument("threads", type=INPUT)
@output_option
@click.option("--replies", type=INPUT, help="A table of replies: thread id, text and time.")
@method_option
@click.option(
    "--granularity", type=POSITIVE, default=1.0, help="Above 1 gives more, smaller topics."
)
@click.option("--threshold", type=click.FloatRange(0, 1), default=0.1, help="For --method paper.")
@click.option(
    "--at",
    metavar="TIME",
    help="Rank as of this moment, and count times such as 08-02 back from it."
    " By default, the last time seen.",
)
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
def topics(threads: Path, out: Path, force: bool, weights: str, **options: Any) -> None:
    """Group a table of threads into topics, and rank the topics."""
    from lab.jobs import topics as job

    require_output(out, force, [threads, options["replies"], options["judgements"]], job.COLUMNS)
    result = job.topics(threads, weights=job.read_weights(weights) or None, **options)
    outputs.write_rows(result.to_dict("records"), job.COLUMNS, out)
    hot = result.groupby(["topic_rank", "topic_label", "topic_keywords"]).size()
    for (rank, label, words), count in hot.head(10).items():
        click.echo(f"{rank:>3}. {' '.join(label.split())} ({count}: {words})")
    left = result["note"][result["note"] != ""].value_counts()
    aside = "".join(f" Left out, {reason}: {count:,}." for reason, count in left.items())
    click.echo(f"Wrote {len(result):,} threads in {len(hot):,} topics to {out}.{aside}")


COMMANDS = (extract, tree, profiles, topics)
