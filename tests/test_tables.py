"""Tables as people save and type them."""

import json
from datetime import datetime

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook

import lab
from lab.data.inputs.columns import Shape
from lab.data.inputs.tables import read_rows
from lab.data.inputs.threads import read_threads
from lab.data.inputs.values import day_comes_first, parse_count, parse_time
from lab.data.outputs import write_rows

SHAPE = Shape(["id", "title", "text", "label"], [["label"], ["title", "text"]], bare_lines=True)
CLEAN = 'id,title,label\n007,"主队获胜，球迷欢呼, 全城沸腾",体育\n008,NA,财经\n'
ROWS = [
    ("007", {"title": "主队获胜，球迷欢呼, 全城沸腾", "label": "体育"}),
    ("008", {"title": "NA", "label": "财经"}),
]


def rows_of(path, shape=SHAPE):
    return [(row.id, row.cells) for row in read_rows(path, shape)]


@pytest.fixture
def saved(tmp_path):
    def save(text, name="table.csv", encoding="utf-8"):
        (tmp_path / name).write_bytes(text.encode(encoding))
        return tmp_path / name

    return save


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "gbk", "gb18030", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("id,title,label", " 編號 ,新闻标题（原文）,ＬＡＢＥＬ"),
        "新闻标题汇总,,\n\n" + CLEAN.replace("\n008", "\n,,\n\n008") + "\n\n",
        "ID;Title;Label\n007;主队获胜，球迷欢呼, 全城沸腾;体育\n008;NA;财经",
        "编号\t标题\t类别\n007\t主队获胜，球迷欢呼, 全城沸腾\t体育\n008\tNA\t财经\n",
    ],
)
def test_every_way_of_saving_reads_the_same(saved, text, encoding):
    assert rows_of(saved(text, encoding=encoding)) == ROWS


def test_big5(saved):
    text = "標題,類別\n主隊在聯賽中獲勝，球迷歡呼,體育\n"
    assert rows_of(saved(text, encoding="big5"))[0][1]["label"] == "體育"


def test_a_quoted_page_does_not_decide_the_tables_encoding(saved):
    assert rows_of(saved("text,label\n<meta charset=gb2312>今天天气很好,甲"))[0][1]["label"] == "甲"


def test_json_lines_and_workbooks(saved, tmp_path):
    records = [{"ID": name} | cells for name, cells in ROWS]
    assert rows_of(saved("\n\n".join(map(json.dumps, records)), "t.jsonl")) == ROWS
    assert rows_of(saved(json.dumps(records, indent=1), "t.json")) == ROWS
    book = Workbook()
    book.active.append(["说明：见下页"])
    for number, (_, cells) in enumerate(ROWS, 7):
        sheet = book.create_sheet()
        for row in (["标题表"], [], ["编号", "标题", "类别"], [number, *cells.values()]):
            sheet.append(row)
        sheet["A4"].number_format = "000"
    book.save(tmp_path / "t.xlsx")
    assert rows_of(tmp_path / "t.xlsx") == ROWS


@pytest.mark.parametrize("line", ["{0}\t{1}\n", "{1}\t{0}\n"])
def test_text_and_label_either_way_round(saved, line):
    pairs = [('"主队"获胜', "7"), ("球迷, 欢呼", "7"), ("股票上涨", "0")]
    found = rows_of(saved("".join(line.format(*pair) for pair in pairs), "t.txt", "gbk"))
    assert [(cells["text"], cells["label"]) for _, cells in found] == pairs


def test_other_headings_can_be_named(saved):
    shape = Shape(SHAPE.columns, SHAPE.needed, {"title": "一句话", "label": "title"})
    assert rows_of(saved("一句话,title\n甲,乙"), shape) == [("1", {"title": "甲", "label": "乙"})]


@pytest.mark.parametrize(
    ("text", "name", "message"),
    [
        ("title,kind\na,b", "t.csv", "line 1 has no column 'label' among 'title', 'kind'"),
        ("title,label\na,b\nc,d,e", "t.csv", "line 3 has 3 cells"),
        ('title,label\n"a,b\nc,d', "t.csv", "line 2 has a stray or unclosed"),
        ("title,label,Title\na,b,c", "t.csv", "two columns"),
        ("title,label\n", "t.csv", "no rows"),
        ("", "t.csv", "no rows"),
        ("a\t1\nb\n", "t.txt", "line 2 has no tab"),
        (
            "句子\t情感\n" + "好看\t1\n难看\t0\n不错\t1\n太差\t0\n" * 5,
            "t.tsv",
            "If that line is a header",
        ),
        ('{"title": "a", "label": 1}\n{"title"', "t.jsonl", "line 2 is not a JSON record"),
        ("not a workbook", "t.xlsx", "not an XLSX"),
    ],
)
def test_bad_tables_name_their_cause(saved, text, name, message):
    with pytest.raises(lab.LabError, match=message):
        rows_of(saved(text, name))


