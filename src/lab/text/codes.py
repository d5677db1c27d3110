"""Text as an array of Unicode code points, for work that would be slow a character at a time."""

import numpy as np

CODE_BITS = 21  # every code point fits in this many bits

# The code points of Chinese characters, both ends included, as in `normalise.HAN`.
FIRST_HAN = 0x3400
LAST_HAN = 0x9FFF


def code_points(text: str) -> np.ndarray:
    """Return each character's code point, in a read-only array. A lone surrogate counts as "?".

    >>> code_points("a茶").tolist()
    [97, 33590]
    """
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
