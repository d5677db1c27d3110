"""What each page of a site is called."""

import re
from collections import Counter, defaultdict

from lab.methods.hierarchy.ours.breadcrumbs import breadcrumbs, sections
from lab.methods.hierarchy.ours.headlines import headlines
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.pages.site import Site
from lab.text.normalise import HAN
from lab.text.titles import MANY

_NAMES_NOTHING = re.compile(
    r"[\W\d]*(([上下首尾末前后]一?[页级]|返回.{0,3}|(查看|了解)?(更多|详情|详细)"
    r"|(read )?more|next|prev(ious)?|up)[\W\d]*)?|https?://\S+",
    re.I,
)
_PRICE = re.compile(r"\s*([$€£¥￥]\s*\d|\d[\d.,]*\s*€|\d+\.\d\d\s*元).*")
_CLIPPED = re.compile(rf"(\.\.|…|.{{9}}[{HAN}])$")


def labels(site: Site) -> dict[str, str]:
    """A page's name in breadcrumbs, else in links that name no other page, else its headline."""
    first, headline = site.derived(first_pages), site.derived(headlines)
    trails, within = site.derived(breadcrumbs), site.derived(sections)
    levels = {(c.text, p) for p in trails for c in trails[p] if not c.page}  # never p's own names
    texts: dict[str, Counter[str]] = defaultdict(Counter)
    for outline in site.outlines.values():
        for link in outline.links:
            texts[link.target][link.text.strip(">»› ")] += not link.in_passing
    shared = Counter(text for text, _ in {(t, first[page]) for page in texts for t in texts[page]})
    namesakes = Counter(headline[page] for page in set(first.values()))

    def label(page: str) -> str:
        own = headline[page]
        telling = [
            (text != own, text not in own, -count, text)
            for text, count in texts[page].items()
            # Two pages that share a text but not a headline are better told by the headline.
            if shared[text] < (MANY if text in own or not own or namesakes[own] > 1 else 2)
            and (count or text in own)
            and not (_NAMES_NOTHING.fullmatch(text) or (text, page) in levels)
        ]
        text = min(telling)[-1] if telling else own
        clipped = own.startswith(text.rstrip(".… ")) and _CLIPPED.search(text)
        bare = text if text in own else _PRICE.sub("", text)
        padded = own and own in text and (len(text) > len(own) + 8 or bare != text)  # by a summary
        return (own if clipped or padded else bare) or own or page

    crumbs = Counter(crumb for trail in trails.values() for crumb in trail)
    known = {p: t for (t, p), _ in crumbs.most_common()[::-1] if t and (t, p) not in levels}
    nested = (k for p in within if within[p] for k in site.outlines[p].links if within[k.target])
    known = {k.target: k.text for k in nested if k.under == k.target} | known
    # Unfinished menu items often point to the home page, and its title names the site.
    known[site.home] = site.outlines[site.home].title or headline[site.home] or site.home
    return {page: known.get(first[page]) or label(first[page]) for page in site.ids}
