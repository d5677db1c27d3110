"""`lab.start`: a notebook's link to its data, its claims and its run folder."""

import gc
import html
import io
import re
import sys
import time
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Image, display

from lab import modules
from lab.data import cache
from lab.data.loading import load_dataset
from lab.data.runs import BRIEF, FURTHER, SAMPLE_MARK, Output, Run, marked_as_sample, read_run
from lab.data.spreadsheets import types_to_keep, write_csv
from lab.display import tables
from lab.display.glosses import with_glosses
from lab.display.report import SURVIVES
from lab.errors import LabError, require_choice
from lab.evaluate.claims import Claim, verdicts
from lab.paths import from_home
from lab.progress import unattended
from lab.store import keep_work
from lab.workbench.folders import publish
from lab.workbench.notebooks import PLACES, Notebook, find_notebook
from lab.workbench.passes import RULE, Pass
from lab.workbench.readings import STALE, with_survival
from lab.workbench.records import collected, new_run
from lab.workbench.skipping import USUAL_COLUMNS, needs_of, skip_cells_unless, why_not
from lab.workbench.sources import DataChoice
from lab.workbench.versions import code_version

if TYPE_CHECKING:  # slow to import, and a paper need not use them
    from matplotlib.figure import Figure

    from lab.display.graphs import View
    from lab.workbench.results import Result


