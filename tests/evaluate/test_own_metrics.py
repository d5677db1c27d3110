"""A task of one's own: a table of gold, and a score."""

from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.dummy import DummyClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression
from sklearn.metrics import (
    adjusted_rand_score,
    confusion_matrix,
    f1_score,
    mean_absolute_error,
    roc_auc_score,
)
from sklearn.model_selection import GridSearchCV, KFold, cross_val_predict
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import lab
from lab.evaluate import scorers
from lab.evaluate.claims import Claim, verdicts
from lab.evaluate.tasks import Classification
from lab.evaluate.tasks.choosing import as_task

NEWS = lab.load("thucnews-fulltext", sample=True)
BAYES = make_pipeline(CountVectorizer(analyzer="char"), MultinomialNB())
LINE = pd.DataFrame({"x": np.arange(40.0), "y": 2 * np.arange(40.0) + 1})


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(scorers, "RESAMPLES", 200)


def test_functions_and_estimators_are_scored_on_any_table(tmp_path):
    methods = {
        "same": lambda row: row["x"],
        "double": lambda row: 2 * row["x"],
        "fitted": LinearRegression(),
    }
    result = lab.compare(methods, LINE, gold="y", metric=mean_absolute_error)
    table = result.table()
    assert table["mean_absolute_error"].round(9).tolist() == [20.5, 1, 0]
    assert table["low"][0] < 20.5 < table["high"][0] and (table["p_holm"][1:] < 0.05).all()
    result.export(tmp_path / "t.tex")
    assert r"fitted & \textbf" in (tmp_path / "t.tex").read_text()
    result.save(tmp_path / "r.json")
    loaded = lab.Result.load(tmp_path / "r.json")  # scikit-learn's metrics are found by name
    pd.testing.assert_frame_equal(loaded.table(), table)


def test_a_score_and_splits_from_scikit_learn_give_its_figure():
    cv, macro = KFold(3, shuffle=True, random_state=1), partial(f1_score, average="macro")
    answers = cross_val_predict(BAYES, NEWS["title"], NEWS["label"], cv=cv)
    task = Classification(NEWS[["title", "label"]])
    for splits in (cv, cv.split(NEWS)):
        result = lab.compare({"a": BAYES, "b": BAYES}, task, metric=macro, cv=splits)
        assert (
            result.scores("f1_score", "method").max(numeric_only=True).tolist()
            == [macro(NEWS["label"], answers)] * 2
        )


def test_a_function_agrees_with_the_built_in_metric(monkeypatch):
    monkeypatch.setattr(scorers, "RESAMPLES", 1000)
    methods = {
        "text": BAYES,
        "words": make_pipeline(CountVectorizer(analyzer="char", max_features=300), MultinomialNB()),
    }
    result = lab.compare(methods, NEWS, metric=lambda truth, answer: truth == answer)
    columns = ["low", "high", "difference", "difference_low", "difference_high"]
    ours, built_in = result.table(), result.table("accuracy")
    pd.testing.assert_frame_equal(ours[columns], built_in[columns], atol=0.02)
    assert ours["p"][1] == pytest.approx(built_in["p"][1], abs=0.05)  # three standard errors


def test_seeds_draw_the_splits_and_seed_the_methods():
    result = lab.compare({"chance": DummyClassifier(strategy="uniform")}, NEWS, seeds=3, seed=5)
    assert set(result.predictions["seed"]) == {5, 6, 7} and result.table()["sd_over_seeds"][0] > 0


@pytest.mark.parametrize("fields", [["title"], ["text"], ["title", "text", "keywords"]])
def test_an_estimator_always_gets_a_dataframe(fields):
    class Spy(ClassifierMixin, BaseEstimator):
        def fit(self, X, y):
            assert isinstance(X, pd.DataFrame) and set(X) == set(fields)
            return self

        def predict(self, X):
            return ["体育"] * len(X)

    search = GridSearchCV(BAYES, {"multinomialnb__alpha": [1]}, cv=2)
    table = lab.compare({"spy": Spy(), "search": search}, NEWS[[*fields, "label"]], cv=2).table()
    assert table["accuracy"][0] == 0.1 < table["accuracy"][1]


