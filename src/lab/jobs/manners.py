"""What the crawler may ask a server for, and when: robots.txt (RFC 9309) and Retry-After."""

import asyncio
import math
import socket
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from ipaddress import ip_address
from typing import Any
from urllib.parse import urljoin, urlsplit

import scrapy
from protego import Protego
from scrapy.exceptions import IgnoreRequest

from lab.pages.addresses import joined
from lab.text.decode import decode

AGENT = "web-mining-lab"
FORBIDDEN = "forbidden by robots.txt"
MAX_REDIRECTS = 10
LONGEST_WAIT = 600
FIRST_WAIT = 5
TRIES = 4
META = {"dont_redirect": True}


def _is_private(url: str) -> bool:
    with suppress(OSError, ValueError):
        found = socket.getaddrinfo(urlsplit(url).hostname, None)
        return any(not ip_address(address[0]).is_global for *_, address in found)
    return False


def asked_wait(header: str) -> float | None:
    """Retry-After holds seconds, or a date."""
    with suppress(ValueError):
        seconds = header.isdecimal()
        return int(header) if seconds else parsedate_to_datetime(header).timestamp() - time.time()
    return None


class Manners:
    """Scrapy's own middleware allows everything if robots.txt fails, and ignores its delay."""

    def __init__(self, crawler: Any) -> None:
        self.crawler = crawler
        self.rules: dict[str, Protego] = {}
        self.stopped = False
        self.delay: float = crawler.settings["LAB_DELAY"]
        self.last = self.not_before = -math.inf

    @classmethod
    def from_crawler(cls, crawler: Any) -> "Manners":
        return cls(crawler)

    async def process_request(self, request: scrapy.Request) -> None:
        if self.stopped:
            raise IgnoreRequest
        if not request.meta.get("robots"):
            if (robots := urljoin(request.url, "/robots.txt")) not in self.rules:
                self.rules[robots] = Protego.parse(await self._robots(robots))
                if (asked := self.rules[robots].crawl_delay(AGENT) or 0) > LONGEST_WAIT:
                    raise self._stop(f"robots.txt asks for {asked:.0f} s between requests")
                self.delay = max(self.delay, asked)
            if not self.rules[robots].can_fetch(request.url, AGENT):
                raise IgnoreRequest(FORBIDDEN)
        # In steps, and not with Scrapy's delay, so that Ctrl-C need not wait.
        while (left := max(self.last + self.delay, self.not_before) - time.monotonic()) > 0:
            await asyncio.sleep(min(left, 0.1))
            if not self.crawler.crawling:
                raise IgnoreRequest
        self.last = time.monotonic()

    async def _robots(self, first: str) -> str:
        """Redirects are followed to any host, except from the open web into a private network."""
        url = first
        for _ in range(MAX_REDIRECTS):
            request = scrapy.Request(url, meta=META | {"robots": True})
            try:
                answer = await self.crawler.engine.download_async(request)
            except IgnoreRequest:
                raise
            except Exception as error:  # each of Scrapy's transports has kinds of its own
                raise self._stop(f"{url} could not be read ({type(error).__name__})") from error
            if answer.status >= 500:
                raise self._stop(f"robots.txt answered {answer.status}, which forbids crawling")
            if not (300 <= answer.status < 400 and "Location" in answer.headers):
                return decode(answer.body) if answer.status < 300 else ""
            url = joined(url, answer.headers["Location"].decode(errors="replace"))
            if not url.startswith(("http:", "https:")) or _is_private(url) > _is_private(first):
                raise self._stop(f"robots.txt redirects to {url}, which lab will not ask for")
        return ""

    def process_response(self, request: scrapy.Request, response: Any) -> Any:
        wait = asked_wait(response.headers.get("Retry-After", b"").decode("latin-1").strip())
        if not (response.status == 429 or (response.status == 503 and wait is not None)):
            return response
        tries = request.meta.get("tries", 1)
        wait = FIRST_WAIT * 2 ** (tries - 1) if wait is None else wait
        if tries == TRIES or wait > LONGEST_WAIT:
            raise self._stop(f"the server answered {response.status}; try again in {wait:.0f} s")
        self.delay = max(self.delay, min(2 * self.delay, 60))
        self.not_before = time.monotonic() + wait
        return request.replace(meta=request.meta | {"tries": tries + 1}, dont_filter=True)

    def _stop(self, reason: str) -> IgnoreRequest:
        """Every request that still waits is dropped, which ends the crawl."""
        self.stopped, self.crawler.spider.outcome.stopped = True, reason
        return IgnoreRequest()
