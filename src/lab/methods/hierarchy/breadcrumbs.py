"""What a site's pages declare of their own places, read in the light of one another."""

import re
from collections import Counter
from itertools import filterfalse, pairwise

from lab.methods.hierarchy.headlines import MANY, headlines
from lab.methods.hierarchy.pagination import first_pages
from lab.pages.site import Site
from lab.pages.trails import Crumb, Trail

Edges = list[tuple[str, str]]

_THIS_PAGE = re.compile(
    r".{0,4}(正文|详情|詳情|详细)[页頁]?|(文章|详细)?内容页?|列表页?|details?", re.I
)


def breadcrumbs(site: Site) -> dict[str, Trail]:
    """The levels between home and each page that has a trail."""
    found = {page: trail for page in sorted(site.ids) if (trail := _trail(site, page)) is not None}
    names = {page: tuple(crumb.text for crumb in trail) for page, trail in found.items()}
    first, headline = site.derived(first_pages), site.derived(headlines)
    # A path of names is a level if unlike pages lie below it, and no word for "this page" ends it.
    below = {(n[:i], headline[first[p]]) for p, n in names.items() for i in range(1, len(n) + 1)}
    sizes = Counter(path for path, _ in below)
    places = Counter(path[-1] for path in set(names.values()) if sizes[path] > 1)
    # A level may be linked by a second address, or not at all: its names tell which page it is.
    named = {names[p][:i]: c.page for p in found for i, c in enumerate(found[p], 1) if c.page}
    for page, path in names.items():
        linked = max((i for i, crumb in enumerate(found[page], 1) if crumb.page), default=0)
        for end in range(len(path), linked, -1):
            name, alone = path[end - 1], sizes[path[:end]] < 2
            called = name == headline[page] or named.get(path[:end]) == first[page]
            if called or (alone and name in site.outlines[page].title):
                named.setdefault(path[:end], first[page])
            elif not _THIS_PAGE.fullmatch(name):
                continue
            names[page] = path[: end - 1]
            break
        else:
            if len(path) > linked and not (sizes[path] > 1 and places[path[-1]] < MANY):
                names[page] = path[:-1]
    for page, path in names.items():
        pages = [c.page or named.get(path[:i]) for i, c in enumerate(found[page][: len(path)], 1)]
        found[page] = tuple(map(Crumb, path, pages[: [*pages, page].index(page)]))
    return found if any(found.values()) else {}  # if none goes below home, they are decoration


def _trail(site: Site, page: str) -> Trail | None:
    """The first that goes below home. A menu differs in being on the home page, or on its items."""

    def is_menu(trail: Trail) -> bool:
        items = sum(trail in site.outlines[c.page].trails for c in trail[:-1] if c.page)
        return items > 1 or (len(trail) > 1 and trail in site.outlines[site.home].trails)

    return max(filterfalse(is_menu, site.outlines[page].trails), key=bool, default=None)


def declared(site: Site) -> tuple[Edges, Edges]:
    """Children and parents: as pages say of themselves, and as their trails say of others."""
    own: Edges = []
    others: Counter[tuple[str, str]] = Counter()
    trails = site.derived(breadcrumbs)
    for page in sorted(site.ids):
        saved = [crumb.page for crumb in trails.get(page, ()) if crumb.page]
        up = site.outlines[page].turns.get("up")
        own += [(page, [site.home, *saved][-1])] if page in trails else []
        own += [(page, site.derived(first_pages)[up])] if up else []
        others.update((child, parent) for parent, child in pairwise([site.home, *saved]))
    return own, [edge for edge, _ in others.most_common()]
