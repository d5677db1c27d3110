import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import lab
from lab.methods import link_analysis as links
from lab.methods.site_search import SiteIndex, rank_pages, top_pages

TRIANGLE = np.array([[0, 1, 1], [0, 0, 1], [1, 0, 0]])


@given(st.integers(0, 1000), st.sampled_from([0.1, 0.15, 0.5]), st.booleans())
def test_pagerank_equals_networkx(seed, jump, topical):
    graph = nx.gnp_random_graph(25, 0.08, seed, directed=True)  # sparse enough to have sinks
    relevance = np.arange(25) % 3 if topical else None
    landing = dict(enumerate(relevance)) if topical else None
    expected = nx.pagerank(graph, 1 - jump, landing, max_iter=1000, tol=1e-13)
    found = links.pagerank(nx.to_scipy_sparse_array(graph), jump, relevance)
    np.testing.assert_allclose(found, list(expected.values()), atol=1e-8)


@pytest.mark.parametrize("seed", range(5))
def test_hits_equals_networkx(seed):
    graph = nx.gnp_random_graph(30, 0.2, seed, directed=True)
    hubs, authorities = nx.hits(graph)
    for found, expected in zip(
        links.hits(nx.to_scipy_sparse_array(graph)), (authorities, hubs), strict=True
    ):
        assert np.linalg.norm(found) == pytest.approx(1)
        np.testing.assert_allclose(found / found.sum(), list(expected.values()), atol=1e-7)


def test_pagerank_and_its_community_by_hand():
    ranks = links.pagerank(TRIANGLE, 0.5)
    np.testing.assert_allclose(ranks * 39, [14, 10, 15])
    assert links.community(ranks, 1).tolist() == [0, 2]


def test_average_and_sim_by_hand():
    similarity = np.array([0.8, 0.2, 0.0])
    np.testing.assert_allclose(links.average(TRIANGLE, similarity), [0, 0.8, 0.5])
    np.testing.assert_allclose(links.sim(TRIANGLE, similarity), [0.8, 1, 0.5])


def test_arc_by_hand():
    star, words = (
        np.array([[0, 1, 1], [0, 0, 0], [0, 0, 0]]),
        np.array([[0, 2, 3], [0, 0, 9], [0, 0, 0]]),
    )
    np.testing.assert_allclose(links.arc(star, words)[0], [0, 3 / 5, 4 / 5])


def test_root_and_base_sets():
    chain = np.eye(6, k=1)
    root = links.root_set(np.array([0, 0, 0.9, 0, 0, 0]), 3)
    assert (root.tolist(), links.base_set(chain, root).tolist()) == ([2], [1, 2, 3])


def test_scores_that_never_settle_are_an_error():
    with pytest.raises(lab.LabError, match="did not converge"):
        links.settle(np.array([step % 2]) for step in range(10**6))


def test_a_site_index_drops_the_template_and_reads_around_links():
    pages = {f"{n}.html": '<a href="0.html">首页</a>别的内容' for n in range(10)}
    pages["1.html"] += '<p>说到绿茶，请看<a href="2.html">这里</a>的绿茶。</p>'
    index = SiteIndex(lab.Site(pages, "0.html"))
    query = index.query("绿茶")
    assert (index.links.nnz, query.topic_words[1, 2]) == (1, 2)
    assert top_pages(rank_pages(query, "text only")).tolist() == [1]
    assert top_pages(rank_pages(query, "Average")).tolist() == [2]
