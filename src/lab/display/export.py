"""`lab.export`: a table or a figure, in the format that the file's name asks for."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from lab.data.outputs import write_rows
from lab.data.runs import marked_as_sample, without_sample_mark
from lab.display.journals import SAMPLE_NOTE, journal_table
from lab.display.latex import to_latex
from lab.display.tables import markdown_text, to_markdown
from lab.display.word import write_docx
from lab.errors import LabError, require_choice
from lab.evaluate.comparison import Comparison
from lab.files import atomic_write
from lab.names import unused_name
from lab.paths import from_home
from lab.renaming import as_it_was_made, is_noted

FIGURE_DPI = 200


def export(
    result: pd.DataFrame | Figure | Comparison, path: str | Path, *, caption: str = ""
) -> None:
    """Write a table or a figure, in the format that the file's name asks for.

    Parameters
    ----------
    result
        A DataFrame, a result of `compare` or `ablate`, or a matplotlib figure.
    path
        For a table, a .md, .tex, .docx, .csv or .xlsx file. For a figure, .png, .svg or .pdf.
    caption
        For a table in Markdown, LaTeX or Word: the text above it. LaTeX then gets a whole `table`.

    Examples
    --------
    >>> import pandas as pd
    >>> from pathlib import Path
    >>> scores = pd.DataFrame({"method": ["mine"], "f1": 0.8, "low": 0.7, "high": 0.9})
    >>> lab.export(scores, "scores.md")
    >>> print(Path("scores.md").read_text("utf-8"))
    | method | F1 |
    | --- | ---: |
    | mine | 0.800 [0.700, 0.900] |
    """
    path = Path(from_home(path))
    if caption and path.suffix.lower() not in (".md", ".tex", ".docx"):
        raise LabError(f"Only a table in a .md, .tex or .docx file takes a caption, not {path}.")
    if isinstance(result, Figure):
        _export_figure(result, path)
    elif isinstance(result, Comparison):
        _export_table(result.table(), path, caption)
    else:
        _export_table(result, path, caption)


def _export_figure(figure: Figure, path: Path) -> None:
    require_choice("format for a figure", path.suffix.lower(), (".png", ".svg", ".pdf"))
    with atomic_write(path) as scratch:
        figure.savefig(scratch, dpi=FIGURE_DPI)


def _export_table(table: pd.DataFrame, path: Path, caption: str) -> None:
    suffix = path.suffix.lower()
    require_choice("format for a table", suffix, (".md", ".tex", ".docx", ".csv", ".xlsx"))
    table = _with_sample_mark_in_attrs(_flattened(table))
    is_sample = bool(table.attrs.get("sample"))

    if suffix in (".csv", ".xlsx"):
        if is_sample:
            table = marked_as_sample(table)
        write_rows(table.to_dict("records"), list(table), path)
        return

    table, headings = as_it_was_made(table)
    with atomic_write(path) as scratch:
        if suffix == ".docx":
            write_docx(journal_table(table, headings, caption), scratch)
        elif suffix == ".tex":
            latex = to_latex(journal_table(table, headings, caption))
            scratch.write_text(latex + "\n", encoding="utf-8")
        else:
            note = SAMPLE_NOTE if is_sample else ""
            paragraphs = [markdown_text(caption), to_markdown(table, headings), note]
            scratch.write_text("\n\n".join(filter(None, paragraphs)) + "\n", encoding="utf-8")


def _flattened(table: pd.DataFrame) -> pd.DataFrame:
    """Return a copy with one row of headings, and with the rows' labels, if any, as columns."""
    # A table of scores that was sorted or filtered keeps its rows' old numbers, which say nothing.
    has_old_numbers = ("method" in table or is_noted(table)) and table.index.dtype.kind == "i"
    is_numbered = has_old_numbers or table.index.equals(pd.RangeIndex(len(table)))
    has_row_labels = any(table.index.names) or not is_numbered
    index_names = [unused_name(name, table) if name else name for name in table.index.names]
    flat = table.rename_axis(index_names).reset_index(drop=not has_row_labels)

    headings = []
    for name in flat.columns:
        levels = name if isinstance(name, tuple) else (name,)
        headings.append(" ".join(map(str, levels)).strip())
    flat.columns = pd.Index(headings, name=table.columns.names[-1])
    if flat.columns.has_duplicates:
        raise LabError(f"Two columns are called {flat.columns[flat.columns.duplicated()][0]!r}.")
    return flat


def _with_sample_mark_in_attrs(table: pd.DataFrame) -> pd.DataFrame:
    """Replace the column that marks a run's own tables as sample data by `attrs["sample"]`."""
    if len(table) == 0:  # an empty column cannot be told from the mark
        return table
    unmarked = without_sample_mark(table)
    had_mark = unmarked.shape != table.shape
    unmarked.attrs["sample"] = bool(table.attrs.get("sample")) or had_mark
    return unmarked
