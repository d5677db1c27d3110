"""A site's text, and the words around each of its links."""

from sys import intern

import pandas as pd

from lab.pages.page import INVISIBLE
from lab.pages.site import Site
from lab.text.normalise import squeeze

WINDOW = 25  # characters on each side: the 50 bytes of ARC's authors, in a two-byte encoding
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"  # Unicode keeps these for a program's own use


def link_contexts(site: Site, length: int) -> tuple[list[str], list[str], pd.DataFrame]:
    """Each page's title; its first `length` characters outside links; and a table of the links,
    with `source, target, text, context`."""
    titles, texts, links = [], [], []
    for source in site.ids:
        page = site.page(source)
        titles.append(page.title)
        page.dom.strip_tags(INVISIBLE)
        targets: list[str] = []
        for target, anchor in list(site.anchors(source, page)):
            anchor.insert_before(f"{_OPEN}{len(targets)}{_CLOSE}")
            anchor.insert_after(_CLOSE)
            targets.append(target)
        before, *pieces = (page.dom.body.text() if page.dom.body else "").split(_OPEN)
        plain = [before := squeeze(before)]
        for piece in pieces:
            number, text, after = [*piece.split(_CLOSE, 2), "", ""][:3]
            if number.isdecimal() and int(number) < len(targets):
                text, after = (
                    squeeze(text),
                    squeeze(after[: 2 * length]) + after[2 * length :][-WINDOW:],
                )
                context = f"{before[-WINDOW:]} {text} {after[:WINDOW]}"
                links.append((source, targets[int(number)], intern(text), intern(context)))
                plain.append(before := after)
        texts.append("\n".join(filter(None, plain))[:length])
    return titles, texts, pd.DataFrame(links, columns=["source", "target", "text", "context"])
