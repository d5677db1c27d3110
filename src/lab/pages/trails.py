"""A page's breadcrumbs, whether declared in JSON-LD, marked up, or just written "A > B"."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from html import unescape
from typing import Any, NamedTuple

from selectolax.lexbor import LexborNode

from lab.pages.page import INVISIBLE, Page, link_text
from lab.text.normalise import squeeze

UP_WORDS = frozenset(["Up", "上一级", "上级", "返回上级", "返回上一级", "返回列表", "上一層"])
HOME_WORDS = frozenset(["首页", "主页", "网站首页", "首頁", "主頁", "Home", "HOME"])
LONGEST = 12  # more links than this are a menu
_NAMES = re.compile(
    r"(?<!has-)(?<!no-)(?<!with-)bread|(?<!bread)crumb|mianbao|面包屑|nav-?path"
    r"|(^| )(position|place|weizhi|dqwz)( |$)",
    re.I,
)
_LABEL = re.compile(r"((当前|當前|目前|现在|現在|所在|您|你)的?|^)位置是?\b|you are here", re.I)
_ARROW = re.compile(r"-*[>»›→＞]|(?<!\S)/(?!\S)")
_WORDS = re.compile(r"[^\W\d]|\d{3}")  # a lone number is a crumb's position, hidden by a style
_NOT_CRUMBS = ",".join([*INVISIBLE, "select", "button", "li ul", "[class*=icons]:not(:has(a),a)"])
_is_name = lru_cache(50_000)(_NAMES.search)


class Crumb(NamedTuple):
    text: str
    page: str | None  # None if it is no link, and "" if it leads to no saved page


Trail = tuple[Crumb, ...]
Resolve = Callable[[str], str | None]


def is_marked(tag: str, attributes: Mapping[str, str | None]) -> bool:
    for key in ("class", "id", "aria-label", "itemtype", "typeof"):
        if key in attributes and _is_name(attributes[key] or ""):
            return tag not in ("html", "body", "a")
    return False


def trails(
    page: Page,
    anchors: list[tuple[str, LexborNode]],
    marked: list[LexborNode],
    home: str,
    resolve: Resolve,
) -> list[Trail]:
    """Whatever may be the page's trail, the likeliest first. Each begins below home."""
    found: list[list[Crumb]] = []
    taken: set[int] = set()
    for box in reversed(marked):  # inner ones first: a wrapper also holds "next product"
        links = [anchor.mem_id for anchor in box.css("a")]
        if len(links) <= LONGEST and taken.isdisjoint(links):
            found.insert(0, crumbs := _read(_pieces(box, None), resolve))
            taken.update(links if len(crumbs) > 1 and box.tag != "li" else ())
    for target, anchor in anchors:
        if anchor.mem_id not in taken and (written := _written(anchor, target == home)):
            taken.update(link.mem_id for link in written.css("a"))
            found.append(_read(_pieces(written, anchor), resolve))
    found = sorted([*found, *_declared(page, resolve)], key=lambda crumbs: len(crumbs) < 2)
    return [trail for crumbs in found if (trail := _below_home(crumbs, home)) is not None]


def _text(node: LexborNode | None, step: str) -> str:
    """The nearest text beside a node, going "prev" or "next"."""
    for _ in range(3):
        node = node and getattr(node, step)
        if node is None or node.tag == "a":
            break
        if text := (node.text() or "").strip():
            return text
    return ""


def _written(anchor: LexborNode, is_home: bool) -> LexborNode | None:
    """The element that holds a trail, if this link follows "当前位置", or is home by an arrow."""
    lead = "" if anchor.prev is None else _text(anchor, "prev")[-30:]
    beside = (lead, _text(anchor, "next") or _text(anchor.parent, "next")) if is_home else ()
    if not ((lead and _LABEL.search(lead)) or any(map(_ARROW.match, beside))):
        return None
    box = anchor.parent
    if box is not None and box.tag in ("li", "span") and len(box.css("a")) == 1:
        return box.parent
    return box


def _pieces(box: LexborNode, start: LexborNode | None) -> list[str | LexborNode]:
    """The links and the texts between them, from the link `start` or a label just before it."""
    skipped = {node.mem_id for node in box.css(_NOT_CRUMBS)}
    pieces: list[str | LexborNode] = []
    stack = [box]
    while stack and len(pieces) < 500:
        node = stack.pop()
        if start is not None and node.mem_id == start.mem_id:
            pieces = [text for text in pieces[-1:] if isinstance(text, str) and _LABEL.search(text)]
        if node.is_text_node or node.tag == "a":
            pieces.append(node if node.tag == "a" else node.text_content or "")
        elif node is box or node.mem_id not in skipped:
            stack += list(node.iter(include_text=True))[::-1]
    return pieces


def _read(pieces: list[str | LexborNode], resolve: Resolve) -> list[Crumb]:
    """A trail that has arrows ends where they do."""
    crumbs: list[Crumb] = []
    arrow = arrows = False
    for piece in pieces:
        if isinstance(piece, str):
            if not arrows and (label := _LABEL.search(piece)):
                crumbs, piece = [], piece[label.end() :]
            texts, href = _ARROW.split(piece), ""
        else:
            texts, href = [link_text(piece).strip(">»›/ ")], piece.attrs.get("href") or ""
        page = None if href[:1] in "#" or href[:11] == "javascript:" else resolve(href) or ""
        for number, text in enumerate(texts):
            text, arrow = squeeze(text).strip(":：|·- "), arrow or number > 0
            if page or _WORDS.search(text):
                if arrows and not arrow:
                    return crumbs
                crumbs.append(Crumb(text, page))
                arrows, arrow = arrow and len(crumbs) > 1, False
    return crumbs


def _below_home(crumbs: list[Crumb], home: str) -> Trail | None:
    """A later link to home, under another name, is a level that was given no page."""
    names = {*HOME_WORDS, next((text for text, page in crumbs if page == home), None)}
    starts = [i for i, c in enumerate(crumbs, 1) if c.text in names and c.page in (home, "", None)]
    starts = starts[-1:] or [i for i, crumb in enumerate(crumbs) if crumb.page]
    if not starts or len(crumbs) > LONGEST:
        return None
    return tuple(Crumb(text, "" if page == home else page) for text, page in crumbs[starts[0] :])


def _declared(page: Page, resolve: Resolve) -> Iterator[list[Crumb]]:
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
        pairs = ((_field(i, "name", "item"), _field(i, "item", "url", "@id")) for i in items)
        yield [Crumb(squeeze(unescape(name)) * (name != url), resolve(url)) for name, url in pairs]


def _field(item: Any, *keys: str) -> str:
    """The first of the keys that has a value, which may be an object with such a key in turn."""
    while isinstance(item, dict):
        item = next(filter(None, map(item.get, keys)), None)
    return item.encode(errors="replace").decode() if isinstance(item, str) else ""
