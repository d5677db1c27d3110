"""`lab.profiles` on a user's table. Every person here is invented."""

import pandas as pd
import pytest

import lab
from lab.jobs.profiles import output_columns


def row(text, **options):
    return lab.profiles(pd.DataFrame({"text": [text]}), **options).iloc[0]


def test_a_column_of_names_says_whom_each_row_is_about():
    texts = ["职称：讲师", "陶蕴荷，女，教授。\n岑屿，男，讲师。", "喜欢散步。"]
    found = lab.profiles(
        pd.DataFrame({"教师姓名": ["卫采薇", "岑 屿", "Ada N. Pei"], "简介": texts})
    )
    assert found[["name", "name_evidence", "title"]].fillna("").to_numpy().tolist() == [
        ["卫采薇", "", "讲师"],
        ["岑屿", "岑屿", "讲师"],
        ["Ada N. Pei", "", ""],
    ]


def named(cell, text):
    return lab.profiles(pd.DataFrame({"id": ["r1"], "name": [cell], "text": [text]})).iloc[0]


@pytest.mark.parametrize(
    "cell", ["17.html", "外国语学院", "专任教师", "线性代数", "Our People", "黄山", "简报"]
)
def test_a_cell_that_is_no_name_is_passed_over_and_counted(cell, caplog):
    assert named(cell, "岑屿，男，讲师。")["name"] == "岑屿"
    assert "passed over: 1. The first is r1." in caplog.text


@pytest.mark.parametrize("cell", ["外国语学院", "线性代数", "神经外科", "Staff List"])
def test_a_cell_that_is_no_name_does_not_name_a_nameless_text(cell):
    assert pd.isna(named(cell, "男，1980年生，讲师。")["name"])


@pytest.mark.parametrize(
    ("cell", "name"),
    [
        ("卫采薇（外聘）", "卫采薇"),
        ("卫采薇 副教授", "卫采薇"),
        ("岑屿博士", "岑屿"),
        ("岑屿 Yu Cen", "岑屿"),
        ("鄔承澗研究員", "鄔承澗"),
        ("江山", "江山"),
        ("索朗平措", "索朗平措"),
        ("阿依娜·砚木", "阿依娜·砚木"),
        ("Rene\u0301e Pei", "Ren\u00e9e Pei"),
    ],
)
def test_a_given_name_is_cleaned(cell, name):
    assert named(cell, "1980年生，讲师。")[["name", "title"]].tolist() == [name, "讲师"]


def test_a_text_about_someone_else_lends_nothing_to_the_person_named(caplog):
    found = named("卫采薇", "岑屿，男，讲师。")
    assert found[["name", "gender", "title"]].fillna("").tolist() == ["卫采薇", "", ""]
    assert "left with only the name: 1" in caplog.text


def test_the_first_page_left_empty_is_named(caplog):
    lab.profiles(pd.DataFrame({"id": list("abc"), "text": ["岑屿，男，讲师。", "晴。", "雨。"]}))
    assert "left empty: 2. The first is b." in caplog.text


@pytest.mark.parametrize(
    "rows",
    [
        "<tr><td>姓名<td>岑屿<td>职称<td>讲师<tr><td>答疑时间<td>&nbsp;<td>爱好<td>围棋",
        "<tr><th>姓名<th>性别<th>职称<th>答疑时间<tr><td>岑屿<td>男<td>讲师<td><tr><td>围棋",
    ],
)
def test_an_empty_cell_is_not_filled_from_the_next(rows):
    found = lab.profiles(pd.DataFrame({"html": [f"<table>{rows}</table>"]}), fields=["答疑时间"])
    assert found["name"][0] == "岑屿"
    assert pd.isna(found["答疑时间"][0])


def test_a_whole_label_is_preferred_and_the_start_of_one_is_none():
    found = row("岑屿，男，讲师。\n家庭电话：1111\n电话：0000", fields=["电话", "家庭"])
    assert found[["电话", "家庭"]].fillna("").tolist() == ["0000", ""]


@pytest.mark.parametrize(
    "text",
    [
        "岑屿，男，讲师。\n办公地点：水利馆 302\n电话：0000",
        "岑屿，男，讲师。\n办 公 地 点\n水利馆 302",
        "岑屿，男，讲师。辦公地點: 水利馆 302 答疑时间: 周二",
        "岑屿，男，讲师。\n办公地点 (Office): 水利馆 302 答疑时间/Hours：周二",
        "岑屿，男，讲师。\n办公地点/Office\n水利馆 302",
        "岑屿，男，讲师。\n办公地点 Office：水利馆 302",
        "岑屿职称：讲师办公地点水利馆 302电子邮箱：cen@example.cn",
        "姓名\n性别\n办公地点\n职称\n岑屿\n男\n水利馆 302\n讲师",
    ],
)
def test_any_labelled_field(text):
    assert row(text, fields=["办公地点："])["办公地点"] == "水利馆 302"


@pytest.mark.parametrize(
    "rest", ["办公地点：\n电话：0000", "办公地点：\n答疑时间：周二", "版权所有\n办公地点：主楼", ""]
)
def test_a_label_without_a_value_of_the_persons_is_empty_and_reported(rest, caplog):
    assert pd.isna(row(f"岑屿，男，讲师。\n{rest}", fields=["办公地点"])["办公地点"])
    assert "labelled 办公地点" in caplog.text


def test_a_label_is_text_and_not_a_pattern():
    assert row("岑屿，男，讲师。\nTel(O): 0000", fields=["tel(o)"])["tel(o)"] == "0000"


def test_labelled_fields_follow_the_others_once_each():
    assert output_columns(["电话", "电话："])[7:12] == [
        "degree",
        "email",
        "research",
        "电话",
        "name_evidence",
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"fields": ["email"]}, "cannot be called 'email'"),
        ({"fields": [" "]}, "cannot be called ''"),
        ({"fields": ["电话"], "method": "paper"}, "reads no labels"),
    ],
)
def test_fields_that_cannot_be_given_are_refused(options, message):
    with pytest.raises(lab.LabError, match=message):
        row("岑屿，男，讲师。", **options)
