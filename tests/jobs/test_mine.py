"""`lab mine`, on an invented college."""

import json

import openpyxl
import pandas as pd
import pytest
from click.testing import CliRunner

import lab
from lab.cli import main
from lab.jobs.people import people_rows
from support.articles import STORY, paragraphs

NEWS = {f"news/{n}.html": f"第{n}届观鸟节在东岸开幕" for n in range(1, 6)}
STAFF = {
    "phd/1.html": "岑屿，男，1971年5月生，教授。研究方向：湿地生态。",
    "phd/2.html": "孟青禾，女，1980年2月生，副教授，硕士生导师。研究方向：鸟类迁徙。",
    "msc/1.html": "岑屿，男，教授。邮箱：cenyu@college.example",
    "msc/2.html": "孟青禾，女，1992年7月生，讲师。研究方向：水文观测。",
}
SECTIONS = {"news": "学院新闻", "phd": "博士生导师", "msc": "硕士生导师"}


def html(path, title, body):
    folder = path.partition("/")[0]
    menu = "".join(f'<li><a href="/{k}/index.html">{v}</a>' for k, v in SECTIONS.items())
    trail = f' &gt; <a href="/{folder}/index.html">{SECTIONS[folder]}</a>' if "/" in path else ""
    return (
        f'<title>{title}_江岸学院</title><ul class="nav">{menu}</ul>'
        f'<div>当前位置：<a href="/index.html">首页</a>{trail}</div><div><h1>{title}</h1>{body}</div>'
        "<div><p>版权所有 江岸学院</p><p>地址：青河市学院路三号，欢迎来信来电。</p></div>"
    )


@pytest.fixture
def site(tmp_path):
    pages = {"index.html": ("首页", "")}
    for n, (path, title) in enumerate(NEWS.items(), 1):
        byline = f"<div>发布时间：2023-03-0{n} 来源：宣传部 作者：路遥远</div>"
        story = paragraphs(f"第{n}天，{line}" for line in STORY)
        pages[path] = title, f'{byline}<div>{story}<p><a href="../up/{n}.pdf">日程</a></div>'
    pages |= {path: (text.partition("，")[0], f"<p>{text}</p>") for path, text in STAFF.items()}
    for folder, name in SECTIONS.items():
        own = [(path, title) for path, (title, _) in pages.items() if path.startswith(folder)]
        items = "".join(f'<li><a href="/{path}">{title}</a> 2023-03-01' for path, title in own)
        pages[f"{folder}/index.html"] = name, f"<ul>{items}</ul>"
    for path, page in pages.items():
        (tmp_path / "site" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "site" / path).write_text(html(path, *page), encoding="utf-8")
    return tmp_path / "site"


def run(*arguments):
    return CliRunner().invoke(main, ["mine", *map(str, arguments)])


def test_the_three_tables(site):
    found = lab.mine(site)
    assert found["sections"].set_index("section")[["id", "articles", "people"]].T.to_dict(
        "list"
    ) == {
        "博士生导师": ["phd/index.html", 0, 2],
        "学院新闻": ["news/index.html", 5, 0],
        "硕士生导师": ["msc/index.html", 0, 2],
    }
    assert found["articles"]["id"].tolist() == list(NEWS)
    second = found["articles"].iloc[1]
    assert second["section":"author"].tolist() == [
        "学院新闻",
        NEWS["news/2.html"],
        "2023-03-02",
        "宣传部",
        "路遥远",
    ]
    assert second["text"].startswith(f"第2天，{STORY[0]}")
    assert second["attachments"] == ["日程 <up/2.pdf>"]


def test_one_row_a_person_with_the_sections_role_where_the_page_has_none(site):
    people = lab.mine(site)["people"]
    fields = people[["name", "birth", "supervisor_role", "email", "from_section"]]
    assert fields.fillna("").to_numpy().tolist() == [
        ["岑屿", "1971-05", "博士生导师", "cenyu@college.example", "supervisor_role"],
        ["孟青禾", "1992-07", "硕士生导师", "", "supervisor_role"],
        ["孟青禾", "1980-02", "硕士生导师", "", ""],
    ]
    assert people["id"][0] == "msc/1.html\nphd/1.html"


