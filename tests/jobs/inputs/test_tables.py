"""Tables as people save and type them."""

import gzip
import json
import re
from datetime import datetime
from functools import reduce
from zipfile import ZipFile

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook, load_workbook
from openpyxl.utils.datetime import CALENDAR_MAC_1904

import lab
from lab.data.outputs import write_rows
from lab.jobs.inputs.columns import WantedColumns
from lab.jobs.inputs.tables import read_rows
from lab.jobs.inputs.threads import read_threads

SHAPE = WantedColumns(
    ["id", "title", "text", "label"], [["label"], ["title", "text"]], may_lack_header=True
)
CLEAN = 'id,title,label\n007,"主队获胜，球迷欢呼, 全城沸腾",体育\n008,NA,财经\n'
ROWS = [
    ("007", {"title": "主队获胜，球迷欢呼, 全城沸腾", "label": "体育"}),
    ("008", {"title": "NA", "label": "财经"}),
]


def rows_of(path, shape=SHAPE):
    return [(row.id, row.cells) for row in read_rows(path, shape)]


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
    shape = WantedColumns(SHAPE.columns, SHAPE.needed, {"title": "一句话", "label": "title"})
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
            "原话\t好坏\n" + "好看\t1\n难看\t0\n不错\t1\n太差\t0\n" * 5,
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
        ("1", {"title": "甲", "label": "1"}),
        ("2", {"title": "", "label": ""}),  # so that a result has a row for each of the user's
    ]


LIST = WantedColumns(["title", "text"], [["title", "text"]], may_lack_header=True)


def test_a_typed_list_keeps_every_line(saved):
    lines = ['"联赛今晚开赛', "内容", '股票上涨"', "球队夺冠"]
    assert [cells["text"] for _, cells in rows_of(saved("\n".join(lines), "t.txt"), LIST)] == lines


def test_a_named_heading_is_matched_with_its_brackets(saved):
    shape = WantedColumns(SHAPE.columns, SHAPE.needed, {"label": "分类(二级)"})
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


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ('id\ttitle\n1\t"甲\n2\t乙\n3\t丙"\n', "t.tsv"),
        ('汇总\nid\ttitle\tx\n1\t"甲\ta\n2\t乙\tb\n3\t丙"\tc\n', "t.txt"),
        ('1\t"甲\n2\t乙\n3\t丙"\n', "t.txt"),
    ],
)
def test_stray_quotes_swallow_no_row(saved, text, name):
    texts = [c.get("title") or c["text"] for _, c in rows_of(saved(text, name), LIST)]
    assert texts == ['"甲', "乙", '丙"']


def test_quoted_line_breaks_stay_in_their_cell_unless_they_hold_rows(saved):
    assert (
        rows_of(saved('id\ttitle\n1\t"甲\n\t乙\n丙"', "t.tsv"), LIST)[0][1]["title"]
        == "甲\n\t乙\n丙"
    )
    with pytest.raises(lab.LabError, match="line 2 has a stray"):
        rows_of(saved('id,title\n1,"甲\n2,乙\n3,丙"\n'), LIST)


@pytest.mark.parametrize("indent", [0, 2])
@pytest.mark.parametrize("orient", ["columns", "index", "split", "table", "records", "list"])
def test_every_json_layout_of_pandas(saved, orient, indent):
    table = pd.DataFrame([{"id": name} | cells for name, cells in ROWS])
    text = (
        json.dumps(table.to_dict("list"))
        if orient == "list"
        else table.to_json(orient=orient, indent=indent)
    )
    assert rows_of(saved(text, "t.json")) == ROWS


def test_nested_keys_and_keys_that_vary(saved):
    text = (
        '{"_id": 4900000000000000001, "Title": "甲", "user": {"id": 1}}\n{"_id": 2, "title": "乙"}'
    )
    shape = WantedColumns(["id", "title"], [["title"]])
    assert rows_of(saved(text, "t.json"), shape) == [
        ("4900000000000000001", {"title": "甲"}),
        ("2", {"title": "乙"}),
    ]


@pytest.mark.parametrize(
    "ids",
    [
        ["A001", "A002", "A003"],
        ["4900000000000001", "4900000000000002", "7"],
        ["http://a.example/x", "http://a.example/y", "http://a.example/z"],
    ],
)
def test_an_id_before_the_tab_is_not_the_text(saved, ids):
    texts = ["球队夺冠", "降息", "球队夺冠"]
    path = saved("\n".join(map("\t".join, zip(ids, texts, strict=True))), "t.txt")
    assert rows_of(path, LIST) == [(i, {"text": t}) for i, t in zip(ids, texts, strict=True)]
    with pytest.raises(lab.LabError, match="a label"):
        rows_of(path)


@pytest.mark.parametrize("at", range(4))
@pytest.mark.parametrize("line", ["标题，正文", "title,text"])
def test_a_line_like_a_header_is_a_text(saved, at, line):
    lines = ["球队夺冠", "银行降息，股票上涨", "高考报名", "新片上映"]
    lines.insert(at, line)
    assert [c["text"] for _, c in rows_of(saved("\n".join(lines), "t.txt"), LIST)] == lines


@pytest.mark.parametrize(
    "top",
    [
        "编号,标题,类别\nid,title,label",
        "id,title,label\n序号,新闻标题,所属门类",
        "甲,乙,丙\nid,title,label",
    ],
)
def test_a_second_header_is_no_row(saved, caplog, top):
    assert rows_of(saved(CLEAN.replace("id,title,label", top))) == ROWS
    assert "after 1 more row" in caplog.text


