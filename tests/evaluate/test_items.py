"""The items behind a score: errors, wins and losses, and the user's own columns."""

import json
import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import (
    accuracy_score,
    adjusted_rand_score,
    f1_score,
    mean_absolute_error,
    root_mean_squared_error,
)

import lab
from lab.evaluate.tasks import Classification, Clustering, Extraction, Profiles, Trees, mean_of
from lab.methods.title_bayes import title_classifier
from lab.tasks.items.blocks import blocks_in

NEWS = pd.DataFrame(
    {
        "title": ["球队获胜", "主帅下课", "球市火爆", "股市上涨", "银行降息", "球星买股"],
        "label": ["sport", "sport", "finance", "finance", "finance", "sport"],
        "year": [2019, 2019, 2019, 2020, 2020, 2020],
        "来源": ["甲", "乙", "甲", "乙", "甲", "乙"],
        "text": ["", "", "票价很高", "", "", ""],
    },
    index=[10, 11, 12, 13, 14, 15],
)
METHODS = {
    "finance": lambda train, test: ["finance"] * len(test),
    "ball": lambda train, test: ["sport" if "球" in t else "finance" for t in test["title"]],
}


def test_each_row_has_the_input_the_gold_and_both_answers():
    result = lab.compare(METHODS, NEWS)
    errors = result.errors("ball").set_index("id").sort_index()
    assert errors[["input", "gold", "answer", "error"]].to_dict("index") == {
        11: {"input": "主帅下课", "gold": "sport", "answer": "finance", "error": "wrong class"},
        12: {
            "input": "球市火爆\n票价很高",
            "gold": "finance",
            "answer": "sport",
            "error": "wrong class",
        },
    }
    assert sorted(result.wins("ball")["id"]) == [10, 15]
    (loss,) = result.losses().to_dict("records")
    assert (loss["id"], loss["answer"], loss["baseline_answer"]) == (12, "sport", "finance")
    assert list(result.wins("finance", baseline="ball")["id"]) == [12]
    assert list(result.wins("ball", where="year == 2020")["id"]) == [15]
    with pytest.raises(lab.LabError, match="is the baseline"):
        result.wins("finance")


@settings(max_examples=15)
@given(
    st.lists(st.tuples(*[st.sampled_from("ab")] * 3, st.integers(0, 5)), min_size=6, max_size=14),
    st.sampled_from([None, "n > 2"]),
    st.sampled_from(["accuracy", "macro_recall"]),
)
def test_the_counts_are_the_tables(rows, where, metric):
    pages = pd.DataFrame(rows, columns=["label", "first", "second", "group"])
    pages = pages.assign(title="t", n=range(len(pages)))
    pages.loc[:1, "group"] = [8, 9]
    methods = {
        name: pages.assign(id=pages.index, answer=pages[name]) for name in ("first", "second")
    }
    pages.loc[:1, "label"] = ["a", "b"]
    result = lab.compare(methods, Classification(pages, folds=2))
    row = result.table(metric, where=where).iloc[1]
    assert len(result.wins(where=where, metric=metric)) == row["wins"]
    assert len(result.losses(where=where, metric=metric)) == row["losses"]
    scored = pages.query(where or "n >= 0")
    assert len(result.errors("second", where=where)) == sum(scored["second"] != scored["label"])
    is_better = (scored["second"] == scored["label"]) & (scored["first"] != scored["label"])
    assert set(result.wins(where=where, every_item=True)["id"]) == set(scored.index[is_better])


def test_by_and_where_take_any_column_of_the_data(tmp_path):
    news = NEWS.copy()
    result = lab.compare(METHODS, Classification(news, folds=2))
    news.loc[10, "来源"] = "乙"  # which must not reach the result's rows
    by_source = result.table(by="来源", where="method == 'ball'", baseline=False)
    assert dict(zip(by_source["来源"], by_source["accuracy"], strict=True)) == {
        "甲": 2 / 3,
        "乙": 2 / 3,
    }
    assert result.table(where="text.str.len() > 0")["accuracy"].tolist() == [1, 0]
    assert result.scores("accuracy", by="year").set_index("year")["ball"][2020] == 1
    result.save(tmp_path / "r.json.gz")
    loaded = lab.Result.load(tmp_path / "r.json.gz")
    pd.testing.assert_frame_equal(loaded.table(by="year"), result.table(by="year"))
    assert sorted(loaded.errors("ball")["input"]) == ["主帅下课", "球市火爆"]
    with pytest.raises(lab.LabError, match="Did you mean 'year'"):
        result.table(by="yaer")


