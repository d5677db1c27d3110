"""Find what may be a page's breadcrumbs.

A trail is a row of crumbs, as in 首页 > 茶叶 > 绿茶. A page can give one in three ways: in an
element that is marked as breadcrumbs, written out with arrows or after "当前位置", or in JSON-LD.
One page cannot always tell a trail from a menu, so all that may be trails are kept, and the
hierarchy methods choose among them by looking at the whole site.
"""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from html import unescape
from typing import Any, Literal, NamedTuple

from selectolax.lexbor import LexborNode

from lab.pages.page import INVISIBLE_TAGS, Page, link_text
from lab.text.normalise import squeeze

UP_WORDS = frozenset(["Up", "上一级", "上级", "返回上级", "返回上一级", "返回列表", "上一層"])
HOME_WORDS = frozenset(["首页", "主页", "网站首页", "首頁", "主頁", "Home", "HOME"])

MOST_CRUMBS = 12  # a row of more links than this is a menu
MOST_PIECES = 500  # links and texts that are read of one element
MOST_SIBLINGS = 3  # that are searched for the text beside a link
LABEL_REACH = 30  # characters before a link, in which a label or an arrow is looked for

# A class or an id that marks breadcrumbs: "breadcrumb", "nav-path", "weizhi". Not "has-breadcrumb".
_TRAIL_NAME = re.compile(
    r"(?<!has-)(?<!no-)(?<!with-)bread|(?<!bread)crumb|mianbao|面包屑|nav-?path"
    r"|(^| )(position|place|weizhi|dqwz)( |$)",
    re.I,
)
_search_trail_name = lru_cache(50_000)(_TRAIL_NAME.search)
# The label before a trail: 当前位置, 您的位置是, "You are here".
_LABEL = re.compile(r"((当前|當前|目前|现在|現在|所在|您|你)的?|^)位置是?\b|you are here", re.I)
# What stands between two crumbs: ">", "->", "»", or a slash that is no part of a word.
_ARROW = re.compile(r"-*[>»›→＞]|(?<!\S)/(?!\S)")
# A letter, or a long number. A short one alone is a crumb's position, hidden by a style.
_WORDS = re.compile(r"[^\W\d]|\d{3}")
# A selector for what lies among crumbs without being one: controls, submenus and icons.
_NOT_CRUMBS = ",".join(
    [*INVISIBLE_TAGS, "select", "button", "li ul", "[class*=icons]:not(:has(a),a)"]
)
_HEADING_TAGS = frozenset(["h1", "h2", "h3", "h4", "h5", "h6"])


class Crumb(NamedTuple):
    """One level of a trail."""

    text: str
    page: str | None  # None if it is no link, and "" if it leads to no saved page

    @property
    def is_link(self) -> bool:
        return self.page is not None

    @property
    def is_saved(self) -> bool:
        """Whether it links to a page that the site has."""
        return bool(self.page)


Trail = tuple[Crumb, ...]
Resolve = Callable[[str], str | None]  # from an href to the saved page that it leads to, if any
_Piece = str | LexborNode  # a text, an <a>, or a heading that is no trail itself


def is_marked_as_trail(tag: str, attributes: Mapping[str, str | None]) -> bool:
    """Whether an element's attributes say that it holds breadcrumbs."""
    for key in ("class", "id", "aria-label", "itemtype", "typeof"):
        if key in attributes and _search_trail_name(attributes[key] or ""):
            return tag not in ("html", "body", "a")
    return False


