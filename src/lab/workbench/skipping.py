"""Cells that run only when they can.

A cell that begins `# needs: ablations` or `# needs: label, time` is skipped, with a note, unless
the run has all that it names. This is done in the kernel, so Run All and papermill agree.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass

from IPython import get_ipython

_NEEDS = re.compile(r"#\s*needs:(.*)")
_HINTS = {
    "ablations": "set ablations = True to run it",
    "shipped data": "it is for the workbench's own data sets",
    "own data": "it is for your own data, given with --data PATH",
}


@dataclass(frozen=True)
class _Skipper:
    has: Callable[[str], bool]

    def __call__(self, lines: list[str]) -> list[str]:
        match = _NEEDS.match(lines[0]) if lines else None
        lacking = (
            [need for need in map(str.strip, match[1].split(",")) if not self.has(need)]
            if match
            else []
        )
        if not lacking:
            return lines
        reason = _HINTS.get(lacking[0], f"the data has no {lacking[0]}")
        return [f"print({f'This cell is skipped: {reason}.'!r})\n"]


def skip_cells_unless(has: Callable[[str], bool]) -> None:
    if shell := get_ipython():
        others = [t for t in shell.input_transformers_post if not isinstance(t, _Skipper)]
        shell.input_transformers_post[:] = [*others, _Skipper(has)]
