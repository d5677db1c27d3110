"""`lab.start`: a notebook's link to its data, its claims and its run folder."""

import gc
import html
import io
import re
import time
from collections.abc import Mapping, Sized
from copy import deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

import pandas as pd
from IPython import get_ipython
from IPython.display import HTML, Image, display

from lab import modules, store
from lab.data import cache
from lab.data.loading import load_dataset
from lab.data.runs import (
    BRIEF_PARAMETER,
    EXTRA_TABLE_PARAMETERS,
    SAMPLE_MARK,
    KeptAnswers,
    Output,
    Run,
    marked_as_sample,
    read_run,
)
from lab.data.spreadsheets import types_to_keep, write_csv
from lab.display import tables
from lab.display.glosses import with_glosses
from lab.errors import LabError, require_choice
from lab.paths import from_home
from lab.progress import unattended
from lab.workbench import provenance
from lab.workbench.folders import publish
from lab.workbench.judging import Judge
from lab.workbench.notebooks import PLACES, Notebook, find_notebook
from lab.workbench.passes import RULE, Pass
from lab.workbench.records import collecting_notes, new_run
from lab.workbench.skipping import USUAL_COLUMNS, skip_cells_unless
from lab.workbench.sources import DataChoice
from lab.workbench.versions import code_version

if TYPE_CHECKING:  # slow to import, and a paper need not use them
    from matplotlib.figure import Figure

    from lab.display.graphs import View
    from lab.workbench.results import Result

SAVED_DIGITS = 6
SURVIVES = (
    "Survives counts the readings of the paper that give the same verdict. It is taken from the "
    "reference results, and lab sweep remakes it."
)
# Python's own 700 makes the collector run very often while thousands of pages are parsed.
ALLOCATIONS_PER_COLLECTION = 20_000


