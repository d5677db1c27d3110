"""The notebooks that are running on this machine: one progress bar, and a way to stop them all."""

from typing import TYPE_CHECKING

from tqdm import tqdm

if TYPE_CHECKING:
    from jupyter_client import AsyncKernelManager


class Watch:
    """A bar over so many `cells`, and the kernels that run them. With 0, no bar is shown."""

    def __init__(self, cells: int = 0) -> None:
        disable = None if cells else True  # None shows it only in a terminal
        self.bar = tqdm(total=cells, unit="cell", leave=False, disable=disable)
        self.managers: list[AsyncKernelManager] = []
        self.stopped = False

    def reached(self, place: str) -> None:
        """Count one more cell, and show where it is."""
        self.bar.set_postfix_str(place, refresh=False)
        self.bar.update()
        if self.stopped:  # this kernel was still starting
            self.stop()

    def stop(self) -> None:
        """Kill the kernels, so that their threads return. Only the main thread hears Ctrl-C."""
        self.stopped = True
        self.bar.close()
        for manager in self.managers:
            if process := getattr(manager.provisioner, "process", None):
                process.kill()
