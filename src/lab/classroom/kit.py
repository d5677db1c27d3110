"""`lab kit`: a folder from which a student installs and opens the lessons, with no network."""

import hashlib
import json
import logging
import shutil
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.classroom import wheels
from lab.classroom.copies import copy_notebooks
from lab.data import cache
from lab.data.catalogue import Dataset, catalogue, parts_of
from lab.errors import LabError
from lab.files import SCRATCH, file_digest

log = logging.getLogger("lab")
VERSION = 1
_SCRIPTS = {"Windows": "start.bat", "Darwin": "start.command", "Linux": "start.sh"}


def _data_here() -> list[Dataset]:
    """Each is verified now, and not on sixty machines in the lesson."""
    found = [d for d in parts_of(list(catalogue())) if cache.is_whole(cache.cached_path(d))]
    if not found:
        raise LabError("No data set is here to hand out. Get them first with: lab data fetch")
    for dataset in found:
        cache.read(dataset)
        log.info("Adding %s. Licence: %s", dataset.name, dataset.licence)
    return found


def _write_starters(folder: Path, platform: str, python: str, language: str) -> None:
    target, own = wheels.PLATFORMS[platform], files("lab.classroom")
    script, windows = _SCRIPTS[target.system], target.system == "Windows"
    for source, name in [("start.bat" if windows else "start.sh", script), ("README.txt",) * 2]:
        text = (own / "starters" / source).read_text("utf-8")
        (folder / name).write_text(
            text.format(
                python=python, digits=python.replace(".", ""), platform=platform, script=script
            ),
            encoding="utf-8-sig" if name == "README.txt" else "ascii",
            newline="\r\n" if windows else "\n",
        )
    (folder / script).chmod(0o755)
    (folder / "start.py").write_bytes((own / "start.py").read_bytes())
    (folder / "requirements.txt").write_bytes(wheels.LOCK.read_bytes() + b"web-mining-lab\n")
    digests = "".join(map(file_digest, sorted(folder.glob("wheels/*"))))
    about = {"format": "lab-kit", "version": VERSION, "platform": platform, "python": python}
    about |= {"sysconfig": target.sysconfig, "language": language}
    about["digest"] = hashlib.sha256(digests.encode()).hexdigest()
    (folder / "kit.json").write_text(json.dumps(about, indent=2))


def build_kit(
    folder: Path, platform: str, python: str, language: str, solutions: bool, data: bool
) -> Path:
    """The folder appears whole or not at all. Gives the script that a student double-clicks."""
    if folder.exists() and any(folder.iterdir()):
        raise LabError(f"{folder} is not empty; choose a new folder for the kit.")
    target, datasets = wheels.PLATFORMS[platform], _data_here() if data else []
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(SCRATCH, ".", folder.resolve().parent) as scratch:
        kit = Path(scratch, "kit")
        (kit / "wheels").mkdir(parents=True)
        log.info("Getting the wheels for %s and Python %s.", platform, python)
        wheels.gather(kit / "wheels", target, python)
        copy_notebooks(kit / "class", language, solutions)
        for dataset in datasets:
            (kit / "data").mkdir(exist_ok=True)
            shutil.copy(cache.cached_path(dataset), kit / "data")
        _write_starters(kit, platform, python, language)
        folder.mkdir(exist_ok=True)
        for part in kit.iterdir():
            part.rename(folder / part.name)
    return folder / _SCRIPTS[target.system]
