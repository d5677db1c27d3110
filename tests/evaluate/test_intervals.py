"""Intervals and paired tests on scores as skewed as the real sites', and on unequal selections."""

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score

import lab
from lab import paths
from lab.evaluate import scorers, statistics
from lab.evaluate.claims import Claim
from lab.evaluate.statistics import ratio
from lab.evaluate.tasks import Classification, Trees, mean_of
from lab.methods.learners import BodyExtractor, ParentRanker


@pytest.fixture(autouse=True)
def few_resamples(monkeypatch):
    monkeypatch.setattr(statistics, "RESAMPLES", 500)
    monkeypatch.setattr(scorers, "RESAMPLES", 150)


def by_site(file):
    return pd.read_csv(paths.REFERENCE / "real" / file, index_col="site")


PARENTS = by_site("our_trees/parents_by_site.csv")
DRIFT = by_site("link_analysis/drift_by_site.csv")


def drawn(scores, draws=400):
    """Twenty sites at a time, from the real ones."""
    rows = np.random.default_rng(0).integers(len(scores), size=(draws, 20))
    return [np.c_[scores.to_numpy()[each], np.ones(20)] for each in rows]


@pytest.mark.parametrize(("scores", "baseline"), [(PARENTS, "paper, repaired"), (DRIFT, "HITS")])
def test_intervals_cover_the_real_sites_means_and_differences(scores, baseline):
    for method, own in scores.items():
        mean, gap = own.mean(), own.mean() - scores[baseline].mean()
        covered = []
        for seed, (a, b) in enumerate(zip(drawn(own), drawn(scores[baseline]), strict=True)):
            low, high = statistics.interval(a, ratio, seed)
            gap_low, gap_high = statistics.paired_interval(a, b, ratio, seed)
            covered.append((low <= mean <= high, gap_low <= gap <= gap_high))
        print(method, np.mean(covered, axis=0))
        assert np.mean(covered, axis=0).min() >= 0.92, method


def test_small_errors_are_not_taken_for_shares():
    def bounds(unit):
        methods = {"a": lambda _: np.linspace(1, 2, 12) * unit}
        return lab.compare(methods, Given(False)).table()[["low", "high"]].to_numpy() / unit

    assert bounds(0.1) == pytest.approx(bounds(1000))


def test_a_users_metric_is_not_certain_of_a_flawless_method_nor_passes_1():
    table = pd.DataFrame({"x": range(20), "gold": [0, 1] * 10})
    methods = {
        "right": lambda row: row["x"] % 2,
        "nearly": lambda row: row["x"] % 2 * (row["x"] > 1),
    }
    assert lab.compare(methods, table, gold="gold", metric=accuracy_score).table()["low"][0] < 0.92
    assert lab.compare(methods, table, gold="gold", metric=f1_score).table()["high"].max() <= 1


class Given:
    """A method is its list of scores."""

    def __init__(self, higher_is_better=True):
        self.metrics = {"score": mean_of("score", higher_is_better=higher_is_better)}

    def predict(self, method):
        scores = method(None)
        return pd.DataFrame({"score": scores, "unit": list("abcdefghijkl"[: len(scores)])})


@pytest.mark.parametrize(
    ("second", "difference", "pairs"),
    [
        ([0.9, 0.3, 0.5, 0.4], 0.15, 2),  # as many pages, but not the same: b and c are shared
        ([0.9, 0.3, 0.9, 0.9], 0.1, 1),
        ([0.9, 0.9, 0.9, 0.1], np.nan, 0),
    ],
)
def test_a_selection_by_score_is_paired_on_the_units_that_both_have(second, difference, pairs):
    methods = {"a": lambda _: [0.1, 0.2, 0.3, 0.9], "b": lambda _: second}
    row = lab.compare(methods, Given()).table(where="score < 0.6").iloc[1]
    assert row["difference"] == pytest.approx(difference, nan_ok=True)
    assert row["paired_units"] == pairs


def test_a_selection_may_lack_the_baseline_or_some_classes():
    pages = pd.DataFrame({"label": list("aabbcc") * 3, "title": [f"题{n}" for n in range(18)]})
    methods = {"a": lambda _, t: ["a"] * len(t), "b": lambda _, t: ["b"] * len(t)}
    for metric in (None, accuracy_score):
        result = lab.compare(methods, Classification(pages, folds=2), metric=metric)
        wrong = result.table("macro_recall" if metric is None else None, where="not correct")
        assert (wrong["difference"][1], wrong["paired_units"][1]) == (0, 6)
        assert result.table(where="method == 'b'")["difference"].isna().all()


def test_an_error_cut_to_nothing_holds_however_its_table_was_made():
    methods = {"old": lambda _: np.linspace(0.2, 0.5, 12), "new": lambda _: [0.0] * 12}
    errors, gains = (lab.compare(methods, Given(way)).table() for way in (False, True))
    tables = {
        "alone": errors,
        "extended": pd.concat([errors, pd.DataFrame({"method": ["paper"], "score": [0.1]})]),
        "merged": errors.merge(pd.DataFrame({"method": ["old", "new"], "year": [2000, 2020]})),
        "stacked": lab.stack({"x": errors, "y": errors}, "set").query("set == 'x'"),
        "mixed": lab.stack({"x": errors, "y": gains}, "set").query("set == 'x'"),
    }
    for name in tables:
        assert Claim("", "direction", name, {"method": "new"}).judge(tables)[-1] == "holds"
    bare = {"t": errors.drop(columns="better")}
    told = Claim("", "direction", "t", {"method": "new"}, higher_is_better=False)
    assert told.judge(bare)[-1] == "holds"

    def error_rate(truths, answers):
        return truths != answers

    table = pd.DataFrame({"x": range(12), "gold": range(12)})
    rivals = {"old": lambda row: 0, "new": lambda row: row["x"]}
    rates = {"t": lab.compare(rivals, table, gold="gold", metric=error_rate).table()}
    assert Claim("", "direction", "t", {"method": "new"}).judge(rates)[-1] == "holds"


@pytest.mark.parametrize(("failures", "verdict"), [(0, "reached"), (8, "not reached")])
def test_a_claim_of_all_can_be_reached(failures, verdict):
    table = statistics.column_means(
        pd.DataFrame({"m": np.arange(20) >= failures}), "method", "share"
    )
    assert Claim("", "level", "t", column="share", paper=1).judge({"t": table})[-1] == verdict


def test_seeds_reach_the_tree_and_body_learners():
    task = Trees(lab.load("sites", sample=True))
    assert task.fit(ParentRanker(seed=0)).weights_ != task.fit(ParentRanker(seed=1)).weights_
    pages = lab.load("magic-html-benchmark", sample=True).assign(
        group=lambda p: p.index.astype(str)
    )

    class Remembering(BodyExtractor):
        def fit(self, pages, bodies):
            seen.append((self.seed, tuple(bodies)))
            return self

        def read(self, pages):
            return [""] * len(pages)

    seen = []
    lab.compare({"ours": Remembering()}, pages, seeds=2)
    folds = [{bodies for seed, bodies in seen if seed == each} for each in (0, 1)]
    assert folds[0] and folds[1] and folds[0] != folds[1]
