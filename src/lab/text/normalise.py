"""One spelling for characters that have several."""

import re
from collections.abc import Callable
from functools import cache

HAN = "\u3400-\u9fff"

# Letters and digits only: NFKC would also flatten Chinese punctuation, which marks clauses.
_HALF_WIDTH = {
    code: code - 0xFEE0
    for first, last in ("０９", "ＡＺ", "ａｚ")
    for code in range(ord(first), ord(last) + 1)
}
_FULL_WIDTH = re.compile("[０-９Ａ-Ｚａ-ｚ]+")  # finding them is far quicker than translating all


def half_width(text: str) -> str:
    return _FULL_WIDTH.sub(lambda run: run[0].translate(_HALF_WIDTH), text)


def squeeze(text: str) -> str:
    """Collapse each run of white space into one space."""
    return " ".join(text.split())


def unspaced(text: str) -> str:
    return "".join(text.split())


@cache
def _converter() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def simplified(text: str) -> str:
    return text if text.isascii() else _converter()(text)


def canonical(text: str) -> str:
    """Simplified characters, and half-width letters and digits."""
    return simplified(half_width(text))
