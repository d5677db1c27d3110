import re
from io import StringIO
from pathlib import Path

import pandas as pd
import pytest

import lab

THREADS = """id,title,text,time,clicks
001,东区水管爆裂停水,今早东区水管爆裂，整片停水,2024-05-06 08:00,1.2万
002,江边夜市开张,江边夜市周末开张，小吃很多,2024-05-06 09:00,30
003,东区水管何时修好,水管爆裂停水一天了,2024-05-07 08:00,500
004,江边夜市有什么小吃,周末想去江边夜市,2024-05-07 09:00,20
"""
REPLIES = "帖子ID,回复内容,回复时间\n" + "002,夜市不错,2024年5月7日 10:00\n" * 5


@pytest.fixture
def topics(lab_command):
    Path("threads.csv").write_text(THREADS, encoding="utf-8")
    Path("replies.csv").write_text(REPLIES, encoding="gbk")

    def run(*options):
        result = lab_command("topics", "threads.csv", "-o", "out.csv", *options)
        assert result.exit_code == 0, result.output
        return pd.read_csv("out.csv", dtype=str, keep_default_na=False)

    return run


def test_topics_are_found_labelled_and_ranked(topics, caplog):
    found = topics("--weights", "clicks=1")
    assert list(found)[:4] == ["id", "topic", "topic_rank", "topic_label"]
    assert found["id"].tolist() == ["001", "002", "003", "004"]
    assert found["topic"].tolist() == found["topic_rank"].tolist() == ["1", "2", "1", "2"]
    assert "水管" in found["topic_label"][0]
    assert "Could not use growth, current" in caplog.text
    assert "Could not use clicks" not in caplog.text


def test_replies_come_from_a_second_table(topics, caplog):
    assert topics("--replies", "replies.csv")["topic_rank"].tolist() == ["2", "1", "2", "1"]
    assert "Could not use" not in caplog.text


def test_an_earlier_moment_hides_later_threads_and_undated_clicks(topics, caplog):
    found = topics("--at", "2024/5/6 12:00")
    assert found["note"].tolist() == ["", "", "posted after the moment", "posted after the moment"]
    assert "Could not use clicks" in caplog.text


def test_weights_can_be_learnt_from_judgements(topics):
    for above, below, ranks in [("001", "002", "1212"), ("002", "001", "2121")]:
        Path("pairs.csv").write_text(f"above,below\n{above},{below}\n")
        assert "".join(topics("--judgements", "pairs.csv")["topic_rank"]) == ranks


def test_the_papers_cleaning_says_what_it_dropped(topics):
    found = topics("--method", "paper", "--replies", "replies.csv")
    assert found["note"].tolist() == ["few replies", "", "few replies", "few replies"]


def test_titles_alone_are_enough(caplog):
    found = lab.topics(pd.DataFrame({"标题": ["江边夜市开张", "东区水管爆裂", "东区水管修好"]}))
    assert found[["id", "topic_rank"]].to_numpy().tolist() == [["1", 2], ["2", 1], ["3", 1]]
    assert "no time column" in caplog.text


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2024-05-06 09:00", "昨天", "threads.csv, line 3: the time value '昨天'"),
        ("1.2万", "很多", "line 2: the clicks value"),
        ("002,", "2,", "replies.csv, line 2 names the thread '002'"),
        ("003,", "002,", "line 4 repeats the id"),
        ("title,text", "a,b", "no column 'title' or 'text'"),
    ],
)
def test_bad_input_names_its_place(topics, lab_command, old, new, message):
    Path("threads.csv").write_text(THREADS.replace(old, new), encoding="utf-8")
    result = lab_command("topics", "threads.csv", "--replies", "replies.csv", "-o", "out.csv")
    assert (result.exit_code, Path("out.csv").exists()) == (2, False)
    assert message in result.output


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (
            ["title", "time"],
            {"weights": {"clicks": 1, "latest": 1}},
            "by clicks: there are no click",
        ),
        (["title", "time"], {"weights": {"comments": 1}}, "no replies or comment counts"),
        (["title", "time"], {"weights": {"current": 1}}, "no replies with times"),
        (["title", "clicks"], {"weights": {"latest": 1}}, "no time column"),
        (["title", "time", "clicks"], {"weights": {"clicks": 1}, "at": "2024-05-07"}, "as of the"),
        (["title", "time"], {"weights": {"latest": 0}}, "every weight is 0"),
    ],
)
def test_weights_that_can_rank_nothing_are_refused(columns, options, message):
    with pytest.raises(lab.LabError, match=message):
        lab.topics(pd.read_csv(StringIO(THREADS))[columns], **options)


def test_a_feature_on_which_all_topics_tie_is_refused(topics):
    with pytest.raises(lab.LabError, match="all have the same current"):
        lab.topics("threads.csv", "replies.csv", at="2024-09-01", weights={"current": 1})


