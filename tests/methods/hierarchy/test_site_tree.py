import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.base import BaseEstimator, clone

import lab
from lab import LabError, Site
from lab.ancestry import ancestors
from lab.methods.hierarchy import ALL_CUES, categories, site_tree
from lab.methods.hierarchy.ours.learning import ParentRanker
from lab.methods.hierarchy.ours.pagination import first_pages
from lab.methods.hierarchy.ours.ranker import shipped_weights
from lab.methods.hierarchy.ours.survey import Survey
from lab.tasks.trees import Trees

HOME = "index.html"


def a(href, text="link"):
    return f'<a href="{href}">{text}</a>'


def ul(*hrefs, name="list"):
    return f'<ul class="{name}">' + "".join(f"<li>{a(href)}</li>" for href in hrefs) + "</ul>"


def tree(pages, *empty):
    return site_tree(Site.saved({HOME: ""} | dict.fromkeys(empty, "") | pages))


CRUMBS = a("/") + a("tea.html") + a("green.html")
ARROWS = " &gt; ".join([a("tea.html"), a("green.html"), "Longjing"])
ITEMS = [{"position": 2, "item": {"@id": "/green.html"}}, {"position": 1, "item": "/tea.html"}]
JSON_LD = json.dumps({"@graph": [{"@type": "BreadcrumbList", "itemListElement": ITEMS}]})


@pytest.mark.parametrize(
    "trail",
    [
        f'<div class="breadcrumb">{CRUMBS}{a("x.html")}</div>',
        f'<nav aria-label="Breadcrumb">{CRUMBS}</nav>',
        f'<ol itemtype="https://schema.org/BreadcrumbList">{CRUMBS}</ol>',
        f'<script type="application/ld+json">{JSON_LD}</script>',
        f"<p>当前位置：{ARROWS}</p>{a('other.html')}",
        f"<p>{a('/')} &gt; {ARROWS}</p>{a('other.html')}",
        f"<p>{a('http://127.0.0.9/', '主页')} &gt; {ARROWS}</p>",
        f"<ul><li>{a('/')} »</li><li>{a('tea.html')} »</li><li>{a('green.html')} »</li></ul>",
    ],
)
def test_breadcrumbs_place_the_page_and_its_ancestors(trail):
    found = tree({"x.html": trail, "other.html": ul("x.html")}, "tea.html", "green.html")
    assert ancestors(found, "x.html") == ["green.html", "tea.html", HOME]


@pytest.mark.parametrize(
    "up",
    ['<link rel="up" href="b.html">', '<a accesskey="u" href="b.html">', a("b.html", "上一级")],
)
def test_up_links(up):
    assert tree({"a.html": up}, "b.html")["a.html"] == "b.html"


@pytest.mark.parametrize("text", ["{", "[1]", '{"@type": "BreadcrumbList", "itemListElement": 3}'])
def test_broken_json_ld_is_ignored(text):
    assert tree({"a.html": f'<script type="application/ld+json">{text}</script>'})


def test_trails_that_never_leave_home_are_ignored():
    found = tree({"news/1.html": f"<p>{a('/')} &gt; 正文</p>"}, "news/index.html")
    assert found["news/1.html"] == "news/index.html"


def test_numbered_slides_are_not_pagination():
    pages = {HOME: a("news/7.html", "1") + a("news/8.html", "2")}
    assert len(Survey(Site.saved(pages | {"news/7.html": "", "news/8.html": ""})).pages) == 3


def test_masked_breadcrumbs_leave_no_trace():
    pages = dict.fromkeys([HOME, "tea.html", "green.html"], "")
    trail = f'<div class="breadcrumb">{CRUMBS}</div>'
    masked = Site(pages | {"x.html": trail}, HOME, mask=".breadcrumb")
    assert masked.outlines == Site(pages | {"x.html": ""}, HOME).outlines


@pytest.mark.parametrize(
    "first, second",
    [
        ("news/index.html", "news/list_4_2.html"),
        ("news/index.html", "news/page/2/index.html"),
        ("news.htm", "news/7.htm"),
        ("list.asp?c=1", "list.asp?c=1&page=2"),
    ],
)
def test_items_of_later_pages_belong_to_the_first(first, second):
    items = [f"info/{n}.html" for n in range(6)]
    pages = {
        HOME: ul(first, name="menu"),
        first: ul(*(f"/{item}" for item in items[:3])) + a(f"/{second}", "2"),
        second: ul(*(f"/{item}" for item in items[3:])) + a(f"/{first}", "1"),
    }
    assert tree(pages, *items) == dict.fromkeys([*items, second], first) | {first: HOME}


