"""`lab train` and `lab classify` on few labels, uneven classes and texts unlike the training."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.special import softmax
from sklearn.calibration import calibration_curve
from sklearn.naive_bayes import ComplementNB

import lab
from lab.data.outputs import write_rows
from lab.evaluate.validation import reliability
from lab.jobs.classify import NOTHING_KNOWN
from lab.methods.classification import balancing, blending, cross_validation, linear
from lab.methods.classification.terms import METHODS
from lab.methods.learners import TextClassifier

TITLES = lab.load("thucnews-fulltext", sample=True)[["title", "label"]]
SIX = pd.DataFrame(
    {
        "title": ["主队进球赢得比赛", "球队夺得联赛冠军", "教练称赞球员", "银行下调贷款利率", "股票基金上涨", "存款利率上调"],
        "label": ["体育"] * 3 + ["财经"] * 3,
    }
)  # fmt: skip


def generated(sizes, seed):
    """Titles of 12 characters. A fifth are from the class's own 60, and the rest from all 400."""
    random, rows = np.random.default_rng(seed), []
    for label, size in enumerate(sizes):
        own = random.random((size, 12)) < 0.2
        codes = np.where(
            own,
            random.integers(60, size=own.shape) + 60 * label,
            random.integers(400, size=own.shape),
        )
        rows += [("".join(map(chr, row + 0x5000)), str(label)) for row in codes]
    return pd.DataFrame(rows, columns=["title", "label"])


def test_a_small_class_is_not_given_up_and_scores_are_probabilities():
    train, test = generated([950, 50], 0), generated([500, 500], 1)
    found = lab.classify(lab.train(train, folds=0)[0], test)
    right = found["label"] == test["label"]
    assert right.groupby(test["label"]).mean().min() > 0.65
    assert found["score"].mean() == pytest.approx(right.mean(), abs=0.05)


def test_a_slip_of_a_label_takes_no_other_classs_rows():
    train, test = generated([200, 200, 1], 0), generated([200, 200], 1)
    assert (TextClassifier().fit(train, train["label"]).predict(test) == "2").mean() < 0.01


@pytest.mark.parametrize("method", METHODS)
def test_random_labels_give_low_scores_even_with_copies(method):
    labels = np.random.default_rng(0).integers(3, size=len(TITLES))
    train = pd.concat([TITLES.assign(label=labels)[::2]] * 3)
    scores = TextClassifier(method).fit(train, train["label"]).predict_proba(TITLES[1::2])
    assert scores.max(axis=1).mean() < 0.5


def test_the_blend_recovers_the_factors_behind_the_labels():
    random = np.random.default_rng(0)
    margins = random.normal(size=(5000, 4, 3))
    y = (margins @ [2, 0.5, -1] + random.gumbel(size=(5000, 4))).argmax(axis=1)
    found = blending.fit_factors(margins * [1, 1, -1], y, np.ones(5000), np.ones(3))
    assert found == pytest.approx([2, 0.5, 1], abs=0.1)
    assert blending.fit_factors(margins, y, np.ones(5000), np.ones(3))[2] < 0.01


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 12)), min_size=1, max_size=40))
def test_no_fold_parts_copies_repeats_a_page_or_empties_a_class(pages):
    labels, groups = np.array(pages).T
    y = np.unique(labels, return_inverse=True)[1]
    folds = list(cross_validation.fold_masks(y, groups))
    assert np.max(sum(folds)) <= 1
    for held in folds:
        assert set(y[~held]) == set(y) and not set(groups[held]) & set(groups[~held])


def test_the_sparse_bayes_is_scikit_learns_but_for_a_constant_a_term():
    counts = sparse.csr_array(np.random.default_rng(0).poisson(0.4, (30, 20)).astype(float))
    y = np.repeat([0, 1, 2], [15, 10, 5])
    bayes = linear.fit_classifiers("best", counts, y, np.zeros(20, int))[1]
    theirs = ComplementNB(alpha=0.1).fit(
        linear._tf_idf(counts, bayes.idf), y, balancing.balanced_weights(y)
    )
    gaps = theirs.feature_log_prob_.T - bayes.weights.toarray() - bayes.common
    np.testing.assert_allclose(np.diff(gaps, axis=1), 0, atol=1e-5)


