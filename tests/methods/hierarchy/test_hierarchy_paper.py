import networkx as nx
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.evaluate.tasks import Trees
from lab.methods import hierarchy
from lab.methods.hierarchy.merging import merge_trees
from lab.tasks.trees import ancestor_overlap

# The matrix printed in the paper.
MATRIX = dict(
    zip(
        "ABCDEFGHIJKL",
        ["BCDEGIL", "AEFG", "AGH", "AGI", "BJ", "BJ", "K", "CL", "D", "", "G", ""],
        strict=True,
    )
)
SITE = Trees(lab.load("sites", sample=True)).sites["example"]
LETTER = dict(zip(SITE.ids, MATRIX, strict=True))


def spell(pages):
    return "".join(LETTER[page] for page in pages)


def test_the_sample_site_has_the_papers_matrix():
    assert {LETTER[page]: spell(targets) for page, targets in SITE.outlinks.items()} == MATRIX


@pytest.mark.parametrize("repair", [False, True])
def test_round_one_is_the_papers(repair):
    first = hierarchy.reduce_links(SITE.outlinks, repair=repair).rounds[0]
    assert (spell(first.seeds), LETTER[first.parent], spell(first.shared)) == ("ABC", "A", "G")
    assert {LETTER[m]: spell(c) for m, c in first.children.items()} == {
        "B": "EF",
        "C": "H",
        "D": "I",
    }
    deleted = "AB BA AC CA AD DA BE EB BF FB BG CG CH HC DG DI ID"
    assert sorted(map(spell, first.deleted)) == sorted(deleted.split())


def test_the_published_method_stalls():
    stalled = hierarchy.reduce_links(SITE.outlinks, repair=False)
    assert list(map(spell, stalled.remaining)) == ["FJ", "HL"]


def test_the_repair_ends_with_two_parents_for_j():
    result = hierarchy.reduce_links(SITE.outlinks, repair=True)
    assert result.remaining == []
    assert {LETTER[page]: spell(up) for page, up in result.parents.items()} == {
        **dict.fromkeys("BCDG", "A"),
        **{"E": "B", "F": "B", "H": "C", "I": "D", "J": "EF", "K": "G", "L": "AH"},
    }


def test_a_parent_gives_way_to_its_own_child():
    links = {"home": ["l/a", "l/b"], "l/a": ["l/b"], "l/b": []}
    assert hierarchy.reduce_links(links, repair=True).parents == {"l/a": ["home"], "l/b": ["l/a"]}


def test_shared_can_mean_two_members_or_all():
    links = {"h": ["l/1", "l/2", "l/3"], "l/1": ["ad"], "l/2": ["ad"], "l/3": [], "ad": []}
    assert hierarchy.reduce_links(links, shared_by="two").rounds[0].shared == ["ad"]
    assert hierarchy.reduce_links(links, shared_by="all").parents["ad"] == ["l/1", "l/2"]


PAGES = [f"{folder}/{number}" for folder in "abc" for number in range(4)]


@given(
    st.fixed_dictionaries({page: st.sets(st.sampled_from(PAGES)) for page in PAGES}),
    st.integers(1, 5),
)
def test_any_graph_ends_without_a_cycle(links, k):
    result = hierarchy.reduce_links(links, k=k, repair=True)
    edges = [(parent, page) for page, parents in result.parents.items() for parent in parents]
    assert result.remaining == []
    assert nx.is_directed_acyclic_graph(nx.DiGraph(edges))
    assert all(page in links[parent] for parent, page in edges)


def test_baselines_on_the_example():
    crawl = hierarchy.breadth_first(SITE)
    assert spell(crawl[page] for page in SITE.ids[1:]) == "AAAABACAEGA"
    site = lab.Site(
        dict.fromkeys(["index.html", "a/index.html", "a/b/1.html", "c/2.html"], ""), "index.html"
    )
    assert hierarchy.url_prefix(site) == {
        "a/index.html": "index.html",
        "a/b/1.html": "a/index.html",
        "c/2.html": "index.html",
    }


def test_categories_are_the_link_texts_above_a_page():
    tree = hierarchy.categories(SITE, hierarchy.paper_tree(SITE)).set_index("id")
    assert tree.loc["parts/battery.html", "category"] == ("B 折叠手机", "E 青禾Z1")


def test_merging_joins_like_labels_under_like_parents():
    trees = {
        "one": pd.DataFrame(
            {"category": [(), ("新闻中心",), ("新闻中心", "公司"), ("产品", "公司")]}
        ),
        "two": pd.DataFrame({"category": [("新闻",)]}),
    }
    merged = merge_trees(trees)
    assert merged[["category", "sites", "pages"]].to_numpy().tolist() == [
        [("产品",), ["one"], 1],
        [("产品", "公司"), ["one"], 1],
        [("新闻中心",), ["one", "two"], 3],
        [("新闻中心", "公司"), ["one"], 1],
    ]


@pytest.mark.parametrize(
    ("found", "gold", "expected"),
    [
        (["a", "home"], ["b", "a", "home"], 2 / 3),
        (["home"], ["a", "home"], 0),
        (["home"], ["home"], 1),
        (["a", "x", "home"], ["a"], 1),
        ([], ["home"], 0),
    ],
)
def test_ancestor_overlap(found, gold, expected):
    assert ancestor_overlap(found, gold, "home") == pytest.approx(expected)


def test_methods_never_see_the_breadcrumbs():
    site = Trees(lab.load("sites", sample=True)).sites["teashop"]
    page = next(page for page in site.ids if page != site.home)
    assert lab.Page(site.html[page]).dom.css(".breadcrumb")
    assert not site.page(page).dom.css(".breadcrumb")


@given(st.permutations(SITE.ids))
def test_in_crawl_order_the_tree_does_not_depend_on_how_the_site_was_saved(order):
    shuffled = lab.Site({page: SITE.html[page] for page in order}, SITE.home, SITE.prefixes)
    as_saved = lab.Site(SITE.html, SITE.home, SITE.prefixes)
    assert hierarchy.paper_tree(shuffled) == hierarchy.paper_tree(as_saved)


def test_a_tie_for_the_first_parent_goes_to_the_home_page():
    menu = '<a href="l1.html">一</a><a href="l2.html">二</a><a href="l3.html">三</a>'
    items = "".join(f'<a href="{name}.html">文</a>' for name in "wxyz")
    pages = {"about.html": menu, "index.html": menu} | dict.fromkeys(["w.html", "x.html"], "")
    pages |= dict.fromkeys(["l1.html", "l2.html", "l3.html"], items)
    site = lab.Site(pages | dict.fromkeys(["y.html", "z.html"], ""), "index.html")
    assert hierarchy.paper_tree(site)["l1.html"] == "index.html"
    assert hierarchy.paper_tree(site, page_order="saved")["l1.html"] == "about.html"
