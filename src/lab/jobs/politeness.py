"""What the crawler may ask a server for, and when: robots.txt (RFC 9309) and Retry-After.

Scrapy's own middleware for robots.txt will not do. It allows everything if that file cannot be
read, and it ignores the file's crawl delay. All times here are in seconds.
"""

import asyncio
import math
import socket
import time
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from ipaddress import ip_address
from typing import Self
from urllib.parse import urljoin, urlsplit

from protego import Protego
from scrapy.crawler import Crawler
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Request, Response

from lab.pages.addresses import absolute_url
from lab.text.decode import decode

USER_AGENT = "web-mining-lab"
FORBIDDEN = "forbidden by robots.txt"
NO_REDIRECT = {"dont_redirect": True}  # a request's `meta`: we check each redirect ourselves
DELAY_SETTING = "LAB_DELAY"  # the Scrapy setting that holds the user's delay between requests
STOP_REASON = "lab/stop_reason"  # the entry in Scrapy's stats that says why we stopped the crawl

MAX_REDIRECTS = 10  # in a row
MAX_TRIES = 4  # at one address, while the server says that it is busy
FIRST_WAIT = 5  # after such an answer, if it names no time. It doubles with each try
LONGEST_WAIT = 600  # a server that asks for a longer wait or delay ends the crawl
LONGEST_DOUBLED_DELAY = 60  # such an answer also doubles the delay between requests, up to this
SLEEP_STEP = 0.1  # how often a wait looks whether the crawl has been interrupted


def header(response: Response, name: str, default: bytes = b"") -> bytes:
    """Return the value of a response's header, or `default` if it has none."""
    value = response.headers.get(name)
    return default if value is None else value


def is_redirect(response: Response) -> bool:
    return 300 <= response.status < 400


def _retry_after(response: Response) -> float | None:
    """Return how long the server asks us to wait, or None. It may give seconds, or a date."""
    value = header(response, "Retry-After").decode("latin-1").strip()
    try:
        if value.isdecimal():
            return int(value)
        return parsedate_to_datetime(value).timestamp() - time.time()
    except ValueError:
        return None


def _is_private(url: str) -> bool:
    """Whether the host has any address that is not on the open web. False if it has none."""
    try:
        entries = socket.getaddrinfo(urlsplit(url).hostname, None)
        return any(not ip_address(address[0]).is_global for *_, address in entries)
    except (OSError, ValueError):
        return False


def _may_follow_for_robots(target: str, robots_url: str) -> bool:
    """Whether robots.txt may redirect there: anywhere but from the open web to a private host."""
    if not target.startswith(("http:", "https:")):
        return False
    return not _is_private(target) or _is_private(robots_url)


class PolitenessMiddleware:
    """A Scrapy downloader middleware that obeys robots.txt, spaces requests, and backs off.

    Scrapy calls `from_crawler`, `process_request` and `process_response`. A request is dropped by
    raising `IgnoreRequest`.
    """

    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler
        self.rules: dict[str, Protego] = {}  # by the address of their robots.txt
        self.stopped = False
        self.delay: float = crawler.settings[DELAY_SETTING]
        # Both are on the clock of `time.monotonic`.
        self.last_request_time = -math.inf
        self.retry_time = -math.inf

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> Self:
        return cls(crawler)

    async def process_request(self, request: Request) -> None:
        """Hold a request until it may be sent, or drop it."""
        if self.stopped:
            raise IgnoreRequest
        if not request.meta.get("is_for_robots"):
            rules = await self._rules_for(request.url)
            if not rules.can_fetch(request.url, USER_AGENT):
                raise IgnoreRequest(FORBIDDEN)
        await self._wait_for_turn()
        self.last_request_time = time.monotonic()

    def process_response(self, request: Request, response: Response) -> Request | Response:
        """Pass a response on or, if the server is busy, slow down and return a new request."""
        wait = _retry_after(response)
        is_busy = response.status == HTTPStatus.TOO_MANY_REQUESTS or (
            response.status == HTTPStatus.SERVICE_UNAVAILABLE and wait is not None
        )
        if not is_busy:
            return response

        tries = request.meta.get("tries", 1)
        if wait is None:
            wait = FIRST_WAIT * 2 ** (tries - 1)
        if tries == MAX_TRIES or wait > LONGEST_WAIT:
            raise self._stop(f"the server answered {response.status}; try again in {wait:.0f} s")
        doubled_delay = min(2 * self.delay, LONGEST_DOUBLED_DELAY)
        self.delay = max(self.delay, doubled_delay)
        self.retry_time = time.monotonic() + wait
        return request.replace(meta=request.meta | {"tries": tries + 1}, dont_filter=True)

    async def _wait_for_turn(self) -> None:
        """Sleep in steps, and not with Scrapy's own delay, so that Ctrl-C need not wait."""
        while self._time_until_turn() > 0:
            await asyncio.sleep(min(self._time_until_turn(), SLEEP_STEP))
            if not self.crawler.crawling:
                raise IgnoreRequest

    def _time_until_turn(self) -> float:
        next_turn = max(self.last_request_time + self.delay, self.retry_time)
        return next_turn - time.monotonic()

    async def _rules_for(self, url: str) -> Protego:
        """Return the rules of the address's host. When they are first read, adopt their delay."""
        robots_url = urljoin(url, "/robots.txt")
        if robots_url not in self.rules:
            rules = Protego.parse(await self._read_robots(robots_url))
            self.rules[robots_url] = rules
            crawl_delay = rules.crawl_delay(USER_AGENT) or 0
            if crawl_delay > LONGEST_WAIT:
                raise self._stop(f"robots.txt asks for {crawl_delay:.0f} s between requests")
            self.delay = max(self.delay, crawl_delay)
        return self.rules[robots_url]

    async def _read_robots(self, robots_url: str) -> str:
        """Return the text of robots.txt, or "", which allows everything, if there is none."""
        url = robots_url
        for _ in range(MAX_REDIRECTS):
            response = await self._download_robots(url)
            if response.status >= 500:
                raise self._stop(f"robots.txt answered {response.status}, which forbids crawling")
            if response.status < 300:
                return decode(response.body)
            if not (is_redirect(response) and "Location" in response.headers):
                return ""
            url = absolute_url(url, header(response, "Location").decode(errors="replace"))
            if not _may_follow_for_robots(url, robots_url):
                raise self._stop(f"robots.txt redirects to {url}, which lab will not ask for")
        return ""

    async def _download_robots(self, url: str) -> Response:
        request = Request(url, meta=NO_REDIRECT | {"is_for_robots": True})
        try:
            return await self.crawler.engine.download_async(request)
        except IgnoreRequest:
            raise
        except Exception as error:  # each of Scrapy's transports has kinds of its own
            raise self._stop(f"{url} could not be read ({type(error).__name__})") from error

    def _stop(self, reason: str) -> IgnoreRequest:
        """End the crawl by dropping every later request, and return what drops the present one."""
        self.stopped = True
        self.crawler.stats.set_value(STOP_REASON, reason)
        return IgnoreRequest()
