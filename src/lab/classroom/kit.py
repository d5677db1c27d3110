"""`lab kit`: a folder from which a student installs and opens the lessons, with no network.

A kit holds `wheels`, the packages for one platform; `class`, the notebooks; perhaps `data`, a copy
of the cache; and the script that a student double-clicks, which runs `start.py`.
"""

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

VERSION = 1  # of the format of kit.json

_SCRIPT_NAMES = {"Windows": "start.bat", "Darwin": "start.command", "Linux": "start.sh"}
_EXECUTABLE = 0o755

log = logging.getLogger("lab")


def build_kit(
    folder: Path, platform: str, python: str, language: str, solutions: bool, data: bool
) -> Path:
    """Build a kit in a new folder, and return the script that a student double-clicks.

    The folder is filled only when the kit is whole. `platform` is a key of `wheels.PLATFORMS`, and
    `python` is a version such as "3.12". `solutions` and `data` say whether those go in.
    """
    if folder.exists() and any(folder.iterdir()):
        raise LabError(f"{folder} is not empty; choose a new folder for the kit.")
    target = wheels.PLATFORMS[platform]
    datasets = _verified_cached_datasets() if data else []

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(suffix=SCRATCH, prefix=".", dir=folder.resolve().parent) as scratch:
        kit = Path(scratch, "kit")
        (kit / "wheels").mkdir(parents=True)
        log.info("Getting the wheels for %s and Python %s.", platform, python)
        wheels.gather(kit / "wheels", target, python)
        copy_notebooks(kit / "class", language, solutions)
        for dataset in datasets:
            (kit / "data").mkdir(exist_ok=True)
            shutil.copy(cache.cached_path(dataset), kit / "data")
        _write_starters(kit, platform, python)
        _write_description(kit, platform, python, language)

        folder.mkdir(exist_ok=True)
        for part in kit.iterdir():
            part.rename(folder / part.name)
    return folder / _SCRIPT_NAMES[target.system]


def _verified_cached_datasets() -> list[Dataset]:
    """Return the data sets in the cache, each verified here and not on sixty machines in class."""
    all_datasets = parts_of(list(catalogue()))
    cached = [dataset for dataset in all_datasets if cache.is_complete(cache.cached_path(dataset))]
    if not cached:
        raise LabError("No data set is here to hand out. Get them first with: lab data fetch")
    for dataset in cached:
        cache.read(dataset)  # which verifies it
        log.info("Adding %s. Licence: %s", dataset.name, dataset.licence)
    return cached


def _write_starters(kit: Path, platform: str, python: str) -> None:
    """Write the script that a student double-clicks, the README, and what the script needs."""
    package = files("lab.classroom")
    system = wheels.PLATFORMS[platform].system
    script = _SCRIPT_NAMES[system]
    is_windows = system == "Windows"

    def fill_in(template: str, name: str, encoding: str) -> None:
        text = (package / "starters" / template).read_text("utf-8")
        digits = python.replace(".", "")
        text = text.format(python=python, digits=digits, platform=platform, script=script)
        (kit / name).write_text(text, encoding=encoding, newline="\r\n" if is_windows else "\n")

    fill_in("start.bat" if is_windows else "start.sh", script, "ascii")
    fill_in("README.txt", "README.txt", "utf-8-sig")
    (kit / script).chmod(_EXECUTABLE)
    (kit / "start.py").write_bytes((package / "start.py").read_bytes())
    (kit / "requirements.txt").write_bytes(wheels.LOCK.read_bytes() + b"web-mining-lab\n")


def _write_description(kit: Path, platform: str, python: str, language: str) -> None:
    """Write kit.json, which tells `start.py` what the kit needs and whether it is installed."""
    wheel_digests = "".join(file_digest(wheel) for wheel in sorted(kit.glob("wheels/*")))
    description = {
        "format": "lab-kit",
        "version": VERSION,
        "platform": platform,
        "python": python,
        "sysconfig": wheels.PLATFORMS[platform].sysconfig,
        "language": language,
        "digest": hashlib.sha256(wheel_digests.encode()).hexdigest(),
    }
    (kit / "kit.json").write_text(json.dumps(description, indent=2))
