"""`lab.export`: a table or a figure, in the format that the file's name asks for."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from lab.data.outputs import write_rows
from lab.data.runs import marked_as_sample, without_sample_mark
from lab.display.journals import SAMPLE_NOTE, to_latex, write_docx
from lab.display.tables import to_markdown
from lab.errors import LabError, require_choice
from lab.evaluate.comparison import Comparison
from lab.files import whole_file
from lab.names import unused_name
from lab.paths import from_home


def export(result: pd.DataFrame | Figure | Comparison, path: str | Path) -> None:
    """Write a table or a figure, in the format that the file's name asks for.

    Parameters
    ----------
    result
        A DataFrame, a result of `compare` or `ablate`, or a matplotlib figure.
    path
        For a table, a .md, .tex, .docx, .csv or .xlsx file. For a figure, .png, .svg or .pdf.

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
    suffix = path.suffix.lower()
    if isinstance(result, Comparison):
        result = result.table()
    if isinstance(result, Figure):
        require_choice("format for a figure", suffix, (".png", ".svg", ".pdf"))
        with whole_file(path) as scratch:
            result.savefig(scratch, dpi=200)
        return
    require_choice("format for a table", suffix, (".md", ".tex", ".docx", ".csv", ".xlsx"))
    labelled = any(result.index.names) or not result.index.equals(pd.RangeIndex(len(result)))
    row_names = [name and unused_name(name, result) for name in result.index.names]
    table = result.rename_axis(row_names).reset_index(drop=not labelled)
    names = (name if isinstance(name, tuple) else (name,) for name in table.columns)
    headings = [" ".join(map(str, name)).strip() for name in names]
    table.columns = pd.Index(headings, name=result.columns.names[-1])
    if table.columns.has_duplicates:
        raise LabError(f"Two columns are called {table.columns[table.columns.duplicated()][0]!r}.")
    sample = bool(table.attrs.get("sample"))
    if len(table):  # a run's own tables are marked by a column
        marked, table = table, without_sample_mark(table)
        sample = table.attrs["sample"] = sample or table.shape != marked.shape
    if suffix in (".csv", ".xlsx"):
        if sample:
            table = marked_as_sample(table)
        write_rows(table.to_dict("records"), list(table), path)
        return
    with whole_file(path) as scratch:
        if suffix == ".docx":
            write_docx(table, scratch)
        else:
            note = f"\n\n{SAMPLE_NOTE}" * sample
            text = to_latex(table) if suffix == ".tex" else to_markdown(table) + note
            scratch.write_text(text + "\n", encoding="utf-8")
