"""`lab.profiles` on a user's table. Every person here is invented."""

import pandas as pd
import pytest

import lab
from lab.jobs.profiles import columns_of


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


def test_a_column_of_file_names_is_not_believed():
    table = pd.DataFrame({"name": ["17.html"], "text": ["岑屿，男，讲师。"]})
    assert lab.profiles(table)["name"].tolist() == ["岑屿"]


@pytest.mark.parametrize(
    "text",
    [
        "岑屿，男，讲师。\n办公地点：水利馆 302\n电话：0000",
        "岑屿，男，讲师。\n办 公 地 点\n水利馆 302",
        "岑屿，男，讲师。辦公地點: 水利馆 302 答疑时间: 周二",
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
    assert columns_of(["电话", "电话："])[7:12] == [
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
