"""Splits, intervals, tests and verdicts."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn.metrics import balanced_accuracy_score

import lab
from lab.evaluate import splits, statistics
from lab.evaluate.claims import Claim
from lab.evaluate.duplicates import distinct
from lab.evaluate.metrics import ratio
from lab.evaluate.tasks import Classification
from lab.methods.svm import character_svm, word_svm


def tallies(values):
    return np.column_stack([values, np.ones(len(values))])


def test_the_interval_of_a_share_is_close_to_wilsons():
    expected = stats.binomtest(840, 1000).proportion_ci(method="wilson")
    found = statistics.interval(tallies([1] * 840 + [0] * 160), ratio)
    assert found == pytest.approx(tuple(expected), abs=0.003)


def test_no_errors_seen_is_not_certainty():
    jeffreys = stats.beta(0.5, 26.5).ppf(0.975)
    assert statistics.interval(tallies([0] * 26), ratio) == pytest.approx((0, jeffreys), abs=0.008)


def test_the_paired_test_agrees_with_mcnemars():
    a, b = tallies([1] * 20 + [0] * 10 + [1] * 70), tallies([0] * 20 + [1] * 80)
    assert statistics.paired_p(a, b, ratio) == pytest.approx(
        stats.binomtest(20, 30).pvalue, abs=0.015
    )
    assert statistics.paired_p(a, a, ratio) == 1


def test_holm_by_hand():
    adjusted = statistics.holm([0.04, np.nan, 0.01, 0.03])
    np.testing.assert_allclose(adjusted, [0.06, np.nan, 0.03, 0.06])


def test_copies_go_and_near_copies_are_grouped():
    story = "今天上午市图书馆新馆正式向读者开放馆内设有阅览室和报告厅"
    texts = [story, " " + story, story + "（图）", "球队在客场赢得比赛", "", "两类都有", "两类都有"]
    kept = distinct(pd.DataFrame({"text": texts, "label": list("aaabbab")}), "text")
    assert kept["text"].tolist() == [story, story + "（图）", "球队在客场赢得比赛"]
    assert kept["group"].tolist() == [0, 0, 1]


@given(
    st.lists(st.tuples(st.sampled_from("abc"), st.integers(0, 15)), min_size=5), st.integers(0, 9)
)
def test_no_group_crosses_a_split(rows, seed):
    pages = pd.DataFrame(rows, columns=["label", "group"])
    folds = splits.folds(pages, 3, seed)
    assert sorted(np.concatenate([test for _, test in folds])) == list(pages.index)
    for train, test in folds + splits.holdout(pages, 0.3, seed):
        assert len(train) + len(test) == len(pages)
        assert not set(pages["group"][train]) & set(pages["group"][test])


def test_holdout_has_the_size_asked_for_in_proportion():
    pages = pd.DataFrame({"label": list("a" * 60 + "b" * 30 + "c" * 10)})
    ((_, test),) = splits.holdout(pages, 20)
    assert pages["label"][test].value_counts().tolist() == [12, 6, 2]


def test_compare_agrees_with_scikit_learn():
    pages = lab.load("thucnews-titles", sample=True)[:-20]
    task = Classification(pages, folds=3)
    result = lab.compare({"words": word_svm(), "characters": character_svm()}, task, "words")
    items, row = result.of("characters"), result.table("macro_recall").iloc[1]
    assert row["macro_recall"] == pytest.approx(
        balanced_accuracy_score(items["label"], items["predicted"])
    )
    row = result.table().iloc[1]
    assert row["difference"] == pytest.approx((row["wins"] - row["losses"]) / len(pages))


@pytest.mark.parametrize(
    ("low", "high", "at_most", "verdict"),
    [
        (0.85, 0.9, False, "reached"),
        (0.8, 0.9, False, "inconclusive"),
        (0.7, 0.8, False, "not reached"),
        (0.7, 0.8, True, "reached"),
        (0.85, 0.9, True, "not reached"),
        (np.nan, np.nan, False, "inconclusive"),
    ],
)
def test_claims_of_level(low, high, at_most, verdict):
    claim = Claim("", "level", "t", column="x", paper=0.84, at_most=at_most)
    assert claim.judge({"t": pd.DataFrame([{"x": low, "low": low, "high": high}])})[-1] == verdict


@pytest.mark.parametrize(
    ("p", "baseline_wins", "expected"),
    [
        (0.01, False, (0.2, 0.1, 0.3, "holds")),
        (0.01, True, (-0.2, -0.3, -0.1, "reversed")),
        (0.08, False, (0.2, 0.1, 0.3, "not supported")),
    ],
)
def test_claims_of_direction(p, baseline_wins, expected):
    row = {"difference": 0.2, "difference_low": 0.1, "difference_high": 0.3, "p_holm": p}
    claim = Claim("", "direction", "t", baseline_wins=baseline_wins)
    assert claim.judge({"t": pd.DataFrame([row])}) == expected
