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


def _manager_class(
    folder: str, notebook: Notebook, watch: Watch, fresh: bool
) -> type[AsyncKernelManager]:
    class OwnKernel(AsyncKernelManager):
        """Ignores installed kernelspecs, which may belong to another environment."""

        def __init__(self, **options: Any) -> None:
            super().__init__(connection_file=str(Path(folder) / "k.json"), **options)
            # Sockets in a private folder open no port, but their paths have to be short.
            if os.name == "posix" and zmq.has("ipc") and len(os.fsencode(folder)) < 85:
                self.transport = "ipc"
            watch.managers.append(self)

        @property
        def kernel_spec(self) -> KernelSpec:
            launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
            quiet = ["--HistoryManager.enabled=False", "--log-level=ERROR"]
            # One thread, so that sums are taken in one order however many runs share the machine.
            threads = dict.fromkeys(
                ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"
            )
            places = {RUNNING: notebook.path, PAPER: notebook.folder}
            if fresh:  # a store of its own, which starts empty and goes with the kernel
                places["LAB_WORK"] = Path(folder, "work")
            own = {name: str(path).replace("$", "$$") for name, path in places.items()}
            return KernelSpec(argv=launch + quiet, language="python", env=threads | own)

    return OwnKernel


def execute(
    book: Notebook,
    parameters: dict[str, Any],
    watch: Watch,
    *,
    fresh: bool = False,
    content: nbformat.NotebookNode | None = None,
) -> tuple[nbformat.NotebookNode, str]:
    """The executed notebook and, if it failed, the cell and the cause.

    If `fresh`, it uses no work that earlier runs kept. `content` runs in place of the saved cells.
    """
    logging.getLogger("papermill").setLevel(logging.CRITICAL)
    notebook = content or nbformat.read(book.path, as_version=4)
    number, heading, executed = 0, "", notebook

    def on_cell_start(cell: nbformat.NotebookNode, cell_index: int) -> None:
        nonlocal number, heading
        if "injected-parameters" not in cell.metadata.get("tags", ()):
            number += 1
        if cell.cell_type == "markdown" and cell.source.startswith("#"):
            heading = cell.source.partition("\n")[0].strip("# ")
        watch.reached(f"{book.name}: {heading}")

    def on_notebook_start(notebook: nbformat.NotebookNode) -> None:
        nonlocal executed
        executed = notebook  # papermill's copy, which it would otherwise save after every cell

    cause = ""
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            papermill.execute_notebook(
                notebook,
                None,
                parameters,
                kernel_name="python3",
                language="python",
                progress_bar=False,
                kernel_manager_class=_manager_class(folder, book, watch, fresh),
                shutdown_kernel="immediate",
                on_cell_start=on_cell_start,
                on_notebook_start=on_notebook_start,
            )
        except PapermillExecutionError as error:
            cause = error.evalue if error.ename == "LabError" else f"{error.ename}: {error.evalue}"
        except DeadKernelError:
            cause = "the kernel died, which often means that it ran out of memory"
    under = f', under "{heading}"' if heading else ""
    return executed, cause and f"Cell {number}{under}: {cause}"