def find_trails(
    page: Page,
    anchors: list[tuple[str, LexborNode]],
    marked_boxes: list[LexborNode],
    home: str,
    resolve: Resolve,
) -> list[Trail]:
    """All that may be the page's trail, the likeliest first. Each begins below the home page.

    `anchors` are the page's <a> elements, each after its target. `marked_boxes` are the elements
    above them that are marked as trails, in the page's order.
    """
    rows: list[list[Crumb]] = []
    used_links: set[int] = set()  # the `mem_id` of each link that is in a row already

    for box in reversed(marked_boxes):  # inner ones first: a wrapper also holds "next product"
        links = [anchor.mem_id for anchor in box.css("a")]
        if len(links) <= MOST_CRUMBS and used_links.isdisjoint(links):
            crumbs = _read_crumbs(_pieces(box), resolve)
            rows.insert(0, crumbs)
            # A single crumb is often marked too. Its link is left for the box around it.
            if len(crumbs) > 1 and box.tag != "li":
                used_links.update(links)

    for target, anchor in anchors:
        if anchor.mem_id in used_links or not _begins_a_trail(anchor, target == home):
            continue
        if written := _box_around(anchor):
            used_links.update(link.mem_id for link in written.css("a"))
            rows.append(_read_crumbs(_pieces(written, start=anchor), resolve))

    rows += _json_ld_crumbs(page, resolve)
    rows.sort(key=lambda crumbs: len(crumbs) < 2)  # a single crumb is the least likely
    trails = (_below_home(crumbs, home) for crumbs in rows)
    return [trail for trail in trails if trail is not None]


def _begins_a_trail(anchor: LexborNode, leads_home: bool) -> bool:
    """Whether a link follows a label such as "当前位置", or leads home and stands by an arrow."""
    # Most links have nothing before them, and this test is made for every link.
    before = "" if anchor.prev is None else _text_beside(anchor, "prev")[-LABEL_REACH:]
    if before and _LABEL.search(before):
        return True
    if not leads_home:
        return False
    after = _text_beside(anchor, "next") or _text_beside(anchor.parent, "next")
    return bool(_ARROW.match(before) or _ARROW.match(after))


def _text_beside(node: LexborNode | None, side: Literal["prev", "next"]) -> str:
    """The nearest text on one side of a node, or "" if a link comes first."""
    if node is None:
        return ""
    for _ in range(MOST_SIBLINGS):
        node = node.prev if side == "prev" else node.next
        if node is None or node.tag == "a":
            break
        if text := (node.text() or "").strip():
            return text
    return ""


def _box_around(anchor: LexborNode) -> LexborNode | None:
    """The element that holds a link's whole trail: its parent, unless that wraps it alone."""
    box = anchor.parent
    if box is not None and box.tag in ("li", "span") and len(box.css("a")) == 1:
        return box.parent
    return box


def _pieces(box: LexborNode, start: LexborNode | None = None) -> list[_Piece]:
    """The links in an element and the texts between them, in their order.

    If the link `start` is given, they begin with it, or with a label just before it.
    """
    skipped = {node.mem_id for node in box.css(_NOT_CRUMBS)}
    pieces: list[_Piece] = []
    stack = [box]
    while stack and len(pieces) < MOST_PIECES:
        node = stack.pop()
        if start is not None and node.mem_id == start.mem_id:
            last = pieces[-1] if pieces else ""
            is_label = isinstance(last, str) and _LABEL.search(last)
            pieces = [last] if is_label else []

        if node.tag == "a" or (node is not box and _is_plain_heading(node)):
            pieces.append(node)
        elif node.is_text_node:
            pieces.append(node.text_content or "")
        elif node is box or node.mem_id not in skipped:
            children = list(node.iter(include_text=True))
            stack += reversed(children)
    return pieces


def _is_plain_heading(node: LexborNode) -> bool:
    """Whether an element is a heading, and not one in which a trail or its label is written."""
    if node.tag not in _HEADING_TAGS or node.css_first("a"):
        return False
    text = node.text()
    return not (_LABEL.search(text) or _ARROW.search(text))


