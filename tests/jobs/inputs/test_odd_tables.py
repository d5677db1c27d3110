"""Tables that look like something else: too large, badly quoted, or headed by a line of text."""

from zipfile import ZipFile

import pytest
import xlsxwriter

import lab
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.tables import read_rows

TEXTS = WantedColumns(["id", "title", "text", "label"], [["title", "text"]], may_lack_header=True)


def workbook(path, far_cell, value):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write_column("A1", ["标题", "东区水管爆裂", "江边夜市开张"])
        sheet.write(far_cell, value, book.add_format({"bold": True}))
    return path


@pytest.mark.parametrize("far_cell", ["XFD1048576", "CV1000000", "XFD7000"])
def test_a_workbook_with_one_far_value_is_refused_before_it_is_read(tmp_path, far_cell):
    path = workbook(tmp_path / "far.xlsx", far_cell, " ")
    for job in (lab.topics, lab.train, lab.load):
        with pytest.raises(
            lab.LabError, match=r"far\.xlsx has a sheet of only 4 values.*stray cell"
        ):
            job(path)


def test_a_far_cell_that_only_has_a_format_does_no_harm(tmp_path):
    assert len(lab.topics(workbook(tmp_path / "far.xlsx", "XFD1048576", None))) == 2


def test_an_open_document_with_one_far_value_is_refused_too(tmp_path):
    cell = "<t:table-cell><p>茶</p></t:table-cell>"
    rows = f'<t:table-row>{cell}</t:table-row><t:table-row t:number-rows-repeated="999998"/>'
    rows += f'<t:table-row><t:table-cell t:number-columns-repeated="999"/>{cell}</t:table-row>'
    with ZipFile(path := tmp_path / "far.ods", "w") as book:
        namespace = "urn:oasis:names:tc:opendocument:xmlns:table:1.0"
        book.writestr("content.xml", f'<t:table xmlns:t="{namespace}">{rows}</t:table>')
    with pytest.raises(lab.LabError, match="row 1,000,000 and column 1,000"):
        lab.topics(path)


def test_answers_of_several_lines_do_not_hide_the_separator(saved):
    answer = '"先试小葱，效果还行，就是费时间。\n' + "不行的话，再问邻居，他们有经验。\n" * 4 + '"'
    path = saved("no,q,a\n" + "".join(f"{n},阳台种什么菜,{answer}\n" for n in range(3)))
    with pytest.raises(lab.LabError, match="among 'no', 'q', 'a'; say which with --column"):
        lab.topics(path)
    assert len(lab.topics(path, columns={"title": "q"})) == 3


@pytest.mark.parametrize(
    "lines",
    [
        "球队夺冠|标题|利率下调|内容，类别",
        "球队夺冠|利率下调|内容，类别|夜市开张|股市上涨，基金走高",
        "甲|乙|丙|丁|戊|标题，正文|股市上涨，基金走高|球队夺冠，球迷欢呼",
    ],
)
def test_a_line_among_texts_is_not_their_header(saved, lines):
    rows = read_rows(saved(lines.replace("|", "\n"), "texts.txt"), TEXTS)
    assert [row.cells["text"] for row in rows] == lines.split("|")
