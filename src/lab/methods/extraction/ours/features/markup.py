"""Features of the tags and class names around a block, as `parsing.hints` reads them."""

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot
from lab.methods.extraction.ours.parsing.hints import HINTS

_OF_OWN_BOX = [
    "body",
    "header",
    "byline",
    "caption",
    "quote",
    "paragraph",
    "heading",
    "h1",
    "item",
    "cell",
    "bold",
    "picture",
    "line_break",
]
_OF_ANY_SIZE = ["main", "article", "body", "comment", "hidden"]


@once_per_lot
def inside(lot: Lot) -> Columns:
    """How far the block is inside a box with each hint, from 0 to 1.

    A box counts by the share of the page's prose that it leaves out, because a name such as
    "layout-sidebar" tells little if it is on the whole page.
    """
    boxes = boxes_of(lot)
    share_of_prose = boxes.totals(prose(lot)) / lot.page_sums(prose(lot))[boxes.page]
    weights = np.maximum(1 - share_of_prose, 0)
    return {hint: boxes.enclosing(boxes.have(hint), weights) for hint in HINTS}


@once_per_lot
def own_box(lot: Lot) -> Columns:
    """Whether the block's own box has each hint or mark."""
    boxes = boxes_of(lot)
    return {hint: boxes.have(hint)[boxes.own] for hint in _OF_OWN_BOX}


@once_per_lot
def under(lot: Lot) -> Columns:
    """Half for each box with the hint that holds the block, however large it is, up to 1."""
    boxes = boxes_of(lot)
    is_part = ~boxes.is_whole_page
    return {hint: boxes.enclosing(boxes.have(hint) & is_part, 0.5) for hint in _OF_ANY_SIZE}


def inside_any(lot: Lot, hints: list[str]) -> np.ndarray:
    """Return the greatest of `inside` over some hints."""
    return np.max([inside(lot)[hint] for hint in hints], axis=0)


FEATURES: list[Feature] = [inside, own_box, under]
