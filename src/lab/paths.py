"""Where the project's own files are, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path
from typing import TypeVar, cast

from platformdirs import user_cache_path

Given = TypeVar("Given")
_BUNDLED = Path(__file__).parent / "bundled"
ROOT = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[2]

MODELS = Path(__file__).parent / "models"
NOTEBOOKS = ROOT / "notebooks"
STUDIES = NOTEBOOKS / "ours"  # the notebooks on our own methods
CATALOGUE = ROOT / "datasets" / "catalogue"
LABELS = ROOT / "datasets" / "labels"
SAMPLE = ROOT / "datasets" / "sample"
REFERENCE = ROOT / "results" / "reference"


def from_home(given: Given) -> Given:
    """A path that begins with ~, as a shell would spell it out. Anything else stays as it is."""
    if isinstance(given, str | Path) and str(given).startswith("~"):
        whole = os.path.expanduser(str(given))  # noqa: PTH111 (Path's raises for ~$notes.xlsx)
        return cast(Given, type(given)(whole))
    return given


def cache_folder() -> Path:
    """Where the real data sets are kept once they have been fetched."""
    if folder := os.environ.get("LAB_CACHE"):
        return Path(folder).expanduser()
    return user_cache_path("web-mining-lab") if ROOT == _BUNDLED else ROOT / "datasets" / "cache"


def mirror_folder() -> Path | None:
    """A folder of archives from which the cache is filled without a download, if one is named."""
    folder = os.environ.get("LAB_MIRROR")
    return Path(folder).expanduser() if folder else None


def vector_folder() -> Path:
    """Where an encoder's vectors are kept.

    That is apart from the data cache, which gets handed out: vectors say much about their texts.
    """
    folder = os.environ.get("LAB_VECTORS")
    return Path(folder).expanduser() if folder else user_cache_path("web-mining-lab-vectors")


def work_folder() -> Path:
    """Where `store` keeps finished work: apart from the data cache, as it may hold users' texts."""
    folder = os.environ.get("LAB_WORK")
    return Path(folder).expanduser() if folder else user_cache_path("web-mining-lab-work")
