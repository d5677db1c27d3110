"""Comparing answers by their value, whatever types hold it."""

from collections.abc import Iterable
from decimal import Decimal
from itertools import chain, islice, repeat
from math import isclose, isnan
from numbers import Real
from typing import Any

import numpy as np

TOLERANCE = 1e-4
_LONGEST = 1000  # a generator may never end


class Unordered(list[Any]):
    """What was a set."""


def plain(value: Any, like: Any) -> Any:
    """As built-in types. `like` settles whether a Series is a dict, and a string a list."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str) and not isinstance(like, list | tuple):
        return str(value)
    if isinstance(value, Real | Decimal):
        return value if isinstance(value, int) else float(value)
    if isinstance(value, dict) and isinstance(like, list) and set(value) == {*range(len(like))}:
        value = [value[place] for place in range(len(like))]  # scores by page number
    if isinstance(value, dict) or (isinstance(like, dict) and hasattr(value, "items")):
        likes = like if isinstance(like, dict) else {}
        return {plain(key, None): plain(inner, likes.get(key)) for key, inner in value.items()}
    if isinstance(value, Iterable):
        each = chain(like if isinstance(like, list | tuple) else (), repeat(None))
        items = list(map(plain, islice(value, _LONGEST), each))
        return Unordered(sorted(items, key=repr)) if isinstance(value, set | frozenset) else items
    return value


def same(found: Any, expected: Any, ordered: bool = True, tolerance: float = TOLERANCE) -> bool:
    """Both are `plain`."""
    if isinstance(expected, int | float) and isinstance(found, int | float):
        both_nan = isnan(found) and isnan(expected)  # as when an answer repeats a known mistake
        return both_nan or isclose(found, expected, rel_tol=tolerance, abs_tol=tolerance)
    if isinstance(expected, dict) and isinstance(found, dict):
        pairs = [(found.get(key), inner) for key, inner in expected.items()]
        alike = found.keys() == expected.keys()
    elif isinstance(expected, list) and isinstance(found, list):
        sides = [side if ordered else sorted(side, key=repr) for side in (found, expected)]
        pairs = list(zip(*sides, strict=False))
        alike = len(found) == len(expected) and not (ordered and isinstance(found, Unordered))
    else:
        return type(found) is type(expected) and found == expected
    return alike and all(same(one, other, ordered, tolerance) for one, other in pairs)


def shown(value: Any) -> str:
    """As a student would type it, with numbers to five places."""
    if isinstance(value, np.ndarray):
        return f"np.array({shown(value.tolist())})"
    if isinstance(value, Unordered):
        return f"{{{', '.join(map(shown, value))}}}"
    if isinstance(value, list):
        return f"[{', '.join(map(shown, value))}]"
    return repr(round(value, 5) if isinstance(value, float) else value)


def is_rounded(value: Any) -> bool:
    """To three places or fewer."""
    if isinstance(value, list):
        return all(map(is_rounded, value))
    return isinstance(value, int | float) and round(value, 3) == value
