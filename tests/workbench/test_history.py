"""No run is lost, any two can be compared, and each keeps the answers behind its tables."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from scipy.stats import binomtest
from sklearn.metrics import accuracy_score

import lab
from lab.evaluate.tasks import mean_of

STORED = Path(__file__).parents[1] / "stored"
FEW_WORDS = ["-p", "good_words", "好"]


@pytest.fixture
def paper(lab_command):
    assert lab_command("init", "moods", "--paper", "mood").exit_code == 0
    return lambda *words: lab_command("run", "moods", *words)


def reviews():
    rows = [
        line.split("\t") for line in Path("moods/mood_reviews.txt").read_text("utf-8").splitlines()
    ]
    return pd.DataFrame(rows, columns=["mood", "text"])


def is_right(words):
    table = reviews()
    return table["text"].str.contains("|".join(words)) == (table["mood"] == "good")


@pytest.mark.slow
def test_a_different_run_is_kept_listed_and_tested(paper, lab_command):
    assert "is kept in" not in paper().output
    Path("results/latest/mood/notes.txt").write_text("mine")
    assert "is kept in results/latest/mood.earlier/1" in paper(*FEW_WORDS).output
    assert len(list(Path("results/latest").rglob("notes.txt"))) == 2
    assert lab.runs()["changed"].tolist() == [{"good_words": ["好"]}, {}]
    listed = lab_command("runs").output
    assert (
        "good_words = ['好']" in listed and "0.875 (inconclusive)  The word list is right" in listed
    )

    before, after = is_right(["好", "干净", "热情", "方便"]), is_right(["好"])
    found = lab.diff("results/latest/mood.earlier/1", "results/latest/mood")
    assert found.parameters["parameter"].tolist() == ["good_words"] and found.data.empty
    (test,) = found.tests.to_dict("records")
    wins, losses = (after & ~before).sum(), (before & ~after).sum()
    assert (test["method"], test["before"], test["after"]) == (
        "word list",
        before.mean(),
        after.mean(),
    )
    assert test["p"] == pytest.approx(binomtest(wins, wins + losses).pvalue, abs=0.03)  # McNemar's
    printed = lab_command("diff", "mood.earlier/1", "mood").output
    assert all(part in printed for part in ("Parameters", "Claims", "Figures", "Paired tests"))

    earlier = lab.Run.load("results/latest/mood.earlier/1")
    assert set(earlier.result("accuracy").errors("word list")["input"]) == set(
        reviews()["text"][~before]
    )
    assert earlier.table("accuracy")["paper"].dropna().tolist() == [0.7, 0.82]
    assert 'href="mood/accuracy.errors.html"' in Path("results/latest/report.html").read_text(
        "utf-8"
    )

    # The reference has nothing that quotes the data.
    assert lab_command("reference", "results/latest/mood.earlier/1").exit_code == 0
    reference = Path("moods/reference/real/mood")
    assert {path.suffix for path in reference.iterdir()} == {".csv", ".png", ".json"}
    assert "keeps no answers" in str(lab.diff(reference, "results/latest/mood"))

    # Other data, under the same parameters, is another run, and is not paired with it.
    text = Path("moods/mood_reviews.txt").read_text("utf-8")
    Path("moods/mood_reviews.txt").write_text(text.replace("good", "bad", 1), "utf-8")
    notebook = Path("moods/mood.ipynb")
    notebook.write_text(
        notebook.read_text("utf-8").replace("MultinomialNB()", "MultinomialNB(alpha=2)"), "utf-8"
    )
    paper()
    assert "by the code" in lab_command("runs").output
    found = lab.diff("results/latest/mood.earlier/1", "results/latest")
    assert found.tests.empty and len(found.data) == 1 and "different gold" in found.notes[-1]
    assert found.code["line"].str.contains("alpha=2").tolist() == [False, True]


@pytest.mark.slow
def test_a_sweeps_points_are_tested_against_the_first(paper, lab_command):
    result = lab_command(
        "sweep", "moods", "--grid", "good_words=好,干净,热情,方便;好;干净", "--out", "s"
    )
    assert "paired.csv" in result.output
    tests = pd.read_csv("s/paired.csv")
    first = is_right(["好", "干净", "热情", "方便"]).mean()
    assert tests["difference"].tolist() == pytest.approx(
        [is_right([w]).mean() - first for w in ("好", "干净")]
    )
    assert tests["p_holm"].min() == pytest.approx(min(1, 2 * tests["p"].min()))


def test_the_answers_of_a_task_and_a_metric_of_your_own_are_kept(
    write_notebook, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    write_notebook()
    Path("toy.toml").write_text("")

    class Sites:
        metrics = {"error": mean_of("gap", by_unit=True, higher_is_better=False)}  # noqa: RUF012

        def predict(self, method):
            return pd.DataFrame(
                {"unit": list("aaab"), "gap": [abs(method() - x) for x in (0, 0, 0, 8)]}
            )

    for guess in (0, 0, 10, 0, 10):
        run = lab.start("toy", {"out": "out"})
        run.table("gaps", lab.compare({"guess": always(guess)}, Sites()).table(), "Gaps.")
        run.finish()
    assert sorted(path.name for path in Path("out/toy.earlier").iterdir()) == ["1", "2"]
    (test,) = lab.diff("out/toy.earlier/1", "out/toy").tests.to_dict("records")
    assert (test["before"], test["after"], test["wins"], test["losses"]) == (4, 6, 1, 1)
    assert lab.runs("out")["figures"][0] == {"gaps: guess: error": "6.000"}


def always(number):
    return lambda: number


@pytest.mark.parametrize("folder", ["v1/run", "v1/run/run.json", "v2/paper/reference/real/old"])
def test_a_run_of_an_earlier_format_is_reopened(folder, tmp_path):
    run = lab.Run.load(STORED / folder)
    assert len(run.table("scores")) == 1 and "do not differ" in str(lab.diff(run, run))
    assert len(lab.runs(run.folder)) == 1
    with pytest.raises(lab.LabError, match="has no answers"):
        run.result("scores")


def test_what_is_no_run_is_said_to_be_none(tmp_path):
    with pytest.raises(lab.LabError, match="There is no run in"):
        lab.Run.load(tmp_path)
    shutil.copytree(STORED / "v1/run", tmp_path / "run")
    record = json.loads((tmp_path / "run/run.json").read_bytes())
    (tmp_path / "run/run.json").write_text(json.dumps(record | {"version": 99}))
    with pytest.raises(lab.LabError, match="upgrade lab"):
        lab.Run.load(tmp_path / "run")


def test_other_answers_with_the_same_score_are_another_run(write_notebook, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_notebook()
    Path("toy.toml").write_text("")
    rows = pd.DataFrame({"gold": [0, 1]})
    for guess in (0, 1, 1):
        run = lab.start("toy", {"out": "out"})
        result = lab.compare(
            {"guess": rows.assign(id=[0, 1], answer=guess)}, rows, metric=accuracy_score
        )
        run.table("scores", result.table(), "Scores.")
        run.finish()
    Path("out/toy.earlier/1").rename("out/toy.earlier/first try")
    assert [folder.name for folder in lab.runs("out")["folder"]] == ["toy", "first try"]
