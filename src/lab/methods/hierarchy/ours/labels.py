"""Choose each page's label: its name in a tree, and in its children's category.

The paper labels a page by the text of the links to it. But such a text often names nothing, as
"More" does, or is cut short, or is padded with a price. So it is checked against the page's
headline, and the page's name in breadcrumbs comes before both.
"""

import re
from collections import Counter, defaultdict

from lab.methods.hierarchy.ours.breadcrumbs import breadcrumbs, pageless_sections
from lab.methods.hierarchy.ours.headlines import headlines
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site
from lab.text.normalise import HAN
from lab.text.titles import MIN_PAGES_SHARING

LONGEST_ADDITION = 8  # characters that a link's text may add to the headline. More are a summary
# A link's text that says nothing of its target: 下一页, 查看详情, "Read more", a number or a URL.
_NAMES_NOTHING = re.compile(
    r"[\W\d]*(([上下首尾末前后]一?[页级]|返回.{0,3}|(查看|了解)?(更多|详情|详细)"
    r"|(read )?more|next|prev(ious)?|up)[\W\d]*)?|https?://\S+",
    re.I,
)
# A price and all that follows it: "$9", "12,50 €", "20.00元 加入购物车".
_PRICE = re.compile(r"\s*([$€£¥￥]\s*\d|\d[\d.,]*\s*€|\d+\.\d\d\s*元).*")
# The end of a text that may have been cut short: dots, or Chinese after nine characters or more.
_CLIPPED = re.compile(rf"(\.\.|…|.{{9}}[{HAN}])$")


def labels(site: Site) -> dict[str, str]:
    """Each page's name in breadcrumbs, else in links that name no other page, else its headline.

    A list's later pages have the label of its first.
    """
    first_page = site.derived(first_pages)
    levels = _levels_without_pages(site)
    link_texts = _LinkTexts(site, levels)

    declared = _names_in_submenus(site) | _names_in_breadcrumbs(site, levels)
    # Unfinished menu items often point to the home page, and its title names the site.
    home_title = site.outlines[site.home].title
    declared[site.home] = home_title or site.derived(headlines)[site.home] or site.home

    label = {}
    for page in site.ids:
        first = first_page[page]
        label[page] = declared.get(first) or link_texts.label(first)
    return label


def _levels_without_pages(site: Site) -> set[tuple[str, str]]:
    """Pair the name of each level that has no saved page with each page whose trail shows it.

    Such a level often links to a page below it, but its name is never that page's own.
    """
    levels = set()
    for page, trail in site.derived(breadcrumbs).items():
        levels.update({(crumb.text, page) for crumb in trail if not crumb.page})
    return levels


def _names_in_breadcrumbs(site: Site, levels: set[tuple[str, str]]) -> dict[str, str]:
    """The commonest name that trails give each page along them."""
    trails = site.derived(breadcrumbs)
    crumbs = Counter(crumb for trail in trails.values() for crumb in trail)
    names: dict[str, str] = {}
    for (text, page), _ in crumbs.most_common():
        if text and page and (text, page) not in levels:
            names.setdefault(page, text)
    return names


def _names_in_submenus(site: Site) -> dict[str, str]:
    """The own names of first subsections, to which their sections link as well.

    Such a page's own name is on the link that is nested under the section's link to the same page.
    """
    sections_of = site.derived(pageless_sections)
    subsections = [page for page in sections_of if sections_of[page]]
    names = {}
    for page in subsections:
        for link in site.outlines[page].links:
            if sections_of[link.target] and link.under == link.target:
                names[link.target] = link.text
    return names


class _LinkTexts:
    """The texts of a site's links, from which pages are labelled."""

    def __init__(self, site: Site, levels: set[tuple[str, str]]) -> None:
        first_page = site.derived(first_pages)
        self._levels = levels
        self._headline = site.derived(headlines)
        self._pages_with_headline = Counter(
            self._headline[page] for page in set(first_page.values())
        )

        # For each page, how many links to it have each text. A text that is only used in passing
        # is listed, with a count of 0.
        self._counts: dict[str, Counter[str]] = defaultdict(Counter)
        for outline in site.outlines.values():
            for link in outline.links:
                text = link.text.strip(">»› ")
                self._counts[link.target][text] += 0 if link.in_passing else 1

        # How many pages each text leads to. The pages of one list count once.
        uses = {(text, first_page[page]) for page, texts in self._counts.items() for text in texts}
        self._pages_with_text = Counter(text for text, _ in uses)

    def label(self, page: str) -> str:
        """The best text of the links to a page, or else its headline, or else its id."""
        headline = self._headline[page]
        counts = self._counts[page]

        def sort_key(text: str) -> tuple[bool, bool, int, str]:
            """The headline comes first, then parts of it, and then the commonest."""
            return text != headline, text not in headline, -counts[text], text

        texts = [text for text in counts if self._can_name(text, page)]
        best = min(texts, key=sort_key, default=headline)
        return _tidied(best, headline) or headline or page

    def _can_name(self, text: str, page: str) -> bool:
        """Whether a text of links to this page tells it from the others."""
        headline = self._headline[page]
        is_in_headline = text in headline
        has_own_headline = headline and self._pages_with_headline[headline] <= 1
        # Two pages that share a text but not a headline are better told by the headline.
        limit = 2 if has_own_headline and not is_in_headline else MIN_PAGES_SHARING
        if self._pages_with_text[text] >= limit:
            return False
        is_only_in_passing = self._counts[page][text] == 0
        if is_only_in_passing and not is_in_headline:
            return False
        return not _NAMES_NOTHING.fullmatch(text) and (text, page) not in self._levels


def _tidied(text: str, headline: str) -> str:
    """A link's text without any price, or the headline if the text is that, clipped or padded.

    >>> _tidied("Longjing $9", "Buy green tea"), _tidied("关于放假...", "关于放假的通知")
    ('Longjing', '关于放假的通知')
    """
    is_clipped = headline.startswith(text.rstrip(".… ")) and _CLIPPED.search(text)
    if is_clipped:
        return headline

    # A sum in the page's own headline is part of its name, as in "Teas under $20".
    without_price = text if text in headline else _PRICE.sub("", text)
    has_price = without_price != text
    has_summary = len(text) > len(headline) + LONGEST_ADDITION
    if headline and headline in text and (has_price or has_summary):
        return headline
    return without_price
