import io
import json
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import lab
from lab.jobs.models import load_model, save_model
from lab.methods.classification.terms import METHODS
from lab.methods.classification.training import TextClassifier
from lab.methods.keyword_weights import keyword_classifier
from lab.methods.svm import word_svm
from lab.methods.title_bayes import title_classifier
from lab.text.normalise import canonical

NEWS = lab.load("thucnews-fulltext", sample=True)
TRAIN, TEST = NEWS[::2], NEWS[1::2]


@pytest.fixture(scope="module", params=METHODS)
def saved(request, tmp_path_factory):
    model = TextClassifier(request.param).fit(NEWS, NEWS["label"]).model_
    path = tmp_path_factory.mktemp("models") / "model"
    save_model(model, path)
    return model, load_model(path)


@settings(max_examples=25)
@given(st.text() | st.sampled_from(TEST["title"].tolist()))
def test_a_saved_and_loaded_model_predicts_the_same(saved, text):
    model, loaded = saved
    np.testing.assert_array_equal(model.scores({"title": text}), loaded.scores({"title": text}))
    assert np.isfinite(model.scores({"title": text})).all()


def test_the_deciding_words_are_the_classs_own(saved):
    page = {"title": "今天的联赛中主队球员进球，球迷为球队夺冠欢呼"}
    assert saved[0].classes[saved[0].scores(page).argmax()] == "体育"
    assert saved[0].deciding_words(page, "体育")[0] in (
        "联赛",
        "主队",
        "球员",
        "进球",
        "球迷",
        "球队",
        "夺冠",
    )


@pytest.mark.parametrize(
    ("method", "reference"),
    [("paper", title_classifier()), ("keywords", keyword_classifier()), ("svm", word_svm())],
)
@pytest.mark.parametrize("classes", [2, 10])
def test_the_stored_form_answers_as_the_notebooks_estimator_does(method, reference, classes):
    train = TRAIN[TRAIN["label"].isin(TRAIN["label"].unique()[:classes])]
    texts, unseen = train["text"].map(canonical), TEST["text"].map(canonical)
    expected = reference.fit(texts, train["label"]).predict(unseen)
    assert (
        TextClassifier(method).fit(texts, train["label"]).predict(unseen).tolist()
        == expected.tolist()
    )


def test_train_and_classify_from_the_command_line(lab_command):
    TRAIN.to_csv("train.csv", index=False)
    TEST.drop(columns="label").to_csv("new.csv", index=False)
    assert (
        "Cross-validated accuracy 0."
        in lab_command("train", "train.csv", "-o", "news.model").output
    )
    assert (
        lab_command("classify", "news.model", "new.csv", "-o", "out.csv", "--explain").exit_code
        == 0
    )
    found = pd.read_csv("out.csv")
    assert list(found) == ["id", "label", "score", "words", "error", "title"]
    assert (found["label"] == TEST["label"].to_numpy()).mean() > 0.8


def test_one_folder_a_class_in_html_or_text(tmp_path):
    for page in TRAIN[:45].itertuples():
        folder = tmp_path / "corpus" / page.label
        folder.mkdir(parents=True, exist_ok=True)
        html = f"<title>{page.title}</title><p>{page.text}</p>"
        name, content = (
            (f"{page.id}.html", html) if page.Index % 4 else (f"{page.id}.txt", page.text)
        )
        (folder / name).write_text(content, encoding="gb18030")
    model, score = lab.train(tmp_path)
    assert (model.classes, score["pages"][0]) == (sorted(set(TRAIN["label"][:45])), 45)
    found = lab.classify(model, tmp_path / "corpus")
    assert found["label"].tolist() == [name.split("/")[0] for name in found["id"]]


def rewritten(path, name, content):
    with ZipFile(path) as archive:
        parts = {member: archive.read(member) for member in archive.namelist()} | {name: content}
    with ZipFile(path, "w") as archive:
        for member, data in parts.items():
            archive.writestr(member, data)


def as_npy(array):
    np.save(buffer := io.BytesIO(), array)
    return buffer.getvalue()


class Trap:
    def __reduce__(self):
        return open, ("sprung", "w")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-200]), "damaged"),
        (
            lambda path: path.write_bytes(path.read_bytes()[:900] + b"x" + path.read_bytes()[901:]),
            "damaged",
        ),
        (lambda path: rewritten(path, "bias.npy", as_npy(np.zeros(99))), "damaged"),
        (lambda path: rewritten(path, "bias.npy", as_npy(np.array([Trap()]))), "damaged"),
        (
            lambda path: rewritten(
                path, "header.json", json.dumps({"format": "lab-classifier", "version": 3})
            ),
            "version 3",
        ),
    ],
)
def test_a_damaged_model_is_one_sentence_and_runs_no_code(lab_command, damage, message):
    lab.train(TRAIN[:30], "model", folds=0)
    damage(Path("model"))
    Path("new.txt").write_text("足球", encoding="utf-8")
    result = lab_command("classify", "model", "new.txt", "-o", "out.csv")
    assert (result.exit_code, result.output.count("\n"), message in result.output) == (2, 1, True)
    assert not Path("sprung").exists() and not Path("out.csv").exists()


def test_a_single_class_is_refused_and_tiny_sets_still_train():
    with pytest.raises(lab.LabError, match="only the class"):
        lab.train(TRAIN[:5])
    model, score = lab.train(pd.DataFrame({"标题": ["足球比赛", "股票上涨"], "类别": ["01", "02"]}))
    assert (model.classes, score.empty) == (["01", "02"], True)


def test_spellings_of_one_label_are_one_class():
    table = pd.DataFrame(
        {"title": list("甲乙丙丁戊己"), "label": ["IT", "IT", "ｉｔ", "1", "1", "1.0"]}
    )
    assert lab.train(table, folds=0)[0].classes == ["1", "IT"]


def test_train_and_test_folders_are_not_classes_and_no_input_is_replaced(tmp_path):
    for name in ("train/体育/1.txt", "train/财经/2.txt", "test/体育/3.txt"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_text(name, encoding="utf-8")
    for _ in range(2):
        assert lab.train(tmp_path, tmp_path / "model", folds=0)[0].classes == ["体育", "财经"]
    with pytest.raises(lab.LabError, match="would be lost"):
        lab.train(tmp_path, tmp_path / "test/体育/3.txt")
