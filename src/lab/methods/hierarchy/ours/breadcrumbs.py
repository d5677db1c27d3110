"""What a site's pages declare of their own places, read in the light of one another.

A trail is a page's breadcrumbs without the home page, as in 茶叶 > 绿茶 > 龙井. Each crumb has a
text, and the saved page that it links to: None if it is no link, and "" if that page was not saved.
A path is a trail's texts alone.
"""

import re
from collections import Counter
from itertools import pairwise

from lab.methods.hierarchy.ours.headlines import headlines
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.outline import Link, Outline
from lab.pages.site import Site
from lab.pages.trails import Crumb, Trail
from lab.text.titles import MIN_PAGES_SHARING

Edges = list[tuple[str, str]]  # pairs of child and parent
Path = tuple[str, ...]

SMALL_SITE = 20  # pages with trails. Below this, they are believed even if all differ
# A last crumb that only says "this page", as 正文 and "details" do.
_THIS_PAGE = re.compile(
    r".{0,4}(正文|详情|詳情|详细)[页頁]?|(文章|详细)?内容页?|列表页?|details?", re.I
)


def breadcrumbs(site: Site) -> dict[str, Trail]:
    """For each page that has a trail, the levels between the home page and that page."""
    trails = _Trails(site)
    # Every page is read before any is linked, as one page may show what a level of another is.
    levels = {page: trails.trim_and_learn(page) for page in trails.printed}
    linked = {page: trails.with_pages(page, levels[page]) for page in levels}

    if not any(linked.values()):  # trails that never go below home are decoration
        return {}
    # Real trails are shared, as the articles of a section all have the same levels above them. A
    # row that differs on most pages, such as "Home | Next: Oolong", only looks like one.
    if len(set(linked.values())) >= (len(linked) + SMALL_SITE) / 2:
        return {}
    return linked


class _Trails:
    """A site's trails as they are `printed`, and what they show when taken together."""

    def __init__(self, site: Site) -> None:
        self._outlines = site.outlines
        self._first_page = site.derived(first_pages)
        self._headline = site.derived(headlines)
        self.printed: dict[str, Trail] = {}
        for page in sorted(site.ids):
            trail = _printed_trail(site, page)
            if trail is not None:
                self.printed[page] = _without_repeated_heading(trail, self._headline[page])
        self._paths = {
            page: tuple(crumb.text for crumb in trail) for page, trail in self.printed.items()
        }

        # How many pages of different headlines lie at or below each path.
        below: set[tuple[Path, str]] = set()
        for page, path in self._paths.items():
            headline = self._headline[self._first_page[page]]
            below.update((path[:depth], headline) for depth in range(1, len(path) + 1))
        self._pages_below = Counter(path for path, _ in below)

        # How many paths of several pages end in each text.
        shared_paths = (path for path in set(self._paths.values()) if self._pages_below[path] > 1)
        self._paths_ending_in = Counter(path[-1] for path in shared_paths)

        # A level may be linked by a second address, or not at all: its path tells which page it is.
        self._page_at: dict[Path, str] = {}
        for page, trail in self.printed.items():
            for depth, crumb in enumerate(trail, 1):
                if crumb.page:  # it links to a saved page
                    self._page_at[self._paths[page][:depth]] = crumb.page

    def trim_and_learn(self, page: str) -> Trail:
        """The page's trail, less the crumb that stands for the page itself and any after it.

        That crumb can only be one of those after the last link to a saved page. If the page 绿茶
        prints 茶叶 > 绿茶, this also records that it is the page at that path, for other trails.
        """
        trail = self.printed[page]
        for depth in range(len(trail), 0, -1):
            crumb = trail[depth - 1]
            if crumb.is_saved:
                break
            path = self._paths[page][:depth]
            if self._names_the_page(crumb, path, page):
                self._page_at.setdefault(path, self._first_page[page])
                return trail[: depth - 1]
            is_own_level = self._page_at.get(path) == self._first_page[page]
            if is_own_level or _THIS_PAGE.fullmatch(crumb.text):
                return trail[: depth - 1]

        if trail and not trail[-1].is_link and not self._is_level(self._paths[page]):
            return trail[:-1]
        return trail

    def _is_level(self, path: Path) -> bool:
        """Whether a path that ends in plain text names a level of the site, and not one page."""
        gathers_pages = self._pages_below[path] > 1
        # A text that ends the trails of many sections, such as 浏览, only says "this page".
        ends_many_paths = self._paths_ending_in[path[-1]] >= MIN_PAGES_SHARING
        return gathers_pages and not ends_many_paths

    def _names_the_page(self, crumb: Crumb, path: Path, page: str) -> bool:
        if crumb.text == self._headline[page]:
            return True
        title = self._outlines[page].title
        if not crumb.is_link:
            is_in_title = crumb.text.rstrip(".…") in title  # a long title is often cut short
        else:
            is_in_title = title.startswith(crumb.text)
        # A title often holds its section's name too, but a section has other pages.
        return is_in_title and self._pages_below[path] == 1

    def with_pages(self, page: str, levels: Trail) -> Trail:
        """The levels, each with its saved page if any trail shows one. They stop above `page`."""
        linked = []
        for depth, crumb in enumerate(levels, 1):
            target = crumb.page or self._page_at.get(self._paths[page][:depth])
            if target == page:
                if not self._leads_to_its_first_subsection(page, depth):
                    break
                target = ""  # the section has no page of its own
            linked.append(Crumb(crumb.text, target))
        return tuple(linked)

    def _leads_to_its_first_subsection(self, page: str, depth: int) -> bool:
        """Whether the crumb at this depth links to `page`, only for the next to name it anew."""
        trail = self.printed[page]
        if depth >= len(trail):
            return False
        section = trail[depth - 1]
        following = trail[depth]
        is_this_page = following.page == page or following.text == self._headline[page]
        return is_this_page and following.text != section.text


