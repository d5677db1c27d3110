"""A workbench for Chinese web mining. The names below are imported on first use."""

from importlib import import_module
from typing import TYPE_CHECKING

_HOMES = {
    "LabError": "lab.errors",
    "Page": "lab.pages.page",
    "Result": "lab.workbench.results",
    "Run": "lab.data.runs",
    "Site": "lab.pages.site",
    "Task": "lab.evaluate.tasks",
    "ablate": "lab.workbench.studies",
    "classify": "lab.jobs.classify",
    "compare": "lab.workbench.studies",
    "export": "lab.display.export",
    "extract": "lab.jobs.extract",
    "load": "lab.data.loading",
    "mine": "lab.jobs.mine",
    "profiles": "lab.jobs.profiles",
    "run": "lab.workbench.runner",
    "stack": "lab.evaluate.comparison",
    "start": "lab.workbench.experiment",
    "sweep": "lab.workbench.sweep",
    "topics": "lab.jobs.topics",
    "train": "lab.jobs.train",
    "tree": "lab.jobs.tree",
}

if TYPE_CHECKING:  # editors and type checkers see the real things
    from lab.data.loading import load as load
    from lab.data.runs import Run as Run
    from lab.display.export import export as export
    from lab.errors import LabError as LabError
    from lab.evaluate.comparison import stack as stack
    from lab.evaluate.tasks import Task as Task
    from lab.jobs.classify import classify as classify
    from lab.jobs.extract import extract as extract
    from lab.jobs.mine import mine as mine
    from lab.jobs.profiles import profiles as profiles
    from lab.jobs.topics import topics as topics
    from lab.jobs.train import train as train
    from lab.jobs.tree import tree as tree
    from lab.pages.page import Page as Page
    from lab.pages.site import Site as Site
    from lab.workbench.experiment import start as start
    from lab.workbench.results import Result as Result
    from lab.workbench.runner import run as run
    from lab.workbench.studies import ablate as ablate
    from lab.workbench.studies import compare as compare
    from lab.workbench.sweep import sweep as sweep
else:
    __all__ = list(_HOMES)

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'lab' has no attribute {name!r}")
        return getattr(import_module(_HOMES[name]), name)

    def __dir__() -> list[str]:
        return __all__
