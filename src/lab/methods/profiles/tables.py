"""Labelled fields. `Page.text` gives each cell a line, so a row below is some lines further on."""

import re

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.values import folded
from lab.text.normalise import unspaced

MAX_COLUMNS = 12
MAX_CELL = 200


class Table:
    """`places` has the kind of each known label, and where its value may start."""

    def __init__(self, text: str) -> None:
        self.text = text
        labels = [(str(label.lastgroup), label.end()) for label in patterns.LABEL.finditer(text)]
        row = [(kind, at) for kind, at in labels if text[at - 1] == "\n" and kind != "research"]

        def fits(lines: int) -> int:
            cells = ((kind, self._down(at, lines)) for kind, at in row[:MAX_COLUMNS])
            return sum(
                bool(patterns.VALUES[kind].match(text, at)) and not patterns.HEADING.match(text, at)
                for kind, at in cells
            )

        # Values stand below their labels if that explains more of them; one may be chance.
        beside = max(fits(0), 1)
        lines = max(range(MAX_COLUMNS), key=fits) if beside < len(row) else 0
        self.lines = lines if fits(lines) > beside else 0
        self.places = [(kind, self._down(at, self.lines)) for kind, at in labels]

    def _down(self, at: int, lines: int) -> int:
        for _ in range(lines if self.text[at - 1] == "\n" else 0):
            at = self.text.find("\n", at, at + MAX_CELL) + 1 or at
        return at

    def value_of(self, label: str, written: str, start: int, end: int) -> Field | None:
        """What follows any label, up to the next. Without a colon, prose may hold the word too."""
        word = patterns.spaced(unspaced(folded(label)).rstrip(":："))
        for way in (rf"{word}】? ?[:：]\s?", rf"(?<=[\s【]){word}】?\s", rf"{word}(?![\W的是为])"):
            if found := re.compile(way, re.I).search(self.text, start, end):
                at = self._down(found.end(), self.lines)
                stop = patterns.NEXT_LABEL.search(self.text, at, at + MAX_CELL)
                value = written[at : stop.start() if stop else at + MAX_CELL].rstrip(" ，,")
                return Field(value, value, at) if value and value[-1] not in ":：" else None
        return None
