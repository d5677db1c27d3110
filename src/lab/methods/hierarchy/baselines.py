"""Trees that take no thought, which any real method should beat."""

from lab.pages.site import Site


def all_under_home(site: Site) -> dict[str, str]:
    return {page: site.home for page in site.ids if page != site.home}


def breadth_first(site: Site) -> dict[str, str]:
    """A page's parent is the page from which a crawl, starting at home, first finds it."""
    parents: dict[str, str] = {}
    queue = [site.home]
    for page in queue:
        for target in site.outlinks[page]:
            if target not in parents and target != site.home:
                parents[target] = page
                queue.append(target)
    return all_under_home(site) | parents


def url_prefix(site: Site) -> dict[str, str]:
    """A page's parent is the nearest folder above it that has a page of its own."""

    def parent(page: str) -> str:
        folder = page
        while folder := folder.rpartition("/")[0]:
            for ending in ("/index.html", "/index.htm", ".html", ".htm"):
                if (candidate := folder + ending) != page and candidate in site.html:
                    return candidate
        return site.home

    return {page: parent(page) for page in site.ids if page != site.home}