def test_the_stored_weights_give_the_softmax_of_the_dense_ones():
    model = TextClassifier().fit(TITLES, TITLES["label"]).model_
    dense = sparse.csr_array((model.weights, model.columns, model.offsets)).toarray() + model.common
    rows, _, values, coverage = model._vectorise([title := TITLES["title"][0] + "龘"])
    assert 0.9 < coverage < 1
    expected = softmax(coverage * (values @ dense[rows] + model.bias)) * (1 - model.doubt)
    expected += model.doubt / len(model.classes)
    np.testing.assert_allclose(model.scores({"title": title}), expected)


def test_reliability_agrees_with_scikit_learn():
    score, draw = np.random.default_rng(0).random((2, 500))
    table = reliability(pd.DataFrame({"score": score, "correct": draw < score}))
    expected = calibration_curve(draw < score, score, n_bins=10)
    np.testing.assert_allclose(table[["accuracy", "score"]].T, expected)


@pytest.mark.parametrize("method", METHODS)
def test_an_unknown_text_gets_no_label_but_a_reason(method, lab_command):
    lab.train(
        pd.concat([SIX, pd.DataFrame({"title": ["the NBA"], "label": ["体育"]})]),
        "model",
        method=method,
        folds=0,
    )
    Path("new.txt").write_text("Quick brown fox then bathe\n", encoding="utf-8")
    assert lab_command("classify", "model", "new.txt", "-o", "out.csv").exit_code == 0
    row = pd.read_csv("out.csv", keep_default_na=False).iloc[0]
    assert row.tolist() == [1, "", "", NOTHING_KNOWN, "Quick brown fox then bathe"]


def test_neither_few_pages_nor_few_known_words_give_certainty():
    model, _ = lab.train(SIX, folds=0)
    texts = pd.DataFrame(
        {"title": ["球队", "球队 lorem ipsum dolor sit amet sed do eiusmod tempor ut"]}
    )
    sure, doubtful = lab.classify(model, texts)["score"]
    assert doubtful < sure <= round(1 - 0.5 / 7, 4)  # six pages leave a doubt of one in seven


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("learnt", "other"), [("title", "text"), ("text", "title")])
def test_a_row_is_read_by_whichever_field_says_something(method, learnt, other):
    model, _ = lab.train(SIX.rename(columns={"title": learnt}), method=method, folds=0)
    rows = pd.DataFrame({learnt: "转载", other: ["球队的教练谈比赛", "银行的存款利率"]})
    assert lab.classify(model, rows)["label"].tolist() == ["体育", "财经"]


def trained(lab_command, table, *words):
    table.to_csv("labelled.csv", index=False)
    result = lab_command("train", "labelled.csv", "-o", "model", *words)
    assert result.exit_code == 0
    return result.stdout


def test_one_page_a_class_gives_no_score(lab_command):
    said = trained(lab_command, TITLES.groupby("label").head(1))
    assert "too few" in said and "accuracy" not in said and "recall" not in said


def test_a_few_pages_give_no_interval(lab_command):
    said = trained(lab_command, SIX)
    assert "3 folds" in said and "[" not in said and "too few for an interval" in said


