"""Survey a site for the cues: fold its paginated lists, and tell its menus from its content.

These terms are used here and in the cues.

- A block is a place in the site's template, such as the main menu; see `lab.pages.outline`.
- A menu link leads to the same target on most of the pages that have its block.
- A page's own links are the others, without those in blocks of "previous" and "next" links.
- A page lists the targets of its own links, and is a lister of each.
- A listed page is an entry if its link looks like one in a list of children, and not like a
  mention or a "see also".
"""

import posixpath
import re
from collections import Counter
from functools import cache
from itertools import permutations

from lab.methods.hierarchy.ours.breadcrumbs import pageless_sections
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.outline import Link
from lab.pages.site import Site

LEAST_REPEATS = 4  # of a kind of link in one block, before it is put down to the template
MENU_SHARE = 0.6  # of the pages with a block: if so many have one link in it, that is a menu link
MAIN_MENU_SHARE = 0.3  # of the site's pages: a menu link on more is in the main menu
NAVIGATION_SHARE = 0.8  # of a block's links: if so many are "next" and the like, it is no content
CONTAINED_SHARE = 0.9  # of a list's entries: a longer list that has so many contains it
MOST_LISTS_COMPARED = 30  # of those that have one page, as each is compared with every other

# An address as far as a month or a day, as in blog/2019/05. Group 1 is as far as the year.
_UP_TO_DATE = re.compile(r"(.*?\b(?:19|20)\d\d)[/-]?(?:0[1-9]|1[0-2])(?:/\d\d)?\b")
_INDEX_ENDING = re.compile(r"/index\.\w+$|/$")
_PAGE_ENDING = re.compile(r"/(index\.\w+)?$|\.html$")
_DIGITS = re.compile(r"\d+")

BlockLink = tuple[int, str]  # a block, and the target of a link in it


