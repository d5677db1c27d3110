"""Whether the cells that a kernel has run amount to one pass down a notebook.

A cell has had its turn if it ran without error after the cell above it had its turn, and that
cell has not since failed or run with other code.
"""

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
        """What tells its cell from others."""
        return self.id or self.source


def position_of(execution: Execution, cells: Sequence[Cell]) -> int | None:
    """Which of the cells was run: by its id, or else by its text. None if it is none of them."""
    for position, cell in enumerate(cells):
        if execution.id is not None and cell.id == execution.id:
            return position
    sources = [cell.source.strip() for cell in cells]
    return sources.index(execution.source) if execution.source in sources else None


def first_not_run(
    cells: Sequence[Cell], executions: Sequence[Execution], *, allow_unsaved_edits: bool = False
) -> Cell | None:
    """The first cell that has yet to have its turn, or None if all have had it.

    `allow_unsaved_edits` is for a program that sends no ids. A cell is then known only by its text,
    so each unknown text that has run is taken for a cell that was edited and not saved.

    >>> a, b = Cell("a", "x = 1", False), Cell("b", "y = x", False)
    >>> ran = [Execution("a", "x = 1", True), Execution("b", "y = x", True)]
    >>> print(first_not_run([a, b], ran))
    None
    >>> first_not_run([a, b], [*ran, Execution("a", "x = 2", True)]).id
    'b'
    """
    turns: list[str] = []  # turns[i] is the code with which cells[i] had its turn
    unknown: list[str] = []  # the unknown texts that have run since the last known cell
    for execution in executions:
        position = _position_preferring(len(turns), execution, cells)
        if position is None:
            if execution.succeeded and allow_unsaved_edits and execution.source not in unknown:
                unknown.append(execution.source)
            continue

        n_skipped = position - len(turns)
        if 0 < n_skipped <= len(unknown):  # the skipped cells did run, with unsaved edits
            turns += unknown[:n_skipped]
        unknown = []
        turns = _turns_after(execution, position, turns)

    n_done = len(turns) + len(unknown)
    return cells[n_done] if n_done < len(cells) else None


def _turns_after(execution: Execution, position: int, turns: list[str]) -> list[str]:
    """The turns that still count, once the cell at this position has run."""
    if not execution.succeeded:
        return turns[:position]
    is_too_early = position > len(turns)
    is_same_again = position < len(turns) and turns[position] == execution.source
    if is_too_early or is_same_again:
        return turns
    # It is the next cell, or an edited one. All that follow an edited one must run again.
    return [*turns[:position], execution.source]


def ever_run(cells: Sequence[Cell], executions: Sequence[Execution]) -> list[Cell]:
    """The cells that have run at all, in their turn or out of it."""
    return [cell for cell in cells if any(_is_of(execution, cell) for execution in executions)]


def _is_of(execution: Execution, cell: Cell) -> bool:
    return position_of(execution, [cell]) is not None


def _position_preferring(expected: int, execution: Execution, cells: Sequence[Cell]) -> int | None:
    """As `position_of`, but the expected cell is tried first, as two may have the same text."""
    if expected < len(cells) and _is_of(execution, cells[expected]):
        return expected
    return position_of(execution, cells)
