"""Finding a user's columns and classes. The headings follow common crawlers; the rows are ours."""

from datetime import datetime
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.jobs.class_names import class_folders
from lab.jobs.inputs.headings import WORDS
from lab.jobs.inputs.threads import read_threads
from lab.jobs.train import read_labelled
from lab.workbench.skipping import USUAL_COLUMNS

CELLS = {
    "I": ["501", "502"], "T": ["停水", "夜市"], "W": ["2024-05-06 10:00", "2024-05-06 11:00"],
    "D": ["2024-05-06"] * 2, "H": ["10:00", "11:00"], "U": ["1714960800", "1714964400"],
    "C": ["3", "4"], "V": ["70", "80"], "n": ["11", "12"], "x": ["甲", "乙"], "w": ["2025-01-01 09:00"] * 2,
}  # fmt: skip


@pytest.mark.parametrize("case", [str, str.upper])
@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        (
            "微博id,微博正文,头条文章url,发布位置,发布时间,发布工具,点赞数,转发数,评论数",
            "ITxxWxnnC",
        ),
        (
            "id,bid,正文,日期,评论数,话题,完整日期,源用户id,源微博id,源微博正文,源微博日期,源微博评论数",
            "IxTDCxWnnxwn",
        ),
        (
            "note_id,title,publish_time,user_id,tieba_name,total_replay_num,total_replay_page,last_modify_ts",
            "ITWnxCnn",
        ),
        (
            "note_id,content,create_time,create_date_time,comments_count,comment_like_count",
            "ITUWCn",
        ),
        ("_id,mblogid,created_at,reposts_count,comments_count,content,crawl_time", "IxWnCTw"),
        ("_id,post_title,post_view,comment_num,post_date,post_time,post_author", "ITVCDHx"),
        (
            "postId,postTitle,userId,postClickCount,postCommentCount,postPublishTime,postLastTime",
            "ITnVCWw",
        ),
        ("序号,帖子编号,阅读,评论,标题,作者,最后更新", "nIVCTxW"),
        ("视频id,作者id,视频标题,播放量,回帖数量,更新时间,发布日期时间", "InTVCwW"),
    ],
)
def test_headings_are_matched_by_their_words(saved, header, kinds, case):
    rows = [",".join(CELLS[kind][row] for kind in kinds) for row in (0, 1)]
    first = read_threads(saved("\n".join([case(header), *rows]))).iloc[0]
    assert (first["id"], first["title"] or first["text"]) == ("501", "停水")
    assert (first["time"], first["comments"]) == (datetime(2024, 5, 6, 10), 3)
    assert first.get("clicks") == (70 if "V" in kinds else None)


def test_the_values_tell_comments_from_their_count(saved):
    threads = read_threads(saved("评论,时间\n等了3天,2024-05-06"))
    assert threads["text"][0] == "等了3天" and "comments" not in threads


def test_the_columns_taken_are_always_told(lab_command, saved, caplog):
    for header in ("title", "帖子标题"):
        lab_command("topics", saved(f"{header}\n东区停水\n夜市开张"), "-o", "out.csv")
        assert f"line 1: title is '{header}'." in caplog.text


def test_where_two_fit_it_asks(saved):
    path = saved("标题,标签,category\n球队夺冠,足球,体育\n银行降息,利率,财经")
    with pytest.raises(lab.LabError, match=r"'标签' \(column 2\) and 'category' \(column 3\)"):
        read_labelled(path)
    for choice in ("category", "3", 3):
        assert read_labelled(path, {"label": choice})["label"].tolist() == ["体育", "财经"]


def test_a_column_can_be_declined(saved):
    assert "time" not in read_threads(saved("标题,时间\n停水,不详"), columns={"time": ""})


@pytest.mark.parametrize("name", ["t.csv", "t.txt"])
def test_positions_read_a_file_without_a_header(saved, name):
    path = saved("a,1,球队夺冠，球迷欢呼\nb,2,这是内容", name)
    pages = read_labelled(path, {"label": "2", "text": "3"})
    assert pages[["label", "text"]].to_numpy().tolist() == [
        ["1", "球队夺冠，球迷欢呼"],
        ["2", "这是内容"],
    ]
    with pytest.raises(lab.LabError, match="its number from 1"):
        read_labelled(saved(path.read_text("utf-8"), "other.csv"))


