"""What the released version stored still opens, whole. The figures are those that it gave."""

import re
import shutil
from pathlib import Path

import pandas as pd
import pytest

import lab
from lab.data.runs import read_run
from lab.workbench import folders

V1 = Path(__file__).parents[1] / "stored/v1"
V2 = V1.with_name("v2")
V3 = V1.with_name("v3")


@pytest.mark.parametrize(
    ("method", "scores"),
    [
        ("best", [0.9582, 0.9428]),
        ("paper", [0.8, 0.8]),
        ("keywords", [0.6667, 0.6667]),
        ("svm", [0.9873, 0.9873]),
    ],
)
def test_models(method, scores):
    found = lab.classify(V1 / f"{method}.model", pd.DataFrame({"title": ["球队比赛", "银行股票"]}))
    assert (found["label"].tolist(), found["score"].tolist()) == (["体育", "财经"], scores)


def test_a_saved_result():
    table = lab.Result.load(V1 / "ablation.json").table()
    assert table[["limit", "f1"]].to_numpy().tolist() == [[0, 0], [30, 0.8]]
    assert table["losses"][0] == 2


def test_a_run(tmp_path):
    run = read_run(shutil.copytree(V1 / "run", tmp_path / "toy"))
    assert folders.is_intact(run)
    assert run.table("scores").iloc[0].tolist() == ["=甲", 0.9, 0.85, 0.95, "-1 or 1"]
    report = folders.write_report(tmp_path).read_text("utf-8")
    assert "1 confirmed" in report and "=甲" in report


@pytest.mark.slow
def test_a_sweep_opens_and_can_go_on(lab_command, write_notebook):
    shutil.copytree(V1 / "sweep", "out")
    assert "--column &#39;text=说明&#39; -p k 2" in folders.write_report(Path("out")).read_text(
        "utf-8"
    )
    write_notebook()
    assert lab_command("sweep", "toy", "--grid", "score=0.1", "--out", "out").exit_code == 0
    assert read_run(Path("out/k=2")).table("scores")["score"].tolist() == [0.2]


def test_a_result_whose_direction_was_guessed_opens_with_the_true_one():
    table = lab.Result.load(
        V2 / "result.json", metric=lambda truth, answer: abs(truth - answer)
    ).table()
    assert table[["score", "better"]].to_numpy().tolist() == [[2.5, "lower"], [0, "lower"]]


@pytest.mark.slow
def test_a_papers_reference_and_readings_still_serve(lab_command):
    shutil.copytree(V2 / "paper", "paper")
    run = lab.run("paper", out="out")
    assert run.table("claims")["survives"].tolist() == ["2 of 3"] and not run.notes
    assert lab_command("check", "out").exit_code == 0
    report = folders.write_report(Path("paper/reference/real")).read_text("utf-8")
    assert re.search("<td>high</td><td[^>]*>7</td><td[^>]*>3</td>", report)  # and no interval


def test_version_3_opens_with_its_answers_and_its_readings(lab_command):
    assert lab.Result.load(V3 / "result.json").table()["mean_absolute_error"].tolist() == [2.5, 0]
    shutil.copytree(V3, ".", dirs_exist_ok=True)
    assert len(lab.Run.load("run").result("accuracy").errors("word list")) == 3  # of 24
    assert lab_command("report", "run", "-o", "run.html").exit_code == 0
    assert "inconclusive (every reading)" in Path("run.html").read_text("utf-8")
