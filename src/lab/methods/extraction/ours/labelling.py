"""Which of a page's blocks make up its true body, which is given only as text."""

import re
from collections import Counter

import numpy as np

from lab.text.normalise import unspaced

PIECE = 8  # so many characters seldom match the gold by chance
SURE, TELLING = 40, 12  # lengths in bytes, as a Chinese character says more than a letter


def bare(text: str) -> str:
    """Gold may differ from the page in its bullets, quotation marks and capitals."""
    return re.sub(r"[\W_]+", "", text.lower()) or unspaced(text)


def in_gold(texts: list[str], gold: str) -> np.ndarray:
    """Each block claims its words from the gold: long ones first, then those nearest to them."""
    lines, keys = list(map(bare, gold.split("\n"))), list(map(bare, texts))
    whole = left = "".join(lines)
    copies, known, sizes = Counter(keys), set(lines), [len(key.encode()) for key in keys]
    body = np.zeros(len(keys), bool)

    def claim(block: int) -> None:
        nonlocal left
        key = keys[block]
        split = key not in left and len(key) >= 2 * PIECE
        pieces = re.findall(f".{{{PIECE}}}", key) if split else [key]
        found = [piece for piece in pieces if piece in left]
        body[block] = 2 * len(found) > len(pieces)
        for piece in found if body[block] else ():
            left = left.replace(piece, "\0", 1)

    sure = [at for at, key in enumerate(keys) if sizes[at] >= SURE and copies[key] == 1]
    for block in sorted(sure, key=lambda at: (keys[at] not in whole, -sizes[at])):
        claim(block)
    far = np.zeros(len(keys))
    if body.any():
        far = abs(np.arange(len(keys))[:, None] - np.flatnonzero(body)).min(axis=1)
    vague = [key not in known and size < TELLING for key, size in zip(keys, sizes, strict=True)]
    rest = sorted(set(range(len(keys))).difference(sure))
    for block in sorted(rest, key=lambda at: (vague[at], far[at] ** 2 / (sizes[at] + 1))):
        if not vague[block] or far[block] <= 3 or body[block - 1]:
            claim(block)
    return body