def test_the_numbers_that_pandas_writes_are_headings(saved):
    pages = read_labelled(saved(",0,1\n0,球队夺冠,甲\n1,银行降息,乙"), {"text": "0", "label": "1"})
    assert pages["text"].tolist() == ["球队夺冠", "银行降息"]


def test_a_missing_column_quotes_the_true_header(saved):
    with pytest.raises(lab.LabError, match=r"line 2 .* among '', '姓名', '介绍'.*--column text="):
        lab.profiles(saved("名单\n,姓名,介绍\n0,陆远舟,陆远舟，男，汉族，教授。"))


@pytest.mark.parametrize(
    "nothing", ["", "N/A", "n/a", "NA", "#N/A", "#REF!", "null", "NaN", "None", "-", "/"]
)
def test_a_label_that_says_nothing_is_no_class(caplog, nothing):
    pages = read_labelled(pd.DataFrame({"text": list("甲乙丙"), "label": ["none", nothing, "无"]}))
    assert pages["label"].tolist() == ["none", "无"]
    assert "1 of 3 have no label, and were left out: 2" in caplog.text


def test_plus_and_minus_are_classes():
    assert read_labelled(pd.DataFrame({"text": ["好", "差"], "label": ["+", "-"]}))[
        "label"
    ].tolist() == ["+", "-"]


@pytest.mark.parametrize(
    ("folders", "classes"),
    [
        ("训练/甲 测试/乙", "甲 乙"),
        ("语料/訓練集/甲 语料/验证数据/乙", "甲 乙"),
        ("train_corpus/甲 Test-Set/乙 其他/丙", "甲 乙 丙"),
        ("甲/train 乙/test", "甲 乙"),
        ("开发 测试 产品", "开发 测试 产品"),
        ("contest trainers", "contest trainers"),
        ("train test", " "),
    ],
)
def test_folders_that_split_the_data_are_looked_through(folders, classes):
    assert class_folders(pd.Series([f"{f}/1.txt" for f in folders.split()])) == classes.split(" ")


def test_partial_times_need_the_moment(lab_command):
    Path("t.csv").write_text("标题,时间\n东区停水,08-02 10:49\n夜市开张,25分钟前", encoding="utf-8")
    assert "--at" in lab_command("topics", "t.csv", "-o", "out.csv").output
    assert lab_command("topics", "t.csv", "--at", "2024-08-04 9:00", "-o", "out.csv").exit_code == 0


@pytest.mark.parametrize(
    "header",
    [
        "帖子ID,帖子内容,发帖时间,回复内容,回复时间",
        "video_id,post_content,post_time,comment,comment_time",
    ],
)
def test_a_reply_is_not_taken_for_the_post_beside_it(saved, header):
    replies = saved(f"{header}\n1,停水,2024-05-06 08:00,我家也是,2024-05-06 09:00", "r.csv")
    thread = read_threads(saved("id,title\n1,停水"), replies).iloc[0]
    assert (thread["replies"], thread["reply_times"][0]) == (["我家也是"], datetime(2024, 5, 6, 9))


def test_a_table_of_comments_has_their_own_ids():
    table = pd.DataFrame(
        {"note_id": [1, 2], "content": list("甲乙"), "label": [0, 1]},
        pd.Index([7, 8], name="comment_id"),
    )
    assert read_labelled(table)["id"].tolist() == ["7", "8"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("内容,类别\n夺冠,\n降息,", "no labels"),
        ("内容,话题,人工标注\n夺冠,足球,好\n降息,利率,坏", "two columns"),
        ('内容,类别\n夺冠,"体育\n新闻"\n降息,财经', "on one row"),
    ],
)
def test_labels_that_cannot_be_trusted_are_refused(saved, text, message):
    with pytest.raises(lab.LabError, match=message):
        read_labelled(saved(text))


def test_a_notebook_may_ask_for_any_column_that_the_readers_know():
    assert {*WORDS, "replies"} == USUAL_COLUMNS
