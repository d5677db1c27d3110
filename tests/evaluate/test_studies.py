"""compare, ablate and export."""

import json

import numpy as np
import pandas as pd
import pytest
from openpyxl import load_workbook
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression

import lab
from lab.evaluate import statistics
from lab.evaluate.metrics import mean_of
from lab.evaluate.tasks import Classification, Profiles, Search
from lab.methods import extraction, hierarchy, profiles, ranking, topics
from lab.methods.hierarchy.ours.learning import ParentRanker
from lab.methods.keyword_weights import keyword_classifier
from lab.text import counting

NEWS = lab.load("thucnews-fulltext", sample=True)


def sample(name):
    return lab.load(name, sample=True)


def sites_and_pages(random, sites, pages=30, gain=0.0):
    """Two methods' results on pages that are alike within a site. Each scores 0.5 + its gain."""
    luck = random.uniform(0.2, 0.8, (sites, 1))
    unit = np.arange(sites).repeat(pages)
    for shift in (gain, 0):
        chance = luck + random.uniform(-0.1, 0.1, (sites, 1)) + shift
        yield pd.DataFrame(
            {"correct": (random.random((sites, pages)) < chance).ravel(), "unit": unit}
        )


@pytest.mark.parametrize(("sites", "pages"), [(10, 30), (20, 30), (200, 1)])
def test_intervals_cover_and_equal_methods_differ_one_time_in_twenty(sites, pages, monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 800)
    random, metric, outcomes = np.random.default_rng(1), mean_of("correct", by_unit=True), []
    for seed in range(500):
        a, b = map(metric.unit_tallies, sites_and_pages(random, sites, pages))
        low, high = statistics.interval(a, metric.score, seed)
        gap_low, gap_high = statistics.paired_interval(a, b, metric.score, seed)
        p = statistics.paired_p(a, b, metric.score, seed)
        outcomes.append((low <= 0.5 <= high, gap_low <= 0 <= gap_high, p < 0.05))
    covered, gap_covered, false_alarms = np.mean(outcomes, axis=0)
    print(f"covered {covered}, differences covered {gap_covered}, false alarms {false_alarms}")
    assert 0.92 <= covered <= 0.995 and 0.92 <= gap_covered <= 0.98
    assert 0.02 <= false_alarms <= 0.075


def test_a_real_gain_is_found():
    metric = mean_of("correct", by_unit=True)
    a, b = map(metric.unit_tallies, sites_and_pages(np.random.default_rng(0), 40, gain=0.2))
    assert statistics.paired_p(a, b, metric.score) < 0.01


@pytest.mark.parametrize(
    ("data", "poor", "good"),
    [
        (NEWS, DummyClassifier(), keyword_classifier()),
        (NEWS, lambda train, test: [train["label"].iloc[0]] * len(test), keyword_classifier()),
        (sample("sites"), hierarchy.all_under_home, ParentRanker()),
        (sample("magic-html-benchmark"), lambda page: page.title, extraction.main_text),
        (sample("expert-pages"), lambda page: {"gender": "男"}, profiles.profile),
        (sample("weibo-hashtag-conv"), KMeans(2, random_state=0), topics.topic_detector()),
        (
            sample("weibo-hashtag-conv"),
            lambda threads: range(len(threads)),
            topics.paper_detector(),
        ),
        (
            sample("weibo-hotlist-2018"),
            lambda features: -features["current"],
            ranking.TopicRanker(),
        ),
        (sample("weibo-hotlist-2018"), ranking.TopicRanker({"earliest": 1}), LinearRegression()),
        (
            Search(sample("sites")),
            lambda query: 0 * query.similarity,
            lambda query: query.similarity,
        ),
    ],
)
def test_every_task_takes_estimators_and_functions_and_survives_a_save(data, poor, good, tmp_path):
    result = lab.compare({"poor": poor, "good": good}, data)
    row = result.table(also=("seconds",)).iloc[1]
    assert row["difference"] > 0 and row["wins"] > row["losses"] and row["seconds"] > 0
    result.save(tmp_path / "result.json")
    pd.testing.assert_frame_equal(lab.Result.load(tmp_path / "result.json").table(), result.table())


def test_a_method_never_gets_the_test_labels():
    def peek(train, test):
        assert "label" not in test and "id" not in test
        return train["label"][: len(test)]

    assert len(lab.compare({"peek": peek}, NEWS).predictions) == len(NEWS)


def test_a_failing_method_is_named():
    with pytest.raises(ZeroDivisionError, match="in the method 'bad'"):
        lab.compare({"bad": lambda page: 1 / 0}, sample("expert-pages"))


def test_one_change_at_a_time_equals_compare():
    study = lab.ablate(keyword_classifier(), NEWS, {"beta": [0.5, 0.1], "frequencies": [False]})
    table = study.table()
    assert table[["setting", "value"]].to_numpy().tolist() == [
        ["as given", ""],
        ["beta", "0.1"],
        ["frequencies", "False"],
    ]
    methods = [
        keyword_classifier(),
        keyword_classifier(beta=0.1),
        keyword_classifier(frequencies=False),
    ]
    direct = lab.compare(dict(enumerate(methods)), NEWS).table()
    pd.testing.assert_frame_equal(table.iloc[:, 2:], direct.iloc[:, 1:])
    assert study.plot().axes[0].get_xlabel() == "change in accuracy"


