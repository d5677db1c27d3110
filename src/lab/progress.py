"""Progress bars for long loops."""

import os
import sys
import warnings
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str) -> Iterable[Item]:
    """Shown once the loop has run for a second, in a terminal or a live notebook."""
    with warnings.catch_warnings(action="ignore"):
        from tqdm.auto import tqdm
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    hidden = not watched or "LAB_NO_PROGRESS" in os.environ
    return tqdm(items, description, leave=False, delay=1, disable=hidden)