class Experiment:
    """Shows each result and keeps it; `finish` judges the claims and writes them all at once.

    `sample` and `own` say whether the data is the bundled sample, or the user's.
    """

    def __init__(
        self,
        notebook: Notebook,
        source: DataChoice,
        settings: dict[str, Any],
        variables: dict[str, Any],
    ) -> None:
        self.notebook = notebook
        self.sample, self.own = source.kind == "sample", source.kind == "own"
        self._started = time.perf_counter()
        self._variables = variables
        self._given = deepcopy({k: variables[k] for k in [*settings, *PLACES] if k in variables})
        out = Path(from_home(variables.get("out", "results/notebook")))
        self._run = new_run(notebook, source, deepcopy(settings), out / notebook.name)
        self._run.datasets = source.credits(notebook, settings)
        self._claims = [
            Claim(**claim | (claim.get("own", {}) if self.own else {}))
            for claim in notebook.about["claims"]
        ]
        self._outputs: dict[str, tuple[Output, pd.DataFrame | bytes]] = {}
        self._own = pd.DataFrame()
        self._provided = {"shipped data": not self.own, "own data": self.own}
        self._provided |= {name: bool(settings.get(name)) for name in FURTHER}
        self._provided["full run"] = not settings.get(BRIEF)
        if self.own:
            with collected(self._run.notes):
                self._own = source.read(notebook, settings)
            print(f"Read {len(self._own):,} items from {source.data}.", *self._run.notes, sep="\n")
        self._columns = {*USUAL_COLUMNS, *notebook.about["needs"], *self._own}
        shell = get_ipython()
        is_live = shell is not None and variables is shell.user_ns and not unattended()
        self._pass = Pass(shell, notebook, self._given, self._edited_parameter) if is_live else None

    @property
    def earlier(self) -> dict[str, Any]:
        """The variables that `lab.start` set aside, as they were made with other parameters."""
        return self._pass.earlier if self._pass else {}

    def has(self, need: str) -> bool:
        """Whether the run has "ablations", an "encoder", "shipped data", "own data" or a column,
        or is a "full run"."""
        if need in self._provided:
            return self._provided[need]
        require_choice("need", need, [*self._provided, *self._columns])
        return not self.own or (need in self._own and any(map(_is_filled, self._own[need])))

    def provide(self, need: str, present: bool) -> None:
        """Declare a further thing that cells may name in `# needs:`."""
        self._provided[need] = present

    def load(self, name: str) -> pd.DataFrame:
        """A data set that the `.toml` lists, or its stand-in in the sample.

        A user's data takes the place of those listed as `yours`: by default, the first.
        """
        about = self.notebook.about
        require_choice("data set for this notebook", name, about["datasets"])
        if not self.own:
            frame = load_dataset(self.notebook.dataset(name), self.sample)
            self._columns |= set(frame)
            return frame
        if name not in about.get("yours", about["datasets"][:1]):
            raise LabError(
                f"Your data does not stand for {name}. Begin the cell with '# needs: shipped "
                f"data', or list it under yours in {self.notebook.name}.toml."
            )
        return self._own.copy()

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
        across = None if table.columns.name is None else str(table.columns.name)
        about = Output(name, "table", caption, private, timing, types_to_keep(table), across)
        output = self._keep(about, table.copy())
        shown = with_glosses(table) if self.sample else table
        display(HTML(self._caption(output) + tables.to_html(shown, fold=True)))

    def figure(self, name: str, figure: "Figure", caption: str, *, private: bool = False) -> None:
        from lab.display.style import stamp

        if self.sample:
            stamp(figure, SAMPLE_MARK)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        output = self._keep(Output(name, "figure", caption, private), picture.getvalue())
        display(HTML(self._caption(output)), Image(picture.getvalue(), alt=output.caption))

    def study(self, name: str, result: "Result", caption: str, where: str | None = None) -> None:
        """A comparison's or an ablation's plot, and its table."""
        self.figure(name, result.plot(where=where), caption)
        self.table(name, result.table(where=where), "The same, as a table.")

    def deviations(self) -> HTML:
        """How the notebook departs from its paper, as the `.toml` lists it."""
        items = "".join(f"<li>{html.escape(text)}</li>" for text in self._run.deviations)
        return HTML(f"<ul>{items}</ul>")

    def view(self, name: str, view: "View", caption: str) -> None:
        output = self._keep(Output(name, "view", caption, private=True), view.page.encode())
        display(HTML(self._caption(output)), view)

    def _keep(self, output: Output, content: pd.DataFrame | bytes) -> Output:
        self._require_same_parameters()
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
        if self._pass:
            self._pass.note_result(output.file)
        return output

    @staticmethod
    def _caption(output: Output) -> str:
        return f'<p class="tex2jax_ignore mathjax_ignore"><i>{html.escape(output.caption)}</i></p>'

    def _changes(self) -> dict[str, str]:
        """A sentence for each parameter whose variable has another value than at the start."""
        return {
            name: f"{name} was {old!r} at lab.start, and is now {new!r:.60}."
            for name, old in self._given.items()
            if repr(new := self._variables.get(name, old)) != repr(old)
        }

    def _edited_parameter(self) -> str:
        """The first change that the notebook's own code cannot have made; empty if none."""
        edits = (
            said for name, said in self._changes().items() if not self.notebook.reassigns(name)
        )
        return next(edits, "")

    def _require_same_parameters(self) -> None:
        """In JupyterLab a value can change while results made with the old one stay."""
        earlier_edit = self._pass.change if self._pass else ""
        if not unattended() and (edit := self._edited_parameter() or earlier_edit):
            raise LabError(f"{edit} {RULE}")
        for name, change in self._changes().items():
            if name not in PLACES and change not in self._run.notes:
                self._run.notes.append(change)

    def _require_whole(self) -> None:
        if self._pass:
            current = self._pass.results()
            self._outputs = {file: kept for file, kept in self._outputs.items() if file in current}
        stored = read_run(self._run.folder)
        replaced = [output.file for output in stored.outputs] if stored else []
        if replaced and not self._outputs:
            raise LabError(f"Nothing was saved, since this run has kept no result. {RULE}")
        # With other data or switches, the stored run says nothing of what this one should have.
        is_alike = stored is not None and _scope(stored) == _scope(self._run)
        if self._pass:
            notes = self._pass.require_whole(replaced if is_alike else [])
            self._run.notes += [note for note in notes if note not in self._run.notes]

    @property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {o.name: t for o, t in self._outputs.values() if isinstance(t, pd.DataFrame)}

    def _lacking(self, claim: Claim) -> str:
        """Why the claim cannot be judged on a user's data; empty if it can."""
        if not self.own or claim.kind == "untested":
            return ""
        if claim.table in self._tables:
            no_row = "the data gives no such result" * claim.rows(self._tables).empty
            return why_not(claim.needs, self.has) or no_row
        makers = (cell for cell in self.notebook.code() if f'"{claim.table}"' in cell)
        reasons = (why_not(claim.needs + needs_of(cell), self.has) for cell in makers)
        return next(filter(None, reasons), "the data gives no such result")

    def _judged(self) -> pd.DataFrame:
        claims = [replace(c, kind="untested") if self._lacking(c) else c for c in self._claims]
        judged = verdicts(claims, self._tables)
        timed = {output.name for output, _ in self._outputs.values() if output.timing}
        varying = [claim.table in timed for claim in claims]
        judged, stale = with_survival(judged, self.notebook, self._run, varying)
        if stale and STALE not in self._run.notes:
            self._run.notes.append(STALE)
        return judged.assign(verdict=SAMPLE_MARK) if self.sample else judged

    def verdicts(self) -> HTML:
        """Each claim of the `.toml`, judged by the tables kept so far."""
        judged = self._judged().rename(columns={"ours": "measured"})
        note = f"<p>{SURVIVES}</p>" * any(judged["survives"])
        return HTML(tables.to_html(judged.loc[:, (judged != "").any()]) + note)

    def finish(self) -> None:
        """Write the run's folder, if every cell below `lab.start` has run since that did."""
        self._require_same_parameters()
        self._require_whole()
        judged = self._judged()
        if unattended():  # the runner has given us a folder apart, and will put it in its place
            self._run.folder.mkdir(exist_ok=True)
            self._written(judged, self._run.folder).save()
            return
        with TemporaryDirectory() as staging:
            publish(self._written(judged, Path(staging)), self._run.folder)
        print(f"The tables and figures are in {self._run.folder}")

    def _written(self, judged: pd.DataFrame, folder: Path) -> Run:
        write_csv(judged, folder / "claims.csv", digits=6)
        for file, (_, content) in self._outputs.items():
            if isinstance(content, bytes):
                (folder / file).write_bytes(content)
            else:
                marked = marked_as_sample(content) if self.sample else content
                write_csv(marked, folder / file, digits=6)
        return replace(
            self._run,
            folder=folder,
            seconds=round(time.perf_counter() - self._started, 1),
            modules=modules.loaded(),
            claims=[
                {"kind": c.kind, "table": c.table, "note": c.note, "lacking": self._lacking(c)}
                | ({"bar": c.bar} if c.bar is not None else {})
                for c in self._claims
            ],
            outputs=[output for output, _ in self._outputs.values()],
        )


