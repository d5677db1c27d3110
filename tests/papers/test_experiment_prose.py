"""What the experiments tell a reader to look for, or to set, is there: in the sample and in the
real data. Figures come from the reference, which `lab check` holds to the code."""

import pandas as pd
import pytest

import lab
from lab import paths
from lab.data.runs import read_run
from lab.evaluate.tasks import Classification, Search, Trees, confusion
from lab.methods import hierarchy, ranking, topics
from lab.methods.hierarchy.merging import cluster_names
from lab.methods.keyword_weights import keyword_classifier
from lab.papers import link_analysis, site_hierarchy
from lab.papers.forum_topics import ranking_tables as forum_ranking

each_reference = pytest.mark.parametrize("data", ["sample", "real"])


def table(data, notebook, name):
    return read_run(paths.REFERENCE / data / notebook).table(name)


@pytest.fixture(params=["sample", pytest.param("real", marks=pytest.mark.slow)])
def sample(request):
    if request.param == "real":
        request.getfixturevalue("mirror")
    return request.param == "sample"


@each_reference
def test_the_keyword_tables_are_not_all_perfect(data):
    recalls = table(data, "keyword_weights", "table1").set_index("method")["recall"]
    assert recalls["single characters"] < recalls["whole dictionary"] < 1
    assert table(data, "keyword_weights", "table2")["recall"].min() < 0.7


def test_own_class_training_makes_a_dark_column_of_the_widest_vocabulary(sample):
    pages = lab.load("sogouc-3000", sample).query("label in ['健康', '体育', 'IT', '文化']")
    method = keyword_classifier(other_classes=False, frequencies=False)
    matrix = confusion(
        Classification(pages.reset_index(drop=True), 0.2 if not sample else None).predict(method)
    )
    assert matrix["文化"].sum() / matrix.to_numpy().sum() > 0.5
    assert (
        pages.groupby("label")["text"].agg(lambda texts: len({*"".join(texts)})).idxmax() == "文化"
    )


def test_the_keywords_and_the_harm_that_are_promised_of_the_real_data():
    assert {"球队", "录取", "面料", "像素", "导语"} <= {
        *" ".join(table("real", "keyword_weights", "keywords")["keywords"]).split()
    }
    sina = table("real", "keyword_weights", "overall").query("set == 'Sina'")
    accuracy = sina.set_index("method")["accuracy"]
    assert accuracy["paper, update = mistakes"] > accuracy["paper"] + 0.05


@each_reference
def test_the_second_headlines_are_others_and_unsure_answers_are_worse(data):
    first, second = (
        table(data, "our_classifier", name)["accuracy"] for name in ("titles", "headlines")
    )
    assert not set(first) & set(second)
    assert table(data, "title_classification", "errors")["accuracy"].is_monotonic_increasing


def test_the_second_headlines_have_more_classes(sample):
    first, second = (lab.load(name, sample) for name in ("thucnews-titles", "nlpcc2017-headlines"))
    assert second["label"].nunique() > first["label"].nunique()


@each_reference
def test_hits_drifts_and_sites_differ(data):
    assert table(data, "link_analysis", "drift_by_site")["HITS"].max() >= 0.4
    by_site = table(data, "our_trees", "parents_by_site")["paper, repaired"]
    assert by_site.max() - by_site.min() > 0.4


def test_on_the_real_data_learnt_weights_can_lose():
    ndcg = table("real", "forum_topics", "ranking").pivot(
        index="contest", columns="method", values="ndcg"
    )
    assert (ndcg["learnt weights"] < ndcg["current comments"]).any()


def test_the_samples_picture_of_drift_is_of_a_query_that_drifts():
    task, methods = Search(lab.load("sites", sample=True), 0.1), link_analysis.rankings(0.2)
    result = lab.compare(methods, task)
    _, caption = link_analysis.worst_drift(task, methods, result)
    assert [hit.drift > 0 for hit in result.of("HITS").itertuples() if hit.site in caption] == [
        True
    ]


def test_the_suggested_site_is_drawn_or_explained(sample):
    task = Trees(lab.load("sites", True) if sample else lab.load("site-python"))
    sites = task.pages.groupby("site").agg(
        kind=("kind", "first"), language=("language", "first"), pages=("id", "size")
    )
    shown, remark = site_hierarchy.site_to_show(sites.reset_index(), "python", sample)
    assert (shown == "python") != ("not in the sample" in remark)
    assert len(site_hierarchy.categories(task, shown, hierarchy.url_prefix)) > 30


def test_the_labels_that_are_said_to_merge_wrongly_without_idf_do():
    labels = pd.Series(["会员中心", "视频中心"])
    assert [len(set(cluster_names(labels, 0.4, idf).values())) for idf in (False, True)] == [1, 2]


def test_the_suggested_moment_and_weights_make_a_hot_list(sample):
    forum = lab.load("s1-games-2022", sample)
    now = forum_ranking.moment_of(None, forum, "2022-10-15")
    posted = ranking.as_of(forum, now).tail(60)
    assert (
        len(
            forum_ranking.hot_list(
                posted, now, topics.topic_detector(), "current=2,latest=1"
            ).topics
        )
        == 10
    )
    with pytest.raises(lab.LabError, match="this forum runs from 2022-"):
        forum_ranking.moment_of(None, forum, "2020-01-01")
