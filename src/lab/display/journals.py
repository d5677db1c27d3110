"""A table as a journal wants it, in LaTeX or Word: three rules, aligned numbers, and a note."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Self
from unicodedata import lookup

import pandas as pd

from lab.data.runs import SAMPLE_MARK
from lab.display import tables
from lab.evaluate.statistics import ALPHA
from lab.text.normalise import squeeze

STARS = "Against the row with no difference, by Holm: * p < 0.05, ** p < 0.01, *** p < 0.001."
SAMPLE_NOTE = f"From {SAMPLE_MARK}: model-written examples, which say nothing about any paper."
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


@dataclass(frozen=True)
class _Layout:
    """`cells` has an interval in a column of its own, so that the figures before it line up.

    The column at `score` is bold in the rows that are `best`, and has the `stars`.
    """

    heads: list[str]
    cells: list[list[str]]
    right: list[bool]
    score: int
    best: list[bool]
    stars: list[str]
    notes: list[str]

    @classmethod
    def of(cls, table: pd.DataFrame) -> Self:
        is_ours = not tables.has_values_as_headings(table)
        p = pd.Series(1.0, table.index)
        shown = table
        if is_ours and "p_holm" in table:  # stars take the p-values' place
            p = table["p_holm"]
            empty = [name for name in table.filter(["wins", "losses"]) if table[name].isna().all()]
            shown = table.drop(columns=["p", "p_holm", *empty], errors="ignore")
        intervals, score = tables.intervals_in(shown) if len(shown) else {}, -1
        columns: list[tuple[str, pd.Series, bool]] = []
        for name, (head, texts), right in zip(
            tables.shown_columns(shown),
            tables.readable(shown).items(),
            tables.numeric(shown),
            strict=True,
        ):
            if name not in intervals:
                columns.append((head, texts, right))
                continue
            if intervals[name] == ("low", "high"):
                score = len(columns)
            parts = texts.str.partition(" ")
            columns += [(head, parts[0], right), ("95% interval", parts[2], False)]
        heads = [head for head, _, _ in columns]
        return cls(
            heads,
            [list(row) for row in zip(*(texts for _, texts, _ in columns), strict=True)],
            [right for _, _, right in columns],
            score,
            _best(table) if score >= 0 else [False] * len(table),
            ["*" * sum(value < level for level in (ALPHA, 0.01, 0.001)) for value in p],
            [STARS] * bool((p < ALPHA).any()) + [SAMPLE_NOTE] * bool(table.attrs.get("sample")),
        )


def _best(table: pd.DataFrame) -> list[bool]:
    """Only methods compete. Columns before theirs, such as the data set, divide them in groups."""
    if "claim" in table:
        return [False] * len(table)
    scores = table.iloc[:, table.columns.get_loc("low") - 1]
    signed = scores * (-1 if "lower" in set(table.get("better", ())) else 1)
    groups = [table[g] for g in table.columns[: [*table, "method"].index("method")]]
    grouped = groups and "method" in table
    return list(signed == (signed.groupby(groups).transform("max") if grouped else signed.max()))


def to_latex(table: pd.DataFrame) -> str:
    """A booktabs tabular. The best score of each group is bold, and stars mark Holm's p."""
    layout, rows = _Layout.of(table), []
    for cells, best, stars in zip(layout.cells, layout.best, layout.stars, strict=True):
        row = [re.sub(r"(^| |\[\})-(?=\d)", r"\1$-$", latex_text(cell)) for cell in cells]
        if best:
            row[layout.score] = rf"\textbf{{{row[layout.score]}}}"
        if stars and layout.score >= 0:
            row[layout.score] += rf"\rlap{{$^{{{stars}}}$}}"
        rows.append(" & ".join(row) + r" \\")
    kinds = ["r" if right else "l" for right in layout.right]
    if any(layout.stars) and layout.score >= 0:
        kinds[layout.score] += r"@{\hspace{1.6em}}"
    notes = (
        rf"\multicolumn{{{len(kinds)}}}{{l}}{{\footnotesize {latex_text(note)}}} \\"
        for note in layout.notes
    )
    lines = [
        r"% Needs \usepackage{booktabs} and, for Chinese, ctex or xeCJK under XeLaTeX.",
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        *(r"\toprule", " & ".join(map(latex_text, layout.heads)) + r" \\", r"\midrule"),
        *(*rows, r"\bottomrule", *notes),
        r"\end{tabular}",
    ]
    return "\n".join(lines)


def write_docx(table: pd.DataFrame, path: Path) -> None:
    """The three-line table (三线表) that Chinese journals ask for."""
    from docx import Document
    from docx.enum.text import WD_ALIGN_PARAGRAPH as Align
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls
    from docx.shared import Cm, Pt

    layout, document = _Layout.of(table), Document()
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Times New Roman", Pt(9)
    style.paragraph_format.space_after = Pt(2)
    section = document.sections[0]
    section.left_margin = section.right_margin = Cm(2)
    document.core_properties.author = document.core_properties.comments = ""
    texts = [layout.heads, *layout.cells]
    grid = document.add_table(len(texts), len(layout.heads))
    needs = [
        min(30, 5 + max(len(text.encode("gb18030")) for text in c))
        for c in zip(*texts, strict=True)
    ]
    widths = [Cm(need * min(0.17, 17.5 / sum(needs))) for need in needs]
    for column, width in zip(grid.columns, widths, strict=True):
        column.width = width
    for number, (row, cells) in enumerate(zip(grid.rows, texts, strict=True)):
        rules = {"top": 12, "bottom": 6} if number == 0 else {}
        rules |= {"bottom": 12} if number == len(layout.cells) else {}
        lines = "".join(f'<w:{side} w:val="single" w:sz="{size}"/>' for side, size in rules.items())
        for at, (cell, text) in enumerate(zip(row.cells, cells, strict=True)):
            cell.width, paragraph = widths[at], cell.paragraphs[0]
            paragraph.alignment = Align.RIGHT if layout.right[at] else Align.LEFT
            if number and (layout.right[at] or layout.heads[at] == "95% interval"):
                text = re.sub(r"(?<!e)-", "−", text).replace(" ", "\N{NO-BREAK SPACE}")
            run = paragraph.add_run(re.sub(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]", " ", text))
            run.bold = bool(number and at == layout.score and layout.best[number - 1])
            if (
                number and at - 1 == layout.score >= 0
            ):  # not on the figure, whose digits must line up
                stars = paragraph.add_run(layout.stars[number - 1])
                stars.font.superscript = True
            borders = parse_xml(f"<w:tcBorders {nsdecls('w')}>{lines}</w:tcBorders>")
            cell._tc.get_or_add_tcPr().append(borders)
    for note in layout.notes:
        document.add_paragraph(note)
    document.save(str(path))