def test_a_column_with_one_of_our_names_is_reached_with_an_underscore(caplog):
    result = lab.compare(METHODS, NEWS.assign(fold=list("xxxyyy"), group=list("pqrstu")))
    assert set(result.table(by="fold_")["fold_"]) == {"x", "y"}
    assert set(result.table(by="group")["group"]) == set("pqrstu")
    result.table(by="fold")
    assert "Your own is called fold_" in caplog.text


def test_threads_keep_their_columns_too():
    threads = pd.DataFrame(
        {"title": list("甲甲乙丙"), "label": list("aabb"), "board": list("xxyy")}
    )
    result = lab.compare({"title": lambda rows: rows["title"]}, Clustering(threads))
    assert result.table("recall", by="board")["recall"].tolist() == [1, 0.5]
    assert set(result.errors()["error"]) == {"split from its own"}


@pytest.mark.parametrize(
    ("metric", "scores"),
    [(mean_absolute_error, [3, 1]), (root_mean_squared_error, [3, 1]), (accuracy_score, [0, 0])],
)
def test_under_your_own_metric_the_worst_error_comes_first(metric, scores):
    table = pd.DataFrame({"x": [1, 2, 5], "y": [2, 2, 2]})
    result = lab.compare(
        {"x": lambda row: row["x"], "two": lambda row: 2}, table, gold="y", metric=metric
    )
    errors = result.errors("x")
    assert errors["score"].tolist() == scores and set(errors["input"]) == {1, 5}
    assert (
        len(result.wins("two")) == 2 and result.losses("two").empty and result.errors("two").empty
    )


def test_a_true_negative_is_no_error_though_its_own_f1_is_zero():
    table = pd.DataFrame({"x": [0, 0, 1, 1], "y": [0, 1, 0, 1]})
    result = lab.compare({"x": lambda row: row["x"]}, table, gold="y", metric=f1_score)
    assert list(result.errors()["id"]) == [1, 2]


def test_what_your_metric_forgives_is_no_error():
    def same_word_accuracy(truths, answers):
        return np.mean([t.lower() == a.lower() for t, a in zip(truths, answers, strict=True)])

    table = pd.DataFrame({"x": ["Tea", "tee"], "y": ["tea", "tea"]})
    result = lab.compare(
        {"x": lambda r: r["x"]}, table, gold="y", metric=same_word_accuracy, higher_is_better=True
    )
    assert list(result.errors()["answer"]) == ["tee"]


def test_a_task_of_your_own_has_errors_wins_and_a_view():
    class Lengths:
        metrics = {"right": mean_of("right")}  # noqa: RUF012

        def predict(self, method):
            words = pd.DataFrame({"word": ["茶", "绿茶"], "length": [1, 2], "unit": ["u", "v"]})
            return words.assign(right=words["word"].map(method) == words["length"])

    result = lab.compare({"one": lambda word: 1, "len": len}, Lengths())
    assert list(result.errors("one")["id"]) == list(result.wins()["id"]) == ["v"]
    assert "word: 绿茶" in result.browse().page


STORY = "主队在下半场连进两球，以二比一反超对手，赢得了联赛冠军。"


def test_the_kinds_of_error_in_bodies():
    page = f"<div>首页 新闻 体育 财经 登录 注册</div><p>{STORY}</p>"
    pages = pd.DataFrame({"html": [page] * 5, "text": [STORY] * 4 + [""]})
    answers = pd.DataFrame(
        {"id": range(4), "answer": [STORY, STORY[:9], "首页新闻体育财经登录注册" + STORY, None]}
    )
    result = lab.compare({"given": answers}, Extraction(pages))
    errors = result.errors()
    assert dict(zip(errors["id"], errors["error"], strict=True)) == {
        3: "no answer",
        1: "lost text",
        2: "kept clutter",
    }
    assert set(errors["gold"]) == {STORY} and errors["input"][0].startswith("首页")
    assert len(errors) == 4 * (1 - result.table("clean")["clean"][0])


def test_a_block_is_found_though_the_body_lacks_its_link_or_its_line_breaks():
    blocks = [
        "冠军",
        "首页",
        "导航",
        "登录",
        STORY + "点击下载",
        "小结",
        STORY[::-1],
        "相关",
        "版权",
        "联系",
        "冠军",
    ]
    assert blocks_in(STORY + "小结" + STORY[::-1], blocks) == {4, 5, 6}
    assert blocks_in("首页\n" + STORY, blocks) == {1, 4}
    assert blocks_in("", blocks) == set()


