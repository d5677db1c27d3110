import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab import LabError, Site


def page(*hrefs, head=""):
    return f"<head>{head}</head>" + "".join(f'<a href="{href}">link</a>' for href in hrefs)


@pytest.mark.parametrize(
    "folder", ["", "copy/", "www.tea.example/", "tea.example/a/zh/", "https://tea.example/a/zh/"]
)
@pytest.mark.parametrize("start", ["", "/", "/a/zh/", "http://www.tea.example/a/zh/"])
def test_home_and_links_are_found_however_the_site_was_saved(folder, start):
    site = Site.saved(
        {
            folder + "news/1.html": page(start or "../"),
            folder + "news/index.html": page(),
            folder + "about.html": page(),
            folder + "index.html": page(start + "news/", start + "about.html#us", start + "gone"),
        }
    )
    assert site.home == folder + "index.html"
    assert site.outlinks[site.home] == [folder + "news/index.html", folder + "about.html"]
    assert site.outlinks[folder + "news/1.html"] == [site.home]


def test_other_hosts_are_not_taken_for_ours():
    pages = dict.fromkeys(["about.html", "a.html", "b.html"], "")
    links = page("http://other.example/", "http://other.example/about.html", "a.html")
    assert Site.saved(pages | {"index.html": links}).outlinks["index.html"] == ["a.html"]


@pytest.mark.parametrize(
    "base_url", ["tea.example/zh", "http://tea.example/zh/", "https://tea.example/zh/index.html"]
)
def test_base_url_settles_a_host_that_one_link_names(base_url):
    pages = dict.fromkeys(["a.html", "b.html", "c.html"], "")
    pages["index.html"] = page("http://www.tea.example/zh/a.html")
    assert Site.saved(pages).links.empty
    assert Site.saved(pages, base_url).outlinks["index.html"] == ["a.html"]


def test_base_url_picks_the_home_page():
    urls = dict.fromkeys(["http://tea.example/", "http://tea.example/zh/"], "")
    assert Site.saved(urls, "http://tea.example/zh").home == "http://tea.example/zh/"
    files = dict.fromkeys(["index.html", "start.html"], "")
    assert Site.saved(files, "http://tea.example/start.html").home == "start.html"


@pytest.mark.parametrize(
    "pages, home",
    [
        ({"a.html": page("top.html"), "b.html": page("top.html"), "top.html": ""}, "top.html"),
        ({"index.html": "", "index-2.html": "", "a.html": page("index-2.html")}, "index-2.html"),
        ({"index.php?id=1": "", "index.php": ""}, "index.php"),
        ({"a/index.html": "", "a/b.html": "", "Default.aspx": ""}, "Default.aspx"),
        ({"ads.example/index.html": "", "t.example/a": "", "t.example/": ""}, "t.example/"),
    ],
)
def test_home_page(pages, home):
    assert Site.saved(pages).home == home


@pytest.mark.parametrize(
    "name",
    ["show.asp?id={}&c=1", "show.asp@id={}&c=1", "show.asp?id={}&c=1.html", "show.asp%3Fid={}&c=1"],
)
@pytest.mark.parametrize("folder", ["", "http://tea.example/"])
def test_queries_tell_pages_apart(folder, name):
    three, four = folder + name.format(3), folder + name.format(4)
    home = page("show.asp?c=1&amp;id=4&amp;utm_source=x", "show.asp?id=9&amp;c=1")
    site = Site.saved({folder + "index.asp": home, three: "", four: page("?id=3&amp;c=1")})
    assert site.outlinks == {site.home: [four], three: [], four: [three]}


SPELLINGS = ["新闻.html", "%E6%96%B0%E9%97%BB.html", "%d0%c2%ce%c5.html"]


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.parametrize("href", SPELLINGS)
def test_names_match_however_they_are_escaped(name, href):
    home = page(href, head="<title>茶叶公司的新闻中心，介绍本公司最近的产品和活动</title>").encode(
        "gbk"
    )
    assert Site.saved({"index.html": home, name: b""}).outlinks["index.html"] == [name]


@pytest.mark.parametrize("base", ["/", "../", "http://old.example/", "http://old.example/zh/"])
def test_base_href(base):
    pages = dict.fromkeys(["index.html", "a.html", "news/a.html"], "")
    pages["news/1.html"] = page("a.html", head=f'<base href="{base}">')
    assert Site.saved(pages).outlinks["news/1.html"] == ["a.html"]


def test_pages_saved_with_an_added_ending():
    site = Site.saved({"index.html": page("/about", "a.php"), "about.html": "", "a.php.html": ""})
    assert site.outlinks["index.html"] == ["about.html", "a.php.html"]


def test_given_prefixes_are_the_only_ones():
    pages = {"index.html": page("/a.html", "http://old.example/b.html"), "a.html": "", "b.html": ""}
    assert Site(pages, "index.html", ["http://old.example/"]).outlinks["index.html"] == ["b.html"]


PIECES = ["http://", "//", "[", "]", "%", "%ff", ":", "/", "..", "?", "#", "=", "\0", "茶", " "]


@given(st.lists(st.sampled_from(PIECES)).map("".join) | st.text())
def test_no_href_crashes(href):
    pages = {"index.html": page(href, head=f'<base href="{href}">') + "<a href>", "a.html": ""}
    assert Site.saved(pages).outlinks["a.html"] == []


def test_an_empty_site_is_refused():
    with pytest.raises(LabError, match="no pages"):
        Site.saved({})


@pytest.mark.parametrize("base_url", ["tea", "a b.example", "ftp://tea.example", "http://"])
def test_a_base_url_that_is_no_address_is_refused(base_url):
    with pytest.raises(LabError, match="base URL"):
        Site.saved({"index.html": ""}, base_url)


@pytest.mark.parametrize("base_url", ["http://tea/", "localhost", "tea:8080/zh", "茶.中国"])
def test_a_base_url_may_name_any_host(base_url):
    assert Site.saved({"index.html": ""}, base_url).home == "index.html"


def test_a_link_that_is_only_a_query_keeps_to_its_own_page():
    link = '<a href="@id=1">一</a>'
    pages = {"index.html": "", "a.php": link, "b.php": link, "a.php@id=1": "", "b.php@id=1": ""}
    links = lab.Site.saved(pages).links
    assert links[["source", "target"]].values.tolist() == [
        ["a.php", "a.php@id=1"],
        ["b.php", "b.php@id=1"],
    ]


def test_a_relation_is_read_among_other_words():
    site = lab.Site.saved(
        {"index.html": '<a rel="next nofollow" href="b.html">b</a>', "b.html": ""}
    )
    assert site.outlines["index.html"].rel_links == {"next": "b.html"}