@pytest.mark.parametrize("count", ["comments", "clicks"])
def test_without_replies_a_threads_count_is_dated_by_the_thread(count):
    threads = pd.DataFrame(
        {
            "title": ["江边夜市开张", "江边夜市招租", "东区水管爆裂", "小学招生报名"],
            "time": ["2024-05-07 09:00"] * 2 + ["2024-05-07 08:00", "2024-03-01 08:00"],
            count: [1, 2, 900, 5000],
        }
    )
    assert lab.topics(threads)["topic_rank"].tolist() == [2, 2, 1, 3]


def test_a_row_without_words_is_left_out_and_the_basis_is_said(caplog):
    caplog.set_level("INFO", "lab")
    threads = pd.DataFrame(
        {"title": ["东区停水", "", "停水两天"], "time": "2024-05-07", "clicks": 3}
    )
    found = lab.topics(threads)
    assert found["note"].tolist() == ["", "no title or text", ""]
    assert found["topic_keywords"][0].startswith("停水")
    assert "threads and their clicks, dated when each thread was posted" in caplog.text


def test_judgements_that_teach_nothing_say_why(topics):
    with pytest.raises(lab.LabError, match="threads of one topic"):
        lab.topics("threads.csv", judgements=pd.DataFrame({"above": ["001"], "below": ["003"]}))


@pytest.mark.parametrize(
    "total",
    [
        "5,合计,,,12550",
        ",总 计：,-,,12550",
        "Total,,,,12550",
        ",,共4条,,",
        "小计,合计,,,",
        ",本页合计,,,9",
        "合计,4条,,,9",
    ],
)
def test_a_row_of_totals_is_no_thread(saved, caplog, total):
    assert lab.topics(saved(f"{THREADS}{total}\n"))["id"].tolist() == ["001", "002", "003", "004"]
    assert "line 6 is a total" in caplog.text


def test_a_thread_may_be_about_a_total(saved):
    assert len(lab.topics(saved(f"{THREADS}5,合计,水费算错了,2024-05-07 09:30,3\n"))) == 5


@pytest.mark.parametrize(
    "heading",
    ["评论条数", "回复总数", "跟帖数", "留言数", "累计评论数", "comment_nr", "number_of_replies"],
)
def test_a_count_of_comments_is_found_under_its_usual_names(heading):
    threads = pd.DataFrame({"title": ["东区水管爆裂", "江边夜市开张"], heading: [1, 50]})
    assert lab.topics(threads)["topic_rank"].tolist() == [2, 1]


@pytest.mark.parametrize(
    ("sheet", "headings"),
    [("评论", ["帖子id", "内容", "时间"]), ("Sheet2", ["post_id", "text", "time"]), ("Sheet2", ["tid", "回复内容", "回复时间"])],
)  # fmt: skip
def test_a_workbooks_sheet_of_comments_gives_the_threads_their_replies(tmp_path, sheet, headings):
    threads = pd.read_csv(StringIO(THREADS), dtype=str)
    replies = pd.read_csv(StringIO(REPLIES), dtype=str)
    with pd.ExcelWriter(book := tmp_path / "forum.xlsx") as writer:
        replies.set_axis(headings, axis=1).to_excel(writer, sheet_name=sheet, index=False)
        threads[:2].to_excel(writer, sheet_name="五月六日", index=False)
        threads[2:].to_excel(writer, sheet_name="五月七日", index=False)
    expected = lab.topics(threads, replies)
    pd.testing.assert_frame_equal(lab.topics(book), expected)
    pd.testing.assert_frame_equal(lab.topics(book, book), expected)


def test_a_clock_in_wide_digits_joins_its_date():
    titles = ["东区水管爆裂", "江边夜市开张"]
    threads = pd.DataFrame(
        {"title": titles, "日期": "2024-05-06", "时间": ["１０：３０", "９：００"]}
    )
    assert lab.topics(threads, at="2024-05-06 10:00")["note"].tolist() == [
        "posted after the moment",
        "",
    ]


def test_no_pattern_is_left_to_pandas_whose_engine_changes_with_pyarrow():
    by_pattern = re.compile(r"\.str\.(match|fullmatch|extract|findall|count)|regex=True")
    sources = Path(lab.__file__).parent.rglob("*.py")
    assert [path.name for path in sources if by_pattern.search(path.read_text("utf-8"))] == []


def test_the_last_replier_is_not_a_threads_text():
    threads = pd.DataFrame(
        {"标题": ["东区停水", "夜市开张", "地铁开通"], "最后回复": ["江南小白", "江南小白", "老王"]}
    )
    assert lab.topics(threads)["topic"].nunique() == 3
