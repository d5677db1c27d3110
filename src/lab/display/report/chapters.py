"""All that a report shows of one run, gathered for its template. That is a *chapter*."""

import base64
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from lab.data.runs import Output, Run
from lab.display import tables
from lab.display.glosses import with_glosses
from lab.display.report.claims import ROLES, claim_rows, evidence_for, read_table
from lab.display.report.findings import Finding
from lab.display.report.readings import Sweep, readings_by_claim
from lab.display.report.references import gbt_7714
from lab.display.report.wording import Translator, score_terms, statistics_terms
from lab.errors import LabError
from lab.language import in_english, say

MOST_SCORES = 8  # rows of the main table that stand for a run in a summary
_PARTS = ("published", "produced", "errors")  # the lists of results in a `.toml`'s [report]
# The cells of these columns are the data's, and are not translated. So are a user's classes.
_DATA_COLUMNS = ("label", "keywords", "site", "language")


class ShownTable(NamedTuple):
    """A table as text. `terms` says what its scores measure, and `guide` how to read its tests."""

    headings: list[str]
    rows: list[list[str]]
    is_numeric: list[bool]  # for each column
    terms: tuple[str, ...] = ()
    guide: tuple[str, ...] = ()


@dataclass
class Chapter:
    """One run, with what is known of its paper from elsewhere.

    Attributes
    ----------
    chinese
        The translations of the paper's own texts.
    sweep
        The paper's claims under all its readings, if a reference has them.
    shipped
        For a run on the sample, the chapter of the shipped run on the real data.
    is_earlier
        Whether a later run of the same notebook has been started.
    """

    run: Run
    chinese: Mapping[str, str] = field(default_factory=dict)
    sweep: Sweep | None = None
    shipped: "Chapter | None" = None
    is_earlier: bool = False

    @cached_property
    def translate(self) -> Translator:
        return Translator(self.chinese, self.is_shipped_paper)

    @property
    def is_shipped_paper(self) -> bool:
        return "paper" not in self.run.inputs

    @property
    def about(self) -> dict[str, Any]:
        """What the paper's `.toml` said under [report]."""
        return self.run.about.get("report", {})

    def text(self, key: str) -> str:
        """Return one text of `about` in the chosen language, or "" if it has none."""
        return self.translate(self.about.get(key, ""))

    @property
    def title(self) -> str:
        return self.translate(self.run.title)

    @property
    def byline(self) -> str:
        """The authors and the year, or else the whole citation."""
        if not self.text("authors"):
            return self.run.citation
        if not self.text("year"):
            return self.text("authors")
        return say("{authors} ({year})", authors=self.text("authors"), year=self.text("year"))

    @property
    def citation(self) -> str:
        if in_english() or "reference" not in self.about:
            return self.run.citation
        return gbt_7714(self.about["reference"])

    @property
    def judged(self) -> "Chapter":
        """The chapter whose verdicts count. The sample has none of its own."""
        return self.shipped or self

    @cached_property
    def findings(self) -> dict[str, list[Finding]]:
        """The claims of each role that has any, with each check under its claim."""
        readings = {}
        if self.sweep:
            declared = self.run.about.get("readings", {})
            readings = readings_by_claim(claim_rows(self.run), self.sweep, declared, self.translate)
        by_role: dict[str, list[Finding]] = {}
        for role in ROLES:
            for claim in claim_rows(self.run, role):
                evidence = evidence_for(self.run, claim)
                finding = Finding(claim, evidence, readings.get(claim["position"]), self.translate)
                if claim["check"] and role in by_role:
                    by_role[role][-1].checks.append(finding)
                else:
                    by_role.setdefault(role, []).append(finding)
        return by_role

    @property
    def leading_findings(self) -> list[Finding]:
        """The paper's main claims, or else whatever claims it has."""
        return next(iter(self.findings.values()), [])

    def outputs(self, part: str) -> list[Output]:
        """Return the results for one of `_PARTS`, or with "rest" those that are in none.

        Where a table and a figure have one name, the part gets the table.
        """
        if part == "rest":
            placed = [output for name in _PARTS for output in self.outputs(name)]
            return [output for output in self.run.outputs if output not in placed]
        names = self.about.get(part, [])
        if part == "published" and part not in self.about:
            names = [claim["table"] for claim in self.run.claims] or [self._score_table_name()]
        by_name: dict[str, Output] = {}
        for output in self.run.outputs:
            if output.kind == "table" or output.name not in by_name:
                by_name[output.name] = output
        return [by_name[name] for name in dict.fromkeys(names) if name in by_name]

    def has(self, file: str) -> bool:
        return bool(file) and (self.run.folder / file).is_file()

    def picture(self, output: Output) -> str:
        """Return a figure as an address that holds it, so that a report stays one file."""
        content = (self.run.folder / output.file).read_bytes()
        return "data:image/png;base64," + base64.b64encode(content).decode()

    def table(self, output: Output) -> ShownTable | str:
        """Return one of the run's tables, or the reason why it cannot be read."""
        try:
            return self.shown(read_table(self.run, output.name), output.private)
        except LabError as error:
            return str(error)

    def shown(self, table: pd.DataFrame, quotes_data: bool = False) -> ShownTable:
        """Turn a table into text in the chosen language."""
        table = table.reset_index(drop=True)
        has_our_headings = not tables.has_values_as_headings(table)
        terms = self._terms(table)
        if has_our_headings and "better" in table and (table["better"] == "lower").all():
            table = table.drop(columns="better")  # a term says so
        if self.run.data == "sample":
            table = with_glosses(table)
        is_numeric = tables.numeric(table)
        names = tables.shown_columns(table)
        cells = tables.readable(table)
        headings = []
        columns = []
        for name, (heading, texts) in zip(names, cells.items(), strict=True):
            if has_our_headings:
                heading = say("the paper's figure") if name == "paper" else self.translate(heading)
            if has_our_headings and not quotes_data and not self._holds_data(name):
                texts = texts.map(self._cell)
            headings.append(heading)
            columns.append(texts)
        rows = [list(row) for row in zip(*columns, strict=True)]
        if quotes_data or not has_our_headings:
            return ShownTable(headings, rows, is_numeric)
        guide = tuple(text for column, text in statistics_terms().items() if column in table)
        return ShownTable(headings, rows, is_numeric, terms, guide)

    def _holds_data(self, column: str) -> bool:
        return column in _DATA_COLUMNS or (column == "class" and self.run.data == "own")

    def _cell(self, text: str) -> str:
        return say("the paper's method") if text == "paper" else self.translate(text)

    def _terms(self, table: pd.DataFrame) -> tuple[str, ...]:
        own = {column: self.translate(text) for column, text in self.about.get("terms", {}).items()}
        meanings = score_terms() | own
        return tuple(meanings[column] for column in table if column in meanings)

    def _score_table_name(self) -> str:
        """The name of the run's main table of scores, or "" if it has none."""
        names = [output.name for output in self.run.outputs if output.kind == "table"]
        preferred = [self.about.get("score"), *(claim["table"] for claim in self.run.claims)]
        for name in [*(name for name in preferred if name in names), *names]:
            if self.has(f"{name}.csv") and self._has_scores(name):
                return name
        return ""

    def _has_scores(self, name: str) -> bool:
        try:
            return ("low", "high") in tables.intervals_in(self.run.table(name)).values()
        except LabError:
            return False

    @property
    def scores(self) -> list[str]:
        """A few rows of the main table of scores, each as a short text."""
        name = self._score_table_name()
        if not name:
            return []
        table = read_table(self.run, name).loc[:, :"high"].drop(columns="paper", errors="ignore")
        shown = self.shown(_leading_rows(table))
        return [
            say(
                "{names}: {measure} {value}",
                names=say(", ").join(names),
                measure=shown.headings[-1],
                value=score,
            )
            for *names, score in shown.rows
            if score
        ]

    @property
    def error_examples(self) -> ShownTable | None:
        """A few items that a method got wrong, if the run kept any."""
        for kept in self.run.answers:
            if kept.examples:
                table = pd.DataFrame(kept.examples)
                for column in table.columns.intersection(["error", "field"]):
                    table[column] = table[column].map(self.translate if column == "field" else say)
                headings = {"input": "item", "gold": "right answer", "answer": "its answer"}
                return self.shown(table.rename(columns=headings), quotes_data=True)
        return None

    @property
    def errors_caption(self) -> str:
        """Say whose errors `error_examples` are, and on which table's items."""
        kept = next(kept for kept in self.run.answers if kept.examples)
        names = [self._cell(kept.examples_of), self.translate(kept.part)]
        return say("Some wrong answers ({names}).", names=say(", ").join(filter(None, names)))

    def command(self, with_out: bool = True) -> str:
        return command(self.run, with_out)


