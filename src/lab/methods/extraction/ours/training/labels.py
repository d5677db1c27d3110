"""Find which of a page's blocks make up its true body, which is given only as text."""

import re
import unicodedata
from collections import Counter

import numpy as np

from lab.text.normalise import unspaced

_PIECE_LENGTH = 8  # so many characters seldom match the gold by chance
# Lengths in bytes, because a Chinese character says more than a letter
_UNMISTAKABLE_SIZE = 40
_TELLING_SIZE = 12
_MAX_DISTANCE_IF_VAGUE = 3  # in blocks, from one that is surely body


def words_only(text: str) -> str:
    """Gold may differ from the page in its bullets, quotation marks, capitals and superscripts."""
    text = unicodedata.normalize("NFKC", text).lower()
    return re.sub(r"[\W_]+", "", text) or unspaced(text)


class _Gold:
    """The true body. A block takes its words out of it, so that no copy can match them again."""

    def __init__(self, text: str) -> None:
        self.remaining = text

    def take(self, words: str) -> bool:
        """Take a block's words if most of them remain, and return whether they did."""
        pieces = [words]
        if words not in self.remaining and len(words) >= 2 * _PIECE_LENGTH:
            pieces = re.findall(f".{{{_PIECE_LENGTH}}}", words)
        found = [piece for piece in pieces if piece in self.remaining]
        if 2 * len(found) <= len(pieces):
            return False
        for piece in found:
            self.remaining = self.remaining.replace(piece, "\0", 1)
        return True


def in_gold(texts: list[str], gold: str) -> np.ndarray:
    """Return whether each block is in the gold. Long blocks go first, then those nearest to them.

    >>> news = "主队昨晚以二比一获胜，升到第三名。"
    >>> in_gold(["好。", "首页", news, "好。"], gold=news + "\\n好。")
    array([False, False,  True,  True])
    """
    gold_lines = [words_only(line) for line in gold.split("\n")]
    whole = "".join(gold_lines)
    remaining = _Gold(whole)
    words = [words_only(text) for text in texts]
    sizes = [len(each.encode(errors="replace")) for each in words]
    is_body = np.zeros(len(texts), bool)

    n_copies = Counter(words)
    unmistakable = [
        block
        for block, each in enumerate(words)
        if sizes[block] >= _UNMISTAKABLE_SIZE and n_copies[each] == 1
    ]
    for block in sorted(unmistakable, key=lambda block: (words[block] not in whole, -sizes[block])):
        is_body[block] = remaining.take(words[block])

    distance = _distances_to(is_body)
    whole_lines = set(gold_lines)
    is_vague = [
        size < _TELLING_SIZE and each not in whole_lines
        for each, size in zip(words, sizes, strict=True)
    ]
    others = sorted(set(range(len(texts))).difference(unmistakable))
    others.sort(key=lambda block: (is_vague[block], distance[block] ** 2 / (sizes[block] + 1)))
    for block in others:
        is_near = distance[block] <= _MAX_DISTANCE_IF_VAGUE or is_body[block - 1]
        if is_near or not is_vague[block]:
            is_body[block] = remaining.take(words[block])
    return is_body


def _distances_to(chosen: np.ndarray) -> np.ndarray:
    """Return each block's distance to the nearest chosen one, or 0 if none is chosen."""
    if not chosen.any():
        return np.zeros(len(chosen))
    return abs(np.arange(len(chosen))[:, None] - np.flatnonzero(chosen)).min(axis=1)
