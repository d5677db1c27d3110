"""`lab crawl`."""

from pathlib import Path
from typing import Any

import click

from lab.cli.options import OUTPUT, POSITIVE
from lab.errors import LabError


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
def crawl(url: str, out: Path, **limits: Any) -> None:
    """Save a site for the other commands. Stays on the site and obeys its robots.txt."""
    try:
        from lab.jobs import crawling
    except ImportError:
        raise LabError(
            'Crawling needs Scrapy: run pip install ".[crawl]" in the checkout.'
        ) from None
    outcome = crawling.crawl(url, out, crawling.Limits(**limits))
    for address, cause in outcome.failures:
        click.echo(f"Failed: {address}: {cause}", err=True)
    if left := ", ".join(f"{count:,} {reason}" for reason, count in outcome.not_followed.items()):
        click.echo(f"Links not followed: {left}.")
    stopped = outcome.ended and f" Stopped early: {outcome.ended}."
    click.echo(f"Saved {outcome.pages:,} pages ({outcome.size / 1e6:.1f} MB) to {out}.{stopped}")
    raise SystemExit(130 if outcome.ended == "interrupted" else 0)