class Experiment:
    """What `lab.start` gives: a notebook's link to its data, its claims and its run folder.

    It shows each result and keeps it in memory. `finish` judges the claims, and writes
    everything at once.

    Attributes
    ----------
    sample, own
        Whether the data is the bundled sample, and whether it is the user's own.
    parameters
        Each parameter's value, as it was at the start.
    """

    def __init__(
        self,
        notebook: Notebook,
        source: DataChoice,
        settings: dict[str, Any],
        variables: dict[str, Any],
    ) -> None:
        self.notebook = notebook
        self.sample = source.kind == "sample"
        self.own = source.kind == "own"
        self.parameters = deepcopy(settings)
        self._started = time.perf_counter()
        self._variables = variables  # the notebook's globals, as they change
        self._parameters_at_start = deepcopy(
            {name: variables[name] for name in [*settings, *PLACES] if name in variables}
        )

        out = Path(from_home(variables.get("out", "results/notebook")))
        self._run = new_run(notebook, source, deepcopy(settings), out / notebook.name)
        self._run.datasets = source.credits(notebook, settings)
        self._judge = Judge(notebook, self._run, self.has)
        self._outputs: dict[str, tuple[Output, pd.DataFrame | bytes]] = {}  # by file name
        self._behind: dict[str, list[provenance.Behind]] = {}  # by a table's name
        provenance.start_noting()

        # What a cell may name in `# needs:` is either one of these, or a column.
        self._provided = {"shipped data": not self.own, "own data": self.own}
        self._provided |= {name: bool(settings.get(name)) for name in EXTRA_TABLE_PARAMETERS}
        self._provided["full run"] = not settings.get(BRIEF_PARAMETER)
        self._own_data = self._read_own_data(source, settings) if self.own else pd.DataFrame()
        self._columns = {*USUAL_COLUMNS, *notebook.about["needs"], *self._own_data}

        self._pass: Pass | None = None  # only where someone runs the cells by hand
        shell = get_ipython()
        if shell is not None and variables is shell.user_ns and not unattended():
            self._pass = Pass(
                shell, notebook, self._parameters_at_start, self._parameter_edited_by_hand
            )

    def _read_own_data(self, source: DataChoice, settings: dict[str, Any]) -> pd.DataFrame:
        with collecting_notes(self._run.notes):
            data = source.read(self.notebook, settings)
        print(f"Read {len(data):,} items from {source.data}.", *self._run.notes, sep="\n")
        return data

    @property
    def earlier(self) -> dict[str, Any]:
        """The variables that `lab.start` set aside, as they were made with other parameters."""
        return self._pass.earlier if self._pass else {}

    def has(self, need: str) -> bool:
        """Whether the run has something that a cell may name in `# needs:`.

        That is "ablations", "encoder", "shipped data", "own data", "full run", a column of the
        data, or anything declared with `provide`.
        """
        if need in self._provided:
            return self._provided[need]
        require_choice("need", need, [*self._provided, *self._columns])
        if not self.own:
            return True
        return need in self._own_data and any(map(_is_filled, self._own_data[need]))

    def provide(self, need: str, present: bool) -> None:
        """Declare a further thing that cells may name in `# needs:`, and whether it is there."""
        self._provided[need] = present

    def load(self, name: str) -> pd.DataFrame:
        """Load a data set that the `.toml` lists, or its stand-in in the sample.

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
        return self._own_data.copy()

    def table(
        self,
        name: str,
        table: pd.DataFrame,
        caption: str,
        *,
        private: bool = False,
        timing: bool = False,
        answers: "Result | None" = None,
    ) -> None:
        """Show a table, and keep it for the run's folder, with the answers that it was made from.

        Parameters
        ----------
        name
            A plain word. The file is NAME.csv, and the `.toml`'s claims name the table so.
        table
            The figures.
        caption
            What they measure.
        private
            Whether it quotes the data. Such a table never goes into the reference.
        timing
            Whether it varies by machine. `lab check` leaves such a table out.
        answers
            The comparison behind it. A table from `Result.table` or `lab.stack` knows its own.
        """
        across = None if table.columns.name is None else str(table.columns.name)
        output = Output(name, "table", caption, private, timing, types_to_keep(table), across)
        self._keep(output, table.copy())
        self._behind[name] = provenance.behind(table)
        if answers is not None:
            self._behind[name] = [provenance.Behind(answers, next(iter(answers.metrics)))]
        shown = with_glosses(table) if self.sample else table
        display(HTML(_caption_html(output) + tables.to_html(shown, fold=True)))

    def figure(self, name: str, figure: "Figure", caption: str, *, private: bool = False) -> None:
        """Show a matplotlib figure, and keep it as NAME.png. The rest is as for `table`."""
        from lab.display.style import stamp

        if self.sample:
            stamp(figure, SAMPLE_MARK)
        picture = io.BytesIO()
        figure.savefig(picture, format="png")
        output = Output(name, "figure", caption, private)
        self._keep(output, picture.getvalue())
        display(HTML(_caption_html(output)), Image(picture.getvalue(), alt=output.caption))

    def study(
        self,
        name: str,
        result: "Result",
        caption: str,
        where: str | None = None,
        published: Mapping[str, float] | None = None,
    ) -> None:
        """Show and keep both the plot and the table of a comparison or an ablation.

        `where` chooses the items, and `published` has the paper's figures, as in `Result.table`.
        """
        self.figure(name, result.plot(where=where, published=published), caption)
        self.table(name, result.table(where=where, published=published), caption)

    def view(self, name: str, view: "View", caption: str) -> None:
        """Show a view from `lab.display.graphs`, and keep it as NAME.html. It is private."""
        output = Output(name, "view", caption, private=True)
        self._keep(output, view.page.encode())
        display(HTML(_caption_html(output)), view)

    def deviations(self) -> HTML:
        """A list of how the notebook departs from its paper, from the `.toml`."""
        items = "".join(f"<li>{html.escape(text)}</li>" for text in self._run.deviations)
        return HTML(f"<ul>{items}</ul>")

    def verdicts(self) -> HTML:
        """A table of the `.toml`'s claims, each judged by the tables kept so far."""
        judged = self._judged().rename(columns={"ours": "measured"})
        if (judged["role"] == "main").all():
            del judged["role"]
        filled_columns = judged.loc[:, (judged != "").any()]
        note = f"<p>{SURVIVES}</p>" if any(judged["survives"]) else ""
        return HTML(tables.to_html(filled_columns) + note)

    def finish(self) -> None:
        """Write the run's folder, if every cell below `lab.start` has run since that did."""
        self._require_same_parameters()
        self._require_complete()
        judged = self._judged()
        if unattended():  # the runner has given us a folder apart, and will put it in its place
            self._run.folder.mkdir(exist_ok=True)
            self._write_results(judged, self._run.folder).save()
            return
        with TemporaryDirectory() as staging:
            earlier = publish(self._write_results(judged, Path(staging)), self._run.folder)
        print(f"The tables and figures are in {self._run.folder}")
        if earlier:
            print(f"The run that was there differs, and is kept in {earlier}")

    def _keep(self, output: Output, content: pd.DataFrame | bytes) -> None:
        """Hold a result until `finish`. On the sample, this adds a mark to its caption."""
        self._require_same_parameters()
        is_taken = output.name in ("claims", self.notebook.name)
        if is_taken or not re.fullmatch(r"[\w-]+", output.name):
            raise LabError(
                f"{output.name!r} cannot name a result: choose a plain word of your own."
            )
        if self.sample:
            output.caption += f" ({SAMPLE_MARK})"
        self._outputs[output.file] = (output, content)
        if self._pass:
            self._pass.note_result(output.file)

    def _add_note(self, note: str) -> None:
        if note not in self._run.notes:
            self._run.notes.append(note)

    def _changed_parameters(self) -> dict[str, str]:
        """A sentence for each parameter whose variable has another value than at the start."""
        changes = {}
        for name, old in self._parameters_at_start.items():
            new = self._variables.get(name, old)
            if repr(new) != repr(old):
                changes[name] = f"{name} was {old!r} at lab.start, and is now {new!r:.60}."
        return changes

    def _parameter_edited_by_hand(self) -> str:
        """The first change that the notebook's own code cannot have made; empty if none."""
        for name, change in self._changed_parameters().items():
            if not self.notebook.reassigns(name):
                return change
        return ""

    def _require_same_parameters(self) -> None:
        """Refuse a parameter that was edited by hand: results made with its old value remain.

        A change that the notebook's own code makes is only noted.
        """
        if not unattended():
            edit = self._parameter_edited_by_hand()
            if not edit and self._pass:
                edit = self._pass.first_edit  # the old value may have been put back since
            if edit:
                raise LabError(f"{edit} {RULE}")
        for name, change in self._changed_parameters().items():
            if name not in PLACES:
                self._add_note(change)

    def _require_complete(self) -> None:
        """Refuse to save a part of a run. Drops the results of cells since deleted or rewritten."""
        if self._pass:
            current = self._pass.results()
            self._outputs = {file: kept for file, kept in self._outputs.items() if file in current}
        stored = read_run(self._run.folder)
        if stored and stored.outputs and not self._outputs:
            raise LabError(f"Nothing was saved, since this run has kept no result. {RULE}")
        if not self._pass:
            return
        # With other data or switches, the stored run says nothing of what this one should have.
        expected = []
        if stored and _cell_switches(stored) == _cell_switches(self._run):
            expected = [output.file for output in stored.outputs]
        for note in self._pass.require_complete(expected):
            self._add_note(note)

    @property
    def _tables(self) -> dict[str, pd.DataFrame]:
        return {
            output.name: content
            for output, content in self._outputs.values()
            if isinstance(content, pd.DataFrame)
        }

    def _judged(self) -> pd.DataFrame:
        timed = {output.name for output, _ in self._outputs.values() if output.timing}
        return self._judge.verdicts(self._tables, timed)

    def _write_results(self, judged: pd.DataFrame, folder: Path) -> Run:
        """Write the verdicts and every kept result. Gives the run's record, which is not saved."""
        write_csv(judged, folder / "claims.csv", digits=SAVED_DIGITS)
        for file, (_, content) in self._outputs.items():
            if isinstance(content, bytes):
                (folder / file).write_bytes(content)
            else:
                table = marked_as_sample(content) if self.sample else content
                write_csv(table, folder / file, digits=SAVED_DIGITS)
        run = replace(
            self._run,
            folder=folder,
            claims=self._judge.records(self._tables),
            outputs=[output for output, _ in self._outputs.values()],
        )
        run.answers = self._write_answers(run)
        run.seconds = round(time.perf_counter() - self._started, 1)
        run.modules = modules.loaded()
        return run

    def _write_answers(self, run: Run) -> list[KeptAnswers]:
        """Keep the answers behind the tables. The main ones are the claims', or else the first."""
        behind = {name: self._behind[name] for name in self._tables if self._behind[name]}
        if not behind:
            return []
        from lab.workbench.kept_answers import write_answers

        main_tables = {claim["table"] for claim in run.claims} or [next(iter(behind))]
        return write_answers(behind, main_tables, run)


