"""A workbench for Chinese web mining. The names below are imported on first use."""

from importlib import import_module
from typing import Any

_HOMES = {
    "LabError": "lab.errors",
    "Page": "lab.pages.page",
    "Result": "lab.workbench.studies",
    "Site": "lab.pages.site",
    "ablate": "lab.workbench.studies",
    "classify": "lab.jobs.classify",
    "compare": "lab.workbench.studies",
    "export": "lab.display.export",
    "extract": "lab.jobs.extract",
    "load": "lab.data.loading",
    "profiles": "lab.jobs.profiles",
    "start": "lab.workbench.experiment",
    "topics": "lab.jobs.topics",
    "train": "lab.jobs.train",
    "tree": "lab.jobs.tree",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'lab' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
