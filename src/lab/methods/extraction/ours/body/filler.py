"""On a page without text of its own, the likeliest blocks are only what frames every page."""

import re

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import writing
from lab.methods.extraction.ours.features.writing import SENTENCE_SIZE
from lab.methods.extraction.ours.fields.labels import ANY_LABEL
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.page_in_lot import FRAME, PageInLot

_COPYRIGHT = re.compile("版[权權]所有|©|ICP|[Cc]opyright")
_LICENCE = re.compile(r"ICP ?[备证]\D{0,8}\d{6}")  # which a site in China must show in its footer
_BREADCRUMBS = re.compile(r"(?:[您你]?(?:当前|现在|所在)?的?位置 ?[:：]|首[页頁] ?[>›»/])")
# What a dateline is made of: labels with their short values, controls, dates and dividers
_PART_OF_A_DATELINE = re.compile(
    rf"(?:{ANY_LABEL})\w{{0,2}} ?[:：] ?[^\s:：，。]{{0,20}}(?=\s|$)|(?:{ANY_LABEL})\w{{0,2}}"
    r"|分[隔割]线|[顶踩]一下|关闭|收藏|返回|本页|窗口|顶部|[\W\d_年月日次大中小]"
)
_MAX_DATELINE_LENGTH = 150
_MAX_FILLER_BLOCKS = 5
_MAX_BANNER_SIZE = 4 * SENTENCE_SIZE
_MAX_FOOTER_SIZE = 2 * SENTENCE_SIZE
_MAX_LICENSED_FOOTER_SIZE = 8 * SENTENCE_SIZE


def is_hidden(lot: Lot) -> np.ndarray:
    boxes = boxes_of(lot)
    return boxes.enclosing(boxes.have("hidden")) > 0


def is_no_body(
    page: PageInLot, blocks: list[int], probability: np.ndarray, headline: range
) -> bool:
    """Whether the blocks that were chosen are all scraps, a footer, a banner or a dateline."""
    if _are_hidden_scraps(page, blocks) or _are_a_footer(page, blocks, probability, headline):
        return True
    if len(blocks) > _MAX_FILLER_BLOCKS:
        return False
    others = [block for block in blocks if not _says_nothing(page.texts[block])]
    return not others or _are_a_banner(page, others, headline)


def licensed_footer(page: PageInLot, headline: range) -> list[int]:
    """Return the lines, but not the sentences, of a small closing box with the site's licence."""
    for block in range(len(page.texts))[-FRAME:]:
        if _LICENCE.search(page.texts[block]):
            box = page.blocks_around(block)
            is_small = page.size[box.start : box.stop].sum() < _MAX_LICENSED_FOOTER_SIZE
            # Right below the headline, the box would be the article's own.
            if is_small and headline and box.start > headline.stop:
                return [line for line in box if not page.column(writing.ends_in_a_stop)[line]]
    return []


def _says_nothing(text: str) -> bool:
    """Whether a text is only a dateline, a divider or breadcrumbs."""
    if len(text) > _MAX_DATELINE_LENGTH or text.endswith("。"):
        return False
    return bool(_BREADCRUMBS.match(text)) or not _PART_OF_A_DATELINE.sub("", text)


def _are_hidden_scraps(page: PageInLot, blocks: list[int]) -> bool:
    """Scripts may reveal a hidden body, but short hidden lines are controls and messages."""
    return bool((page.size[blocks] < SENTENCE_SIZE).all() and page.column(is_hidden)[blocks].all())


def _are_a_banner(page: PageInLot, blocks: list[int], headline: range) -> bool:
    """Whether they are a few phrases above the headline, or in the site's header."""
    if page.column(writing.ends_in_a_stop)[blocks].any():
        return False
    is_above_headline = bool(headline) and blocks[-1] < headline[0]
    opens_the_page = blocks[-1] < FRAME and (page.inside("header")[blocks] > 0).all()
    return bool(
        (is_above_headline or opens_the_page) and page.size[blocks].sum() < _MAX_BANNER_SIZE
    )


def _are_a_footer(
    page: PageInLot, blocks: list[int], probability: np.ndarray, headline: range
) -> bool:
    """Whether each is in a box with a copyright line and without the headline.

    Text that the model is sure of is taken for a footer only if it is short, and closes the page.
    """
    closes_the_page = bool(headline) and blocks[0] > len(page.texts) - FRAME
    is_short = page.size[blocks].sum() < _MAX_FOOTER_SIZE
    if probability.max() > 0.5 and not (closes_the_page and is_short):
        return False
    for box in {page.blocks_around(block) for block in blocks}:
        has_headline = bool(headline) and headline[0] in box
        if has_headline or not any(_COPYRIGHT.search(page.texts[block]) for block in box):
            return False
    return True
