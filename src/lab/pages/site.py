"""A saved web site: its pages and the links between them."""

import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from urllib.parse import unquote

import pandas as pd
from selectolax.lexbor import LexborNode

from lab.pages.page import Page, link_text

_ABSOLUTE = re.compile(r"/|[a-zA-Z][\w+.-]*:")
_INDEX_FILES = ("index.html", "index.htm")


@dataclass(frozen=True, eq=False)
class Site:
    """Pages by id (the path below the site's root folder), in page order.

    `prefixes` are the beginnings of addresses that mean the root folder, such as "/" or
    "http://old.example/". `mask` is removed from every page; see `Page`.
    """

    html: Mapping[str, str | bytes]
    home: str
    prefixes: Sequence[str] = ("/",)
    mask: str = ""

    def __repr__(self) -> str:
        return f"Site({len(self.html)} pages, home={self.home!r})"

    @cached_property
    def ids(self) -> list[str]:
        return list(self.html)

    def page(self, page_id: str) -> Page:
        """Parsed anew on each call: a large site's DOMs would not fit in memory together."""
        return Page(self.html[page_id], self.mask)

    def target(self, source: str, href: str) -> str | None:
        """The saved page that `href` on page `source` leads to, if any."""
        path = _path(source.rpartition("/")[0], href, tuple(self.prefixes))
        if path is None or path in self.html:
            return path
        indexes = (f"{path}/{name}".removeprefix("./") for name in _INDEX_FILES)
        return next((index for index in indexes if index in self.html), None)

    def anchors(self, source: str, page: Page) -> Iterator[tuple[str, LexborNode]]:
        """Each link from the page to another saved page: its target and its element."""
        for anchor in page.dom.css("a[href]"):
            target = self.target(source, anchor.attrs["href"] or "")
            if target is not None and target != source:
                yield target, anchor

    @cached_property
    def links(self) -> pd.DataFrame:
        """`source, target, text`: one row a linked pair, with the first text that it has."""
        rows: list[tuple[str, str, str]] = []
        for source in self.ids:
            texts: dict[str, str] = {}
            for target, anchor in self.anchors(source, self.page(source)):
                texts[target] = texts.get(target) or link_text(anchor)
            rows += [(source, target, text) for target, text in texts.items()]
        return pd.DataFrame(rows, columns=["source", "target", "text"])

    @cached_property
    def outlinks(self) -> dict[str, list[str]]:
        targets = self.links.groupby("source")["target"].agg(list).to_dict()
        return {page: targets.get(page, []) for page in self.ids}


@lru_cache(100_000)
def _path(folder: str, href: str, prefixes: tuple[str, ...]) -> str | None:
    href = href.strip().partition("#")[0].partition("?")[0]
    for prefix in prefixes:
        if href and (href + "/").startswith(prefix):
            return posixpath.normpath(unquote(href[len(prefix) :]))
    if not href or _ABSOLUTE.match(href):
        return None
    return posixpath.normpath(posixpath.join(folder, unquote(href)))
