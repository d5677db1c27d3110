"""Read a page's outline: its links, where they sit, and what the page calls itself.

A large site's DOMs do not fit in memory together. So each page is parsed once, and its outline is
all that the hierarchy methods see of it.

A block is a place in a site's template, such as the main menu or the list of news. Links are in the
same block if the tags and classes above them are the same, whether on one page or on two.
"""

import re
import sys
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from selectolax.lexbor import LexborNode

from lab.pages.page import Page, link_text
from lab.pages.trails import HOME_WORDS, UP_WORDS, Resolve, Trail, find_trails, is_marked_as_trail
from lab.text.normalise import squeeze

MOST_HEADINGS = 8  # that are kept of one page
LONGEST_HEADING = 200  # characters that are kept of one heading
LONGEST_LEAD_IN = 12  # characters before a list's entry. With more, a link is part of a sentence
HIGHLIGHT_LEVELS = 3  # that a highlight covers: the element, its children and its grandchildren

# A class that marks a menu's current item: "active", "nav-on", "current_page", but not "button".
_HIGHLIGHT = re.compile(
    r"(?<![a-z])(active|current\w*|cur|curr|on|selected|hover|thisclass|now|act)\d?(?![a-z])"
)
_LIST_TAGS = frozenset(["ul", "ol", "dl", "dd"])
_ITEM_TAGS = frozenset(["li", "dt", "dd", "tr"])
_HEADING_TAGS = frozenset(["h2", "h3", "h4", "h5", "h6"])
_INLINE_TAGS = frozenset(["code", "em", "i", "b", "strong", "span", "tt"])
# The relation that each value of a link's `rel` or `accesskey` stands for.
_RELATIONS = {"next": "next", "n": "next", "prev": "prev", "p": "prev", "up": "up", "u": "up"}


class Link(NamedTuple):
    """A link from one saved page to another, with its place on the page."""

    target: str
    text: str
    block: int  # a hash of the path of tags above it
    under: str | None  # the page in whose entry this one is nested, as in a submenu
    in_list: bool  # it is in a list's item or a table's row
    in_passing: bool  # it only mentions the target: it follows words, or leads into a part of it
    highlighted: bool  # it is styled as a menu's current item


@dataclass(frozen=True)
class Outline:
    """What is kept of one page."""

    title: str
    headings: list[str]  # the first few
    level: int  # of the first heading: 1 for <h1>, and 0 if there is none
    links: list[Link]
    # The pages that it declares as "prev", "next" and "up", and as its deepest "category".
    rel_links: dict[str, str]
    trails: list[Trail]  # what may be its breadcrumbs, the likeliest first

    def __deepcopy__(self, memo: object) -> "Outline":
        """Copy the lists, but share the links and trails: they are very many, and immutable."""
        return Outline(
            self.title,
            list(self.headings),
            self.level,
            list(self.links),
            dict(self.rel_links),
            list(self.trails),
        )


def read_outline(page: Page, source: str, home: str, resolve: Resolve) -> Outline:
    """The outline of a page whose id is `source`, on a site whose home page is `home`."""
    reader = _LinkReader(source, home, resolve)
    for node in page.dom.css("a[href], link[href]"):
        reader.read(node)

    headings = page.dom.css("h1, h2, h3, h4, h5")[:MOST_HEADINGS]
    level = int(str(headings[0].tag).removeprefix("h")) if headings else 0
    return Outline(
        title=page.title,
        headings=[_heading_text(heading) for heading in headings],
        level=level,
        links=reader.links,
        rel_links=reader.rel_links,
        trails=find_trails(page, reader.anchors, reader.places.trail_boxes, home, resolve),
    )


def _heading_text(heading: LexborNode) -> str:
    """A heading's text, without the sign of a link to itself."""
    return squeeze(heading.text())[:LONGEST_HEADING].rstrip("¶# ")


class _LinkReader:
    """Gathers what one page's <a> and <link> elements say. They must be read in their order."""

    def __init__(self, source: str, home: str, resolve: Resolve) -> None:
        self._source = source
        self._home = home
        self._resolve = resolve
        self.places = _Places()
        self.links: list[Link] = []
        self.rel_links: dict[str, str] = {}
        # Each <a> at which a trail may begin, with its target. Links to the page itself count too.
        self.anchors: list[tuple[str, LexborNode]] = []

    def read(self, node: LexborNode) -> None:
        attributes = node.attributes
        href = attributes["href"] or ""
        if href[:1] == "#":
            return
        target = self._resolve(href)
        if target is None:
            # A trail often begins at a host that nothing else names, such as the designer's own.
            if node.tag == "a" and link_text(node) in HOME_WORDS:
                self.anchors.append((self._home, node))
            return

        rel = attributes.get("rel") or attributes.get("accesskey") or ""
        for word in rel.lower().split():  # as in rel="next nofollow"
            if word in _RELATIONS and target != self._source:
                self.rel_links.setdefault(_RELATIONS[word], target)
        if node.tag != "a":
            return

        place = self.places.visit(node, target)
        self.anchors.append((target, node))
        if target == self._source:
            return

        text = sys.intern(link_text(node))  # a menu's texts are on every page
        under = None if place.under == self._source else place.under
        in_passing = len(_words_before(node)) > LONGEST_LEAD_IN or _leads_into_a_part(href)
        highlighted = place.highlight_levels > 0
        self.links.append(
            Link(target, text, place.block, under, place.in_list, in_passing, highlighted)
        )
        if text in UP_WORDS:
            self.rel_links.setdefault("up", target)
        elif "category" in rel and not self._is_about_another_page(node):
            deepest = self.rel_links.setdefault("category", target)
            if target.count("/") > deepest.count("/"):
                self.rel_links["category"] = target

    def _is_about_another_page(self, anchor: LexborNode) -> bool:
        """Whether the nearest heading links to another page, as that of a list's entry does."""
        box: LexborNode | None = anchor
        while box is not None:
            heading = box.css_first("h1, h2, h3, h4, a:has(h2, h3, h4)")
            if heading is not None:
                hrefs = [link.attrs["href"] or "" for link in heading.css("a[href]")]
                targets = {self._resolve(href) for href in hrefs}
                return not targets <= {self._source, self._home}
            box = box.parent
        return False


