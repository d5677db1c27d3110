"""`lab init` and `lab open`: a student's copy of the notebooks, or a new paper."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from lab import paths
from lab.errors import LabError

_TEMPLATE = "my_paper"
Copied = tuple[list[Path], list[Path]]


def _write_new(files: dict[Path, bytes]) -> Copied:
    """The files written, and those left alone because the user has them already."""
    written, kept = [], []
    for target, content in files.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            with target.open("xb") as file:
                file.write(content)
            written.append(target)
        except FileExistsError:
            kept.append(target)
    return written, kept


def copy_notebooks(folder: Path, solutions: bool = True) -> Copied:
    patterns = ["*.ipynb", "*.toml", "lessons/*.ipynb", *["solutions/*.py"] * solutions]
    found = sorted(path for pattern in patterns for path in paths.NOTEBOOKS.glob(pattern))
    return _write_new({folder / p.relative_to(paths.NOTEBOOKS): p.read_bytes() for p in found})


def new_paper(folder: Path, name: str) -> Copied:
    """A small paper that runs, to be edited into the user's own."""
    if not name.isidentifier():
        raise LabError(f"{name!r} cannot name a paper: use letters, digits and underscores.")
    found = sorted(paths.NOTEBOOKS.glob(f"template/{_TEMPLATE}*"))
    old, new = _TEMPLATE.encode(), name.encode()
    return _write_new(
        {folder / p.name.replace(_TEMPLATE, name): p.read_bytes().replace(old, new) for p in found}
    )


def open_jupyter(folder: Path | None, options: tuple[str, ...]) -> int:
    """Run JupyterLab until it is stopped, with this very Python as its kernel."""
    from ipykernel.kernelspec import write_kernel_spec

    places = [folder] if folder else [Path.cwd(), Path.cwd() / "notebooks"]
    found = next((place for place in places if any(place.glob("*.ipynb"))), None)
    if found is None:
        raise LabError(f"There are no notebooks in {places[0]}. Make a copy with: lab init DIR")
    start = ["--LabApp.default_url=/lab/tree/start.ipynb"] * (found / "start.ipynb").exists()
    offline = [
        "--LabApp.news_url=None",
        "--LabApp.extension_manager=readonly",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    ]
    with TemporaryDirectory() as own:
        write_kernel_spec(Path(own, "kernels", "python3"))
        search = os.pathsep.join(filter(None, [own, os.environ.get("JUPYTER_PATH")]))
        command = [sys.executable, "-m", "jupyterlab", *start, *offline, *options]
        server = subprocess.Popen(command, cwd=found, env=os.environ | {"JUPYTER_PATH": search})
        # Ctrl-C reaches Jupyter too, which asks before it stops; any other stop is passed on.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
