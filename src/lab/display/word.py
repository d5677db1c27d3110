"""Word files as Chinese journals ask for them: on A4, in 宋体, with three-line tables (三线表).

Such a table has a thick rule above and below, and a thin one under its headings. python-docx is
imported only when a file is written.
"""

import re
from pathlib import Path
from typing import TYPE_CHECKING

from lab.display.journals import INTERVAL_HEADING, JournalTable

if TYPE_CHECKING:
    from docx.document import Document
    from docx.table import _Cell
    from docx.text.paragraph import Paragraph

LATIN_FONT = "Times New Roman"
CHINESE_FONT = "宋体"
_A4_CM = (21, 29.7)
_MARGIN_CM = 2
_TABLE_POINTS = 9
_TEXT_POINTS = 10.5
# In eighths of a point.
_THICK_RULE = 12
_THIN_RULE = 6
# A column's width is counted in Latin letters, of which a Chinese character takes two.
_PADDING_LETTERS = 5
_MAX_COLUMN_LETTERS = 30
_LETTER_CM = 0.17
_MAX_TABLE_CM = 17

_MINUS = re.compile(r"(?<!e)-")  # in a number, any hyphen but that of an exponent, as in 1e-5
CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]")  # XML refuses most of these


def write_docx(layout: JournalTable, path: Path) -> None:
    """Write a document that holds the table and its notes."""
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Cm

    document = _new_document()
    if layout.caption:
        caption = document.add_paragraph()
        caption.alignment = WD_ALIGN_PARAGRAPH.CENTER
        _add_text(caption, layout.caption, bold=True)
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


def restyle(path: Path) -> None:
    """Give a Word file that pandoc has made our page, fonts and tables."""
    import docx
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.shared import Pt, RGBColor

    document = docx.Document(str(path))
    _set_page_and_fonts(document)
    styles = {style.name: style for style in document.styles}
    styles["Normal"].font.size = Pt(_TEXT_POINTS)
    styles["Title"].font.size = Pt(2 * _TABLE_POINTS)
    for name, points in {"Heading 1": 14, "Heading 2": 12}.items():
        styles[name].font.size = Pt(points)
        styles[name].font.bold = True
        styles[name].font.color.rgb = RGBColor(0, 0, 0)
    for name in ("Table Caption", "Image Caption", "Captioned Figure"):
        styles[name].paragraph_format.alignment = WD_ALIGN_PARAGRAPH.CENTER
        styles[name].paragraph_format.space_before = Pt(_TABLE_POINTS)
        styles[name].font.size = Pt(_TABLE_POINTS)
        styles[name].font.italic = False

    for table in document.tables:
        for number, row in enumerate(table.rows):
            rules = _rules(is_first=number == 0, is_last=number == len(table.rows) - 1)
            for cell in row.cells:
                _add_rules(cell, rules)
                for paragraph in cell.paragraphs:  # so that a table stays on one page if it can
                    paragraph.paragraph_format.keep_with_next = number < len(table.rows) - 1
                for run in (run for paragraph in cell.paragraphs for run in paragraph.runs):
                    run.font.size = Pt(_TABLE_POINTS)
    document.save(str(path))


def _new_document() -> "Document":
    """Return an empty document in a journal's type, without python-docx's name as its author."""
    import docx
    from docx.shared import Pt

    document = docx.Document()
    _set_page_and_fonts(document)
    style = document.styles["Normal"]
    style.font.size = Pt(_TABLE_POINTS)
    style.paragraph_format.space_after = Pt(2)
    document.core_properties.author = ""
    document.core_properties.comments = ""
    return document


def _set_page_and_fonts(document: "Document") -> None:
    """Set A4, and name the fonts outright: a theme would give Chinese text a Japanese one."""
    from docx.oxml.ns import qn
    from docx.shared import Cm

    section = document.sections[0]
    section.page_width, section.page_height = map(Cm, _A4_CM)
    section.left_margin = section.right_margin = Cm(_MARGIN_CM)
    section.top_margin = section.bottom_margin = Cm(_MARGIN_CM)

    styles = document.styles.element
    for fonts in styles.iter(qn("w:rFonts")):
        if any("Theme" in attribute for attribute in fonts.attrib):
            fonts.attrib.clear()
            fonts.set(qn("w:ascii"), LATIN_FONT)
            fonts.set(qn("w:hAnsi"), LATIN_FONT)
        fonts.set(qn("w:eastAsia"), CHINESE_FONT)
    languages = [*styles.iter(qn("w:lang")), *document.settings.element.iter(qn("w:themeFontLang"))]
    for language in languages:
        language.set(qn("w:eastAsia"), "zh-CN")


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
    run = paragraph.add_run(CONTROL_CHARACTER.sub(" ", text))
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