def _words_before(anchor: LexborNode) -> str:
    """The text just before a link, or before the inline element that the link begins."""
    node = anchor.prev
    if node is None and anchor.parent and anchor.parent.tag in _INLINE_TAGS:
        node = anchor.parent.prev
    if node is None:
        return ""
    return (node.text_content or "").strip()


def _leads_into_a_part(href: str) -> bool:
    """Whether a link has a fragment that names a part of its target.

    Some generators end every link with the page's own name, as in Tea.html#Tea, which is no part.
    """
    path, _, fragment = href.partition("#")
    return fragment not in path


@dataclass(slots=True)
class _Place:
    """What an element hands down to the links below it. See `Link` for the fields they share."""

    tag: str = ""
    block: int = 0
    under: str | None = None
    in_list: bool = False
    in_heading: bool = False
    highlight_levels: int = 0  # that a highlight still covers, with this element's own
    first_link: int = 0  # the number of the first link below it, among all those visited


class _Places:
    """Finds the place of each link on one page, from the elements above it.

    It climbs from a link only as far as an element that it has seen, so each is read once.
    """

    def __init__(self) -> None:
        self.trail_boxes: list[LexborNode] = []  # the elements that are marked as breadcrumbs
        self._seen: dict[int, _Place] = {}  # by the element's `mem_id`
        self._targets: list[str] = []  # of the links visited so far
        self._last_was_in_heading = False

    def visit(self, anchor: LexborNode, target: str) -> _Place:
        """The place of the page's next link."""
        unseen: list[LexborNode] = []
        node: LexborNode | None = anchor
        while node is not None and node.mem_id not in self._seen:
            unseen.append(node)
            node = node.parent

        # The lowest element that holds both this link and an earlier one.
        common = _Place() if node is None else self._seen[node.mem_id]
        place = common
        for node in reversed(unseen):
            place = self._enter(node, place, common)
            self._seen[node.mem_id] = place

        self._targets.append(target)
        self._last_was_in_heading = place.in_heading
        return place

    def _enter(self, node: LexborNode, parent: _Place, common: _Place) -> _Place:
        """Work out an element's place from its parent's."""
        tag = node.tag or ""
        attributes = node.attributes if node.is_element_node else {}
        if attributes and is_marked_as_trail(tag, attributes):
            self.trail_boxes.append(node)
        step, has_highlight = _read_classes(tag, attributes.get("class") or "")

        under = parent.under
        if tag == "dd":
            under = self._owner_of_definition(node, default=under)
        elif tag in _LIST_TAGS:
            under = self._owner_of_list(common, default=under)

        if tag in _LIST_TAGS:  # the current item's submenu is not itself current
            highlight_levels = 0
        elif has_highlight or attributes.get("aria-current"):
            highlight_levels = HIGHLIGHT_LEVELS
        else:
            highlight_levels = parent.highlight_levels - 1

        block = _block_id(parent.block, step)
        in_list = parent.in_list or tag in _ITEM_TAGS
        in_heading = parent.in_heading or tag in _HEADING_TAGS
        first_link = len(self._targets)
        return _Place(tag, block, under, in_list, in_heading, highlight_levels, first_link)

    def _owner_of_definition(self, definition: LexborNode, default: str | None) -> str | None:
        """The page that a <dd> is nested under: the one to which its <dt> links."""
        sibling = definition.prev
        while sibling is not None and sibling.tag != "dt" and sibling.mem_id not in self._seen:
            sibling = sibling.prev
        if sibling is None or sibling.mem_id not in self._seen:
            return default
        place = self._seen[sibling.mem_id]
        if place.tag == "dt":
            return self._targets[place.first_link]
        return place.under  # an earlier <dd> of the same term

    def _owner_of_list(self, common: _Place, default: str | None) -> str | None:
        """The page that a list is nested under: that of its item, or of the heading just before.

        `common` is the lowest element that holds both the list and an earlier link. In these two,
        it is the <li> and the <div>, and its first link leads to the owner, tea.html.

            <li><a href="tea.html">Tea</a> <ul>...</ul></li>
            <div><h3><a href="tea.html">Tea</a></h3> <ul>...</ul></div>
        """
        if not self._targets or common.tag in _LIST_TAGS:
            return default
        follows_one_link = common.first_link == len(self._targets) - 1
        if common.tag == "li" or (follows_one_link and self._last_was_in_heading):
            return self._targets[common.first_link]
        return default


@lru_cache(50_000)
def _read_classes(tag: str, classes: str) -> tuple[str, bool]:
    """An element's step in the path of a block, and whether its classes highlight it.

    >>> _read_classes("div", "news2 wide"), _read_classes("li", "first active")
    (('divnews', False), ('li', True))
    """
    has_highlight = bool(_HIGHLIGHT.search(classes.lower()))
    # Items and links have classes of their own, which would split a block: odd, first, post-17.
    if has_highlight or tag in _ITEM_TAGS or tag in ("a", "body", "html"):
        return tag, has_highlight
    names = classes.split()
    first_class = names[0] if names else ""
    return tag + re.sub(r"\d+", "", first_class), False


@lru_cache(50_000)
def _block_id(parent_block: int, step: str) -> int:
    """Hash a path that is one step longer. Cached, so that all pages share one object for it."""
    return hash((parent_block, step))
