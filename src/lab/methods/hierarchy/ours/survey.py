"""A site as the cues see it: pagination folded, and menus told from each page's own links."""

import posixpath
import re
from collections import Counter
from functools import cache
from itertools import permutations

from lab.methods.hierarchy.ours.breadcrumbs import sections
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.outline import Link
from lab.pages.site import Site

_MONTH = re.compile(r"(.*?\b(?:19|20)\d\d)[/-]?(?:0[1-9]|1[0-2])(?:/\d\d)?\b")


class Survey:
    """`pages` are the first pages, and each has the `links` of its later pages too.

    `blocks[page][block]` are the targets of a page's own links, without menus and "next" links;
    `listers[child][parent]` is such a link, and `listed[parent]` counts them. `entries[parent]`
    are the children whose links look like a list's entries.
    """

    def __init__(self, site: Site) -> None:
        self.home, self.outline, self.address = site.home, site.outlines, site.addresses.of
        self.first = first = site.derived(first_pages)
        self.pages, self.sections = sorted(set(first.values())), site.derived(sections)
        self.folder = {
            page: posixpath.dirname(re.sub(r"/index\.\w+$|/$", "", self.address[page].path))
            for page in self.pages
        }
        self.shape = {page: re.sub(r"\d+", "0", page) for page in self.pages}
        # Date archives: addresses that end in a month or day, or in a year that has months.
        dates = {m[i] for page in self.pages if (m := _MONTH.match(page)) for i in (0, 1)}
        self.dated = {p for p in self.pages if re.sub(r"/(index\.\w+)?$|\.html$", "", p) in dates}
        self.links: dict[str, list[Link]] = {page: [] for page in self.pages}
        for page in sorted(site.ids):
            for link in self.outline[page].links:
                target, under = first[link.target], link.under and first[link.under]
                if target != link.target or under != link.under:
                    link = link._replace(target=target, under=under)
                if target != first[page]:
                    self.links[first[page]].append(link)

        # How many pages have each block, and each link in that block.
        pairs = {p: dict.fromkeys((k.block, k.target) for k in self.links[p]) for p in self.pages}
        self.uses = Counter(pair for found in pairs.values() for pair in found)
        self.block_uses = Counter(b for found in pairs.values() for b in {b for b, _ in found})
        self._menus = {
            (block, target)
            for (block, target), count in self.uses.items()
            if count >= max(4, 0.6 * self.block_uses[block])
        }
        everywhere = (pair for pair in self._menus if self.uses[pair] > 0.3 * len(self.pages))
        self.main_menu = {target for _, target in everywhere} - {self.home}
        turning = Counter(
            block
            for page, found in pairs.items()
            for block, target in found
            if target in self.outline[page].turns.values()
        )
        totals = Counter(block for block, _ in self.uses.elements())
        self._turns = {b for b, count in turning.items() if count >= max(4, 0.8 * totals[b])}
        # 1 if no two pages list the same page in this block, as in a true tree.
        self.exclusive = {b: n / totals[b] for b, n in Counter(b for b, _ in self.uses).items()}

        self.blocks: dict[str, dict[int, list[str]]] = {page: {} for page in self.pages}
        for page, found in pairs.items():
            for block, target in found:
                if (block, target) not in self._menus and block not in self._turns:
                    self.blocks[page].setdefault(block, []).append(target)
        # For each page, those that list it, each with its link that is most like an entry.
        self.listers: dict[str, dict[str, Link]] = {page: {} for page in self.pages}
        for page, links in self.links.items():
            own = [k for k in links if k.block in self.blocks[page] and not self.is_menu(k)]
            own.sort(key=lambda k: (k.in_passing, k.under is not None, -self.exclusive[k.block]))
            for link in () if page in self.dated else own:
                self.listers[link.target].setdefault(page, link)
        self.listed = Counter(parent for listers in self.listers.values() for parent in listers)
        # Links between peers ("related", "see also") come from a block that the child has too.
        self.entries: dict[str, set[str]] = {page: set() for page in self.pages}
        for child, listers in self.listers.items():
            for parent, link in listers.items():
                if not (parent == self.home or link.in_passing or link.block in self.blocks[child]):
                    self.entries[parent].add(child)
        self.wider = self._wider()
        self.chains = self._chains()

    def is_menu(self, link: Link) -> bool:
        return (link.block, link.target) in self._menus

    def _wider(self) -> dict[str, set[str]]:
        """For each page, the lists that hold a narrower list of it, as "All products" does."""

        @cache
        def holds(wide: str, narrow: str) -> bool:
            many, few = self.entries[wide], self.entries[narrow]
            return 1 < len(few) < len(many) and len(few & many) >= 0.9 * len(few)

        wider = {}
        for child, listers in self.listers.items():
            lists = [page for page in listers if child in self.entries[page]][:30]
            wider[child] = {wide for wide, narrow in permutations(lists, 2) if holds(wide, narrow)}
        return wider

    def _chains(self) -> list[list[str]]:
        """Runs of pages joined by their "next" and "previous" links."""
        turns = {page: self.outline[page].turns for page in self.pages}
        after = {self.first[t["prev"]]: page for page, t in turns.items() if "prev" in t}
        after |= {page: self.first[t["next"]] for page, t in turns.items() if "next" in t}
        followers, chains = set(after.values()), []
        for start in sorted(after, key=lambda page: (page != self.home, page in followers, page)):
            chain = [start]
            while chain[-1] in after:
                chain.append(after.pop(chain[-1]))
            if len(chain) > 1:
                chains.append(list(dict.fromkeys(chain)))
        return chains