def test_each_class_has_its_recall_and_the_small_ones_are_named(lab_command):
    table = generated([60, 12, 1], 0)
    lines = trained(lab_command, table, "--plot", "scores.png").splitlines()
    (score,) = lab.train(table)[1].to_dict("records")
    classes = pd.DataFrame(score["classes"])
    assert (classes["pages"].tolist(), score["pages"]) == ([60, 12], 72)
    assert classes["recall"] @ classes["pages"] / 72 == pytest.approx(score["accuracy"])
    assert [line.split()[1] for line in lines[2:4]] == [f"{r:.3f}" for r in classes["recall"]]
    assert lines[4].startswith("Too small to trust") and lines[4].endswith(": 1.")
    assert lines[5].startswith("Too small to score") and lines[5].endswith(": 2.")
    assert Path("scores.png").read_bytes().startswith(b"\x89PNG")
    trained(lab_command, table, "--plot", "scores.png", "--folds", 2)
    Path("scores.png").write_bytes(b"a photograph")
    assert (
        lab_command("train", "labelled.csv", "-o", "model", "--plot", "scores.png").exit_code == 2
    )


@settings(max_examples=15)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["球队", "球队！", "银行", "股票 涨", "a", "?"]),
            st.sampled_from("甲乙丙"),
        ),
        min_size=2,
        max_size=8,
    )
)
def test_any_tiny_table_trains_or_is_refused(rows):
    table = pd.DataFrame(rows, columns=["title", "label"])
    if table["label"].nunique() > 1:
        model, score = lab.train(table)
        assert model.scores({"title": "球队"}).sum() == pytest.approx(1)
        assert score.empty or 0 <= score["accuracy"][0] <= 1


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_unsure_rows_are_filled_in_and_trained_on(lab_command, suffix):
    trained(lab_command, SIX.rename(columns={"title": "题"}), "--column", "title=题")
    titles = [
        "球队夺得冠军",
        "=球员的存款",
        "=球员的存款 ",
        "???",
        "银行利率上调",
        "雾霾预警",
        "台风登陆",
    ]
    pd.DataFrame({"title": titles, "text": "。"}).to_csv("new.csv", index=False)
    out, command = Path("next" + suffix), ["classify", "model", "new.csv", "--unsure", 2, "-o"]
    assert lab_command(*command, out).exit_code == 0
    rows = lab.classify("model", "new.csv", unsure=2)
    assert list(rows) == ["id", "label", "guess", "score", "title", "text"]
    assert (rows["id"].tolist(), set(rows["label"])) == (["6", "2"], {""})

    write_rows(rows.assign(label=["天气", ""]).to_dict("records"), list(rows), out)
    filled = out.read_bytes()
    for again in (command, command[:3] + command[5:]):
        assert "your labels" in lab_command(*again, out).output and out.read_bytes() == filled
    said = lab_command("train", "labelled.csv", out, "-o", "model", "--column", "title=题").output
    assert "3 classes" in said and "天气" in said


def test_a_few_short_texts_do_not_win_every_title_for_their_class():
    train, test = generated([600, 600], 0), generated([100, 100], 1)
    texts = train.groupby(["label", train.index // 20])["title"].sum().reset_index("label")
    texts = pd.concat([texts, train[:5]]).rename(columns={"title": "text"})
    found = TextClassifier().fit(texts, texts["label"]).predict(test)
    assert (found == test["label"]).groupby(test["label"]).mean().min() > 0.6


def test_one_particle_is_not_sure_and_an_unseen_word_decides_nothing():
    odd = pd.DataFrame({"title": ["下雨了"], "label": ["天气"]})
    model = lab.train(pd.concat([TITLES, odd]), folds=0)[0]
    found = lab.classify(model, pd.DataFrame({"title": ["了", "的", "比赛鼙鼓"]}), explain=True)
    assert found["score"][:2].max() < 0.6
    assert found["words"][2] == "比赛"


def test_labels_that_a_spreadsheet_changed_are_joined_or_named(caplog):
    first = SIX.assign(label=["01"] * 3 + ["1.10"] * 3)
    later = pd.DataFrame({"id": ["7", "8"], "label": ["1", "1.1"], "guess": "", "score": ""})
    model, _ = lab.train([first, later.assign(title=["球队夺得联赛冠军", "股票基金上涨"])])
    assert model.classes == ["01", "1.1", "1.10"]
    assert "new in the rows from --unsure: 1.1." in caplog.text
    assert "One text has two labels, at the ids 5, 8." in caplog.text
