"""The rule for a live notebook: a saved run is one pass, of `lab.start` and every cell below it.

Two things hold a notebook to that. After a parameter has changed, `lab.start` sets aside the
variables made with the old value, so no cell can use them. And `finish` waits for every cell.
"""

import inspect
import sys
from collections.abc import Callable, Collection
from typing import Any
from weakref import WeakKeyDictionary

from lab.errors import LabError
from lab.workbench.notebooks import Cell, Notebook

RULE = "Run the cell with lab.start again, and every cell below it."
_latest: WeakKeyDictionary[Any, "Pass"] = WeakKeyDictionary()  # for each kernel


class Pass:
    """What a kernel has done since one `lab.start`.

    `parameters` are the values that it was given, and `find_change` describes any that has
    another value now. `earlier` has the variables that were set aside, by name.
    """

    def __init__(
        self, shell: Any, parameters: dict[str, Any], find_change: Callable[[], str]
    ) -> None:
        self.change = ""  # it stays, even if the old value is put back: cells may have run since
        self.earlier: dict[str, Any] = {}
        self._shell = shell
        self._parameters = repr(parameters)
        self._find_change = find_change
        self._ran: dict[str, str] = {}  # the source of each cell that ran well, by id or source
        self._deleted: set[str] = set()
        self._made: set[str] = set()  # the names that cells defined before any change
        if previous := _latest.get(shell):
            self._take_over(previous)
        # With unchanged parameters, the earlier pass's variables stay, and are this pass's now.
        self._names_before = set(shell.user_ns) - self._made
        _latest[shell] = self
        shell.events.register("post_run_cell", self._after_cell)

    def _take_over(self, previous: "Pass") -> None:
        self._shell.events.unregister("post_run_cell", previous._after_cell)
        self.earlier, self._deleted = previous.earlier, previous._deleted
        if not previous.change and previous._parameters == self._parameters:
            self._made = previous._made
            return
        variables = self._shell.user_ns
        old = [name for name in previous._made if name in variables]
        old = [name for name in old if not _is_imported(name, variables[name])]
        self.earlier.update({name: variables.pop(name) for name in old})
        print(
            "The parameters have changed, so run every cell below this one. The variables that "
            "those made before are set aside, in the dict run.earlier."
        )

    def _after_cell(self, result: Any) -> None:
        self._note_deletions()
        self.change = self.change or self._find_change()
        if not self.change:
            new = self._shell.user_ns.keys() - self._names_before
            self._made = {name for name in new if not name.startswith("_")}  # not IPython's own
        if result is None:  # the cell was interrupted before it began
            return
        source = result.info.raw_cell.strip()
        key = getattr(result.info, "cell_id", None) or source
        if result.success:
            self._ran[key] = source
        else:
            self._ran.pop(key, None)

    def _note_deletions(self) -> None:
        """JupyterLab tells the kernel of deleted cells, which the saved notebook may still have."""
        if kernel := getattr(self._shell, "kernel", None):
            self._deleted.update(kernel.get_parent().get("metadata", {}).get("deletedCells", ()))

    def _has_run(self, cell: Cell) -> bool:
        return cell.id in self._ran or cell.source.strip() in self._ran.values()

    def require_whole(
        self, notebook: Notebook, results: Collection[str], replaced: Collection[str]
    ) -> None:
        """Refuse to save `results` in place of the `replaced` ones, if cells were left out.

        A saved cell that has not run may have been edited or deleted since. That is believed if
        no result would be lost, or if another cell ran in its place and made as many.
        """
        self._note_deletions()
        due = [cell for cell in _cells_below_start(notebook) if cell.id not in self._deleted]
        waiting = [cell for cell in due if not self._has_run(cell)]
        if not waiting or (replaced and set(replaced) <= set(results)):
            return
        saved = {key for cell in notebook.cells() for key in (cell.id, cell.source.strip())}
        unsaved = [key for key, source in self._ran.items() if "lab.start(" not in source]
        if len(set(unsaved) - saved) >= len(waiting) and len(results) >= max(1, len(replaced)):
            return
        opening = waiting[0].source.strip()[:60]
        raise LabError(
            f"Nothing was saved, since {len(waiting)} of the {len(due)} cells below lab.start did "
            f"not run after it. The first begins {opening!r}. {RULE} If you have deleted cells, "
            "save the notebook."
        )


def _is_imported(name: str, value: Any) -> bool:
    home = getattr(value, "__module__", "__main__")
    is_from_module = home != "__main__" and getattr(sys.modules.get(home), name, None) is value
    return inspect.ismodule(value) or is_from_module


def _cells_below_start(notebook: Notebook) -> list[Cell]:
    """The saved cells of code between the one with `lab.start` and the one with `finish`."""
    cells, started = [], False
    for cell in notebook.cells():
        if ".finish(" in cell.source:
            break
        if started and cell.source.strip():
            cells.append(cell)
        started = started or "lab.start(" in cell.source
    return cells