def test_a_folders_page_is_a_parent_without_linking():
    assert tree({}, "news/index.html", "news/2006/1.html")["news/2006/1.html"] == "news/index.html"


def test_the_narrowest_listing_wins():
    items = [f"item/{name}.html" for name in "abcdef"]
    pages = {"all.html": ul(*items), "green.html": ul(*items[:3]), "black.html": ul(*items[3:])}
    found = tree(pages, *items)
    assert [found[item] for item in items] == ["green.html"] * 3 + ["black.html"] * 3


def test_highlighted_menu_item():
    menu = f'<ul><li>{a("/a.html")}</li><li class="on">{a("/b.html")}</li></ul>'
    assert tree({"info/1.html": menu}, "a.html", "b.html")["info/1.html"] == "b.html"


@pytest.mark.parametrize(
    "contents",
    [
        f"<ul><li>{a('a.html')}{ul('b.html', 'c.html')}</li></ul>",
        f"<dl><dt>{a('a.html')}</dt><dd>{a('b.html')}</dd><dd>{a('c.html')}</dd></dl>",
    ],
)
def test_nested_contents(contents):
    found = tree({HOME: contents}, "a.html", "b.html", "c.html")
    assert found == {"a.html": HOME, "b.html": "a.html", "c.html": "a.html"}


def test_section_numbers_that_start_again_follow_the_reading_order():
    titles = {"z": "第 1 章 茶", "y": "1. 绿茶", "x": "第 2 章 壶", "w": "1. 紫砂", "v": "1.1. 泥"}
    pages = {
        f"{name}.html": f'<title>{title}</title><link rel="next" href="{after}.html">'
        for (name, title), after in zip(titles.items(), "yxwvu", strict=True)
    }
    found = tree(pages)
    assert [found[f"{name}.html"] for name in "ywv"] == ["z.html", "x.html", "w.html"]


def test_a_number_in_the_address_does_a_folders_work():
    pages = {f"col/col{n}/index.html": ul(f"/art/art_{n}_1.html") for n in (21, 22, 23)}
    found = tree(pages, *(f"art/art_{n}_{i}.html" for n in (21, 22, 23) for i in (1, 700)))
    assert found["art/art_22_700.html"] == "col/col22/index.html"


def test_a_page_named_alike_in_each_folder_does_an_indexs_work():
    pages = {f"{folder}/about.html": ul("a.html", "b.html") for folder in ("tea", "pots")}
    found = tree(pages, *(f"{folder}/{n}.html" for folder in ("tea", "pots") for n in "abc"))
    assert found["pots/c.html"] == "pots/about.html"


def test_a_lit_section_gives_way_to_the_subsection_whose_list_it_repeats():
    items = [f"/info/{n}.html" for n in range(6)]
    lit = f'<ul><li class="on">{a("/news.html")}</li></ul>'
    pages = {"news.html": ul(*items), "news/a.html": ul(*items[:3]), "news/b.html": ul(*items[3:])}
    pages |= {item[1:]: lit for item in items[:5]} | {"info/5.html": ""}
    assert tree(pages)["info/1.html"] == "news/a.html"


def test_a_products_category_comes_before_its_brand():
    items = [f"/product/{name}.html" for name in "abcdefgh"]
    pages = {"tea.html": ul(*items[:4]), "pots.html": ul(*items[4:])}
    pages |= {f"brand/{name}.html": ul(*items[i::4]) for i, name in enumerate("wxyz")}
    found = tree(pages, *(item[1:] for item in items), *(f"{name}.html" for name in "ijklmnopq"))
    assert [found[item[1:]] for item in items] == ["tea.html"] * 4 + ["pots.html"] * 4


NAMES = [HOME, "a.html", "a/index.html", "a/1.html", "a/index_2.html", "b.html", "b.html?page=2"]
MARKUP = [
    '<a href="/{}">link</a>',
    '<a href="/{}">2</a>',
    '<ul><li class="on"><a href="/{}">link</a>',
    '<dl><dt><a href="/{}">link</a><dd>',
    '<p class="breadcrumb"><a href="/{}">link</a>',
    '<p>当前位置：<a href="/">首页</a> > 新闻 > <a href="/{}">link</a> > 正文',
    *(f'<a rel="{turn}" href="/{{}}">link</a>' for turn in ("up", "next", "prev")),
]
LINKS = st.lists(st.builds(str.format, st.sampled_from(MARKUP), st.sampled_from(NAMES)))


