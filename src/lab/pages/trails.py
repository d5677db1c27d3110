"""A page's breadcrumbs, whether declared in JSON-LD, marked up, or just written "A > B"."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import pairwise
from typing import Any

from selectolax.lexbor import LexborNode

from lab.pages.page import Page

UP_WORDS = frozenset(["Up", "上一级", "上级", "返回上级", "返回上一级", "返回列表", "上一層"])
HOME_WORDS = frozenset(["首页", "主页", "网站首页", "首頁", "Home"])
LONGEST = 8  # more links than this are a menu
_NAMES = re.compile(
    r"(?<!has-)(?<!no-)(?<!with-)bread|(?<!bread)crumb|mianbao|面包屑|nav-?path"
    r"|(^| )(position|place|weizhi|dqwz)( |$)",
    re.I,
)
_LABEL = re.compile(r"(当前|當前|目前|现在|現在|所在|您|你)的?位置|you are here", re.I)
_SEPARATOR = re.compile(r"\s*(-*[>»›→＞]\s*)+")
_is_name = lru_cache(50_000)(_NAMES.search)

Anchors = list[tuple[str, LexborNode]]


def is_marked(tag: str, attributes: Mapping[str, str | None]) -> bool:
    for key in ("class", "id", "aria-label", "itemtype", "typeof"):
        if key in attributes and _is_name(attributes[key] or ""):
            return tag not in ("html", "body")
    return False


def trail(
    page: Page,
    anchors: Anchors,
    marked: list[list[str]],
    home: str,
    resolve: Callable[[str], str | None],
) -> list[str]:
    """The saved pages of the first trail that goes below home, else of any trail."""
    found = [*marked, *_written(anchors, home), *_declared(page, resolve)]
    trails = [list(dict.fromkeys(pages)) for pages in found]
    trails = [pages for pages in trails if 0 < len(pages) <= LONGEST and home not in pages[1:]]
    return max(trails, key=lambda pages: pages != [home], default=[])


def _text(node: LexborNode | None, step: str) -> str:
    """The nearest text beside a node, going "prev" or "next"."""
    for _ in range(3):
        node = node and getattr(node, step)
        if node is None or node.tag == "a":
            break
        if text := (node.text() or "").strip():
            return text
    return ""


def _separated(anchor: LexborNode) -> bool:
    return bool(_SEPARATOR.match(_text(anchor, "next") or _text(anchor.parent, "next")))


def _written(anchors: Anchors, home: str) -> Iterator[list[str]]:
    """Runs of links that begin at home or after "当前位置", and are joined by arrows."""
    for start, (target, anchor) in enumerate(anchors):
        lead = "" if anchor.prev is None else _text(anchor, "prev")[-20:]
        labelled = lead and _LABEL.search(lead)
        if not (
            labelled or (target == home and (_SEPARATOR.fullmatch(lead) or _separated(anchor)))
        ):
            continue
        run = anchors[start : start + LONGEST + 1]
        # The trail ends with the nearest element that holds more than its first link.
        box = anchor.parent
        if box is not None and box.tag in ("li", "span") and len(box.css("a")) == 1:
            box = box.parent
        inside = {node.mem_id for node in box.css("a")} if box else set()
        pages = [target]
        for (_, before), (page, node) in pairwise(run):
            joined = _separated(before) or (labelled and len(_text(before, "next")) <= 2)
            if node.mem_id not in inside or not joined:
                break
            pages.append(page)
        yield pages


def _declared(page: Page, resolve: Callable[[str], str | None]) -> Iterator[list[str]]:
    lists: list[list[dict[str, Any]]] = []

    def keep(found: dict[str, Any]) -> dict[str, Any]:
        items = found.get("itemListElement")
        if "BreadcrumbList" in str(found.get("@type")) and isinstance(items, list):
            lists.append([item for item in items if isinstance(item, dict)])
        return found

    for script in page.dom.tags("script"):
        if script.attrs.get("type") == "application/ld+json":
            with suppress(ValueError, RecursionError):
                json.loads(script.text(), object_hook=keep, strict=False)
    for items in lists:
        items.sort(key=lambda item: str(item.get("position")).zfill(4))
        yield list(filter(None, (resolve(_url(item)) for item in items)))


def _url(item: Any) -> str:
    if isinstance(item, dict):
        return _url(item.get("item") or item.get("url") or item.get("@id"))
    return item if isinstance(item, str) else ""
