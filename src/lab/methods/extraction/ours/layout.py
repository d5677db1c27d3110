"""A page's blocks of text, and how they nest. It holds nothing of the DOM."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from lab.methods.extraction.ours import cues

BIT = {hint: 1 << place for place, hint in enumerate([*cues.HINTS, *cues.MARKS])}
Attributes = dict[str, str | None]


@dataclass(frozen=True)
class Layout:
    """The blocks in reading order, and the boxes that hold them, each after those inside it.

    Elements that hold the same blocks make one box, and each block has a box of its own.
    """

    texts: list[str] = field(default_factory=list)
    linked: list[int] = field(default_factory=list)  # each block's characters inside links
    leaves: list[int] = field(default_factory=list)  # each block's own box
    starts: list[int] = field(default_factory=list)  # each box's first block
    hints: list[int] = field(default_factory=list)  # each box's BITs
    styles: list[str] = field(default_factory=list)  # the tags and first classes of its elements
    # Linked words and pictures: the block that each is in or before, and the link's address
    links: list[tuple[int, str, str]] = field(default_factory=list)
    pictures: list[tuple[int, str, Attributes]] = field(default_factory=list)

    def nesting(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each box's first block, the block after its last, and its parent."""
        starts = self.starts
        parents = [len(starts) - 1] * len(starts)
        orphans: list[int] = []
        for box, start in enumerate(starts):
            while orphans and starts[orphans[-1]] >= start:
                parents[orphans.pop()] = box
            orphans.append(box)
        ends = np.bincount(self.leaves, minlength=len(starts)).cumsum()
        return np.array(starts), ends, np.array(parents)

    def only(self, keep: np.ndarray) -> "Layout":
        """As if the other blocks were not on the page."""
        place, kept = np.append(0, keep.cumsum()), np.flatnonzero(keep)
        start, end, _ = self.nesting()
        boxes = zip(
            place[start].tolist(), place[end].tolist(), self.hints, self.styles, strict=True
        )
        new, staying = place.tolist(), set(kept.tolist())
        return replace(
            assembled([self.texts[at] for at in kept], [self.linked[at] for at in kept], boxes),
            links=[(new[at], href, words) for at, href, words in self.links if at in staying],
            pictures=[(new[at], href, about) for at, href, about in self.pictures],
        )


def assembled(
    texts: list[str], linked: list[int], boxes: Iterable[tuple[int, int, int, str]]
) -> Layout:
    """From each box's start, end, hints and style. None is left empty, and no two of one span."""
    spans = {(len(texts), 0): (0, "")}
    for start, end, hints, style in boxes:
        if end > start:
            known, inner = spans.get((end, -start), (0, ""))
            spans[end, -start] = known | hints, inner[:60] + style
    order = sorted(spans)
    leaves = [box for box, span in enumerate(order) if sum(span) == 1]
    marks, styles = zip(*map(spans.__getitem__, order), strict=True)
    return Layout(texts, linked, leaves, [-start for _, start in order], [*marks], [*styles])
