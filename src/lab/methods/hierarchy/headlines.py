"""What a page calls itself: "Longjing", if its title is "Longjing_Green tea_The Tea Shop"."""

from collections import Counter

from lab.methods.hierarchy.pagination import first_pages
from lab.pages.site import Site
from lab.text.titles import MANY, own_titles


def headlines(site: Site) -> dict[str, str]:
    """Each page's own title or, if many pages share that, its first heading that few do."""
    outlines, first = site.outlines, site.derived(first_pages)
    titles = dict(zip(outlines, own_titles([o.title for o in outlines.values()]), strict=True))
    names = {page: [*filter(None, [titles[page], *outlines[page].headings])] for page in titles}
    shared = Counter(name for name, _ in {(n, first[p]) for p in names for n in names[p]})
    many = max(MANY, min(10, len(names) / 20))  # a large site holds some pages several times
    return {page: min(names[page], key=lambda n: shared[n] >= many, default="") for page in names}
