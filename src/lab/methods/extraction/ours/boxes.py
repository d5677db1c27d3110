"""The boxes of a lot's pages, numbered as one run, and sums over them."""

from collections.abc import Iterable
from itertools import chain

import numpy as np

from lab.methods.extraction.ours.lot import Lot, exact, first_alike, once_per_lot
from lab.methods.extraction.ours.parsing.hints import BIT
from lab.methods.extraction.ours.parsing.layout import box_ends

N_LEVELS = 4  # of the boxes around a block that features look at


class Groups:
    """A division of a lot's blocks into groups, each of which is within one page."""

    def __init__(self, keys: np.ndarray) -> None:
        self.of_block = keys
        self.n_blocks = np.bincount(keys)[keys]  # for each block, in its group

    def total(self, column: np.ndarray) -> np.ndarray:
        """Give each block the sum of its group."""
        return np.bincount(self.of_block, column)[self.of_block]

    def mean(self, column: np.ndarray) -> np.ndarray:
        return self.total(column) / self.n_blocks


class Boxes:
    """How a lot's blocks nest. A page's last box holds all its blocks, and is its own parent."""

    def __init__(self, lot: Lot) -> None:
        layouts = [page.layout for page in lot.pages]
        n_by_page = np.array([len(layout.box_starts) for layout in layouts], int)
        self.first_of_page = n_by_page.cumsum() - n_by_page

        # For each block
        own_in_page = _joined(layout.own_boxes for layout in layouts)
        self.own = own_in_page + lot.per_block(self.first_of_page)

        # For each box
        self.page = np.arange(len(layouts)).repeat(n_by_page)
        self.start = _joined(layout.box_starts for layout in layouts) + lot.page_starts[self.page]
        self.end = box_ends(self.own, len(self.start))
        self.n_blocks = self.end - self.start
        self.is_whole_page = self.n_blocks == lot.page_lengths[self.page]
        self.parent = _parents(self.start, self.is_whole_page)
        self.hints = _joined(layout.box_hints for layout in layouts)
        self.style = first_alike(layout.box_styles for layout in layouts)
        # Twins have the same style, and so have their parents, as the posts of a thread do.
        self.twins = _pairs(self.style, self.style[self.parent])

        # For each level, from the nearest, the box that is around each block's own
        self.around = [self.parent[self.own]]
        while len(self.around) < N_LEVELS:
            self.around.append(self.parent[self.around[-1]])

        # Four senses in which blocks are styled alike. Such blocks tend to share a fate.
        own_twins = self.twins[self.own]
        self.alike = {
            "twins": Groups(own_twins),
            "in_twin_boxes": Groups(self.twins[self.around[0]]),
            "same_style": Groups(self.style[self.own]),
            "same_path": Groups(_pairs(own_twins, self.twins[self.around[1]])),
        }

    def have(self, hint: str) -> np.ndarray:
        """Return whether each box has a hint, or a mark."""
        return self.hints & BIT[hint] != 0

    def totals(self, column: np.ndarray) -> np.ndarray:
        """Return each box's sum of its blocks."""
        running = np.concatenate([[0], exact(column).cumsum()])
        return running[self.end] - running[self.start]

    def enclosing(self, chosen: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        """Give each block the summed `weights` of the `chosen` boxes that hold it, up to 1."""
        numbers = np.flatnonzero(chosen)
        of_chosen = exact(np.broadcast_to(weights, chosen.shape)[numbers])
        opened = np.bincount(self.start[numbers], of_chosen, len(self.own) + 1)
        closed = np.bincount(self.end[numbers], of_chosen, len(self.own) + 1)
        return np.minimum((opened - closed)[:-1].cumsum(), 1)


@once_per_lot
def boxes_of(lot: Lot) -> Boxes:
    return Boxes(lot)


def _joined(lists: Iterable[list[int]]) -> np.ndarray:
    return np.fromiter(chain.from_iterable(lists), np.int64)


def _pairs(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Number the distinct pairs of two keys."""
    return np.unique((first << 32) + second, return_inverse=True)[1]


def _parents(start: np.ndarray, is_whole_page: np.ndarray) -> np.ndarray:
    """Return each box's parent, which is the first later box that starts no later than it does."""
    boxes = np.arange(len(start))
    parent = np.where(is_whole_page, boxes, boxes + 1)
    searching = boxes
    while len(searching := searching[start[parent[searching]] > start[searching]]):
        # That guess starts too late, and so does every box that its own search has passed.
        parent[searching] = parent[parent[searching]]
    return parent
