"""Ordinary mistakes, each of which must give the right figure or a message."""

import pickle
import warnings
from functools import partial

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import ttest_1samp
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LinearRegression
from sklearn.metrics import (
    accuracy_score,
    adjusted_rand_score,
    d2_absolute_error_score,
    f1_score,
    mean_absolute_error,
    roc_auc_score,
)
from sklearn.mixture import GaussianMixture
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

import lab
from lab import store
from lab.display import tables
from lab.evaluate import scorers, splits, statistics
from lab.evaluate.tasks import (
    Classification,
    Clustering,
    Extraction,
    Search,
    Trees,
    confusion,
    mean_of,
    with_scores,
)
from lab.evaluate.tasks.choosing import as_task
from lab.methods import extraction, hierarchy
from lab.text.reuse import reusable

NEWS = lab.load("thucnews-fulltext", sample=True)
PAGES = lab.load("magic-html-benchmark", sample=True)[:6]
PEOPLE = lab.load("expert-pages", sample=True)
SITES = lab.load("sites", sample=True)
BITS = pd.DataFrame({"title": [f"{n % 2} {n}" for n in range(300)], "label": np.arange(300) % 2})
LINE = pd.DataFrame({"x": np.arange(40.0), "y": 2 * np.arange(40.0) + 1})


@pytest.fixture(autouse=True)
def quick(monkeypatch):
    monkeypatch.setattr(scorers, "RESAMPLES", 50)


def bits(test):
    return test["title"].str[0].astype(int)


def score(method, data, **options):
    return lab.compare({"mine": method}, data, **options).table().iloc[0]


def test_a_tables_own_labels_are_its_answers_and_not_the_gold():
    def always_sport(train, test):
        return pd.DataFrame({"id": range(len(test)), "label": "体育", "score": 0.5})

    result = lab.compare({"mine": always_sport}, NEWS)
    assert result.table()["accuracy"][0] == 0.1 and set(result.predictions["id"]) == set(NEWS["id"])


def test_lab_classify_is_a_method():
    def toolkit(train, test):
        return lab.classify(lab.train(train, folds=0)[0], test)

    task = Classification(NEWS[["title", "label"]], test=0.3)
    train, test = task.parts()
    expected = (toolkit(train, test)["label"].to_numpy() == test["label"].to_numpy()).mean()
    assert score(toolkit, task)["accuracy"] == expected < 1


@pytest.mark.parametrize("answers", [int, float, bool, str, np.int8])
@pytest.mark.parametrize("gold", [int, float, bool, str])
def test_a_label_is_the_same_in_any_type(answers, gold, monkeypatch):
    monkeypatch.setattr(scorers, "RESAMPLES", 5)
    table = BITS.assign(label=BITS["label"].astype(gold))[:10]
    result = lab.compare(
        {"a": lambda _, test: bits(test).astype(answers)},
        Classification(table),
        metric=accuracy_score,
    )
    assert result.table(also=("accuracy",)).loc[0, ["accuracy_score", "accuracy"]].tolist() == [
        1,
        1,
    ]
    by_row = {"a": lambda row: answers(int(row["title"][0])), "b": lambda row: int(row["title"][0])}
    assert lab.compare(by_row, table, gold="label", metric=accuracy_score).table()[
        "accuracy_score"
    ].tolist() == [1, 1]


def test_labels_that_differ_only_in_spelling_stay_apart():
    table = BITS.assign(label=BITS["label"].map({0: "01", 1: "1"}))
    assert score(lambda _, test: ["1"] * len(test), Classification(table))["accuracy"] == 0.5


def all_but_one(train, test):
    return [None if title == "1 7" else int(title[0]) for title in test["title"]]


def test_one_missing_answer_costs_one_item(tmp_path):
    result = lab.compare({"mine": all_but_one}, Classification(BITS))
    assert result.table().loc[0, ["accuracy", "missing_answers"]].tolist() == [299 / 300, 1]
    assert confusion(result.predictions).loc[1].tolist() == [0, 149, 1]
    result.save(tmp_path / "r.json")
    pd.testing.assert_frame_equal(lab.Result.load(tmp_path / "r.json").table(), result.table())
    assert score(all_but_one, Classification(BITS), metric=accuracy_score).iloc[1] == 299 / 300