def _scope(run: Run) -> list[Any]:
    """What decides which of a notebook's cells are skipped."""
    return [run.inputs, *(run.parameters.get(name) for name in (*FURTHER, BRIEF))]


def _is_filled(cell: Any) -> bool:
    return len(cell) > 0 if hasattr(cell, "__len__") else pd.notna(cell)


def start(name: str, variables: dict[str, Any]) -> Experiment:
    """Begin an experiment. A notebook calls this once, just below its parameters.

    It checks the parameters and converts them in place, so that Run All, plain papermill and
    `lab run` all give the same result.

    Parameters
    ----------
    name
        The notebook's name.
    variables
        The notebook's `globals()`.

    Returns
    -------
    Experiment
        It loads the data, keeps tables and figures, and saves them all at `finish()`.

    Examples
    --------
    >>> data, jump = "sample", "1/5"
    >>> run = lab.start("link_analysis", globals())
    >>> jump, run.sample
    (0.2, True)
    """
    notebook = find_notebook(name)
    if not notebook.is_shipped and str(notebook.folder) not in sys.path:
        sys.path.append(str(notebook.folder))  # for the paper's own modules
    settings = notebook.settings(variables)
    variables.update(settings)
    data = str(variables.get("data", "auto"))
    source = DataChoice.settled(
        notebook, data, str(variables.get("gold", "")), variables.get("columns")
    )
    if data == "real" and not unattended():
        cache.fetch([dataset for dataset in notebook.datasets if not cache.locate(dataset)])
    elif (data, source.kind) == ("auto", "sample"):
        print(f"Using the sample. For the real data, run: {notebook.fetch_command}")
    if unattended():  # a live kernel may hold older code than the disk, or code changed by hand
        keep_work(code_version(notebook, settings))
        gc.freeze()  # the imports hold most of the objects that each collection would visit
        gc.set_threshold(20_000)
    run = Experiment(notebook, source, settings, variables)
    skip_cells_unless(run.has)
    return run