class Survey:
    """What the cues know of a site.

    Attributes
    ----------
    home, outline, address
        The home page's id, and each page's `Outline` and `Address`.
    first_page
        For every page, the first page of its list; see `pagination`.
    pages
        The first pages, sorted. Each stands for its whole list in all that follows.
    sections
        For each page, its sections that have no page; see `breadcrumbs.sections`.
    folder
        The folder that each page is in. An index page stands for its folder, so is in the next up.
    shape
        Each page's id with its numbers masked, as in news/0.html.
    date_archives
        The pages that gather the posts of a year, a month or a day.
    links
        Each page's links, with those of its later pages.
    link_uses
        For a block and a target, how many pages link to that target in that block.
    block_uses
        How many pages have each block.
    exclusivity
        For each block, its distinct targets as a share of its links. It is 1 if no two pages list
        the same page there, as in a true tree.
    main_menu
        The targets of the menu links that stand on much of the site, other than the home page.
    blocks
        `blocks[page][block]` are the targets of the page's own links in that block.
    listers
        `listers[child][parent]` is the parent's own link to the child that is most like an entry.
    n_listed
        How many pages each page lists.
    entries
        Each page's entries.
    wider_lists
        For each page, those of its listers that contain a narrower list with it, as "All products"
        contains "Teapots".
    chains
        The runs of pages that "next" and "previous" links join, each in reading order.
    """

    def __init__(self, site: Site) -> None:
        # The pages and their addresses.
        self.home = site.home
        self.outline = site.outlines
        self.address = site.addresses.of
        self.first_page = site.derived(first_pages)
        self.pages = sorted(set(self.first_page.values()))
        self.sections = site.derived(pageless_sections)
        self.folder = {page: _folder(self.address[page].path) for page in self.pages}
        self.shape = {page: _DIGITS.sub("0", page) for page in self.pages}
        self.date_archives = _date_archives(self.pages)

        # What the pages repeat. A page counts once for each of its distinct links.
        self.links = self._fold_links(site)
        self._block_links = {page: _distinct(links) for page, links in self.links.items()}
        self.link_uses: Counter[BlockLink] = Counter()
        self.block_uses: Counter[int] = Counter()
        for block_links in self._block_links.values():
            self.link_uses.update(block_links)
            self.block_uses.update({block for block, _ in block_links})
        self._links_in_block = Counter(block for block, _ in self.link_uses.elements())
        self.exclusivity = self._measure_exclusivity()
        self._menu_links = self._find_menu_links()
        self.main_menu = self._find_main_menu()

        # What each page has of its own. Each step builds on those before it.
        self.blocks = self._find_own_blocks()
        self.listers = self._find_listers()
        self.n_listed = Counter(parent for listers in self.listers.values() for parent in listers)
        self.entries = self._find_entries()
        self.wider_lists = self._find_wider_lists()
        self.chains = self._find_chains()

    def is_menu(self, link: Link) -> bool:
        return (link.block, link.target) in self._menu_links

    def _fold_links(self, site: Site) -> dict[str, list[Link]]:
        """Move both ends of every link to first pages, and drop the links within one list."""
        first_page = self.first_page
        links: dict[str, list[Link]] = {page: [] for page in self.pages}
        for page in sorted(site.ids):
            source = first_page[page]
            for link in self.outline[page].links:
                target = first_page[link.target]
                if target == source:
                    continue
                under = first_page[link.under] if link.under else link.under
                if target != link.target or under != link.under:  # most links need no copy
                    link = link._replace(target=target, under=under)
                links[source].append(link)
        return links

    def _measure_exclusivity(self) -> dict[int, float]:
        n_targets = Counter(block for block, _ in self.link_uses)
        return {block: count / self._links_in_block[block] for block, count in n_targets.items()}

    def _find_menu_links(self) -> set[BlockLink]:
        return {
            (block, target)
            for (block, target), count in self.link_uses.items()
            if count >= max(LEAST_REPEATS, MENU_SHARE * self.block_uses[block])
        }

    def _find_main_menu(self) -> set[str]:
        return {
            target
            for block, target in self._menu_links
            if self.link_uses[block, target] > MAIN_MENU_SHARE * len(self.pages)
            and target != self.home
        }

    def _find_navigation_blocks(self) -> set[int]:
        """The blocks whose links nearly all lead where their pages' `rel_links` do."""
        n_rel_links: Counter[int] = Counter()
        for page, block_links in self._block_links.items():
            rel_targets = self.outline[page].rel_links.values()
            n_rel_links.update(block for block, target in block_links if target in rel_targets)
        return {
            block
            for block, count in n_rel_links.items()
            if count >= max(LEAST_REPEATS, NAVIGATION_SHARE * self._links_in_block[block])
        }

    def _find_own_blocks(self) -> dict[str, dict[int, list[str]]]:
        navigation = self._find_navigation_blocks()
        blocks: dict[str, dict[int, list[str]]] = {page: {} for page in self.pages}
        for page, block_links in self._block_links.items():
            for block, target in block_links:
                if (block, target) not in self._menu_links and block not in navigation:
                    blocks[page].setdefault(block, []).append(target)
        return blocks

    def _find_listers(self) -> dict[str, dict[str, Link]]:
        def unlike_an_entry(link: Link) -> tuple[bool, bool, float]:
            is_nested = link.under is not None
            return link.in_passing, is_nested, -self.exclusivity[link.block]

        listers: dict[str, dict[str, Link]] = {page: {} for page in self.pages}
        for page, links in self.links.items():
            if page in self.date_archives:
                continue
            blocks = self.blocks[page]
            own_links = [link for link in links if link.block in blocks and not self.is_menu(link)]
            for link in sorted(own_links, key=unlike_an_entry):
                listers[link.target].setdefault(page, link)
        return listers

    def _find_entries(self) -> dict[str, set[str]]:
        entries: dict[str, set[str]] = {page: set() for page in self.pages}
        for child, listers in self.listers.items():
            for parent, link in listers.items():
                # Links such as "related" and "see also" come from a block that the child has too.
                is_between_peers = link.block in self.blocks[child]
                if parent != self.home and not link.in_passing and not is_between_peers:
                    entries[parent].add(child)
        return entries

    def _find_wider_lists(self) -> dict[str, set[str]]:
        @cache
        def contains(wide: str, narrow: str) -> bool:
            many = self.entries[wide]
            few = self.entries[narrow]
            return 1 < len(few) < len(many) and len(few & many) >= CONTAINED_SHARE * len(few)

        wider_lists = {}
        for child, listers in self.listers.items():
            lists = [page for page in listers if child in self.entries[page]]
            pairs = permutations(lists[:MOST_LISTS_COMPARED], 2)
            wider_lists[child] = {wide for wide, narrow in pairs if contains(wide, narrow)}
        return wider_lists

    def _find_chains(self) -> list[list[str]]:
        next_page = self._find_next_pages()
        followers = set(next_page.values())
        # A chain is best begun at home, or at a page that follows no other.
        starts = sorted(next_page, key=lambda page: (page != self.home, page in followers, page))
        chains = []
        for start in starts:
            chain = [start]
            while chain[-1] in next_page:
                chain.append(next_page.pop(chain[-1]))  # each step is taken once, so circles end
            if len(chain) > 1:
                chains.append(list(dict.fromkeys(chain)))
        return chains

    def _find_next_pages(self) -> dict[str, str]:
        """The page after each, by its own "next" link, or else by another's "previous" link."""
        by_previous = {}
        by_next = {}
        for page in self.pages:
            rel_links = self.outline[page].rel_links
            if "prev" in rel_links:
                by_previous[self.first_page[rel_links["prev"]]] = page
            if "next" in rel_links:
                by_next[page] = self.first_page[rel_links["next"]]
        return by_previous | by_next


def _folder(path: str) -> str:
    return posixpath.dirname(_INDEX_ENDING.sub("", path))


def _date_archives(pages: list[str]) -> set[str]:
    """The pages whose addresses end in a month or a day, or in a year that has months below it.

    >>> _date_archives(["2019/index.html", "2019/05/tea.html", "2020/index.html"])
    {'2019/index.html'}
    """
    dates = set()
    for page in pages:
        if match := _UP_TO_DATE.match(page):
            dates.add(match[0])
            dates.add(match[1])
    return {page for page in pages if _PAGE_ENDING.sub("", page) in dates}


def _distinct(links: list[Link]) -> list[BlockLink]:
    """The blocks and targets of these links, in their order, without repeats."""
    return list(dict.fromkeys((link.block, link.target) for link in links))