def test_a_grid_over_seeds_keeps_each_page_as_one_unit(tmp_path):
    grid = {"beta": [0.3, 0.5, 0.7], "train_size": [30, 100, 200]}
    study = lab.ablate(
        keyword_classifier(), Classification(NEWS, folds=2), grid, design="grid", seeds=[0, 1]
    )
    table = study.table()
    assert (
        len(study.of("beta = 0.5, train_size = 30"))
        == 2 * study.predictions["unit"].nunique()
        == 600
    )
    assert table.groupby("train_size")["accuracy"].mean().is_monotonic_increasing
    assert table["sd_over_seeds"].max() > 0
    assert study.plot().axes[0].images
    study.save(tmp_path / "study.json")
    pd.testing.assert_frame_equal(lab.Result.load(tmp_path / "study.json").table(), table)


def test_a_function_is_ablated_by_its_keywords_and_plotted_as_a_curve():
    study = lab.ablate(
        profiles.paper_profile, sample("expert-pages"), {"limit": [0, 30, 1000]}, design="grid"
    )
    assert study.baseline == "limit = 30"
    assert study.plot("recall").axes[0].lines[0].get_ydata().tolist() == sorted(
        study.table("recall")["recall"]
    )
    with pytest.raises(lab.LabError, match="Did you mean 'limit'"):
        lab.ablate(profiles.paper_profile, sample("expert-pages"), {"limits": [1]})


def test_each_text_is_segmented_once_and_a_changed_text_anew(monkeypatch):
    code_points, texts = counting.code_points, []
    monkeypatch.setattr(
        counting, "code_points", lambda text: texts.append(text) or code_points(text)
    )
    for mark in ("甲", "乙"):
        pages = NEWS[["label"]].assign(text=NEWS["text"] + mark)
        lab.ablate(keyword_classifier(), pages, {"beta": [0.1, 0.9]}, seeds=[0, 1])
    assert len(texts) == len(set(texts)) == 600


def test_a_method_that_changes_its_page_does_not_spoil_the_next():
    def vandal(page):
        page.dom.body.decompose()
        return {}

    task = Profiles(sample("expert-pages"))
    shared = lab.compare({"vandal": vandal, "ours": profiles.profile}, task, reuse=True)
    assert shared.of("ours")["outcome"].equals(task.predict(profiles.profile)["outcome"])


def test_two_jobs_give_the_serial_table():
    tables = [
        lab.ablate(keyword_classifier(), NEWS, {"beta": [0.1, 0.9]}, jobs=jobs).table()
        for jobs in (1, 2)
    ]
    pd.testing.assert_frame_equal(*tables)


TABLE = pd.DataFrame(
    {
        "method": ["=1+1", "中文 $5 & <b>_|"],
        "accuracy": [0.5, 0.75],
        "low": [0.4, 0.7],
        "high": [0.6, 0.8],
        "p": [np.nan, 0.004],
        "p_holm": [np.nan, 0.004],
    }
)


def exported(tmp_path, suffix):
    lab.export(TABLE, tmp_path / f"table{suffix}")
    return tmp_path / f"table{suffix}"


def test_latex_marks_the_best_and_the_significant_and_keeps_text(tmp_path):
    lines = exported(tmp_path, ".tex").read_text("utf-8").split("\n")
    assert lines[4:7] == [
        r"\midrule",
        r"=1+1 & 0.500 & {[}0.400, 0.600{]} \\",
        r"中文 \$5 \& \textless{}b\textgreater{}\_\textbar{} & \textbf{0.750}\rlap{$^{**}$} & {[}0.700, 0.800{]} \\",
    ]


def test_markdown_and_spreadsheets_keep_text_as_text(tmp_path):
    assert r"| 中文 \$5 & \<b>\_\| | 0.750 [0.700, 0.800] | 0.004 |" in exported(
        tmp_path, ".md"
    ).read_text("utf-8")
    assert "\n'=1+1,0.5," in exported(tmp_path, ".csv").read_text("utf-8")
    cell = load_workbook(exported(tmp_path, ".xlsx")).active["A2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


@pytest.mark.parametrize(
    ("suffix", "start"), [(".png", b"\x89PNG"), (".svg", b"<?xml"), (".pdf", b"%PDF")]
)
@pytest.mark.filterwarnings("error:Glyph")
def test_figures_export_with_chinese_and_dollar_signs(tmp_path, suffix, start):
    result = lab.compare({r"中文 $\bad{$": DummyClassifier()}, NEWS)
    result.export(tmp_path / f"figure{suffix}")
    assert (tmp_path / f"figure{suffix}").read_bytes().startswith(start)


@pytest.mark.parametrize("content", ["", "[]", json.dumps({"format": "lab-result", "version": 2})])
def test_a_bad_result_file_is_refused(tmp_path, content):
    (tmp_path / "bad.json").write_text(content)
    with pytest.raises(lab.LabError, match=r"bad\.json"):
        lab.Result.load(tmp_path / "bad.json")