def test_a_missing_answer_is_refused_where_no_answer_is_simply_wrong():
    with pytest.raises(lab.LabError, match=r"'mine' gave no answer for 1 of 300 items, such as 7"):
        score(
            all_but_one,
            Classification(BITS.assign(id=range(300))),
            metric=partial(f1_score, average="macro"),
        )


class TiedOnSeven(ClassifierMixin, BaseEstimator):
    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        one = bits(X).where(X["title"] != "1 7", 0.5)
        return np.column_stack([1 - one, one])


def test_a_tie_under_with_scores_costs_one_item():
    row = score(with_scores(TiedOnSeven()), Classification(BITS))
    assert (row["accuracy"], row["missing_answers"]) == (299 / 300, 1)


def test_probabilities_are_answers_only_to_a_metric_of_probabilities():
    result = lab.compare({"mine": lambda _, test: 0.2 + bits(test) / 2}, BITS, metric=roc_auc_score)
    assert result.table()["roc_auc_score"][0] == 1
    with pytest.raises(lab.LabError, match="labels that the gold never uses"):
        result.table("accuracy")


@pytest.mark.parametrize(
    ("answers", "message"),
    [
        (
            lambda test: dict(zip(test["title"], bits(test), strict=True)),
            "not one row in the index",
        ),
        (
            lambda test: test.assign(label=bits(test)).sort_values(
                "title", ascending=False, ignore_index=True
            ),
            "another order",
        ),
        (lambda test: np.eye(2)[bits(test)], "must give one label"),
        (lambda test: pd.DataFrame({"a": bits(test), "b": 0}), "Call the answers predicted"),
        (lambda test: None, "gave None for the 60 items"),
    ],
)
def test_answers_that_cannot_be_matched_are_refused(answers, message):
    with pytest.raises(lab.LabError, match=f"'mine' .*{message}"):
        score(lambda _, test: answers(test), Classification(BITS))


def test_numbers_that_may_be_positions_or_an_index_are_refused():
    shuffled = Clustering(BITS.sample(frac=1, random_state=0))
    assert score(bits, shuffled)["f1"] == 1
    with pytest.raises(lab.LabError, match="unclear which answer is whose"):
        score(lambda rows: bits(rows).sort_index(), shuffled)


@pytest.mark.parametrize(
    ("method", "data", "options", "message"),
    [
        (lambda _, test: ["体育。"] * len(test), NEWS, {}, "'体育。'.*Did it mean '体育'"),
        (
            lambda row: "体育。",
            NEWS,
            {"gold": "label", "metric": accuracy_score},
            "Did it mean '体育'",
        ),
        (lambda page: {"姓名": "王志强"}, PEOPLE, {}, "'姓名'.*The gold has.*'name'"),
        (lambda site: {"/" + page: "/" for page in site.ids}, SITES, {}, "page ids"),
    ],
)
def test_a_method_that_could_never_be_right_is_told_why(method, data, options, message):
    with pytest.raises(lab.LabError, match=f"'mine' answers only with.*{message}"):
        score(method, data, **options)


def test_some_unknown_labels_are_wrong_and_are_pointed_out(caplog):
    row = score(lambda _, test: bits(test).map({0: 0, 1: "one"}), Classification(BITS))
    assert row["accuracy"] == 0.5 and "'mine' gave 150 labels that the gold never" in caplog.text


def test_a_measure_of_clusters_takes_any_names():
    assert score(lambda row: 0, NEWS, gold="label", metric=adjusted_rand_score).iloc[1] == 0


def test_an_extractor_that_gives_none_scores_nothing_on_that_page():
    first = lab.Page(PAGES["html"][0]).text
    methods = {
        "all": extraction.all_text,
        "less one": lambda page: None if page.text == first else {"text": page.text},
    }
    result = lab.compare(methods, PAGES)
    assert result.of("less one")["f1"].tolist() == [0, *result.of("all")["f1"][1:]]
    assert result.table()["missing_answers"].tolist() == [0, 1]


class Errors:
    """A user's task, scored by an error."""

    metrics = {"error": mean_of("error", higher_is_better=False)}  # noqa: RUF012

    def predict(self, method):
        answers = [method(x) for x in LINE["x"]]
        errors = [abs(answer - y) for answer, y in zip(answers, LINE["y"], strict=True)]
        return LINE.assign(error=errors, unit=LINE.index)


