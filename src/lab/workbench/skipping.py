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
    {"id", "url", "html", "title", "text", "description", "keywords", "anchors", "label"}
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
    match = _NEEDS.match(cell)
    return list(map(str.strip, match[1].split(","))) if match else []


def why_not(needs: Iterable[str], has: Callable[[str], bool]) -> str:
    """Empty if nothing is lacking."""
    lacking = [need for need in dict.fromkeys(needs) if not has(need)]
    hints = [_HINTS[need] for need in lacking if need in _HINTS]
    return hints[0] if hints else f"the data has no {' or '.join(lacking)}" * bool(lacking)


@dataclass(frozen=True)
class _Skipper:
    has: Callable[[str], bool]

    def __call__(self, lines: list[str]) -> list[str]:
        try:
            reason = why_not(needs_of("".join(lines[:1])), self.has)
        except LabError as error:  # raised by the cell, or papermill would not stop at it
            return ["import lab\n", f"raise lab.LabError({str(error)!r})\n"]
        return [f"print({f'This cell is skipped: {reason}.'!r})\n"] if reason else lines


def skip_cells_unless(has: Callable[[str], bool]) -> None:
    if shell := get_ipython():
        others = [t for t in shell.input_transformers_post if not isinstance(t, _Skipper)]
        shell.input_transformers_post[:] = [*others, _Skipper(has)]
