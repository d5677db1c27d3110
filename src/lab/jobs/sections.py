"""The table of sections in `lab mine`: one row for each category of the site's tree.

A page here is a record with its `id`, its `parent`'s id, its `address` in the site, its `label`,
and the `levels` of the sections above it.
"""

from collections import Counter, defaultdict

import pandas as pd

from lab.jobs.pagewise import Record
from lab.jobs.tree import LEVEL_SEPARATOR
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site

# These two were chosen by reading the saved sites.
MIN_SHARE_LINKING = 0.75  # of a page's siblings, for it to be in their menu
MIN_SHARE_WITH_CHILDREN = 0.25  # of a page's siblings, for them to be a row of sections


def find_empty_sections(site: Site, pages: list[Record], candidates: list[Record]) -> list[Record]:
    """Return those of the `candidates` that head a section, although no page lies below them.

    The candidates are the lists and the pages without a body. Some of those are only products or
    pictures. A section is in the menu that its siblings share; or else its parent links to it, and
    it stands at the top of the site or among other sections.
    """
    page_by_id = {page["id"]: page for page in pages}
    children = defaultdict(list)
    for page in pages:
        children[page["parent"]].append(page)
    linking_to = defaultdict(set)
    for source, targets in site.outlinks.items():
        for target in targets:
            linking_to[target].add(source)

    def is_section(page: Record) -> bool:
        linking = linking_to[page["address"]]
        siblings = [other for other in children[page["parent"]] if other is not page]
        n_linking = sum(other["address"] in linking for other in siblings)
        if siblings and n_linking >= MIN_SHARE_LINKING * len(siblings):
            return True
        n_sections = sum(other["id"] in children for other in siblings)
        is_among_sections = n_sections >= max(1, MIN_SHARE_WITH_CHILDREN * len(siblings))
        is_linked_by_parent = page_by_id[page["parent"]]["address"] in linking
        return is_linked_by_parent and (is_among_sections or not page["levels"])

    first_page = site.derived(first_pages)
    sections = []
    for page in candidates:
        is_leaf = pd.notna(page["parent"]) and page["id"] not in children
        if is_leaf and first_page[page["address"]] == page["address"] and is_section(page):
            sections.append(page)
    return sections


def section_rows(
    pages: list[Record],
    empty_sections: list[Record],
    articles: list[Record],
    person_pages: list[Record],
) -> list[Record]:
    """Return a row for each path of names that has pages below it, or is an empty section's.

    Its `id` is the section's own page, if one was saved. The counts are of pages directly in it.
    """
    paths = {(*page["levels"], page["label"]) for page in empty_sections}
    first_page_at: dict[tuple[str, ...], str] = {}
    for page in pages:
        levels = tuple(page["levels"])
        paths.update(levels[:depth] for depth in range(1, len(levels) + 1))
        first_page_at.setdefault((*levels, page["label"]), page["id"])
    n_articles = Counter(page["section"] for page in articles)
    n_people = Counter(page["section"] for page in person_pages)

    rows = []
    for path in sorted(paths):
        section = LEVEL_SEPARATOR.join(path)
        rows.append(
            {
                "section": section,
                "name": path[-1],
                "parent": LEVEL_SEPARATOR.join(path[:-1]),
                "id": first_page_at.get(path),
                "articles": n_articles[section],
                "people": n_people[section],
            }
        )
    return rows
