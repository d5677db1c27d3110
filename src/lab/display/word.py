"""Writing a table for Word, as the three-line table (三线表) that Chinese journals ask for.

It has a thick rule above and below, and a thin one under its headings. python-docx is imported
only when a file is written.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from lab.display.journals import INTERVAL_HEADING, JournalTable, journal_table

if TYPE_CHECKING:
    from docx.document import Document
    from docx.table import _Cell
    from docx.text.paragraph import Paragraph

# In eighths of a point.
_THICK_RULE = 12
_THIN_RULE = 6
# A column's width is counted in Latin letters, of which a Chinese character takes two.
_PADDING_LETTERS = 5
_MAX_COLUMN_LETTERS = 30
_LETTER_CM = 0.17
_MAX_TABLE_CM = 17.5

_MINUS = re.compile(r"(?<!e)-")  # in a number, any hyphen but that of an exponent, as in 1e-5
_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML refuses most of these


def write_docx(table: pd.DataFrame, path: Path) -> None:
    """Write a document that holds the table and its notes."""
    from docx.shared import Cm

    layout = journal_table(table)
    document = _new_document()
    texts = [layout.headings, *layout.rows]
    word_table = document.add_table(len(texts), len(layout.headings))
    widths = [Cm(width) for width in _column_widths(texts)]
    for word_column, width in zip(word_table.columns, widths, strict=True):
        word_column.width = width

    for number, word_row in enumerate(word_table.rows):
        rules = _rules(is_first=number == 0, is_last=number == len(layout.rows))
        for column, cell in enumerate(word_row.cells):
            cell.width = widths[column]
            paragraph = cell.paragraphs[0]
            _align(paragraph, right=layout.right_aligned[column])
            if number == 0:
                _add_text(paragraph, layout.headings[column], bold=False)
            else:
                _fill_body_cell(paragraph, layout, number - 1, column)
            _add_rules(cell, rules)

    for note in layout.notes:
        document.add_paragraph(note)
    document.save(str(path))


def _new_document() -> "Document":
    """Return an empty document in a journal's type, without python-docx's name as its author."""
    import docx
    from docx.shared import Cm, Pt

    document = docx.Document()
    style = document.styles["Normal"]
    style.font.name = "Times New Roman"
    style.font.size = Pt(9)
    style.paragraph_format.space_after = Pt(2)
    section = document.sections[0]
    section.left_margin = Cm(2)
    section.right_margin = Cm(2)
    document.core_properties.author = ""
    document.core_properties.comments = ""
    return document


def _column_widths(rows: list[list[str]]) -> list[float]:
    """Return each column's width in centimetres. All shrink alike if the page is too narrow."""
    letters = []
    for column in zip(*rows, strict=True):
        # In this encoding a Latin letter is one byte, and a Chinese character two.
        longest = max(len(text.encode("gb18030")) for text in column)
        letters.append(min(_MAX_COLUMN_LETTERS, _PADDING_LETTERS + longest))
    return [count * min(_LETTER_CM, _MAX_TABLE_CM / sum(letters)) for count in letters]


def _fill_body_cell(paragraph: "Paragraph", layout: JournalTable, row: int, column: int) -> None:
    """Write a cell under the headings, with its bold type or its stars."""
    text = layout.rows[row][column]
    if layout.right_aligned[column] or layout.headings[column] == INTERVAL_HEADING:
        text = _MINUS.sub("\N{MINUS SIGN}", text).replace(" ", "\N{NO-BREAK SPACE}")
    is_best_score = column == layout.score_column and bool(layout.is_best[row])
    _add_text(paragraph, text, bold=is_best_score)
    # The stars follow the interval, and not the score, whose digits must line up.
    if column - 1 == layout.score_column:
        stars = paragraph.add_run(layout.stars[row])
        stars.font.superscript = True


def _add_text(paragraph: "Paragraph", text: str, bold: bool) -> None:
    run = paragraph.add_run(_CONTROL_CHARACTER.sub(" ", text))
    run.bold = bold


def _align(paragraph: "Paragraph", right: bool) -> None:
    from docx.enum.text import WD_ALIGN_PARAGRAPH

    paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else WD_ALIGN_PARAGRAPH.LEFT


def _rules(is_first: bool, is_last: bool) -> dict[str, int]:
    """Return the thickness of the rule on each side of a row that has one."""
    rules = {}
    if is_first:
        rules["top"] = _THICK_RULE
        rules["bottom"] = _THIN_RULE
    if is_last:
        rules["bottom"] = _THICK_RULE
    return rules


def _add_rules(cell: "_Cell", rules: dict[str, int]) -> None:
    """Give a cell its borders, as XML, since python-docx has no call for them."""
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls

    sides = "".join(f'<w:{side} w:val="single" w:sz="{size}"/>' for side, size in rules.items())
    borders = parse_xml(f"<w:tcBorders {nsdecls('w')}>{sides}</w:tcBorders>")
    cell._tc.get_or_add_tcPr().append(borders)
