"""Turn a site's tree into a category of several levels for each page, such as 茶叶 > 绿茶.

The tree may come from any method. The names of its levels are always ours, from the pages' titles,
links and breadcrumbs.
"""

from collections.abc import Mapping
from typing import NamedTuple

import pandas as pd

from lab.ancestry import ancestors
from lab.methods.hierarchy.ours.breadcrumbs import breadcrumbs, pageless_sections
from lab.methods.hierarchy.ours.labels import labels
from lab.pages.site import Site
from lab.pages.trails import HOME_WORDS, Trail

Names = tuple[str, ...]  # of levels, from the top down


class _Place(NamedTuple):
    """The levels above one page, as in the columns of `categories`."""

    category: Names
    between: Names


def categories(site: Site, parents: Mapping[str, str]) -> pd.DataFrame:
    """Give each page of a tree its label and its category.

    A page's category is its breadcrumbs, if they lead to its parent. Otherwise it is its parent's
    category, followed by its parent's label.

    Parameters
    ----------
    site
        The saved site.
    parents
        The site's tree, as a dict from page to parent.

    Returns
    -------
    DataFrame
        A row for each page, with its `id`, `parent` and `label`. Its `category` is a tuple of the
        names of the levels above it, from the top down, without the home page. `between` is the
        end of that which lies below the parent: the levels that have no saved page.

    Examples
    --------
    >>> from lab.methods.hierarchy import breadth_first, categories
    >>> site = lab.Site.saved({
    ...     "index.html": '<title>Shop</title><a href="tea.html">Tea</a>',
    ...     "tea.html": '<a href="green.html">Green</a>',
    ...     "green.html": '<a href="1.html">Longjing</a>',
    ...     "1.html": "",
    ... })
    >>> categories(site, breadth_first(site))[["id", "label", "category"]]
               id     label      category
    0  index.html      Shop            ()
    1    tea.html       Tea            ()
    2  green.html     Green        (Tea,)
    3      1.html  Longjing  (Tea, Green)
    """
    label = labels(site)
    places: dict[str, _Place] = {}
    for page, trail in site.derived(breadcrumbs).items():
        saved_pages = [crumb.page for crumb in trail if crumb.page]
        declared_parent = saved_pages[-1] if saved_pages else site.home
        if parents.get(page) == declared_parent:
            places[page] = _place_by_trail(trail, label)

    # From the top down, so that each page's parent has its category already.
    others = label.keys() - places
    for page in sorted(others, key=lambda page: (len(ancestors(parents, page)), page)):
        parent = parents.get(page, site.home)
        inherited: Names = ()
        if parent != site.home:
            above_parent = places[parent].category if parent in places else ()
            inherited = (*above_parent, label[parent])
        places[page] = _with_sections(
            inherited, site.derived(pageless_sections)[page], parent, parents
        )

    rows = [(page, parents.get(page), label[page], *places[page]) for page in site.ids]
    return pd.DataFrame(rows, columns=["id", "parent", "label", "category", "between"])


def _place_by_trail(trail: Trail, label: Mapping[str, str]) -> _Place:
    """The place that a page's breadcrumbs give it. A crumb with no text takes its page's label."""
    category = []
    between: list[str] = []
    for crumb in trail:
        name = crumb.text or label.get(crumb.page or "", "")
        if name and name not in HOME_WORDS:
            category.append(name)
        if crumb.page:
            between = []
        elif name:
            between.append(name)
    return _Place(tuple(category), tuple(between))


def _with_sections(
    inherited: Names, page_sections: Mapping[str, str], parent: str, parents: Mapping[str, str]
) -> _Place:
    """A page's place, given the category from its parent and its sections that have no page.

    `page_sections` maps each such section's name to its first subsection, to which it links.
    """
    between: Names = ()
    for name, first_subsection in page_sections.items():
        if parents.get(first_subsection) == parent:  # the section lies just below the parent
            between += (name,)
        elif first_subsection == parent and name in inherited:
            # The parent only stands in for the section, so its own label is no level.
            inherited = inherited[: inherited.index(name) + 1]
    return _Place(inherited + between, between)