def _leading_rows(table: pd.DataFrame) -> pd.DataFrame:
    """Return the first rows of a table of scores, for one set of pages, and with ours on top."""
    if "method" not in table:
        return table.head(MOST_SCORES)
    sets = table.loc[:, :"method"].iloc[:, :-1].astype(str)
    is_first_set = (sets.to_numpy() == sets.iloc[:1].to_numpy()).all(axis=1)
    if is_first_set.all():  # there is only one, so it needs no name
        table = table.drop(columns=sets.columns)
    rows = table[is_first_set].sort_values(
        "method", key=lambda names: names != "ours", kind="stable"
    )
    return rows.head(MOST_SCORES)


def _from_here(path: str | Path) -> str:
    """Shorten a path that lies in the working folder, as a report may be sent to others."""
    if Path.cwd() in Path(path).parents:
        shortened = Path(path).relative_to(Path.cwd())
        return str(shortened) if len(shortened.parts) > 1 else f"./{shortened}"
    return str(path)


def command(run: Run, with_out: bool = False) -> str:
    """Return the command line that remakes the run, and `with_out` does so in its own place."""
    notebook = Path(run.inputs.get("paper", ""), run.notebook)
    words = ["lab", "run", _from_here(notebook), "--data", _from_here(run.inputs["data"])]
    if "gold" in run.inputs:
        words += ["--gold", _from_here(run.inputs["gold"])]
    for name, heading in run.inputs.get("columns", {}).items():
        words += ["--column", f"{name}={heading}"]
    for name, value in (run.changed | run.further).items():
        text = ",".join(map(str, value)) if isinstance(value, list) else str(value)
        words += ["-p", name, text]
    if with_out:
        words += ["--out", _from_here(run.folder.parent)]
    return shlex.join(words)