@pytest.mark.parametrize(
    ("slopes", "tried"),
    [(np.arange(1, 3), [1, 2]), (np.arange(0.1, 0.35, 0.1), [0.1, 0.2, 0.3]), (2, [2])],
)
def test_ablate_takes_numpy_ranges_one_value_and_a_parameter_without_default(slopes, tried):
    def line(row, slope, offset=0):
        return slope * row["x"] + offset

    ablate = partial(
        lab.ablate,
        line,
        LINE,
        gold="y",
        metric=lambda truth, answer: abs(truth - answer),
        higher_is_better=False,
    )
    table = ablate({"slope": slopes}, design="grid").table()
    assert table["slope"].tolist() == tried
    assert table["score"].tolist() == pytest.approx([(2 - slope) * 19.5 + 1 for slope in tried])
    assert ablate({"slope": slopes, "offset": 1}).table()["difference"].iloc[-1] == pytest.approx(
        -1
    )


@pytest.mark.parametrize(
    "name", ["s1-games-2022", "weibo-hashtag-conv", "dtels-stories", "weibo-hotlist-2018"]
)
def test_a_data_set_is_one_task_whether_real_or_sample(mirror, name):
    assert type(as_task(name)) is type(as_task(lab.load(name, sample=True)))


BLOBS = pd.DataFrame({"x": np.arange(30) % 3 * 10 + np.arange(30) / 30, "gold": np.arange(30) % 3})


@pytest.mark.parametrize("seeds", [None, 3])
def test_a_metric_of_pairs_is_not_inflated_by_folds_seeds_or_resampling(seeds):
    answers = np.random.default_rng(0).integers(8, size=30)
    methods = {
        "k-means": KMeans(3, random_state=0),
        "chance": lambda row: answers[round(row["x"] % 10 * 30)],
    }
    table = lab.compare(methods, BLOBS, metric=adjusted_rand_score, seeds=seeds).table(
        baseline=False
    )
    assert table["adjusted_rand_score"].tolist() == pytest.approx(
        [1, adjusted_rand_score(BLOBS["gold"], answers)]
    )
    assert table["low"][1] < table["adjusted_rand_score"][1] < table["high"][1]


@pytest.mark.parametrize(
    ("metric", "message"),
    [
        (roc_auc_score, "needs probabilities"),
        (confusion_matrix, "one number"),
        ("f1_macro", "must be a function"),
    ],
)
def test_a_metric_that_would_mislead_is_refused(metric, message):
    with pytest.raises(lab.LabError, match=message):
        lab.compare({"a": DummyClassifier()}, BLOBS.query("gold < 2"), metric=metric)


def test_cv_means_the_users_own_rows():
    pages = pd.concat([NEWS[:1]] * 3 + [NEWS], ignore_index=True)
    result = lab.compare({"a": BAYES}, pages, cv=[(np.arange(200), np.arange(200, 303))])
    assert result.predictions["id"].tolist() == pages["id"][200:].tolist()


def test_claims_and_saved_results_know_that_lower_is_better(tmp_path):
    def gap(truths, answers):
        return abs(truths - answers)

    methods = {"poor": lambda row: 0, "good": lambda row: 2 * row["x"]}
    lab.compare(methods, LINE, gold="y", metric=gap, higher_is_better=False).save(
        tmp_path / "r.json"
    )
    tables = {"t": lab.Result.load(tmp_path / "r.json", metric=gap).table()}
    claims = [
        Claim("", "direction", "t", {"method": "good"}),
        Claim("", "level", "t", {"method": "poor"}, "gap", 99),
    ]
    assert verdicts(claims, tables)["verdict"].tolist() == ["holds", "reached"]


def test_a_metric_is_probed_once_for_the_same_answers_and_again_for_changed_ones():
    calls = []

    def error(truths, answers):
        calls.append(answers)
        return np.mean(abs(truths - answers))

    table = pd.DataFrame({"gold": [1.0, 2.0, 3.0, 4.0]})
    result = lab.compare({"two": lambda row: 2.0}, table, metric=error)
    first = result.table()
    calls.clear()
    assert result.table().equals(first)
    assert len(calls) == 1  # for the score itself

    result.predictions.loc[0, "predicted"] = np.inf
    with pytest.raises(lab.LabError, match="NaN or infinite"):
        result.table()
