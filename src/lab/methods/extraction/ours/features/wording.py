"""Features of how like a body's a block's words are, by the odds that were learnt for each gram."""

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot

ODDS_SCALE = 10  # a gram's log odds are a whole number of tenths
_PRIOR_LENGTH = 4  # characters of neutral text, which keep a very short block's mean near 0


class Wording:
    """A lot, and its blocks' log odds. `gram_odds` has each gram's, of being in a body."""

    def __init__(self, lot: Lot, gram_odds: np.ndarray) -> None:
        self.lot = lot
        self.total = grams.block_sums(lot, gram_odds.take(grams.grams(lot))) / ODDS_SCALE
        self.mean = self.total / (grams.lengths(lot) + _PRIOR_LENGTH)


def total_odds(wording: Wording) -> np.ndarray:
    return np.arcsinh(wording.total / 10) / 2  # like a logarithm, but for either sign


def mean_odds(wording: Wording) -> np.ndarray:
    return wording.mean


def mean_odds_of(wording: Wording) -> Columns:
    """The same of the block's company."""
    lot = wording.lot
    boxes = boxes_of(lot)
    alike = boxes.alike
    of_box = boxes.totals(wording.mean) / boxes.n_blocks
    return {
        "previous_block": lot.shifted(wording.mean, -1),
        "next_block": lot.shifted(wording.mean, 1),
        "parent": of_box[boxes.around[0]],
        "grandparent": of_box[boxes.around[1]],
        "twins": alike["twins"].mean(wording.mean),
        "twin_boxes": alike["in_twin_boxes"].mean(wording.mean),
    }


FEATURES: list[Feature] = [total_odds, mean_odds, mean_odds_of]
