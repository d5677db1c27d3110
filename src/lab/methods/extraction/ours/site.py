"""What a site's other pages can tell about one of them: which of its blocks are the template.

They never cost an article its own text. Notices may share whole paragraphs, and reprints all of
them, so a text is not the template for being repeated. It must be one that the model itself leaves
out of most of the pages that have it, and must stand apart from the rest of the body.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features.links import is_all_link

Key = tuple[str, str]  # a block's style, and its text

MIN_PAGES = 4  # fewer pages that share a text show nothing
_MIN_SHARE_LEFT_OUT = 2 / 3  # of the pages that have a text
_MIN_SHARE_WITH_BANNER = 0.8  # of all the pages


@dataclass(frozen=True)
class Trace:
    """The little of a page's analysis that is compared with the other pages'."""

    keys: dict[int, Key]  # by block, but for links that are neither headline nor body
    headline: range
    body: dict[int, range]  # each block of the body, and those of the box around it
    title: str  # the page's own <title>

    @classmethod
    def of(cls, analysis: Analysis) -> "Trace":
        blocks = np.flatnonzero(~analysis.column(is_all_link)).tolist()
        keys = {
            block: (analysis.style(block), analysis.texts[block])
            for block in {*blocks, *analysis.headline, *analysis.body}
        }
        body = {block: analysis.blocks_around(block) for block in analysis.body}
        return cls(keys, analysis.headline, body, analysis.head.title)

    def keys_left_out(self) -> set[Key]:
        article = {self.keys[block] for block in [*self.headline, *self.body]}
        return set(self.keys.values()) - article


def template_blocks(traces: Sequence[Trace]) -> list[frozenset[int]]:
    """Return, for each of a site's pages, the template's blocks that passed for its own."""
    n_with = Counter(key for trace in traces for key in set(trace.keys.values()))
    n_left_out = Counter(key for trace in traces for key in trace.keys_left_out())
    clutter = {
        key
        for key, count in n_left_out.items()
        if count >= MIN_PAGES and count >= _MIN_SHARE_LEFT_OUT * n_with[key]
    }
    banners = {
        key
        for key, count in n_with.items()
        if count >= MIN_PAGES and count >= _MIN_SHARE_WITH_BANNER * len(traces)
    }
    return [
        _clutter_in_body(trace, clutter) | _banner(trace, banners & clutter) for trace in traces
    ]


def _clutter_in_body(trace: Trace, clutter: set[Key]) -> frozenset[int]:
    """Return the clutter that is before or after the page's own text, and in none of its boxes."""
    own = [block for block in trace.body if trace.keys[block] not in clutter]
    if not own:
        return frozenset(trace.body)
    boxes = {trace.body[block] for block in own}
    beyond = [block for block in trace.body if block < own[0] or block > own[-1]]
    return frozenset(block for block in beyond if not any(block in box for box in boxes))


def _banner(trace: Trace, banners: set[Key]) -> frozenset[int]:
    """Return the headline's blocks, if nearly every page has them."""
    is_banner = all(trace.keys[block] in banners for block in trace.headline)
    return frozenset(trace.headline if is_banner else ())
