"""A page as our method reads it: folded, without its menus, and with other people blanked."""

from bisect import bisect
from collections import Counter
from collections.abc import Collection
from itertools import accumulate, takewhile

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.values import folded
from lab.pages.page import Page
from lab.text.normalise import squeeze, unspaced

MAX_CHARACTERS = 50_000  # no page introduces its subject later than this
MAX_FOOTER = 500


def _menus(page: Page, lines: list[str]) -> set[str]:
    """Lines that are only ever links, breadcrumbs, and the footer."""
    links = Counter(squeeze(node.text()) for node in page.dom.tags("a"))
    marked = (unspaced(node.text()) for node in page.dom.css("footer,[class*=foot],[id*=foot]"))
    footer = "".join(text for text in marked if len(text) < MAX_FOOTER)
    menus = set(takewhile(lambda line: unspaced(line) in footer, reversed(lines[1:])))
    items = {line: [line] if line in links else line.replace("|", " ").split() for line in lines}
    linked = [line for line in lines if links.keys() >= set(items[line]) and "@" not in line]
    plain = Counter(item for line in linked for item in items[line]) - links
    menus |= {line for line in linked if line not in plain and line not in page.title}
    return menus | {line for line in lines if len(line) < 60 and patterns.TRAIL.search(line)}


class Reading:
    """`text` is `written`, folded and blanked, place for place. Both begin and end with "\\n"."""

    def __init__(self, page: Page, without: Collection[str] = ()) -> None:
        lines = page.text[:MAX_CHARACTERS].split("\n")
        menus = set() if "menus" in without else _menus(page, lines)
        starts = accumulate((len(line) + 1 for line in lines), initial=0)
        kept = [
            (line, start)
            for line, above, start in zip(lines, ["", *lines], starts, strict=False)
            if line not in menus or above.endswith(("：", ":"))
        ]
        self._in_page = [start for _, start in kept]
        self._starts = list(accumulate((len(line) + 1 for line, _ in kept), initial=1))
        self.written = "\n".join(["", *(line for line, _ in kept), ""])
        fold = str if "traditional" in without else folded
        self.text, self.title = fold(self.written), unspaced(fold(page.title[:200]))
        if "others" not in without:
            self.text = patterns.OTHERS.sub(lambda match: "_" * len(match[0]), self.text)

    def in_page(self, field: Field) -> Field:
        """The same field, with its place in `Page.text`."""
        line = bisect(self._starts, field.start) - 1
        start = self._in_page[line] + field.start - self._starts[line]
        return Field(field.value, field.evidence, start)
