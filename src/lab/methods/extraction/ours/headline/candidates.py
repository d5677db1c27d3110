"""The blocks that may be a headline, and a rough guess at the body to measure them against."""

from functools import cached_property

import numpy as np

from lab.methods.extraction.ours import grams
from lab.methods.extraction.ours.features import links, markup, posts, writing
from lab.methods.extraction.ours.features.repeats import prose
from lab.methods.extraction.ours.lot import TINY, Lot, exact
from lab.methods.extraction.ours.parsing.head import MAX_TITLE_LENGTH
from lab.methods.extraction.ours.parsing.page import ParsedPage
from lab.methods.extraction.ours.parsing.titles import comparable, parts_of
from lab.text.codes import code_points

_CLUTTER = ["menu", "nav_tag", "footer", "footer_tag", "aside", "teaser", "advert", "dialog"]
_WITHOUT_STOPS = 0.2  # what prose counts for if it has no full stop
_MIN_PARAGRAPH_SIZE = 60
_OPENING_SIZE = 150  # the body has begun after so much of it, or after a third
_SIZE_PER_BLOCK = 10  # what any block adds to a gap, besides its text
_MAX_BOLD_GAP = 1000
_BLOCKS_ABOVE_BODY = 5  # within which even a plain line is a candidate
FOOTER_BLOCKS = 8
_MAX_FOOTER_LINE = 200  # characters


class Titles:
    """A page's titles, and the end of its text, as `comparable` makes them."""

    def __init__(self, page: ParsedPage) -> None:
        self.title = comparable(page.head.title)
        self.social = comparable(page.head.social_title)
        self.declared = comparable(page.head.headline)
        self.site = comparable(page.head.site_name)
        self.parts = [comparable(part) for part in parts_of(page.head.title)]
        self.has_parts = bool(self.declared) and self.declared != self.title
        last_lines = [text[:_MAX_FOOTER_LINE] for text in page.texts[-FOOTER_BLOCKS:]]
        self.footer = comparable("".join(line for line in last_lines if len(line) > 8))


class Candidates:
    """The candidates of a lot's pages. `blocks` has their numbers in the lot, in order."""

    def __init__(self, lot: Lot) -> None:
        self.lot = lot
        self.titles = [Titles(page) for page in lot.pages]
        self.blocks = np.flatnonzero(self._may_be_headline())
        self.pages = lot.page_of[self.blocks]
        # Each candidate's text, with the titles of its page
        self.pairs = [
            (comparable(lot.texts[block]), self.titles[page])
            for block, page in zip(self.blocks.tolist(), self.pages.tolist(), strict=True)
        ]

    def of(self, column: np.ndarray) -> np.ndarray:
        """Return the candidates' part of a column."""
        return column[self.blocks]

    def _may_be_headline(self) -> np.ndarray:
        lot = self.lot
        own_box = markup.own_box(lot)
        is_bold_nearby = own_box["bold"] & (abs(self.gap) < _MAX_BOLD_GAP)
        is_marked = self.is_h1 | self.is_heading | own_box["header"] | is_bold_nearby

        n_above_body = self.first_of_body - lot.position
        is_just_above = (n_above_body >= -1) & (n_above_body <= _BLOCKS_ABOVE_BODY)
        is_plain = ~writing.ends_in_a_stop(lot) & (links.link_share(lot) < links.MAINLY_LINK)

        is_like_title = 2 * self.title_grams > grams.lengths(lot)
        fits = (grams.lengths(lot) > 1) & (writing.size(lot) < MAX_TITLE_LENGTH)
        may_be = (is_marked | (is_just_above & is_plain) | is_like_title) & fits
        for start, page in zip(lot.page_starts, lot.pages, strict=True):
            if page.template:
                may_be[start + np.array(list(page.template))] = False
        return may_be

    @cached_property
    def is_in_title(self) -> np.ndarray:
        """For each candidate, whether one of its page's titles has its text."""
        found = [text in titles.title or text in titles.social for text, titles in self.pairs]
        return np.array(found, bool)

    @cached_property
    def is_h1(self) -> np.ndarray:
        return (markup.inside(self.lot)["h1"] > 0.5) | markup.own_box(self.lot)["h1"]

    @cached_property
    def is_heading(self) -> np.ndarray:
        return (markup.inside(self.lot)["heading"] > 0.5) | markup.own_box(self.lot)["heading"]

    @cached_property
    def title_grams(self) -> np.ndarray:
        """How many of each block's grams are in its page's titles."""
        lot = self.lot
        all_grams = grams.grams(lot)
        is_in_title = np.empty(len(all_grams), bool)
        start = 0
        ends = lot.page_sums(grams.lengths(lot) + 1).cumsum().astype(int).tolist()
        for page, end in zip(lot.pages, ends, strict=True):
            of_titles = np.zeros(grams.N_GRAMS, bool)
            titles = f"{page.head.title}\n{page.head.social_title}"
            of_titles[grams.hashed(code_points(titles))] = True
            is_in_title[start:end] = of_titles.take(all_grams[start:end])
            start = end
        return grams.block_sums(lot, is_in_title)

    @cached_property
    def likeness_to_body(self) -> np.ndarray:
        """From 0 to 1, the share of each block that is prose outside the page's clutter."""
        lot = self.lot
        clutter = np.maximum(markup.inside_any(lot, [*_CLUTTER, "hidden"]), posts.in_a_card(lot))
        has_stops = writing.counts(lot)["stops"] > 0
        share_of_prose = prose(lot) / writing.size(lot)
        return share_of_prose * (1 - clutter) * np.where(has_stops, 1, _WITHOUT_STOPS)

    @cached_property
    def body(self) -> np.ndarray:
        """The size of the body in each block, as far as its paragraphs show."""
        size = writing.size(self.lot)
        return exact(np.where(size > _MIN_PARAGRAPH_SIZE, self.likeness_to_body * size, 0)) + TINY

    @cached_property
    def first_of_body(self) -> np.ndarray:
        """For each block, the position in its page at which the body seems to have begun."""
        lot = self.lot
        opening = np.minimum(lot.page_total(self.body) / 3, _OPENING_SIZE)
        return lot.page_total(lot.sum_so_far(self.body) < opening).astype(int)

    @cached_property
    def gap(self) -> np.ndarray:
        """How much other text lies between each block and the body. Below it, this is negative."""
        other = writing.size(self.lot) * (1 - self.likeness_to_body) + _SIZE_PER_BLOCK
        return self.until_body(other)

    def until_body(self, column: np.ndarray) -> np.ndarray:
        """Give each block the sum of the blocks after it, as far as the body's first."""
        so_far = self.lot.sum_so_far(column)
        return so_far[self.lot.blocks - self.lot.position + self.first_of_body] - so_far
