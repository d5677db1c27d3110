"""Compiling a hot loop with Numba."""

import hashlib
import inspect
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from numba import njit
from numba.extending import is_jitted


def _borrowed(function: Callable[..., Any]) -> list[str]:
    """What may be compiled into the function from other modules: their code, and their numbers."""
    found = []
    for name, value in function.__globals__.items():
        if is_jitted(value) and value.py_func.__module__ != function.__module__:
            source = Path(inspect.getfile(value.py_func)).read_text("utf-8")
            found += [source, *_borrowed(value.py_func)]
        elif isinstance(value, int | float):
            found.append(f"{name} = {value}")
    return found


def compiled(function: Callable[..., Any]) -> Any:
    """Kept on disk if any cache folder can be written, and else compiled anew in each process."""
    # Numba notices edits only in the function's own file. It names the cache after the function,
    # so a digest in that name makes it notice the rest.
    digest = hashlib.sha256("\n".join(_borrowed(function)).encode()).hexdigest()
    function.__qualname__ += f"_{digest[:12]}"
    fast = njit(nogil=True)(function)
    with suppress(RuntimeError):
        fast.enable_caching()
    return fast
