"""The stored form of one notebook's run: a folder of files, described by `run.json`.

The fields of the classes here are that file's keys, so a change to them is a new `VERSION`.
"""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

import pandas as pd

from lab.data.spreadsheets import read_csv
from lab.errors import LabError
from lab.names import unused_name
from lab.paths import from_home
from lab.renaming import with_known_columns

if TYPE_CHECKING:
    from lab.evaluate.probing import ScoreFunction
    from lab.workbench.results import Result

FORMAT = "lab-run"
# Version 1 has no `types` in its outputs, and writes its columns as "a=b;c=d". Version 2 has no
# `modules`, `across`, `answers` or `about`.
VERSION = 3
SAMPLE_MARK = "sample data"  # on every table and figure that is made from the sample
UNFINISHED = "It was interrupted, or is still running."  # a run's `error`, until it ends
EXTRA_TABLE_PARAMETERS = ("ablations", "encoder")  # they add tables, and change no other result
BRIEF_PARAMETER = "brief"  # the parameter that leaves out the tables that no claim needs
BEHIND = "behind"  # in a table's `attrs`: a note on each comparison that it was made from
TOLERANCE = 0.001  # within which two runs agree: absolute up to 1, relative above
SUFFIXES = {"table": ".csv", "figure": ".png", "view": ".html"}  # by an output's kind

_READABLE_VERSIONS = (1, 2, VERSION)
_DAMAGED_RUN_ORDER = 99  # which puts it after the papers


