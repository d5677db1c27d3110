"""A workbench for Chinese web mining. The names below are imported on first use."""

from typing import TYPE_CHECKING

from lab.lazy import on_first_use

_HOMES = {
    "Benchmark": "lab.workbench.benchmarks:Benchmark",
    "LabError": "lab.errors:LabError",
    "Page": "lab.pages.page:Page",
    "Result": "lab.workbench.results:Result",
    "Run": "lab.data.runs:Run",
    "Site": "lab.pages.site:Site",
    "Task": "lab.evaluate.tasks:Task",
    "ablate": "lab.workbench.studies:ablate",
    "benchmark": "lab.workbench.benchmarks:benchmark",
    "browse": "lab.workbench.item_tools:browse",
    "classify": "lab.jobs.classify:classify",
    "compare": "lab.workbench.studies:compare",
    "diff": "lab.workbench.differences:diff",
    "export": "lab.display.export:export",
    "export_items": "lab.workbench.item_tools:export_items",
    "extract": "lab.jobs.extract:extract",
    "load": "lab.data.loading:load",
    "mine": "lab.jobs.mine:mine",
    "profiles": "lab.jobs.profiles:profiles",
    "remember": "lab.workbench.remembering:remember",
    "run": "lab.workbench.runner:run",
    "runs": "lab.workbench.history:runs",
    "stack": "lab.evaluate.comparison:stack",
    "start": "lab.workbench.experiment:start",
    "sweep": "lab.workbench.sweep:sweep",
    "topics": "lab.jobs.topics:topics",
    "train": "lab.jobs.train:train",
    "tree": "lab.jobs.tree:tree",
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
    from lab.workbench.benchmarks import Benchmark as Benchmark
    from lab.workbench.benchmarks import benchmark as benchmark
    from lab.workbench.differences import diff as diff
    from lab.workbench.experiment import start as start
    from lab.workbench.history import runs as runs
    from lab.workbench.item_tools import browse as browse
    from lab.workbench.item_tools import export_items as export_items
    from lab.workbench.remembering import remember as remember
    from lab.workbench.results import Result as Result
    from lab.workbench.runner import run as run
    from lab.workbench.studies import ablate as ablate
    from lab.workbench.studies import compare as compare
    from lab.workbench.sweep import sweep as sweep
else:
    __all__ = list(_HOMES)
    __getattr__ = on_first_use(__name__, _HOMES)

    def __dir__() -> list[str]:
        return __all__
