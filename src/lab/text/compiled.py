"""Compiling a hot loop with Numba, with a cache on disk that does not go stale."""

import hashlib
import inspect
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

# On Windows, Numba needs MSVCP140.dll, which Python lacks. scikit-learn loads a copy of its own.
if sys.platform == "win32":
    import sklearn  # noqa: F401

from numba import njit
from numba.extending import is_jitted


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a function when it is first called. The compiled code runs without the GIL.

    It is kept on disk if any cache folder can be written, and else compiled anew in each process.
    """
    # Numba notices edits only in the function's own file. It names the cache after the function,
    # so a digest in that name makes it notice the rest.
    dependencies = "\n".join(_dependencies(function))
    digest = hashlib.sha256(dependencies.encode()).hexdigest()
    function.__qualname__ += f"_{digest[:12]}"

    dispatcher = njit(nogil=True)(function)
    with suppress(RuntimeError):  # there is no folder to write to
        dispatcher.enable_caching()
    return dispatcher


def _dependencies(function: Callable[..., Any]) -> list[str]:
    """Return, as text, what Numba may compile into the function from other modules.

    For each compiled function that its module imports, that is the source file. Global numbers
    are included too, as they may have been imported.
    """
    dependencies = []
    for name, value in function.__globals__.items():
        if is_jitted(value) and value.py_func.__module__ != function.__module__:
            source_file = Path(inspect.getfile(value.py_func))
            dependencies.append(source_file.read_text("utf-8"))
            dependencies.extend(_dependencies(value.py_func))
        elif isinstance(value, int | float):
            dependencies.append(f"{name} = {value}")
    return dependencies
