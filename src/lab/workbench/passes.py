"""The rule for a live notebook, which is one whose cells someone runs by hand.

A run may be saved only if it is one pass: `lab.start`, and then each cell below it in order. Two
things hold a notebook to that. After a parameter has changed, `lab.start` sets aside the variables
made with the old value, so no cell can use them. And `finish` saves only once every cell has run
in its turn, which `order` works out.
"""

import inspect
import re
import sys
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from IPython.core.interactiveshell import ExecutionResult, InteractiveShell

from lab.errors import LabError
from lab.modules import ImportWatch
from lab.workbench.notebooks import Cell, Notebook
from lab.workbench.order import Execution, ever_run, first_not_run, position_of

RULE = "Run the cell with lab.start again, and every cell below it."
_TAKEN_AS_DELETED = "Some cells of the saved notebook did not run, and were taken as deleted."
_QUOTED_CHARACTERS = 60  # of a cell, in a message


@dataclass
class _KernelState:
    """What a kernel remembers from one pass to the next."""

    latest: "Pass | None" = None
    earlier: dict[str, Any] = field(default_factory=dict)  # the variables that were set aside
    deleted: set[str] = field(default_factory=set)  # cells, by id
    sources: dict[str, str] = field(default_factory=dict)  # the code that each cell last ran
    imports: ImportWatch = field(default_factory=ImportWatch)


_kernels: WeakKeyDictionary[InteractiveShell, _KernelState] = WeakKeyDictionary()


class Pass:
    """What a kernel has done since one `lab.start`. It hears of each cell that runs.

    Parameters
    ----------
    parameters
        Their values at `lab.start`.
    find_change
        Describes a parameter that has another value now; empty if none has.

    Attributes
    ----------
    first_edit
        The first such description. It stays if the old value is put back, as cells may have run
        in the meantime.
    """

    def __init__(
        self,
        shell: InteractiveShell,
        notebook: Notebook,
        parameters: dict[str, Any],
        find_change: Callable[[], str],
    ) -> None:
        self.first_edit = ""
        self._shell = shell
        self._notebook = notebook
        self._parameters = repr(parameters)
        self._find_change = find_change
        self._kernel = _kernels.setdefault(shell, _KernelState())
        self._saved_at_start = notebook.cells()
        self._run_before_start = {source.strip() for source in _inputs_so_far(shell)}
        self._executions: list[Execution] = []  # the first is of the cell with lab.start
        self._results: dict[str, list[str]] = {}  # the files that each cell made when it last ran
        self._new_results: list[str] = []  # those of the cell that is running
        self._is_below_start = True  # where the last cell was
        self._defined_names: set[str] = set()  # by the cells below lab.start

        previous = self._kernel.latest
        self._is_first = previous is None
        if previous:
            self._take_over(previous)
        self._known_names = set(shell.user_ns)
        self._kernel.latest = self
        self._kernel.imports.note(allow_edits=_has_autoreload(shell))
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
        results = set(self._new_results)
        for cell_key, files in self._results.items():
            if cell_key not in self._kernel.deleted:
                results.update(files)
        return results

    def _take_over(self, previous: "Pass") -> None:
        """End the previous pass. If its parameters were others, set its variables aside."""
        self._shell.events.unregister("post_run_cell", previous._after_cell)
        if not previous.first_edit and previous._parameters == self._parameters:
            self._defined_names = previous._defined_names
            return
        variables = self._shell.user_ns
        for name in previous._defined_names & variables.keys():
            if not _is_imported(name, variables[name]):
                self.earlier[name] = variables.pop(name)
        print(
            "The parameters have changed, so run every cell below this one. Their old variables "
            "are no longer defined; you can find them in the dict run.earlier."
        )

    def _after_cell(self, result: ExecutionResult | None) -> None:
        if result is None or result.info is None:  # the cell was interrupted before it began
            return
        cell_id = getattr(result.info, "cell_id", None)
        execution = Execution(cell_id, result.info.raw_cell.strip(), result.success)
        self._note_deletions()
        self._kernel.imports.note()
        self.first_edit = self.first_edit or self._find_change()
        if self._executions:
            self._note_place(execution)
        self._executions.append(execution)
        self._kernel.sources[execution.key] = execution.source
        self._results[execution.key] = self._new_results
        self._new_results = []

        new_names = self._shell.user_ns.keys() - self._known_names
        self._known_names |= new_names
        if self._is_below_start and not self.first_edit:
            self._defined_names |= {name for name in new_names if not name.startswith("_")}

    def _note_place(self, execution: Execution) -> None:
        """Record on which side of `lab.start` a cell lies, and whether one above it was edited.

        A cell that is not in the saved notebook is taken to follow the one that ran before.
        """
        above, below = _split_at_start(self._saved_at_start)
        position = position_of(execution, above)
        if position is not None:
            self._is_below_start = False
            if not self.first_edit and self._was_edited(above[position], execution):
                self.first_edit = "A cell above lab.start was edited and run."
        elif position_of(execution, below) is not None:
            self._is_below_start = True

    def _was_edited(self, cell: Cell, execution: Execution) -> bool:
        """Whether a cell above `lab.start` has other code than when it last ran."""
        if execution.key in self._kernel.sources:
            return execution.source != self._kernel.sources[execution.key]
        # It last ran before the first pass, when nothing listened, so it is compared with the saved
        # cell. But someone may set `beta = 0.7`, run all cells without saving, and run that cell
        # again. That is no new edit, and a real change of a parameter is noticed by its value.
        if cell.is_parameters and execution.source in self._run_before_start:
            return False
        return execution.source != cell.source.strip()

    def _note_deletions(self) -> None:
        """JupyterLab tells the kernel of deleted cells, which the saved notebook may still have."""
        if kernel := getattr(self._shell, "kernel", None):
            metadata = kernel.get_parent().get("metadata", {})
            self._kernel.deleted.update(metadata.get("deletedCells", ()))
            self._kernel.deleted.discard(metadata.get("cellId"))  # the deletion was undone

    def require_complete(self, expected: Collection[str]) -> list[str]:
        """Refuse to save unless every cell has run in its turn. Gives any notes for the run.

        `expected` are the results of the stored run that this one would replace, if that had the
        same data and switches.
        """
        if edited := self._kernel.imports.edited():
            raise LabError(
                f"Nothing was saved, since {edited} was edited after it was imported, and the "
                "kernel still has its old code. Restart the kernel, and run all cells."
            )
        results = self.results()
        cells, executions, has_ids = self._history()
        waiting = first_not_run(cells, executions, allow_unsaved_edits=not has_ids)
        waiting = waiting or self._edited_and_not_run(cells)

        if waiting is None:
            # Without ids, any unknown text has counted as a cell, so the results are counted too.
            if not has_ids and len(results) < len(expected):
                raise _not_saved(f"this run lacks {min(set(expected) - results)}")
            return []

        # A kernel hears of no deletion that is made before its first pass, or by another program.
        may_be_deleted = self._is_first or not has_ids
        loses_no_result = bool(expected) and results.issuperset(expected)
        if may_be_deleted and loses_no_result:
            waiting = first_not_run(ever_run(cells, executions), executions)
            waiting = waiting or self._edited_and_not_run(cells)
            if waiting is None:
                return [_TAKEN_AS_DELETED]
        opening = waiting.source.strip()[:_QUOTED_CHARACTERS]
        raise _not_saved(f"the cell that begins {opening!r} has not run in its turn")

    def _history(self) -> "_History":
        saved = self._notebook.cells()
        above, below = _split_at_start(saved)
        outside = [cell for cell in saved if cell not in below]
        ids_run = {execution.id for execution in self._executions if execution.id}
        return _History(
            cells=[cell for cell in below if cell.id not in self._kernel.deleted],
            executions=[run for run in self._executions[1:] if position_of(run, outside) is None],
            # The last of `above` holds lab.start, so it has certainly run in this pass.
            has_ids=any(cell.id in ids_run for cell in above),
        )

    def _edited_and_not_run(self, cells: list[Cell]) -> Cell | None:
        """A cell that was saved with new code since the pass began, and has not run with it."""
        sources_run = {execution.source for execution in self._executions}
        sources_at_start = {cell.source for cell in self._saved_at_start}
        for cell in cells:
            if cell.source not in sources_at_start and cell.source.strip() not in sources_run:
                return cell
        return None


