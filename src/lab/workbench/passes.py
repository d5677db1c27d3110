"""The rule for a live notebook: a saved run is one pass, of `lab.start` and each cell below it.

Two things hold a notebook to that. After a parameter has changed, `lab.start` sets aside the
variables made with the old value, so no cell can use them. And `finish` saves only once every
cell has run in its turn, which `order` works out.
"""

import inspect
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary

from lab.errors import LabError
from lab.modules import ImportWatch
from lab.workbench.notebooks import Cell, Notebook
from lab.workbench.order import Execution, first_not_run, position_of

RULE = "Run the cell with lab.start again, and every cell below it."


@dataclass
class _Kernel:
    """What outlasts a pass."""

    latest: "Pass | None" = None
    earlier: dict[str, Any] = field(default_factory=dict)  # the variables that were set aside
    deleted: set[str] = field(default_factory=set)  # cells, by id
    sources: dict[str, str] = field(default_factory=dict)  # the code that each cell last ran
    imports: ImportWatch = field(default_factory=ImportWatch)


_kernels: WeakKeyDictionary[Any, _Kernel] = WeakKeyDictionary()


class Pass:
    """What a kernel has done since one `lab.start`.

    `parameters` are the values that it was given. `find_change` describes any that has another
    value now; once it has, `change` says so for good, as cells may have run in the meantime.
    """

    def __init__(
        self,
        shell: Any,
        notebook: Notebook,
        parameters: dict[str, Any],
        find_change: Callable[[], str],
    ) -> None:
        self.change = ""
        self._shell = shell
        self._notebook = notebook
        self._parameters = repr(parameters)
        self._find_change = find_change
        self._kernel = _kernels.setdefault(shell, _Kernel())
        self._saved_at_start = notebook.cells()
        self._executions: list[Execution] = []  # the first is of the cell with lab.start
        self._results: dict[str, list[str]] = {}  # the files that each cell made when it last ran
        self._new_results: list[str] = []
        self._is_below_start = True  # where the last cell was
        self._variables: set[str] = set()  # those that cells below lab.start defined

        previous = self._kernel.latest
        self._is_first = previous is None
        if previous:
            self._take_over(previous)
        self._known_names = set(shell.user_ns)
        self._kernel.latest = self
        self._kernel.imports.note(allow_edits=_reloads_by_itself(shell))
        shell.events.register("post_run_cell", self._after_cell)

    @property
    def earlier(self) -> dict[str, Any]:
        """The variables that were set aside, by name."""
        return self._kernel.earlier

    def note_result(self, file: str) -> None:
        """Record that the running cell has kept this result."""
        self._new_results.append(file)

    def results(self) -> set[str]:
        """The results that the cells make as they now are: not those of a deleted or older cell."""
        self._note_deletions()
        made = (files for key, files in self._results.items() if key not in self._kernel.deleted)
        return set(self._new_results).union(*made)

    def _take_over(self, previous: "Pass") -> None:
        self._shell.events.unregister("post_run_cell", previous._after_cell)
        if not previous.change and previous._parameters == self._parameters:
            self._variables = previous._variables
            return
        variables = self._shell.user_ns
        for name in previous._variables & variables.keys():
            if not _is_imported(name, variables[name]):
                self.earlier[name] = variables.pop(name)
        print(
            "The parameters have changed, so run every cell below this one. Their old variables "
            "are no longer defined; you can find them in the dict run.earlier."
        )

    def _after_cell(self, result: Any) -> None:
        if result is None:  # the cell was interrupted before it began
            return
        cell_id = getattr(result.info, "cell_id", None)
        execution = Execution(cell_id, result.info.raw_cell.strip(), result.success)
        self._note_deletions()
        self._kernel.imports.note()
        self.change = self.change or self._find_change()
        if self._executions:
            self._note_place(execution)
        self._executions.append(execution)
        self._kernel.sources[execution.key] = execution.source
        self._results[execution.key] = self._new_results
        self._new_results = []

        new_names = self._shell.user_ns.keys() - self._known_names
        self._known_names |= new_names
        if self._is_below_start and not self.change:
            self._variables |= {name for name in new_names if not name.startswith("_")}

    def _note_place(self, execution: Execution) -> None:
        """A cell that is not in the saved notebook is taken to follow the one that ran before."""
        above, below = _parted(self._saved_at_start)
        position = position_of(execution, above)
        if position is None:
            self._is_below_start |= position_of(execution, below) is not None
            return
        self._is_below_start = False
        before = self._kernel.sources.get(execution.key, above[position].source.strip())
        if execution.source != before and not self.change:
            self.change = "A cell above lab.start was edited and run."

    def _note_deletions(self) -> None:
        """JupyterLab tells the kernel of deleted cells, which the saved notebook may still have."""
        if kernel := getattr(self._shell, "kernel", None):
            metadata = kernel.get_parent().get("metadata", {})
            self._kernel.deleted.update(metadata.get("deletedCells", ()))
            self._kernel.deleted.discard(metadata.get("cellId"))  # the deletion was undone

    def require_whole(self, replaced: Collection[str]) -> list[str]:
        """Refuse to save unless every cell has run in its turn. Gives any notes for the run.

        `replaced` are the results of the like run that this one would replace.
        """
        if edited := self._kernel.imports.edited():
            raise LabError(
                f"Nothing was saved, since {edited} was edited after it was imported, and the "
                "kernel still has its old code. Restart the kernel, and run all cells."
            )
        results = self.results()
        saved = self._notebook.cells()
        above, below = _parted(saved)
        due = [cell for cell in below if cell.id not in self._kernel.deleted]
        outside = [cell for cell in saved if cell not in below]
        runs = [run for run in self._executions[1:] if position_of(run, outside) is None]
        has_ids = any(run.id and run.id == cell.id for run in self._executions for cell in above)

        waiting = first_not_run(due, runs, has_ids=has_ids) or self._edited_and_not_run(due)
        if waiting is None and (has_ids or len(results) >= len(replaced)):
            return []
        # A kernel hears of no deletion that is made before its first pass, or by another program.
        may_have_deleted = self._is_first or not has_ids
        loses_nothing = bool(replaced) and results.issuperset(replaced)
        if waiting and may_have_deleted and loses_nothing:
            rest = first_not_run(due, runs, has_ids=True, may_skip=True)
            waiting = rest or self._edited_and_not_run(due)
            if waiting is None:
                return ["Some cells of the saved notebook did not run, and were taken as deleted."]
        if waiting:
            cause = f"the cell that begins {waiting.source.strip()[:60]!r} has not run in its turn"
        else:
            cause = f"this run lacks {min(set(replaced) - results)}"
        raise LabError(
            f"Nothing was saved, since {cause}. {RULE} If you did, save the notebook first: "
            "its file may still have cells that you have since removed or moved."
        )

    def _edited_and_not_run(self, cells: list[Cell]) -> Cell | None:
        """A cell that was saved with new code since the pass began, and has not run with it."""
        ran = {execution.source for execution in self._executions}
        old = {cell.source for cell in self._saved_at_start}
        return next((c for c in cells if c.source not in old and c.source.strip() not in ran), None)


def _reloads_by_itself(shell: Any) -> bool:
    return any("autoreload" in extension for extension in shell.extension_manager.loaded)


def _is_imported(name: str, value: Any) -> bool:
    home = getattr(value, "__module__", "__main__")
    is_from_module = home != "__main__" and getattr(sys.modules.get(home), name, None) is value
    return inspect.ismodule(value) or is_from_module


def _parted(cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    """The cells down to the one with `lab.start`, and those between that and `finish`."""
    starts = (at for at, cell in enumerate(cells) if "lab.start(" in cell.source)
    start = next(starts, len(cells))
    finishes = (at for at, cell in enumerate(cells) if at >= start and ".finish(" in cell.source)
    below = cells[start + 1 : next(finishes, len(cells))]
    return cells[: start + 1], [cell for cell in below if cell.source.strip()]
