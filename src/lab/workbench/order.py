"""Whether the cells that a kernel has run amount to one pass down a notebook."""

from collections.abc import Sequence
from typing import NamedTuple

from lab.workbench.notebooks import Cell


class Execution(NamedTuple):
    """One run of one cell. JupyterLab sends the cell's `id`; most other programs send none."""

    id: str | None
    source: str
    succeeded: bool

    @property
    def key(self) -> str:
        return self.id or self.source


def position_of(execution: Execution, cells: Sequence[Cell]) -> int | None:
    """Which of the cells was run: by its id, or else by its text. None if it is none of them."""
    for position, cell in enumerate(cells):
        if execution.id is not None and cell.id == execution.id:
            return position
    sources = [cell.source.strip() for cell in cells]
    return sources.index(execution.source) if execution.source in sources else None


def first_not_run(
    cells: Sequence[Cell], executions: Sequence[Execution], *, has_ids: bool, may_skip: bool = False
) -> Cell | None:
    """The first cell that has yet to run in its turn, or None if all have.

    A cell that fails, or that runs again with other code, undoes the turns of those below it.
    Without `has_ids`, an unknown cell is taken for an edited one, and fills one gap. With
    `may_skip`, a cell that never ran at all is taken to have been deleted.
    """
    if may_skip:
        cells = [cell for cell in cells if any(position_of(run, [cell]) == 0 for run in executions)]
    ran_as: list[str] = []  # the code with which each cell took its turn
    unknown: list[str] = []  # what has run since the last known cell
    for execution in executions:
        upcoming = cells[len(ran_as) : len(ran_as) + 1]
        # The next cell is tried first, as two cells may have the same text.
        is_next = position_of(execution, upcoming) == 0
        position = len(ran_as) if is_next else position_of(execution, cells)
        if position is None:
            if execution.succeeded and not has_ids and execution.source not in unknown:
                unknown.append(execution.source)
            continue
        gap = position - len(ran_as)
        if 0 < gap <= len(unknown):
            ran_as += unknown[:gap]
        unknown = []
        if not execution.succeeded:
            del ran_as[position:]
        elif position == len(ran_as):
            ran_as.append(execution.source)
        elif position < len(ran_as) and ran_as[position] != execution.source:
            ran_as[position:] = [execution.source]
    done = len(ran_as) + len(unknown)
    return cells[done] if done < len(cells) else None