@settings(deadline=None, max_examples=300)
@given(st.dictionaries(st.sampled_from(NAMES), LINKS.map("".join), min_size=1))
def test_any_link_graph_gives_one_tree_whatever_the_page_order(pages):
    site = Site.saved(pages)
    found = site_tree(site)
    assert set(found) == set(pages) - {site.home}
    assert all(ancestors(found, page)[-1] == site.home for page in found)
    assert list(categories(site, found)["id"]) == site.ids
    assert site_tree(Site.saved(dict(reversed(pages.items())))) == found


def test_each_page_is_parsed_once(monkeypatch):
    parsed, parse = [], Site.page
    monkeypatch.setattr(Site, "page", lambda site, page: parsed.append(page) or parse(site, page))
    site = Site.saved({HOME: a("a.html"), "a.html": ""})
    assert site_tree(site) == {"a.html": HOME} and len(site.links) == 1
    assert parsed == site.ids


@pytest.fixture(scope="module")
def task():
    return Trees(lab.load("sites", sample=True))


def test_scores_on_the_sample(task):
    items = task.predict(ParentRanker())
    assert items["correct"].mean() > 0.8
    assert set(items["half"]) == {"development", "held out"}


@pytest.mark.parametrize("column, sizes", [("site", [2, 2, 2]), ("generator", [1, 1, 2])])
def test_no_site_is_scored_by_a_model_that_saw_it(task, column, sizes):
    trained_on = []

    class Spy(BaseEstimator):
        def fit(self, sites, golds):
            self.sites_ = sites
            return self

        def predict(self, site):
            assert site not in self.sites_
            trained_on.append(len(self.sites_))
            return {}

    Trees(task.pages.replace({"generator": {"college": "teashop"}}), column).predict(Spy())
    assert sorted(trained_on) == sizes


def test_one_site_cannot_be_left_out(task):
    with pytest.raises(LabError, match="at least two"):
        Trees(task.pages.query("site == 'college'")).predict(ParentRanker())


def test_cues_limit_the_evidence(task):
    assert clone(ParentRanker()).cues == ALL_CUES
    assert {name.split(":")[0] for name in task.fit(ParentRanker(["url"])).weights_} == {
        "url",
        "page",
    }
    site = Site.saved({HOME: "", "a.html": a("b.html", "Up"), "b.html": ""})
    assert task.fit(ParentRanker([])).predict(site)["a.html"] == HOME
    with pytest.raises(LabError, match="Did you mean 'url'"):
        task.fit(ParentRanker(["urls"]))


def test_the_model_file(task):
    weights = task.fit(ParentRanker()).weights_
    assert weights == task.fit(ParentRanker()).weights_
    assert set(weights) <= set(shipped_weights())


def filed(*categories):
    return "".join(f'<a rel="category tag" href="/{c}">{c}</a>' for c in categories)


def test_a_post_is_in_the_narrowest_category_that_it_declares_and_a_list_in_none():
    entry = f"<article><h2>{a('/x.html')}</h2><p>{filed('tea/', 'tea/green/')}</p></article>"
    other = f"<div>{filed('pots/big/old/')}<a href='/y.html'><h3>Related</h3></a></div>"
    pages = {"x.html": entry + other, "news.html": f"<h1>News</h1>{entry}", HOME: ul("news.html")}
    found = tree(
        pages, "y.html", *(f"{c}/index.html" for c in ("tea", "tea/green", "pots/big/old"))
    )
    assert (found["x.html"], found["news.html"]) == ("tea/green/index.html", HOME)


@pytest.mark.parametrize("archive", ["2019/", "2019/05/", "2019/05/17/"])
def test_a_date_archive_is_no_section(archive):
    posts = [f"2019/05/17/{name}.html" for name in "abc"]
    listing = ul(*(f"/{post}" for post in posts))
    found = tree({f"{archive}index.html": listing, "tea.html": listing}, *posts)
    assert {found[post] for post in posts} == {"tea.html"}


def test_a_number_that_only_looks_like_a_year_is_a_section():
    assert tree({}, "2019/index.html", "2019/a.html")["2019/a.html"] == "2019/index.html"


def test_pages_named_by_a_page_key_are_not_one_list():
    names = ["index.php", "index.php?page=about", "index.php?page=news", "list.php"]
    site = lab.Site.saved(dict.fromkeys([*names, "list.php?page=2"], ""))
    first = first_pages(site)
    assert [first[name] for name in names] == names
    assert first["list.php?page=2"] == "list.php"
