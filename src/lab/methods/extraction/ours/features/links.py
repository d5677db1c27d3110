"""Features of a block's links."""

from itertools import chain

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features.table import Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot

# Shares of a block's characters that are inside links
ALL_LINK = 0.9
MAINLY_LINK = 0.4


@once_per_lot
def link_share(lot: Lot) -> np.ndarray:
    linked = chain.from_iterable(page.layout.linked_lengths for page in lot.pages)
    return np.minimum(np.fromiter(linked, int, lot.n_blocks) / grams.lengths(lot), 1)


@once_per_lot
def has_a_link(lot: Lot) -> np.ndarray:
    return link_share(lot) > 0


@once_per_lot
def is_all_link(lot: Lot) -> np.ndarray:
    return link_share(lot) > ALL_LINK


def begins_with_a_link(lot: Lot) -> np.ndarray:
    boxes = boxes_of(lot)
    return boxes.have("link_first")[boxes.own]


FEATURES: list[Feature] = [link_share, begins_with_a_link]
