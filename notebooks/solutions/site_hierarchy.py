"""Solutions to the exercises of lessons/site_hierarchy.ipynb. Paste one over its stub."""

from collections import Counter


def seeds(links, k):
    return sorted(links, key=lambda page: -len(links[page]))[:k]


def shared(targets):
    counts = Counter(page for pages in targets.values() for page in pages)
    return sorted(page for page, count in counts.items() if count > 1)


def without_menus(links, share):
    counts = Counter(page for pages in links.values() for page in pages)
    menu = {page for page, count in counts.items() if count > share * len(links)}
    return {page: [to for to in links[page] if to not in menu] for page in links}
