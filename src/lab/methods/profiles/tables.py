"""Labelled fields. `Page.text` gives each cell a line, so a row below is some lines further on."""

from lab.methods.profiles import patterns
from lab.methods.profiles.fields import Field
from lab.methods.profiles.values import read

MAX_COLUMNS = 12
MAX_CELL = 200
Place = tuple[str, int]  # the kind of a label, and where its value may start
Cell = tuple[str, Field]


def labelled(text: str, written: str) -> list[Cell]:
    """Values beside their labels, or below them if that explains more of the labels."""

    def cells(places: list[Place]) -> list[Cell]:
        found = ((k, read(k, patterns.VALUES[k].match(text, at), written)) for k, at in places)
        return [(kind, field) for kind, field in found if field]

    def down(places: list[Place], lines: int) -> list[Place]:
        for _ in range(lines):
            ends = ((kind, text.find("\n", at, at + MAX_CELL)) for kind, at in places)
            places = [(kind, end + 1) for kind, end in ends if end > 0]
        return places

    labels = [(str(label.lastgroup), label.end()) for label in patterns.LABEL.finditer(text)]
    inline = cells([(kind, at) for kind, at in labels if text[at - 1] != "\n"])
    row = [(kind, at) for kind, at in labels if text[at - 1] == "\n"]
    best, next_row = cells(row), []
    for width in range(2, MAX_COLUMNS + 1):
        row = down(row, 1)
        # One value that fits may be chance; two at the same distance are a row.
        if len(below := cells(row)) > max(len(best), 1):
            best, next_row = below, cells(down(row, width))
    # A name in the next row too is a rival, which makes the table a staff list.
    rivals = [(k, f) for k, f in next_row if k == "name" and patterns.SURNAMED.match(text, f.start)]
    return inline + best + rivals
