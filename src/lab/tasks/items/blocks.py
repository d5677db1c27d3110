"""Finding which of a page's blocks a body holds, where the body may be cut into other lines.

Long blocks are matched first, as their text is unmistakable. A short one, such as a word of a menu,
may occur in the body by chance, so it must be a whole line of it, or stand near a block that is.
"""

from collections.abc import Sequence
from itertools import takewhile

import numpy as np

from lab.text.normalise import unspaced

MIN_LONG_BLOCK = 20  # characters
PIECE_LENGTH = (
    6  # characters: a block that is only partly kept is matched in runs of so many or more
)
MIN_SHARE_KEPT = 0.5  # of such a block's characters
MAX_GAP = 2  # blocks between a short one and the nearest that the body holds
_USED = "\0"


def blocks_in(body: str, blocks: Sequence[str]) -> set[int]:
    """Return the numbers of the blocks that the body holds. No part of it stands for two.

    >>> story = "主队在下半场连进两球，以二比一反超对手，赢得了联赛冠军。"
    >>> sorted(blocks_in("战报" + story, ["联赛", "首页", "登录", "战报", story, "版权"]))
    [3, 4]
    """
    texts = list(map(unspaced, blocks))
    whole_lines = set(map(unspaced, body.splitlines()))
    rest = unspaced(body)
    found = set()

    long_blocks = [number for number, text in enumerate(texts) if len(text) >= MIN_LONG_BLOCK]
    # Whole blocks claim their text before any that only resembles them.
    for number in sorted(long_blocks, key=lambda number: texts[number] not in rest):
        is_held, rest = _take_long(texts[number], rest)
        if is_held:
            found.add(number)

    # The short blocks, the longest first, and how far each is from a block that the body holds.
    short = [n for n, text in enumerate(texts) if 0 < len(text) < MIN_LONG_BLOCK and text in rest]
    waiting = np.array(sorted(short, key=lambda number: -len(texts[number])), dtype=int)
    gaps = np.abs(waiting[:, None] - list(found)).min(axis=1, initial=len(texts))
    while len(waiting):
        nearest = gaps.argmin()
        number = int(waiting[nearest])
        is_near = gaps[nearest] <= MAX_GAP
        waiting = np.delete(waiting, nearest)
        gaps = np.delete(gaps, nearest)
        if texts[number] in rest and (is_near or texts[number] in whole_lines):
            rest = rest.replace(texts[number], _USED, 1)
            found.add(number)
            gaps = np.minimum(gaps, np.abs(waiting - number))
    return found


def _take_long(text: str, body: str) -> tuple[bool, str]:
    """Tell whether the body holds most of a long block, and return what is left of the body."""
    if text in body:
        return True, body.replace(text, _USED, 1)
    rest = body
    n_held = 0
    start = 0
    while start + PIECE_LENGTH <= len(text):
        place = rest.find(text[start : start + PIECE_LENGTH])
        if place < 0:
            start += 1
            continue
        agreeing = takewhile(bool, map(str.__eq__, text[start:], rest[place:]))
        length = sum(agreeing)
        rest = rest[:place] + _USED + rest[place + length :]
        n_held += length
        start += length
    return (True, rest) if n_held >= MIN_SHARE_KEPT * len(text) else (False, body)
