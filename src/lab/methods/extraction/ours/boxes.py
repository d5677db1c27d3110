"""Sums and means over the boxes of a layout. Running sums keep the work linear."""

from collections.abc import Hashable, Sequence

import numpy as np

from lab.methods.extraction.ours.layout import Layout


def firsts(keys: Sequence[Hashable]) -> np.ndarray:
    """For each key, the place where it first occurs."""
    seen: dict[Hashable, int] = {}
    return np.fromiter(map(seen.setdefault, keys, range(len(keys))), int, len(keys))


class Boxes:
    """Of a layout that has at least one block. Arrays run over boxes unless they say otherwise."""

    def __init__(self, layout: Layout) -> None:
        self.start, self.end, self.parent = layout.nesting()
        self.blocks = self.end - self.start
        self.leaf = np.array(layout.leaves)  # by block
        around = [self.parent[self.leaf]]
        for _ in range(3):
            around.append(self.parent[around[-1]])
        self.around = np.array(around)  # for each block, the four boxes outside its own
        # Blocks styled alike, such as all of a thread's posts, tend to share a fate.
        self.style = style = firsts(layout.styles)
        count = len(style)
        self.twins = firsts((style * count + style[self.parent]).tolist())
        own, cousins = self.twins[self.leaf], self.twins[around[1]]
        kinds = [
            own,
            self.twins[around[0]],
            style[self.leaf],
            firsts((own * count + cousins).tolist()),
        ]
        self.alike = np.array(kinds) + count * np.arange(4)[:, None]  # four groups for each block

    def totals(self, rows: np.ndarray) -> np.ndarray:
        """For each box, the sum over its blocks. `rows` is one value a block, or rows of such."""
        running = np.zeros((*rows.shape[:-1], len(self.leaf) + 1))
        rows.cumsum(axis=-1, out=running[..., 1:])
        return running.take(self.end, axis=-1) - running.take(self.start, axis=-1)

    def among_alike(self, rows: np.ndarray, groups: int = 4) -> np.ndarray:
        """For each block's first `groups` groups, the sum over the blocks in it."""
        alike = self.alike[:groups]
        if rows.ndim > 1:
            alike = alike + 4 * len(self.start) * np.arange(len(rows))[:, None, None]
        return np.bincount(alike.ravel(), rows[..., None, :].repeat(groups, -2).ravel()).take(alike)

    def inherited(self, flags: np.ndarray, weights: np.ndarray | float = 1) -> np.ndarray:
        """For each row of flags and block, the weight of the flagged boxes around it, up to 1."""
        rows, boxes = np.divmod(flags.ravel().nonzero()[0], len(self.start))
        width = len(self.leaf) + 1
        found = weights[boxes] if isinstance(weights, np.ndarray) else np.full(len(boxes), weights)
        opening, closing = (
            np.bincount(rows * width + edge[boxes], found, len(flags) * width)
            for edge in (self.start, self.end)
        )
        return np.minimum((opening - closing).reshape(-1, width).cumsum(axis=1)[:, :-1], 1)
