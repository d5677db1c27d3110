"""The report as a document to hand in or to send: one HTML file, Word, or LaTeX.

The template makes plain HTML, which pandoc converts to the other two.
"""

import re
import shutil
from contextlib import chdir
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from lab.data.runs import Output
from lab.display import word
from lab.display.report.chapters import Chapter, ShownTable
from lab.display.report.findings import Finding
from lab.display.report.page import HELPERS
from lab.display.report.references import references
from lab.display.report.wording import score_terms, sentences, statistics_terms
from lab.display.templates import templates
from lab.errors import LabError
from lab.files import atomic_write
from lab.language import in_english, say

SUFFIXES = (".docx", ".tex", ".html")
MOST_ROWS = 30  # of a table. The run's folder has them all
MOST_COLUMNS = 7  # of a table of scores. Later ones are left out

# A column's width is counted in Latin letters, of which a Chinese character takes two.
_PADDING_LETTERS = 4
_WIDEST_LETTERS = 34
_LATEX_PREAMBLE = r"""
\ctexset{space=true}
% The Chinese font has Greek, Cyrillic, arrows and signs that the Latin one lacks.
\xeCJKDeclareCharClass{CJK}{"0370 -> "04FF, "2190 -> "27BF}
\usepackage{caption}
\captionsetup{labelformat=empty,font=small}
\AtBeginEnvironment{longtable}{\footnotesize\setlength{\tabcolsep}{3pt}}
\usepackage{float}
\floatplacement{figure}{H}
\usepackage{fvextra}
\DefineVerbatimEnvironment{verbatim}{Verbatim}{breaklines,breakanywhere}
"""


def require_format(path: Path) -> None:
    """Raise a `LabError` unless a document can be written in the format that this name asks for."""
    suffix = path.suffix.lower()
    if suffix not in SUFFIXES:
        raise LabError(f"{path} must end in one of: {', '.join(SUFFIXES)}.")
    if suffix != ".html" and not find_spec("pypandoc"):
        raise LabError('Word and LaTeX need pandoc: run pip install ".[report]" in the checkout.')


def write_document(chapters: list[Chapter], path: Path) -> None:
    """Write the chapters as one document, in the chosen language."""
    require_format(path)
    suffix = path.suffix.lower()
    cited = [entry for chapter in chapters for entry in _references(chapter)]
    page = templates.get_template("document.html").render(
        **HELPERS,
        chapters=chapters,
        is_for_pandoc=suffix != ".html",
        references=_references,
        bibliography=list(dict.fromkeys(cited)),
        verdict_table=_verdict_table,
        main_results=_main_results,
        terms_of=_terms_of,
        fitted=_fitted,
        column_shares=_column_shares,
        most_rows=MOST_ROWS,
    )
    page = word.CONTROL_CHARACTER.sub(" ", page)
    with atomic_write(path) as scratch:
        if suffix == ".html":
            scratch.write_text(page, encoding="utf-8")
        elif suffix == ".docx":
            _convert(page, "docx", scratch, [])
            word.restyle(scratch)
        else:
            _write_latex(page, scratch, path.with_name(_figures_folder(path)))


def _references(chapter: Chapter) -> list[str]:
    return references(chapter.citation, chapter.judged.run)


def _verdict_table(findings: list[Finding]) -> ShownTable:
    """Return a row for each claim, and below it one for each of its checks."""
    rows = []
    for finding in findings:
        rows.append([finding.text, finding.figure, finding.badge])
        rows += [[f"… {check.text}", check.figure, check.badge] for check in finding.checks]
    headings = [say("claim"), say("our measurement"), say("verdict")]
    return ShownTable(headings, rows, is_numeric=[False] * len(headings))


def _main_results(chapter: Chapter) -> list[Output]:
    """Return the published tables, those behind the leading claims, and any plots of them."""
    names = [output.name for output in chapter.outputs("published")]
    names += [finding.claim["table"] for finding in chapter.leading_findings]
    if "published" not in chapter.about:  # the paper has not said which results matter
        names += [output.name for output in chapter.outputs("rest")]
    outputs = [output for output in chapter.run.outputs if output.name in names]
    return sorted(outputs, key=lambda output: (names.index(output.name), output.kind != "table"))


def _terms_of(chapter: Chapter, outputs: list[Output]) -> str:
    """Say once what the columns of all these tables measure."""
    tables = [chapter.table(output) for output in outputs if chapter.has(f"{output.name}.csv")]
    shown = [table for table in tables if isinstance(table, ShownTable)]
    terms = [term for table in shown for term in table.terms]
    terms += [term for table in shown for term in table.guide]
    # Wins are left out of a document, and each table's own caption says if lower is better.
    unwanted = (statistics_terms()["wins"], score_terms()["better"])
    return sentences(*(term for term in dict.fromkeys(terms) if term not in unwanted))


def _fitted(table: ShownTable) -> ShownTable:
    """Return a table of scores without the columns that a printed page has no room for."""
    if not any("[" in cell for row in table.rows for cell in row):
        return table
    counts = (say("wins"), say("losses"))
    kept = [place for place, heading in enumerate(table.headings) if heading not in counts]
    kept = kept[:MOST_COLUMNS]
    return ShownTable(
        headings=[table.headings[place] for place in kept],
        rows=[[row[place] for place in kept] for row in table.rows],
        is_numeric=[table.is_numeric[place] for place in kept],
    )


def _column_shares(table: ShownTable) -> list[int]:
    """Return each column's width, in percent. A heading may wrap, but a figure should not."""
    letters = []
    for column, heading in enumerate(table.headings):
        texts = [*re.split(r"\s", heading), *(row[column] for row in table.rows)]
        longest = max(len(text.encode("gb18030", "replace")) for text in texts)
        letters.append(_PADDING_LETTERS + min(longest, _WIDEST_LETTERS))
    return [100 * count // sum(letters) for count in letters]


def _figures_folder(path: Path) -> str:
    """Name the folder beside a LaTeX file that holds its figures, in letters that LaTeX takes."""
    return re.sub(r"[\W_]+", "-", path.stem) + "-figures"


def _write_latex(page: str, path: Path, figures: Path) -> None:
    """Write a file for XeLaTeX. Its data may be Chinese in either language, so both use ctex."""
    variables = ["documentclass=ctexart", "papersize=a4", "geometry:margin=2.2cm"]
    if in_english():
        variables.append("classoption=scheme=plain")
    options = [f"--variable={variable}" for variable in variables]
    options += [f"--variable=header-includes={_LATEX_PREAMBLE}", "--wrap=none"]
    target = path.resolve()
    with TemporaryDirectory() as folder:
        with chdir(folder):  # so that the file names its figures by a relative path
            _convert(page, "latex", target, [*options, f"--extract-media={figures.name}"])
        if Path(folder, figures.name).exists():
            shutil.copytree(Path(folder, figures.name), figures, dirs_exist_ok=True)


def _convert(page: str, to_format: str, path: Path, options: list[str]) -> None:
    import pypandoc

    try:
        pypandoc.convert_text(page, to_format, "html", ["--standalone", *options], outputfile=path)
    except RuntimeError as error:
        raise LabError(f"pandoc could not write the document: {error}") from error