def marked_as_sample(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table with a last column that says "sample data".

    The column is `data`. If the table has one of that name, it is `origin`.
    """
    name = unused_name("origin", table) if "data" in table else "data"
    return table.assign(**{name: SAMPLE_MARK})


def without_sample_mark(table: pd.DataFrame) -> pd.DataFrame:
    """Return the table as it was before `marked_as_sample`, if it has been through that."""
    marks = []
    for name in table:
        has_name_of_mark = str(name).rstrip("_") in ("data", "origin")
        if has_name_of_mark and set(map(str, table[name])) <= {SAMPLE_MARK}:
            marks.append(name)
    return table.drop(columns=marks)


@dataclass
class Output:
    """One table, figure or view that a run saved.

    Attributes
    ----------
    name, kind, caption
        Its file's name without the suffix, a key of `SUFFIXES`, and what the report says of it.
    private
        Whether it quotes the data.
    timing
        Whether it varies by machine.
    types
        The types of the columns whose type the CSV file would not tell.
    across
        If a table's headings are values, as a confusion table's are, what they are values of.
    """

    name: str
    kind: str
    caption: str
    private: bool = False
    timing: bool = False
    types: dict[str, str] = field(default_factory=dict)
    across: str | None = None

    @property
    def file(self) -> str:
        return self.name + SUFFIXES[self.kind]


@dataclass
class KeptAnswers:
    """The answers behind a table of a run, or behind one part of a stacked table.

    Attributes
    ----------
    table, part
        The table's name, and the part's, which may be empty.
    file, digest
        The saved result, and a digest of its predictions, which no timing affects.
    metric, where, by
        How the table was made from that.
    page
        The view of its errors. Empty unless it is a main table.
    mean, higher_is_better
        If the metric is a user's own, and is a mean over "items" or "units", that word. The file
        then has each item's score in its place.
    examples, examples_of
        A few of the items that a method got wrong, as text, and that method's name.
        Only one table of a run has any.
    """

    table: str
    part: str
    file: str
    metric: str
    where: str | None = None
    by: str | None = None
    page: str = ""
    mean: str = ""
    higher_is_better: bool = True
    digest: str = ""
    examples: list[dict[str, str]] = field(default_factory=list)
    examples_of: str = ""


@dataclass
class Run:
    """One notebook's finished run, as `lab.run` gives it. `table(name)` reads a table of it.

    Parameters
    ----------
    folder
        Where its files are.
    notebook
        The notebook's name, such as "link_analysis".
    title, citation, order
        The paper's title and citation, and its place among the papers in a report.
    data
        What it ran on: "real", "sample", or "own" for a user's corpus.
    parameters, changed
        Every parameter's value, and those that differ from the author's.
    seed
        The parameter `seed`, or 0 if the notebook has none.
    started, seconds
        When it began, in ISO 8601 and UTC, and how long it took.
    error
        Why it failed, or cannot be read. Empty if all is well.
    fingerprint
        A digest of what went into it, by which a sweep knows a point that is finished.
    inputs
        `data`, perhaps `gold` and `columns`, and the `paper`'s folder unless it is ours.
    datasets
        A record of each data set that it read, with its `digests`.
    versions
        The versions of Python and the main packages, and the kind of machine.
    modules
        Where the code that it imported lay, so that a sweep can tell if that changes.
    deviations, notes
        How the experiment departs from the paper, and remarks made during this run.
    claims
        Each of the paper's claims. Their verdicts are in `table("claims")`.
    outputs
        The tables, figures and views that it saved.
    files
        The SHA-256 of everything that `lab` wrote, to tell it from a user's files.
    answers
        Where each item's answers are, for the tables that came from a comparison.
    about
        What the paper's `.toml` said for the report: its `report`, and its `readings` in words.

    Examples
    --------
    >>> run = lab.run("link_analysis", data="sample")
    >>> run.table("claimed")["method"].tolist()
    ['text only', 'HITS', 'ARC', 'Average', 'Sim']
    """

    folder: Path
    notebook: str
    title: str
    citation: str
    order: int
    data: str
    parameters: dict[str, Any]
    changed: dict[str, Any]
    seed: int
    started: str
    seconds: float = 0.0
    error: str = ""
    fingerprint: str = ""
    inputs: dict[str, Any] = field(default_factory=dict)
    datasets: list[dict[str, str]] = field(default_factory=list)
    versions: dict[str, str] = field(default_factory=dict)
    modules: list[str] = field(default_factory=list)
    deviations: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    claims: list[dict[str, Any]] = field(default_factory=list)
    outputs: list[Output] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    answers: list[KeptAnswers] = field(default_factory=list)
    about: dict[str, Any] = field(default_factory=dict)

    @staticmethod
    def load(path: str | Path) -> "Run":
        """Reopen a run from its folder, whichever release of `lab` wrote it.

        An output folder will do if it holds only one run. `lab.runs` lists the folders.
        """
        path = Path(from_home(path))
        folder = path.parent if path.name == "run.json" else path
        single = read_run_or_damaged(folder)
        runs = [single] if single else [run for run in read_runs(folder) if not run.error]
        if len(runs) > 1:
            names = ", ".join(run.folder.name for run in runs)
            raise LabError(f"{folder} holds several runs; name one of its folders: {names}.")
        if not runs:
            raise LabError(f"There is no run in {folder}. lab runs lists them.")
        if not runs[0].started:  # it is damaged
            raise LabError(runs[0].error)
        return runs[0]

    def result(
        self, table: str, part: str | None = None, *, metric: "ScoreFunction | None" = None
    ) -> "Result":
        """Read the answers behind a table, for their `errors`, `wins`, `losses` or another table.

        `part` names a set of a stacked table. Pass `metric` again if it was your own function.
        """
        result_behind = resolve_name("lab.workbench.kept_answers:result_behind")  # a layer above
        return result_behind(self, table, part, metric)

    @property
    def further(self) -> dict[str, Any]:
        """The parameters that add tables and are turned on, apart from any in `changed`."""
        return {
            name: self.parameters[name]
            for name in EXTRA_TABLE_PARAMETERS
            if self.parameters.get(name) and name not in self.changed
        }

    @property
    def data_digests(self) -> list[str]:
        """The digests of the data sets that the run read."""
        return [dataset["digests"] for dataset in self.datasets]

    def table(self, name: str) -> pd.DataFrame:
        """Read the table of that name, such as "claims", from the run's folder as a DataFrame."""
        path = self.folder / f"{name}.csv"
        matching = (output for output in self.outputs if output.file == path.name)
        output = next(matching, Output(name, kind="table", caption=""))
        table = read_csv(path, output.types).rename_axis(columns=output.across)
        if name == "claims" and not self._has_every_verdict(table):
            raise LabError(f"{path} is damaged: it does not hold the run's claims.")
        return with_known_columns(table)

    def _has_every_verdict(self, table: pd.DataFrame) -> bool:
        return "verdict" in table and table["verdict"].count() == len(table) == len(self.claims)

    def save(self) -> None:
        """Write this record to `run.json` in the run's folder."""
        record = {"format": FORMAT, "version": VERSION} | asdict(self)
        del record["folder"]
        text = json.dumps(record, ensure_ascii=False, indent=1) + "\n"
        (self.folder / "run.json").write_text(text, encoding="utf-8", newline="\n")


def read_run(folder: Path) -> Run | None:
    """Return the run stored in `folder`, or None if `lab` did not write one there."""
    path = folder / "run.json"
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
        return None
    version = record.pop("version", None)
    if version not in _READABLE_VERSIONS:
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    try:
        if version == 1 and record["inputs"].get("columns"):
            record["inputs"]["columns"] = _parse_version_1_columns(record["inputs"]["columns"])
        outputs = [Output(**output) for output in record.pop("outputs")]
        answers = [KeptAnswers(**kept) for kept in record.pop("answers", [])]
        return Run(folder, **record, outputs=outputs, answers=answers)
    except (KeyError, TypeError) as error:
        raise LabError(f"{path} is damaged: {error}") from error


def _parse_version_1_columns(text: str) -> dict[str, str]:
    """Turn "a=b;c=d" into {"a": "b", "c": "d"}."""
    columns = {}
    for pair in text.split(";"):
        if pair:
            name, _, heading = pair.partition("=")
            columns[name.strip()] = heading
    return columns


def read_run_or_damaged(folder: Path) -> Run | None:
    """Return what `read_run` does, but give a damaged run with that as its `error`."""
    try:
        run = read_run(folder)
        if run is None and _has_traces_of_a_run(folder):
            return _damaged_run(folder, f"{folder / 'run.json'} is missing or damaged.")
        if run is not None and not run.error:
            run.table("claims")  # which raises an error if they are damaged
        return run
    except LabError as error:
        return _damaged_run(folder, str(error))
    except OSError as error:
        return _damaged_run(folder, f"{error.filename}: {error.strerror}.")


def _has_traces_of_a_run(folder: Path) -> bool:
    record = folder / "run.json"
    if record.is_file() and FORMAT.encode() in record.read_bytes():
        return True
    return (folder / "claims.csv").is_file()


def _damaged_run(folder: Path, error: str) -> Run:
    return Run(
        folder,
        notebook=folder.name,
        title=folder.name,
        citation="",
        order=_DAMAGED_RUN_ORDER,
        data="",
        parameters={},
        changed={},
        seed=0,
        started="",
        error=error,
    )


def read_runs(folder: Path) -> list[Run]:
    """Return every run directly below `folder`, in the papers' order, with the failed ones."""
    subfolders = [path for path in sorted(folder.glob("[!.]*")) if path.is_dir()]
    runs = [run for run in map(read_run_or_damaged, subfolders) if run is not None]
    return sorted(runs, key=lambda run: run.order)