def test_no_answer_wins_no_comparison_of_errors():
    def shy(x):
        return x if x < 3 else np.nan

    with pytest.raises(lab.LabError, match=r"'shy' has no error .* 37 of 40 items, such as 3"):
        lab.compare({"bold": lambda x: x, "shy": shy}, Errors())
    for metric in (mean_absolute_error, lambda truth, answer: np.nanmean(abs(truth - answer))):
        with pytest.raises(lab.LabError, match="'mine' gave no answer for 37 of 40"):
            score(lambda row: shy(row["x"]), LINE, gold="y", metric=metric, higher_is_better=False)


def test_a_users_task_that_fails_on_an_answer_says_which():
    with pytest.raises(
        lab.LabError, match=r"'mine' last answered None to 39.0, .* line \d+ of test_wrong"
    ):
        score(lambda x: None, Errors())


@pytest.mark.parametrize("change", [lambda items: items[:-1], lambda items: items.assign(gold=0)])
def test_a_users_task_must_score_every_method_on_the_same_gold(change):
    class Trusting:
        metrics = Errors.metrics

        def predict(self, method):
            return method(LINE.assign(gold=LINE["y"], predicted=0, error=0, unit=LINE.index))

    with pytest.raises(lab.LabError, match="'b' is not scored on the same items as 'a'"):
        lab.compare({"a": lambda items: items, "b": change}, Trusting())


def test_an_estimator_in_a_users_task_is_itself_and_spoils_nothing():
    x = LINE[["x"]].to_numpy(copy=True)

    class Fitting:
        metrics = Errors.metrics

        def predict(self, method):
            assert isinstance(method, Pipeline) and not callable(method) and method[-1]
            answers = pickle.loads(pickle.dumps(clone(method))).fit(x, LINE["y"]).predict(x)
            assert cross_val_predict(method, x, LINE["y"]) == pytest.approx(answers)
            return LINE.assign(error=abs(answers - LINE["y"]), unit=LINE.index)

    in_place = make_pipeline(StandardScaler(copy=False), LinearRegression())
    assert score(in_place, Fitting())["error"] == pytest.approx(0, abs=1e-9)
    assert x[:, 0].tolist() == LINE["x"].tolist()


def test_a_reused_result_is_each_callers_own():
    @reusable()
    def characters(title):
        return list(title)

    def popping(train, test):
        return [characters(title).pop(0) for title in test["title"]]

    table = lab.compare({"a": popping, "b": popping}, Classification(BITS), reuse=True).table()
    assert table["accuracy"].tolist() == [1, 1]


def test_a_changed_site_is_what_its_method_goes_on_with_and_no_other(monkeypatch):
    monkeypatch.setattr(store, "_version", "1")
    monkeypatch.setattr(store, "MIN_SECONDS_TO_KEEP", 0)
    paper = partial(hierarchy.paper_tree, repair=True)

    def without_links(site):
        for targets in site.outlinks.values():
            targets.clear()
        return paper(site)

    methods = {
        "first": paper,
        "cut": without_links,
        "flat": hierarchy.all_under_home,
        "again": paper,
    }
    for order in (methods, dict(reversed(methods.items())), {"cut": without_links} | methods):
        scores = lab.compare(order, SITES).table().set_index("method")["parent_accuracy"]
        assert scores["first"] == scores["again"] != scores["cut"] == scores["flat"]


def test_lab_trees_table_is_a_tree():
    def as_table(site):
        return pd.Series(hierarchy.url_prefix(site)).rename_axis("id").reset_index(name="parent")

    assert (
        lab.compare({"a": hierarchy.url_prefix, "b": as_table}, SITES).table()["difference"][1] == 0
    )


def test_a_home_page_may_be_its_own_gold_parent_and_no_other_page_may():
    rooted = SITES.assign(parent=SITES["parent"].mask(SITES["id"] == SITES["home"], SITES["id"]))
    assert score(hierarchy.url_prefix, rooted).equals(score(hierarchy.url_prefix, SITES))
    with pytest.raises(lab.LabError, match="is its own ancestor"):
        score(hierarchy.url_prefix, Trees(SITES.assign(parent=SITES["id"])))


def test_a_ranking_is_the_same_on_any_scale():
    def logarithm(query):
        with np.errstate(divide="ignore"):
            return np.log(query.similarity)

    methods = {
        "plain": lambda query: query.similarity,
        "tiny": lambda query: query.similarity * 1e-15,
        "log": logarithm,
    }
    assert lab.compare(methods, Search(SITES)).table()["precision"].nunique() == 1