def _read_crumbs(pieces: list[_Piece], resolve: Resolve) -> list[Crumb]:
    """Turn links and texts into crumbs.

    A trail that has arrows ends where they do. Its box may go on with the page's heading, which is
    a crumb only if an arrow leads to it.
    """
    crumbs: list[Crumb] = []
    last_followed_arrow = False  # whether an arrow stands between the last two crumbs
    after_arrow = False  # whether one has been passed since the last crumb
    for piece in pieces:
        if isinstance(piece, str):
            label = _LABEL.search(piece)
            if label and not last_followed_arrow:
                crumbs = []  # the trail begins here, and nothing before it counts
                piece = piece[label.end() :]
            texts = _ARROW.split(piece)
            page = None
        elif piece.tag in _HEADING_TAGS:
            if not after_arrow and any(crumb.is_link for crumb in crumbs):
                return crumbs
            texts = [piece.text()]
            page = None
        else:
            texts = [link_text(piece).strip(">»›/ ")]
            page = _linked_page(piece, resolve)

        for number, text in enumerate(texts):
            if number > 0:  # the piece was split at an arrow
                after_arrow = True
            text = squeeze(text).strip(":：|·- ")
            if not page and not _WORDS.search(text):
                continue
            if last_followed_arrow and not after_arrow:
                return crumbs
            crumbs.append(Crumb(text, page))
            last_followed_arrow = after_arrow and len(crumbs) > 1
            after_arrow = False
    return crumbs


def _linked_page(anchor: LexborNode, resolve: Resolve) -> str | None:
    """What `Crumb.page` is for an <a>. One that goes nowhere counts as no link."""
    href = anchor.attrs.get("href")
    if not href or href.startswith(("#", "javascript:")):
        return None
    return resolve(href) or ""


def _below_home(crumbs: list[Crumb], home: str) -> Trail | None:
    """The crumbs below the home page, or None if they are no trail.

    A later link to home, under another name, is a level that was given no page.
    """
    start = _first_below_home(crumbs, home)
    if start is None or len(crumbs) > MOST_CRUMBS:
        return None
    return tuple(Crumb(text, "" if page == home else page) for text, page in crumbs[start:])


def _first_below_home(crumbs: list[Crumb], home: str) -> int | None:
    """The index after the last crumb for home, or else that of the first link to a saved page."""
    texts_to_home = [crumb.text for crumb in crumbs if crumb.page == home]
    home_names = HOME_WORDS.union(texts_to_home[:1])
    for index, crumb in reversed(list(enumerate(crumbs))):
        if crumb.text in home_names and crumb.page in (home, "", None):
            return index + 1
    for index, crumb in enumerate(crumbs):
        if crumb.page:
            return index
    return None


def _json_ld_crumbs(page: Page, resolve: Resolve) -> Iterator[list[Crumb]]:
    """The crumbs of each schema.org BreadcrumbList that the page declares."""
    for items in _breadcrumb_lists(page):
        # A position may be a number or a text. Padded with zeros, both sort as numbers do.
        items.sort(key=lambda item: str(item.get("position")).zfill(4))
        crumbs = []
        for item in items:
            name = _first_text(item, "name", "item")
            url = _first_text(item, "item", "url", "@id")
            text = "" if name == url else squeeze(unescape(name))  # an item may have no name
            crumbs.append(Crumb(text, resolve(url)))
        yield crumbs


def _breadcrumb_lists(page: Page) -> list[list[dict[str, Any]]]:
    """The items of each BreadcrumbList, at any depth of the page's JSON-LD."""
    lists = []

    def collect(json_object: dict[str, Any]) -> dict[str, Any]:
        items = json_object.get("itemListElement")
        if "BreadcrumbList" in str(json_object.get("@type")) and isinstance(items, list):
            lists.append([item for item in items if isinstance(item, dict)])
        return json_object

    for script in page.dom.tags("script"):
        if script.attrs.get("type") == "application/ld+json":
            with suppress(ValueError, RecursionError):
                json.loads(script.text(), object_hook=collect, strict=False)
    return lists


def _first_text(item: object, *keys: str) -> str:
    """The text under the first key that has a value, which may be an object with such a key.

    >>> _first_text({"item": {"@id": "/tea.html"}}, "item", "@id")
    '/tea.html'
    """
    while isinstance(item, dict):
        values = [item[key] for key in keys if item.get(key)]
        item = values[0] if values else None
    if not isinstance(item, str):
        return ""
    return item.encode(errors="replace").decode()  # JSON can spell half a surrogate pair
