"""Cells that still hold what they made from earlier parameters, as can happen in JupyterLab."""

from difflib import get_close_matches
from typing import Any
from weakref import WeakKeyDictionary

from IPython import get_ipython

from lab.workbench.notebooks import Notebook

# For each kernel: how many cells had run at each `lab.start`, and what it was given.
_starts: WeakKeyDictionary[Any, list[tuple[int, str]]] = WeakKeyDictionary()


def _history() -> list[str]:
    shell = get_ipython()
    return [cell.strip() for cell in shell.history_manager.input_hist_raw] if shell else []


def note_start(given: dict[str, Any]) -> None:
    if shell := get_ipython():
        _starts.setdefault(shell, []).append((len(_history()), repr(given)))


def stale_cell(notebook: Notebook) -> str:
    """A cell below `lab.start` that sets a name, and last ran under other parameters."""
    starts = _starts.get(get_ipython() or stale_cell, [])
    others = [at for at, (_, given) in enumerate(starts) if given != starts[-1][1]]
    if not others:
        return ""
    history, changed_at = _history(), starts[others[-1] + 1][0]
    before, since = history[starts[0][0] : changed_at], history[changed_at - 1 :]
    cells = [cell.strip() for cell in notebook.code()]
    first = next((at for at, cell in enumerate(cells) if "lab.start(" in cell), -1)
    ran = (cell for cell in cells[first + 1 :] if " = " in cell and cell in before)
    # A cell may have been edited since the notebook was saved.
    return next((c for c in ran if c not in since and not get_close_matches(c, since, 1, 0.8)), "")
