"""From a tree to multi-level categories."""

from collections.abc import Mapping

import pandas as pd

from lab.ancestry import ancestors
from lab.methods.hierarchy.ours.breadcrumbs import breadcrumbs, sections
from lab.methods.hierarchy.ours.labels import labels
from lab.pages.site import Site
from lab.pages.trails import HOME_WORDS


def categories(site: Site, parents: Mapping[str, str]) -> pd.DataFrame:
    """`id, parent, label, category, between` for each page.

    A category is a tuple of names from the top down, without the home page: the page's breadcrumbs
    if they lead to its parent, else its parent's category and label. `between` is the end of it
    that lies below the parent: the levels that have no saved page.
    """
    label, trails = labels(site), site.derived(breadcrumbs)
    category: dict[str, tuple[str, ...]] = {}
    between = dict.fromkeys(site.ids, tuple[str, ...]())
    for page, trail in trails.items():
        saved = [i for i, crumb in enumerate(trail, 1) if crumb.page]
        if parents.get(page) == (trail[saved[-1] - 1].page if saved else site.home):
            names = tuple(crumb.text or label.get(crumb.page or "", "") for crumb in trail)
            category[page] = tuple(name for name in names if name and name not in HOME_WORDS)
            between[page] = tuple(filter(None, names[max(saved, default=0) :]))
    for page in sorted(label.keys() - category, key=lambda p: (len(ancestors(parents, p)), p)):
        above = parents.get(page, site.home)
        names = () if above == site.home else (*category.get(above, ()), label[above])
        for name, head in site.derived(sections)[page].items():
            if parents.get(head) == above:
                between[page] += (name,)
            elif head == above and name in names:  # the parent only stands in for the section
                names = names[: names.index(name) + 1]
        category[page] = names + between[page]
    rows = [(p, parents.get(p), label[p], category[p], between[p]) for p in site.ids]
    return pd.DataFrame(rows, columns=["id", "parent", "label", "category", "between"])