def test_the_task_is_named_and_is_asked_for_where_two_fit():
    assert repr(lab.compare({"a": DummyClassifier()}, NEWS)).startswith("Task: Classification")
    with pytest.raises(lab.LabError, match=r"Classification.without_copies\(table\) or Clustering"):
        lab.compare({"a": DummyClassifier()}, NEWS.assign(replies=3))


def test_a_users_columns_are_not_taken_for_ours():
    odd = PAGES.assign(method="GET", seed=range(6), unit="kg", f1=2.0)
    result = lab.compare({"mine": extraction.all_text}, odd)
    assert result.table().iloc[0].equals(score(extraction.all_text, PAGES))
    assert set(result.predictions["unit_"]) == {"kg"}
    study = lab.ablate(
        lambda row, p=1: p * row["x"],
        LINE,
        {"p": [1, 2]},
        design="grid",
        gold="y",
        metric=mean_absolute_error,
    )
    assert study.table()["p_"].tolist() == [1, 2] and study.table()["p"][1] < 0.05 and study.plot()


def gap(truths, answers):
    return abs(truths - answers)


def rmse(truths, answers):
    return np.sqrt(np.mean((truths - answers) ** 2))


def no_error(truths, answers):
    return truths == answers


def bias(truths, answers):
    return answers - truths


@pytest.mark.parametrize("metric", [lambda truth, answer: abs(truth - answer), gap, no_error, bias])
def test_a_metrics_direction_is_not_guessed(metric):
    with pytest.raises(lab.LabError, match="higher_is_better"):
        score(lambda row: row["x"], LINE, gold="y", metric=metric)


@pytest.mark.parametrize(
    ("metric", "lower"),
    [
        (rmse, True),
        (mean_absolute_error, True),
        (d2_absolute_error_score, False),
        (lambda t, a: t == a, False),
    ],
)
def test_an_evident_direction_need_not_be_given(metric, lower):
    assert ("better" in score(lambda row: row["x"], LINE, gold="y", metric=metric)) == lower


def test_a_saved_direction_is_not_lent_to_another_metric(tmp_path):
    lab.compare({"a": lambda _, test: bits(test)}, BITS).save(tmp_path / "r.json")
    assert "better" in lab.Result.load(tmp_path / "r.json", metric=mean_absolute_error).table()


@settings(max_examples=25)
@given(st.integers(2, 10), st.integers(10, 40), st.integers(0, 99))
def test_thinning_draws_each_fold_anew_and_keeps_every_class(classes, size, seed):
    pages = pd.DataFrame({"label": np.arange(classes).repeat(100)})
    whole = splits.folds(pages, 5, seed)
    small, large = (splits.limit_training(whole, pages["label"], n, seed) for n in (size, size + 9))
    for (kept, _), (more, _), (train, _) in zip(small, large, whole, strict=True):
        assert len(kept) == size and set(kept) < set(more) <= set(train)
        assert pages["label"][kept].nunique() == classes
    places = {
        tuple(np.searchsorted(train, kept))
        for (kept, _), (train, _) in zip(small, whole, strict=True)
    }
    assert len(places) == 5


def test_a_ratio_is_no_share():
    seconds = np.random.default_rng(0).uniform(1, 2, 20)
    assert statistics.interval(np.c_[seconds, seconds], statistics.ratio, kind="amount") == (1, 1)


@settings(max_examples=30)
@given(st.integers(2, 12), st.integers(0, 2), st.sampled_from([None, accuracy_score]))
def test_shares_differ_by_at_most_one(count, slips, metric):
    def nearly(train, test):
        return bits(test) ^ (test.index < slips)

    methods = {"wrong": lambda _, test: 1 - bits(test), "nearly": nearly}
    result = lab.compare(methods, Classification(BITS[: 2 * count], folds=2), metric=metric)
    for baseline in methods:
        row = result.table(baseline=baseline).dropna(subset="difference").iloc[0]
        assert -1 <= row["difference_low"] <= row["difference"] <= row["difference_high"] <= 1


OUR_NAMES = [
    "low",
    "high",
    "label",
    "p",
    "p_holm",
    "seconds",
    "wins",
    "difference",
    "difference_low",
    "difference_high",
    "f1",
    "a_b",
    "method",
    "data",
]


