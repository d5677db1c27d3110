"""Text as an array, for work that would be slow a character at a time."""

import numpy as np


def codes_of(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
