"""Features of where a block stands in its page, and in how large a company."""

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import Lot, once_per_lot


def blocks_before(lot: Lot) -> np.ndarray:
    """The share of the page's blocks that are before this one."""
    return lot.position / lot.per_block(lot.page_lengths)


def prose_so_far(lot: Lot) -> np.ndarray:
    return lot.sum_so_far(prose(lot)) / lot.page_total(prose(lot))


def share_of_prose(lot: Lot) -> np.ndarray:
    return np.sqrt(prose(lot) / lot.page_total(prose(lot)))


def blocks_around(lot: Lot) -> Columns:
    """The number of blocks in the box at each level around the block."""
    boxes = boxes_of(lot)
    log_counts = np.log(boxes.n_blocks) / 4
    return {str(level): log_counts[box] for level, box in enumerate(boxes.around, start=1)}


@once_per_lot
def blocks_alike(lot: Lot) -> Columns:
    """The number of blocks that are styled like this one, in each sense."""
    return {sense: np.log(groups.n_blocks) / 3 for sense, groups in boxes_of(lot).alike.items()}


FEATURES: list[Feature] = [blocks_before, prose_so_far, share_of_prose, blocks_around, blocks_alike]