@pytest.mark.parametrize("header", ["", "text\tlabel\n"])
def test_a_title_above_a_tabbed_text_file(saved, header):
    path = saved(f"新闻标题汇总\n\n{header}球队夺冠\t体育\n银行降息\t财经\n", "t.txt")
    assert [c["label"] for _, c in rows_of(path)] == ["体育", "财经"]


@pytest.mark.parametrize("name", ["t.txt", "news.train"])
@pytest.mark.parametrize(
    "line",
    ["__label__体育 NBA 球队 夺冠", "NBA 球队 夺冠\t__label__体育", "__label__体育 , NBA 球队夺冠"],
)
def test_fasttext(saved, line, name):
    assert rows_of(saved(line, name)) == [("1", {"text": "NBA 球队夺冠", "label": "体育"})]


def test_gzip_and_a_table_under_a_workbooks_name(saved, tmp_path):
    (tmp_path / "t.csv.gz").write_bytes(packed := gzip.compress(CLEAN.encode("gbk")))
    assert rows_of(tmp_path / "t.csv.gz") == rows_of(saved(CLEAN, "t.xls")) == ROWS
    (tmp_path / "t.csv.gz").write_bytes(packed[:-12])
    with pytest.raises(lab.LabError, match="cut short"):
        rows_of(tmp_path / "t.csv.gz")


@pytest.mark.parametrize("command", ["topics", "train", "extract"])
@pytest.mark.parametrize("suffix", [".parquet", ".docx", ".rar", ".md"])
def test_any_other_format_is_named(lab_command, saved, command, suffix):
    result = lab_command(command, saved("title\na", f"data{suffix}"), "-o", "out.csv")
    assert result.exit_code == 2 and f" {suffix}" in result.output


def rewritten(path, edits):
    with ZipFile(path) as book:
        parts = {name: book.read(name).decode() for name in book.namelist()}
    with ZipFile(path, "w") as book:
        for name, text in parts.items():
            book.writestr(name, reduce(lambda text, edit: text.replace(*edit), edits, text))


@pytest.mark.parametrize(
    "edits",
    [
        [("<fill><patternFill/></fill>", "<fill/>"), ("<fill><patternFill /></fill>", "<fill/>")],
        [
            ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml"),
            (
                "schemas.openxmlformats.org/officeDocument/2006",
                "purl.oclc.org/ooxml/officeDocument",
            ),
        ],
        [("</sheetData>", '<row r="1048576"><c r="XFD1048576" s="1"/></row></sheetData>')],
    ],
    ids=["empty style", "strict", "far empty cell"],
)
def test_odd_workbooks_that_count_from_1904(tmp_path, edits):
    book = Workbook()
    book.epoch = CALENDAR_MAC_1904
    book.active.append(["标题", "时间"])
    book.active.append(["停水", datetime(2024, 5, 6, 8, 5)])
    book.active["B2"].number_format = 'yyyy"年"m"月"d"日"'
    book.save(tmp_path / "t.xlsx")
    rewritten(tmp_path / "t.xlsx", edits)
    assert read_threads(tmp_path / "t.xlsx")["time"].tolist() == [datetime(2024, 5, 6, 8, 5)]


@pytest.mark.parametrize(
    "wrapper",
    [
        '{"title": "汇总", "data": [A, B]}',
        '{"code": 0, "data": {"list": [A, B]}}',
        '{"train": [A], "test": [B]}',
    ],
)
def test_records_inside_an_object(saved, wrapper):
    a, b = (json.dumps({"id": name} | cells) for name, cells in ROWS)
    assert (
        rows_of(saved(re.sub("[AB]", lambda m: a if m[0] == "A" else b, wrapper), "t.json")) == ROWS
    )


def test_stray_quotes_in_a_csv_without_ids_are_refused(saved):
    with pytest.raises(lab.LabError, match="line 2 has a stray"):
        rows_of(saved('text,label\n"好球,体育\n降息,财经\n真是好球",体育'))
    assert len(rows_of(saved('text,label\n"好的,谢谢\n再见",体育'))) == 1


@pytest.mark.parametrize("header", ["评论文本\t情感极性", "text_a\tlabel", "句子\t情感"])
def test_a_header_of_unsure_words_is_still_a_header(saved, header):
    path = saved(f"{header}\n好看\t1\n难看\t0", "t.txt")
    assert (
        [c["text"] for _, c in rows_of(path)]
        == [c["text"] for _, c in rows_of(path, LIST)]
        == ["好看", "难看"]
    )


def test_a_heading_like_cell_among_the_data_is_no_header(saved):
    shape = WantedColumns(LIST.columns, LIST.needed, {"text": "1"})
    assert len(rows_of(saved("夺冠,体育\n开赛,标题\n降息,财经"), shape)) == 3
    assert len(rows_of(saved("内容\n夺冠"), shape)) == 1
    assert len(rows_of(saved("标题,五月的数据\n内容,类别\n夺冠,体育"), LIST)) == 1


def test_a_tabbed_list_may_end_in_tabs_and_quote_one(saved):
    found = rows_of(saved('"球队\t夺冠"\t甲\t\n银行降息\t乙\t\n', "t.txt"))
    assert [c for _, c in found] == [
        {"text": "球队\t夺冠", "label": "甲"},
        {"text": "银行降息", "label": "乙"},
    ]
