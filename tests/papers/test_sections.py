"""Judging a tree as a classifier of pages, and reading a site fairly."""

from types import SimpleNamespace

import pandas as pd
import pytest

import lab
from lab.evaluate.tasks import Trees
from lab.papers.site_hierarchy import sections as site_sections

SITE = SimpleNamespace(home="home")
TREE = {"all": "home", "tea": "all", "news": "all", "t1": "tea", "t2": "tea", "n1": "news"}
TREE |= {"n2": "news", "n3": "news", "lost": "home"}


def test_a_tree_is_cut_where_it_has_as_many_groups_as_there_are_sections():
    pages = pd.Index(["t1", "t2", "n1", "n2"])
    assert site_sections.tree_groups(TREE, SITE, pages, 2).tolist() == [0, 0, 1, 1]
    assert site_sections.tree_groups(TREE, SITE, pages, 1).tolist() == [0, 0, 0, 0]


def test_a_page_takes_the_label_of_its_nearest_labelled_relatives():
    known = pd.Series({"t1": "T", "n1": "N", "n2": "N"})
    assert site_sections.tree_classes(TREE, SITE, pd.Index(["t2", "n3", "lost"]), known) == list(
        "TNN"
    )


def test_the_true_tree_classifies_perfectly_and_labelled_pages_are_not_tested():
    trees = Trees(lab.load("sites", sample=True))
    golds = {id(trees.sites[name]): gold for name, gold in trees.golds.items()}
    unlabelled, labelled, _ = site_sections.tree_against_text(trees, lambda s: golds[id(s)], 0)
    assert (unlabelled["f1"][0], labelled["accuracy"][0]) == pytest.approx((1, 1))

    def checking(site, pages, known):
        assert pages.intersection(known.index).empty and set(known.value_counts()) == {3}
        return [""] * len(pages)

    assert not site_sections.Sections(trees, True, 0).predict(checking)["correct"].any()
