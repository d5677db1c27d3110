"""Evidence that one page is another's parent. Each cue yields `(child, parent, feature, value)`."""

import posixpath
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import chain

from lab.methods.hierarchy.ours.survey import Survey
from lab.text.titles import title_parts

Evidence = Iterator[tuple[str, str, str, float]]

_FOLDER_PAGE = re.compile(r"(^|/)((index|default|list|main)(\.\w+)+)?$|\.\w+$")
_DIGITS = re.compile(r"\d+")
_ASIDE = re.compile(
    r"(?<![a-z])(tags?|author|brands?|manufacturers?|archives?|search|sitemap)(?![a-z])", re.I
)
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
    taken = set(stems.values())
    stems |= {page: folder for folder, page in _overviews(site).items() if folder not in taken}
    owners: dict[str, str] = {}
    by_query = defaultdict(list)
    for page in sorted(site.pages, key=lambda page: ("index." not in page, len(page), page)):
        if not (query := site.address[page].query):
            owners.setdefault(stems[page], page)
        elif len(query) == 1:
            by_query[next(iter(query))].append(page)
    nearest = {}
    for page in site.pages:
        stem, query = stems[page], site.address[page].query
        above = [p for pair in sorted(query) for p in by_query[pair][:1] if len(query) > 1]
        above += [owners[stem]] if query and stem in owners else []
        while stem := posixpath.dirname(stem).rstrip("/"):
            above += [owners[stem]] if stem in owners else []
        above = [parent for parent in above if parent != site.home]
        nearest[page] = above[0] if above else site.home
        for rank, parent in enumerate(above):
            yield page, parent, "folder above" if rank else "nearest folder", 1
        if not above and stems[page].count("/") <= site.address[site.home].path.count("/"):
            yield page, site.home, "top folder", 1
    yield from _numbered(site)
    yield from _above_a_lister(site, nearest)


def _numbered(site: Survey) -> Evidence:
    """A number can do a folder's work, as 12 does in list-12.html and show-12-345.html."""
    numbers = {
        page: _DIGITS.findall(path.removeprefix(host) + "".join(f" {v}" for _, v in sorted(query)))
        for page, (path, query, host) in site.address.items()
    }
    by_size = sorted(site.pages, key=lambda page: len(site.entries[page]))
    lists = {numbers[p][0]: p for p in by_size if site.entries[p] and 0 < len(numbers[p]) < 3}
    patterns = defaultdict(list)
    for page in site.pages:
        for place, parent in enumerate(map(lists.get, numbers[page])):
            if parent and site.shape[parent] != site.shape[page]:
                patterns[site.shape[page], place, site.shape[parent]].append((page, parent))
    for pairs in patterns.values():
        # It is no accident if most such parents do list a page that has their number.
        proven = {parent for page, parent in pairs if parent in site.listers[page]}
        if (trust := len(proven) / (len({parent for _, parent in pairs}) + 1)) > 0.5:
            yield from ((page, parent, "nearest folder", trust) for page, parent in pairs)


def _above_a_lister(site: Survey, above: dict[str, str]) -> Evidence:
    """A section's page often repeats what its subsections list."""
    for child, listers in site.listers.items():
        for lister in listers:
            if child in site.entries[lister] and above.get(lister, site.home) != site.home:
                yield child, above[lister], "above a lister", above[lister] in listers


def _overviews(site: Survey) -> dict[str, str]:
    """Pages that do an index's work: named alike in each folder, they list most of their own."""
    places = {page: posixpath.split(site.address[page].path) for page in site.pages}
    folders = Counter(folder for folder, _ in places.values())
    names = Counter(name for _, name in places.values() if not _DIGITS.search(name))
    entries = Counter(
        parent
        for child, listers in site.listers.items()
        for parent, link in listers.items()
        if places[child][0] == places[parent][0] and not (link.under or link.in_passing)
    )
    return {
        places[page][0]: page
        for page, count in entries.most_common()[::-1]
        if names[places[page][1]] > 1 and 3 * count >= folders[places[page][0]]
        if not site.sections[page]
    }


def listing(site: Survey) -> Evidence:
    """The parent lists the child in its own content, among few rivals and few strangers."""
    for child, listers in site.listers.items():
        sizes = {p: len(site.blocks[p][link.block]) for p, link in listers.items()}
        rank = {
            p: (
                p != site.home and child not in site.entries[p],
                k.in_passing,
                site.uses[k.block, child],
            )
            for p, k in listers.items()
        }
        best = sorted(rank, key=rank.__getitem__)[:12]
        rivals = [p for p in best if child in site.entries[p] and sizes[p] > 1]
        narrowest = min((site.listed[p] for p in rivals), default=0)
        for parent in best:
            link, listed = listers[parent], site.listed[parent]
            if parent == site.home:
                yield child, parent, "home lists", 1
            elif link.in_passing or (sizes[parent] <= 2 and link.block in site.blocks[child]):
                yield child, parent, "mentions", 1
            else:
                repeated = site.block_uses[link.block] > 1
                yield child, parent, "lists", 1
                yield child, parent, "exclusive block", repeated * site.exclusive[link.block]
                yield child, parent, "list share", sizes[parent] / (listed + 1)
                yield child, parent, "narrowest list", parent in rivals and listed == narrowest
                yield child, parent, "holds a rival", parent in site.wider[child]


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
            for parent in targets if len(targets) <= 8 else ():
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
        # A section is lit for all that lies below it, so that says nothing if it has subsections.
        targets = [target for target in targets if target not in site.wider[page]]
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
    for page in site.pages:  # as in breadcrumbs, a section is the page that it links to
        yield from ((page, site.first[head], "nested", 1) for head in site.sections[page].values())
    yield from _above_a_lister(site, {c: max(v, key=v.__getitem__) for c, v in votes.items()})


def order(site: Survey) -> Evidence:
    """In reading order a parent comes first, and has a higher heading."""
    for run in site.chains:
        stack: list[str] = []
        position = {page: i for i, page in enumerate(run)}
        for i, page in enumerate(run):
            while stack and site.outline[stack[-1]].level >= site.outline[page].level:
                stack.pop()
            if stack:
                yield page, stack[-1], "higher heading", 1
            stack.append(page)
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
    menu = site.main_menu
    return {
        "home": [p == site.home for _, p in pairs],
        "aside": [p in aside for _, p in pairs],
        # On a site of a few pages, any list holds most of them.
        "lists most": [
            (p != site.home) * site.listed[p] / (len(site.pages) + 20) for _, p in pairs
        ],
        "same address shape": [site.shape[c] == site.shape[p] and p not in menu for c, p in pairs],
        "in main menu": [p in menu and p not in site.wider[c] for c, p in pairs],
    }


CUES: dict[str, Callable[[Survey], Evidence]] = {
    cue.__name__: cue for cue in (url, listing, siblings, backlinks, menu, nesting, order, names)
}
