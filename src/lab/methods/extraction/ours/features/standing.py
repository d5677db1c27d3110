"""Features of where a block stands towards its page's headline."""

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import links, writing
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.table import Feature
from lab.methods.extraction.ours.lot import Lot

NO_HEADLINE = -1  # so that every block is below it

# After so many letters, a block is only 1/e as near to the headline.
_LINKED_LETTERS_TO_FADE = 100
_LETTERS_TO_FADE = 1000
_PROSE_WEIGHT = 0.25  # beside linked text, as prose is more likely to be the article itself
_WEIGHT_PER_BOX = 0.15


class Standing:
    """A lot, and the position of each page's headline in its page."""

    def __init__(self, lot: Lot, headlines: np.ndarray) -> None:
        self.lot = lot
        self.headlines = headlines
        self.distance = lot.position - lot.per_block(headlines)  # in blocks; negative above it
        self.linked_size = writing.size(lot) * links.link_share(lot)

    def since_headline(self, column: np.ndarray) -> np.ndarray:
        return self.lot.sum_so_far(np.where(self.distance > 0, column, 0))


def page_has_a_headline(standing: Standing) -> np.ndarray:
    return standing.lot.per_block(standing.headlines != NO_HEADLINE)


def is_the_headline(standing: Standing) -> np.ndarray:
    return standing.distance == 0


def is_below_headline(standing: Standing) -> np.ndarray:
    return standing.distance > 0


def blocks_from_headline(standing: Standing) -> np.ndarray:
    return np.log1p(abs(standing.distance)) / 4


def little_text_since_headline(standing: Standing) -> np.ndarray:
    passed = standing.since_headline(standing.linked_size + _PROSE_WEIGHT * prose(standing.lot))
    return np.where(standing.distance > 0, np.exp(-passed / _LETTERS_TO_FADE), 0)


def few_links_since_headline(standing: Standing) -> np.ndarray:
    passed = standing.since_headline(standing.linked_size)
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
    blocks_from_headline,
    little_text_since_headline,
    few_links_since_headline,
    boxes_without_headline,
]
