"""Read a site's text, and the words around each of its links, for searching it.

Marks are put around each link in the DOM. The page's text is then taken in one call, and cut at the
marks.
"""

from sys import intern
from typing import NamedTuple

import pandas as pd

from lab.pages.page import INVISIBLE_TAGS, Page
from lab.pages.site import Site
from lab.text.normalise import squeeze

WINDOW = 25  # characters on each side: the 50 bytes of ARC's authors, in a two-byte encoding
# Unicode keeps these two characters for a program's own use.
_OPEN = "\ufdd0"
_CLOSE = "\ufdd1"


class PagesAndLinks(NamedTuple):
    """A title and a text for each page, in the order of `Site.ids`, and a row for each link."""

    titles: list[str]
    texts: list[str]
    links: pd.DataFrame  # with the columns source, target, text and context


def link_contexts(site: Site, length: int) -> PagesAndLinks:
    """Read each page's title, its first `length` characters outside links, and its links.

    A link's context is its text, with up to `WINDOW` characters on each side. It stops short of the
    neighbouring links.
    """
    titles = []
    texts = []
    links = []
    for source in site.ids:
        page = site.page(source)
        titles.append(page.title)
        page.dom.strip_tags(INVISIBLE_TAGS)
        targets = _mark_links(site, source, page)

        marked_text = page.dom.body.text() if page.dom.body else ""
        opening, *pieces = marked_text.split(_OPEN)
        between_links = [squeeze(opening)]
        for piece in pieces:
            number, _, rest = piece.partition(_CLOSE)
            if not (number.isdecimal() and int(number) < len(targets)):
                continue  # the mark was in the page's own text
            text, _, after = rest.partition(_CLOSE)
            text = squeeze(text)
            before = between_links[-1]
            after = _start_and_end(after, 2 * length)
            context = f"{before[-WINDOW:]} {text} {after[:WINDOW]}"
            # Interned, as a menu's texts are on every page.
            links.append((source, targets[int(number)], intern(text), intern(context)))
            between_links.append(after)
        texts.append("\n".join(filter(None, between_links))[:length])

    table = pd.DataFrame(links, columns=["source", "target", "text", "context"])
    return PagesAndLinks(titles, texts, table)


def _mark_links(site: Site, source: str, page: Page) -> list[str]:
    """Mark each link as _OPEN, its number, _CLOSE, its text, _CLOSE. Return the links' targets."""
    targets: list[str] = []
    for target, anchor in list(site.anchors(source, page)):
        anchor.insert_before(f"{_OPEN}{len(targets)}{_CLOSE}")
        anchor.insert_after(_CLOSE)
        targets.append(target)
    return targets


def _start_and_end(text: str, start_length: int) -> str:
    """A text without its middle, if it is long: its start, and the end that the next link needs."""
    return squeeze(text[:start_length]) + text[start_length:][-WINDOW:]
