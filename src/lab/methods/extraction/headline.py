"""The headline is the block that the page's title repeats. The rest of that names the site."""

from lab.methods.extraction import cues
from lab.methods.extraction.blocks import BIT, Layout
from lab.pages.page import Page

_H1 = BIT["h1"]


def _split(title: str, site: str) -> tuple[str, set[str]]:
    """A title's own part, or "" if it has none, and the parts that name the site."""
    parts = cues.TITLE_BREAK.split(title[: cues.MAX_TITLE])
    names = {part for part in parts if part == site or cues.SITE_NAME.fullmatch(part)}
    if len(parts) > 1 and names >= set(parts) and parts[0] != site:
        names.remove(parts[0])  # a headline may end like a name: "他考上了北京大学_某某网"
    return max((part for part in parts if part not in names), key=len, default=""), names


def find_headline(page: Page, layout: Layout) -> tuple[str, int]:
    """The headline or "", and the number of its block or -1."""
    site, social = page.meta("og:site_name"), page.meta("og:title")
    own, names = _split(page.title, site)
    declared = _split(social, site)[0] or own
    titles = f"{page.title[: cues.MAX_TITLE]}\n{social[: cues.MAX_TITLE]}"
    first = cues.TITLE_BREAK.split(page.title[: cues.MAX_TITLE])[0]
    best, found = 0.6 * len(declared), -1
    for block, text in enumerate(layout.texts):
        hints = layout.hints[layout.leaves[block]]
        if text in titles:
            rank = cues.H1 if hints & _H1 else cues.HEADING if hints & BIT["heading"] else 1
            score = len(text) * rank * (0.7 if layout.linked[block] else 1)
        elif hints & _H1 and len(text) < cues.MAX_TITLE:  # reworded, or with a badge after it
            score = 0.9 * min(len(text), len(declared) or len(text))
            if text.startswith(first) and first not in names and len(text) <= 2 * len(first):
                score = len(first) * cues.H1
        else:
            continue
        if score > best and len(text) > 1 and text != site and text not in names:
            best, found = score, block
    if found < 0 or (names and layout.texts[found] == page.title):
        return declared, found
    text = layout.texts[found]
    badged = text.startswith(first) and cues.BADGE.fullmatch(text, len(first))
    return first if badged else text, found