def _caption_html(output: Output) -> str:
    # The classes stop MathJax from reading two dollar signs as a formula.
    return f'<p class="tex2jax_ignore mathjax_ignore"><i>{html.escape(output.caption)}</i></p>'


def _cell_switches(run: Run) -> list[object]:
    """What decides which of a notebook's cells are skipped."""
    return [
        run.inputs,
        *(run.parameters.get(name) for name in (*EXTRA_TABLE_PARAMETERS, BRIEF_PARAMETER)),
    ]


def _is_filled(cell: object) -> bool:
    return len(cell) > 0 if isinstance(cell, Sized) else pd.notna(cell)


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
    notebook.make_importable()
    settings = notebook.settings(variables)
    variables.update(settings)
    data = str(variables.get("data", "auto"))
    gold = str(variables.get("gold", ""))
    source = DataChoice.resolve(notebook, data, gold, variables.get("columns"))
    if data == "real" and not unattended():
        cache.fetch([dataset for dataset in notebook.datasets if not cache.locate(dataset)])
    elif data == "auto" and source.kind == "sample":
        print(f"Using the sample. For the real data, run: {notebook.fetch_command}")
    if unattended():  # a live kernel may hold older code than the disk, or code changed by hand
        store.enable(code_version(notebook, settings))
        gc.freeze()  # the imports hold most of the objects that each collection would visit
        gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
    run = Experiment(notebook, source, settings, variables)
    skip_cells_unless(run.has)
    return run