@settings(max_examples=40)
@given(st.lists(st.sampled_from(OUR_NAMES), min_size=2, max_size=6, unique=True))
def test_classes_and_methods_may_have_any_of_our_names(names):
    items = pd.DataFrame({"label": names * 3, "predicted": names * 2 + names[:1] * len(names)})
    counts = confusion(items)
    shown = tables.readable(counts.reset_index())
    assert list(shown)[1:] == sorted(names)
    assert shown.iloc[:, 1:].to_numpy().tolist() == counts.astype(str).to_numpy().tolist()
    methods = dict.fromkeys(names, lambda _, test: bits(test))
    scores = lab.compare(methods, Classification(BITS[:20])).scores("accuracy", "label")
    assert tables.readable(scores).iloc[0, 1:].to_dict() == dict.fromkeys(names, "1.000")


@pytest.mark.parametrize("suffix", [".md", ".tex", ".csv"])
def test_such_a_table_is_exported_as_it_is(tmp_path, suffix):
    counts = confusion(pd.DataFrame({"label": ["high", "label", "low", "p"], "predicted": "p"}))
    lab.export(counts[["label", "low", "high", "p"]], path := tmp_path / f"t{suffix}")
    text = path.read_text("utf-8")
    assert "[0" not in text and "interval" not in text and text.count("high") == 2


@pytest.mark.parametrize(
    ("metric", "same"),
    [
        (adjusted_rand_score, lambda b: 1 - b),
        (adjusted_rand_score, str),
        (roc_auc_score, lambda b: b + 100),
    ],
)
def test_a_p_value_ignores_what_its_metric_ignores(metric, same):
    rng, truths = np.random.default_rng(0), np.arange(200) % 2
    a, b = (truths ^ (rng.random(200) < 0.15) for _ in "ab")
    table = pd.DataFrame({"gold": truths, "a": a / 2 + 0.1, "b": b})
    methods = {
        "a": lambda row: row["a"],
        "b": lambda row: row["b"] / 2 + 0.2,
        "same": lambda row: same(row["b"] / 2 + 0.2),
    }
    with warnings.catch_warnings(action="ignore"):
        p = lab.compare(methods, table, metric=metric).table()["p"]
    assert p[1] == pytest.approx(p[2]) and p[1] > 0.05


def test_the_test_on_resamples_is_students_for_a_mean():
    gaps = np.random.default_rng(0).normal(0.3, 1, 30)
    resampled = np.random.default_rng(1).choice(gaps, (20_000, 30)).mean(axis=1)
    expected = ttest_1samp(gaps, 0).pvalue
    assert statistics.bootstrap_p(gaps.mean(), resampled, 30) == pytest.approx(expected, rel=0.05)


def test_a_mixture_is_fitted_once_as_any_clusterer_is():
    blobs = pd.DataFrame(
        {"x": np.arange(60) % 3 * 10 + np.arange(60) / 60, "gold": np.arange(60) % 3}
    )
    assert score(GaussianMixture(3, random_state=0), blobs, metric=adjusted_rand_score).iloc[1] == 1


def test_seeds_reach_the_global_generators_and_leave_an_ablated_seed_alone():
    def guess(train, test):
        return np.random.randint(2, size=len(test))

    state = np.random.get_state()[1].copy()
    assert score(guess, BITS, seeds=2).equals(score(guess, BITS, seeds=2))
    assert (np.random.get_state()[1] == state).all()
    chance = make_pipeline(DummyClassifier(strategy="uniform"))
    full, short = (
        lab.ablate(chance, BITS, {name: [1, 2]}, seeds=2).table()["accuracy"]
        for name in ("dummyclassifier__random_state", "random_state")
    )
    assert full.equals(short) and full.nunique() == 3


def test_no_variant_inherits_what_another_did_to_a_setting():
    def once(row, seen, idle=1):
        is_new = row["x"] not in seen
        seen.add(row["x"])
        return is_new * row["x"]

    study = lab.ablate(
        once, LINE, {"seen": [set()], "idle": 2}, gold="y", metric=mean_absolute_error
    )
    assert study.table()["difference"][1] == 0


def test_a_curve_ends_where_the_training_data_does():
    study = lab.ablate(
        DummyClassifier(), BITS[["title", "label"]], {"train_size": [20, 1000, 5000]}, design="grid"
    )
    assert study.table()["train_size"].tolist() == [20, 240]


