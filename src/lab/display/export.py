"""`lab.export`: a table or a figure, in the format that the file's name asks for."""

import re
from pathlib import Path
from unicodedata import lookup

import pandas as pd
from matplotlib.figure import Figure

from lab.data.outputs import write_rows
from lab.display import tables
from lab.errors import LabError, require_choice
from lab.evaluate.comparison import Comparison
from lab.evaluate.statistics import ALPHA
from lab.files import whole_file
from lab.text.normalise import squeeze

_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break, a bare one would open an argument
    "]": "{]}",
    "*": "{*}",
} | {sign: "\\" + sign for sign in "&%$#_{}"}
# LaTeX's text fonts have no Greek, and would drop a method's β without an error.
_GREEK = "alpha beta gamma delta epsilon theta lambda mu sigma tau"
_LATEX |= {
    lookup(f"greek small letter {name.replace('mbd', 'md')}"): rf"$\{name}$"
    for name in _GREEK.split()
}


def latex_text(text: str) -> str:
    lines = [squeeze(line).translate(str.maketrans(_LATEX)) for line in text.strip().splitlines()]
    joined = re.sub("-(?=-)", "-{}", r" \\ ".join(lines))
    return rf"\begin{{tabular}}[t]{{@{{}}l@{{}}}}{joined}\end{{tabular}}" if lines[1:] else joined


def to_latex(table: pd.DataFrame) -> str:
    """A booktabs tabular. The best score of each group is bold, and stars mark Holm's p."""
    cells = tables.readable(table.drop(columns=["p", "p_holm"], errors="ignore")).map(latex_text)
    if "low" in table and (at := table.columns.get_loc("low")):
        score = table.columns[at - 1]
        signed = table[score] * (1 if table.attrs.get("higher_is_better", True) else -1)
        # Columns before the method's name, such as the data set, divide the table into groups.
        groups = list(table.columns[: table.columns.get_loc("method")]) if "method" in table else []
        tops = (
            signed.groupby([table[g] for g in groups]).transform("max") if groups else signed.max()
        )
        column = cells[tables.heading(score)].str.partition(" ")
        figures = column[0].mask(signed == tops, r"\textbf{" + column[0] + "}")
        if "p_holm" in table:
            stars = sum((table["p_holm"] < level).astype(int) for level in (ALPHA, 0.01, 0.001))
            figures += pd.Series(stars).map(lambda count: f"$^{{{'*' * count}}}$" if count else "")
        cells[tables.heading(score)] = figures + column[1] + column[2]
    cells = cells.replace(r"(^| |\[\})-(?=\d)", r"\1$-$", regex=True)
    header, *rows = (
        " & ".join(row) + r" \\" for row in [map(latex_text, cells), *cells.to_numpy()]
    )
    lines = [
        r"% Needs \usepackage{booktabs} and, for Chinese, ctex or xeCJK under XeLaTeX.",
        r"% Against the baseline, after Holm's correction: * p < 0.05, ** p < 0.01, *** p < 0.001.",
        rf"\begin{{tabular}}{{{'l' * cells.shape[1]}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
    ]
    return "\n".join(lines)


_AS_TEXT = {".md": tables.to_markdown, ".tex": to_latex}


def export(result: pd.DataFrame | Figure | Comparison, path: str | Path) -> None:
    """A table to .md, .tex, .csv or .xlsx; a figure to .png, .svg or .pdf."""
    path = Path(path)
    suffix = path.suffix.lower()
    if isinstance(result, Comparison):
        result = result.table()
    if isinstance(result, Figure):
        require_choice("format for a figure", suffix, (".png", ".svg", ".pdf"))
        with whole_file(path) as scratch:
            result.savefig(scratch, dpi=200)
        return
    require_choice("format for a table", suffix, (*_AS_TEXT, ".csv", ".xlsx"))
    labelled = any(result.index.names) or not result.index.equals(pd.RangeIndex(len(result)))
    table = result.reset_index(drop=not labelled)
    names = (name if isinstance(name, tuple) else (name,) for name in table.columns)
    table.columns = [" ".join(map(str, name)).strip() for name in names]
    if table.columns.has_duplicates:
        raise LabError(f"Two columns are called {table.columns[table.columns.duplicated()][0]!r}.")
    if suffix in _AS_TEXT:
        with whole_file(path) as scratch:
            scratch.write_text(_AS_TEXT[suffix](table) + "\n", encoding="utf-8")
    else:
        write_rows(table.to_dict("records"), list(table), path)
