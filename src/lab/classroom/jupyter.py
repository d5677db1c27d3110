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

_OFFLINE = [
    "--LabApp.news_url=None",
    "--LabApp.extension_manager=readonly",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
]


def _write_defaults(folder: Path, language: str | None) -> None:
    """A user's own choices in JupyterLab's settings still come first."""
    defaults: dict[str, dict[str, str | bool]] = {
        "@jupyterlab/apputils-extension:notification": {"fetchNews": "false"},
        "@jupyterlab/notebook-extension:tracker": {"scrollPastEnd": False},  # it cuts slides' tops
    }
    if language == "zh":
        defaults["@jupyterlab/translation-extension:plugin"] = {"locale": "zh_CN"}
    (folder / "labconfig").mkdir()
    (folder / "labconfig" / "default_setting_overrides.json").write_text(json.dumps(defaults))


def open_jupyter(folder: Path | None, options: tuple[str, ...]) -> int:
    """Runs until it is stopped. The menus are in the language of the folder's lessons."""
    places = [folder] if folder else [Path.cwd(), Path.cwd() / "notebooks"]
    found = next((place for place in places if any(place.glob("*.ipynb"))), None)
    if found is None:
        raise LabError(f"There are no notebooks in {places[0]}. Make a copy with: lab init DIR")
    start = ["--LabApp.default_url=/lab/tree/start.ipynb"] * (found / "start.ipynb").exists()
    with TemporaryDirectory() as own:
        write_kernel_spec(Path(own, "kernels", "python3"))
        _write_defaults(Path(own), language_of(found))
        searched = {
            name: os.pathsep.join(filter(None, [own, os.environ.get(name)]))
            for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH")
        }
        command = [sys.executable, "-m", "jupyterlab", *start, *_OFFLINE, *options]
        server = subprocess.Popen(command, cwd=found, env=os.environ | searched)
        # Ctrl-C reaches Jupyter too, which asks before it stops; any other stop is passed on.
        signal.signal(signal.SIGINT, lambda *_: None)
        signal.signal(signal.SIGTERM, lambda *_: server.terminate())
        return server.wait()
