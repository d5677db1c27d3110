"""Checking a student's answer."""

from collections.abc import Callable, Sequence
from numbers import Real
from typing import Any


def _same(found: Any, expected: Any) -> bool:
    """Numbers need agree only to three places, and any kind of sequence will do for a list."""
    if isinstance(expected, Real):
        return isinstance(found, Real) and abs(float(found) - float(expected)) < 1e-3
    if isinstance(expected, list | tuple):
        sized = hasattr(found, "__len__") and not isinstance(found, str)
        return sized and len(found) == len(expected) and all(map(_same, found, expected))
    return type(found) is type(expected) and bool(found == expected)


def check(answer: Callable[..., Any], *cases: tuple[Sequence[Any], Any]) -> None:
    """Try `answer` on each (arguments, expected result), and say how it did. Never raises."""
    for arguments, expected in cases:
        call = f"{answer.__name__}({', '.join(repr(argument)[:60] for argument in arguments)})"
        try:
            found = answer(*arguments)
        except NotImplementedError:
            print("Not tried yet. Replace the `raise` line, and run this cell again.")
            return
        except Exception as error:
            print(f"Not yet: {call} raised {type(error).__name__}: {error}")
            return
        if not _same(found, expected):
            print(f"Not yet: {call} gave {found!r}, and should give {expected!r}.")
            return
    print("Correct.")
