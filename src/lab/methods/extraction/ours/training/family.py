"""A training page and its variations, as one lot with its labels, weights and features."""

from random import Random

import numpy as np

from lab.methods.extraction.ours import features, grams
from lab.methods.extraction.ours.features import page as page_features
from lab.methods.extraction.ours.features import repeats, writing
from lab.methods.extraction.ours.features.standing import NO_HEADLINE
from lab.methods.extraction.ours.features.table import Table
from lab.methods.extraction.ours.headline.choice import Choices, headline_text, lines_of_headline
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.training.labels import in_gold, words_only
from lab.methods.extraction.ours.training.variations import Original, is_thread, variation

_VARIATION_WEIGHT = 0.2  # beside a real page
_CHINESE_VARIATIONS = 3  # for each that another page gets
_BASE_PAGE_SIZE = 200  # letters added to every page, and to every block, when blocks are weighed
_BASE_BLOCK_SIZE = 30
_BASE_HEADLINE_WEIGHT = 0.2  # to which a Chinese page adds 1


class Family:
    """It has nothing that a fit changes, so the folds of a cross-validation share it."""

    def __init__(self, original: Original, title: str, n_variations: int, rng: Random) -> None:
        n_copies = n_variations * (_CHINESE_VARIATIONS if original.is_chinese else 1)
        members = [(original.page, original.is_body)]
        members += [variation(original, rng) for _ in range(n_copies)]
        lot = Lot([page for page, _ in members])
        self.lot = lot
        self.is_body = np.concatenate([is_body for _, is_body in members])

        page_weights = [1, *[_VARIATION_WEIGHT / max(n_variations, 1)] * n_copies]
        self.sample_weight = lot.per_block(page_weights) * _block_weights(lot, self.is_body)
        self.body_grams, self.other_grams = _grams_of_first_page(lot, self.is_body)
        self.headlines = Choices.of(lot)
        self.right_headlines = _right_headlines(lot, self.headlines, self.is_body, title)
        self.right_headlines *= np.repeat(page_weights, self.headlines.n_by_page)

        table = Table.of(features.OF_A_LOT, lot)
        self.table = Table(table.names, table.hundredths.astype(np.int16))  # for half the memory
        lot.forget_results()

    @classmethod
    def of(cls, page: ParsedPage, gold: str, title: str, n_variations: int) -> "Family | None":
        """Return a page's family, or None if none of its blocks is in the gold."""
        key = (gold, title, n_variations)
        if key not in page.cache:
            is_body = in_gold(page.texts, gold)
            page.cache[key] = None
            if is_body.any():
                original = Original(page, is_body, has_title=bool(title))
                page.cache[key] = cls(original, title, n_variations, Random(gold))
        family: Family | None = page.cache[key]
        return family


def _block_weights(lot: Lot, is_body: np.ndarray) -> np.ndarray:
    """Weigh a block by what it can do to its page's F1, so that long pages do not rule."""
    size = writing.size(lot)
    body_size = lot.page_total(size * is_body)
    page_size = body_size + lot.page_total(repeats.prose(lot)) / 2 + _BASE_PAGE_SIZE
    share_of_page = (size + _BASE_BLOCK_SIZE) / page_size
    share_of_body = is_body * size / (body_size + 1)  # which is large if the body is short
    # Chinese pages and threads are few, and are what we most need to get right.
    importance = (1 + page_features.is_chinese(lot)) * (1 + lot.per_block(is_thread(lot, is_body)))
    return importance * np.maximum(share_of_page, share_of_body / 2)


def _grams_of_first_page(lot: Lot, is_body: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the distinct grams of its body, and those of its other blocks."""
    first_page = lot.blocks_of(0)
    in_body = is_body[first_page].repeat(grams.lengths(lot)[first_page] + 1)
    of_page = grams.grams(lot)[: len(in_body)]
    return np.unique(of_page[in_body]), np.unique(of_page[~in_body])


def _right_headlines(lot: Lot, choices: Choices, is_body: np.ndarray, title: str) -> np.ndarray:
    """Weigh each page's right choice: of those that give the title, the nearest to the body."""
    weights = np.zeros(len(choices.positions))
    wanted = words_only(title)
    if not wanted:
        return weights
    starts = choices.n_by_page.cumsum() - choices.n_by_page
    for number, page in enumerate(lot.pages):
        blocks = lot.blocks_of(number)
        above_body = is_body[blocks].argmax() - 1
        distances = {}
        for choice in range(starts[number], starts[number] + choices.n_by_page[number]):
            position = choices.positions[choice]
            lines = [page.texts[line] for line in lines_of_headline(lot, number, position)]
            if words_only(headline_text(lines, page.head)) == wanted:
                is_block = position != NO_HEADLINE
                distances[choice] = abs(position - above_body) if is_block else len(page.texts)
        if distances:
            nearest = min(distances, key=distances.__getitem__)
            weights[nearest] = _BASE_HEADLINE_WEIGHT + page_features.is_chinese(lot)[blocks.start]
    return weights
