"""What a site's other pages can tell about one of them: which of its blocks are the template.

They never cost an article its own text. Notices may share whole paragraphs, and reprints all of
them, so a text is not the template for being repeated. It must be one that the model itself leaves
out of most of the articles that have it in that place, and must stand apart from the rest of
the body.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lab.methods.extraction.ours.analysis import Analysis
from lab.methods.extraction.ours.features.links import is_all_link

Key = tuple[str, str]  # a block's place, and its text

MIN_PAGES = 4  # fewer pages that share a text show nothing
_MIN_SHARE_LEFT_OUT = 2 / 3  # of the pages that have it beside a text of their own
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
            block: (analysis.place(block), analysis.texts[block])
            for block in {*blocks, *analysis.headline, *analysis.body}
        }
        body = {block: analysis.blocks_around(block) for block in analysis.body}
        return cls(keys, analysis.headline, body, analysis.head.title)

    def keys_of(self, blocks: Iterable[int]) -> set[Key]:
        return {self.keys[block] for block in blocks}


def template_blocks(traces: Sequence[Trace]) -> list[frozenset[int]]:
    """Return, for each of a site's pages, the template's blocks that passed for its own."""
    n_with = Counter(key for trace in traces for key in trace.keys_of(trace.keys))
    shared = {key for key, count in n_with.items() if count >= MIN_PAGES}
    banners = {key for key in shared if n_with[key] >= _MIN_SHARE_WITH_BANNER * len(traces)}
    clutter = _clutter(traces, shared)
    return [_clutter_in_body(trace, clutter) | _banner(trace, banners) for trace in traces]


def _clutter(traces: Sequence[Trace], shared: set[Key]) -> set[Key]:
    """Return the shared texts that the model mostly leaves out, where it has better to choose."""
    n_kept: Counter[Key] = Counter()
    n_left_out: Counter[Key] = Counter()
    for trace in traces:
        body = trace.keys_of(trace.body)
        if not body <= shared:
            n_kept.update(body & shared)
            n_left_out.update((trace.keys_of(trace.keys) & shared) - body)
    return {
        key
        for key, count in n_left_out.items()
        if count >= MIN_PAGES and count >= _MIN_SHARE_LEFT_OUT * (count + n_kept[key])
    }


def _clutter_in_body(trace: Trace, clutter: set[Key]) -> frozenset[int]:
    """Return the clutter that is before or after the page's own text, and in none of its boxes."""
    # A text that the page has twice may be both the article, and its teaser in a sidebar.
    n_copies = Counter(trace.keys.values())
    keys = {block: trace.keys[block] for block in trace.body}
    own = [block for block, key in keys.items() if key not in clutter or n_copies[key] > 1]
    if not own:  # the page has no text of its own, as a picture page has none
        return frozenset(trace.body)
    boxes = {trace.body[block] for block in own}
    beyond = [block for block in trace.body if block < own[0] or block > own[-1]]
    return frozenset(block for block in beyond if not any(block in box for box in boxes))


def _banner(trace: Trace, banners: set[Key]) -> frozenset[int]:
    """Return the headline's blocks, if nearly every page has them."""
    is_banner = all(trace.keys[block] in banners for block in trace.headline)
    return frozenset(trace.headline if is_banner else ())
