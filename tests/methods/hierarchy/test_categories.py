"""What `lab tree` calls each page, and the category that it gives it."""

import json

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.text.titles import distinctive_titles

HOME = "index.html"


def a(href, text):
    return f'<a href="{href}">{text}</a>'


def page(title, *crumbs, body=""):
    trail = " &gt; ".join([a("/", "首页"), *crumbs])
    return f"<title>{title}_青禾学院</title><p>当前位置：{trail}</p>{body}"


def tree(pages):
    pages = {HOME: "<title>青禾学院</title>"} | pages
    return lab.tree(pd.DataFrame({"id": list(pages), "html": pages.values()})).set_index("id")


def place(pages, name="x.html"):
    return tuple(tree(pages).loc[name, ["parent", "category"]])


NOTICES = a("notices.html", "通知公告")


@pytest.mark.parametrize(
    "level", ["新闻中心", a("#", "新闻中心"), a("gone.html", "新闻中心"), a("/", "新闻中心")]
)
@pytest.mark.parametrize("last", [[], ["正文"], ["放假通知"], ["放假…"], [a("x.html", "放假通知")]])
def test_a_level_without_a_page_is_in_the_category_but_has_no_row(level, last):
    pages = {"x.html": page("放假通知", level, NOTICES, *last)}
    found = tree(pages | {"notices.html": page("通知公告", level, NOTICES)})
    assert found[["parent", "category", "label"]].dropna().to_dict("split")["data"] == [
        [HOME, "新闻中心", "通知公告"],
        ["notices.html", "新闻中心 > 通知公告", "放假通知"],
    ]
    assert len(found) == 3


def test_a_last_level_without_a_page():
    assert place({"x.html": page("放假", a("gone.html", "通知"))}) == (HOME, "通知")
    assert place({"x.html": page("放假", "通知"), "y.html": page("开学", "通知")}) == (HOME, "通知")


def test_a_level_linked_by_a_second_address_is_found_by_its_name():
    pages = {
        "x.html": page("放假", a("list.jsp?id=7", "通知"), "正文"),
        "n.html": page("通知", "通知"),
    }
    assert place(pages) == ("n.html", "通知")


def test_a_word_that_ends_the_trails_of_every_section_is_no_level():
    pages = {f"{s}{n}.html": page(f"{s}{n}", s, "阅读") for s in "甲乙丙" for n in (1, 2)}
    assert place(pages, "乙1.html") == (HOME, "乙")


TEA = f"{a('/', 'Home')} / {a('tea.html', 'Tea')} / Longjing"
ITEMS = [{"position": 1, "name": "Home", "item": "/"}, {"position": 3, "name": "Longjing"}]
ITEMS += [{"position": 2, "item": {"@id": "/tea.html", "name": "Tea"}}]
JSON_LD = json.dumps({"@type": "BreadcrumbList", "itemListElement": ITEMS})


@pytest.mark.parametrize(
    "trail",
    [
        f"<p>{TEA}</p>",
        f'<div class="breadcrumbs"><nav class="breadcrumb">{TEA}</nav>{a("acme.html", "Next")}</div>',
        f'<div class="breadcrumb"><h1>{a("x.html", "Longjing")}</h1>You are here: {TEA}</div>',
        f'<div class="breadcrumb">{TEA} {a("acme.html", "More by Acme")}</div>',
        f'<ol class="breadcrumb"><li class="breadcrumb-item">{a("/", "Home")}<i hidden>1</i>'
        f'<li class="breadcrumb-item">{a("tea.html", "Tea")}<ul><li>{a("acme.html", "Acme")}</ul>',
        f'<script type="application/ld+json">{JSON_LD}</script>',
    ],
)
def test_only_the_trail_counts_of_what_is_near_it(trail):
    pages = {"x.html": f"<title>Longjing</title>{trail}", "tea.html": "<p>Tea</p>"}
    assert place(pages | {"acme.html": a("x.html", "Longjing")}) == ("tea.html", "Tea")


