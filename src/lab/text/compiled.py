"""Compiling a hot loop with Numba."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit


def compiled(function: Callable[..., Any]) -> Any:
    """Kept on disk if any cache folder can be written, and else compiled anew in each process."""
    fast = njit(nogil=True)(function)
    with suppress(RuntimeError):
        fast.enable_caching()
    return fast
