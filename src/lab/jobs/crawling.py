"""`lab crawl`: save one site as a WARC, politely. Needs the `crawl` extra."""

import gzip
import hashlib
import io
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from http.client import responses as REASONS
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urlsplit

import scrapy
from fastwarc.warc import WarcRecord, WarcRecordType
from scrapy.crawler import CrawlerProcess
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.linkextractors import IGNORED_EXTENSIONS
from tqdm import tqdm

from lab.errors import LabError
from lab.jobs.inputs import limits
from lab.jobs.manners import AGENT, FORBIDDEN, MAX_REDIRECTS, META, Manners
from lab.pages.addresses import decode_address, joined
from lab.pages.page import Page, decode_page

_NOT_PAGES = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)


@dataclass(frozen=True)
class Limits:
    pages: int = 5000
    depth: int = 50
    megabytes: float = 1000
    delay: float = 1.0


@dataclass
class Outcome:
    pages: int = 0
    size: int = 0
    ended: str = ""
    stopped: str = ""
    failures: list[tuple[str, str]] = field(default_factory=list)
    not_followed: Counter[str] = field(default_factory=Counter)


def site_of(url: str) -> tuple[str, int | None] | None:
    """With or without "www.", and over http or https, it is one site."""
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            return None
        host = parts.hostname.encode("idna").decode().removeprefix("www.")
        return host, None if parts.port in (80, 443) else parts.port
    except ValueError:
        return None


class SiteSpider(scrapy.Spider):
    name = "site"

    def __init__(self, url: str, most: Limits, file: Any, outcome: Outcome, bar: Any) -> None:
        super().__init__()
        self.url, self.most, self.file, self.outcome, self.bar = url, most, file, outcome, bar
        self.seen: set[str] = set()
        self.saved: set[tuple[str, bytes]] = set()
        self.answers = 0

    async def start(self) -> AsyncIterator[scrapy.Request]:
        for request in self.follow(self.url, depth=0):
            yield request

    def follow(
        self, url: str, depth: int, redirects: int = 0, encoding: str = "utf-8"
    ) -> Iterator[scrapy.Request]:
        url = urldefrag(url).url
        if url in self.seen:
            return
        self.seen.add(url)
        if site_of(url) != site_of(self.url):
            self.outcome.not_followed["off the site"] += 1
        elif urlsplit(url).path.lower().endswith(_NOT_PAGES):
            self.outcome.not_followed["not pages"] += 1
        elif depth > self.most.depth or redirects > MAX_REDIRECTS:
            self.outcome.not_followed["too deep"] += 1
        else:
            # Shallow pages first, so that an endless calendar cannot use up the page limit.
            yield scrapy.Request(
                url,
                self.keep,
                errback=self.failed,
                meta=META,
                priority=-depth,
                cb_kwargs={"depth": depth, "redirects": redirects},
                encoding=encoding,
            )

    def keep(self, response: Any, depth: int, redirects: int) -> Iterator[scrapy.Request]:
        self.answers += 1
        if (
            self.outcome.pages >= self.most.pages
            or self.answers > 10 * self.most.pages + MAX_REDIRECTS
        ):
            raise CloseSpider("the page limit was reached")
        if self.outcome.size + len(response.body) > self.most.megabytes * 1e6:
            raise CloseSpider("the size limit was reached")
        if 300 <= response.status < 400:
            self.write(response)
            target = decode_address(response.headers.get("Location", b""))
            yield from self.follow(joined(response.url, target), depth, redirects + 1)
        elif response.status != 200:
            self.write(response)
            self.outcome.failures.append((response.url, f"the server answered {response.status}"))
        elif b"html" not in response.headers.get("Content-Type", b"html").lower():
            self.outcome.not_followed["not pages"] += 1
        elif self.is_new(response):
            self.write(response)
            self.outcome.pages += 1
            self.bar.update()
            for link in self.links(response):
                yield from self.follow(
                    link, depth + 1, encoding=getattr(response, "encoding", "utf-8")
                )

    def is_new(self, response: Any) -> bool:
        """A folder and its index file are one page."""
        key = (re.sub(r"/index\.html?$", "/", response.url), hashlib.sha256(response.body).digest())
        new = key not in self.saved
        self.saved.add(key)
        return new

    def links(self, response: Any) -> list[str]:
        media = response.headers.get("Content-Type", b"").decode("latin-1")
        html = decode_page(response.body, media)
        try:
            limits.require_parsable(html)
        except LabError as error:
            self.outcome.failures.append((response.url, str(error)))
            return []
        dom = Page(html).dom
        base = dom.css_first("base[href]")
        here = joined(response.url, base.attrs["href"] or "") if base else response.url
        nodes = dom.css("a[href], area[href], frame[src], iframe[src]")
        targets = [node.attrs.get("href") or node.attrs.get("src") or "" for node in nodes]
        for refresh in dom.css("meta[http-equiv=refresh i]"):
            targets += re.findall(
                r"""(?i)url *= *['"]?([^'"]+)""", refresh.attrs.get("content") or ""
            )
        return [joined(here, target) for target in targets]

    def write(self, response: Any) -> None:
        # Scrapy has undone any compression, so most headers no longer apply.
        names = (
            name
            for name in (b"Content-Type", b"Location", b"Last-Modified")
            if name in response.headers
        )
        status = f"HTTP/1.1 {response.status} {REASONS.get(response.status, '')}".encode()
        head = [status, *(name + b": " + response.headers[name] for name in names)]
        record = WarcRecord()
        record.init_headers(record_type=WarcRecordType.response)
        record.headers["WARC-Target-URI"] = response.url
        record.headers["Content-Type"] = "application/http; msgtype=response"
        record.set_bytes_content(b"\r\n".join([*head, b"", response.body]))
        record.write(packed := io.BytesIO(), checksum_data=True)
        self.file.write(gzip.compress(packed.getvalue()))  # each record by itself, as is the rule
        self.file.flush()
        self.outcome.size += len(response.body)

    def failed(self, failure: Any) -> None:
        if (cause := failure.getErrorMessage()) == FORBIDDEN:
            self.outcome.not_followed[cause] += 1
        elif cause or not failure.check(IgnoreRequest):
            self.outcome.failures.append((failure.request.url, cause or failure.type.__name__))

    def closed(self, reason: str) -> None:
        causes = {"finished": self.outcome.stopped, "shutdown": "interrupted"}
        self.outcome.ended = causes.get(reason, reason)


