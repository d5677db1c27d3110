"""The stored form of one notebook's run: a folder of files, described by `run.json`."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from lab.data.spreadsheets import read_csv
from lab.errors import LabError
from lab.names import unused_name

FORMAT = "lab-run"
# 1 has no `types` in its outputs, and its columns as "a=b;c=d". 2 has no `modules` or `across`.
VERSION = 3
SAMPLE_MARK = "sample data"
FURTHER = ("ablations", "encoder")  # parameters that add tables, and move none
BRIEF = "brief"  # the parameter that leaves out the tables that no claim needs
TOLERANCE = 0.001  # within which two runs agree: absolute up to 1, relative above
SUFFIXES = {"table": ".csv", "figure": ".png", "view": ".html"}


def marked_as_sample(table: pd.DataFrame) -> pd.DataFrame:
    """With a last column that says "sample data". It is `data`, unless the table has one."""
    name = unused_name("origin", table) if "data" in table else "data"
    return table.assign(**{name: SAMPLE_MARK})


def without_sample_mark(table: pd.DataFrame) -> pd.DataFrame:
    """The table as it was before `marked_as_sample`, if it has been through that."""
    names = (name for name in table if str(name).rstrip("_") in ("data", "origin"))
    return table.drop(
        columns=[name for name in names if set(map(str, table[name])) <= {SAMPLE_MARK}]
    )


@dataclass
class Output:
    """A table, figure or view. `private` ones quote the data; `timing` ones vary by machine.

    `types` names the columns whose type the CSV file would not tell. If a table's headings are
    values, as a confusion table's are, `across` says of what.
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
class Run:
    """One notebook's finished run, as `lab.run` gives it. `table(name)` reads a table of it.

    Attributes
    ----------
    parameters, changed
        Every parameter's value, and those that differ from the author's.
    inputs
        `data`, perhaps `gold` and `columns`, and the `paper`'s folder unless it is ours.
    modules
        Where the code that it imported lay, so that a sweep can tell if that changes.
    files
        The SHA-256 of everything that `lab` wrote, to tell it from a user's files.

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

    @property
    def further(self) -> dict[str, Any]:
        given = {name: self.parameters.get(name) for name in FURTHER if name not in self.changed}
        return {name: value for name, value in given.items() if value}

    @property
    def data_digests(self) -> list[str]:
        """Of each data set that the run read."""
        return [dataset["digests"] for dataset in self.datasets]

    def table(self, name: str) -> pd.DataFrame:
        path = self.folder / f"{name}.csv"
        output = next((o for o in self.outputs if o.file == path.name), Output(name, "table", ""))
        table = read_csv(path, output.types).rename_axis(columns=output.across)
        whole = "verdict" in table and table["verdict"].count() == len(table) == len(self.claims)
        if name == "claims" and not whole:
            raise LabError(f"{path} is damaged: it does not hold the run's claims.")
        return table

    def save(self) -> None:
        record = {"format": FORMAT, "version": VERSION} | asdict(self)
        del record["folder"]
        text = json.dumps(record, ensure_ascii=False, indent=1) + "\n"
        (self.folder / "run.json").write_text(text, encoding="utf-8", newline="\n")


def read_run(folder: Path) -> Run | None:
    """The run stored in `folder`, or None if `lab` did not write one there."""
    path = folder / "run.json"
    try:
        record = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    if not isinstance(record, dict) or record.pop("format", None) != FORMAT:
        return None
    if (version := record.pop("version", None)) not in (1, 2, VERSION):
        raise LabError(f"{path} has format version {version}; upgrade lab to open it.")
    try:
        if version == 1 and (columns := record["inputs"].get("columns")):
            pairs = (pair.partition("=") for pair in columns.split(";") if pair)
            record["inputs"]["columns"] = {name.strip(): heading for name, _, heading in pairs}
        outputs = [Output(**output) for output in record.pop("outputs")]
        return Run(folder, **record, outputs=outputs)
    except (KeyError, TypeError) as error:
        raise LabError(f"{path} is damaged: {error}") from error


def find_run(folder: Path) -> Run | None:
    """Like `read_run`, but a run that is damaged comes with that as its `error`."""
    record = folder / "run.json"
    try:
        if run := read_run(folder):
            if not run.error:
                run.table("claims")
            return run
        error = f"{record} is missing or damaged."
        content = record.read_bytes() if record.is_file() else b""
        if not (FORMAT.encode() in content or (folder / "claims.csv").is_file()):
            return None
    except LabError as fault:
        error = str(fault)
    except OSError as fault:
        error = f"{fault.filename}: {fault.strerror}."
    return Run(folder, folder.name, folder.name, "", 99, "", {}, {}, 0, "", error=error)


def read_runs(folder: Path) -> list[Run]:
    """Every run directly below `folder`, in the papers' order. Failed runs have an `error`."""
    found = (find_run(path) for path in sorted(folder.glob("[!.]*")) if path.is_dir())
    return sorted(filter(None, found), key=lambda run: run.order)
