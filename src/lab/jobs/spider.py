"""The crawler's Scrapy spider, which follows one site's links and writes what it gets to a WARC.

A WARC is the web archives' format: a sequence of records, each of which holds one HTTP response.
"""

import gzip
import hashlib
import io
import re
from collections import Counter
from collections.abc import AsyncIterator, Iterator
from dataclasses import dataclass, field
from http.client import responses as STATUS_PHRASES
from typing import BinaryIO
from urllib.parse import urldefrag, urlsplit

from fastwarc.warc import WarcRecord, WarcRecordType
from scrapy import Spider
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import Request, Response
from scrapy.linkextractors import IGNORED_EXTENSIONS
from tqdm import tqdm
from twisted.python.failure import Failure

from lab.errors import LabError
from lab.jobs.inputs.limits import require_parsable
from lab.jobs.politeness import (
    FORBIDDEN,
    MAX_REDIRECTS,
    NO_REDIRECT,
    STOP_REASON,
    header,
    is_redirect,
)
from lab.pages.addresses import absolute_url, decode_address
from lab.pages.page import Page, decode_page

INTERRUPTED = "interrupted"
# Responses allowed for each page of the limit, so that a site of errors or redirects ends too.
MAX_RESPONSES_PER_PAGE = 10

_NOT_PAGE_SUFFIXES = tuple(f".{extension}" for extension in IGNORED_EXTENSIONS)  # .jpg, .pdf, ...
_INDEX_FILE = re.compile(r"/index\.html?$")
_REFRESH_TARGET = re.compile(r"""(?i)url *= *['"]?([^'"]+)""")  # a.html in "0; URL='a.html'"
# Scrapy has undone any compression, so most other headers no longer apply.
_SAVED_HEADERS = ("Content-Type", "Location", "Last-Modified")


@dataclass(frozen=True)
class Limits:
    """What the user allows a crawl."""

    pages: int
    depth: int  # links away from the first page
    megabytes: float  # of all that is saved
    delay: float  # seconds between requests, at least


@dataclass
class Outcome:
    """What a crawl did. The spider fills it in as it goes."""

    n_pages: int = 0
    n_bytes: int = 0
    stop_reason: str = ""  # empty if it ran out of links
    failures: list[tuple[str, str]] = field(default_factory=list)  # addresses, with the cause
    not_followed: Counter[str] = field(default_factory=Counter)  # links, by the reason


def site_of(url: str) -> tuple[str, int | None] | None:
    """Return an address's host and any unusual port, or None if it is not an http(s) address.

    With or without "www.", and over http or https, it is one site.
    """
    try:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            return None
        host = parts.hostname.encode("idna").decode().removeprefix("www.")
        port = None if parts.port in (80, 443) else parts.port
        return host, port
    except ValueError:
        return None