def test_a_menu_with_slashes_is_no_trail():
    menu = " / ".join([a("/", "Home"), a("a.html", "About"), a("b.html", "Contact")])
    assert place(dict.fromkeys([HOME, "a.html", "b.html", "x.html"], menu)) == (HOME, "")


def test_next_links_in_an_empty_trail_are_no_trail():
    pages = {
        f"{n}.html": f'<p class="breadcrumb">{a(f"{n + 1}.html", "Pot")}</p>' for n in range(30)
    }
    assert set(tree(pages)["parent"].dropna()) == {HOME}


@settings(deadline=None, max_examples=40)
@given(st.lists(st.sampled_from(["saved", "gone", "text"]), min_size=1, max_size=5))
def test_the_category_is_the_trail_and_the_parent_its_last_saved_page(kinds):
    names = [f"栏目{letter}" for letter in "甲乙丙丁戊"[: len(kinds)]]
    levels = list(zip(names, kinds, strict=True))
    crumbs = [name if kind == "text" else a(f"{name}.html", name) for name, kind in levels]
    saved = [f"{name}.html" for name, kind in levels if kind == "saved"]
    pages = dict.fromkeys(saved, "<p>列表</p>") | {"x.html": page("放假", *crumbs, "正文")}
    assert place(pages) == ([HOME, *saved][-1], " > ".join(names))


@pytest.mark.parametrize(
    "head", ["<title>{} – Shop</title>", "<title>Shop</title><h1>Shop</h1><h2>{}</h2>"]
)
@pytest.mark.parametrize("text", ["Show details", "上一级", "{} £12.50 Add to basket"])
def test_a_link_text_that_is_shared_or_padded_gives_way_to_the_headline(head, text):
    names = ["Longjing", "Biluochun", "Maofeng"]
    pages = {f"{name}.html": head.format(name) for name in names}
    found = tree(pages | {HOME: "".join(a(f"{name}.html", text.format(name)) for name in names)})
    assert list(found.loc[list(pages), "label"]) == names


def test_a_link_text_of_its_own_names_a_page_unless_it_is_clipped():
    pages = {"a.html": "<title>明前绿茶上市</title>", "b.html": "<title>关于放假的通知</title>"}
    found = tree(pages | {HOME: a("a.html", "绿茶") + a("b.html", "关于放假...")})
    assert list(found.loc[list(pages), "label"]) == ["绿茶", "关于放假的通知"]


def test_titles_lose_the_ends_that_they_share():
    titles = [
        "龙井-明前_绿茶_茶行",
        "毛峰_绿茶_茶行",
        "绿茶_茶行",
        "茶行 | mod_tea: RB-750",
        "茶行",
        "",
    ]
    assert distinctive_titles(titles) == [
        "龙井-明前",
        "毛峰",
        "绿茶",
        "mod_tea: RB-750",
        "茶行",
        "",
    ]


@pytest.mark.parametrize("title", ["{} – Shop", "Shop"])
def test_a_page_is_not_called_after_the_pages_that_it_recommends(title):
    names = ["Longjing", "Maofeng", "Yinzhen", "Puer"]
    pages = {
        f"{name}.html": f"<title>{title.format(name)}</title><h1>{name}</h1><h2>Related</h2>"
        + "".join(f"<h3>{other}</h3>" for other in ("Longjing", f"Cup {name}") if other != name)
        for name in names
    }
    assert list(tree(pages).loc[list(pages), "label"]) == names


@pytest.mark.parametrize("title", ["Longjing", "Buy the finest green tea"])
@pytest.mark.parametrize("price", ["$9", " ¥ 20.00", " 12,50 €", " 20.00元"])
def test_a_price_is_no_part_of_a_label(title, price):
    found = tree({"x.html": f"<title>{title}</title>", HOME: a("x.html", f"Longjing{price}")})
    assert found.loc["x.html", "label"] == "Longjing"


def test_a_sum_in_a_pages_own_title_stays():
    found = tree({"x.html": "<title>Teas under $20</title>", HOME: a("x.html", "Teas under $20")})
    assert found.loc["x.html", "label"] == "Teas under $20"


