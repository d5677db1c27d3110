"""Cells that run only when they can.

A cell that begins `# needs: ablations` or `# needs: label, time` is skipped, with a note, unless
the run has all that it names. This is done in the kernel, so Run All and papermill agree.
"""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from IPython import get_ipython

from lab.errors import LabError

# The columns that the readers of users' files know, which a cell may always ask for.
USUAL_COLUMNS = frozenset(
    {"id", "url", "html", "title", "text", "description", "keywords", "anchors", "label", "answer"}
    | {"time", "date", "clicks", "comments", "pictures", "replies", "thread", "above", "below"}
    | {"page", "body", "parent", "name", "gender", "rank", "supervisor_role", "birth", "birthplace"}
)
_NEEDS = re.compile(r"(?i)#\s*needs?:(.*)")
_HINTS = {
    "ablations": "set ablations = True to run it",
    "encoder": "set encoder to a pretrained model's name or folder to run it",
    "full run": "no claim needs it; set brief = False to run it",
    "shipped data": "it is for the workbench's own data sets",
    "gold sections": "it needs gold parents, and a section of 10 pages to half of the site",
    "usable labels": "it needs a column label, whose topics make two halves of 10 threads or more",
    "deep sections": "it needs gold parents, and two sections of six pages or more",
    "own data": "it is for your own data, given with --data PATH",
}


def needs_of(cell: str) -> list[str]:
    """What a cell's first line says that it needs.

    >>> needs_of("# needs: label, time")
    ['label', 'time']
    """
    match = _NEEDS.match(cell)
    if not match:
        return []
    return [need.strip() for need in match[1].split(",")]


def why_not(needs: Iterable[str], has: Callable[[str], bool]) -> str:
    """Say in words what the run lacks of these needs. The text is empty if it has them all."""
    lacking = [need for need in dict.fromkeys(needs) if not has(need)]
    if not lacking:
        return ""
    for need in lacking:
        if need in _HINTS:
            return _HINTS[need]
    return f"the data has no {' or '.join(lacking)}"


@dataclass(frozen=True)
class _Skipper:
    """An input transformer of IPython's: it is given a cell's lines, and gives those to run."""

    has: Callable[[str], bool]

    def __call__(self, lines: list[str]) -> list[str]:
        first_line = lines[0] if lines else ""
        try:
            reason = why_not(needs_of(first_line), self.has)
        except LabError as error:  # raised by the cell, or papermill would not stop at it
            return ["import lab\n", f"raise lab.LabError({str(error)!r})\n"]
        if not reason:
            return lines
        note = f"This cell is skipped: {reason}."
        return [f"print({note!r})\n"]


def skip_cells_unless(has: Callable[[str], bool]) -> None:
    """From now on, have this kernel skip each cell with a need for which `has` is false."""
    if shell := get_ipython():
        transformers = shell.input_transformers_post
        others = [each for each in transformers if not isinstance(each, _Skipper)]
        transformers[:] = [*others, _Skipper(has)]
