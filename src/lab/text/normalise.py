"""Giving one spelling to characters that have several, and tidying white space."""

import re
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u9fff"  # the Chinese characters, as a range to put in a regex's [...]

_FULL_WIDTH_OFFSET = ord("Ａ") - ord("A")
# Letters and digits only: NFKC would also flatten Chinese punctuation, which marks clauses.
_TO_HALF_WIDTH = {
    code: code - _FULL_WIDTH_OFFSET
    for first, last in ("０９", "ＡＺ", "ａｚ")
    for code in range(ord(first), ord(last) + 1)
}
_FULL_WIDTH_RUN = re.compile("[０-９Ａ-Ｚａ-ｚ]+")


def half_width(text: str) -> str:
    """Replace full-width letters and digits with ASCII ones. Punctuation stays as it is.

    >>> half_width("ＮＢＡ，２０２４")
    'NBA，2024'
    """
    # Finding the runs is far quicker than translating the whole text.
    return _FULL_WIDTH_RUN.sub(lambda run: run[0].translate(_TO_HALF_WIDTH), text)


def squeeze(text: str) -> str:
    """Collapse each run of white space into one space, and drop those at the ends."""
    return " ".join(text.split())


def unspaced(text: str) -> str:
    """Remove all white space."""
    return "".join(text.split())


@cache
def _traditional_to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def simplified(text: str) -> str:
    """Replace traditional Chinese characters with simplified ones."""
    if text.isascii():
        return text
    return _traditional_to_simplified()(text)


def canonical(text: str) -> str:
    """Return the text in simplified characters, and half-width letters and digits.

    >>> canonical("ＮＢＡ球隊")
    'NBA球队'
    """
    return simplified(half_width(text))
