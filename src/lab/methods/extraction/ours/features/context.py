"""Features of where a block stands towards the body, as an earlier round has guessed it."""

from functools import cached_property

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import writing
from lab.methods.extraction.ours.features.table import Columns, Feature
from lab.methods.extraction.ours.lot import TINY, Lot, exact

_DOUBT_EXPONENT = 1.5  # doubtful text counts for less, or a long list would outweigh the body
_NEAR_FIT = 0.03  # a box this much worse in F1 than the best is 1/e as likely to be the container
_FULL_PARAGRAPH_SIZE = 200
_WINDOW = 5  # blocks
_LEAST_PROBABILITY = 0.01  # keeps log odds finite


class Guess:
    """A lot, and each block's probability of being body."""

    def __init__(self, lot: Lot, probability: np.ndarray) -> None:
        self.lot = lot
        self.boxes = boxes_of(lot)
        self.probability = probability
        self.size = writing.size(lot)
        self.box_size = self.boxes.totals(self.size)
        # The expected size of the body in each block, box and page
        self.body = exact(probability**_DOUBT_EXPONENT * self.size) + TINY
        self.box_body = self.boxes.totals(self.body)
        self.page_body = lot.page_total(self.body)
        # How surely each block is a paragraph of the body, and not just one of its short lines
        self.paragraph = probability * np.sqrt(np.minimum(self.size / _FULL_PARAGRAPH_SIZE, 1))

    @cached_property
    def in_container(self) -> np.ndarray:
        """The probability that each block is in the one box that best matches the body."""
        boxes = self.boxes
        f1 = 2 * self.box_body / (self.box_size + self.page_body[boxes.start])
        best_f1 = np.zeros(len(self.lot.pages))
        np.maximum.at(best_f1, boxes.page, f1)
        odds = np.exp((f1 - best_f1[boxes.page]) / _NEAR_FIT)
        shares = odds / np.bincount(boxes.page, odds)[boxes.page]
        return boxes.enclosing(shares > TINY, shares)


def _log_odds(probability: np.ndarray) -> np.ndarray:
    return np.log((probability + _LEAST_PROBABILITY) / (1 - probability + _LEAST_PROBABILITY)) / 3


def guessed(guess: Guess) -> Columns:
    return {"probability": guess.probability, "log_odds": _log_odds(guess.probability)}


def in_container(guess: Guess) -> Columns:
    return {"probability": guess.in_container, "log_odds": _log_odds(guess.in_container)}


def recall_around(guess: Guess) -> Columns:
    """The share of the body that is in the box at each level around the block."""
    levels = enumerate(guess.boxes.around, start=1)
    return {str(level): guess.box_body[box] / guess.page_body for level, box in levels}


def precision_of_alike(guess: Guess) -> Columns:
    """The share of the text that is styled like the block that is body."""
    senses = guess.boxes.alike.items()
    return {sense: group.total(guess.body) / group.total(guess.size) for sense, group in senses}


def guessed_of(guess: Guess) -> Columns:
    lot = guess.lot
    return {
        "previous_block": lot.shifted(guess.probability, -1),
        "next_block": lot.shifted(guess.probability, 1),
        "blocks_before": lot.sum_within(guess.probability, -_WINDOW, -1) / _WINDOW,
        "blocks_after": lot.sum_within(guess.probability, 1, _WINDOW) / _WINDOW,
    }


def paragraph(guess: Guess) -> Columns:
    """Lists and subheadings look unlike paragraphs, but lie among them."""
    lot = guess.lot
    before = lot.greatest_before(guess.paragraph)
    after = lot.greatest_after(guess.paragraph)
    return {
        "just_before": lot.shifted(guess.paragraph, -1),
        "just_after": lot.shifted(guess.paragraph, 1),
        "before": before,
        "after": after,
        "on_both_sides": np.minimum(before, after),
    }


def page_body(guess: Guess) -> np.ndarray:
    return np.log1p(guess.page_body / 100) / 3


FEATURES: list[Feature] = [
    guessed,
    in_container,
    recall_around,
    precision_of_alike,
    guessed_of,
    paragraph,
    page_body,
]
