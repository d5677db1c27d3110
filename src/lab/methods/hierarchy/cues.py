"""Evidence that one page is another's parent. Each cue yields `(child, parent, feature, value)`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from lab.methods.hierarchy.headlines import title_parts
from lab.methods.hierarchy.survey import Survey

Evidence = Iterator[tuple[str, str, str, float]]

_FOLDER_PAGE = re.compile(r"(^|/)((index|default|list|main|package-summary)(\.\w+)+)?$|\.\w+$")
_ASIDE = re.compile(r"(?<![a-z])(tags?|author|archives?|search|sitemap|genindex)(?![a-z])", re.I)
_NUMBER = re.compile(
    r"(?:第\s*(?=\w+\s*[章部篇节])|(?:chapter|appendix|part|附录|付録|部分)\s*)"
    r"(\d+|(?-i:[A-Z]+)\b|[一二三四五六七八九十]+)"
    r"|((?:\d+|[A-Z](?=\.\d))(?:\.\d+)*)\.?\s",
    re.I,
)
_PART = re.compile(r"part|部分|第\s*\w+\s*[部篇]", re.I)


def url(site: Survey) -> Evidence:
    """The page of the nearest folder above, or the one whose query this page's extends."""
    stems = {page: _FOLDER_PAGE.sub("", site.address[page].path) for page in site.pages}
    owners: dict[str, str] = {}
    by_query = defaultdict(list)
    for page in sorted(site.pages, key=lambda page: ("index." not in page, len(page), page)):
        if not (query := site.address[page].query):
            owners.setdefault(stems[page], page)
        elif len(query) == 1:
            by_query[next(iter(query))].append(page)
    for page in site.pages:
        stem, query = stems[page], site.address[page].query
        above = [p for pair in sorted(query) for p in by_query[pair][:1] if len(query) > 1]
        above += [owners[stem]] if query and stem in owners else []
        while stem := posixpath.dirname(stem).rstrip("/"):
            above += [owners[stem]] if stem in owners else []
        above = [parent for parent in above if parent != site.home]
        for rank, parent in enumerate(above):
            yield page, parent, "folder above" if rank else "nearest folder", 1
        if not above and stems[page].count("/") <= site.address[site.home].path.count("/"):
            yield page, site.home, "top folder", 1


def listing(site: Survey) -> Evidence:
    """The parent lists the child in its own content, among few rivals and few strangers."""
    # Links between peers ("related", "see also") come from a block that the child has too.
    above = {
        child: {
            parent
            for parent, link in listers.items()
            if not (parent == site.home or link.in_passing or link.block in site.blocks[child])
        }
        for child, listers in site.listers.items()
    }
    for child, listers in site.listers.items():
        sizes = {p: len(site.blocks[p][link.block]) for p, link in listers.items()}
        rank = {p: (link.in_passing, site.uses[link.block, child]) for p, link in listers.items()}
        best = sorted(rank, key=rank.__getitem__)[:12]
        rivals = [p for p in best if p in above[child] and sizes[p] > 1]
        narrowest = min((site.listed[p] for p in rivals), default=0)
        for parent in best:
            link, listed = listers[parent], site.listed[parent]
            if parent == site.home:
                yield child, parent, "home lists", 1
            elif link.in_passing or (sizes[parent] <= 2 and link.block in site.blocks[child]):
                yield child, parent, "mentions", 1
            else:
                repeated = site.block_uses[link.block] > 1
                outranks = any(parent in above[r] and r not in above[parent] for r in rivals)
                yield child, parent, "lists", 1
                yield child, parent, "exclusive block", repeated * site.exclusive[link.block]
                yield child, parent, "list share", sizes[parent] / (listed + 1)
                yield child, parent, "narrowest list", parent in rivals and listed == narrowest
                yield child, parent, "lists a rival", outranks


def siblings(site: Survey) -> Evidence:
    """A page that lists a folder from outside it also has the pages that it does not list."""
    folders = defaultdict(list)
    for page in site.pages:
        folders[site.folder[page]].append(page)
    for folder, pages in folders.items():
        listers = (p for page in pages for p in site.listers[page] if p != site.home)
        counts = Counter(p for p in listers if site.folder[p] != folder)
        for parent, count in counts.most_common(3):
            for page in pages if count > 1 else ():
                yield page, parent, "lists its folder", count / max(site.listed[parent], len(pages))


def backlinks(site: Survey) -> Evidence:
    """The child links to the parent alone in a block, as its siblings do: "Category: Tea"."""
    for child in site.pages:
        for block, targets in site.blocks[child].items():
            for parent in targets if len(targets) <= 3 else ():
                sharing, using = site.uses[block, parent], site.block_uses[block]
                if 1 < sharing < using and block not in site.blocks[parent]:
                    yield child, parent, "category link", 1 / len(targets)


