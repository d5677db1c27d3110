"""A page as our method reads it: folded, without its menus, and with other people blanked."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection
from itertools import accumulate, chain, takewhile

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.tables import Table
from lab.methods.profiles.values import folded
from lab.pages.page import Page
from lab.text.normalise import squeeze, unspaced

MAX_CHARACTERS = 50_000  # no page introduces its subject later than this
MAX_FOOTER = 500


def _menus(page: Page, lines: list[str]) -> set[str]:
    """Lines that are only ever links, the breadcrumbs and the footer."""
    pieces = [node.text(separator="\0").split("\0") for node in page.dom.tags("a")]
    texts = (own if len(own) == 1 else {*own, "".join(own)} for own in pieces)
    links = Counter(map(squeeze, chain.from_iterable(texts)))
    marked = (unspaced(node.text()) for node in page.dom.css("footer,[class*=foot],[id*=foot]"))
    footer = "".join(text for text in marked if len(text) < MAX_FOOTER)
    menus = set(takewhile(lambda line: unspaced(line) in footer, reversed(lines[1:])))
    alone = Counter[str]()
    for line in lines:
        if line in links:
            alone[line] += 1
        elif len(line) < 200:  # a row of links, or a dated one as in a list of news
            items = patterns.DAY.sub("", line).replace("|", " ").split()
            if links.keys() >= set(items) or (len(line) < 60 and patterns.TRAIL.search(line)):
                menus.add(line)
                links.subtract(links.keys() & items)
    linked = (line for line, count in alone.items() if count <= links[line])
    return menus | {line for line in linked if "@" not in line and line not in page.title}


class Reading:
    """`text` is `written`, folded and blanked, place for place. Both begin and end with "\\n"."""

    def __init__(self, page: Page, without: Collection[str] = ()) -> None:
        lines = page.text[:MAX_CHARACTERS].split("\n")
        menus = set() if "menus" in without else _menus(page, lines)
        kept = [
            i for i, line in enumerate(lines) if line not in menus or lines[i - 1][-1:] in "：:"
        ]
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
