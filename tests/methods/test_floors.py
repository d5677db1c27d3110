"""Floors under our methods' scores on the real data, a little below the measured ones."""

import pytest

import lab
from lab.evaluate.tasks import Classification, Extraction, Trees, with_scores
from lab.methods.classification.training import TextClassifier
from lab.methods.extraction import doc_view
from lab.methods.extraction.ours.learning import BodyExtractor
from lab.methods.hierarchy.ours.learning import ParentRanker
from lab.methods.hierarchy.ours.ranker import shipped_weights
from lab.methods.profiles.ours.learning import ProfileRanker
from lab.methods.topics import topic_detector
from lab.papers import expert_profiles, title_classification
from lab.papers.common import few_labels
from lab.papers.forum_topics import small_forums

pytestmark = pytest.mark.usefixtures("mirror")


def score(result, where=None):
    return result.table(where=where).iloc[0, 1]


def test_body_text():
    """Learnt from one half of the sites and scored on the other, which is quicker than five folds."""
    pages = lab.load("chinese-pages")
    items = Extraction(pages, folds=2).predict(BodyExtractor())
    assert items.query("kind == 'article'")["f1"].mean() >= 0.975
    assert items.query("kind == 'forum'")["f1"].mean() >= 0.8
    assert items["right_title"].mean() >= 0.92
    assert items.query("date != ''")["right_date"].mean() >= 0.9


def test_the_shipped_extractor_fits_the_pages_that_it_learnt_from():
    """It would not, if a feature had changed since `make models`."""
    items = Extraction(lab.load("chinese-pages")).predict(doc_view)
    assert items["f1"].mean() >= 0.975
    assert items["right_title"].mean() >= 0.95
    assert items["right_date"].mean() >= 0.93


def test_page_types():
    pages = lab.load("gerapy-page-types")
    assert lab.extract(pages)["type"].tolist() == pages["type"].tolist()


def test_site_parents_and_the_shipped_weights():
    task = Trees(lab.load("sites"))
    assert score(lab.compare({"ours": ParentRanker()}, task)) >= 0.925
    assert task.fit(ParentRanker()).weights_ == pytest.approx(shipped_weights(), abs=0.02)


def test_titles():
    task = Classification.without_copies(lab.load("thucnews-titles"), test="test")
    results = lab.compare({"ours": with_scores(TextClassifier())}, task)
    assert score(results) >= 0.888
    assert title_classification.calibration(results)[1]["calibration_error"][0] <= 0.02
    uneven = few_labels.uneven_classes(task, 0).query("method == 'ours'")
    assert (uneven["accuracy"] >= [0.76, 0.9]).all()


def test_expert_fields():
    task = expert_profiles.by_source(lab.load("staff-pages"), lab.load("expert-pages"))
    table = lab.compare({"ours": ProfileRanker()}, task).table(by="half").set_index("half")
    assert table["f1"]["held out"] >= 0.93


@pytest.mark.parametrize(("name", "floor"), [("dtels-stories", 0.84), ("weibo-hashtag-conv", 0.5)])
def test_topics(name, floor):
    assert score(lab.compare({"ours": topic_detector()}, name)) >= floor


def test_topics_in_small_tables():
    table = small_forums.small_tables(lab.load("dtels-stories"), {"ours": topic_detector()}, 0)
    assert table.query("method == 'ours'")["f1"].min() >= 0.9
