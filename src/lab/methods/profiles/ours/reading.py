"""A page as our method reads it: folded, without its menus, and with other people blanked."""

import re
from bisect import bisect
from collections.abc import Collection
from itertools import accumulate, takewhile
from urllib.parse import unquote

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours import patterns
from lab.methods.profiles.ours.tables import Table
from lab.methods.profiles.ours.values import folded, normal_email
from lab.pages.page import Page, visible_text
from lab.text.normalise import squeeze, unspaced

MAX_CHARACTERS = 50_000  # no page introduces its subject later than this
MAX_FOOTER = 500
_LINK, _END = "\ufdd0", "\ufdd1"  # not characters, so no page has a use for them


def _unlinked(page: Page) -> list[str]:
    """The lines of `Page.text`, with `_LINK` in place of what each link says."""
    if not (page.dom.body and page.dom.css_first("a")):
        return []
    body = page.dom.body.clone()
    for link in body.css("a[href],a:not([name])"):
        link.insert_before(_LINK)
        link.insert_after(_END)
    text = re.sub(
        f"{_LINK}[^{_END}]*{_END}?",
        lambda link: re.sub(r"\S.*", _LINK, link[0].replace(_LINK, "").removesuffix(_END)),
        visible_text(body),
    )
    return [line for line in text.replace(_END, "").split("\n") if line.strip()]


def _links(page: Page, lines: list[str]) -> set[int]:
    """The lines that are only links, perhaps dated, or a row of links after some heading."""
    found = set()
    for i, (line, rest) in enumerate(zip(lines, _unlinked(page), strict=False)):
        if _LINK not in rest or line in page.title or patterns.VALUES["email"].search(line[:200]):
            continue
        own = re.sub(r"\W", "", patterns.DAY.sub("", rest))
        row = len(own) < 12 and re.search(f"(?:{_LINK}[ |]*){{3}}", rest)
        if not own or (row and own not in page.title and not patterns.FACT.search(folded(own))):
            found.add(i)
    return found


def _furniture(page: Page, lines: list[str]) -> set[int]:
    """The breadcrumbs and the footer."""
    marked = (unspaced(node.text()) for node in page.dom.css("footer,[class*=foot],[id*=foot]"))
    footer = "".join(text for text in marked if len(text) < MAX_FOOTER)
    last = takewhile(lambda i: unspaced(lines[i]) in footer, range(len(lines) - 1, 0, -1))
    return {*last, *(i for i, s in enumerate(lines) if len(s) < 60 and patterns.TRAIL.search(s))}


def _addresses(page: Page) -> dict[str, str]:
    """For each link that opens a letter but does not show the address: its text, and that."""
    links = page.dom.css("a[href^='mailto:' i]")
    hrefs = ((squeeze(a.text()), unquote(a.attrs.get("href") or "")[7:].strip()) for a in links)
    return {
        text: normal_email(found[0])
        for text, href in hrefs
        if text and (found := patterns.VALUES["email"].match(href))
        if not patterns.VALUES["email"].search(text[:200])
    }


class Reading:
    """`text` is `written`, folded and blanked, place for place. Both begin and end with "\\n"."""

    def __init__(self, page: Page, without: Collection[str] = ()) -> None:
        lines = page.text[:MAX_CHARACTERS].split("\n")
        self.page, self.addresses = page, _addresses(page)
        links = set() if "menus" in without else _links(page, lines)
        links -= {i for i in links if lines[i] in self.addresses}
        menus = set() if "menus" in without else links | _furniture(page, lines)
        kept = [i for i in range(len(lines)) if i not in menus or lines[i - 1][-1:] in "：:"]
        self.above_links = [lines[i] for i in kept if i not in links and i + 1 in links]
        starts = list(accumulate((len(line) + 1 for line in lines), initial=0))
        self._in_page = [starts[i] for i in kept]
        self._starts = list(accumulate((len(lines[i]) + 1 for i in kept), initial=1))
        self.written = "\n".join(["", *(lines[i] for i in kept), ""])
        fold = str if "traditional" in without else folded
        self.text, self.title = fold(self.written), fold(page.title[:200])
        if "others" not in without:
            self.text = patterns.OTHERS.sub(lambda match: "_" * len(match[0]), self.text)
        self.table = Table("" if "labels" in without else self.text)

    def in_page(self, field: Field) -> Field:
        """The same field, with its place in `Page.text`."""
        line = bisect(self._starts, field.start) - 1
        start = self._in_page[line] + field.start - self._starts[line]
        return Field(field.value, field.evidence, start)
