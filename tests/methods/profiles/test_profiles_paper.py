from functools import partial

import pandas as pd
import pytest

import lab
from lab.evaluate.tasks import Profiles
from lab.methods.profiles import paper_profile
from lab.methods.profiles.name_tagger import tag_names
from lab.papers.expert_profiles import error_kinds


def values(html, **settings):
    return {name: field.value for name, field in paper_profile(lab.Page(html), **settings).items()}


@pytest.mark.parametrize("segmenter", ["surnames", "rjieba", "jieba"])
def test_a_plain_biography(segmenter):
    page = "王志强，男，1962年3月生，江苏扬州人，教授，博导。早年师从李建国。"
    assert values(page, segmenter=segmenter) == {
        "name": "王志强",
        "gender": "男",
        "birth": "1962-03",
        "birthplace": "江苏扬州",
        "title": "教授",
        "supervisor_role": "博士生导师",
    }


def test_a_distant_field_is_dropped():
    page = "王志强，男，" + "。" * 40 + "教授"
    assert "title" not in values(page, drops="any field")
    assert values(page, drops="any field", limit=None)["title"] == "教授"


def test_by_default_only_a_distant_name_is_dropped():
    assert values("王志强" + "。" * 40 + "男" + "。" * 40 + "教授") == {
        "gender": "男",
        "title": "教授",
    }


@pytest.mark.parametrize(
    ("page", "field", "value"),
    [
        ("岑屿（1937.12.11- ）", "birth", "1937-12"),
        ("岑屿，1942年2月19日出生", "birth", "1942-02"),
        ("岑屿，历任助教、讲师、副教授。", "title", "副教授"),
        ("岑屿，曾任讲师，1994年晋升为教授。", "title", "教授"),
        ("岑屿，祖籍山东章丘，", "birthplace", "山东章丘"),
        ("姓名岑屿性别男", "gender", "男"),
    ],
)
def test_the_fitted_feature_words_find_what_the_papers_examples_do_not(page, field, value):
    assert values(page)[field] == value != values(page, feature_words="examples").get(field)


def test_a_name_needs_a_surname_and_need_not_be_known():
    assert tag_names("友情链接：教授。岑屿，2002年聘为教授。") == {8: "岑屿"}


@pytest.mark.slow
def test_thulac_gives_each_name_its_place_in_the_text():
    pytest.importorskip("thulac")
    assert tag_names("简介 \n\n 王志强，男，师从李建国。", "thulac") == {6: "王志强", 14: "李建国"}


def test_feature_words_are_not_names():
    assert values("教授，博士后，博士生导师，王志强")["name"] == "王志强"


@pytest.mark.parametrize(
    ("page", "field", "mistake"),
    [
        ("王志强，女，1953.3，1969年3月江苏生产建设兵团", "birth", "1969-03"),
        ("王志强，男，江苏省“六大人才高峰”入选者", "birthplace", "江苏省“六大"),
        ("王志强，教授，江苏无锡。", "birthplace", None),
    ],
)
def test_it_shares_the_failures_that_the_paper_reports(page, field, mistake):
    assert values(page).get(field) == mistake


def test_the_papers_counts_give_the_papers_measures():
    answers = ["right"] * 398 + ["wrong"] * 9 + [""] * 24
    pages = pd.DataFrame({"id": range(431), "html": answers, "name": "right"})
    result = lab.compare({"m": lambda page: {"name": page.text}}, Profiles(pages))
    row = result.table("recall", also=("answered", "precision")).iloc[0]
    assert row[["recall", "answered", "precision"]].tolist() == pytest.approx(
        [0.9234, 0.9443, 0.9779], abs=1e-4
    )


def test_errors_are_traced_to_their_step():
    page = {"id": "1", "html": "王志强（1937.12.11- ），男。" + "。" * 40 + "教授"}
    pages = pd.DataFrame(
        [page | {"name": "王志强", "gender": None, "title": "教授", "birth": "1937-12"}]
    )
    method = partial(paper_profile, drops="any field", feature_words="examples")
    kinds = error_kinds(Profiles(pages).predict(method), pages, method)
    assert dict(zip(kinds["field"], kinds["kind"], strict=True)) == {
        "birth": "no feature word matched",
        "gender": "given, but the page states none",
        "title": "too far away",
    }


def test_the_papers_method_can_be_spared_a_menus_ranks():
    page = lab.Page('<a href="/a">教授</a><p>王建国，男，讲师。</p>')
    found = [paper_profile(page, menus=menus)["title"].value for menus in ("keep", "strip")]
    assert found == ["教授", "讲师"]
