"""One page's share of a lot, for the rules that read a page at a time."""

from collections.abc import Callable

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, markup, writing
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.parsing.hints import BIT

FRAME = 5  # so many blocks above and below a body may still be about it, as its credits are

_PLACE_LENGTH = 12
_FURNITURE = ["menu", "nav_tag", "footer", "footer_tag", "dialog", "advert"]


class PageInLot:
    """Here a block is known by its position in its own page."""

    def __init__(self, lot: Lot, number: int) -> None:
        self.lot = lot
        self.number = number
        self.parsed = lot.pages[number]
        self.layout = self.parsed.layout
        self.head = self.parsed.head
        self.texts = self.parsed.texts
        self.blocks = lot.blocks_of(number)

    def column(self, feature: Callable[[Lot], np.ndarray]) -> np.ndarray:
        """Return the page's part of a column of the lot."""
        return self.lot.result_of(feature)[self.blocks]

    @property
    def size(self) -> np.ndarray:
        return self.column(writing.size)

    @property
    def link_share(self) -> np.ndarray:
        return self.column(links.link_share)

    def inside(self, hint: str) -> np.ndarray:
        return markup.inside(self.lot)[hint][self.blocks]

    def n_alike(self, sense: str = "twins") -> np.ndarray:
        """Return how many blocks are styled like each, in one of the senses of `Boxes.alike`."""
        return boxes_of(self.lot).alike[sense].n_blocks[self.blocks]

    def style(self, block: int) -> str:
        """Return the tags and first classes of the elements that hold just this block."""
        return self.layout.box_styles[self.layout.own_boxes[block]]

    def is_heading(self, block: int) -> bool:
        hints = self.layout.box_hints[self.layout.own_boxes[block]]
        return bool(hints & (BIT["h1"] | BIT["heading"]))

    def place(self, block: int) -> str:
        """Return a name for the block's place, which is the same on a site's other pages.

        That of a <p> in a <div class="footer"> is "p divfooter".
        """
        boxes = boxes_of(self.lot)
        parent = boxes.around[0][self.blocks.start + block] - boxes.first_of_page[self.number]
        # A style begins with the innermost element. The wrappers after it may vary.
        styles = [self.style(block), self.layout.box_styles[parent]]
        return " ".join(style[:_PLACE_LENGTH] for style in styles)

    def blocks_around(self, block: int, level: int = 0) -> range:
        """Return the blocks of a box around a block's own, where the nearest is at level 0."""
        boxes = boxes_of(self.lot)
        box = boxes.around[level][self.blocks.start + block]
        return range(boxes.start[box] - self.blocks.start, boxes.end[box] - self.blocks.start)


def is_furniture(lot: Lot) -> np.ndarray:
    """Whether each block is in a menu, a footer, a dialog or an advert."""
    return markup.inside_any(lot, _FURNITURE) >= 0.5