@pytest.mark.filterwarnings("ignore:.*inplace")
def test_a_list_is_refused_if_its_table_was_sorted_in_place():
    def sorting(train, test):
        test.sort_values("title", inplace=True)
        return bits(test)

    assert score(sorting, Classification(BITS))["accuracy"] == 1
    with pytest.raises(lab.LabError, match="'mine' reordered"):
        score(lambda *parts: sorting(*parts).tolist(), Classification(BITS))


@pytest.mark.parametrize("off", [0, 1])
def test_a_distance_is_no_share_though_it_is_0_or_1(off):
    row = score(
        lambda row: row["y2"] + off, LINE.assign(y2=LINE["y"]), gold="y", metric=mean_absolute_error
    )
    assert (row["low"], row["high"]) == pytest.approx((off, off))


def test_pages_that_share_an_id_are_still_units_of_their_own():
    pages = pd.DataFrame(
        {"id": [1, 1, 2, 2], "html": [f"<p>{c}</p>" for c in "甲乙丙丁"], "text": list("甲乙丙丁")}
    )
    row = lab.compare({"none": lambda page: "", "all": extraction.all_text}, pages).table().iloc[1]
    assert (row["f1"], row["wins"]) == (1, 4)


def test_tables_of_two_metrics_do_not_lend_each_other_intervals():
    parts = {name: pd.DataFrame({name: [0.5], "low": 0.4, "high": 0.6}) for name in ("mae", "r2")}
    assert list(tables.readable(lab.stack(parts, "of"))) == ["of", "mae", "low", "high", "r2"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lab.compare([DummyClassifier()], BITS), "must be a dict"),
        (lambda: lab.compare({"a": DummyClassifier}, BITS), r"as in DummyClassifier\(\)"),
        (lambda: lab.compare({"a": DummyClassifier()}, BITS, seeds=[-1]), "seeds must be"),
        (lambda: lab.compare({"a": DummyClassifier()}, BITS).table(where="label"), "no condition"),
        (
            lambda: lab.compare({"a": DummyClassifier()}, BITS).table(where="label == @k"),
            "cannot be read",
        ),
        (
            lambda: lab.compare({"a": hierarchy.url_prefix}, SITES[["id", "html", "parent"]]),
            "column site",
        ),
    ],
)
def test_a_slip_in_the_call_gets_a_message(call, message):
    with pytest.raises(lab.LabError, match=message):
        call()


def test_numbers_may_name_methods_and_columns_and_masks_may_split():
    table, early = LINE[["y", "x"]].set_axis([0, 1], axis=1), np.arange(40) < 30
    methods = {1: lambda row: row[1], 0: lambda row: 2 * row[1]}
    result = lab.compare(
        methods, table, 1, gold=0, metric=mean_absolute_error, cv=[(early, ~early)]
    )
    assert result.table(baseline=0, also="seconds")["difference"][0] == 34.5


def test_a_function_may_take_arrays_and_any_keyword():
    def line(row, weights=np.ones(2), **options):  # noqa: B008
        return weights.sum() * row["x"] + options["offset"]

    study = lab.ablate(
        line,
        LINE,
        {"weights": {"none": np.zeros(2)}, "offset": [1, 0]},
        gold="y",
        metric=mean_absolute_error,
    )
    assert study.table()["mean_absolute_error"].tolist() == [0, 39, 1]


def test_a_users_groups_stay_whole_when_copies_are_dropped():
    titles = [f"{word}第{number}号" for word in ("甲乙丙", "丁戊己") for number in range(10)]
    pages = pd.DataFrame({"title": titles, "label": ["a", "b"] * 10, "group": list("vwxyz") * 4})
    task = Classification.without_copies(pages, folds=2)
    for train, test in task.splits:
        assert set(pages["group"].iloc[train]).isdisjoint(pages["group"].iloc[test])


def test_a_comparisons_seed_draws_the_folds_of_any_task():
    assert as_task(lab.load("expert-pages", sample=True), seed=3).seed == 3


def test_a_page_without_an_address_is_scored_with_the_others():
    pages = pd.DataFrame({"url": ["http://a.cn/1", None], "html": "<p>正文</p>", "text": "正文"})
    table = lab.compare({"all": lambda page: page.text}, Extraction(pages)).table()
    assert table["f1"].item() == 1 and table["low"].notna().all()  # an interval needs two pages
