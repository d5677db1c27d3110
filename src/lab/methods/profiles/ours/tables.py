"""Labelled fields. `Page.text` gives each cell a line, so a row below is some lines further on."""

import re

from lab.methods.profiles.fields import Field
from lab.methods.profiles.ours import patterns
from lab.methods.profiles.ours.values import folded
from lab.pages.page import Page
from lab.text.normalise import HAN, unspaced

MAX_COLUMNS = 12
MAX_CELL = 200


class Table:
    """`places` has the kind of each known label, and where its value may start."""

    def __init__(self, text: str) -> None:
        self.text = text
        labels = [(str(label.lastgroup), label.end()) for label in patterns.LABEL.finditer(text)]
        row = [(kind, at) for kind, at in labels if text[at - 1] == "\n" and kind != "research"]

        def fitting(lines: int) -> list[int]:
            cells = ((kind, at, self._down(at, lines)) for kind, at in row[:MAX_COLUMNS])
            return [
                at
                for kind, at, below in cells
                if patterns.VALUES[kind].match(text, below)
                and not patterns.HEADING.match(text, below)
            ]

        # Values stand below their labels if that explains more of them; one may be chance.
        beside = max(len(fitting(0)), 1)
        lines = max(range(MAX_COLUMNS if beside < len(row) else 1), key=lambda n: len(fitting(n)))
        self.lines = lines if len(fitting(lines)) > beside else 0
        self._header = fitting(lines) if self.lines else []
        self.places = [(kind, self._place(at)) for kind, at in labels]

    def _place(self, at: int) -> int:
        """A label outside the header rows, such as a later section's, has its value next to it."""
        near = (sorted((at, cell)) for cell in self._header if abs(at - cell) < MAX_CELL)
        in_header = any(self.text.count("\n", *span) < self.lines for span in near)
        return self._down(at, self.lines * in_header)

    def _down(self, at: int, lines: int) -> int:
        for _ in range(lines if self.text[at - 1] == "\n" else 0):
            at = self.text.find("\n", at, at + MAX_CELL) + 1 or at
        return at

    def value_of(self, label: str, page: Page, written: str, start: int, end: int) -> Field | None:
        """What follows any label, up to the next. A whole label is preferred to the end of one."""
        label = unspaced(folded(label)).rstrip(":：")
        word = rf"(?<![A-Za-z]){patterns.spaced(label)}{patterns.GLOSS}[】）)]?"
        colon = rf"{word}(?: ?/ ?[{HAN}]{{2,6}})? ?[:：]\s?"
        ways = [rf"(?<![{HAN}]){colon}", rf"(?<=[\s【]){word}\s", colon]
        if len(label) > 3 or patterns.HEADING.fullmatch(label):  # prose may hold a shorter one
            ways.append(rf"{patterns.spaced(label)}(?![\W的是为]|[{HAN}]{{1,3}}[:：])")
        for way in ways:
            if found := re.compile(way, re.I).search(self.text, start, end):
                at = self._place(found.end())
                if self.text[at - 1] == "\n" and _left_blank(page, found[0], at > found.end()):
                    return None
                stop = patterns.NEXT_LABEL.search(self.text, at, at + MAX_CELL)
                value = written[at : stop.start() if stop else at + MAX_CELL].rstrip(" ，,")
                return Field(value, value, at) if value and value[-1] not in ":：" else None
        return None


def _left_blank(page: Page, label: str, below: bool) -> bool:
    """Whether the cell for this label's value is empty, and so has no line in the page's text."""
    rows = [list(row.iter()) for row in page.dom.css("tr,dl")]
    for row, under in zip(rows, [*rows[1:], []], strict=False):
        for cell, value in zip(row, under if below else row[1:], strict=False):
            if folded(unspaced(cell.text())).endswith(unspaced(label)):
                return not value.text().strip()
    return False
