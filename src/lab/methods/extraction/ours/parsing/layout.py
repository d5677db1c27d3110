"""A page's text as blocks, and the boxes that say how those nest.

A *block* is a run of text with no break in it, such as a paragraph, a table's cell or a menu's
item. A *box* is the run of blocks that an element holds. Elements that hold the same blocks make
one box, and each block has a box of its own. Both are known by their numbers, from 0.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
from selectolax.lexbor import LexborNode

from lab.methods.extraction.ours.parsing.hints import Attributes

# A box's style grows with each of its elements. It is cut, lest deep pages take quadratic time.
MAX_STYLE_LENGTH = 60

# A piece of linked text: its block, the link's address, and the text. A page may have thousands.
LinkPiece = tuple[int, str, str]


class Picture(NamedTuple):
    """An <img>, and where it stands among the blocks."""

    block: int  # the block that it is in, or else the next one
    beside: int  # the first block of the smallest element that holds both it and earlier text
    link: str  # the address of the link around it, or ""
    attributes: Attributes


class Box(NamedTuple):
    start: int  # its first block
    end: int  # the block after its last
    hints: int
    style: str


@dataclass(frozen=True)
class Layout:
    """The blocks in reading order, and the boxes, each of which comes after those inside it."""

    # For each block
    texts: list[str] = field(default_factory=list)
    linked_lengths: list[int] = field(default_factory=list)  # its characters inside links
    own_boxes: list[int] = field(default_factory=list)
    # For each box
    box_starts: list[int] = field(default_factory=list)
    box_hints: list[int] = field(default_factory=list)
    box_styles: list[str] = field(default_factory=list)  # its elements' styles, innermost first

    links: list[LinkPiece] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    elements: list[LexborNode] = field(default_factory=list)  # around each block, if asked for

    @classmethod
    def assemble(
        cls, texts: list[str], linked_lengths: list[int], boxes: Iterable[Box]
    ) -> "Layout":
        """Make a layout. Empty boxes are left out, and those of the same blocks become one."""
        merged = {(0, len(texts)): Box(0, len(texts), 0, "")}
        for box in boxes:
            if box.end == box.start:
                continue
            if inner := merged.get((box.start, box.end)):
                style = inner.style[:MAX_STYLE_LENGTH] + box.style
                box = Box(box.start, box.end, inner.hints | box.hints, style)
            merged[box.start, box.end] = box
        ordered = sorted(merged.values(), key=lambda box: (box.end, -box.start)) if texts else []
        return cls(
            texts,
            linked_lengths,
            own_boxes=[number for number, box in enumerate(ordered) if box.end - box.start == 1],
            box_starts=[box.start for box in ordered],
            box_hints=[box.hints for box in ordered],
            box_styles=[box.style for box in ordered],
        )

    def boxes(self) -> list[Box]:
        ends = box_ends(np.array(self.own_boxes, int), len(self.box_starts))
        return list(map(Box, self.box_starts, ends.tolist(), self.box_hints, self.box_styles))

    def only(self, keep: np.ndarray) -> "Layout":
        """Return the layout as if only some blocks were on the page. `keep` has a bool for each."""
        kept = np.flatnonzero(keep).tolist()
        renumbered = [0, *keep.cumsum().tolist()]
        boxes = [
            Box(renumbered[box.start], renumbered[box.end], box.hints, box.style)
            for box in self.boxes()
        ]
        texts = [self.texts[block] for block in kept]
        linked_lengths = [self.linked_lengths[block] for block in kept]
        links = [
            (renumbered[block], address, text)
            for block, address, text in self.links
            if block < len(keep) and keep[block]
        ]
        pictures = [
            picture._replace(block=renumbered[picture.block], beside=renumbered[picture.beside])
            for picture in self.pictures
        ]
        elements = [self.elements[block] for block in kept] if self.elements else []
        layout = Layout.assemble(texts, linked_lengths, boxes)
        return replace(layout, links=links, pictures=pictures, elements=elements)


def box_ends(own_boxes: np.ndarray, n_boxes: int) -> np.ndarray:
    """Return the block after each box's last. A box ends with the latest block that precedes it."""
    return np.bincount(own_boxes, minlength=n_boxes).cumsum()