@pytest.mark.parametrize(
    "text",
    [
        "2022-08-02 13:49", "2022年8月2日 13:49", "2022/8/2 13:49:00", "2022.8.2 13:49", "２０２２－８－２　１３：４９",
        "2022年08月02日 下午1:49", "2022年8月2日 星期二 13时49分", "2022-08-02T05:49:00Z", "2022-08-02T13:49:00+08:00",
        "Aug 2, 2022 1:49 PM", "Tue Aug 02 2022 13:49:00 GMT+0800 (中国标准时间)", "2022-08-02 13:49 UTC+8", "2022年8月2日 中午1:49", "202208021349", "1659419340", "1659419340000", "44775.57569444",
    ],
)  # fmt: skip
def test_times(text):
    assert parse_time(text) == datetime(2022, 8, 2, 13, 49)


@pytest.mark.parametrize(
    "text",
    [
        "02/08/2022",
        "8月2日",
        "昨天 10:49",
        "2022-13-01",
        "2022-08",
        "22-08-02",
        "2022-08-02 08:00-09:00",
        "",
    ],
)
def test_ambiguous_or_partial_times_are_refused(text):
    with pytest.raises(ValueError):
        parse_time(text)


def test_a_column_can_show_that_its_days_come_first():
    assert parse_time("02/08/2022", day_comes_first(["02/08/2022", "25/08/2022"])) == datetime(
        2022, 8, 2
    )


@pytest.mark.parametrize(
    "text",
    [
        "12000",
        "1.2万",
        "1.2萬",
        "1.2W",
        "12k",
        "12,000",
        "12 000",
        "１２０００",
        "12000.0",
        "1.2万+",
        "1.2E+04",
    ],
)
def test_counts(text):
    assert parse_count(text) == 12000


@pytest.mark.parametrize("text", ["1.234", "1.000", "1,2", "-5", "很多"])
def test_ambiguous_counts_are_refused(text):
    with pytest.raises(ValueError):
        parse_count(text)


TEXTS = st.text(st.characters(exclude_categories=["Cs", "Cc"])) | st.sampled_from(
    ["=1+1", "'=1", "-2", "@a", "007"]
)


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl"])
@given(text=TEXTS)
def test_what_is_written_reads_back(tmp_path_factory, suffix, text):
    path = tmp_path_factory.getbasetemp() / f"written{suffix}"
    write_rows([{"title": text, "label": "x"}], ["title", "label"], path)
    assert rows_of(path)[0][1]["title"] == text.replace("\xa0", " ").strip()


def test_a_workbook_loses_no_text_and_runs_no_formula(tmp_path):
    long = "长" * 70_000
    write_rows([{"a": "=1+1", "b": long, "c": "x\x07y"}], "abc", tmp_path / "out.xlsx")
    first, rest = load_workbook(tmp_path / "out.xlsx").worksheets
    assert (first["A2"].value, first["A2"].data_type) == ("=1+1", "s")
    assert first["B2"].value + "".join(cell.value for cell in rest["B"]) == long


def test_a_dataframe_is_a_table_too():
    assert rows_of(pd.DataFrame({"标题": ["甲", None], "类别": [1.0, None]})) == [
        ("1", {"title": "甲", "label": "1"})
    ]


LIST = Shape(["title", "text"], [["title", "text"]], bare_lines=True)


def test_a_typed_list_keeps_every_line(saved):
    lines = ['"联赛今晚开赛', "内容", '股票上涨"', "球队夺冠"]
    assert [cells["text"] for _, cells in rows_of(saved("\n".join(lines), "t.txt"), LIST)] == lines


def test_a_named_heading_is_matched_with_its_brackets(saved):
    shape = Shape(SHAPE.columns, SHAPE.needed, {"label": "分类(二级)"})
    assert rows_of(saved("标题,分类（一级）,分类（二级）\n甲,乙,丙"), shape)[0][1]["label"] == "丙"


def test_merged_cells_count_in_each_row_and_a_skipped_sheet_is_named(tmp_path, caplog):
    book = Workbook()
    for row in (["类别", "标题"], ["体育", "甲"], [None, "乙"]):
        book.active.append(row)
    book.active.merge_cells("A2:A3")
    book.create_sheet("二月").append(["新闻名称", "类别"])
    book.save(tmp_path / "t.xlsx")
    assert [cells["label"] for _, cells in rows_of(tmp_path / "t.xlsx")] == ["体育", "体育"]
    assert "sheet 二月" in caplog.text


def test_a_date_and_a_clock_time_in_two_columns(saved):
    threads = read_threads(saved("标题,日期,时间\n停水,2024/5/6,8:05"))
    assert threads["time"].tolist() == [datetime(2024, 5, 6, 8, 5)]


def test_a_replys_own_number_is_not_taken_for_its_threads(saved):
    threads, replies = (
        saved("id,title\n1,甲\n2,乙"),
        saved("编号,帖子,内容,时间\n1,2,好,2024-05-06", "r.csv"),
    )
    assert read_threads(threads, replies)["replies"].tolist() == [[], ["好"]]