def menu(site: Survey) -> Evidence:
    """The menu item that is highlighted on the child's page. Top items belong to home."""
    lit = {
        page: [*dict.fromkeys(link.target for link in site.links[page] if link.highlighted)]
        for page in site.pages
    }
    often = Counter(target for targets in lit.values() for target in targets)
    for page, targets in lit.items():
        targets = [t for t in targets if t != site.home and often[t] < 0.9 * len(lit)]
        for target in targets if len(targets) <= 4 else ():
            yield page, target, "highlighted", 1 if target == targets[-1] else 0.5
    for link in site.links[site.home]:
        if site.is_menu(link) and link.under in (None, site.home):
            yield link.target, site.home, "top of menu", 1


def nesting(site: Survey) -> Evidence:
    """The child's entry is nested in the parent's, in a menu or a table of contents."""
    votes: dict[str, dict[str, float]] = defaultdict(lambda: defaultdict(float))
    for page in site.pages:
        entries = [
            k for k in site.links[page] if k.in_list and not k.in_passing and k.under != k.target
        ]
        places = dict.fromkeys((link.target, link.under) for link in entries)
        counts = Counter(target for target, _ in places)
        # Contents give each page one place. An index gives it many, and is not to be believed.
        trust = (len(counts) / max(len(places), 1)) ** 2
        for child, under in places:
            if under is not None:
                votes[child][under] += trust / counts[child]
                if (child, None) not in places:
                    yield child, page, "lists deeper", trust
        for link in entries:
            if link.under is None and page in site.listers[link.target]:
                entry = "top entry at home" if page == site.home else "top entry"
                yield link.target, page, entry, trust / site.uses[link.block, link.target]
    for child, found in votes.items():
        for parent in sorted(found, key=found.__getitem__)[-4:]:
            yield child, parent, "nested", found[parent] / max(sum(found.values()), 1)


def order(site: Survey) -> Evidence:
    """In reading order a parent comes first, has a higher heading, and lists its children."""
    for run in site.chains:
        stack: list[str] = []
        position = {page: i for i, page in enumerate(run)}
        for i, page in enumerate(run):
            while stack and site.outline[stack[-1]].level >= site.outline[page].level:
                stack.pop()
            if stack:
                yield page, stack[-1], "higher heading", 1
            stack.append(page)
            # A page's contents begin with the page that follows it.
            opened = [
                parent
                for parent, link in site.listers[page].items()
                if position.get(parent, i) < i
                and link.in_list
                and not (link.in_passing or link.under)
                and site.blocks[parent][link.block][0] == run[position[parent] + 1]
            ]
            if opened:
                yield page, max(opened, key=position.__getitem__), "opens contents", 1
            for parent in site.listers.get(page, ()):
                if position.get(parent, -1) > i:
                    yield page, parent, "comes later", 1


def names(site: Survey) -> Evidence:
    """The child's name extends the parent's: 3.2 and 3, Tea::Pot and Tea, "Pots_Tea" and "Tea"."""
    last: dict[str, str] = {}  # numbers start again in each part, so the latest holder is meant
    for page in dict.fromkeys(chain(*site.chains, site.pages)):
        outline = site.outline[page]
        if found := _NUMBER.match(outline.title) or _NUMBER.match("".join(outline.headings[:1])):
            if _PART.match(found.string):
                last["part"] = page
                continue
            above = "part" if found[1] else found[2].rpartition(".")[0] or "chapter"
            if above in last:
                yield page, last[above], "extends name", 1
            last |= {found[1]: page, "chapter": page} if found[1] else {found[2]: page}
    parts = {page: title_parts(site.outline[page].title) for page in site.pages}
    counts = Counter(part for page in parts for part in set(parts[page]))
    own = {page: min(parts[page], key=counts.__getitem__) for page in site.pages}
    word = {page: re.sub(r"<.*>", "", name).partition(" ")[0] for page, name in own.items()}
    by_size = sorted(site.pages, key=site.listed.__getitem__)  # the largest namesake wins
    called, scopes = {own[p]: p for p in by_size}, {word[p]: p for p in by_size if word[p]}
    for page in site.pages:
        if scope := scopes.get(word[page].rpartition("::")[0]):
            yield page, scope, "extends name", 1
        for part in parts[page]:
            if part != own[page] and called.get(part, site.home) != site.home:
                yield page, called[part], "in title", counts[part] < 0.9 * len(parts)


def standing(site: Survey, pairs: list[tuple[str, str]]) -> dict[str, list[float]]:
    """What speaks for or against a candidate, whichever cue proposed it."""
    aside = {page for page in site.pages if _ASIDE.search(page)}
    shape = {page: re.sub(r"\d+", "0", page) for page in site.pages}
    return {
        "home": [p == site.home for _, p in pairs],
        "aside": [p in aside for _, p in pairs],
        "lists most": [(p != site.home) * site.listed[p] / len(site.pages) for _, p in pairs],
        "same address shape": [shape[c] == shape[p] for c, p in pairs],
    }


CUES: dict[str, Callable[[Survey], Evidence]] = {
    cue.__name__: cue for cue in (url, listing, siblings, backlinks, menu, nesting, order, names)
}
