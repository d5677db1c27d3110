"""`lab open`: JupyterLab with this very Python as its kernel, and nothing that needs a network."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from ipykernel.kernelspec import write_kernel_spec

from lab.classroom.editions import language_of
from lab.errors import LabError

_OFFLINE_OPTIONS = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]
# Slides are enlarged as a whole, so that tables and demonstrations grow with their text.
_SLIDE_STYLES = {
    "body[data-jp-deck-mode='presenting'] .jp-Cell": {"zoom": "1.45"},
    "body[data-jp-deck-mode='presenting'] .lab-demo img": {"width": "340px", "height": "auto"},
}


def _write_defaults(folder: Path, language: str | None) -> None:
    """Write our defaults for JupyterLab's settings. A user's own choices still come first."""
    defaults: dict[str, dict[str, object]] = {
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
        "@jupyterlab/notebook-extension:tracker": {"scrollPastEnd": False},  # it cuts slides' tops
        "@deathbeds/jupyterlab-fonts:fonts": {"styles": _SLIDE_STYLES},
    }
    if language == "zh":
        defaults["@jupyterlab/translation-extension:plugin"] = {"locale": "zh_CN"}
    (folder / "labconfig").mkdir()
    (folder / "labconfig" / "default_setting_overrides.json").write_text(json.dumps(defaults))


def _find_notebooks(folder: Path | None) -> Path:
    """Return the folder to open: the one given, or else this one or its `notebooks`."""
    candidates = [folder] if folder else [Path.cwd(), Path.cwd() / "notebooks"]
    for candidate in candidates:
        if any(candidate.glob("*.ipynb")):
            return candidate
    raise LabError(f"There are no notebooks in {candidates[0]}. Make a copy with: lab init DIR")


def _environment_with(config_folder: str) -> dict[str, str]:
    """Return the environment in which Jupyter looks first there for kernels and settings."""
    environment = dict(os.environ)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        folders = [config_folder]
        if environment.get(name):
            folders.append(environment[name])
        environment[name] = os.pathsep.join(folders)
    return environment


def open_jupyter(folder: Path | None, options: tuple[str, ...]) -> int:
    """Run JupyterLab with these further options until it is stopped, and return its exit code.

    The menus are in the language of the folder's lessons.
    """
    notebooks = _find_notebooks(folder)
    command = [sys.executable, "-m", "jupyterlab"]
    if (notebooks / "start.ipynb").exists():
        command.append("--LabApp.default_url=/lab/tree/start.ipynb")
    command += [*_OFFLINE_OPTIONS, *options]

    with TemporaryDirectory() as config_folder:
        write_kernel_spec(Path(config_folder, "kernels", "python3"))
        _write_defaults(Path(config_folder), language_of(notebooks))
        server = subprocess.Popen(command, cwd=notebooks, env=_environment_with(config_folder))
        # Ctrl-C reaches Jupyter too, which asks before it stops; any other stop is passed on.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
