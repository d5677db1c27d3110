"""The notebooks that are running on this machine: one progress bar, and a way to stop them all."""

from typing import Any

from tqdm import tqdm


class Watch:
    """Without a number of `cells`, it shows nothing."""

    def __init__(self, cells: int = 0) -> None:
        self.bar = tqdm(total=cells, unit="cell", leave=False, disable=None if cells else True)
        self.managers: list[Any] = []
        self.stopped = False

    def reached(self, place: str) -> None:
        self.bar.set_postfix_str(place, refresh=False)
        self.bar.update()
        if self.stopped:  # this kernel was still starting
            self.stop()

    def stop(self) -> None:
        """Only the main thread hears Ctrl-C. The others return once their kernels are dead."""
        self.stopped = True
        self.bar.close()
        for manager in self.managers:
            if process := getattr(manager.provisioner, "process", None):
                process.kill()
