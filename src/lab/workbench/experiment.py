"""`lab.start`: a notebook's link to its data, its claims and its run folder."""

import html
import io
import os
import platform
import re
import time
from dataclasses import replace
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import pandas as pd
from IPython.display import HTML, Image, display
from matplotlib.figure import Figure

from lab.data import cache
from lab.data.catalogue import find
from lab.data.loading import load, sample_digest
from lab.data.runs import SAMPLE_MARK, Output, Run
from lab.data.spreadsheets import write_csv
from lab.display import tables
from lab.display.graphs import View
from lab.errors import LabError, require_choice
from lab.evaluate.claims import Claim, verdicts
from lab.workbench.folders import publish
from lab.workbench.notebooks import Notebook, find_notebook

_PACKAGES = (
    "web-mining-lab papermill pandas numpy scipy scikit-learn numba jieba rjieba selectolax "  # noqa: SIM905
    "resiliparse opencc matplotlib pyvis".split()
)


def new_run(notebook: Notebook, source: str, settings: dict[str, Any], folder: Path) -> Run:
    about = notebook.about
    defaults = notebook.settings({})
    for claim in about["claims"]:
        defaults |= claim.get("settings", {})
    machine = f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores"
    return Run(
        folder=folder,
        notebook=notebook.name,
        title=about["title"],
        citation=about["citation"],
        order=about["order"],
        data=source,
        parameters=settings,
        changed={name: value for name, value in settings.items() if value != defaults[name]},
        seed=settings.get("seed", 0),
        started=datetime.now(UTC).isoformat(timespec="seconds"),
        versions={"python": platform.python_version(), "machine": machine}
        | {package: version(package) for package in _PACKAGES},
        deviations=about["deviations"],
    )


class Experiment:
    """Shows each result and keeps it; `finish` judges the claims and writes them all at once."""

    def __init__(
        self, notebook: Notebook, source: str, settings: dict[str, Any], out: Path
    ) -> None:
        self.notebook = notebook
        self.sample = source == "sample"
        self._run = new_run(notebook, source, settings, out / notebook.name)
        self._claims = [Claim(**claim) for claim in notebook.about["claims"]]
        self._outputs: dict[str, tuple[Output, pd.DataFrame | bytes]] = {}
        self._started = time.perf_counter()

    def load(self, name: str) -> pd.DataFrame:
        """A data set that the notebook's `.toml` lists, or its stand-in if this is a sample run."""
        require_choice("data set for this notebook", name, self.notebook.about["datasets"])
        dataset = find(name)
        if self.sample:
            credit = {
                "name": "sample",
                "credit": "Model-written and model-labelled for this project",
            }
            record = credit | {"licence": "As the project's code", "digests": sample_digest()}
        else:
            credit = {"name": name, "credit": dataset.credit, "licence": dataset.licence}
            record = credit | {"digests": " ".join(part.digest for part in dataset.parts)}
        if record not in self._run.datasets:
            self._run.datasets.append(record)
        return load(name, sample=self.sample)

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        *,
        private: bool = False,
        timing: bool = False,
    ) -> None:
        """Mark a table `private` if it quotes the data, and `timing` if it varies by machine."""
        output = self._keep(Output(name, "table", caption, private, timing), table.copy())
        display(HTML(self._caption(output) + tables.to_html(table, fold=True)))

    def figure(self, name: str, figure: Figure, caption: str, *, private: bool = False) -> None:
        if self.sample:
            figure.supxlabel(SAMPLE_MARK, x=0.99, ha="right", color="#b84f00", size=11)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        output = self._keep(Output(name, "figure", caption, private), picture.getvalue())
        display(HTML(self._caption(output)), Image(picture.getvalue(), alt=output.caption))

    def view(self, name: str, view: View, caption: str) -> None:
        output = self._keep(Output(name, "view", caption, private=True), view.page.encode())
        display(HTML(self._caption(output)), view)

    def _keep(self, output: Output, content: pd.DataFrame | bytes) -> Output:
        if not re.fullmatch(r"[\w-]+", output.name) or output.name in (
            "claims",
            self.notebook.name,
        ):
            raise LabError(
                f"{output.name!r} cannot name a result: choose a plain word of your own."
            )
        if self.sample:
            output.caption += f" ({SAMPLE_MARK})"
        self._outputs[output.file] = (output, content)
        return output

    @staticmethod
    def _caption(output: Output) -> str:
        return f'<p class="tex2jax_ignore mathjax_ignore"><i>{html.escape(output.caption)}</i></p>'

    def verdicts(self) -> pd.DataFrame:
        """Each claim of the `.toml`, judged by the tables kept so far."""
        kept = {o.name: t for o, t in self._outputs.values() if isinstance(t, pd.DataFrame)}
        judged = verdicts(self._claims, kept)
        return judged.assign(verdict=SAMPLE_MARK) if self.sample else judged

    def finish(self) -> None:
        """Show the verdicts, and write the run's folder."""
        judged = self.verdicts()
        with TemporaryDirectory() as staging:
            run = replace(
                self._run,
                folder=Path(staging),
                seconds=round(time.perf_counter() - self._started, 1),
                claims=[{"kind": c.kind, "table": c.table, "note": c.note} for c in self._claims],
                outputs=[output for output, _ in self._outputs.values()],
            )
            write_csv(judged, run.folder / "claims.csv", digits=6)
            for file, (_, content) in self._outputs.items():
                if isinstance(content, bytes):
                    (run.folder / file).write_bytes(content)
                else:
                    marked = content.assign(data=SAMPLE_MARK) if self.sample else content
                    write_csv(marked, run.folder / file, digits=6)
            publish(run, self._run.folder)
        display(HTML(tables.to_html(judged)))


def start(name: str, variables: dict[str, Any]) -> Experiment:
    """Call as `lab.start(NAME, globals())` after the parameters cell.

    Checks the parameters and converts them in place, so that Run All, plain papermill and
    `lab run` all give the same result.
    """
    notebook = find_notebook(name)
    settings = notebook.settings(variables)
    variables.update(settings)
    data = variables.get("data", "auto")
    source = notebook.source(data)
    if data == "real":
        cache.fetch([dataset for dataset in notebook.datasets if not cache.locate(dataset)])
    elif (data, source) == ("auto", "sample"):
        print(f"Using the sample. For the real data, run: {notebook.fetch_command}")
    return Experiment(notebook, source, settings, Path(variables.get("out", "results/notebook")))