def test_a_page_is_one_win_however_many_of_its_fields_are_better():
    pages = pd.DataFrame({"html": ["岑屿，男，讲师。"] * 2, "name": "岑屿", "gender": ["男", ""]})
    methods = {"none": lambda page: {}, "both": lambda page: {"name": "岑屿", "gender": "男"}}
    result = lab.compare(methods, Profiles(pages))
    wins = result.wins()
    assert wins[["items_better", "items_worse"]].to_numpy().tolist() == [[2, 0], [1, 1]]
    assert wins["score"].tolist() == [1, 2 / 3]
    assert len(result.wins(every_item=True)) == 3
    assert result.errors("both")[["id", "field", "error"]].to_numpy().tolist() == [
        [1, "gender", "spurious"]
    ]


def test_a_saved_site_is_a_task_once_it_has_parents():
    links = "<a href='tea.html'>茶</a><a href='green.html'>绿茶</a>"
    pages = pd.DataFrame(
        {"id": ["index.html", "tea.html", "green.html"], "html": [links, "", "<title>绿茶</title>"]}
    )
    task = Trees(pages.assign(parent=[None, "index.html", "tea.html"]))
    result = lab.compare({"flat": lambda site: dict.fromkeys(site.ids[1:], site.home)}, task)
    (error,) = result.errors().to_dict("records")
    assert (error["input"], error["gold"], error["answer"]) == ("绿茶", "tea.html", "index.html")


def test_a_page_has_its_markup_and_shows_as_text():
    markup = "<meta charset=gbk><title>&lt;b&gt;</title><nav>上级</nav><p onclick='x()'>&lt;script&gt;新茶</p>"
    assert lab.Page(markup.encode("gbk")).html == lab.Page(markup).copy().html == markup
    assert "上级" not in lab.Page(markup, mask="nav").copy().html
    shown = lab.Page(markup)._repr_html_()
    assert "&lt;script&gt;新茶" in shown and "onclick" not in shown and "<script" not in shown


def test_published_figures_stand_beside_ours():
    table = lab.compare(METHODS, NEWS).table(published={"ball": 0.7, "their SVM": 0.8})
    assert table["method"].tolist() == ["finance", "ball", "their SVM"]
    assert table["paper"].tolist()[1:] == [0.7, 0.8] and np.isnan(table["accuracy"][2])


def marked_words(result, method):
    """For each page's title, the words that the view marks, by their tone."""
    content = re.search(r"const content = (.*);\n", result.browse().page)[1]
    cards = json.loads(content)["cards"]
    return {
        card["lines"][0]: {
            card["lines"][line][start:end]: tone
            for line, start, end, tone in card["answers"][method]["marks"]
        }
        for card in cards
    }


def test_the_marked_words_are_the_methods_own_and_no_function_is_run_again():
    titles = ["球队 获胜", "球队 主帅", "球队 门将", "银行 降息", "银行 基金", "银行 主帅 银行"]
    pages = pd.DataFrame({"title": titles, "text": "球队", "label": list("sssffs")})
    calls = []
    methods = {
        "bayes": title_classifier(selection="none", trained_on="titles"),
        "paid": lambda train, test: calls.append(1) or ["f"],
    }
    result = lab.compare(methods, Classification(pages, cv=[(range(5), [5])]))
    # 球队 is in the text, which this method does not read.
    assert marked_words(result, "bayes") == {titles[5]: {"银行": "wrong", "主帅": "right"}}
    assert marked_words(result, "paid")[titles[5]]["银行"] == "wrong" and calls == [1]


def test_your_own_metric_has_wins_if_it_is_a_mean_and_no_errors_if_it_ignores_names():
    table = pd.DataFrame({"x": [1, 2, 5, 5], "y": [2, 2, 3, 5]})
    methods = {"x": lambda row: row["x"], "two": lambda row: 2}
    result = lab.compare(methods, table, gold="y", metric=mean_absolute_error)
    assert result.table().iloc[1][["wins", "losses"]].tolist() == [2, 1]
    assert (len(result.wins()), len(result.losses())) == (2, 1)
    with pytest.raises(lab.LabError, match="cannot tell whether one item is right"):
        lab.compare(methods, table, gold="y", metric=adjusted_rand_score).errors("x")


def test_answering_less_often_is_no_difference_in_precision():
    """Both give the same wrong answer on one page. The second leaves out half of the right ones."""
    pages = pd.DataFrame({"html": map(str, range(40)), "name": ["闻笛"] + ["岑屿"] * 39})
    methods = {
        "all": lambda page: {"name": "岑屿"},
        "half": lambda page: {"name": "岑屿"} if int(page.text) < 16 else {},
    }
    row = lab.compare(methods, Profiles(pages)).table("precision").iloc[1]
    assert row["difference"] == pytest.approx(15 / 16 - 39 / 40) and row["p"] > 0.2