class SiteSpider(Spider):
    """Saves the site of `first_url` to an open file. Scrapy calls `start` and `closed`."""

    name = "site"

    def __init__(
        self, first_url: str, limits: Limits, warc: BinaryIO, outcome: Outcome, progress_bar: tqdm
    ) -> None:
        super().__init__()
        self.first_url = first_url
        self.limits = limits
        self.warc = warc
        self.outcome = outcome
        self.progress_bar = progress_bar
        self.seen_urls: set[str] = set()
        self.saved_pages: set[tuple[str, bytes]] = set()  # as `_page_key` gives them
        self.n_responses = 0

    async def start(self) -> AsyncIterator[Request]:
        for request in self._follow(self.first_url, depth=0):
            yield request

    def closed(self, reason: str) -> None:
        """Record why the crawl ended. `reason` is Scrapy's, or that of a `CloseSpider`."""
        if reason == "finished":  # no request was left, perhaps as the middleware dropped them
            self.outcome.stop_reason = self.crawler.stats.get_value(STOP_REASON, "")
        elif reason == "shutdown":
            self.outcome.stop_reason = INTERRUPTED
        else:
            self.outcome.stop_reason = reason

    def _follow(
        self, url: str, depth: int, redirects: int = 0, encoding: str = "utf-8"
    ) -> Iterator[Request]:
        """Yield a request for a link, unless it has been seen or is not to be followed.

        `redirects` counts those in a row that led here, and `encoding` is the linking page's.
        """
        url = urldefrag(url).url
        if url in self.seen_urls:
            return
        self.seen_urls.add(url)
        if site_of(url) != site_of(self.first_url):
            self.outcome.not_followed["off the site"] += 1
        elif urlsplit(url).path.lower().endswith(_NOT_PAGE_SUFFIXES):
            self.outcome.not_followed["not pages"] += 1
        elif depth > self.limits.depth or redirects > MAX_REDIRECTS:
            self.outcome.not_followed["too deep"] += 1
        else:
            yield Request(
                url,
                callback=self._on_response,
                errback=self._on_failure,
                meta=NO_REDIRECT,
                # Shallow pages first, so that an endless calendar cannot use up the page limit.
                priority=-depth,
                cb_kwargs={"depth": depth, "redirects": redirects},
                encoding=encoding,
            )

    def _on_response(self, response: Response, depth: int, redirects: int) -> Iterator[Request]:
        """Save a redirect, an error or a new page, and yield the requests that it leads to."""
        self.n_responses += 1
        self._close_if_at_a_limit(response)
        if is_redirect(response):
            self._save(response)
            target = decode_address(header(response, "Location"))
            yield from self._follow(absolute_url(response.url, target), depth, redirects + 1)
        elif response.status != 200:
            self._save(response)
            self.outcome.failures.append((response.url, f"the server answered {response.status}"))
        elif b"html" not in header(response, "Content-Type", default=b"html").lower():
            self.outcome.not_followed["not pages"] += 1
        else:
            yield from self._on_page(response, depth)

    def _close_if_at_a_limit(self, response: Response) -> None:
        max_responses = MAX_RESPONSES_PER_PAGE * self.limits.pages + MAX_REDIRECTS
        if self.outcome.n_pages >= self.limits.pages or self.n_responses > max_responses:
            raise CloseSpider("the page limit was reached")
        if self.outcome.n_bytes + len(response.body) > self.limits.megabytes * 1e6:
            raise CloseSpider("the size limit was reached")

    def _on_page(self, response: Response, depth: int) -> Iterator[Request]:
        """Save an HTML page, unless it is saved already, and yield requests for its links."""
        key = _page_key(response)
        if key in self.saved_pages:
            return
        self.saved_pages.add(key)
        self._save(response)
        self.outcome.n_pages += 1
        self.progress_bar.update()

        html = decode_page(response.body, header(response, "Content-Type").decode("latin-1"))
        try:
            require_parsable(html)
        except LabError as error:
            self.outcome.failures.append((response.url, str(error)))
            return
        for link in _links_in(html, response.url):
            encoding = getattr(response, "encoding", "utf-8")  # only a text response has one
            yield from self._follow(link, depth + 1, encoding=encoding)

    def _on_failure(self, failure: Failure) -> None:
        """Record a request that got no response."""
        cause = failure.getErrorMessage()
        if cause == FORBIDDEN:
            self.outcome.not_followed[cause] += 1
            return
        was_dropped_on_stopping = not cause and failure.check(IgnoreRequest)
        if not was_dropped_on_stopping:
            request: Request = vars(failure)["request"]  # Scrapy adds it to Twisted's failure
            self.outcome.failures.append((request.url, cause or type(failure.value).__name__))

    def _save(self, response: Response) -> None:
        # Each record is compressed by itself, as is the rule.
        self.warc.write(gzip.compress(_warc_record(response)))
        self.warc.flush()
        self.outcome.n_bytes += len(response.body)


def _page_key(response: Response) -> tuple[str, bytes]:
    """Return a page's address and digest. A folder and its index file have the same address."""
    address = _INDEX_FILE.sub("/", response.url)
    return address, hashlib.sha256(response.body).digest()


def _links_in(html: str, url: str) -> list[str]:
    """Return the full addresses of a page's links, its frames, and any page it refreshes to."""
    dom = Page(html).dom
    base = dom.css_first("base[href]")
    base_url = absolute_url(url, base.attrs["href"] or "") if base else url

    targets = []
    for node in dom.css("a[href], area[href], frame[src], iframe[src]"):
        targets.append(node.attrs.get("href") or node.attrs.get("src") or "")
    for node in dom.css("meta[http-equiv=refresh i]"):
        targets += _REFRESH_TARGET.findall(node.attrs.get("content") or "")
    return [absolute_url(base_url, target) for target in targets]


def _warc_record(response: Response) -> bytes:
    """Return the response as one WARC record, not compressed."""
    status_line = f"HTTP/1.1 {response.status} {STATUS_PHRASES.get(response.status, '')}"
    lines = [status_line.encode()]
    for name in _SAVED_HEADERS:
        if name in response.headers:
            lines.append(name.encode() + b": " + header(response, name))

    record = WarcRecord()
    record.init_headers(record_type=WarcRecordType.response)
    record.headers["WARC-Target-URI"] = response.url
    record.headers["Content-Type"] = "application/http; msgtype=response"
    record.set_bytes_content(b"\r\n".join([*lines, b"", response.body]))
    buffer = io.BytesIO()
    record.write(buffer, checksum_data=True)
    return buffer.getvalue()
