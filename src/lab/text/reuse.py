"""Parsing and segmenting each text only once while many settings are compared.

Within a `with reusing():` block, a function marked `@reusable()` remembers its results. They are
keyed by the function and all its arguments, the text included, so they cannot go stale. Outside
such a block nothing is read or kept, so streams stay small and timings stay true.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import ParamSpec, TypeVar

from lab.copying import private_copy
from lab.store import stored

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")

_is_active = ContextVar("reusing", default=False)


@contextmanager
def reusing(active: bool = True) -> Iterator[None]:
    """Turn the reuse of results on within a `with` block, or off if `active` is false."""
    token = _is_active.set(active)
    try:
        yield
    finally:
        _is_active.reset(token)


def is_reusing() -> bool:
    return _is_active.get()


def reusable(
    keep: int = 500_000, on_disk: bool = False
) -> Callable[[Callable[Parameters, Result]], Callable[Parameters, Result]]:
    """Mark a pure function, whose results may be reused. Each caller gets a copy of its own.

    The latest `keep` results stay in memory. Unless that is 0, the arguments must be hashable. With
    `on_disk`, an experiment's next run has the results too.
    """

    def decorate(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
        compute = stored(function) if on_disk else function
        cached: Callable[..., Result] = lru_cache(keep, typed=True)(compute)

        @wraps(function)
        def wrapper(*arguments: Parameters.args, **options: Parameters.kwargs) -> Result:
            if not _is_active.get():
                return function(*arguments, **options)
            return private_copy(cached(*arguments, **options))

        return wrapper

    return decorate