def crawl(url: str, out: Path, most: Limits) -> Outcome:
    """Each page is written as it arrives, so an interrupted crawl keeps what it has."""
    url = url if "://" in url else f"http://{url}"
    if site_of(url) is None:
        raise LabError(f"{url} is not an http or https address.")
    if not out.name.lower().endswith(".warc.gz"):
        raise LabError(f"{out} must end in .warc.gz.")
    if out.exists():
        raise LabError(
            f"{out} exists, and a crawl cannot always be made again; choose another name."
        )
    settings = {
        "USER_AGENT": AGENT,
        "LAB_DELAY": most.delay,
        "CONCURRENT_REQUESTS": 1,
        "DOWNLOAD_MAXSIZE": limits.PAGE_BYTES,
        "DOWNLOAD_TIMEOUT": 30,
        "RETRY_TIMES": 1,
        "HTTPERROR_ALLOW_ALL": True,
        "COOKIES_ENABLED": False,  # their handler would fetch a list of domains from elsewhere
        "METAREFRESH_ENABLED": False,
        "SCHEDULER_MEMORY_QUEUE": "scrapy.squeues.FifoMemoryQueue",
        "DOWNLOADER_MIDDLEWARES": {Manners: 1000},
        "TELNETCONSOLE_ENABLED": False,
        "REMOTE_CONTROL_ENABLED": False,
        "LOG_LEVEL": "CRITICAL",
    }
    outcome = Outcome(ended="interrupted")
    out.parent.mkdir(parents=True, exist_ok=True)
    with out.open("xb") as file, tqdm(desc="Crawling", unit="page", mininterval=1) as bar:
        process = CrawlerProcess(settings)
        process.crawl(SiteSpider, url, most, file, outcome, bar)
        process.start()
    if not outcome.pages:
        out.unlink()
        if outcome.ended == "interrupted":
            raise KeyboardInterrupt
        causes = [": ".join(failure) for failure in outcome.failures[:1]] + list(
            outcome.not_followed
        )
        cause = "; ".join(causes) or outcome.ended or "it redirects in a loop"
        raise LabError(f"No page was saved from {url} ({cause}).")
    return outcome
