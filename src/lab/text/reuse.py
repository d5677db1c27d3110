"""Parse and segment each text once while many settings are compared.

Results are keyed by the function and all its arguments, the text included, so they cannot go
stale. Outside `reusing` nothing is read or kept, so streams stay
small and timings stay true.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache, wraps
from typing import Any, TypeVar, cast

from lab.copying import private_copy
from lab.store import stored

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


def reusable(keep: int = 500_000, on_disk: bool = False) -> Callable[[Function], Function]:
    """Mark a pure function. Each caller gets a copy of the result, and so may change it.

    To `keep` any results in memory, the arguments must be hashable. With `on_disk`, an
    experiment's next run has the results too.
    """

    def mark(function: Function) -> Function:
        remembered = lru_cache(keep, typed=True)(stored(function) if on_disk else function)

        @wraps(function)
        def choose(*arguments: Any, **options: Any) -> Any:
            if not _active.get():
                return function(*arguments, **options)
            return private_copy(remembered(*arguments, **options))

        return cast(Function, choose)

    return mark
