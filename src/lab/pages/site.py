"""A saved web site: its pages and the links between them.

Reading a site is slow, so `Site.derived` keeps whatever has been worked out from one. Tasks give
each method a copy of the site, which the method may change. A copy takes its results from the
original for as long as it is unchanged.
"""

from collections import UserDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import pandas as pd
from selectolax.lexbor import LexborNode

from lab.copying import private_copy
from lab.errors import LabError
from lab.pages.addresses import Addresses
from lab.pages.origin import find_origin
from lab.pages.outline import Outline, read_outline
from lab.pages.page import Page
from lab.pages.trails import Resolve
from lab.store import stored

Derived = TypeVar("Derived")
# The cached properties that a method could change in place.
_MUTABLE_PROPERTIES = ("ids", "outlines", "links", "outlinks")


class _MaskedPages(UserDict[str, str | bytes]):
    """Each page's markup without what the mask matches, made only when it is asked for."""

    mask = ""

    def __getitem__(self, page_id: str) -> str | bytes:
        markup = self.data[page_id]
        if not self.mask:
            return markup
        return Page(markup, self.mask).dom.html or ""


@dataclass(frozen=True, eq=False)
class Site:
    """A saved site: its pages, and the links between them. `Site.saved` needs only the pages.

    Parameters
    ----------
    html
        The pages by id, in page order. An id is a path below the site's root folder, or a URL.
    home
        The home page's id.
    prefixes
        The beginnings of addresses that mean the root folder, such as "/" or "http://old.example/".
    mask
        A CSS selector for what is removed from every page; see `Page`.
    root
        What the ids begin with above the root folder, such as a host's name.
    redirects
        Each URL that redirected, with the URL that it gave.

    Examples
    --------
    >>> site = lab.Site.saved({"index.html": '<a href="tea.html">绿茶</a>', "tea.html": "龙井"})
    >>> site.home, site.outlinks
    ('index.html', {'index.html': ['tea.html'], 'tea.html': []})
    """

    html: Mapping[str, str | bytes]
    home: str
    prefixes: Sequence[str] = ("/",)
    mask: str = ""
    root: str = ""
    redirects: Mapping[str, str] = field(default_factory=dict)
    # The results of `derived`, by function and settings.
    _derived: dict[Hashable, Any] = field(default_factory=dict, init=False)
    _original: "Site | None" = field(default=None, init=False)  # if this is a copy

    @classmethod
    def saved(
        cls,
        html: Mapping[str, str | bytes],
        base_url: str | None = None,
        redirects: Mapping[str, str] | None = None,
    ) -> "Site":
        """Make a site of saved pages, and find its home page and old addresses from their links.

        Parameters
        ----------
        html
            The pages by id, which is a file's path or a URL.
        base_url
            The address of the home page or its folder. It settles what the links leave unclear.
        redirects
            Each URL that redirected, with the URL that it gave.

        Returns
        -------
        Site
            The site, with nothing masked.
        """
        if not html:
            raise LabError("The site has no pages.")
        origin = find_origin(html, base_url, redirects)
        return cls(html, origin.home, origin.prefixes, root=origin.root, redirects=redirects or {})

    def __repr__(self) -> str:
        return f"Site({len(self.html)} pages, home={self.home!r})"

    @cached_property
    def ids(self) -> list[str]:
        """The pages' ids, in page order."""
        return list(self.html)

    def __deepcopy__(self, memo: object) -> "Site":
        """A site that a method may change, and whose `html` does not show what the mask hides.

        A comparison gives each method such a copy, so that none can spoil the next one's input.
        It borrows the original's parsing for as long as it is unchanged, so it costs little.
        """
        html = _MaskedPages(self._unmasked)
        html.mask = self.mask
        copy = replace(self, html=html, redirects=dict(self.redirects))
        object.__setattr__(copy, "_original", self)  # the class is frozen
        return copy

    @property
    def original(self) -> "Site":
        """The site that this one is a copy of, or else itself."""
        return self if self._original is None else self._original.original

    @property
    def _unmasked(self) -> Mapping[str, str | bytes]:
        """The pages' markup as it was saved."""
        return self.html.data if isinstance(self.html, _MaskedPages) else self.html

    @property
    def has_hidden_state(self) -> bool:
        """Whether `lab.store`, the cache on disk, must keep no result that was made from this site.

        It tells sites apart by their fields, and a copy may have been changed in other ways.
        """
        return self._original is not None

    def _is_unchanged_from(self, original: "Site") -> bool:
        if self._unmasked != original._unmasked or self.redirects != original.redirects:
            return False
        for name in vars(self).keys() & _MUTABLE_PROPERTIES:  # those that have been looked at
            ours = getattr(self, name)
            theirs = getattr(original, name)
            is_equal = ours.equals(theirs) if name == "links" else ours == theirs
            if not is_equal:
                return False
        return True

    def derived(self, function: Callable[..., Derived], *settings: Hashable) -> Derived:
        """Return `function(self, *settings)`, worked out once however often it is asked for."""
        key = (function, settings)
        if key not in self._derived:
            if self._original is not None and self._is_unchanged_from(self._original):
                self._derived[key] = private_copy(self._original.derived(function, *settings))
            else:
                self._derived[key] = function(self, *settings)
        return self._derived[key]

    def page(self, page_id: str) -> Page:
        """Parse the page with this id, without what the mask matches.

        It is parsed anew on each call, as a large site's DOMs would not fit in memory together.
        """
        return Page(self._unmasked[page_id], self.mask)

    @cached_property
    def addresses(self) -> Addresses:
        """The index that finds which saved page an address means."""
        return Addresses(self.html, self.prefixes, self.root, self.redirects)

    def target(self, source: str, href: str) -> str | None:
        """The saved page that `href` on page `source` leads to, if any."""
        return self.addresses.resolve(self.addresses.base(source), href)

    def _resolver(self, source: str, page: Page) -> Resolve:
        """A function from an href on this page to its target, which heeds the page's <base>."""
        head = page.dom.head
        element = head.css_first("base[href]") if head else None
        href = element.attrs["href"] if element else None
        base = self.addresses.base(source, href or "")
        return partial(self.addresses.resolve, base)

    def anchors(self, source: str, page: Page) -> Iterator[tuple[str, LexborNode]]:
        """Yield the target and the element of each link from a page to another saved page.

        `source` is the page's id, and `page` is what `self.page(source)` gives.
        """
        resolve = self._resolver(source, page)
        for anchor in page.dom.css("a[href]"):
            target = resolve(anchor.attrs["href"] or "")
            if target is not None and target != source:
                yield target, anchor

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        """Each page's title, headings, links and breadcrumbs, by id.

        This is the one pass over the pages, which `links` and the hierarchy methods share.
        """
        return self.derived(_outlines)

    @cached_property
    def links(self) -> pd.DataFrame:
        """A table with a row for each `source` and `target` that are linked.

        Its `text` is that of the first link between them that has any.
        """
        return self.derived(_links)

    @cached_property
    def outlinks(self) -> dict[str, list[str]]:
        """For each page, the other saved pages that it links to, in the order of its links."""
        return self.derived(_outlinks)


@stored
def _outlines(site: Site) -> dict[str, Outline]:
    outlines = {}
    for source in site.ids:
        page = site.page(source)
        outlines[source] = read_outline(page, source, site.home, site._resolver(source, page))
    return outlines


@stored
def _links(site: Site) -> pd.DataFrame:
    rows: list[tuple[str, str, str]] = []
    for source, outline in site.outlines.items():
        texts: dict[str, str] = {}
        for link in outline.links:
            if not texts.get(link.target):
                texts[link.target] = link.text
        rows += [(source, target, text) for target, text in texts.items()]
    return pd.DataFrame(rows, columns=["source", "target", "text"])


def _outlinks(site: Site) -> dict[str, list[str]]:
    targets = site.links.groupby("source")["target"].agg(list).to_dict()
    return {page: targets.get(page, []) for page in site.ids}
