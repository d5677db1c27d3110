"""What a site's pages declare of their own places, read in the light of one another."""

import re
from collections import Counter
from itertools import filterfalse, pairwise

from lab.methods.hierarchy.ours.headlines import headlines
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site
from lab.pages.trails import Crumb, Trail
from lab.text.titles import MANY

Edges = list[tuple[str, str]]

_THIS_PAGE = re.compile(
    r".{0,4}(正文|详情|詳情|详细)[页頁]?|(文章|详细)?内容页?|列表页?|details?", re.I
)


def breadcrumbs(site: Site) -> dict[str, Trail]:
    """The levels between home and each page that has a trail."""
    found = {page: trail for page in sorted(site.ids) if (trail := _trail(site, page)) is not None}
    paths = {page: tuple(crumb.text for crumb in trail) for page, trail in found.items()}
    first, headline = site.derived(first_pages), site.derived(headlines)
    below = {(n[:i], headline[first[p]]) for p, n in paths.items() for i in range(1, len(n) + 1)}
    sizes = Counter(path for path, _ in below)  # how many unlike pages each path of names has
    places = Counter(path[-1] for path in set(paths.values()) if sizes[path] > 1)
    # A level may be linked by a second address, or not at all: its names tell which page it is.
    named = {paths[p][:i]: c.page for p in found for i, c in enumerate(found[p], 1) if c.page}

    def levels(page: str) -> Trail:
        """Of the crumbs after the last saved page, one may stand for this page itself."""
        trail, path, title = found[page], paths[page], site.outlines[page].title
        for end in range(len(trail), 0, -1):
            name, target = trail[end - 1]
            if target:
                break
            titled = name.rstrip(".…") in title if target is None else title.startswith(name)
            called = name == headline[page] or (titled and sizes[path[:end]] == 1)
            if called:
                named.setdefault(path[:end], first[page])
            if called or named.get(path[:end]) == first[page] or _THIS_PAGE.fullmatch(name):
                return trail[: end - 1]
        # A last crumb that is no link is a level only if it gathers pages, and in few places.
        if trail and trail[-1].page is None and (sizes[path] == 1 or places[path[-1]] >= MANY):
            return trail[:-1]
        return trail

    for page, trail in {page: levels(page) for page in found}.items():
        pages = [c.page or named.get(paths[page][:i]) for i, c in enumerate(trail, 1)]
        for i, (name, to) in enumerate(found[page][1 : len(pages) + 1]):
            if pages[i] == page and name != trail[i][0] and (to == page or name == headline[page]):
                pages[i] = ""  # a section that links to its first subsection, which comes next
        found[page] = tuple(map(Crumb, paths[page], pages[: [*pages, page].index(page)]))
    # Trails that never go below home are decoration, and one for each page is a "next" link.
    return found if any(found.values()) and 2 * len({*found.values()}) < len(found) + 20 else {}


def _trail(site: Site, page: str) -> Trail | None:
    """The first that goes below home. A menu differs in being on the home page, or on its items."""

    def is_menu(trail: Trail) -> bool:
        items = sum(trail in site.outlines[c.page].trails for c in trail[:-1] if c.page)
        return items > 1 or (len(trail) > 1 and trail in site.outlines[site.home].trails)

    return max(filterfalse(is_menu, site.outlines[page].trails), key=bool, default=None)


def sections(site: Site) -> dict[str, dict[str, str]]:
    """Each page's menu sections that only link to their first subsection: its id by their name."""
    outlines, headline = site.outlines, site.derived(headlines)
    found: dict[str, dict[str, str]] = {page: {} for page in site.ids}
    menu = {(link.target, link.text) for link in outlines[site.home].links}
    for outline in outlines.values():
        for outer, link in pairwise(sorted(outline.links, key=lambda link: link.target)):
            head, name, place = link.target, outer.text, (link.block, link.under)
            if (head, name) in menu and name not in ("", link.text, headline[head]):
                # The second link is nested in the first, or in a side menu that the name heads.
                beside = link.text == headline[head] and name in outlines[head].headings
                if link.in_list and not link.in_passing and (link.under == head or beside):
                    links = outline.links + outlines[head].links
                    peers = [k.target for k in links if (k.block, k.under) == place]
                    for peer in peers if peers[0] == head and len({*peers}) > 1 else ():
                        found[peer][name] = head
    return found


def declared(site: Site) -> tuple[Edges, Edges]:
    """Children and parents: as pages say of themselves, and as their trails say of others."""
    own: Edges = []
    others: Counter[tuple[str, str]] = Counter()
    trails = site.derived(breadcrumbs)
    for page in sorted(site.ids):
        saved = [crumb.page for crumb in trails.get(page, ()) if crumb.page]
        up = site.outlines[page].turns.get("up") or site.outlines[page].turns.get("category")
        own += [(page, [site.home, *saved][-1])] if page in trails else []
        own += [(page, site.derived(first_pages)[up])] if up else []
        others.update((child, parent) for parent, child in pairwise([site.home, *saved]))
    return own, [edge for edge, _ in others.most_common()]
