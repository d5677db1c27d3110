"""A run's folder and report say what really happened."""

import os
import shutil
from pathlib import Path

import nbformat
import pandas as pd
import pytest

import lab
from lab import paths
from lab.data.runs import read_run
from lab.parallel import Workers
from lab.workbench import folders, runner
from lab.workbench.notebooks import notebooks

SCORES = pd.DataFrame([{"method": "体育新闻", "score": 0.9, "low": 0.85, "high": 0.95}])


def finish(variables):
    run = lab.start("toy", variables)
    run.table("scores", SCORES, "Scores.")
    run.finish()
    return read_run(Path(variables["out"], "toy"))


@pytest.fixture
def finished(lab_command, write_notebook, monkeypatch, tmp_path):
    monkeypatch.setattr(paths, "REFERENCE", tmp_path / "reference")
    write_notebook()
    finish({"out": "out"})
    lab_command("reference", "out")


def report():
    return Path("out/report.html").read_text("utf-8")


def save_as(old, new):
    notebook = nbformat.read("toy.ipynb", 4)
    notebook.cells[0].source = notebook.cells[0].source.replace(old, new)
    nbformat.write(notebook, "toy.ipynb")


@pytest.mark.parametrize("interrupted", [False, True])
@pytest.mark.slow
def test_earlier_verdicts_are_marked_until_a_run_succeeds(
    finished, lab_command, write_notebook, monkeypatch, interrupted
):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_notebook("toy", "assert score > 0.5")
    with monkeypatch.context() as patch:
        if interrupted:
            patch.setattr(runner, "perform", interrupt)
        lab_command("run", "toy", "-p", "score", "0.25", "--out", "out")
    assert "from an earlier run" in report() and "1 confirmed" not in report()
    assert "-p score 0.25" in report()
    assert ("See how far it got" in report()) != interrupted
    assert lab_command("check", "out").exit_code == 1
    lab_command("run", "toy", "--out", "out")
    assert "earlier run" not in report() and not Path("out/toy.failed").exists()


@pytest.mark.slow
def test_a_finished_run_is_kept_if_it_cannot_take_its_place(finished, lab_command, write_notebook):
    write_notebook("toy", "open('out/toy/scores.csv', 'a').write('mine')")
    result = lab_command("run", "toy", "-p", "score", "0.25", "--out", "out")
    assert (result.exit_code, "toy.new" in result.output) == (1, True)
    assert read_run(Path("out/toy.new")).parameters["score"] == 0.25
    assert Path("out/toy/scores.csv").read_text("utf-8").endswith("mine")
    assert "interrupted" not in report() and report().count('class="earlier"') == 1


def test_a_value_changed_after_the_start_is_never_recorded_as_the_old_one(finished):
    variables = {"out": "out", "score": 0.9}
    run = lab.start("toy", variables)
    run.table("scores", SCORES, "Scores.")
    variables["score"] = 0.3
    with pytest.raises(lab.LabError, match=r"score was 0.9 at lab.start, and is now 0.3"):
        run.finish()


def test_a_notebook_may_reuse_a_parameters_name(finished, write_notebook):
    write_notebook("toy", "for score in (0.1, 0.3): pass")
    variables = {"out": "out", "score": 0.9}
    run = lab.start("toy", variables)
    variables["score"] = 0.3
    run.table("scores", SCORES, "Scores.")
    run.finish()
    assert read_run(Path("out/toy")).notes == ["score was 0.9 at lab.start, and is now 0.3."]


def test_saving_changes_neither_a_parameters_type_nor_its_usual_value(finished):
    save_as("0.9", "1")
    assert finish({"out": "out", "score": 0.5}).parameters["score"] == 0.5
    Path("toy.toml").write_text(Path("toy.toml").read_text().replace("min = 0", "usual = 0.9"))
    assert finish({"out": "out", "score": 1}).changed == {"score": 1.0}
    save_as("score = 1", "score = 1/3")
    assert (
        finish({"out": "out"}).changed
        == finish({"out": "out", "score": "1/3"}).changed
        == {"score": 1 / 3}
    )


def test_the_shipped_notebooks_are_saved_with_their_usual_values():
    for notebook in notebooks().values():
        for parameter in notebook.parameters.values():
            assert repr(parameter.default) == repr(parameter.rules["usual"])


@pytest.mark.parametrize("name", ["run.json", "claims.csv", "scores.csv"])
@pytest.mark.parametrize("kept", [0, 40, None])
def test_check_and_the_report_name_a_damaged_file(finished, lab_command, name, kept):
    shutil.copytree("out/toy", "out/whole")
    path = Path("out/toy", name)
    path.unlink() if kept is None else path.write_bytes(path.read_bytes()[:kept])
    result = lab_command("check", "out")
    assert (result.exit_code, name in result.output, "whole matches" in result.output) == (
        1,
        True,
        True,
    )
    assert name in folders.write_report(Path("out")).read_text("utf-8")


def test_a_table_saved_again_as_gbk_still_opens(finished, lab_command):
    path = Path("out/toy/scores.csv")
    path.write_text(path.read_text("utf-8-sig"), encoding="gbk")
    assert lab_command("check", "out").exit_code == 0


def test_a_cut_sweep_record_is_named(finished, lab_command):
    Path("out/sweep.json").write_text('{"format": "lab-sweep", "vers')
    result = lab_command("sweep", "toy", "--grid", "score=0.1", "--out", "out")
    assert (result.exit_code, "sweep.json is damaged" in result.output) == (2, True)


def test_a_dead_worker_is_one_message():
    with pytest.raises(lab.LabError, match="worker process died"):
        list(Workers(2).map(os._exit, [1, 1]))
