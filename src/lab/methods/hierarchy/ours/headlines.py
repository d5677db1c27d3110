"""Find what each page calls itself: "Longjing", if its title is "Longjing_Green tea_The Tea Shop".

A page offers several names. The first is its title, without the names of its site and its section,
and the others are its headings. A name's rank is its place in that list.
"""

from collections import Counter

from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site
from lab.text.titles import MIN_PAGES_SHARING, distinctive_titles

# A name that `MIN_PAGES_SHARING` pages share names none of them. A large site holds some pages
# several times, so there the limit rises with its size.
PAGES_PER_NAMESAKE = 20  # the limit is one page in this many
HIGHEST_LIMIT = 10  # pages


def headlines(site: Site) -> dict[str, str]:
    """Each page's own title or, if many pages share that, its first heading of its own."""
    outlines = site.outlines
    titles = distinctive_titles([outline.title for outline in outlines.values()])
    names = {
        page: [title, *outlines[page].headings]
        for page, title in zip(outlines, titles, strict=True)
    }
    distinctive = _distinctive_names(names, site.derived(first_pages))
    return {page: _best_name(names[page], distinctive) for page in names}


def _distinctive_names(
    names: dict[str, list[str]], first_page: dict[str, str]
) -> set[tuple[int, str]]:
    """The pairs of rank and name that tell a page from the others."""
    uses: set[tuple[int, str, str]] = set()  # in which the pages of one list count once
    for page, page_names in names.items():
        uses.update((rank, name, first_page[page]) for rank, name in enumerate(page_names))
    n_pages_with = Counter((rank, name) for rank, name, _ in uses)
    limit = max(MIN_PAGES_SHARING, min(HIGHEST_LIMIT, len(names) / PAGES_PER_NAMESAKE))

    # A name belongs to the pages that give it earliest. Others quote it, as in "Related products".
    earliest_rank: dict[str, int] = {}
    for rank, name in sorted(n_pages_with):
        earliest_rank.setdefault(name, rank)
    return {
        (rank, name) for name, rank in earliest_rank.items() if n_pages_with[rank, name] < limit
    }


def _best_name(names: list[str], distinctive: set[tuple[int, str]]) -> str:
    """The first of a page's names that is distinctive, or else the first that is not empty."""
    for rank, name in enumerate(names):
        if name and (rank, name) in distinctive:
            return name
    return next(filter(None, names), "")
