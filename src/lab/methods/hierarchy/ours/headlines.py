"""What a page calls itself: "Longjing", if its title is "Longjing_Green tea_The Tea Shop"."""

from collections import Counter

from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site
from lab.text.titles import MANY, own_titles


def headlines(site: Site) -> dict[str, str]:
    """Each page's own title or, if many pages share that, its first heading of its own."""
    outlines, first = site.outlines, site.derived(first_pages)
    titles = dict(zip(outlines, own_titles([o.title for o in outlines.values()]), strict=True))
    names = {p: [*enumerate([titles[p], *outlines[p].headings])] for p in titles}
    shared = Counter(name for name, _ in {(n, first[p]) for p in names for n in names[p]})
    many = max(MANY, min(10, len(names) / 20))  # a large site holds some pages several times
    # A name belongs to the pages that give it earliest. Others quote it, as in "Related products".
    own = {text: shared[i, text] < many and (i, text) for i, text in sorted(shared, reverse=True)}
    return {p: min(names[p], key=lambda n: (not n[1], n != own[n[1]]))[1] for p in names}
