"""Executing one notebook with papermill, in a kernel of this very Python."""

import logging
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import nbformat
import papermill
import zmq
from jupyter_client import AsyncKernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient.exceptions import DeadKernelError
from papermill.exceptions import PapermillExecutionError

from lab.progress import PAPER, RUNNING
from lab.workbench.notebooks import Notebook
from lab.workbench.watching import Watch

# A Unix socket's path may have little over 100 bytes, and the file's name needs some of them.
_MAX_SOCKET_FOLDER_BYTES = 85
# One thread, so that sums are taken in one order however many runs share the machine.
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1")


def _kernel_spec(folder: str, notebook: Notebook, fresh: bool) -> KernelSpec:
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    quiet = ["--HistoryManager.enabled=False", "--log-level=ERROR"]
    places = {RUNNING: notebook.path, PAPER: notebook.folder}
    if fresh:  # a store of its own, which starts empty and goes with the kernel
        places["LAB_WORK"] = Path(folder, "work")
    # Jupyter would read a single $ as the start of a variable.
    variables = {name: str(path).replace("$", "$$") for name, path in places.items()}
    return KernelSpec(argv=launch + quiet, language="python", env=_ONE_THREAD | variables)


def _manager_class(folder: str, spec: KernelSpec, watch: Watch) -> type[AsyncKernelManager]:
    """A kernel manager for papermill, which takes a class and makes the instance itself."""
    can_use_ipc = os.name == "posix" and zmq.has("ipc")

    class OwnKernel(AsyncKernelManager):
        """Ignores installed kernelspecs, which may belong to another environment."""

        def __init__(self, **options: Any) -> None:
            super().__init__(connection_file=str(Path(folder) / "k.json"), **options)
            if can_use_ipc and len(os.fsencode(folder)) < _MAX_SOCKET_FOLDER_BYTES:
                self.transport = "ipc"  # sockets in a private folder, which open no port
            watch.managers.append(self)

        @property
        def kernel_spec(self) -> KernelSpec:
            return spec

    return OwnKernel


def is_injected(cell: nbformat.NotebookNode) -> bool:
    """Whether this is the cell of parameters that papermill has added."""
    return "injected-parameters" in cell.metadata.get("tags", ())


class _Position:
    """Follows papermill down a notebook, so that a failure can be placed."""

    def __init__(self, name: str, content: nbformat.NotebookNode, watch: Watch) -> None:
        self.executed = content
        self._name = name
        self._watch = watch
        self._cell_number = 0  # as in the user's notebook, from 1
        self._heading = ""

    def on_notebook_start(self, notebook: nbformat.NotebookNode) -> None:
        self.executed = notebook  # papermill's copy, which it would otherwise save after every cell

    def on_cell_start(self, cell: nbformat.NotebookNode, cell_index: int) -> None:
        if not is_injected(cell):
            self._cell_number += 1
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            self._heading = cell.source.partition("\n")[0].strip("# ")
        self._watch.reached(f"{self._name}: {self._heading}")

    def __str__(self) -> str:
        under = f', under "{self._heading}"' if self._heading else ""
        return f"Cell {self._cell_number}{under}"


def execute(
    notebook: Notebook,
    parameters: dict[str, Any],
    watch: Watch,
    *,
    fresh: bool = False,
    content: nbformat.NotebookNode | None = None,
) -> tuple[nbformat.NotebookNode, str]:
    """Run a notebook. Gives it with its outputs and, if it failed, the cell and the cause.

    If `fresh`, it uses no work that earlier runs kept. `content` runs in place of the saved cells.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    content = content or nbformat.read(notebook.path, as_version=4)
    position = _Position(notebook.name, content, watch)
    cause = ""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        spec = _kernel_spec(folder, notebook, fresh)
        try:
            papermill.execute_notebook(
                content,
                None,
                parameters,
                kernel_name="python3",
                language="python",
                progress_bar=False,
                kernel_manager_class=_manager_class(folder, spec, watch),
                shutdown_kernel="immediate",
                on_cell_start=position.on_cell_start,
                on_notebook_start=position.on_notebook_start,
            )
        except PapermillExecutionError as error:
            cause = error.evalue if error.ename == "LabError" else f"{error.ename}: {error.evalue}"
        except DeadKernelError:
            cause = "the kernel died, which often means that it ran out of memory"
    return position.executed, f"{position}: {cause}" if cause else ""
