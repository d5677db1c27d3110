"""`lab crawl`: save one site as a WARC file, politely. It needs the `crawl` extra, Scrapy.

This module sets Scrapy up and runs it. `spider` chooses the links to follow and writes the file,
and `politeness` decides whether and when each request may be sent.
"""

from pathlib import Path

from scrapy.crawler import CrawlerProcess
from tqdm import tqdm

from lab.errors import LabError
from lab.jobs.inputs.limits import MAX_PAGE_BYTES
from lab.jobs.politeness import DELAY_SETTING, USER_AGENT, PolitenessMiddleware
from lab.jobs.spider import INTERRUPTED, Limits, Outcome, SiteSpider, site_of

_SCRAPY_SETTINGS = {
    "USER_AGENT": USER_AGENT,
    "CONCURRENT_REQUESTS": 1,
    "DOWNLOAD_MAXSIZE": MAX_PAGE_BYTES,
    "DOWNLOAD_TIMEOUT": 30,  # seconds
    "RETRY_TIMES": 1,
    "HTTPERROR_ALLOW_ALL": True,  # the spider saves errors and redirects too
    "COOKIES_ENABLED": False,  # their handler would fetch a list of domains from elsewhere
    "METAREFRESH_ENABLED": False,  # the spider takes a refresh for a link
    "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
    # After all of Scrapy's own, so that it is the nearest to the server.
    "DOWNLOADER_MIDDLEWARES": {PolitenessMiddleware: 1000},
    "TELNETCONSOLE_ENABLED": False,
    "REMOTE_CONTROL_ENABLED": False,
    "LOG_LEVEL": "CRITICAL",
}


def crawl(url: str, out: Path, limits: Limits) -> Outcome:
    """Save the site of `url` in the new file `out`, and return what was done.

    Each page is written as it arrives, so an interrupted crawl keeps what it has. If no page is
    saved, that is an error, and no file is left.
    """
    if "://" not in url:
        url = f"http://{url}"
    if site_of(url) is None:
        raise LabError(f"{url} is not an http or https address.")
    if not out.name.lower().endswith(".warc.gz"):
        raise LabError(f"{out} must end in .warc.gz.")
    if out.exists():
        raise LabError(
            f"{out} exists, and a crawl cannot always be made again; choose another name."
        )

    outcome = Outcome(stop_reason=INTERRUPTED)  # unless the spider closes, and says otherwise
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("xb") as warc, tqdm(desc="Crawling", unit="page", mininterval=1) as progress_bar:
        process = CrawlerProcess(_SCRAPY_SETTINGS | {DELAY_SETTING: limits.delay})
        process.crawl(SiteSpider, url, limits, warc, outcome, progress_bar)
        process.start()

    if outcome.n_pages == 0:
        out.unlink()
        if outcome.stop_reason == INTERRUPTED:
            raise KeyboardInterrupt
        raise LabError(f"No page was saved from {url} ({_why_nothing_was_saved(outcome)}).")
    return outcome


def _why_nothing_was_saved(outcome: Outcome) -> str:
    causes = []
    if outcome.failures:
        address, cause = outcome.failures[0]
        causes.append(f"{address}: {cause}")
    causes.extend(outcome.not_followed)
    if causes:
        return "; ".join(causes)
    return outcome.stop_reason or "it redirects in a loop"
