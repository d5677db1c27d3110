"""A saved web site: its pages and the links between them."""

from collections import UserDict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any, TypeVar

import pandas as pd
from selectolax.lexbor import LexborNode

from lab.copying import private_copy
from lab.errors import LabError
from lab.pages import origin
from lab.pages.addresses import URL, Addresses
from lab.pages.outline import Outline, outline
from lab.pages.page import Page
from lab.store import stored

Derived = TypeVar("Derived")
_CHANGEABLE = ("ids", "outlines", "links", "outlinks")


class _MaskedPages(UserDict[str, str | bytes]):
    """Each page's markup without what the mask matches, made only when it is asked for."""

    mask = ""

    def __getitem__(self, page_id: str) -> str | bytes:
        markup = self.data[page_id]
        return (Page(markup, self.mask).dom.html or "") if self.mask else markup


@dataclass(frozen=True, eq=False)
class Site:
    """A saved site: its pages, and the links between them. `Site.saved` needs only the pages.

    Attributes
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
    _derived: dict[Any, Any] = field(default_factory=dict, init=False)
    _original: "Site | None" = field(default=None, init=False)  # if this is a copy

    @classmethod
    def saved(
        cls,
        html: Mapping[str, str | bytes],
        base_url: str | None = None,
        redirects: Mapping[str, str] | None = None,
    ) -> "Site":
        """A user's site, with its home page and old addresses found from the pages themselves.

        `base_url`, the address of the home page or its folder, settles what links leave unclear.
        """
        if not html:
            raise LabError("The site has no pages.")
        addresses, hrefs = Addresses(html, redirects=redirects), origin.sample_hrefs(html)
        root, home, given = origin.find_root(addresses), None, []
        if base_url:
            if not origin.WEB_ADDRESS.match(base_url):
                raise LabError(f"The base URL {base_url!r} is no address like http://tea.example/.")
            url = base_url if URL.match(base_url) else f"http://{base_url}"
            folder = origin.folder_url(url)
            given = [*origin.spellings(folder), URL.sub("", folder, count=1)]
            if home := addresses.resolve(addresses.base(""), url):  # the ids name their hosts
                root = addresses.of[home].path.rpartition("/")[0] + "/"
            elif url.rstrip("/") + "/" != folder:
                home = addresses.find(root + url.removeprefix(folder))
        prefixes = {*given, *origin.find_prefixes(addresses, root, hrefs)}
        longest_first = tuple(sorted(prefixes, key=lambda prefix: (-len(prefix), prefix)))
        home = home or origin.find_home(addresses, root, hrefs)
        return cls(html, home, longest_first, root=root, redirects=redirects or {})

    def __repr__(self) -> str:
        return f"Site({len(self.html)} pages, home={self.home!r})"

    @cached_property
    def ids(self) -> list[str]:
        return list(self.html)

    def __deepcopy__(self, memo: object) -> "Site":
        """A site that a method may change, and whose `html` does not show what the mask hides.

        It borrows the original's parsing for as long as it is unchanged, so it costs little.
        """
        html = _MaskedPages(self._unmasked)
        html.mask = self.mask
        copy = replace(self, html=html, redirects=dict(self.redirects))
        object.__setattr__(copy, "_original", self)
        return copy

    @property
    def original(self) -> "Site":
        """The site that this one is a copy of, or else itself."""
        return self if self._original is None else self._original.original

    @property
    def _unmasked(self) -> Mapping[str, str | bytes]:
        return self.html.data if isinstance(self.html, _MaskedPages) else self.html

    @property
    def has_hidden_state(self) -> bool:
        """For the store: a copy may have been changed in ways that its fields do not show."""
        return self._original is not None

    def _is_unchanged_from(self, original: "Site") -> bool:
        if self._unmasked != original._unmasked or self.redirects != original.redirects:
            return False
        for name in vars(self).keys() & _CHANGEABLE:  # those that have been looked at
            ours, theirs = getattr(self, name), getattr(original, name)
            if not (ours.equals(theirs) if name == "links" else ours == theirs):
                return False
        return True

    def derived(self, function: Callable[..., Derived], *settings: Hashable) -> Derived:
        """`function(self, *settings)`, worked out once however many folds and tables ask for it."""
        key = (function, settings)
        if key not in self._derived:
            if self._original is not None and self._is_unchanged_from(self._original):
                self._derived[key] = private_copy(self._original.derived(function, *settings))
            else:
                self._derived[key] = function(self, *settings)
        return self._derived[key]

    def page(self, page_id: str) -> Page:
        """Parsed anew on each call: a large site's DOMs would not fit in memory together."""
        return Page(self._unmasked[page_id], self.mask)

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.html, self.prefixes, self.root, self.redirects)

    def target(self, source: str, href: str) -> str | None:
        """The saved page that `href` on page `source` leads to, if any."""
        return self.addresses.resolve(self.addresses.base(source), href)

    def _resolver(self, source: str, page: Page) -> Callable[[str], str | None]:
        base = page.dom.head and page.dom.head.css_first("base[href]")
        href = (base and base.attrs["href"]) or ""
        return partial(self.addresses.resolve, self.addresses.base(source, href))

    def anchors(self, source: str, page: Page) -> Iterator[tuple[str, LexborNode]]:
        """Each link from the page to another saved page: its target and its element."""
        resolve = self._resolver(source, page)
        for anchor in page.dom.css("a[href]"):
            target = resolve(anchor.attrs["href"] or "")
            if target is not None and target != source:
                yield target, anchor

    @cached_property
    def outlines(self) -> dict[str, Outline]:
        """The one pass over the pages, which `links` and the hierarchy methods share."""
        return self.derived(_outlines)

    @cached_property
    def links(self) -> pd.DataFrame:
        """`source, target, text`: one row a linked pair, with the first text that it has."""
        return self.derived(_links)

    @cached_property
    def outlinks(self) -> dict[str, list[str]]:
        """The pages that each page links to."""
        return self.derived(_outlinks)


@stored
def _outlines(site: Site) -> dict[str, Outline]:
    outlines = {}
    for source in site.ids:
        page = site.page(source)
        outlines[source] = outline(page, source, site.home, site._resolver(source, page))
    return outlines


@stored
def _links(site: Site) -> pd.DataFrame:
    rows: list[tuple[str, str, str]] = []
    for source, page in site.outlines.items():
        texts: dict[str, str] = {}
        for link in page.links:
            texts[link.target] = texts.get(link.target) or link.text
        rows += [(source, target, text) for target, text in texts.items()]
    return pd.DataFrame(rows, columns=["source", "target", "text"])


def _outlinks(site: Site) -> dict[str, list[str]]:
    targets = site.links.groupby("source")["target"].agg(list).to_dict()
    return {page: targets.get(page, []) for page in site.ids}