class _History(NamedTuple):
    """What has happened between `lab.start` and `finish`."""

    cells: list[Cell]  # those that must run
    executions: list[Execution]  # of those cells, and of any that the saved notebook lacks
    has_ids: bool  # whether the program that runs the cells sends the saved notebook's ids


def _not_saved(cause: str) -> LabError:
    return LabError(
        f"Nothing was saved, since {cause}. {RULE} If you did, save the notebook first: "
        "its file may still have cells that you have since removed or moved."
    )


def _inputs_so_far(shell: InteractiveShell) -> list[str]:
    history = shell.history_manager
    return history.input_hist_raw if history else []


def _has_autoreload(shell: InteractiveShell) -> bool:
    extensions = shell.extension_manager
    return extensions is not None and any("autoreload" in name for name in extensions.loaded)


def _is_imported(name: str, value: object) -> bool:
    """Whether a variable is a module, or was taken from one. No parameter bears on those."""
    if inspect.ismodule(value):
        return True
    home = getattr(value, "__module__", "__main__")
    return home != "__main__" and getattr(sys.modules.get(home), name, None) is value


def _split_at_start(cells: list[Cell]) -> tuple[list[Cell], list[Cell]]:
    """The cells down to the one with `lab.start`, and those between that and `finish`."""
    start = min(_calling("lab.start(", cells), default=len(cells))
    # The last, since other things have a `finish` too, such as a progress bar.
    finish = start + max(_calling(".finish(", cells[start:]), default=len(cells))
    between = [cell for cell in cells[start + 1 : finish] if cell.source.strip()]
    return cells[: start + 1], between


def _calling(call: str, cells: list[Cell]) -> list[int]:
    """The positions of the cells that hold this call, outside a comment."""
    in_code = re.compile(rf"^[^#\n]*{re.escape(call)}", re.MULTILINE)
    return [position for position, cell in enumerate(cells) if in_code.search(cell.source)]
