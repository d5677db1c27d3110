"""Find the numbered pages of one list, so that they can count as one page."""

import re
from collections import Counter

from lab.pages.addresses import INDEX_FILE, Address
from lab.pages.site import Site

_PAGER = re.compile(
    r"\W*(?:(\d{1,4})|第\d+页|[上下后前]一?[页頁]|[末尾][页頁]|next|prev\w*|last)?( page)?\W*", re.I
)
_PAGE_KEYS = re.compile(r"(cur\w*|current)?_?pa?ge?(d|_?no|_?num|_?index)?|pn|start|offset", re.I)
_FILE_ENDING = re.compile(r"(/(index|default))?\.\w+$|/$")
_CERTAIN = re.compile(r"/(page[/_-]?|index[_-])\d+$")
_POSSIBLE = re.compile(r"(/list[_-]\d+[_-]|/index|/list[_-]?|[/_-]p?)\d+$|/list$")
_PAGE_NUMBER = re.compile(r"第\s*\d+\s*[页頁]|page\s*\d+|[(（]\d+[)）]|[\W_]", re.I)


def _stem(address: Address, number: re.Pattern[str]) -> tuple[str, frozenset[tuple[str, str]]]:
    """An address without its page number."""
    query = frozenset(pair for pair in address.query if not _PAGE_KEYS.fullmatch(pair[0]))
    return number.sub("", _FILE_ENDING.sub("", "/" + address.path)), query


def first_pages(site: Site) -> dict[str, str]:
    """Each page's first page, which for most is the page itself."""
    leader = {page: page for page in site.ids}

    def find(page: str) -> str:
        while leader[page] != page:
            leader[page] = leader[leader[page]]
            page = leader[page]
        return page

    addresses = site.addresses.of
    certain = {page: _stem(addresses[page], _CERTAIN) for page in site.ids}
    possible = {page: _stem(addresses[page], _POSSIBLE) for page in site.ids}
    titles = {page: _PAGE_NUMBER.sub("", site.outlines[page].title) for page in site.ids}
    with_stem = {stem: page for page, stem in certain.items()}
    texts = {link.text for page in site.outlines.values() for link in page.links}
    pagers = {text: found for text in texts if text and (found := _PAGER.fullmatch(text))}
    named: Counter[str] = Counter()
    for page, outline in site.outlines.items():
        leader[find(page)] = find(with_stem[certain[page]])
        for target, text, *_ in outline.links:
            if text not in pagers:
                named[target] += 1
                continue
            # "Next" also joins a manual's sections, and "2" may be a footnote or a slide.
            numbered = pagers[text][1] in re.findall(r"\d+", target)
            signs = possible[page][0] == possible[target][0], titles[page] == titles[target]
            if numbered + sum(signs) >= 2:
                leader[find(page)] = find(target)
    first: dict[str, str] = {}
    index = {p for p, a in addresses.items() if INDEX_FILE.search(a.path) and not a.query}
    index -= {p for p in index if _CERTAIN.search(_FILE_ENDING.sub("", p))}
    for page in sorted(
        site.ids, key=lambda p: (p != site.home, p not in index, -named[p], len(p), p)
    ):
        first.setdefault(find(page), page)
    return {page: first[find(page)] for page in site.ids}
