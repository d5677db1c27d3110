"""What one pass over a page keeps of it: its links, where they sit, and what it calls itself."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from lab.pages import trails
from lab.pages.page import Page, link_text
from lab.text.normalise import squeeze

_HIGHLIGHT = re.compile(
    r"(?<![a-z])(active|current\w*|cur|curr|on|selected|hover|thisclass|now|act)\d?(?![a-z])"
)
_LISTS = frozenset(["ul", "ol", "dl", "dd"])
_ITEMS = frozenset(["li", "dt", "dd", "tr"])
_HEADINGS = frozenset(["h2", "h3", "h4", "h5", "h6"])
_INLINE = frozenset(["code", "em", "i", "b", "strong", "span", "tt"])
_TURNS = {"next": "next", "n": "next", "prev": "prev", "p": "prev", "up": "up", "u": "up"}


class Link(NamedTuple):
    target: str
    text: str
    block: int  # equal for links under the same path of tags, on this page or another
    under: str | None  # the page whose entry this one is nested in
    in_list: bool
    in_passing: bool  # it follows words, or leads to a place within the page
    highlighted: bool


@dataclass(frozen=True)
class Outline:
    title: str
    headings: list[str]  # the first few
    level: int  # of the first heading: 1 for <h1>, and 0 if there is none
    links: list[Link]
    turns: dict[str, str]  # the "prev", "next" and "up" pages, and its deepest "category"
    trails: list[trails.Trail]  # what may be its breadcrumbs

    def __deepcopy__(self, memo: object) -> "Outline":
        """Each link and trail is shared: none can be changed, and a site has very many."""
        return Outline(
            self.title,
            list(self.headings),
            self.level,
            list(self.links),
            dict(self.turns),
            list(self.trails),
        )


@dataclass(slots=True)
class _Place:
    """An element that has links below it."""

    tag: str = ""
    block: int = 0
    under: str | None = None
    in_list: bool = False
    in_heading: bool = False
    highlight: int = 0  # how many more levels down a highlight reaches
    first: int = 0  # the position of its first link


@lru_cache(50_000)
def _read_class(tag: str, classes: str) -> tuple[str, bool]:
    """An element's part in a block's path, and whether it is highlighted."""
    highlighted = bool(_HIGHLIGHT.search(classes.lower()))
    # Items and links have classes of their own: odd, first, active, post-17.
    plain = highlighted or tag in _ITEMS or tag in ("a", "body", "html")
    return tag if plain else tag + re.sub(r"\d+", "", "".join(classes.split()[:1])), highlighted


@lru_cache(50_000)
def _block(above: int, name: str) -> int:
    """Cached, so that all pages share one object for it."""
    return hash((above, name))


class _Walk:
    """Climbs from each link only as far as an element already seen, so each is read once."""

    def __init__(self) -> None:
        self.places: dict[int, _Place] = {}
        self.targets: list[str] = []
        self.in_heading = False  # whether the latest link was
        self.marked: list[LexborNode] = []  # the elements that are named as trails

    def visit(self, anchor: LexborNode, target: str) -> _Place:
        new: list[LexborNode] = []
        node: LexborNode | None = anchor
        while node is not None and node.mem_id not in self.places:
            new.append(node)
            node = node.parent
        place = known = _Place() if node is None else self.places[node.mem_id]
        for node in reversed(new):
            place = self.places[node.mem_id] = self._enter(node, place, known)
        self.targets.append(target)
        self.in_heading = place.in_heading
        return place

    def _enter(self, node: LexborNode, above: _Place, known: _Place) -> _Place:
        tag, position = node.tag or "", len(self.targets)
        attributes = node.attributes if node.is_element_node else {}
        name, highlighted = _read_class(tag, attributes.get("class") or "")
        under = above.under
        if tag == "dd":
            term = node.prev
            while term is not None and term.tag != "dt" and term.mem_id not in self.places:
                term = term.prev
            if term is not None and (seen := self.places.get(term.mem_id)):
                under = self.targets[seen.first] if seen.tag == "dt" else seen.under
        elif tag in _LISTS and position and known.tag not in _LISTS:
            # A list belongs to the item that holds it, or to the heading just before it.
            headed = known.first == position - 1 and self.in_heading
            under = self.targets[known.first] if known.tag == "li" or headed else under
        if attributes and trails.is_marked(tag, attributes):
            self.marked.append(node)
        reach = 0 if tag in _LISTS else above.highlight - 1
        if highlighted or attributes.get("aria-current"):
            reach = 0 if tag in _LISTS else 3
        in_list = above.in_list or tag in _ITEMS
        in_heading = above.in_heading or tag in _HEADINGS
        block = _block(above.block, name)
        return _Place(tag, block, under, in_list, in_heading, reach, position)


def _words_before(anchor: LexborNode) -> str:
    node = anchor.prev
    if node is None and anchor.parent and anchor.parent.tag in _INLINE:
        node = anchor.parent.prev
    return (node.text_content or "").strip() if node else ""


def _is_deep(href: str) -> bool:
    """Some generators end every link with the page's own name, as in Tea.html#Tea."""
    path, _, fragment = href.partition("#")
    return fragment not in path


def _is_quoted(box: LexborNode, own: set[str], resolve: trails.Resolve) -> bool:
    """Whether the nearest heading leads to another page, as that of a list's entry does."""
    while not (title := box.css_first("h1, h2, h3, h4, a:has(h2, h3, h4)")) and box.parent:
        box = box.parent
    return bool(title and {resolve(a.attrs["href"] or "") for a in title.css("a[href]")} - own)


def outline(page: Page, source: str, home: str, resolve: Callable[[str], str | None]) -> Outline:
    walk, links = _Walk(), []
    turns: dict[str, str] = {}
    anchors: list[tuple[str, LexborNode]] = []
    for node in page.dom.css("a[href], link[href]"):
        attributes = node.attributes
        href = attributes["href"] or ""
        target = None if href[:1] == "#" else resolve(href)
        if target is None:
            # A trail often begins at a host that nothing else names, such as the designer's own.
            if node.tag == "a" and href[:1] != "#" and link_text(node) in trails.HOME_WORDS:
                anchors.append((home, node))
            continue
        turn = attributes.get("rel") or attributes.get("accesskey")
        if turn and turn.lower() in _TURNS and target != source:
            turns.setdefault(_TURNS[turn.lower()], target)
        if node.tag == "a":
            at = walk.visit(node, target)
            anchors.append((target, node))
            if target != source:
                text = sys.intern(link_text(node))  # a menu's are on every page
                under = None if at.under == source else at.under
                passing, lit = len(_words_before(node)) > 12 or _is_deep(href), at.highlight > 0
                links.append(Link(target, text, at.block, under, at.in_list, passing, lit))
                if text in trails.UP_WORDS:
                    turns.setdefault("up", target)
                elif "category" in (turn or "") and not _is_quoted(node, {source, home}, resolve):
                    filed = turns.get("category", target), target
                    turns["category"] = max(filed, key=lambda address: address.count("/"))
    headings = page.dom.css("h1, h2, h3, h4, h5")[:8]
    return Outline(
        page.title,
        [squeeze(heading.text())[:200].rstrip("¶# ") for heading in headings],
        int(str(headings[0].tag)[1]) if headings else 0,
        links,
        turns,
        trails.trails(page, anchors, walk.marked, home, resolve),
    )
