"""`lab.benchmark`: an experiment's own task, and its paper's method, for you to compare with.

A paper's `.toml` names a function for each of its benchmarks. The notebook gets its task from that
same function, so a benchmark cannot drift from the report.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, Protocol

import pandas as pd

from lab.data.loading import load_dataset
from lab.errors import LabError, require_choice
from lab.evaluate.protocols import Method, Task
from lab.workbench.notebooks import Notebook, find_notebook


class Setting(Protocol):
    """What a benchmark is made from: a paper's parameters and its data. `lab.start` gives one."""

    notebook: Notebook
    parameters: dict[str, Any]
    sample: bool
    own: bool

    def load(self, name: str) -> pd.DataFrame: ...


def chosen(run: Setting, names: str) -> dict[str, Any]:
    """Return the values of some parameters, whose names are given with spaces between them."""
    return {name: run.parameters[name] for name in names.split()}


@dataclass
class _ShippedData:
    """The setting of a benchmark outside any run."""

    notebook: Notebook
    parameters: dict[str, Any]
    sample: bool
    own: bool = False

    def load(self, name: str) -> pd.DataFrame:
        return load_dataset(self.notebook.dataset(name), self.sample)


@dataclass(frozen=True, repr=False)
class Benchmark:
    """A task, and the paper's method for it.

    Parameters
    ----------
    task
        For `lab.compare` and `lab.ablate`, with the experiment's own pages and split.
    baseline
        The paper's method, with the experiment's settings.
    about
        What is scored, and which figure of the report that gives.
    setup
        Whatever else the experiment's notebook needs of the work that made the task.

    Examples
    --------
    >>> from lab.methods.extraction import paragraph_text
    >>> from lab.evaluate.tasks import Extraction
    >>> pages = lab.load("magic-html-benchmark", sample=True)
    >>> lab.Benchmark(Extraction(pages), paragraph_text, "The bodies of 60 pages.")
    Benchmark of the task Extraction. The bodies of 60 pages.
    """

    task: Task
    baseline: Method
    about: str = ""
    setup: Any = field(default=None, kw_only=True)

    def __repr__(self) -> str:
        return f"Benchmark of the task {type(self.task).__name__}. {self.about}".strip()


def benchmark(
    name: str | Path | Setting,
    sample: bool = False,
    *,
    part: str | None = None,
    parameters: Mapping[str, Any] | None = None,
) -> Benchmark:
    """Give an experiment's main task, and its paper's method. This never downloads.

    Comparing that `baseline` on that `task` gives exactly the report's figure.

    Parameters
    ----------
    name
        An experiment that `lab list` shows, or a paper's folder. In the experiment's own notebook,
        the run that `lab.start` gave, whose data and parameters are then used.
    sample
        Whether to use the small model-written sample, whose figures say nothing about the paper.
    part
        Which benchmark, if the paper has several. `lab list` names them. By default, the first.
    parameters
        Any of the experiment's parameters to change, as in {"seed": 1}.

    Returns
    -------
    Benchmark
        It has the `task` and the `baseline`.

    Examples
    --------
    >>> titles = lab.benchmark("title_classification", sample=True)
    >>> lab.compare({"paper": titles.baseline}, titles.task).table().columns[1]
    'accuracy'
    """
    if isinstance(name, str | Path):
        setting: Setting = _setting_of(find_notebook(name), sample, dict(parameters or {}))
    elif sample or parameters:
        raise LabError("A run has its own data and parameters. To change them, give a name.")
    else:
        setting = name
    functions = setting.notebook.about["benchmarks"]
    if not functions:
        raise LabError(f"{setting.notebook.name}.toml names no function under [benchmarks].")
    part = part or next(iter(functions))
    require_choice(f"benchmark of {setting.notebook.name},", part, functions)
    setting.notebook.make_importable()
    return resolve_name(functions[part])(setting)


def _setting_of(notebook: Notebook, sample: bool, changes: dict[str, Any]) -> Setting:
    for name in changes:
        require_choice("parameter", name, notebook.parameters)
    return _ShippedData(notebook, notebook.settings(notebook.usual_settings | changes), sample)