def _printed_trail(site: Site, page: str) -> Trail | None:
    """Of the page's rows of links, the first that is no menu and goes below home.

    It is empty if the page's only trail stops at home, and None if the page has none.
    """
    trails = [trail for trail in site.outlines[page].trails if not _is_menu(site, trail)]
    if not trails:
        return None
    return next((trail for trail in trails if trail), trails[0])


def _without_repeated_heading(trail: Trail, headline: str) -> Trail:
    """The trail up to the page's own crumb, if its heading or a word such as 详情 comes after.

    The heading need not be marked as one, and a summary may follow it.
    """
    for depth, (crumb, following) in enumerate(pairwise(trail), 1):
        says_it_again = following.text == headline or _THIS_PAGE.fullmatch(following.text)
        if crumb.text == headline and says_it_again and not (crumb.is_link or following.is_link):
            return trail[:depth]
    return trail


def _is_menu(site: Site, trail: Trail) -> bool:
    """A menu looks like a trail, but stands unchanged on the home page, or on its own items."""
    items = [crumb.page for crumb in trail[:-1] if crumb.page]
    if sum(trail in site.outlines[item].trails for item in items) > 1:
        return True
    return len(trail) > 1 and trail in site.outlines[site.home].trails


def pageless_sections(site: Site) -> dict[str, dict[str, str]]:
    """Find the menu's sections that have no page, and only link to their first subsection.

    Such a menu reads `<a href="green.html">Tea</a> <ul><li><a href="green.html">Green</a> ...`.
    The result gives, for each page, the sections that it is a subsection of: a dict from the
    section's name to the id of its first subsection.
    """
    headline = site.derived(headlines)
    home_menu = {(link.target, link.text) for link in site.outlines[site.home].links}
    found: dict[str, dict[str, str]] = {page: {} for page in site.ids}
    for outline in site.outlines.values():
        # The sign is two links to one page: by the section's name, and then by the page's own.
        by_target = sorted(outline.links, key=lambda link: link.target)
        for section_link, own_link in pairwise(by_target):
            first = own_link.target
            name = section_link.text
            if (first, name) not in home_menu or name in ("", own_link.text, headline[first]):
                continue
            if not _is_entry_under(own_link, name, site.outlines[first], headline[first]):
                continue
            subsections = _listed_with(own_link, outline.links + site.outlines[first].links)
            if subsections[0] == first and len(set(subsections)) > 1:
                for subsection in subsections:
                    found[subsection][name] = first
    return found


def _is_entry_under(link: Link, section: str, target: Outline, target_headline: str) -> bool:
    """Whether a link is nested in its section's link, or is in a side menu with that heading."""
    if not link.in_list or link.in_passing:
        return False
    is_nested = link.under == link.target  # the item above it links to the same page
    is_in_side_menu = link.text == target_headline and section in target.headings
    return is_nested or is_in_side_menu


def _listed_with(link: Link, links: list[Link]) -> list[str]:
    """The targets of the list that the link is in, in their order."""
    place = (link.block, link.under)
    return [other.target for other in links if (other.block, other.under) == place]


def declared(site: Site) -> tuple[Edges, Edges]:
    """The parents that pages declare, as two lists of pairs of child and parent.

    The first has what each page says of itself, by its trail or by a link that leads up. The second
    has what the trails say of the pages along them, the commonest first.
    """
    trails = site.derived(breadcrumbs)
    first_page = site.derived(first_pages)
    own: Edges = []
    of_others: Counter[tuple[str, str]] = Counter()
    for page in sorted(site.ids):
        if page in trails:
            above = [site.home, *(crumb.page for crumb in trails[page] if crumb.page)]
            own.append((page, above[-1]))
            of_others.update((child, parent) for parent, child in pairwise(above))
        rel_links = site.outlines[page].rel_links
        if up := rel_links.get("up") or rel_links.get("category"):
            own.append((page, first_page[up]))
    return own, [edge for edge, _ in of_others.most_common()]
