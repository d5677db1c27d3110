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
    """Whether this process is a kernel of the runner's, which nobody is watching."""
    return RUNNING in os.environ


def progress(items: Iterable[Item], description: str) -> Iterable[Item]:
    """The same items, with a bar that appears after a second in a terminal or a live notebook."""
    in_notebook = "ipykernel" in sys.modules
    if not (in_notebook or sys.stderr.isatty()) or unattended():
        return items
    from tqdm import tqdm  # plain text: a widget would leave an error in a saved notebook

    stream = sys.stdout if in_notebook else sys.stderr
    return tqdm(items, say(description), leave=False, delay=1, file=stream)
