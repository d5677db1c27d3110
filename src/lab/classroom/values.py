"""Comparing a student's result with the expected one by its value, whatever types hold it.

`to_builtin` first converts both to built-in types, so that an array can equal a tuple or a list.
"""

from collections.abc import Iterable
from decimal import Decimal
from itertools import chain, islice, repeat
from math import isclose, isnan
from numbers import Real

import numpy as np

TOLERANCE = 1e-4  # both relative and absolute

_MAX_ITEMS = 1000  # that are taken from an iterable: a generator may never end
_SHOWN_PLACES = 5
_MAX_ROUNDED_PLACES = 3  # a number with no more places than this looks rounded


class Unordered(list[object]):
    """The items of what was a set, sorted by their `repr`."""


def to_builtin(value: object, like: object) -> object:
    """Convert a value to built-in numbers, strings, lists and dicts, at every depth.

    `like` is the expected result, or None. It settles whether a Series is a dict, and whether a
    string is a list.

    >>> to_builtin((np.float64(0.5), "ab"), like=None)
    [0.5, 'ab']
    >>> to_builtin("ab", like=["a", "b"])
    ['a', 'b']
    """
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, str) and not isinstance(like, list | tuple):
        return str(value)
    if isinstance(value, int):
        return value
    if isinstance(value, Real | Decimal):
        return float(value)
    if isinstance(value, dict) and isinstance(like, list) and set(value) == set(range(len(like))):
        value = [value[index] for index in range(len(like))]  # scores by page number
    if hasattr(value, "items") and (isinstance(value, dict) or isinstance(like, dict)):
        like_by_key = like if isinstance(like, dict) else {}
        return {
            to_builtin(key, None): to_builtin(item, like_by_key.get(key))
            for key, item in value.items()
        }
    if isinstance(value, Iterable):
        return _plain_items(value, like)
    return value


def _plain_items(values: Iterable[object], like: object) -> list[object]:
    """Convert each item like the one at its index in `like`, as far as that goes."""
    like_items = like if isinstance(like, list | tuple) else ()
    padded_like_items = chain(like_items, repeat(None))
    items = list(map(to_builtin, islice(values, _MAX_ITEMS), padded_like_items))
    if isinstance(values, set | frozenset):
        return Unordered(sorted(items, key=repr))
    return items


def same_value(
    actual: object, expected: object, ordered: bool = True, tolerance: float = TOLERANCE
) -> bool:
    """Whether two results of `to_builtin` are equal. Only if `ordered` does order count."""
    if isinstance(expected, int | float) and isinstance(actual, int | float):
        both_nan = isnan(actual) and isnan(expected)  # as when an answer repeats a known mistake
        return both_nan or isclose(actual, expected, rel_tol=tolerance, abs_tol=tolerance)
    if isinstance(expected, dict) and isinstance(actual, dict):
        if actual.keys() != expected.keys():
            return False
        return all(same_value(actual[key], expected[key], ordered, tolerance) for key in expected)
    if isinstance(expected, list) and isinstance(actual, list):
        return _same_items(actual, expected, ordered, tolerance)
    return type(actual) is type(expected) and actual == expected


def _same_items(
    actual: list[object], expected: list[object], ordered: bool, tolerance: float
) -> bool:
    if len(actual) != len(expected):
        return False
    if not ordered:
        return _same_in_any_order(actual, expected, tolerance)
    if isinstance(actual, Unordered):
        return False
    pairs = zip(actual, expected, strict=True)
    return all(same_value(one, other, ordered, tolerance) for one, other in pairs)


def _same_in_any_order(actual: list[object], expected: list[object], tolerance: float) -> bool:
    """Pair the items off. Sorting would not do, as nearly equal numbers may sort differently."""
    unmatched = list(expected)
    for item in actual:
        matches = [other for other in unmatched if same_value(item, other, False, tolerance)]
        if not matches:
            return False
        unmatched.remove(matches[0])
    return True


def as_typed(value: object) -> str:
    """Write a value as a student would type it, with its numbers rounded.

    >>> as_typed(np.array([1 / 3, 2]))
    'np.array([0.33333, 2.0])'
    """
    if isinstance(value, np.ndarray):
        return f"np.array({as_typed(value.tolist())})"
    if isinstance(value, list):
        items = ", ".join(map(as_typed, value))
        return "{" + items + "}" if isinstance(value, Unordered) else f"[{items}]"
    if isinstance(value, float):
        return repr(round(value, _SHOWN_PLACES))
    return repr(value)


def is_rounded(value: object) -> bool:
    """Whether a value is a number with few decimal places, or a list of only such values."""
    if isinstance(value, list):
        return all(map(is_rounded, value))
    return isinstance(value, int | float) and round(value, _MAX_ROUNDED_PLACES) == value
