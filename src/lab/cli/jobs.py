"""`lab extract`, `lab profiles`, `lab tree` and `lab topics`, which each write one table."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lab.cli.options import (
    INPUT,
    POSITIVE,
    base_url_option,
    column_option,
    extraction_options,
    method_option,
    table_output_options,
    worker_options,
)
from lab.cli.output import require_table_output, write_table
from lab.cli.receipts import replacing
from lab.data import outputs
from lab.files import atomic_write, has_marker, require_replaceable

if TYPE_CHECKING:
    import pandas as pd

TOPICS_SHOWN = 10  # the hottest, on the screen. The output has them all


@click.command()
@click.argument("pages", type=INPUT)
@table_output_options
@method_option
@extraction_options
@column_option
@worker_options
def extract(pages: Path, out: Path, force: bool, **options: Any) -> None:
    """Extract each page's type, headline, body, date, source, author, attachments and more.

    PAGES is a file, a folder, a zip or tar archive, a WARC, or a table with an html column.
    """
    from lab.jobs.extract import COLUMNS, extract_rows

    require_table_output(out, force, [pages], COLUMNS)
    write_table(extract_rows(pages, **options), COLUMNS, out)


@click.command()
@click.argument("pages", type=INPUT)
@table_output_options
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
    from lab.jobs.profiles import output_columns, profile_rows

    columns = output_columns(options["fields"])
    require_table_output(out, force, [pages], columns)
    write_table(profile_rows(pages, **options), columns, out)


@click.command()
@click.argument("site", type=INPUT)
@table_output_options
@base_url_option
@method_option
@column_option
def tree(site: Path, out: Path, force: bool, method: str, **options: Any) -> None:
    """Find each page's parent and category in a saved site, and write a view beside OUT."""
    from lab.display.tree_page import MARKER, tree_page
    from lab.jobs import tree as job
    from lab.jobs.inputs.sites import read_site

    require_table_output(out, force, [site], job.COLUMNS)
    view_path = out.with_suffix(".html")
    require_replaceable(
        view_path, lambda path: has_marker(path, MARKER), "a view that lab wrote", force, [site]
    )

    saved_site, unread, ids = read_site(site, **options)
    table = job.tree_table(saved_site, unread, ids, method)
    # The table is written within this block, so that the view appears only if the table does.
    with atomic_write(view_path) as scratch:
        readable_pages = table[table["error"] == ""]
        links = job.page_links(site, ids, view_path.parent, options["base_url"], saved_site.root)
        readable_pages = readable_pages.assign(link=readable_pages["id"].map(links))
        scratch.write_text(tree_page(readable_pages), encoding="utf-8")
        write_table(table[job.COLUMNS].to_dict("records"), job.COLUMNS, out)
    home_page = table["id"][table["parent"].isna()].iloc[0]
    click.echo(f"Home page: {home_page}\nView: {view_path}")


@click.command()
@click.argument("threads", type=INPUT)
@table_output_options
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

    inputs = [threads, options["replies"], options["judgements"]]
    require_table_output(out, force, inputs, job.COLUMNS)
    table = job.topics(threads, weights=job.read_weights(weights) or None, **options)
    with replacing(out):
        outputs.write_rows(table.to_dict("records"), job.COLUMNS, out)
    _print_topics(table, out)


def _print_topics(threads: "pd.DataFrame", out: Path) -> None:
    """Print the hottest topics, and how many threads were written and left out."""
    topic_sizes = threads.groupby(["topic_rank", "topic_label", "topic_keywords"]).size()
    for (rank, label, keywords), n_threads in topic_sizes.head(TOPICS_SHOWN).items():
        label_on_one_line = " ".join(label.split())
        click.echo(f"{rank:>3}. {label_on_one_line} ({n_threads}: {keywords})")

    summary = f"Wrote {len(threads):,} threads in {len(topic_sizes):,} topics to {out}."
    reasons = threads["note"][threads["note"] != ""]
    for reason, n_threads in reasons.value_counts().items():
        summary += f" Left out, {reason}: {n_threads:,}."
    click.echo(summary)


COMMANDS = (extract, tree, profiles, topics)
