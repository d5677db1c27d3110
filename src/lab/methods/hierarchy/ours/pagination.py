"""Find the numbered pages of one list, so that they can count as one page.

A long list is split into news/index.html, news/index_2.html and so on. One of these is its first
page, which stands for the whole list, and the others are its later pages. A pager is a link that
turns between them, such as "2" or 下一页.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable, Mapping

from lab.pages.addresses import INDEX_FILE, Address, QueryPairs
from lab.pages.site import Site

LEAST_SIGNS = 2  # of the three in `_join_by_pagers`, for a link to join two pages

# A pager's text: "2", "[3]", 第2页, 下一页, "Next page". A bare number is group 1.
_PAGER = re.compile(
    r"\W*(?:(\d{1,4})|第\d+页|[上下后前]一?[页頁]|[末尾][页頁]|next|prev\w*|last)?( page)?\W*", re.I
)
# A query's key for the page number: page, pageNo, cur_page, pn, offset.
_PAGE_KEYS = re.compile(r"(cur\w*|current)?_?pa?ge?(d|_?no|_?num|_?index)?|pn|start|offset", re.I)
# The end of a path that tells nothing: ".html", "/index.html" or "/".
_FILE_ENDING = re.compile(r"(/(index|default))?\.\w+$|/$")
# The end of a path that is surely a page number: /page/2, /index_2.
_CERTAIN_NUMBER = re.compile(r"/(page[/_-]?|index[_-])\d+$")
# One that may be, or may as well be an article's number: /list_4_2, /7, -p3.
_POSSIBLE_NUMBER = re.compile(r"(/list[_-]\d+[_-]|/index|/list[_-]?|[/_-]p?)\d+$|/list$")
# What may differ between the titles of one list: 第2页, "Page 2", "(2)", and punctuation.
_NUMBER_IN_TITLE = re.compile(r"第\s*\d+\s*[页頁]|page\s*\d+|[(（]\d+(?:/\d+)?[)）]|[\W_]", re.I)


def first_pages(site: Site) -> dict[str, str]:
    """Map each page to the first page of its list. For most, that is the page itself."""
    lists = _DisjointSets(site.ids)
    texts = {link.text for outline in site.outlines.values() for link in outline.links}
    # Each pager's text, with the number that it shows, if it is a bare number.
    pagers = {text: match[1] for text in texts if text and (match := _PAGER.fullmatch(text))}
    _join_by_addresses(site, lists)
    _join_by_pagers(site, lists, pagers)

    first_of_list: dict[str, str] = {}
    for page in _likeliest_first_pages(site, pagers.keys()):
        first_of_list.setdefault(lists.find(page), page)
    return {page: first_of_list[lists.find(page)] for page in site.ids}


class _DisjointSets:
    """Sets of pages that can be joined: the union-find structure."""

    def __init__(self, pages: Iterable[str]) -> None:
        self._leader = {page: page for page in pages}

    def find(self, page: str) -> str:
        """The page that stands for this page's set."""
        leader = self._leader
        while leader[page] != page:
            leader[page] = leader[leader[page]]  # shorten the way for the next search
            page = leader[page]
        return page

    def join(self, page: str, other: str) -> None:
        self._leader[self.find(page)] = self.find(other)


def _without_number(address: Address, number: re.Pattern[str]) -> tuple[str, QueryPairs]:
    """An address's path and query without the page number, which `number` finds in the path."""
    path = _FILE_ENDING.sub("", "/" + address.path)
    query = frozenset(pair for pair in address.query if not _is_page_number(*pair))
    return number.sub("", path), query


def _is_page_number(key: str, value: str) -> bool:
    """Whether a part of a query numbers a list's page, as page=2 does and page=about does not."""
    return bool(_PAGE_KEYS.fullmatch(key)) and (value.isdecimal() or not value)


def _join_by_addresses(site: Site, lists: _DisjointSets) -> None:
    """Join the pages whose addresses differ only in what is surely a page number."""
    page_with_stem: dict[tuple[str, QueryPairs], str] = {}
    for page in site.ids:
        stem = _without_number(site.addresses.of[page], _CERTAIN_NUMBER)
        lists.join(page, page_with_stem.setdefault(stem, page))


def _join_by_pagers(site: Site, lists: _DisjointSets, pagers: Mapping[str, str | None]) -> None:
    """Join the pages that a pager links, if there are enough other signs that they are one list.

    A pager alone is not enough: "Next" also joins a manual's sections, and "2" may be a footnote or
    a slide.
    """
    paths = {}
    titles = {}
    for page in site.ids:
        paths[page], _ = _without_number(site.addresses.of[page], _POSSIBLE_NUMBER)
        titles[page] = _NUMBER_IN_TITLE.sub("", site.outlines[page].title)

    for page, outline in site.outlines.items():
        for link in outline.links:
            if link.text not in pagers:
                continue
            signs = [
                pagers[link.text] in re.findall(r"\d+", link.target),  # "2" leads to list_2.html
                paths[page] == paths[link.target],
                titles[page] == titles[link.target],
            ]
            if signs.count(True) >= LEAST_SIGNS:
                lists.join(page, link.target)


def _likeliest_first_pages(site: Site, pager_texts: Container[str]) -> list[str]:
    """All the pages, sorted so that the first page of any list comes before its later ones."""
    links_by_name: Counter[str] = Counter()  # menus lead to a list's first page, and pagers to all
    for outline in site.outlines.values():
        links_by_name.update(link.target for link in outline.links if link.text not in pager_texts)

    def sort_key(page: str) -> tuple[bool, bool, int, int, str]:
        is_index = _is_unnumbered_index(page, site.addresses.of[page])
        return page != site.home, not is_index, -links_by_name[page], len(page), page

    return sorted(site.ids, key=sort_key)


def _is_unnumbered_index(page: str, address: Address) -> bool:
    """Whether a page is a folder's index, as news/index.html is but news/page/2/index.html not."""
    if address.query or not INDEX_FILE.search(address.path):
        return False
    return not _CERTAIN_NUMBER.search(_FILE_ENDING.sub("", page))
