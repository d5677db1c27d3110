"""Parse and segment each text once while many settings are compared.

Results are keyed by the function and all its arguments, the text included, and live only in
this process, so they cannot go stale. Outside `reusing` nothing is read or kept, so streams stay
small and timings stay true.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

_active = ContextVar("reusing", default=False)
Function = TypeVar("Function", bound=Callable[..., Any])


@contextmanager
def reusing(active: bool = True) -> Iterator[None]:
    token = _active.set(active)
    try:
        yield
    finally:
        _active.reset(token)


def is_reusing() -> bool:
    return _active.get()


def reusable(keep: int = 500_000) -> Callable[[Function], Function]:
    """Mark a pure function of hashable arguments whose callers do not change its result."""

    def mark(function: Function) -> Function:
        remembered = lru_cache(keep)(function)

        @wraps(function)
        def choose(*arguments: Any, **options: Any) -> Any:
            return (remembered if _active.get() else function)(*arguments, **options)

        return cast(Function, choose)

    return mark