@pytest.mark.parametrize("style", ["linked crumb", "plain crumb", "nested menu", "side menu"])
def test_a_section_that_links_to_its_first_subsection_is_a_level_above_it(style):
    names = {"a.html": "本科生", "b.html": "研究生", "c.html": "留学生"}
    section = a("a.html", "招生")
    items = "<ul>" + "".join(f"<li>{a(*item)}</li>" for item in names.items()) + "</ul>"
    menu = f"<ul><li>{section}{items * (style == 'nested menu')}</li></ul>"
    side = f"<div><h2>招生</h2>{items}</div>" * (style == "side menu")
    pages = {HOME: menu}
    for href, name in names.items():
        trail = page(name, section, a(href, name) if style == "linked crumb" else name)
        pages[href] = trail if "crumb" in style else f"<title>{name}</title>{menu}{side}"
    found = tree(pages).loc[list(names)]
    assert list(found["label"]) == list(names.values())
    assert list(found["category"]) == ["招生"] * 3
    assert list(found["parent"]) == [HOME, "a.html", "a.html"]


def test_a_section_that_is_repeated_in_its_own_menu_is_still_a_page():
    items = f"<ul><li>{a('tea.html', 'Overview')}</li><li>{a('x.html', 'Green')}</li></ul>"
    pages = {"tea.html": "<title>Tea</title>", "x.html": "<title>Green</title>"}
    found = tree(pages | {HOME: f"<ul><li>{a('tea.html', 'Tea')}{items}</li></ul>"})
    assert list(found.loc[list(pages), "category"]) == ["", "Tea"]


@pytest.mark.parametrize(
    ("crumbs", "parent"),
    [(["通知"], HOME), ([a("/news/", "通知"), "Page 2"], "news/index.html")],
)
def test_a_later_page_has_its_first_pages_label_and_its_own_trails_parent(crumbs, parent):
    pages = {
        "news/index.html": page("通知", "通知"),
        "news/page/2/index.html": page("通知 Page 2", *crumbs),
    }
    pages["x.html"] = page("放假", a("/news/", "通知"), "正文")
    assert tuple(tree(pages).loc["news/page/2/index.html", ["label", "parent"]]) == ("通知", parent)


@pytest.mark.parametrize("n_products", [1, 15])
@pytest.mark.parametrize(
    "box",
    [
        "{links}<span>{name}</span><h1>{name}</h1>",
        "{links}<span>{name}</span><h2>选购{name}</h2><p>产地直供，第{n}批。</p>",
        "{links}<span>{name}</span><div class=page-title>{name}</div>",
        "{links}<h1>{name}</h1>",
        "{links}<span>{name}</span><span>详情</span><h1>{name}</h1>",
        "<h1>{name}</h1>{links}<span>{name}</span>",
    ],
)
def test_a_heading_in_the_breadcrumbs_box_is_no_level(box, n_products):
    def shop_page(name, *crumbs, body=""):
        links = "<i class=arrow></i>".join([a("/", "Home"), *crumbs, ""])
        return f"<title>{name}</title><nav class=breadcrumb>{box.format(links=links, name=name, n=len(pages))}</nav>{body}"

    pages = {}
    kinds = {"green": "绿茶", "red": "红茶"}
    for kind, name in kinds.items():
        pages[f"c/{kind}.html"] = shop_page(name)
        for n in range(n_products):
            pages[f"p/{kind}{n}.html"] = shop_page(f"{name}{n}号", a(f"/c/{kind}.html", name))
    pages[HOME] = "<title>茶行</title>" + "".join(a(f"/{path}", "看看") for path in pages)
    found = lab.tree(pd.DataFrame({"id": list(pages), "html": list(pages.values())})).set_index(
        "id"
    )
    for kind, name in kinds.items():
        assert found.loc[f"p/{kind}0.html", ["parent", "category"]].tolist() == [
            f"c/{kind}.html",
            name,
        ]
        assert found.loc[f"c/{kind}.html", ["parent", "category"]].tolist() == [HOME, ""]
