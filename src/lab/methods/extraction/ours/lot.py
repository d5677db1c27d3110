"""A lot: several pages whose blocks are numbered as one run, so that NumPy can take them at once.

A call to NumPy costs as much for one small page as for fifty. Nothing that is computed for a block
may depend on the other pages of its lot, not even by a rounding error. So every sum here stays
within a page, and is `exact`.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import wraps
from itertools import chain
from typing import Any, TypeVar

import numpy as np

from lab.methods.extraction.ours.parsing.page import ParsedPage

Value = TypeVar("Value")

BLOCKS_PER_LOT = 4000  # larger lots are slower, as their arrays leave the processor's cache
MAX_PAGES_PER_LOT = 200
TINY = 2.0**-16  # the least that `exact` keeps. It also saves a share from dividing by zero


def exact(values: np.ndarray) -> np.ndarray:
    """Round to multiples of `TINY`, whose sums have no rounding error in any order."""
    if values.dtype.kind != "f":
        return values
    return np.rint(values / TINY) * TINY


class Lot:
    """The pages' blocks, in order. An array with a value for each block is called a column."""

    def __init__(self, pages: Sequence[ParsedPage]) -> None:
        self.pages = pages
        self.texts = list(chain.from_iterable(page.texts for page in pages))
        self.n_blocks = len(self.texts)
        # For each page
        self.page_lengths = np.array([len(page.texts) for page in pages], int)  # in blocks
        self.page_ends = self.page_lengths.cumsum()
        self.page_starts = self.page_ends - self.page_lengths
        # For each block
        self.blocks = np.arange(self.n_blocks)
        self.page_of = np.arange(len(pages)).repeat(self.page_lengths)
        self.position = self.blocks - self.per_block(self.page_starts)  # in its page, from 0
        self.n_following = self.per_block(self.page_ends) - self.blocks - 1  # in its page

        self._results: dict[Callable[..., Any], Any] = {}

    def result_of(self, function: Callable[["Lot"], Value]) -> Value:
        """Apply a function to the lot, unless that has been done. Do not change the result."""
        if function not in self._results:
            self._results[function] = function(self)
        result: Value = self._results[function]
        return result

    def forget_results(self) -> None:
        self._results.clear()

    def blocks_of(self, page: int) -> slice:
        return slice(int(self.page_starts[page]), int(self.page_ends[page]))

    def per_block(self, by_page: Sequence[Any] | np.ndarray) -> np.ndarray:
        """Give each block its page's value."""
        return np.repeat(by_page, self.page_lengths)

    def page_sums(self, column: np.ndarray) -> np.ndarray:
        return np.bincount(self.page_of, column, minlength=len(self.pages))

    def page_total(self, column: np.ndarray) -> np.ndarray:
        """Give each block the sum of its page."""
        return self.per_block(self.page_sums(column))

    def sum_so_far(self, column: np.ndarray) -> np.ndarray:
        """Give each block the sum from the start of its page to the block itself."""
        running = np.concatenate([[0], exact(column).cumsum()])
        return running[1:] - self.per_block(running[self.page_starts])

    def sum_within(self, column: np.ndarray, first: int, last: int) -> np.ndarray:
        """Give each block the sum of the blocks from `first` to `last` places after it."""
        running = np.concatenate([[0], exact(column).cumsum()])
        start = self.blocks + np.clip(first, -self.position, self.n_following + 1)
        end = self.blocks + np.clip(last + 1, -self.position, self.n_following + 1)
        return running[end] - running[start]

    def greatest_before(self, shares: np.ndarray) -> np.ndarray:
        """Give each block the greatest value before it in its page. Values are from 0 to 1."""
        # Each page is lifted above the last, so that no maximum carries over.
        lift = 2 * self.page_of
        return np.maximum.accumulate(exact(self.shifted(shares, -1)) + lift) - lift

    def greatest_after(self, shares: np.ndarray) -> np.ndarray:
        """Give each block the greatest value after it in its page. Values are from 0 to 1."""
        lift = -2 * self.page_of
        lifted = exact(self.shifted(shares, 1)) + lift
        return np.maximum.accumulate(lifted[::-1])[::-1] - lift

    def shifted(self, column: np.ndarray, by: int) -> np.ndarray:
        """Give each block the value of the block `by` places later, or 0 beyond its page."""
        is_on_page = self.n_following >= by if by > 0 else self.position >= -by
        return np.where(is_on_page, column.take(self.blocks + by, mode="clip"), 0)


def once_per_lot(function: Callable[[Lot], Value]) -> Callable[[Lot], Value]:
    """Keep a function's result in the lot, because several others use it."""

    @wraps(function)
    def cached(lot: Lot) -> Value:
        return lot.result_of(function)

    return cached


def first_alike(keys_by_page: Iterable[Sequence[Hashable]]) -> np.ndarray:
    """For each key of each page, return the number of the first equal key of the same page.

    >>> first_alike([["a", "b", "a"], ["b", "b"]]).tolist()
    [0, 1, 0, 3, 3]
    """
    firsts: list[int] = []
    for keys in keys_by_page:
        first_number: dict[Hashable, int] = {}
        numbers = range(len(firsts), len(firsts) + len(keys))
        firsts += map(first_number.setdefault, keys, numbers)
    return np.array(firsts, int)


def lots_of(pages: Iterable[ParsedPage]) -> Iterator[Lot]:
    """Gather pages into lots, in order. No page is split."""
    gathered = []
    n_blocks = 0
    for page in pages:
        gathered.append(page)
        n_blocks += len(page.texts)
        if n_blocks >= BLOCKS_PER_LOT or len(gathered) >= MAX_PAGES_PER_LOT:
            yield Lot(gathered)
            gathered = []
            n_blocks = 0
    if gathered:
        yield Lot(gathered)
