"""Features of whether a block's words are elsewhere on its page."""

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.features import links, writing
from lab.methods.extraction.ours.features.table import Feature
from lab.methods.extraction.ours.lot import Lot, first_alike, once_per_lot

_FULL_PROSE_SIZE = 80  # a smaller block counts as prose only in part
_LEAST_PROSE = 2.0**-10  # so that no page has none, which shares would divide by
_OPENING_LENGTH = 24  # characters by which a block and the description are compared
_MIN_DESCRIPTION_LENGTH = 11
_MAX_DESCRIPTION_LENGTH = 1000


@once_per_lot
def first_copy(lot: Lot) -> np.ndarray:
    """Return the first block of each block's page that has the same text."""
    return first_alike(page.texts for page in lot.pages)


@once_per_lot
def prose(lot: Lot) -> np.ndarray:
    """Return how much of each block's size is running text: long, not linked, and not a repeat."""
    size = writing.size(lot)
    unlinked = size * (1 - links.link_share(lot)) * np.minimum(size / _FULL_PROSE_SIZE, 1)
    return np.where(is_a_repeat(lot), 0, unlinked) + _LEAST_PROSE


def is_a_repeat(lot: Lot) -> np.ndarray:
    return first_copy(lot) != lot.blocks


def copies(lot: Lot) -> np.ndarray:
    return np.log(np.bincount(first_copy(lot))[first_copy(lot)])


@once_per_lot
def copies_but_for_digits(lot: Lot) -> np.ndarray:
    """Short blocks that differ only in their numbers, such as 积分 137, are a form's fields."""
    is_digit = writing.character_kinds(lot) == writing.KINDS.index("digits")
    codes = np.where(is_digit, 0, grams.characters(lot))
    checksums = grams.block_sums(lot, codes * codes)
    keys = checksums * len(lot.pages) + lot.page_of
    _, form, n_of_form = np.unique(keys, return_inverse=True, return_counts=True)
    return np.where(writing.size(lot) < writing.SENTENCE_SIZE, np.log(n_of_form[form]), 0)


@once_per_lot
def is_in_description(lot: Lot) -> np.ndarray:
    """Whether the page's description begins with the block's words, or quotes them."""
    is_long_enough = writing.size(lot) > writing.SENTENCE_SIZE / 2
    is_telling = is_long_enough & ~links.is_all_link(lot)
    descriptions = [page.head.description[:_MAX_DESCRIPTION_LENGTH] for page in lot.pages]
    is_described = lot.per_block([len(text) >= _MIN_DESCRIPTION_LENGTH for text in descriptions])
    blocks = np.flatnonzero(is_telling & is_described)

    found = np.zeros(lot.n_blocks, bool)
    for block, page in zip(blocks.tolist(), lot.page_of[blocks].tolist(), strict=True):
        text = lot.texts[block]
        description = descriptions[page]
        if description[:_OPENING_LENGTH] in text or text[:_OPENING_LENGTH] in description:
            found[block] = True
    return found


FEATURES: list[Feature] = [is_a_repeat, copies, copies_but_for_digits, is_in_description]
