"""`lab crawl`, which needs the `crawl` extra."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from lab.cli.options import OUTPUT, POSITIVE
from lab.cli.output import EXIT_INTERRUPTED
from lab.errors import LabError

if TYPE_CHECKING:
    from lab.jobs.spider import Outcome


@click.command(context_settings={"show_default": True})
@click.argument("url")
@click.option("-o", "--out", required=True, type=OUTPUT, metavar="SITE.warc.gz")
@click.option("--max-pages", "pages", type=click.IntRange(1), default=5000)
@click.option(
    "--max-depth", "depth", type=click.IntRange(0), default=50, help="Links away from URL."
)
@click.option("--max-mb", "megabytes", type=POSITIVE, default=1000.0, help="Of all pages together.")
@click.option(
    "--delay", type=click.FloatRange(0, 3600), default=1.0, help="Seconds between requests."
)
def crawl(url: str, out: Path, pages: int, depth: int, megabytes: float, delay: float) -> None:
    """Save a site for the other commands. Stays on the site and obeys its robots.txt."""
    try:
        from lab.jobs import crawling, spider
    except ImportError:
        raise LabError(
            'Crawling needs Scrapy: run pip install ".[crawl]" in the checkout.'
        ) from None
    limits = spider.Limits(pages=pages, depth=depth, megabytes=megabytes, delay=delay)
    outcome = crawling.crawl(url, out, limits)
    _print_outcome(outcome, out)
    raise SystemExit(EXIT_INTERRUPTED if outcome.stop_reason == spider.INTERRUPTED else 0)


def _print_outcome(outcome: "Outcome", out: Path) -> None:
    for address, cause in outcome.failures:
        click.echo(f"Failed: {address}: {cause}", err=True)
    if outcome.not_followed:
        counts = [f"{count:,} {reason}" for reason, count in outcome.not_followed.items()]
        click.echo(f"Links not followed: {', '.join(counts)}.")
    summary = f"Saved {outcome.n_pages:,} pages ({outcome.n_bytes / 1e6:.1f} MB) to {out}."
    if outcome.stop_reason:
        summary += f" Stopped early: {outcome.stop_reason}."
    click.echo(summary)
