"""Progress bars for long loops, where someone is watching."""

import os
import sys
from collections.abc import Iterable
from typing import TypeVar

from lab.language import say

Item = TypeVar("Item")
# The runner sets this to the notebook that it is executing, whose data it has already fetched.
RUNNING = "LAB_NOTEBOOK"
PAPER = "LAB_PAPER"  # and this to the folder that it was copied from


def unattended() -> bool:
    return RUNNING in os.environ


def progress(items: Iterable[Item], description: str) -> Iterable[Item]:
    """Shown once the loop has run for a second, in a terminal or a live notebook."""
    watched = sys.stderr.isatty() or "ipykernel" in sys.modules
    if not watched or unattended():
        return items
    from tqdm import tqdm  # plain text: a widget would leave an error in a saved notebook

    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    return tqdm(items, say(description), leave=False, delay=1, file=stream)
