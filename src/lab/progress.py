"""Progress bars for long loops."""

import os
import sys
from collections.abc import Iterable
from typing import TypeVar

Item = TypeVar("Item")


def progress(items: Iterable[Item], description: str) -> Iterable[Item]:
    """Shown once the loop has run for a second, in a terminal or a live notebook."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    if not watched or "LAB_NO_PROGRESS" in os.environ:
        return items
    from tqdm.auto import tqdm

    return tqdm(items, description, leave=False, delay=1)
