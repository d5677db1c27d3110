"""A lot's text as arrays of characters and of grams.

A gram is two Chinese characters or four letters, hashed to a number. One begins at each character.
"""

import numpy as np

from lab.methods.extraction.ours.lot import Lot, once_per_lot
from lab.text.codes import code_points

GRAM_BITS = 16
N_GRAMS = 1 << GRAM_BITS

_MAX_GRAM_LENGTH = 4
_FIRST_WIDE_CODE = 0x2000  # from here on, two characters make a gram
# Capitals count as small letters, and every digit as 0.
_FOLDED = np.arange(0x10000, dtype=np.uint32)
_FOLDED[ord("A") : ord("Z") + 1] += ord("a") - ord("A")
_FOLDED[ord("0") : ord("9") + 1] = ord("0")
# Knuth's multipliers for hashing, of 16 and of 32 bits
_HASH_16 = 40503
_HASH_32 = 2654435761


def hashed(codes: np.ndarray) -> np.ndarray:
    """Return the gram that begins at each code point."""
    padding = np.zeros(_MAX_GRAM_LENGTH - 1, np.uint32)
    folded = np.concatenate([_FOLDED.take(codes, mode="clip"), padding])
    pairs = folded[:-1] * _HASH_16 + folded[1:]
    second_pairs = pairs[2:] * (codes < _FIRST_WIDE_CODE)
    mixed = pairs[:-2] + second_pairs * _HASH_32
    return ((mixed * _HASH_32) >> (32 - GRAM_BITS)).astype(np.uint16)


@once_per_lot
def lengths(lot: Lot) -> np.ndarray:
    """Return each block's number of characters."""
    return np.fromiter(map(len, lot.texts), int, lot.n_blocks)


@once_per_lot
def first_characters(lot: Lot) -> np.ndarray:
    """Return where each block begins among the `characters`."""
    with_newline = lengths(lot) + 1
    return with_newline.cumsum() - with_newline


@once_per_lot
def characters(lot: Lot) -> np.ndarray:
    """Return the code points of all the blocks, with a newline after each."""
    return code_points("\n".join([*lot.texts, ""]))


@once_per_lot
def grams(lot: Lot) -> np.ndarray:
    """Return the gram at each of the `characters`."""
    found = hashed(characters(lot))
    for end in lot.page_sums(lengths(lot) + 1).cumsum().astype(int).tolist():
        found[max(end - _MAX_GRAM_LENGTH + 1, 0) : end] = 0  # these would run into the next page
    return found


def block_sums(lot: Lot, by_character: np.ndarray) -> np.ndarray:
    """Return each block's sum of an integer or a bool that each of the `characters` has."""
    return np.add.reduceat(by_character, first_characters(lot), dtype=np.int64)
