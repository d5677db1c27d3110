"""Choose among the candidates, and spell out the headline."""

import re
from dataclasses import dataclass

import numpy as np

from lab.methods.extraction.ours.boxes import boxes_of
from lab.methods.extraction.ours.features import markup, writing
from lab.methods.extraction.ours.features.standing import NO_HEADLINE
from lab.methods.extraction.ours.features.table import Columns, columns_of
from lab.methods.extraction.ours.headline import evidence
from lab.methods.extraction.ours.headline.candidates import Candidates
from lab.methods.extraction.ours.lot import Lot
from lab.methods.extraction.ours.model import Weights, linear_score
from lab.methods.extraction.ours.parsing.head import Head
from lab.methods.extraction.ours.parsing.titles import SITE_NAME, comparable, parts_of

_MAX_LINES = 3
_BADGE = re.compile(r"^\[[^]]{1,12}]\s*|\s*(?:\[[^]]{1,12}]|[¶#])$")  # such as [求助] and [编辑]
_BREAK_IN_CHINESE = re.compile(r"(?<=[^\0-\x7f])\n|\n(?=[^\0-\x7f])")


@dataclass(frozen=True, eq=False)
class Choices:
    """What each page of a lot may choose: any of its candidates, or no block."""

    n_by_page: np.ndarray
    positions: np.ndarray  # of each choice's block in its page. A page's last is `NO_HEADLINE`
    evidence: Columns

    @classmethod
    def of(cls, lot: Lot) -> "Choices":
        candidates = Candidates(lot)
        n_by_page = np.bincount(candidates.pages, minlength=len(lot.pages)) + 1
        is_block = np.ones(n_by_page.sum(), bool)
        is_block[n_by_page.cumsum() - 1] = False

        positions = np.full(len(is_block), NO_HEADLINE)
        positions[is_block] = candidates.of(lot.position)
        columns = {}
        for features, rows in [(evidence.OF_A_BLOCK, is_block), (evidence.OF_NO_BLOCK, ~is_block)]:
            for name, values in columns_of(features, candidates).items():
                columns[name] = np.zeros(len(is_block))
                columns[name][rows] = values
        return cls(n_by_page, positions, columns)

    def best(self, weights: Weights) -> np.ndarray:
        """Return the position of each page's headline. Of equals, the first is taken."""
        pages = np.arange(len(self.n_by_page)).repeat(self.n_by_page)
        best_first = np.lexsort((-linear_score(weights, self.evidence), pages))
        return self.positions[best_first[self.n_by_page.cumsum() - self.n_by_page]]


def lines_of_headline(lot: Lot, page: int, position: int) -> range:
    """Return the positions of a headline's blocks, of which a <br> may have made several.

    The other lines must be in the page's title too or, if it is not the headline, in the same box.
    """
    if position == NO_HEADLINE:
        return range(0)
    blocks = lot.blocks_of(page)
    breaks_after = markup.own_box(lot)["line_break"][blocks]
    texts = lot.pages[page].texts
    head = lot.pages[page].head
    titles = comparable(head.title + head.social_title)

    def belongs(line: int, upper_line: int) -> bool:
        if not (0 <= line < len(texts) and breaks_after[upper_line]):
            return False
        if comparable(texts[position]) in titles:
            return comparable(texts[upper_line] + texts[upper_line + 1]) in titles
        boxes = boxes_of(lot)
        if boxes.n_blocks[boxes.around[0][blocks][position]] > _MAX_LINES:
            return False
        return not (writing.has_a_date(lot) | writing.ends_in_a_stop(lot))[blocks][line]

    first = position
    while belongs(first - 1, upper_line=first - 1):
        first -= 1
    last = position
    while belongs(last + 1, upper_line=last):
        last += 1
    return range(first, last + 1)


def headline_text(lines: list[str], head: Head) -> str:
    """Join a headline's lines, without a badge or the site's name. With none, use the titles."""
    text = _BREAK_IN_CHINESE.sub("", "\n".join(lines)).replace("\n", " ")
    if not text:
        return head.headline or head.title
    if text == head.title and head.headline and any(map(SITE_NAME.fullmatch, parts_of(text))):
        return head.headline
    without_badge = _BADGE.sub("", text)
    titles = comparable(head.title + head.social_title)
    if without_badge and comparable(without_badge) in titles and comparable(text) not in titles:
        return without_badge
    return text
