"""Where the project's own files are, in a checkout and in an installed wheel alike."""

import os
from pathlib import Path

from platformdirs import user_cache_path

_BUNDLED = Path(__file__).parent / "bundled"
ROOT = _BUNDLED if _BUNDLED.is_dir() else Path(__file__).parents[2]

MODELS = Path(__file__).parent / "models"
NOTEBOOKS = ROOT / "notebooks"
CATALOGUE = ROOT / "datasets" / "catalogue"
LABELS = ROOT / "datasets" / "labels"
SAMPLE = ROOT / "datasets" / "sample"
REFERENCE = ROOT / "results" / "reference"


def cache_folder() -> Path:
    if folder := os.environ.get("LAB_CACHE"):
        return Path(folder).expanduser()
    return user_cache_path("web-mining-lab") if ROOT == _BUNDLED else ROOT / "datasets" / "cache"


def mirror_folder() -> Path | None:
    folder = os.environ.get("LAB_MIRROR")
    return Path(folder).expanduser() if folder else None


def vector_folder() -> Path:
    """Apart from the data cache, which gets handed out: vectors say much about their texts."""
    folder = os.environ.get("LAB_VECTORS")
    return Path(folder).expanduser() if folder else user_cache_path("web-mining-lab-vectors")


def work_folder() -> Path:
    """Apart from the data cache too, as it may hold a user's own texts."""
    folder = os.environ.get("LAB_WORK")
    return Path(folder).expanduser() if folder else user_cache_path("web-mining-lab-work")
