"""Simple ways to build a site's tree, which any real method should beat."""

from collections import deque

from lab.pages.site import Site

# What follows a folder's path in the id of that folder's own page, in the order tried.
_FOLDER_PAGE_ENDINGS = ("/index.html", "/index.htm", ".html", ".htm")


def all_under_home(site: Site) -> dict[str, str]:
    """Put every page directly under the home page.

    Parameters
    ----------
    site
        The saved site.

    Returns
    -------
    dict
        The parent of each page but the home page.

    Examples
    --------
    >>> from lab.methods.hierarchy import all_under_home
    >>> site = lab.Site.saved({"index.html": "", "tea.html": "", "tea/green.html": ""})
    >>> all_under_home(site)
    {'tea.html': 'index.html', 'tea/green.html': 'index.html'}
    """
    return {page: site.home for page in site.ids if page != site.home}


def breadth_first(site: Site) -> dict[str, str]:
    """Put each page under the one on which a breadth-first crawl from home first finds it.

    Parameters
    ----------
    site
        The saved site.

    Returns
    -------
    dict
        The parent of each page but the home page. A page that the crawl misses goes under home.

    Examples
    --------
    >>> from lab.methods.hierarchy import breadth_first
    >>> site = lab.Site.saved({
    ...     "index.html": '<a href="tea.html">茶叶</a>',
    ...     "tea.html": '<a href="green.html">绿茶</a>',
    ...     "green.html": "",
    ... })
    >>> breadth_first(site)
    {'tea.html': 'index.html', 'green.html': 'tea.html'}
    """
    return all_under_home(site) | crawl_parents(site)


def crawl_parents(site: Site) -> dict[str, str]:
    """The pages in the order that a crawl from home finds them, each with where it was found."""
    parents: dict[str, str] = {}
    queue = deque([site.home])
    while queue:
        page = queue.popleft()
        for target in site.outlinks[page]:
            if target not in parents and target != site.home:
                parents[target] = page
                queue.append(target)
    return parents


def url_prefix(site: Site) -> dict[str, str]:
    """Put each page under the nearest folder above it that has a page of its own.

    The page of the folder tea/ is tea/index.html or tea.html, or the same with ".htm".

    Parameters
    ----------
    site
        The saved site. Only its pages' ids are read.

    Returns
    -------
    dict
        The parent of each page but the home page. A page with no such folder goes under home.

    Examples
    --------
    >>> from lab.methods.hierarchy import url_prefix
    >>> site = lab.Site.saved({"index.html": "", "tea.html": "", "tea/green/1.html": ""})
    >>> url_prefix(site)
    {'tea.html': 'index.html', 'tea/green/1.html': 'tea.html'}
    """
    return {page: _page_of_folder_above(site, page) for page in site.ids if page != site.home}


def _page_of_folder_above(site: Site, page: str) -> str:
    folder = page.rpartition("/")[0]
    while folder:
        for ending in _FOLDER_PAGE_ENDINGS:
            candidate = folder + ending
            if candidate != page and candidate in site.html:
                return candidate
        folder = folder.rpartition("/")[0]
    return site.home
