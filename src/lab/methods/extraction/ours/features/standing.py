"""Features of where a block stands towards its page's headline."""

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, writing
from lab.methods.extraction.ours.features.table import Feature
from lab.methods.extraction.ours.lot import Lot

NO_HEADLINE = -1  # so that every block is below it

_LINKED_LETTERS_TO_FADE = 100  # after so many, a block is only 1/e as near to the headline
_WEIGHT_PER_BOX = 0.15


class Standing:
    """A lot, and the position of each page's headline in its page."""

    def __init__(self, lot: Lot, headlines: np.ndarray) -> None:
        self.lot = lot
        self.headlines = headlines
        self.distance = lot.position - lot.per_block(headlines)  # in blocks; negative above it


def page_has_a_headline(standing: Standing) -> np.ndarray:
    return standing.lot.per_block(standing.headlines != NO_HEADLINE)


def is_the_headline(standing: Standing) -> np.ndarray:
    return standing.distance == 0


def is_below_headline(standing: Standing) -> np.ndarray:
    return standing.distance > 0


def few_links_since_headline(standing: Standing) -> np.ndarray:
    lot = standing.lot
    linked_size = writing.size(lot) * links.link_share(lot)
    passed = lot.sum_so_far(np.where(standing.distance > 0, linked_size, 0))
    return np.where(standing.distance > 0, np.exp(-passed / _LINKED_LETTERS_TO_FADE), 0)


def boxes_without_headline(standing: Standing) -> np.ndarray:
    """How many of the boxes around the block lack the headline, which is how far apart they are."""
    boxes = boxes_of(standing.lot)
    headline = (standing.lot.page_starts + standing.headlines)[boxes.page]
    return boxes.enclosing((headline < boxes.start) | (headline >= boxes.end), _WEIGHT_PER_BOX)


FEATURES: list[Feature] = [
    page_has_a_headline,
    is_the_headline,
    is_below_headline,
    few_links_since_headline,
    boxes_without_headline,
]