def test_two_workers_give_the_same_tables(site):
    alone, shared = (lab.mine(site, "http://college.example/", jobs=jobs) for jobs in (1, 2))
    assert all(alone[name].equals(shared[name]) for name in alone) and len(shared["people"])


def test_a_model_gives_each_article_its_class(site):
    titles = ["观鸟节开幕", "东岸观鸟活动", "候鸟来到湿地", "股市大涨", "银行降息", "基金收益上升"]
    model, _ = lab.train(pd.DataFrame({"title": titles, "label": ["自然"] * 3 + ["财经"] * 3}))
    assert set(lab.mine(site, model=model)["articles"]["class"]) == {"自然"}


def test_a_workbook_replaces_only_its_own_kind(site, tmp_path):
    out = tmp_path / "site.xlsx"
    assert run(site, "-o", out).exit_code == run(site, "-o", out).exit_code == 0
    book = openpyxl.load_workbook(out)
    assert {sheet.title: sheet.max_row - 1 for sheet in book} == {
        "sections": 3,
        "articles": 5,
        "people": 3,
    }
    book["people"]["Z1"] = "my notes"
    book.save(out)
    assert "would be lost" in run(site, "-o", out).output


def test_a_folder_of_csv_or_json_lines(site, tmp_path):
    out = tmp_path / "tables"
    assert (
        run(site, "-o", out).exit_code == run(site, "-o", out, "--format", "jsonl").exit_code == 0
    )
    assert pd.read_csv(out / "articles.csv")["title"].tolist() == list(NEWS.values())
    rows = (out / "articles.jsonl").read_text(encoding="utf-8").splitlines()
    assert json.loads(rows[0])["attachments"] == ["日程 <up/1.pdf>"]
    assert "need a workbook" in run(site, "-o", tmp_path / "site.csv").output


@pytest.mark.parametrize(
    ("other", "n_people"),
    [
        ({"title": "讲师", "degree": "硕士", "research": "唐宋文学"}, 2),
        ({"title": "教授", "degree": "博士", "research": "唐宋文学研究"}, 2),
        ({"title": "讲师", "degree": "硕士"}, 2),
        ({"title": "副教授", "degree": "博士", "research": "凝聚态理论"}, 1),  # an older page
        ({"title": "讲师", "degree": "硕士", "email": "zw@college.example"}, 1),
        ({}, 1),
    ],
)
def test_namesakes_are_told_apart_by_their_careers_too(other, n_people):
    one = {
        "title": "教授",
        "degree": "博士",
        "research": "凝聚态物理研究",
        "email": "zw@college.example",
    }
    pages = [
        {"id": str(n), "section": "", "levels": [], "profile": {"name": "张伟"} | profile}
        for n, profile in enumerate([one, other])
    ]
    assert len(people_rows(pages)) == n_people


@pytest.mark.parametrize(
    "body",
    [
        "<ul></ul>",
        "<ul>" + "<li><a href='/lost/1.html'>第一期讲座的通知</a> 2023-03-01" * 8 + "</ul>",
    ],
)
def test_a_section_without_articles_has_its_row(site, body):
    (site / "talks.html").write_text(html("talks.html", "学术讲座", body), encoding="utf-8")
    with (site / "index.html").open("a", encoding="utf-8") as home:
        home.write('<a href="/talks.html">学术讲座</a>')
    sections = lab.mine(site)["sections"].set_index("section")
    assert sorted(sections.index) == sorted(["学术讲座", *SECTIONS.values()])
    assert sections.loc["学术讲座", ["id", "articles"]].tolist() == ["talks.html", 0]


def test_a_site_of_one_page_is_that_article(saved):
    only_page = saved(
        f"<title>观鸟节开幕</title><h1>观鸟节开幕</h1>{paragraphs(STORY)}", "index.html"
    )
    assert lab.mine(only_page.parent)["articles"]["title"].tolist() == ["观鸟节开幕"]
